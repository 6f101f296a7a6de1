package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// maxBackoff is short because the run keeps its place on a node meanwhile.
const maxBackoff = time.Minute

type retry struct {
	Attempts int64           `json:"attempts" min:"1" max:"20" doc:"How often it is tried in all. What it had finished is not repeated."`
	Backoff  schema.Duration `json:"backoff,omitempty" default:"1s" doc:"The pause before the second attempt. It doubles each time, up to a minute."`
}

// allows reports whether an attempt that has just ended is to be followed by another. Each retry of the whole run
// brings a new set.
func (r retry) allows(ctx context.Context, step *run.Step, err error) bool {
	return r.Attempts > 1 && step != nil && step.Attempt%r.Attempts != 0 &&
		run.Recoverable(err) && !run.IsUncertain(err) && !run.IsFinal(err) && ctx.Err() == nil
}

func (r retry) pause(step *run.Step) time.Duration {
	first := min(cmp.Or(time.Duration(r.Backoff), time.Second), maxBackoff)
	return min(first<<((step.Attempt-1)%r.Attempts), maxBackoff)
}

// OnError says what follows a node's failure. It is written as stop or continue, or as an object.
type OnError struct{ onError }

type onError struct {
	Then    string          `json:"then,omitempty" enum:"stop,continue" default:"stop" form:"common" doc:"Fail the run, or go on by the node's own edges."`
	Output  json.RawMessage `json:"output,omitempty" doc:"With continue: a template that stands for its output. By default, it has none."`
	GoTo    string          `json:"go_to,omitempty" form:"common" doc:"In place of then: the node that gets its input."`
	Flow    *definition.Ref `json:"flow,omitempty" kinds:"flow" doc:"The flow that go_to is in, whose output then ends this one. By default it is entered at start."`
	Max     int             `json:"max,omitempty" min:"1" max:"10000" doc:"If go_to leads back: how often it may."`
	Message string          `json:"message,omitempty" form:"text" doc:"A template of what to tell the user."`
}

const carryOn = "continue"

// Schema implements [schema.Describer].
func (OnError) Schema() *schema.Schema {
	long := schema.For[onError]()
	return &schema.Schema{AnyOf: []*schema.Schema{{Type: "string", Enum: long.Properties["then"].Enum}, long}}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *OnError) UnmarshalJSON(doc []byte) error {
	return schema.UnmarshalShort(doc, &o.Then, &o.onError)
}

func (o *OnError) check(c checker) {
	c.at("message").text(o.Message)
	c.at("output").json(o.Output)
	switch {
	case o.Then != "" && (o.GoTo != "" || o.Flow != nil):
		c.At("then").Errorf("cannot be given together with go_to or flow; keep one")
	case o.Output != nil && o.Then != carryOn:
		c.At("output").Errorf("is for then: continue")
	case o.Flow != nil:
		c.At("flow").Use(o.Flow, kind)
		c.At("go_to").Across(func(c *definition.Check, catalog *definition.Catalog) {
			_, other, err := definition.Resolve[*Spec](catalog, *o.Flow)
			if err != nil || other.body == nil {
				return
			}
			if n := (checker{Check: c, flow: other}).find(cmp.Or(o.GoTo, "start")); n != nil && n.holder != nil {
				c.Errorf("%s is within %s, so it cannot be entered by itself", n.name, n.holder.name)
			}
		})
	}
}

// rescue does what the node's on_error says, or else returns the failure.
func (v visit) rescue(ctx context.Context, s run.Scope, failure *run.Step, cause error) (o outcome, err error) {
	n, on := v.node, &v.node.OnError
	goesOn := on.Then == carryOn || on.Flow != nil || n.rescue != nil && !v.spent(n.rescue)
	if !goesOn && on.Message == "" {
		return o, cause
	}
	did := event{path: s.Path(), node: n.name}
	did.failure, _ = schema.Marshal(schema.Map[string]{{Key: "node", Value: n.name}, {Key: "message", Value: failure.Error}}) // only text
	v.values = new(v.after([]event{did})).values(s, v.in)
	at := s.At(":error-" + strconv.FormatInt(failure.Attempt, 10))
	_, err = settle(ctx, at, "error", v.def.String(), func(step *run.Step) (err error) {
		if step.Text = v.text(on.Message); goesOn && step.Status != run.Done {
			s.LogFailure(cause)
		}
		if n.rescue != nil && goesOn {
			step.Next, o.next = []string{n.rescue.To}, []arrival{{n.rescue, v.in}}
		} else if on.Then == carryOn {
			o.next, did, err = v.carryOn(s, step, did)
		}
		return err
	})
	if o.events = []event{did}; err != nil || !goesOn {
		return outcome{}, cmp.Or(err, cause)
	} else if on.Flow == nil {
		return o, nil
	}
	other, err := v.after(o.events).enter(ctx, at, *on.Flow, on.GoTo, v.in, false)
	o.events = append(o.events, other.inner.events...)
	o.next = []arrival{{&Edge{to: v.end, index: math.MaxInt32}, message{&other.saying, other.files, other.passages}}}
	return o, err
}

// carryOn takes the node's own edges, as if it had given what on_error says.
func (v *visit) carryOn(s run.Scope, step *run.Step, did event) (_ []arrival, _ event, err error) {
	out := v.in
	if did.output, err = template.JSON(v.node.OnError.Output, v.values()); err != nil {
		return nil, did, err
	} else if did.message = did.output != nil || !v.node.passes(); did.message {
		out = out.with(did.output)
	}
	if v.node.Store != nil && did.output != nil {
		did.writes = []write{v.node.Store.write(did.output)}
	}
	edges, err := v.onward(s, step, []event{did}, out, did.output)
	return along(edges, out), did, err
}
