package answer

import (
	"encoding/json"
	"maps"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/template"
)

// FlowRoots are the template roots that a flow adds, for its nodes and for the agents and prompts that those run.
var FlowRoots = []string{"nodes", "scratchpad", "context", "item", "part", "passages", "files", "args", "tool", "error"}

// Roots names the roots of an agent's or a prompt's templates, and then any more.
func Roots(more ...string) []string { return append(append(run.Roots("input"), more...), FlowRoots...) }

// Job is what an agent or a prompt is given to do.
type Job struct {
	// Input is text, or in a flow any value.
	Input json.RawMessage
	// Aloud says that the answer is for the user, and not for a program or another model.
	Aloud bool
	// Files says that it is shown the request's files.
	Files bool

	// These come from a flow. Interim says that other nodes will take the answer, even if it is said aloud.
	Interim bool
	History []model.Message
	Roots   template.Values
	// Rule is one more instruction, from a caller that will judge the answer by it, even one that was cut short.
	Rule string
}

// Direct is the job of answering the run's own request.
func Direct(s run.Scope) Job { return Job{Input: s.Request().Input, Aloud: true, Files: true} }

// Values returns a new map of the job's roots, given its input as the guardrails let it through.
func (j *Job) Values(s run.Scope, input string) template.Values {
	values := s.Values()
	maps.Copy(values, j.Roots)
	if values["input"] = input; len(j.Input) > 0 && j.Input[0] != '"' && json.Valid([]byte(input)) {
		values["input"] = json.RawMessage(input)
	}
	return values
}
