package answer

import (
	"encoding/json"
	"fmt"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
)

// Variable is written as its default, or as a tool's input is.
type Variable struct{ tool.Input }

// Schema implements [schema.Describer].
func (Variable) Schema() *schema.Schema {
	return &schema.Schema{AnyOf: []*schema.Schema{schema.For[schema.Scalar](), schema.For[tool.Input]()}}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Variable) UnmarshalJSON(doc []byte) error {
	if doc[0] != '{' {
		doc = fmt.Appendf(nil, `{"type":["string","number","boolean"],"default":%s}`, doc)
	}
	return json.Unmarshal(doc, &v.Input)
}

// Inputs returns the declared variables as a tool's inputs.
func (o *Options) Inputs() (inputs tool.Inputs) {
	for _, v := range o.Variables {
		inputs.Add(v.Key, v.Value.Input)
	}
	return inputs
}

// Admit refuses a request whose input, variables or files def cannot take.
func (o *Options) Admit(def *definition.Definition, req *run.Request) error {
	if len(req.Input) > 0 && req.Input[0] != '"' && string(req.Input) != "null" {
		return fault.New(fault.Invalid, "the input of %s must be a string; pass other values as variables", def.Latest())
	}
	if declared := o.declared.Signature(); declared != nil {
		variables, err := declared.Complete(req.Variables, req.Values())
		if err != nil {
			return fault.New(fault.Invalid, "%w", misfit(def, err))
		}
		req.Hidden = append(req.Hidden, declared.HiddenIn(string(variables))...)
	}
	return attachment.Admit(req)
}

// Enter returns s with the defaults of def's variables.
func (o *Options) Enter(s run.Scope, def *definition.Definition) (run.Scope, error) {
	declared := o.declared.Signature()
	if declared == nil {
		return s, nil
	}
	variables, err := declared.Complete(s.Variables(), s.Values())
	if err != nil {
		return s, run.Fatal(misfit(def, err))
	}
	s.Hide(declared.HiddenIn(string(variables))...)
	return s.WithVariables(variables), nil
}

func misfit(def *definition.Definition, err error) error {
	return fmt.Errorf("the run's variables do not fit %s: %w", def.Latest(), err)
}
