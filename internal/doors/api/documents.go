package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/work/chunk"
	"beadle/internal/work/knowledge"
)

// DocumentName is the document in a call's path.
type DocumentName struct {
	BaseName
	Document string `path:"document" doc:"Its name, which may hold slashes."`
}

// StoredDocument is a document with what is searchable of it.
type StoredDocument struct {
	knowledge.Document
	knowledge.Labels
	Text string `json:"text,omitempty"`
}

type getDocumentInput struct {
	DocumentName
	Text bool `query:"text" doc:"Add its labels and its text."`
}

type listDocumentsInput struct {
	BaseName
	Page
	Status string `query:"status" enum:"pending,ready,failed"`
	Q      string `query:"q" maxLength:"1000" doc:"Part of the name."`
}

type listChunksInput struct {
	DocumentName
	Page
}

type relabelInput struct {
	DocumentName
	Body knowledge.Labels
}

func (s *Server) documentRoutes(mux *http.ServeMux) {
	const (
		base                     = " /knowledge/{name}"
		document, chunks, labels = base + "/documents/{document...}", base + "/chunks/{document...}", base + "/labels/{document...}"
	)
	handle(s, call{"GET" + base + "/documents", "listDocuments", "List documents by name, each with its status", auth.Read},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *listDocumentsInput) (*reply[List[knowledge.Document]], error) {
			documents, err := b.List(ctx, in.Status, in.Q, in.Cursor, in.Limit+1)
			return paged(in.Page, documents, func(d knowledge.Document) string { return d.Name }, err)
		}))

	handle(s, call{"GET" + document, "getDocument", "Get a document's status and text, whatever its access list", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *getDocumentInput) (*reply[StoredDocument], error) {
			var (
				d   StoredDocument
				err error
			)
			if d.Document, err = b.Get(ctx, in.Document); err == nil && in.Text {
				d.Labels, d.Text, err = b.Text(ctx, in.Document)
			}
			return answer(d, err)
		}))

	handle(s, call{"DELETE" + document, "deleteDocument", "Delete a document", auth.Build},
		onAnyBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *DocumentName) (*nothing, error) {
			return nil, b.Delete(ctx, in.Document)
		}))

	handle(s, call{"GET" + chunks, "listChunks", "List the chunks that a document is searched by", auth.Build}, onBase(s, listChunks))

	handle(s, call{"PUT" + labels, "relabelDocument", "Replace a document's tags, access list and metadata", auth.Build}, onBase(s, relabel))

	// OpenAPI has no way to write the router's wildcard.
	paths := s.api.OpenAPI().Paths
	for _, path := range []string{document, chunks, labels} {
		routed := Prefix + path[1:]
		paths[strings.Replace(routed, "...", "", 1)] = paths[routed]
		delete(paths, routed)
		mux.Handle(strings.TrimSuffix(routed, "/{document...}"), unknownRoute{mux}) // or it would redirect to a document with no name
	}
}

func listChunks(ctx context.Context, _ auth.Caller, b knowledge.Base, in *listChunksInput) (*reply[List[chunk.Chunk]], error) {
	skip, err := in.offset()
	if err != nil {
		return nil, err
	}
	chunks, err := b.Stored(ctx, in.Document, skip, in.Limit+1)
	return paged(in.Page, chunks, func(chunk.Chunk) string { return strconv.Itoa(skip + in.Limit) }, err)
}

// relabel answers once the labels hold for every search.
func relabel(ctx context.Context, _ auth.Caller, b knowledge.Base, in *relabelInput) (*reply[knowledge.Document], error) {
	state, err := b.Relabel(ctx, in.Document, in.Body)
	states := []knowledge.Document{state}
	if err == nil {
		err = b.Await(ctx, states)
	}
	if err == nil && states[0].Error != "" {
		err = fault.New(fault.Upstream, "%s keeps its old labels: %s", in.Document, states[0].Error)
	}
	return answer(states[0], err)
}
