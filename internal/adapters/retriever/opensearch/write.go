package opensearch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/retriever"
	own "beadle/internal/ground/index"
	"beadle/internal/ground/schema"
)

// A record's id comes from its document's name and its place there, so writing it again makes no second one.
func idOf(name string, place int) string {
	return fmt.Sprintf("%.16x-%d", sha256.Sum256([]byte(name)), place)
}

// atOnce bounds the records in one request.
const atOnce = 200

// HasVectors implements [retriever.Writer].
func (o *Spec) HasVectors() bool { return o.Fields.Vector != "" }

// Readers implements [retriever.Writer].
func (o *Spec) Readers(ctx context.Context, access *connection.Access, name string) (readers []string, err error) {
	x, err := o.open(ctx, access)
	if err != nil {
		return nil, err
	}
	found, err := x.recordsOf(ctx, name, nil)
	if errors.Is(err, retriever.ErrUnmade) || err == nil && len(found) == 0 {
		return nil, fs.ErrNotExist
	}
	for i := 0; readers == nil && i < len(found); i++ { // an unfinished replacement may have left some open
		readers = o.Fields.ACL.Texts(found[i].Get("_source"))
	}
	return readers, err
}

// Delete implements [retriever.Writer].
func (o *Spec) Delete(ctx context.Context, access *connection.Access, name string) error {
	x, err := o.open(ctx, access)
	if err != nil {
		return err
	}
	return x.sweep(ctx, name, nil)
}

// Put implements [retriever.Writer].
func (o *Spec) Put(ctx context.Context, access *connection.Access, doc own.Document, digest string, replace bool) error {
	x, err := o.open(ctx, access)
	if err != nil {
		return err
	} else if err := x.prepare(ctx, len(doc.Chunks[0].Vector)); err != nil {
		return err
	}
	actions := make([]action, len(doc.Chunks))
	for i := range actions {
		actions[i] = action{"index", object{"_id": idOf(doc.Name, i)}, o.record(doc, i, digest)}
	}
	if !replace {
		if err := x.claim(ctx, doc.Name, digest, actions[0].record); err != nil {
			return err
		}
	}
	var written []string
	for part := range slices.Chunk(actions, atOnce) {
		into, err := x.bulk(ctx, part)
		if err != nil {
			return err
		}
		written = append(written, into)
	}
	// By place and not by version, or two writers at once would each sweep the other's away. And by index, since an
	// alias that has rolled over keeps the last version in an older one.
	return x.sweep(ctx, doc.Name, object{"bool": object{"filter": []object{
		{"range": object{ours + ".place": object{"lt": len(actions)}}}, {"terms": object{"_index": written}},
	}}})
}

func (o *Spec) record(doc own.Document, place int, digest string) object {
	c, f := doc.Chunks[place], o.Fields
	record := object{ours: object{"digest": digest, "place": place}}
	set := func(field retriever.Field, value any, has bool) {
		if has {
			record[string(field)] = value // OpenSearch reads its dots as objects
		}
	}
	set(f.Text, c.Text, true)
	set(f.Document, doc.Name, true)
	set(f.Title, doc.Title, doc.Title != "")
	set(f.Heading, c.Heading, c.Heading != "")
	set(f.Page, c.Page, c.Page > 0)
	set(f.Tags, doc.Tags, len(doc.Tags) > 0)
	set(f.ACL, doc.ACL, len(doc.ACL) > 0)
	set(f.Metadata, doc.Metadata, doc.Metadata != nil)
	set(f.Vector, c.Vector, c.Vector != nil)
	return record
}

// claim stores a document's first record unless another has its name. Of two writers at once, only one can.
func (x index) claim(ctx context.Context, name, digest string, first object) error {
	others, err := x.recordsOf(ctx, name, object{"term": object{ours + ".digest": digest}})
	if err != nil {
		return err
	} else if len(others) > 0 {
		return fs.ErrExist
	}
	if _, err = x.call(ctx, http.MethodPut, "/_create/"+idOf(name, 0), first); service.Failure(err).Status != http.StatusConflict {
		return err
	}
	had, err := x.call(ctx, http.MethodGet, "/_doc/"+idOf(name, 0), nil)
	if err == nil && had.Get("_source."+ours+".digest").Str != digest {
		return fs.ErrExist
	}
	return err
}

// recordsOf lists some of a document's records, but for those that match a query.
func (x index) recordsOf(ctx context.Context, name string, except object) ([]gjson.Result, error) {
	named, err := x.filter(ctx, retriever.Rule{Field: x.Fields.Document, Op: retriever.In, Values: []gjson.Result{gjson.ParseBytes(schema.Quote(name))}})
	if err != nil {
		return nil, err
	}
	query := object{"filter": named}
	if except != nil {
		query["must_not"] = except
	}
	answer, err := x.call(ctx, http.MethodPost, "/_search", object{"query": object{"bool": query}, "size": 5 * atOnce, "_source": []retriever.Field{x.Fields.ACL}})
	return answer.Get("hits.hits").Array(), err
}

// sweep deletes a document's records, but for those that match a query.
func (x index) sweep(ctx context.Context, name string, except object) error {
	return service.Poll(ctx, func() (done bool, err error) {
		found, err := x.recordsOf(ctx, name, except)
		actions := make([]action, len(found))
		for i, hit := range found {
			actions[i] = action{"delete", object{"_index": hit.Get("_index").Str, "_id": hit.Get("_id").Str}, nil}
		}
		if err == nil && len(found) > 0 {
			_, err = x.bulk(ctx, actions)
		}
		return len(found) < 5*atOnce, err
	})
}

var spaces = map[retriever.Metric]string{retriever.Cosine: "cosinesimil", retriever.Euclidean: "l2", retriever.Dot: "innerproduct"}

// prepare creates the index, or gives one that exists the fields that it lacks. Left to itself, OpenSearch would
// cut an access list into words, or not index it at all.
func (x index) prepare(ctx context.Context, dimensions int) error {
	f, keyword, text := x.Fields, object{"type": "keyword"}, object{"type": "text"}
	wanted := map[retriever.Field]any{
		f.Text: text, f.Title: text, f.Heading: text, f.Document: keyword, f.Tags: keyword, f.ACL: keyword, f.Page: object{"type": "integer"},
		ours: object{"properties": object{"digest": keyword, "place": object{"type": "integer"}}},
	}
	index := object{"mappings": object{"properties": wanted, "date_detection": false, "dynamic_templates": []any{
		object{"texts": object{"match_mapping_type": "string", "mapping": object{"type": "keyword", "ignore_above": 8000}}},
		object{"fractions": object{"match_mapping_type": "double", "mapping": object{"type": "double"}}},
	}}}
	if x.HasVectors() {
		method := object{"name": "hnsw", "engine": "lucene", "space_type": spaces[cmp.Or(x.Metric, retriever.Cosine)]}
		if x.Sign == serverless {
			method["engine"] = "faiss"
		}
		wanted[f.Vector], index["settings"] = object{"type": "knn_vector", "dimension": dimensions, "method": method}, object{"index.knn": true}
	}
	known, err := x.mapping(ctx, slices.Collect(maps.Keys(wanted))...)
	if errors.Is(err, retriever.ErrUnmade) {
		if _, err = x.call(ctx, http.MethodPut, "", index); service.Failure(err).Code == "resource_already_exists_exception" {
			return nil // another writer has just made it
		}
		return err
	}
	if maps.DeleteFunc(wanted, func(f retriever.Field, _ any) bool { return known.everywhere(f) }); err == nil && len(wanted) > 0 {
		_, err = x.call(ctx, http.MethodPut, "/_mapping", object{"properties": wanted})
	}
	return err
}
