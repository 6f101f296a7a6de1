package knowledge

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/index"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Settings say how to search. Whoever searches a base may set any of them over the base's own.
type Settings struct {
	TopK          int      `json:"top_k,omitempty" min:"1" max:"1000" default:"5" form:"common" doc:"How many results."`
	VectorWeight  *float64 `json:"vector_weight,omitempty" min:"0" max:"1000" default:"1" doc:"How much meaning counts. 0 turns it off."`
	KeywordWeight *float64 `json:"keyword_weight,omitempty" min:"0" max:"1000" default:"1" doc:"How much the words count. 0 turns them off."`
	Boosts        *Boosts  `json:"boosts,omitempty" doc:"How much a word counts in each field."`
	MinSimilarity *float64 `json:"min_similarity,omitempty" min:"-1" max:"1" doc:"Drop passages whose cosine similarity is lower. By default, none are."`
	Rerank        *Rerank  `json:"rerank,omitempty" kinds:"model" doc:"Put the best in order with a reranker: true, or a model's name."`

	Documents []string                    `json:"documents,omitempty" max:"10000" doc:"Only these documents, as templates. By default, all."`
	Tags      []string                    `json:"tags,omitempty" max:"100" doc:"Only documents with these tags, as templates."`
	MatchTags string                      `json:"match_tags,omitempty" enum:"all,any" default:"all" doc:"Whether a document needs all of the tags, or any."`
	Metadata  schema.Map[json.RawMessage] `json:"metadata,omitempty" doc:"For each field a value, a list of them, or a mapping with eq, ne, in, gt, gte, lt or lte."`

	InferFilters *bool           `json:"infer_filters,omitempty" doc:"Have a model write more metadata filters from the question."`
	Rewrites     *int            `json:"rewrites,omitempty" min:"0" max:"8" doc:"Have a model ask the question in so many more ways."`
	Expand       *bool           `json:"expand,omitempty" doc:"Have a model add related words to look for."`
	Results      string          `json:"results,omitempty" enum:"chunks,summaries,documents" default:"chunks" doc:"What each result holds: a chunk, a summary or the whole document."`
	Model        *definition.Ref `json:"model,omitempty" kinds:"model" doc:"For those four. By default, the project's helper, the agent's own, or the project's chat model."`

	roots []string
}

// Boosts weigh the fields of a chunk.
type Boosts struct {
	Title   *float64 `json:"title,omitempty" min:"0" max:"100" default:"2" doc:"The document's title and name."`
	Heading *float64 `json:"heading,omitempty" min:"0" max:"100" default:"1.5" doc:"The headings above the passage."`
	Text    *float64 `json:"text,omitempty" min:"0" max:"100" default:"1" doc:"The passage itself."`
}

// Rerank is true, false or the name of a model.
type Rerank struct {
	On    bool
	Model *definition.Ref
}

// Schema implements [schema.Describer].
func (Rerank) Schema() *schema.Schema {
	return &schema.Schema{AnyOf: []*schema.Schema{{Type: "boolean"}, schema.For[definition.Ref]()}}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (r *Rerank) UnmarshalJSON(doc []byte) error {
	if r.On = true; doc[0] == '"' {
		return json.Unmarshal(doc, &r.Model)
	}
	return json.Unmarshal(doc, &r.On)
}

const (
	defaultTopK = 5
	summaries   = "summaries"
	documents   = "documents"
)

func or[T any](setting *T, otherwise T) T { return *cmp.Or(setting, &otherwise) }

// Check readies the settings. Their templates can use the run's roots, and any more that are given.
func (s *Settings) Check(c *definition.Check, more ...string) {
	if s.Rerank != nil && s.Rerank.Model != nil {
		model.UseAs[model.Reranker](c.At("rerank"), s.Rerank.Model, "reranking")
	}
	if s.Model != nil {
		c.At("model").Use(s.Model, model.Kind)
	}
	note := func(c *definition.Check, text string) {
		for _, path := range c.Template(text, run.Roots(more...)...) {
			s.roots = append(s.roots, path[0])
		}
	}
	for i, text := range s.Documents {
		note(c.At("documents", i), text)
	}
	for i, text := range s.Tags {
		note(c.At("tags", i), text)
	}
	for _, field := range s.Metadata {
		note(c.At("metadata", field.Key), string(field.Value))
	}
	if err := s.validate(); err != nil {
		c.Errorf("%v", err)
	}
}

// parseSettings reads those of a request. No [Settings.Check] has given their references a kind.
func parseSettings(doc json.RawMessage) (s Settings, err error) {
	err = json.Unmarshal(doc, &s)
	for _, ref := range []*definition.Ref{s.Model, or(s.Rerank, Rerank{}).Model} {
		if ref != nil {
			ref.Kind = cmp.Or(ref.Kind, model.Kind)
		}
	}
	return s, err
}

// findModels does for a request's models what [Settings.Check] does for a definition's.
func (s Settings) findModels(catalog *definition.Catalog) (err error) {
	if s.Model != nil {
		_, _, err = definition.Resolve[model.Provider](catalog, *s.Model)
	}
	if ref := or(s.Rerank, Rerank{}).Model; ref != nil && err == nil {
		_, _, err = definition.Resolve[model.Reranker](catalog, *ref)
	}
	return err
}

// Roots lists those that the templates use.
func (s Settings) Roots() []string { return s.roots }

func (s Settings) validate() error {
	if or(s.VectorWeight, 1) == 0 && or(s.KeywordWeight, 1) == 0 {
		return errors.New("vector_weight and keyword_weight cannot both be 0")
	}
	_, err := conditions(s.Metadata)
	return err
}

// Over returns s, with what it leaves out taken from other.
func (s Settings) Over(other Settings) Settings {
	s.TopK, s.Results, s.Model = cmp.Or(s.TopK, other.TopK), cmp.Or(s.Results, other.Results), cmp.Or(s.Model, other.Model)
	s.VectorWeight, s.KeywordWeight = cmp.Or(s.VectorWeight, other.VectorWeight), cmp.Or(s.KeywordWeight, other.KeywordWeight)
	s.Boosts, s.MinSimilarity, s.Rerank = cmp.Or(s.Boosts, other.Boosts), cmp.Or(s.MinSimilarity, other.MinSimilarity), cmp.Or(s.Rerank, other.Rerank)
	s.InferFilters, s.Rewrites, s.Expand = cmp.Or(s.InferFilters, other.InferFilters), cmp.Or(s.Rewrites, other.Rewrites), cmp.Or(s.Expand, other.Expand)
	s.MatchTags = cmp.Or(s.MatchTags, other.MatchTags)
	if s.Tags == nil {
		s.Tags = other.Tags
	}
	if s.Documents == nil {
		s.Documents = other.Documents
	}
	s.Metadata, s.roots = slices.Concat(other.Metadata, s.Metadata), slices.Concat(other.roots, s.roots)
	return s
}

// consults reports whether a search needs a language model.
func (s Settings) consults() bool {
	return or(s.InferFilters, false) || or(s.Expand, false) || or(s.Rewrites, 0) > 0 || s.Results == summaries
}

// query is what the settings ask of a store.
func (s Settings) query(readers []string, values template.Values) (q retriever.Query, err error) {
	q = retriever.Query{
		TopK: cmp.Or(s.TopK, defaultTopK), VectorWeight: or(s.VectorWeight, 1), KeywordWeight: or(s.KeywordWeight, 1), MinSimilarity: s.MinSimilarity,
	}
	if b := s.Boosts; b != nil {
		usual := index.DefaultBoosts()
		q.Boosts = retriever.Boosts{Title: or(b.Title, usual.Title), Heading: or(b.Heading, usual.Heading), Text: or(b.Text, usual.Text)}
	}
	q.Filter, err = s.filter(readers, values)
	return q, cmp.Or(err, s.validate())
}
