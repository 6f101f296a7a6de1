package flow

import (
	"context"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

type sayNode struct {
	passing
	Text string `json:"text,omitempty" default:"{{input}}" form:"common,text" doc:"A template."`
}

func (n *sayNode) check(c checker) { c.at("text").text(n.Text) }

func (n *sayNode) run(ctx context.Context, s run.Scope, v *visit) (result, error) {
	text := v.text(n.Text)
	r, err := gave(schema.Quote(text), tell(ctx, s.At(":say"), v.def, text))
	r.delivered = true
	return r, err
}

// tell says a text to the user, unless it is empty.
func tell(ctx context.Context, s run.Scope, def *definition.Definition, text string) error {
	if text == "" {
		return nil
	}
	return s.Say(ctx, def.String(), text)
}
