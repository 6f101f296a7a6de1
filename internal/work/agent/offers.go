package agent

import (
	"context"
	"slices"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/condition"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
	"beadle/internal/work/catalog"
	"beadle/internal/work/prompt"
)

// Offer is a tool as one agent has it. It is written as a bare reference, or as an object.
type Offer struct {
	offer
	when  *condition.Condition
	fixed bool         // when reads only what stays the same throughout a run
	own   *tool.Common // if it is a flow's branch
}

type offer struct {
	Use  definition.Ref `json:"use" kinds:"tool,agent,prompt,flow,catalog" doc:"A tool, or agent/NAME, prompt/NAME, flow/NAME or catalog/NAME."`
	When string         `json:"when,omitempty" min:"1" form:"condition" doc:"Offer it only on the steps where this holds."`
	tool.Policy
}

// Schema implements [schema.Describer].
func (Offer) Schema() *schema.Schema {
	return schema.ShortFor[offer]("use")
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *Offer) UnmarshalJSON(doc []byte) error { return schema.UnmarshalShort(doc, &o.Use, &o.offer) }

func checkOffers(c *definition.Check, offers []Offer, r *reads) {
	listed := map[string]bool{}
	for i := range offers {
		o, at := &offers[i], c.At("tools", i)
		at.Use(&o.Use, tool.Kind, kind, prompt.Kind.Name, flowKind, catalog.Kind.Name)
		if o.Check(at, o.Use); listed[o.Use.Name] {
			at.Errorf("%s is listed twice; a model knows a tool by its name alone", o.Use.Name)
		}
		listed[o.Use.Name] = true
		o.checkWhen(at, r)
	}
}

func (o *Offer) checkWhen(c *definition.Check, r *reads) {
	if o.When == "" {
		return
	}
	var err error
	if o.when, err = condition.Compile(o.When, answer.Roots("profile", "steps")...); err != nil {
		c.At("when").Errorf("%v", err)
	}
	_, err = condition.Compile(o.When, run.Roots()...)
	o.fixed = err == nil
	*r = r.and(reads{strings.Contains(o.When, "profile"), strings.Contains(o.When, "scratchpad")})
}

// ruledOut reports that the offer's condition cannot come to hold.
func (o *Offer) ruledOut(s run.Scope) bool {
	if !o.fixed {
		return false
	}
	holds, _ := o.when.Holds(s.Values()) // an error withholds it too, and is recorded then
	return !holds
}

func (o *Offer) settings(c *definition.Catalog) (*tool.Common, error) {
	if o.own != nil {
		return o.own, nil
	}
	_, t, err := definition.Resolve[tool.Tool](c, o.Use)
	if err != nil {
		return nil, err
	}
	return t.Settings(), nil
}

func (a *Spec) checkTools(c *definition.Check) {
	checkOffers(c, a.Tools, &a.reads)
	if a.ToolChoice == model.Required && len(a.Tools)+len(a.Handoffs)+len(a.Knowledge.Use) == 0 && a.Persona == nil {
		c.At("tool_choice").Errorf("is required, but the agent has no tools; list some, or remove this")
	}
}

// offered is a tool that a model can be told of.
type offered struct {
	model.Function
	*tool.Signature
	Offer    *Offer                 // unless it is built in
	builtin  *definition.Definition // if it is
	searches bool
	member   *tool.Member // if it is one of the set that Offer names
	set      *listedSet   // if it searches a set, or stands for one that is out of reach
}

func function(name string, t *tool.Common) model.Function {
	return model.Function{Name: name, Description: t.Description, Parameters: t.Signature().Parameters}
}

func (a *stint) gatherTools(ctx context.Context) error {
	var sets []listedSet
	for i := range a.Tools {
		o := &a.Tools[i]
		switch t, err := o.settings(a.scope.Catalog()); {
		case err != nil:
			return err
		case t.HasMembers():
			if !o.ruledOut(a.scope) { // or its server would be waited for, and sent the user's headers, for nothing
				sets = append(sets, listedSet{offer: o})
			}
		default:
			a.tools = append(a.tools, offered{Function: function(o.Use.Name, t), Signature: t.Signature(), Offer: o})
			if t.HasBrief() && !o.ruledOut(a.scope) {
				if err := a.tools[len(a.tools)-1].brief(ctx, a.scope); err != nil {
					return err
				}
			}
		}
	}
	a.tools = a.withSearches(a.tools)
	if on(a.recalls.Tools) && a.scope.Request().User != "" { // or strangers would share their memories
		a.tools = a.withBuiltin(a.tools, rememberTool(), remember)
		if !a.scope.Request().Overheard { // its answers tell what the memories hold
			a.tools = a.withBuiltin(a.tools, forgetTool(), forget)
		}
	}
	if a.writes = on(a.recalls.Scratchpad); a.writes {
		a.tools = a.withBuiltin(a.withBuiltin(a.tools, writeNoteTool(), writeNote), readNotesTool(), a.readNotes)
	}
	if a.direct && len(a.Handoffs) > 0 {
		a.tools = a.withBuiltin(a.tools, a.describeHandOver(), a.handOverTo)
	}
	if sets == nil {
		return nil
	}
	return a.gatherMembers(ctx, sets)
}

// withBuiltin adds a built-in tool to a list, under a name that none of the agent's own has.
func (a *stint) withBuiltin(list []offered, b tool.Builtin, work func(context.Context, tool.Invocation) (any, error)) []offered {
	name := b.Name
	for slices.ContainsFunc(a.tools, func(o offered) bool { return o.Name == name }) {
		name += "_"
	}
	return append(slices.Clip(list), offered{Function: function(name, b.Settings()), Signature: b.Signature(), builtin: b.With(work)})
}

// allowed returns the tools whose conditions hold now. Which those were is recorded as the step at s.
func (a *stint) allowed(ctx context.Context, s run.Scope) ([]offered, error) {
	if !slices.ContainsFunc(a.Tools, func(o Offer) bool { return o.When != "" }) {
		return a.tools, nil
	}
	var record struct {
		Withheld map[string]string `json:"not_offered"`
	}
	step, err := s.Note(ctx, "condition", a.def.String(), func(step *run.Step) (err error) {
		record.Withheld = a.withheld()
		step.Output, err = schema.Marshal(record)
		return err
	})
	if err == nil {
		err = schema.Unmarshal(step.Output, &record)
	}
	return slices.DeleteFunc(slices.Clone(a.tools), func(o offered) bool {
		return o.source() != nil && record.Withheld[o.source().Use.Name] != ""
	}), err
}

// withheld says, for each tool whose condition does not hold, why.
func (a *stint) withheld() map[string]string {
	values, steps, why := a.values(), template.Values{}, map[string]string{}
	for name, output := range a.results {
		steps[name] = template.Values{"output": output}
	}
	values["steps"] = steps
	for _, o := range a.Tools {
		if o.When == "" {
			continue
		} else if o.when == nil { // published under a release that read it differently
			why[o.Use.Name] = "when cannot be read"
		} else if holds, err := o.when.Holds(values); err != nil {
			why[o.Use.Name] = "when could not be worked out: " + err.Error()
		} else if !holds {
			why[o.Use.Name] = "when does not hold"
		}
	}
	return why
}

// offer settles the tools that go with a conversation, and describes them.
func (a *stint) offer(allowed []offered, conversation []model.Message) (functions []model.Function) {
	var cut []run.Stored
	for _, m := range conversation {
		cut = append(cut, m.Cut...)
	}
	if a.offered = allowed; cut != nil {
		a.offered = a.withBuiltin(allowed, readOnTool(), a.readOn(cut))
	}
	for _, o := range a.offered {
		functions = append(functions, o.Function)
	}
	return functions
}

func (a *stint) find(name string) (offered, bool) {
	if i := slices.IndexFunc(a.offered, func(o offered) bool { return o.Name == name }); i >= 0 {
		return a.offered[i], true
	}
	return a.unfound(name)
}
