// Package webapp connects the apps whose actions are data: lists of steps, which users write or Beadle brings.
package webapp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/condition"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/apps"
	"beadle/internal/work/grant"
	"beadle/internal/work/httpcall"
	"beadle/internal/work/steps"
)

const maxActions = 200

// Spec defines an app.
type Spec struct {
	apps.Account
	Defined  schema.Map[*action] `json:"actions" doc:"What it can do, by name."`
	FailWhen string              `json:"fail_when,omitempty" min:"1" form:"condition" doc:"For an app that reports failures with a status of success: a condition over status, headers and body."`
	TestPath string              `json:"test,omitempty" pattern:"^/" doc:"A path that the connection's test gets. By default, base_url itself."`

	http    *httpcall.Client
	refusal *condition.Condition
	actions []*apps.Action
}

type action struct {
	Description string `json:"description" min:"1" form:"text" doc:"Tells a model what it does and when to use it."`
	steps.AppProcedure
	Deletes bool     `json:"deletes,omitempty" doc:"It deletes, though not by DELETE, and so always asks."`
	Message []string `json:"message,omitempty" doc:"The inputs that people are sent. A sensitive number or an unknown link in one always asks."`
}

func own(http *httpcall.Client, grants *grant.Store) definition.Variant {
	return definition.Variant{
		Name: "app", Doc: "Any app with an HTTP API, whose actions you define.",
		New: func() definition.Spec { return &Spec{Account: apps.NewAccount(grants), http: http} },
	}
}

// Check implements [definition.Spec].
func (a *Spec) Check(c *definition.Check) {
	if a.FailWhen != "" {
		var err error
		if a.refusal, err = condition.Compile(a.FailWhen, httpcall.RefusalRoots...); err != nil {
			c.At("fail_when").Errorf("%v", err)
		}
	}
	a.Ready(c, apps.Service{Refusal: a.refusal})
	if len(a.Defined) == 0 || len(a.Defined) > maxActions {
		c.At("actions").Errorf("has %d actions; give from 1 to %d", len(a.Defined), maxActions)
		return
	}
	for _, defined := range a.Defined {
		at := c.At("actions", defined.Key)
		if tool.Alias(defined.Key, func(string) bool { return false }) != defined.Key {
			at.Errorf("an action's name is at most 64 letters, digits, _ and -, with a letter first")
		}
		a.actions = append(a.actions, defined.Value.ready(at, definition.Name(defined.Key), a.http))
	}
}

func (d *action) ready(c *definition.Check, name definition.Name, http *httpcall.Client) *apps.Action {
	a := &apps.Action{Common: tool.Common{Description: strings.TrimSpace(d.Description)}, Name: name, Inputs: d.Inputs, Message: d.Message}
	if a.Takes(c.At("inputs"), d.Inputs); len(d.Inputs) > tool.MaxInputs {
		a.Derives(nil)
		return a
	}
	for _, input := range d.Inputs {
		if input.Value.Bind != "" || input.Value.Hidden {
			c.At("inputs", input.Key).Errorf("cannot be bound or hidden here; do that in the steps tool that uses the action")
		}
	}
	names := a.Signature().Names()
	for i, input := range d.Message {
		if !slices.Contains(names, input) {
			c.At("message", i).Errorf("the action has no input named %s%s", input, schema.Suggest(input, names))
		}
	}
	d.Ready(c, steps.Setting{InApp: true})
	a.Effect = d.Does(nil).And(tool.Effect{Changes: d.Deletes || d.Message != nil, Deletes: d.Deletes})
	a.Do = func(ctx context.Context, use apps.Use) (json.RawMessage, error) {
		return d.Follow(ctx, use.Scope, steps.Job{Invocation: use.Call, Inputs: use.Arguments, HTTP: http, Site: use.Site})
	}
	return a
}

// Actions implements [apps.App].
func (a *Spec) Actions() []*apps.Action { return a.actions }

// Test implements [connection.Connection].
func (a *Spec) Test(ctx context.Context, access *connection.Access) (connection.Finding, error) {
	return a.Probe(ctx, access, a.TestPath, 0)
}
