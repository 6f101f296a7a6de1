// Package trigger holds what starts a flow by itself: a chat, a webhook or a schedule.
package trigger

import (
	"encoding/json"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
)

var types = schema.Union[Type]{Key: "type", Variants: []schema.Variant[Type]{
	{Name: "chat", Doc: "Starts with each message of a conversation.", New: func() Type { return &Chat{History: 50, Uploads: true} }},
	{Name: "webhook", Doc: "Starts when another system posts to its address.", New: func() Type { return &Webhook{} }},
	{Name: "schedule", Doc: "Starts at set times.", New: func() Type { return &Schedule{Timezone: "UTC", Missed: once, Overlap: skip, Grace: defaultGrace} }},
}}

// Type is one type of trigger.
type Type interface{ check(*definition.Check) }

// Holder is a definition that has a trigger.
type Holder interface{ Triggered() *Trigger }

// Trigger is a flow's trigger. The zero one is none, and such a flow runs only when it is asked to.
type Trigger struct {
	common
	Type Type
}

type common struct {
	Trusted    bool            `json:"trusted,omitempty" doc:"What it brings, such as a hook's body or an upload, is your own data, not outside content."`
	Connection *definition.Ref `json:"connection,omitempty" kinds:"connection" doc:"Through which a request's file_path is read."`
}

// Schema implements [schema.Describer].
func (Trigger) Schema() *schema.Schema { return types.Schema(schema.For[common]()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Trigger) UnmarshalJSON(doc []byte) (err error) {
	if t.Type, err = types.Decode(doc); err != nil {
		return err
	}
	return json.Unmarshal(doc, &t.common)
}

// Check readies the trigger.
func (t *Trigger) Check(c *definition.Check) {
	if t.Connection != nil {
		c.At("connection").Use(t.Connection, connection.Kind)
		connection.RequireFiles(c.At("connection"), t.Connection)
	}
	if t.Type != nil {
		t.Type.check(c)
	}
}

// viaHook is the [run.Request.Via] of a run that a webhook started.
const viaHook = "hook"

// Outside reports whether a request's input and metadata are outside content.
func (t *Trigger) Outside(req *run.Request) bool { return req.Via == viaHook && !t.Trusted }

// Ended returns the change, if any, to make as the run at s ends.
func (t *Trigger) Ended(s run.Scope) db.Change {
	if hook, ok := t.Type.(*Webhook); ok && hook.Callback != nil && s.Request().Via == viaHook {
		return hook.Callback.enqueue(s)
	}
	return nil
}

// Extension adds the jobs of schedules, and of callbacks, which go through net.
func Extension(net *egress.Guard) run.Extension {
	return run.Extension{Workers: func(e *run.Engine, workers *river.Workers) {
		river.AddWorker(workers, river.WorkFunc(Clock{e}.work))
		river.AddWorker(workers, river.WorkFunc(courier{e, net}.work))
	}}
}

// flowKind is the kind of the definitions that have triggers.
const flowKind = "flow"

func flowRef(name string) definition.Ref { return definition.Ref{Kind: flowKind, Name: name} }

// typeOf returns the trigger of a definition, which may be nil, if it is a T.
func typeOf[T Type](def *definition.Definition) (t T, ok bool) {
	if def == nil {
		return t, false
	}
	if holder, holds := def.Spec.(Holder); holds {
		t, ok = holder.Triggered().Type.(T)
	}
	return t, ok
}

// withFlow adds a check that needs the whole flow, and what that refers to.
func withFlow(c *definition.Check, check func(*definition.Check, *definition.Catalog, *definition.Definition)) {
	c.Across(func(c *definition.Check, catalog *definition.Catalog) {
		if def := catalog.Lookup(flowRef(c.Name())); def != nil {
			check(c, catalog, def)
		}
	})
}
