package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/grant"
)

// maxQuery is in bytes. The rest of a longer question is not looked for.
const maxQuery = 8000

// search is one search of one base.
type search struct {
	Base
	Settings
	store    retriever.Retriever
	question string
	readers  []string
	values   template.Values
	usage    run.Usage
	// vectors are those of the texts that have been embedded.
	vectors map[string][]float32
	// helper is nil outside a run, where the settings need none.
	helper *helper
}

func (b Base) newSearch(question string, settings Settings, req *run.Request, values template.Values) *search {
	x := &search{
		Base: b, Settings: settings.Over(b.Search), values: values, vectors: map[string][]float32{},
		store: own{b}, question: model.Head(clean(question), maxQuery), readers: readersOf(req),
	}
	if b.external != nil && req.Overheard {
		x.store = reached{b, ""}
	} else if b.external != nil {
		x.store = reached{b, req.User}
	}
	return x
}

func readersOf(req *run.Request) []string {
	if req.Overheard {
		return nil
	}
	return slices.DeleteFunc(append([]string{req.User}, req.Groups...), func(r string) bool { return r == "" })
}

// Lookup asks for a search within a run.
type Lookup struct {
	Base     definition.Ref
	Question string
	Settings Settings
	// Values fill the settings' templates.
	Values template.Values
	// Model, if set, helps when neither the settings nor the project name one for that.
	Model *definition.Ref
}

// Search finds the passages that the run's user may read, as the step at s.
func Search(ctx context.Context, s run.Scope, l Lookup) ([]retriever.Passage, error) {
	return fetchOnce(ctx, s, l, func(b Base, step *run.Step) ([]retriever.Passage, error) {
		if _, personal := b.external.(Personal); personal && s.Request().Overheard {
			return nil, nil // all that it shows is someone's own
		}
		x, models := b.newSearch(l.Question, l.Settings, s.Request(), l.Values), project.Of(s.Catalog()).Models
		x.helper = &helper{s, cmp.Or(x.Model, models.Helper, l.Model, models.Chat)}
		found, err := x.run(ctx)
		step.Input, step.Usage = schema.Quote(x.question), x.usage
		return found, err
	})
}

func fetchOnce(
	ctx context.Context, s run.Scope, l Lookup, fetch func(Base, *run.Step) ([]retriever.Passage, error),
) (passages []retriever.Passage, err error) {
	b, err := Find(s.Catalog(), l.Base)
	if err != nil {
		return nil, err
	}
	step, err := s.Do(ctx, "search", b.def.String(), func(step *run.Step) error {
		found, err := fetch(b, step)
		if step.Outside = b.outside(found); err == nil {
			step.Output, err = schema.Marshal(found)
		} else if errors.Is(err, grant.ErrNeeded) {
			step.Output, _ = schema.Marshal(map[string]string{"connect": b.def.Latest().String()}) // only text
		}
		return err
	})
	if err == nil {
		err = schema.Unmarshal(step.Output, &passages)
	}
	return passages, err
}

// Ask is a search for a caller outside any run, whose user and groups are in req. If it needs a language
// model, it is made a run of its own, so that the budgets hold.
func (b Base) Ask(ctx context.Context, req run.Request, question string, settings json.RawMessage) (passages []retriever.Passage, err error) {
	given, err := parseSettings(settings)
	if err = cmp.Or(err, given.findModels(b.catalog)); err != nil {
		return nil, fault.New(fault.Invalid, "%w", err)
	}
	if _, personal := b.external.(Personal); personal && req.User == "" {
		req.User = req.Caller
	}
	x := b.newSearch(question, given, &req, req.Values())
	if err := x.validate(); err != nil {
		return nil, fault.New(fault.Invalid, "%w", err)
	} else if strings.TrimSpace(question) == "" {
		return nil, fault.New(fault.Invalid, "query is empty; send the question in it")
	} else if x.consults() {
		if models := project.Of(b.catalog).Models; cmp.Or(x.Model, models.Helper, models.Chat) == nil {
			return nil, errNoHelper()
		}
		err = b.errand(ctx, req, task{Question: question, Settings: settings}, &passages)
		return passages, err
	}
	passages, err = x.run(ctx)
	return passages, upstream(err)
}

func (x *search) run(ctx context.Context) ([]retriever.Passage, error) {
	q, err := x.query(x.readers, x.values)
	if err != nil {
		return nil, err
	}
	q.Embed = x.embed
	want, reranks := q.TopK, x.Rerank != nil && x.Rerank.On
	if reranks || x.Results == documents {
		q.TopK = min(max(4*want, 20), want+200)
	}
	plan, err := x.plan(ctx, q)
	if err != nil {
		return nil, err
	}
	passages, err := x.retrieve(ctx, q, plan)
	if len(passages) == 0 && len(plan.conditions) > 0 { // a model's guess must not hide everything, nor fail the search
		plan.conditions = nil
		passages, err = x.retrieve(ctx, q, plan)
	}
	if err == nil && reranks && len(passages) > 0 {
		err = x.rerank(ctx, passages)
	}
	for i := range passages {
		passages[i].Knowledge = x.Name
	}
	switch {
	case err != nil:
		return nil, err
	case x.Results == documents:
		return x.wholes(ctx, passages, want)
	case x.Results == summaries:
		passages = passages[:min(want, len(passages))]
		return passages, x.summarise(ctx, passages)
	}
	return passages[:min(want, len(passages))], nil
}

// embed uses the embedder that Beadle's own documents now have, even for a run that keeps an older definition.
func (x *search) embed(ctx context.Context, text string) (_ []float32, _ string, err error) {
	now := x.Base
	if x.external == nil {
		if now, err = x.library.current(ctx, x.Base.Base); err != nil {
			return nil, "", err
		}
	}
	e, err := now.embedder()
	if err != nil {
		return nil, "", err
	}
	key := e.job.Space() + "\x00" + text
	if x.vectors[key] == nil {
		vectors, err := e.embed(ctx, &x.usage, []string{text}, true)
		if err != nil {
			return nil, "", err
		}
		x.vectors[key] = vectors[0]
	}
	return x.vectors[key], e.job.Space(), nil
}

// retrieve asks in each of the plan's ways. A passage's score is its mean over them.
func (x *search) retrieve(ctx context.Context, q retriever.Query, p plan) (_ []retriever.Passage, err error) {
	q.Related, q.Filter.Metadata = p.related, slices.Concat(q.Filter.Metadata, p.conditions)
	lists := make([][]retriever.Passage, len(p.questions))
	for i := range lists {
		q.Text = p.questions[i]
		if lists[i], err = x.store.Retrieve(ctx, q); err != nil || len(lists) == 1 {
			return lists[i], err
		}
	}
	return retriever.Best(retriever.Fuse(lists, slices.Repeat([]float64{1}, len(lists))), q.TopK), nil
}

func (x *search) rerank(ctx context.Context, passages []retriever.Passage) error {
	h, err := hire(x.Base, cmp.Or(x.Rerank.Model, project.Of(x.catalog).Models.Reranker), x.library.Reranker)
	if err != nil {
		return err
	}
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = strings.TrimSpace(cmp.Or(p.Heading, p.Title) + "\n" + p.Text)
	}
	return h.call(ctx, &x.usage, func(creds model.Credentials) (int64, error) {
		scores, tokens, err := h.job.Rerank(ctx, creds, x.question, texts)
		for i, score := range scores {
			passages[i].Score = float64(score)
		}
		retriever.Best(passages, len(passages))
		return tokens, err
	})
}

// wholes returns the documents of the best passages, each once. A table's rows stay rows.
func (x *search) wholes(ctx context.Context, passages []retriever.Passage, want int) (all []retriever.Passage, err error) {
	keeper, keeps := x.store.(retriever.Keeper)
	seen := map[string]bool{}
	for i := 0; err == nil && len(all) < want && i < len(passages); i++ {
		p := passages[i]
		if keeps && p.Row == "" {
			if seen[p.Document] {
				continue
			}
			seen[p.Document], p.Heading = true, ""
			p.Text, err = keeper.Whole(ctx, p.Document, x.readers)
		}
		if p.Text != "" {
			all = append(all, p)
		}
	}
	return all, err
}
