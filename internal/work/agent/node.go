package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
)

// Node is an agent as one node of a flow has it.
type Node struct {
	Use          definition.Ref     `json:"use" kinds:"agent" doc:"The agent."`
	Persona      *definition.Ref    `json:"persona,omitempty" kinds:"persona" doc:"In place of the agent's own."`
	Job          string             `json:"job,omitempty" doc:"In place of the agent's own job name."`
	Description  string             `json:"job_description,omitempty" form:"text" doc:"In place of the agent's own description."`
	Instructions string             `json:"instructions,omitempty" form:"text" doc:"In place of the agent's own, as a template."`
	Model        *definition.Ref    `json:"model,omitempty" kinds:"model" doc:"In place of the agent's own."`
	Guardrails   []definition.Ref   `json:"guardrails,omitempty" max:"20" kinds:"guardrail" doc:"In place of the agent's own."`
	Tools        []Offer            `json:"tools,omitempty" max:"128" doc:"Each replaces the agent's tool of its name, or is added."`
	Branches     schema.Map[Branch] `json:"branches,omitempty" doc:"Tools that run the edges which name them as their branch."`

	reads reads
}

// Branch is a tool that a branch of the flow serves: a new one, or some of the agent's own.
type Branch struct {
	Description string      `json:"description,omitempty" form:"common,text" doc:"Tells the model what the tool does and when to use it."`
	Inputs      tool.Inputs `json:"inputs,omitempty" form:"common,inputs" doc:"The arguments by name, each a JSON Schema."`
	When        string      `json:"when,omitempty" min:"1" form:"condition" doc:"Offer it only on the steps where this holds."`
	Routes      []string    `json:"routes,omitempty" min:"1" max:"128" doc:"In place of those three: the agent's tools, or MCP servers, whose calls come here, or * for all that no other branch takes."`

	offer Offer
}

const (
	// BranchKind stands as the kind in the source of a branch's calls.
	BranchKind = "branch"
	allTools   = "*"
)

// CheckNode readies the node.
func (n *Node) CheckNode(c *definition.Check) {
	c.At("use").Use(&n.Use, kind)
	if n.Persona != nil {
		c.At("persona").Use(n.Persona, PersonaKind.Name)
	}
	if n.Model != nil {
		c.At("model").Use(n.Model, model.Kind)
	}
	for i := range n.Guardrails {
		c.At("guardrails", i).Use(&n.Guardrails[i], guardrail.Kind.Name)
	}
	n.reads.prose(c.At("instructions"), n.Instructions)
	checkOffers(c, n.Tools, &n.reads)
	for i := range n.Branches {
		n.Branches[i].Value.check(c.At("branches", n.Branches[i].Key), n.Branches[i].Key, &n.reads)
	}
	c.Across(n.checkWithAgent)
}

func (b *Branch) check(c *definition.Check, name string, r *reads) {
	if ref, err := definition.ParseRef(name); err != nil || ref.Name != name {
		c.Errorf("a branch's name is at most 64 letters, digits, _ and -")
	}
	if b.Routes == nil {
		b.offer = Offer{offer: offer{Use: definition.Ref{Kind: BranchKind, Name: name}, When: b.When}, own: &tool.Common{Description: b.Description}}
		b.offer.own.Takes(c.At("inputs"), b.Inputs)
		b.offer.checkWhen(c, r)
	} else if b.Description != "" || b.Inputs != nil || b.When != "" {
		c.At("routes").Errorf("takes tools that have their own description, inputs and when; remove those here")
	}
}

func (n *Node) checkWithAgent(c *definition.Check, catalog *definition.Catalog) {
	_, spec, err := definition.Resolve[*Spec](catalog, n.Use)
	if err != nil {
		return
	}
	spec = n.over(spec)
	var names, routed []string
	for _, o := range spec.Tools {
		if slices.Contains(names, o.Use.Name) {
			c.At("branches", o.Use.Name).Errorf("the agent has a tool of this name; rename the branch, or list the tool under routes")
		} else if o.own == nil {
			names = append(names, o.Use.Name)
		}
	}
	for _, b := range n.Branches {
		for i, name := range b.Value.Routes {
			if at := c.At("branches", b.Key, "routes", i); slices.Contains(routed, name) {
				at.Errorf("%s is routed twice", name)
			} else if name != allTools && !slices.Contains(names, name) {
				at.Errorf("%s has no tool named %s%s", n.Use.Name, name, schema.Suggest(name, names))
			}
			routed = append(routed, name)
		}
	}
	if n.Model != nil || n.Tools != nil || n.Branches != nil {
		spec.CheckModels(c, catalog, spec.sample)
	}
}

// over returns the agent with the node's changes.
func (n *Node) over(agent *Spec) *Spec {
	a := *agent
	a.Persona, a.Model = cmp.Or(n.Persona, a.Persona), cmp.Or(n.Model, a.Model)
	a.Job, a.Description, a.Instructions = cmp.Or(n.Job, a.Job), cmp.Or(n.Description, a.Description), cmp.Or(n.Instructions, a.Instructions)
	if n.Guardrails != nil {
		a.Guardrails = n.Guardrails
	}
	a.reads, a.Tools = a.reads.and(n.reads), slices.Clone(a.Tools)
	for _, o := range n.Tools {
		if i := slices.IndexFunc(a.Tools, func(own Offer) bool { return own.Use.Name == o.Use.Name }); i >= 0 {
			a.Tools[i] = o
		} else {
			a.Tools = append(a.Tools, o)
		}
	}
	for _, b := range n.Branches {
		if b.Value.Routes == nil {
			a.Tools = append(a.Tools, b.Value.offer)
		}
	}
	return &a
}

// branchOf names the branch that serves a tool, if any does.
func (n *Node) branchOf(o *Offer) string {
	if o.own != nil {
		return o.Use.Name
	}
	for _, name := range []string{o.Use.Name, allTools} {
		if i := slices.IndexFunc(n.Branches, func(b schema.Member[Branch]) bool { return slices.Contains(b.Value.Routes, name) }); i >= 0 {
			return n.Branches[i].Key
		}
	}
	return ""
}

// Flow is the flow around a [Node].
type Flow interface {
	// Serve runs a branch for a call, as the step at s. It returns nil if the branch does not return.
	Serve(ctx context.Context, s run.Scope, call Detour) (json.RawMessage, error)
	// Roots returns the flow's template roots as they now stand.
	Roots() template.Values
}

// Detour is a call that a branch serves.
type Detour struct {
	Branch, Tool string
	// Number counts the turn's calls from 1. Those from Peers on may be running beside this one.
	Number, Peers int
	// Arguments checks what the model wrote.
	Arguments func() (json.RawMessage, error)
	// Routed is the call that would have been made, unless the tool is the node's own.
	Routed *tool.Request
}

// Outcome is what came of a [Node].
type Outcome struct {
	run.Result
	// Left reports that a branch did not return, so there is no answer.
	Left bool
	// Notes are what the agent wrote on the scratchpad.
	Notes schema.Map[json.RawMessage]
}

// Perform has the agent take one turn, as steps below s.
func (n *Node) Perform(ctx context.Context, s run.Scope, job answer.Job, flow Flow) (o Outcome, err error) {
	def, err := s.Catalog().Find(n.Use)
	if err != nil {
		return o, err
	}
	t := newTurn(s, def, job)
	t.node, t.flow = n, flow
	if o.Result, err = t.take(ctx, def); t.writes {
		o.Notes = notesBelow(s)
	}
	o.Left = t.left
	return o, err
}

// detour returns the call as its branch takes it, if it has one.
func (a *stint) detour(c *call, req tool.Request) (d Detour, ok bool) {
	if a.node == nil || c.offer.Offer == nil {
		return d, false
	}
	d = Detour{Branch: a.node.branchOf(c.offer.Offer), Tool: c.Name, Number: c.number, Peers: c.peers}
	if c.offer.Offer.own != nil {
		d.Arguments = func() (json.RawMessage, error) { return c.offer.Accept(c.scope, c.Arguments) }
	} else { // the rest is added if the tool is called
		d.Routed, d.Arguments = &req, func() (json.RawMessage, error) { return c.offer.Written(c.Arguments) }
	}
	return d, d.Branch != ""
}
