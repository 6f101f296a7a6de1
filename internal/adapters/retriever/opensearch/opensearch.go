// Package opensearch searches an index of OpenSearch, and adds documents to it.
package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/amazon"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/document"
	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/work/chunk"
	"beadle/internal/work/knowledge"
)

// Spec defines a base that OpenSearch keeps.
type Spec struct {
	knowledge.Outside
	URL   string `json:"url" min:"1" doc:"The cluster's address, starting with https://. It may be a secret."`
	Index string `json:"index" pattern:"^[a-z0-9][a-z0-9._-]*$" max:"255" doc:"The index, or an alias. The first document that is added creates it."`
	service.Login
	Sign string `json:"sign,omitempty" enum:"es,aoss" form:"common" doc:"Signs in with AWS: es for a domain of Amazon OpenSearch Service, or aoss for a serverless collection."`
	amazon.Use
	Fields    fields           `json:"fields,omitzero" form:"common" doc:"Which fields hold what. By default, each has the name that it has here."`
	Embedding *definition.Ref  `json:"embedding,omitempty" kinds:"model" form:"common" doc:"The model that makes the vectors. With neither this nor fields.vector, the index is searched by words alone."`
	Metric    retriever.Metric `json:"metric,omitempty" doc:"That of the index's vectors."`
	Chunks    chunk.Options    `json:"chunks,omitzero" doc:"How the documents that are added are cut into passages."`
	document.Options

	net egress.Sender
}

type fields struct {
	Text     retriever.Field `json:"text,omitempty" default:"text" form:"common" doc:"The passage."`
	Vector   retriever.Field `json:"vector,omitempty" form:"common" doc:"Its knn_vector. By default vector, if embedding is set."`
	Heading  retriever.Field `json:"heading,omitempty" default:"heading" doc:"The headings above the passage."`
	Metadata retriever.Field `json:"metadata,omitempty" default:"metadata" doc:"An object, to filter by."`
	retriever.Labels
}

// Variant is the knowledge type opensearch.
func Variant(net egress.Sender) definition.Variant {
	return definition.Variant{
		Name: "opensearch", Doc: "An index of OpenSearch, which flows and uploads can also add to.",
		New: func() definition.Spec {
			labels := retriever.Labels{Document: "document", Title: "title", Page: "page", Tags: "tags", ACL: usualACL}
			return &Spec{net: net, Fields: fields{Text: "text", Heading: "heading", Metadata: "metadata", Labels: labels}}
		},
	}
}

const (
	serverless = "aoss"
	// ours is the field in which Beadle notes which version and part of a document a record is.
	ours = "beadle"
	// usualACL is the default field of access lists, which an index that has none may lack.
	usualACL = "acl"
)

type object = map[string]any

// Check implements [definition.Spec].
func (o *Spec) Check(c *definition.Check) {
	service.CheckURL(c.At("url"), o.URL)
	switch login := o.CheckLogin(c); {
	case o.Sign != "" && login:
		c.Errorf("must have only one of sign, user, token and client_id")
	case o.Sign == "" && (o.AWS != nil || o.Region != ""):
		c.At("sign").Errorf("is required with aws or region")
	}
	if o.Sign != "" || o.AWS != nil {
		c.AdminOnly() // or a builder could have requests signed for any address
		o.CheckAWS(c)
	}
	f := &o.Fields
	if o.Embedding != nil {
		f.Vector = cmp.Or(f.Vector, "vector")
	}
	layout := retriever.Layout{Labels: f.Labels, Text: f.Text, Vector: f.Vector, Heading: f.Heading, Metadata: f.Metadata, Lax: true}
	o.Define(c, o, layout, knowledge.Spec{Embedding: o.Embedding, Chunks: o.Chunks, Options: o.Options})
}

// index is the way to the index, for one use.
type index struct {
	*Spec
	client *service.Client
	base   string
	// room, if set, bounds an answer.
	room int64
}

func (o *Spec) open(ctx context.Context, access *connection.Access) (x index, err error) {
	x = index{Spec: o, client: &service.Client{Name: "OpenSearch", Net: o.net, SignIn: o.SignIn(access, o.net, "")}}
	if x.base, err = service.Base(ctx, access, o.URL); err == nil && o.Sign != "" {
		var signed *amazon.Client
		if signed, err = o.Client(ctx, access, o.net, amazon.Service{Name: x.client.Name, Signing: o.Sign, URL: x.base}); err != nil {
			return x, err
		}
		x.client = &signed.Client
	}
	x.client.Explain = explain
	return x, err
}

// explain finds the cause, which a failed search has below "all shards failed", and the shards that failed within a success.
func explain(r *service.Reply, e *service.Error) *service.Error {
	if failure := r.Get("_shards.failures.0.reason"); e == nil && failure.Exists() {
		return &service.Error{Cause: service.Passing, Code: failure.Get("type").Str, Message: failure.Get("reason").Str}
	} else if cause := r.Get("error.root_cause.0"); e != nil && cause.Exists() {
		e.Code, e.Message = cause.Get("type").Str, cause.Get("reason").Str
		return e
	}
	return amazon.Explain(r, e)
}

func (x index) call(ctx context.Context, method, path string, body any) (gjson.Result, error) {
	answer, err := x.client.Object(ctx, service.Request{Method: method, URL: x.base + "/" + x.Index + path, JSON: body, Limit: x.room})
	if service.Failure(err).Code == "index_not_found_exception" {
		err = fmt.Errorf("the index %s %w", x.Index, retriever.ErrUnmade)
	}
	return answer, err
}

// Test implements [retriever.Store].
func (o *Spec) Test(ctx context.Context, s *retriever.Search) (finding connection.Finding, err error) {
	x, err := o.open(ctx, s.Access)
	if err != nil {
		return finding, err
	}
	all, err := x.call(ctx, http.MethodPost, "/_count", object{})
	if errors.Is(err, retriever.ErrUnmade) {
		return connection.Finding{Found: "OpenSearch"}, err
	} else if err != nil {
		return finding, err
	}
	finding.Found = fmt.Sprintf("the index %s, with %d records", o.Index, all.Get("count").Int())
	finding.Warnings, err = x.listWarnings(ctx)
	return finding, err
}

// listWarnings says why the account sees no access lists, if it sees none.
func (x index) listWarnings(ctx context.Context) ([]string, error) {
	acl := x.Fields.ACL
	if known, err := x.mapping(ctx, acl); err != nil || known.has(acl) {
		return nil, err
	} else if acl == usualACL {
		if absent, err := x.lacks(ctx, acl); err != nil {
			return nil, err
		} else if absent {
			return []string{"No record has an access list in acl, so everyone may read them all."}, nil
		}
	}
	return []string{retriever.Unrestricted(acl)}, nil
}
