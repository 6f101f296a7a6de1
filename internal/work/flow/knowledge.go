package flow

import (
	"context"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/answer"
	"beadle/internal/work/knowledge"
)

// knowledgeNode gives a list of passages, which later nodes also have as passages.
type knowledgeNode struct {
	Fetch string          `json:"fetch,omitempty" enum:"passages,documents,uploads" default:"passages" doc:"Search, take the documents that are named whole, or read the run's own files with no index."`
	Use   *definition.Ref `json:"use,omitempty" kinds:"knowledge" form:"common" doc:"The knowledge base."`
	Query string          `json:"query,omitempty" default:"{{input}}" form:"common" doc:"A template."`
	knowledge.Settings
	document.Options
}

const (
	wholeDocuments = "documents"
	uploads        = "uploads"
)

func (k *knowledgeNode) check(c checker) {
	c.at("query").text(k.Query)
	k.Check(c.Check, append([]string{"input"}, answer.FlowRoots...)...)
	k.CheckReading(c.Check)
	switch {
	case (k.Use == nil) != (k.Fetch == uploads):
		c.Errorf("needs either use, with a knowledge base, or fetch: uploads")
	case k.Use != nil:
		c.At("use").Use(k.Use, knowledge.KindName)
	}
	if k.Fetch == wholeDocuments && k.Documents == nil {
		c.At("documents").Errorf("is required, to name those to fetch")
	}
	if k.Fetch != uploads && (k.Mask != nil || k.OCR.When != "" || k.OCR.Model != nil) {
		c.Errorf("ocr and mask are for fetch: uploads; a knowledge base has its own")
	}
}

func (k *knowledgeNode) run(ctx context.Context, s run.Scope, v *visit) (r result, err error) {
	var found []retriever.Passage
	if k.Fetch == uploads {
		var files []file
		files, err = read(ctx, s, v.in.files, k.Options)
		for _, f := range files {
			found = append(found, retriever.Passage{Document: f.Name, Title: f.document.Title, Text: f.Text, Score: 1})
		}
	} else {
		get, lookup := knowledge.Search, knowledge.Lookup{Base: *k.Use, Question: v.text(k.Query), Settings: k.Settings, Values: v.values()}
		if k.Fetch == wholeDocuments {
			get = knowledge.Documents
		}
		found, err = get(ctx, s.At("search"), lookup)
	}
	if r.passages = append([]retriever.Passage{}, found...); err == nil {
		r.Output, err = schema.Marshal(r.passages)
	}
	return r, err
}
