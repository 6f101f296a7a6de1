package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/feedback"
)

// Adoption says where a run has become a case.
type Adoption struct {
	Eval    string          `json:"eval"`
	Name    string          `json:"name" doc:"The case's."`
	Case    json.RawMessage `json:"case"`
	Version int64           `json:"version" doc:"The eval's new version. Zero if it had a draft, to which the case was added."`
}

// Adopt adds a run, with the turns before it, to an eval. With no name, that is the first of the run's target,
// or else a new one.
func (s *Service) Adopt(ctx context.Context, by definition.Edit, runID, name string) (a Adoption, err error) {
	store := s.runs.Definitions
	now, err := store.Catalog(ctx, by.Project)
	if err != nil {
		return a, err
	}
	one, target, err := s.caseOf(ctx, now, runID)
	if err != nil {
		return a, err
	}
	ref, err := homeFor(now, target, name)
	if err != nil {
		return a, err
	}
	source := blank(ref.Name, target)
	draft, err := store.Draft(ctx, by.Project, ref)
	if def := now.Lookup(ref); err == nil {
		source = draft.Source
	} else if fault.KindOf(err) != fault.NotFound {
		return a, err
	} else if def != nil {
		source = def.Source
	}
	taken := caseNames{}
	for _, name := range gjson.GetBytes(definition.Draft{Source: source}.JSON(), "cases.#.name").Array() {
		taken.claim(name.String())
	}
	a.Eval, a.Name = ref.Name, taken.claim(string(one.Name))
	one.Name = schema.Scalar(a.Name)
	if a.Case, err = schema.Marshal(one); err != nil {
		return a, err
	} else if source, err = definition.Rewrite(source, func(f definition.Fields) { f.Append("cases", a.Case) }); err != nil {
		return a, err
	}
	if draft.Edit != 0 { // publishing would go over someone's work
		_, err = store.SaveDraft(ctx, by, ref, source, draft.Edit, nil)
		return a, err
	}
	report, err := store.Replace(ctx, by, ref, now.Latest(ref), source)
	if err == nil {
		a.Version = report.Changes[0].Version
	}
	return a, err
}

// homeFor returns the eval to which a case of a target is added.
func homeFor(c *definition.Catalog, target definition.Ref, name string) (definition.Ref, error) {
	for _, def := range c.OfKind(KindName) {
		switch tests := def.Spec.(*Spec).Target.Latest(); {
		case tests == target && (name == "" || name == def.Name):
			return def.Latest(), nil
		case name == def.Name:
			return def.Ref, fault.New(fault.Invalid, "eval/%s tests %s, and that run is of %s; choose another eval", name, tests, target)
		}
	}
	if name == "" {
		name = fmt.Sprintf("%.50s-%s-cases", target.Name, target.Kind)
		if plain := fmt.Sprintf("%.50s-cases", target.Name); c.Lookup(definition.Ref{Kind: KindName, Name: plain}) == nil {
			name = plain
		}
		return homeFor(c, target, name)
	}
	ref, err := definition.ParseRef(KindName + "/" + name)
	return ref.Latest(), err
}

func (s *Service) caseOf(ctx context.Context, now *definition.Catalog, runID string) (*Case, definition.Ref, error) {
	r, err := s.history(now.Project).Run(ctx, runID)
	if err != nil {
		return nil, definition.Ref{}, err
	}
	target := targetOf(r)
	runIDs, err := s.leadingTo(ctx, now.Project, r)
	if err != nil {
		return nil, target, err
	}
	one, err := recall(ctx, s.runs, now, runIDs)
	if err != nil {
		return nil, target, err
	}
	// An earlier turn that failed would end every attempt there.
	one.Turns = slices.DeleteFunc(one.Turns, func(t Turn) bool { return t.before.Run != r.ID && t.before.Status == string(run.Failed) })
	ratings, err := feedback.Of(ctx, s.runs.DB, now.Project, runID)
	last := &one.Turns[len(one.Turns)-1]
	_, unjudged := (&Spec{Target: target}).judgeIn(now)
	last.Expect = expectationOf(last.before, r.Output, ratings, unjudged == nil)
	if len(one.Turns) == 1 {
		one.Turn, one.Turns = *last, nil
	}
	return one, target, err
}

// expectationOf is a first guess: that a good run is repeated, and that a bad one is not.
func expectationOf(b *Behaviour, output json.RawMessage, ratings []feedback.Rating, judged bool) (e Expect) {
	down := slices.IndexFunc(ratings, func(r feedback.Rating) bool { return r.Thumb == feedback.Down })
	switch answer := excerpt.Of(b.Answer, keptValue); {
	case b.Status == string(run.Failed):
		return e
	case down >= 0 && judged:
		e.Rubric = fmt.Sprintf("The answer is better than this one, which was rated down: %q", answer)
		if comment := ratings[down].Comment; comment != "" {
			e.Rubric += fmt.Sprintf(". It does not deserve the complaint %q", comment)
		}
		return e
	case down >= 0:
		return e
	case b.Status == blocked:
		return Expect{Status: blocked}
	case output[0] != '"' && string(output) != "null":
		e.Equals = output
	case judged && answer != "":
		e.Rubric = fmt.Sprintf("The answer says the same in substance as this one: %q", answer)
	default:
		e.Equals = schema.Quote(b.Answer)
	}
	for _, made := range b.Calls {
		if made.Error == "" && !slices.ContainsFunc(e.Calls, func(c Call) bool { return c.Tool == made.Tool }) {
			e.Calls = append(e.Calls, Call{call{Tool: made.Tool}})
		}
	}
	e.Cites = b.Cited
	return e
}
