package answer

import (
	"encoding/json"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

const defaultRepairs = 2

func (o *Options) checkShape(c *definition.Check) {
	if o.OutputSchema == nil {
		return
	} else if o.OutputSchema[0] != '{' {
		c.Errorf("must be a JSON Schema, written as a mapping such as {type: object, properties: …}")
		return
	}
	var problems []schema.Problem
	o.shape, problems = schema.Compile(o.OutputSchema)
	for _, p := range problems {
		c.Report(p)
	}
	for _, p := range schema.UnknownKeywords(o.OutputSchema) {
		c.Report(p)
	}
}

// shapeRule tells any model the schema, whether or not its provider can enforce one.
func (o *Options) shapeRule() string {
	return "Give your final answer as one JSON value, with no other text. It must fit this JSON Schema:\n" + string(o.OutputSchema)
}

// fit returns the answer as it fits the schema, or else says what is wrong with it.
func (o *Options) fit(text string) (fitted, fault string) {
	doc, problems := o.shape.Accept(json.RawMessage(text))
	if problems != nil {
		return text, schema.Join(problems)
	}
	return string(doc), ""
}
