package model

import (
	"context"
	"encoding/json"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// Executor tests a model with two fixed questions. Being a run, a test has a trace and keeps to the budgets.
var Executor = run.Executor{
	Admit:   func(*definition.Catalog, *definition.Definition, *run.Request) error { return nil },
	Execute: probe, Internal: true,
}

// Fitness is the output of a model's test.
type Fitness struct {
	Answer       string `json:"answer"`
	Milliseconds int64  `json:"milliseconds" doc:"How long the answer took."`
	CountsTokens bool   `json:"counts_tokens" doc:"The provider reports usage. Otherwise Beadle estimates it."`
	CallsTools   bool   `json:"calls_tools"`
	ToolsError   string `json:"tools_error,omitempty" doc:"Why a request with a tool failed."`
}

func probe(ctx context.Context, s run.Scope, def *definition.Definition) (run.Result, error) {
	q := Question{Models: []definition.Ref{def.Ref}, Once: true, Traced: true, Timeout: 2 * time.Minute}
	q.Messages, q.OnText = []Message{{Role: User, Text: "Reply with the one word: ready"}}, func(string) {}
	began := time.Now()
	plain, err := Ask(ctx, s.At("answer"), q)
	if err != nil {
		return run.Result{}, err
	}
	report := Fitness{Answer: plain.Message.Text, Milliseconds: time.Since(began).Milliseconds(), CountsTokens: !plain.Usage.Estimated}

	q.Messages = []Message{{Role: User, Text: "What time is it in Lisbon? Use the tool."}}
	q.Tools = []Function{{
		Name: "local_time", Description: "Tells the time in a city.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}}
	switch withTool, err := Ask(ctx, s.At("tool"), q); {
	case run.Recoverable(err):
		report.ToolsError = err.Error()
	case err != nil:
		return run.Result{}, err
	default:
		report.CallsTools = len(withTool.Message.Calls) > 0
	}
	output, err := schema.Marshal(report)
	return run.Result{Output: output}, err
}
