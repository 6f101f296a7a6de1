package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"beadle/internal/work/flow"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/api"
	"beadle/internal/ground/schema"
)

// reconnectFor is how long a stream waits for a server that has gone away, as in a restart.
const reconnectFor = 20 * time.Second

// follower reads one run's events, across lost connections.
type follower struct {
	*Remote
	show func(run.Event)

	runID, lastEvent string
	result           *run.Run
	waits            map[string]flow.Awaited // of a flow's wait nodes, by their paths
}

// start starts a run and follows it until it ends or waits.
func (f *follower) start(ctx context.Context, req api.RunRequest) error {
	req.Stream = true
	body, err := schema.Marshal(req)
	if err != nil {
		return err
	}
	return f.persevere(ctx, f.read(ctx, http.MethodPost, "/runs", body))
}

// follow goes on from the last event seen.
func (f *follower) follow(ctx context.Context) error { return f.persevere(ctx, f.readOn(ctx)) }

func (f *follower) readOn(ctx context.Context) error {
	return f.read(ctx, http.MethodGet, "/runs/"+url.PathEscape(f.runID)+"/events", nil)
}

// persevere reconnects after err for as long as that may help.
func (f *follower) persevere(ctx context.Context, err error) error {
	var (
		seen     string
		deadline time.Time
	)
	for {
		if _, lost := errors.AsType[*unreachable](err); !lost || f.lastEvent == "" || ctx.Err() != nil {
			return err
		}
		if seen != f.lastEvent {
			seen, deadline = f.lastEvent, time.Now().Add(reconnectFor)
		} else if time.Now().After(deadline) {
			return errors.Join(err, errors.New("the run goes on when the server is back; see it with `beadle trace "+f.runID+"`"))
		}
		time.Sleep(250 * time.Millisecond)
		if _, _, gone := f.locate(); gone == nil { // a local server that is down leaves no key
			err = f.readOn(ctx)
		}
	}
}

func (f *follower) read(ctx context.Context, method, path string, body []byte) error {
	header := http.Header{"Content-Type": {"application/json"}, "Last-Event-Id": {f.lastEvent}}
	resp, err := f.send(ctx, method, path, header, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	for lines, id := bufio.NewReader(resp.Body), f.lastEvent; ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return &unreachable{resp.Request.URL.Host, err}
		}
		switch field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": ")); string(field) {
		case "id":
			id = string(value)
		case "data":
			var event run.Event
			if err := schema.Unmarshal(value, &event); err != nil {
				return err
			}
			if event.Type == run.ErrorEvent {
				return errors.New(event.Error)
			} else if event.Run != nil {
				f.runID = event.Run.ID
			}
			f.lastEvent = id
			f.noteWait(event.Step)
			if f.show(event); event.Type == run.EndEvent {
				f.result = event.Run
				return nil
			}
		}
	}
}
