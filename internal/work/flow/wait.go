package flow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
)

type waitNode struct {
	For     schema.Duration `json:"for,omitempty" form:"common" doc:"How long to wait."`
	Until   string          `json:"until,omitempty" form:"common" doc:"In place of that: a template of a time, as in 2030-01-31T09:00:00+01:00."`
	Event   string          `json:"event,omitempty" form:"common" doc:"A template of the name of an event, whose data is the output. If the time comes first, the node fails."`
	Trusted bool            `json:"trusted,omitempty" doc:"The event's data is your own, not outside content."`
}

func (n *waitNode) passes() bool { return n.Event == "" }

func (n *waitNode) check(c checker) {
	c.at("until").text(n.Until)
	c.at("event").text(n.Event)
	switch {
	case n.For != 0 && n.Until != "":
		c.At("until").Errorf("cannot be given together with for; keep one")
	case n.For == 0 && n.Until == "" && n.Event == "":
		c.Errorf("needs for, until or event")
	}
}

// A wait node's steps are of these kinds: one whose output is what it awaits, and one for the end of that.
const (
	WaitKind  = "wait"
	EventKind = "event"
)

// Awaited is what a wait node waits for.
type Awaited struct {
	Event string    `json:"event,omitempty"`
	Until time.Time `json:"until,omitzero"`
}

func (n *waitNode) run(ctx context.Context, s run.Scope, v *visit) (result, error) {
	var a Awaited
	step, err := s.At("begin").Note(ctx, WaitKind, v.def.String(), func(step *run.Step) (err error) {
		if a, err = n.awaited(v); err != nil {
			return run.Final(err)
		} else if a.Until.After(time.Now()) {
			step.Alarm(a.Until)
		}
		step.Output, err = schema.Marshal(a)
		return err
	})
	if err != nil {
		return result{}, err
	} else if err := schema.Unmarshal(step.Output, &a); err != nil {
		return result{}, err
	}
	step, err = s.At("over").Note(ctx, EventKind, v.def.String(), func(step *run.Step) (err error) {
		due := !a.Until.IsZero() && !time.Now().Before(a.Until) // before the events are read, so that none is missed
		if a.Event != "" {
			if step.Output, err = takeEvent(s, step, a.Event); err != nil || step.Output != nil {
				step.Outside = !n.Trusted
				return err
			}
		}
		switch {
		case !due:
			return run.ErrWaiting
		case a.Event != "":
			return run.Final(fmt.Errorf("the event %q had not come by %s", a.Event, a.Until.Format(time.RFC3339)))
		}
		return nil
	})
	if err != nil {
		return result{}, err
	}
	return gave(step.Output, nil)
}

func (n *waitNode) awaited(v *visit) (a Awaited, err error) {
	if a.Event = v.text(n.Event); n.Event != "" && a.Event == "" {
		return a, errors.New("the event's name is empty")
	}
	if n.For > 0 {
		a.Until = time.Now().Add(time.Duration(n.For)).UTC()
	} else if text := v.text(n.Until); n.Until != "" {
		if a.Until, err = time.Parse(time.RFC3339, text); err != nil {
			return a, fmt.Errorf("until is %.60q, which is not a time with its zone, such as 2030-01-31T09:00:00Z", text)
		} else if a.Until.IsZero() {
			a.Until = time.Unix(0, 0).UTC()
		}
	}
	return a, id.Check("the event's name", a.Event)
}
