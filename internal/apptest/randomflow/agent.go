package randomflow

import (
	"fmt"
	"slices"
	"strings"

	"beadle/internal/apptest"
)

// The ways in which a branch can go.
const (
	returns   = "returns"
	lingers   = "lingers" // with more nodes after its resolve
	rejoins   = "rejoins" // and those lead on to the node after the agent
	fails     = "fails"
	takesOver = "takes_over" // it has no resolve
)

// failedResult stands for whatever a model is told of a failure.
const failedResult = "Error"

type branch struct {
	name, way, resolve string
	body, after        piece
}

func (g generator) branch(agent string, mayTakeOver bool) branch {
	b := branch{way: pick(g.Rand, returns, returns, lingers, rejoins, fails)}
	if mayTakeOver && g.oneIn(3) {
		b.way = takesOver
	}
	b.name, g.caught = g.name(b.way), true
	name := g.add("args", object{"type": "set", "input": "{{args.q}}"})
	args := piece{name, name, func(s *state, in *string) *string {
		s.finish(name)
		return in
	}}
	if g.edge(agent, name, object{"branch": b.name}); b.way == fails {
		b.body = chain(g, args, doomed(g))
	} else {
		b.body = chain(g, args, g.piece())
	}
	if b.way != takesOver {
		b.resolve = g.add("resolve", object{"type": "resolve"})
		g.edge(b.body.last, b.resolve)
	}
	if b.way == lingers || b.way == rejoins {
		b.after = g.piece()
		g.edge(b.resolve, b.after.first)
	}
	return b
}

// agent calls its branches in the steps that its instructions list, and then answers.
func agent(g generator) piece {
	name, branches, tools := g.name("agent"), make([]branch, 1+g.IntN(2)), object{}
	for i := range branches {
		branches[i] = g.branch(name, i == len(branches)-1)
		tools[branches[i].name] = object{"description": "A branch.", "inputs": object{"q": object{"type": "string"}}}
	}
	calls := branches
	if branches[0].way != takesOver && g.oneIn(2) {
		calls = slices.Concat(branches[:1], branches)
	}
	steps := slices.Collect(slices.Chunk(calls, 1+g.IntN(3)))
	var plan []string
	for _, step := range steps {
		var names []string
		for _, b := range step {
			names = append(names, b.name)
		}
		plan = append(plan, strings.Join(names, ","))
	}
	template, filled := g.question(name)
	together := g.oneIn(2)
	g.node(name, object{
		"type": "agent", "use": map[bool]string{true: "together", false: "in_turn"}[together],
		"input": template, "branches": tools, "instructions": planHeading + strings.Join(plan, ";") + ".",
	})
	last := call(g)
	g.edge(name, last.first)
	for _, b := range branches {
		switch b.way {
		case rejoins:
			g.edge(b.after.last, last.first)
		case takesOver:
			g.edge(b.body.last, last.first)
		}
	}
	return piece{name, last.last, func(s *state, in *string) *string {
		arrived := turn(s, filled(s, in), steps, together)
		s.finish(name)
		return last.run(s, joined(arrived))
	}}
}

// turn is what an agent should do. It returns the outputs that leave it.
func turn(s *state, question string, steps [][]branch, together bool) (arrived []*string) {
	var (
		left  *string
		later []func()
	)
	for _, step := range steps {
		answer := s.call(Call{Question: question, Times: 1})
		before := s.branch()
		for i, b := range step {
			if !together {
				before = s
			}
			own := before.branch()
			result := b.body.run(own, new(argument(answer, i)))
			switch b.way {
			case fails:
				own.discard()
				result = new(failedResult)
			case takesOver:
				left = result
			default:
				own.finish(b.resolve)
			}
			s.join(own)
			if question += "|" + *result; b.after.run != nil {
				later = append(later, func() {
					after := own.branch()
					if out := b.after.run(after, new(*result)); b.way == rejoins {
						arrived = append(arrived, out)
					}
					s.join(after)
				})
			}
		}
	}
	if left == nil {
		arrived = []*string{new(s.call(Call{Question: question, Times: 1}))}
	}
	for _, run := range later {
		run()
	}
	if left != nil {
		arrived = append(arrived, left)
	}
	return arrived
}

const planHeading = "The plan: "

func argument(answer string, call int) string { return fmt.Sprint(answer, "-", call) }

// follow returns the question in a request to the model, and the reply that its plan, if any, asks for.
func follow(r apptest.Request) (question string, reply apptest.Reply) {
	question = r.Said("user")[0]
	for _, result := range r.Said("tool") {
		if strings.HasPrefix(result, failedResult) {
			result = failedResult
		}
		question += "|" + result
	}
	_, plan, planned := strings.Cut(r.System(), planHeading)
	plan, _, _ = strings.Cut(plan, ".")
	steps, taken := strings.Split(plan, ";"), len(r.Said("assistant"))
	if !planned || taken >= len(steps) {
		return question, apptest.Reply{Text: Answer(question)}
	}
	for i, name := range strings.Split(steps[taken], ",") {
		reply.Calls = append(reply.Calls, apptest.Call{Name: name, Arguments: encode(object{"q": argument(Answer(question), i)})})
	}
	return question, reply
}
