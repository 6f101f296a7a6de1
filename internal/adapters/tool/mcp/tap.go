package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// tapped is a transport on which all answers come by one stream. It hands each to its exchange.
type tapped struct{ sdk.Transport }

func (t tapped) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &tap{Connection: conn}, nil
}

type tap struct {
	sdk.Connection
	waiting sync.Map // exchanges, by the id of their request
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	req, ok := message.(*jsonrpc.Request)
	x := exchangeOf(ctx)
	if !ok || !req.IsCall() || x.abort == nil {
		return t.Connection.Write(ctx, message)
	}
	t.waiting.Store(req.ID, x)
	context.AfterFunc(ctx, func() { t.waiting.Delete(req.ID) })
	err := t.Connection.Write(ctx, message)
	if err == nil {
		x.note(func(o *outcome) { o.begun, o.sent = true, true })
	}
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if answer, ok := message.(*jsonrpc.Response); ok {
		if x, ok := t.waiting.Load(answer.ID); ok {
			doc, _ := jsonrpc.EncodeMessage(answer) // it has just been decoded
			x.(*exchange).note(func(o *outcome) {
				o.result, o.refusal = nil, ""
				o.take(doc)
			})
		}
	}
	return message, err
}
