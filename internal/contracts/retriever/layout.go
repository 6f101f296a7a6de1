package retriever

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/schema"
)

// Labels name the fields that say where a passage is from, and who may find it.
type Labels struct {
	Document Field `json:"document,omitempty" form:"common" doc:"The document's name, for citations and the documents filter."`
	Title    Field `json:"title,omitempty" doc:"The document's title."`
	Page     Field `json:"page,omitempty" doc:"The page's number."`
	Tags     Field `json:"tags,omitempty" doc:"A list of tags, for the tags filter."`
	ACL      Field `json:"acl,omitempty" form:"common" doc:"A list of the users and groups who may read the passage."`
}

// Layout says which of a store's fields hold what. An empty name means that there is no such field.
type Layout struct {
	Labels
	Text, Vector, Heading Field
	// Metadata is an object whose members count as metadata, as the fields that are not named here do.
	Metadata Field
	// Everyone, if set, is the reader that an open document must list, in a store that cannot ask for a missing list.
	Everyone string
	// Lax says that the store takes a field that is misspelt, or hidden from the account, for one that every record lacks.
	// Its test must then give the warning [Unrestricted].
	Lax bool
}

// Field is the name of a field or a column. A dot leads into an object.
type Field string

// fieldPattern leaves out all that any store's query language gives a meaning to.
const fieldPattern = `^[\p{L}\p{N}_][\p{L}\p{N}_ -]*(\.[\p{L}\p{N}_][\p{L}\p{N}_ -]*)*$`

// Schema implements [schema.Describer].
func (Field) Schema() *schema.Schema {
	return &schema.Schema{Type: "string", Title: "a name of letters, digits, spaces, _ and -", Pattern: fieldPattern, MaxLength: new(200)}
}

// In returns the field's value in a record, where its dots may also be part of one key.
func (f Field) In(record gjson.Result) gjson.Result {
	if f == "" {
		return gjson.Result{}
	} else if whole := record.Get(gjson.Escape(string(f))); whole.Exists() {
		return whole
	}
	for key := range strings.SplitSeq(string(f), ".") {
		record = record.Get(gjson.Escape(key))
	}
	return record
}

// Texts returns all the values that the field has in a record.
func (f Field) Texts(record gjson.Result) (all []string) {
	for _, member := range f.members(record) {
		all = append(all, member.String())
	}
	return all
}

// members returns all the values that the field has in a record, through any lists on the way. Where the way leads
// into something that is no object, such as JSON kept as text, it returns that, so that the field is not taken for missing.
func (f Field) members(value gjson.Result) (all []gjson.Result) {
	switch {
	case value.Type == gjson.Null:
	case value.IsArray():
		for _, item := range value.ForEach {
			all = append(all, f.members(item)...)
		}
	case f == "" || !value.IsObject():
		all = append(all, value)
	default:
		for key, member := range value.ForEach {
			if rest, leads := strings.CutPrefix(string(f)+".", key.Str+"."); leads {
				all = append(all, Field(strings.TrimSuffix(rest, ".")).members(member)...)
			}
		}
	}
	return all
}

// Named lists the fields that a passage is made from.
func (l Layout) Named() []Field {
	return Distinct([]Field{l.Text, l.Heading, l.Document, l.Title, l.Page, l.Tags, l.ACL, l.Metadata})
}

// Distinct returns each field that has a name, once.
func Distinct(all []Field) []Field {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(f Field) bool { return f == "" })
}

// Limits on what is kept of one record, in bytes.
const (
	MaxText  = 64 << 10
	maxValue = 2 << 10
)

// admits says of a record what the store was asked to. Some stores take a field that they have not indexed for one
// that is missing, and some ignore filters: either would show a document to everyone.
func (l Layout) admits(record gjson.Result, readers []string) bool {
	if l.ACL == "" {
		return true
	}
	acl := l.ACL.members(record)
	if len(acl) == 0 {
		return l.Everyone == ""
	}
	readers = l.readers(readers)
	return slices.ContainsFunc(acl, func(r gjson.Result) bool { return slices.Contains(readers, r.String()) })
}

// passage reads a hit.
func (l Layout) passage(h Hit, readers []string) (Passage, error) {
	if !l.admits(h.Record, readers) {
		return Passage{}, fmt.Errorf("the store did not apply the access lists in %s; that must be a list of texts, which it indexes for exact matches", l.ACL)
	}
	p, text := h.Passage, func(f Field, otherwise string) string { return cmp.Or(f.In(h.Record).String(), otherwise) }
	p.Text, p.Heading = model.Head(text(l.Text, p.Text), MaxText), text(l.Heading, "")
	p.Document, p.Title, p.Page = text(l.Document, p.Document), text(l.Title, p.Title), int(l.Page.In(h.Record).Int())
	p.Metadata = l.metadata(h.Record)
	return p, nil
}

// metadata is a record's other plain values and lists. It leaves out the long ones, and so any vectors.
func (l Layout) metadata(record gjson.Result) json.RawMessage {
	var kept schema.Map[json.RawMessage]
	named := append(l.Named(), l.Vector)
	keep := func(prefix Field, object gjson.Result) {
		for key, value := range object.ForEach {
			plain := object.IsObject() && !value.IsObject() && value.Type != gjson.Null && len(value.Raw) <= maxValue
			if plain && !strings.HasPrefix(key.Str, "@") && key.Str != "_score" && !slices.Contains(named, prefix+Field(key.Str)) {
				kept.Set(key.Str, json.RawMessage(value.Raw))
			}
		}
	}
	keep("", record)
	if keep(l.Metadata+".", l.Metadata.In(record)); kept == nil {
		return nil
	}
	doc, _ := schema.Marshal(kept) // parsed JSON
	return doc
}

// Metric is how a store compares vectors.
type Metric string

// The metrics. The zero one is the cosine too.
const (
	Cosine    Metric = "cosine"
	Euclidean Metric = "euclidean"
	Dot       Metric = "dotproduct"
)

// Schema implements [schema.Describer].
func (Metric) Schema() *schema.Schema {
	return &schema.Schema{Type: "string", Enum: []any{string(Cosine), string(Euclidean), string(Dot)}, Default: schema.Quote(string(Cosine))}
}

// CosineAt returns the cosine of two unit vectors, from the square of the distance between them.
func CosineAt(squared float64) float64 { return 1 - squared/2 }
