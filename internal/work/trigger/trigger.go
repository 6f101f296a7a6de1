// Package trigger holds what starts a flow by itself: a chat, a webhook or a schedule.
package trigger

import (
	"encoding/json"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/agent"
)

var types = schema.Union[Type]{Key: "type", Variants: []schema.Variant[Type]{
	{Name: "chat", New: func() Type { return &Chat{History: 50, Uploads: true} }},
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
	Connection *definition.Ref `json:"connection,omitempty" doc:"Through which a request's file_path is read."`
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
	}
	if t.Type != nil {
		t.Type.check(c)
	}
}

// ViaHook is the [run.Request.Via] of a run that a webhook started.
const ViaHook = "hook"

// Outside reports whether a request's input and metadata are outside content.
func (t *Trigger) Outside(req *run.Request) bool { return req.Via == ViaHook && !t.Trusted }

// Ended returns the change, if any, to make as the run at s ends.
func (t *Trigger) Ended(run.Scope) db.Change { return nil }

// Chat makes a flow a conversation.
type Chat struct {
	History   int             `json:"history,omitempty" min:"0" max:"10000" default:"50" doc:"How many earlier messages its nodes can see, cut at whole turns."`
	FollowUps agent.FollowUps `json:"follow_ups,omitzero" doc:"Suggest questions after an answer: true, or how."`
	Uploads   bool            `json:"uploads,omitempty" default:"true" doc:"With false, files are refused."`
}

func (t *Chat) check(c *definition.Check) { t.FollowUps.Check(c.At("follow_ups")) }

// Chat returns the trigger's settings, or nil if it is not a chat.
func (t *Trigger) Chat() *Chat {
	chat, _ := t.Type.(*Chat)
	return chat
}
