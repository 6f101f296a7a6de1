package answer

import (
	"cmp"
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

// Declared holds a definition's variables.
type Declared struct {
	Variables schema.Map[Variable] `json:"variables,omitempty" form:"variables" doc:"For each variable, its default, or a JSON Schema as for a tool's input."`

	declared tool.Common // has the variables as its inputs
}

// CheckVariables readies them.
func (d *Declared) CheckVariables(c *definition.Check) {
	if len(d.Variables) > 0 {
		d.declared.Takes(c.At("variables"), d.Inputs())
	}
}

// Inputs returns the declared variables as a tool's inputs.
func (d *Declared) Inputs() (inputs tool.Inputs) {
	for _, v := range d.Variables {
		inputs.Add(v.Key, v.Value.Input)
	}
	return inputs
}

// Admit refuses a request whose input, variables or files def cannot take.
func (o *Options) Admit(def *definition.Definition, req *run.Request) error {
	if len(req.Input) > 0 && req.Input[0] != '"' && string(req.Input) != "null" {
		return fault.New(fault.Invalid, "the input of %s must be a string; pass other values as variables", def.Latest())
	}
	return cmp.Or(o.AdmitVariables(def, req), attachment.Admit(req))
}

// AdmitVariables refuses a request whose variables def cannot take.
func (d *Declared) AdmitVariables(def *definition.Definition, req *run.Request) error {
	if declared := d.declared.Signature(); declared != nil {
		variables, err := declared.Complete(req.Variables, req.Values())
		if err != nil {
			return fault.New(fault.Invalid, "%w", misfit(def, err))
		}
		req.Hidden = append(req.Hidden, declared.HiddenIn(string(variables))...)
	}
	return nil
}

// Enter returns s with the defaults of def's variables.
func (d *Declared) Enter(s run.Scope, def *definition.Definition) (run.Scope, error) {
	declared := d.declared.Signature()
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
