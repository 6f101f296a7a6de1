// Package actions is the tool that offers a connected app's actions.
package actions

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/apps"
	"beadle/internal/work/message"
)

// Spec defines an app tool.
type Spec struct {
	tool.Common
	Connection definition.Ref              `json:"connection" kinds:"connection" doc:"The connected app."`
	Actions    []definition.Name           `json:"actions,omitempty" min:"1" max:"200" form:"common" doc:"The only actions to offer. By default, all."`
	With       schema.Map[json.RawMessage] `json:"with,omitempty" form:"common" doc:"Arguments that are fixed, such as a spreadsheet, as JSON templates. A model neither sees nor sets them."`
}

// Variant is the tool type app.
var Variant = definition.Variant{
	Name: "app", Doc: "Uses a connected app, such as Google Sheets or Slack.",
	New: func() definition.Spec { return &Spec{} },
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	t.TakesMembers()
	c.At("connection").Use(&t.Connection, connection.Kind)
	apps.Require(c.At("connection"), &t.Connection)
	for _, arg := range t.With {
		c.At("with", arg.Key).EachText(arg.Value, func(at *definition.Check, text string) { at.Template(text, run.Roots()...) })
	}
	c.Across(func(c *definition.Check, all *definition.Catalog) {
		_, app, err := definition.Resolve[apps.App](all, t.Connection)
		if err != nil {
			return
		}
		for i, name := range t.Actions {
			if _, err := apps.Find(app, name); err != nil {
				c.At("actions", i).Errorf("%v", err)
			}
		}
		var inputs []string
		for _, action := range t.offered(all) {
			inputs = append(inputs, action.Signature().Names()...)
		}
		for _, arg := range t.With {
			if inputs != nil && !slices.Contains(inputs, arg.Key) {
				c.At("with", arg.Key).Errorf("no action has such an input%s", schema.Suggest(arg.Key, slices.Compact(slices.Sorted(slices.Values(inputs)))))
			}
		}
	})
}

func (t *Spec) offered(c *definition.Catalog) []*apps.Action {
	_, app, err := definition.Resolve[apps.App](c, t.Connection)
	if err != nil { // which no published catalog has
		return nil
	}
	return slices.DeleteFunc(slices.Clone(app.Actions()), func(a *apps.Action) bool { return t.Actions != nil && !slices.Contains(t.Actions, a.Name) })
}

type membersKey struct{ *Spec }

// List implements [tool.Set]. It needs no step, since a run keeps its catalog.
func (t *Spec) List(_ context.Context, s run.Scope, _ *definition.Definition) (tool.Listing, error) {
	return definition.Memo(s.Catalog(), membersKey{t}, func() (l tool.Listing) {
		for _, action := range t.offered(s.Catalog()) {
			var open tool.Common
			open.Derives(slices.DeleteFunc(slices.Clone(action.Inputs), func(input schema.Member[tool.Input]) bool {
				_, fixed := t.With.Get(input.Key)
				return fixed
			}))
			l.Members = append(l.Members, &tool.Member{
				Name: string(action.Name), Alias: string(action.Name), Schema: open.Signature().Parameters,
				Description: strings.TrimSpace(action.Description + " " + t.Description),
			})
		}
		return l
	}), nil
}

// Effect implements [tool.Tool].
func (t *Spec) Effect(c *definition.Catalog, args json.RawMessage) tool.Effect {
	effect, chosen := tool.Reads, definition.Name(tool.Chosen(args))
	for _, action := range t.offered(c) {
		if chosen == "" || chosen == action.Name {
			effect = effect.And(apps.EffectOf(c, t.Connection, action.Name, "it"))
		}
	}
	return effect
}

// Picks implements [tool.Picker].
func (t *Spec) Picks(c *definition.Catalog, args json.RawMessage) (paths []string) {
	for _, action := range t.offered(c) {
		if string(action.Name) == tool.Chosen(args) {
			for _, input := range action.Picks {
				paths = append(paths, "arguments."+input)
			}
		}
	}
	return paths
}

func (t *Spec) prepare(in tool.Invocation) (apps.Use, error) {
	var given schema.Map[json.RawMessage]
	if err := json.Unmarshal(in.Arguments, &given); err != nil {
		return apps.Use{}, err
	}
	plan := apps.Plan{Connection: t.Connection, Action: definition.Name(in.Member.Name), With: t.With, Confines: true}
	return plan.Prepare(in, in.Scope.At("action"), in.Scope.Values(), given)
}

// Screen implements [tool.Screener]. Run cannot have what it prepares: an approval may come between, with other arguments and on another node.
func (t *Spec) Screen(in tool.Invocation) (string, error) {
	use, err := t.prepare(in)
	if err != nil {
		return "", err
	}
	return message.Concern(in, use.Message())
}

// Run implements [tool.Tool].
func (t *Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	use, err := t.prepare(in)
	if err != nil {
		return nil, err
	}
	return use.Run(ctx)
}
