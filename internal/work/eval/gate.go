package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/fault"
	"beadle/internal/work/knowledge"
)

// passHolds is how long a pass on exactly the same definitions spares another run.
const passHolds = time.Hour

// hurdles is the [definition.Gate]. An eval is in the way of a change to how its target behaves, and is taken as
// it will be after that change. A target's first version has nothing to be worse than.
func (s *Service) hurdles(now, next *definition.Catalog) (all []definition.Hurdle) {
	for _, def := range next.OfKind(KindName) {
		spec, ok := def.Spec.(*Spec)
		if !ok || !spec.Gate || len(spec.Cases) == 0 {
			continue
		}
		was, will := now.Lookup(spec.Target), next.Lookup(spec.Target)
		if was == nil || will == nil || digestOf(now, was) == digestOf(next, will) {
			continue
		}
		key := digestOf(next, def)
		all = append(all, definition.Hurdle{By: def.Latest(), Key: key, Clear: func(ctx context.Context, by definition.Edit) error {
			return s.clear(ctx, by, def.Name, key, now, next)
		}})
	}
	return all
}

// bearing lists what bears on how a definition behaves: all that it uses, and the project's settings.
func bearing(c *definition.Catalog, def *definition.Definition) []*definition.Definition {
	all := c.Reach(def)
	if settings := c.Lookup(project.Ref); settings != nil {
		all = append(all, c.Reach(settings)...)
	}
	// A step that names no model falls back on the project's only one, without referring to it.
	if only := c.OfKind(model.Kind); len(only) == 1 && !slices.Contains(all, only[0]) && slices.ContainsFunc(all, func(used *definition.Definition) bool {
		t, ok := used.Spec.(tool.Tool)
		return ok && used.Kind == tool.Kind && t.Effect(c, nil).Consults
	}) {
		all = append(all, only[0])
	}
	return all
}

func digestOf(c *definition.Catalog, def *definition.Definition) string {
	sum := sha256.New()
	for _, part := range bearing(c, def) {
		switch part.Kind {
		case knowledge.KindName: // which cannot be tried before it is published
		case project.Ref.Kind: // a budget can be changed at any time
			fmt.Fprint(sum, gjson.GetBytes(part.JSON, "models").Raw, gjson.GetBytes(part.JSON, "guardrails").Raw)
		default:
			fmt.Fprintf(sum, "%s%d", part.JSON, part.Edition)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

func (s *Service) clear(ctx context.Context, by definition.Edit, name, digest string, now, next *definition.Catalog) error {
	if s.runs == nil {
		return definition.ErrTooEarly
	}
	runID, err := s.recent(ctx, by.Project, name, digest)
	if err == nil && runID == "" {
		st := &stage{Service: s, by: by, ref: definition.Ref{Kind: KindName, Name: name}, now: now, sources: map[definition.Ref]string{}}
		for _, def := range next.All() {
			if def.Version != now.Latest(def.Ref) {
				st.add(def)
			}
		}
		runID, err = st.runCases(ctx, Conditions{}, true)
	}
	if err != nil {
		return err
	}
	card, err := s.Await(ctx, by.Project, runID)
	if err != nil || card.OK {
		return err
	}
	scores, err := s.Scores(ctx, card)
	return cmp.Or(err, fault.New(fault.Invalid, "nothing was published, because eval/%s did not pass: %s. "+
		"Its results are in %s; to publish all the same, turn its gate off", name, verdictOn(card, scores), card.ID))
}

// recent returns the latest run on the same definitions, if that passed or is under way. So a publication that
// was cut off, or that follows a test of the draft, does not pay twice.
func (s *Service) recent(ctx context.Context, projectID, name, digest string) (string, error) {
	page, err := s.List(ctx, projectID, name, "", 20)
	if i := slices.IndexFunc(page.Items, func(card Scorecard) bool { return card.digest == digest }); i >= 0 {
		if card := page.Items[i]; card.Status == run.Running || card.OK && time.Since(card.Ended) < passHolds {
			return card.ID, err
		}
	}
	return "", err
}

func verdictOn(card Scorecard, scores []CaseScore) string {
	if card.Status != run.Done {
		return cmp.Or(card.Error, "it was cancelled")
	}
	parts := []string{fmt.Sprintf("%d of %d cases failed", card.Cases-card.Passed, card.Cases)}
	for _, score := range scores {
		if score.Verdict != Passed && len(parts) <= 3 {
			parts = append(parts, fmt.Sprintf("in %q, %s", score.Name, excerpt.Of(score.Telling().Failures()[0], 200)))
		}
	}
	return strings.Join(parts, "; ")
}
