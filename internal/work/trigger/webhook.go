package trigger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/notice"
	"beadle/internal/ground/template"
)

// Webhook starts a flow when its address is posted to.
type Webhook struct {
	Token     string     `json:"token,omitempty" form:"common,credential" doc:"What the header x-api-token must hold. Write it as \"{{secrets.NAME}}\"."`
	Signature *Signature `json:"signature,omitempty" doc:"An HMAC of the body, in place of the token or beside it."`
	Map       *Mapping   `json:"map,omitempty" doc:"For a sender whose body is not {input_message, metadata, files}."`
	Key       string     `json:"key,omitempty" doc:"A template over body, headers and query. Requests with one key make one run."`
	Callback  *Callback  `json:"callback,omitempty" doc:"Where a run is sent when it ends."`
}

func (w *Webhook) check(c *definition.Check) {
	if w.Token != "" {
		c.At("token").Password(w.Token)
	} else if w.Signature == nil {
		c.Errorf(`needs a token or a signature, or anyone could start the flow; add token: "{{secrets.NAME}}"`)
	}
	if w.Signature != nil {
		w.Signature.check(c.At("signature"))
	}
	if w.Map != nil {
		w.Map.check(c.At("map"), w)
	}
	if w.Key != "" && w.checkText(c.At("key"), w.Key) == 0 {
		c.At("key").Errorf("is the same for every request, so only the first would run; write one such as {{body.id}}")
	}
	if w.Callback != nil {
		w.Callback.check(c.At("callback"))
	}
}

// Hook is the webhook of a published flow.
type Hook struct {
	*Webhook
	Project string
	Flow    *definition.Definition

	runs *run.Engine
}

// FindHook returns a flow's webhook. Its error is for strangers, and so does not say what else exists.
func FindHook(ctx context.Context, runs *run.Engine, project, flow string) (Hook, error) {
	none := fault.New(fault.NotFound, "there is no hook here; the path is /hooks/PROJECT/FLOW, for a flow with a webhook trigger")
	if id.Check("project", project) != nil {
		return Hook{}, none
	}
	catalog, err := runs.Definitions.Catalog(ctx, project)
	if db.Missing(err) {
		return Hook{}, none
	} else if err != nil {
		return Hook{}, err
	}
	def := catalog.Lookup(flowRef(flow))
	webhook, ok := typeOf[*Webhook](def)
	if !ok {
		return Hook{}, none
	}
	return Hook{webhook, project, def, runs}, nil
}

// Path is where the hook is served.
func (h Hook) Path() string { return "/hooks/" + h.Project + "/" + h.Flow.Name }

// Start runs the version of the flow that admitted the sender. A key that the hook has seen gives its first run.
func (h Hook) Start(ctx context.Context, req run.Request) (*run.Watcher, error) {
	req.Project, req.Target, req.Via, req.Caller, req.MayApprove = h.Project, h.Flow.String(), viaHook, viaHook, false
	req.KeySpace = viaHook + "/" + h.Flow.Name
	if req.Thread != "" { // or a sender could join any conversation in the project
		req.Thread = req.KeySpace + "/" + req.Thread
	}
	if h.Callback != nil {
		if _, err := h.Callback.address(&req); err != nil {
			return nil, fault.New(fault.Invalid, "the result could not be sent to the hook's callback: %w", err)
		}
	}
	return h.runs.Start(ctx, req)
}

// KeyOf returns what tells a request from its repeats, or nothing. It is a digest, so that a key may be
// any text and is not stored.
func (w *Webhook) KeyOf(sent template.Values, header http.Header) string {
	whole := true
	key := template.Escaped(w.Key, sent, func(_ []string, value string) string {
		whole = whole && value != ""
		return value
	})
	if !whole {
		key = ""
	}
	if w.Signature != nil && w.Signature.Scheme == standard { // it is signed, so a replay cannot change it
		key = cmp.Or(key, header.Get(notice.IDHeader))
	}
	if key = cmp.Or(key, header.Get("Idempotency-Key")); key == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
}
