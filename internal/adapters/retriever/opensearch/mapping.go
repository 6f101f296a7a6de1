package opensearch

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/retriever"
)

// mapping has the types of some fields. It is read for each use, since a stale one could have an access list matched by its words.
type mapping struct{ gjson.Result }

// mapping needs only the right to read.
func (x index) mapping(ctx context.Context, fields ...retriever.Field) (mapping, error) {
	var names []string
	for _, f := range retriever.Distinct(fields) {
		names = append(names, string(f), string(f)+".*")
	}
	answer, err := x.call(ctx, http.MethodGet, "/_field_caps?include_unmapped=true&fields="+service.Escape(strings.Join(names, ",")), nil)
	return mapping{answer.Get("fields")}, err
}

// lacks tells a field that no index has from one that is hidden from the account. Field-level security takes the
// second out of mappings and records, but a shard refuses to sort only by the first.
func (x index) lacks(ctx context.Context, f retriever.Field) (absent bool, _ error) {
	client := *x.client
	client.Explain = func(r *service.Reply, e *service.Error) *service.Error {
		causes := r.Get("error.root_cause.#.reason").Array()
		if e == nil || r.Status == http.StatusBadRequest && len(causes) > 0 { // a field of words cannot be sorted by either
			absent = e != nil && !slices.ContainsFunc(causes, func(cause gjson.Result) bool { return !strings.HasPrefix(cause.Str, "No mapping found") })
			return nil
		}
		return explain(r, e)
	}
	x.client = &client
	_, err := x.call(ctx, http.MethodPost, "/_search", object{"size": 1, "_source": false, "sort": f, "track_total_hits": false})
	return absent, err
}

func (m mapping) has(f retriever.Field) bool { return m.Get(gjson.Escape(string(f))).Exists() }

// everywhere reports whether each index behind an alias has a field.
func (m mapping) everywhere(f retriever.Field) bool {
	return m.has(f) && !m.Get(gjson.Escape(string(f))+".unmapped").Exists()
}

// exact returns the field that holds f's values whole: f itself, or a keyword field below it if f is cut into words.
func (m mapping) exact(f retriever.Field) (string, error) {
	for name, types := range m.ForEach { // the answer has the objects around a field too
		if types.Get("nested").Exists() && strings.HasPrefix(string(f)+".", name.Str+".") {
			return "", fmt.Errorf("the field %s is nested, so a filter would take %s for missing; map it as an object", name.Str, f)
		}
	}
	types := m.Get(gjson.Escape(string(f)))
	if !types.Get("*text*").Exists() && !types.Get("search_as_you_type").Exists() {
		return string(f), nil
	} else if types.Get("keyword").Exists() {
		return "", fmt.Errorf("the field %s is a keyword in only some of the alias's indexes; map it alike in all", f)
	}
	for name, types := range m.ForEach {
		if strings.HasPrefix(name.Str, string(f)+".") && types.Get("keyword").Exists() {
			return name.Str, nil
		}
	}
	return "", fmt.Errorf("the field %s is cut into words, and so cannot be matched exactly; map it as a keyword", f)
}

// filter writes rules as one query.
func (x index) filter(ctx context.Context, rules ...retriever.Rule) (object, error) {
	var fields []retriever.Field
	for _, r := range rules {
		if fields = append(fields, r.Field); r.Metadata {
			fields = append(fields, x.Fields.Metadata+"."+r.Field)
		}
	}
	m, err := x.mapping(ctx, fields...)
	if err != nil {
		return nil, err
	}
	conditions, err := retriever.Each(rules, func(r retriever.Rule) (object, error) {
		if inner := x.Fields.Metadata + "." + r.Field; r.Metadata && (m.has(inner) || !m.has(r.Field)) {
			r.Field = inner
		}
		return m.condition(r)
	})
	return object{"bool": object{"filter": conditions}}, err
}

func (m mapping) condition(r retriever.Rule) (object, error) {
	field, err := m.exact(r.Field)
	among := object{"terms": object{field: r.JSON()}}
	switch {
	case r.Orders():
		return object{"range": object{field: object{r.Op: r.JSON()[0]}}}, err
	case r.Op == retriever.Not:
		return not(among), err
	case r.OrNone: // by the field itself, since the keyword one passes over long values
		return object{"bool": object{"should": []any{among, not(object{"exists": object{"field": r.Field}})}, "minimum_should_match": 1}}, err
	}
	return among, err
}

func not(query object) object { return object{"bool": object{"must_not": query}} }
