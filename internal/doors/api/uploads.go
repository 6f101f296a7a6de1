package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/chunk"
	"beadle/internal/work/knowledge"
)

// Limits on one request that carries documents.
const (
	MaxUpload    = 256 << 20
	MaxDocuments = 100_000
	uploadTime   = 15 * time.Minute
)

// Documents is the JSON form of an upload.
type Documents struct {
	Documents []NewDocument `json:"documents"`
}

// NewDocument is a document that is sent as text, or as a file in base64.
type NewDocument struct {
	Name    string  `json:"name"`
	Text    *string `json:"text,omitempty" doc:"Plain text or Markdown."`
	Content string  `json:"file_content,omitempty" doc:"A file in base64, in place of text."`
	knowledge.Labels
}

// Preview is the chunks of one document.
type Preview struct {
	Name   string        `json:"name"`
	Chunks []chunk.Chunk `json:"chunks"`
}

// Upload is a call that brings documents for a base.
type Upload struct {
	BaseName
	LargeBody
}

type addDocumentsInput struct {
	Upload
	Wait       bool `query:"wait" doc:"Answer once each document is searchable or has failed."`
	KeepLabels bool `query:"keep_labels" doc:"A document that is replaced keeps whichever of its tags, acl and metadata are not given."`
}

type queued struct {
	Status int
	Body   List[knowledge.Document]
}

func (s *Server) uploadRoutes() {
	large := func(op *huma.Operation) { op.MaxBodyBytes = MaxUpload }
	handle(s, call{"POST /knowledge/{name}/documents", "addDocuments", "Add or replace documents", auth.Build},
		onAnyBase(s, addDocuments), large)

	handle(s, call{"POST /knowledge/{name}/preview", "previewChunks", "Show the chunks that documents would become", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *Upload) (*reply[List[Preview]], error) {
			uploads, err := in.read()
			previews := make([]Preview, len(uploads))
			for i := 0; err == nil && i < len(uploads); i++ {
				previews[i].Name = uploads[i].Name
				previews[i].Chunks, err = b.Preview(ctx, uploads[i])
			}
			return whole(previews, err)
		}), large)

	text := &huma.Schema{Type: huma.TypeString}
	for _, path := range []string{"documents", "preview"} {
		s.describeLargeBody("/knowledge/{name}/"+path, reflect.TypeFor[Documents](), map[string]*huma.Schema{
			"file": {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
			"tags": text, "acl": text, "metadata": text,
		})
	}
}

func addDocuments(ctx context.Context, _ auth.Caller, b knowledge.Base, in *addDocumentsInput) (*queued, error) {
	uploads, err := in.read()
	if err == nil {
		err = b.Inherit(ctx, uploads, in.KeepLabels)
	}
	if err != nil {
		return nil, err
	}
	states, err := b.Add(ctx, uploads)
	out := &queued{http.StatusAccepted, List[knowledge.Document]{Items: states}}
	if err != nil || !in.Wait {
		return out, err
	}
	out.Status, err = http.StatusOK, b.Await(ctx, states)
	if err == nil && len(states) == 1 && states[0].Error != "" {
		err = fault.New(fault.Invalid, "%s: %s", states[0].Name, states[0].Error)
	}
	return out, err
}

func (u *Upload) read() (uploads []knowledge.Upload, err error) {
	err = u.receive(
		func(form *multipart.Reader) (err error) { uploads, err = readForm(form); return err },
		func(body io.Reader) (err error) { uploads, err = readDocuments(body); return err })
	switch {
	case err != nil:
		return nil, err
	case len(uploads) == 0:
		return nil, fault.New(fault.Invalid, "there are no documents here; send files in the multipart field file, or JSON with a list of documents")
	case len(uploads) > MaxDocuments:
		return nil, fault.New(fault.TooLarge, "there are more than %d documents; send fewer at once", MaxDocuments)
	}
	return uploads, nil
}

func readDocuments(body io.Reader) (uploads []knowledge.Upload, err error) {
	var sent Documents
	// A misspelt acl must not leave a document open to all.
	if err := jsonv2.UnmarshalRead(body, &sent, jsonv2.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf(`the body is neither multipart nor JSON like {"documents": [{"name": …, "text": …}]}: %w`, err)
	}
	for i, d := range sent.Documents {
		u := knowledge.Upload{Name: d.Name, Text: d.Text != nil, Labels: d.Labels}
		if string(u.Metadata) == "null" {
			u.Metadata = nil
		}
		if u.Text == (d.Content != "") {
			return nil, fmt.Errorf("documents[%d]: needs either text or file_content", i)
		} else if u.Text {
			u.Data = []byte(*d.Text)
		} else if u.Data, err = respond.Base64(d.Content); err != nil {
			return nil, fmt.Errorf("documents[%d]: file_content %w", i, err)
		}
		uploads = append(uploads, u)
	}
	return uploads, nil
}

// readForm gives the form's labels to all its files, wherever in it they stand.
func readForm(form *multipart.Reader) (uploads []knowledge.Upload, _ error) {
	var labels knowledge.Labels
	err := respond.EachPart(form, maxParts, func(part *multipart.Part, data []byte) (err error) {
		switch field := part.FormName(); field {
		case "file":
			uploads = append(uploads, knowledge.Upload{Name: fileName(part), Type: part.Header.Get("Content-Type"), Data: data})
		case "tags":
			labels.Tags = append(labels.Tags, listIn(data)...)
		case "acl":
			if labels.ACL = append(labels.ACL, listIn(data)...); labels.ACL == nil {
				labels.ACL = []string{} // which opens a document, where none would keep its readers
			}
		case "metadata":
			labels.Metadata = bytes.TrimSpace(data)
		default:
			err = fmt.Errorf("unknown field %.60q%s", field, schema.Suggest(field, []string{"file", "tags", "acl", "metadata"}))
		}
		return err
	})
	for i := range uploads {
		uploads[i].Labels = labels
	}
	return uploads, err
}

// listIn reads a form's field as a JSON list, or else as one value.
func listIn(field []byte) (list []string) {
	if json.Unmarshal(field, &list) != nil || list == nil {
		return []string{string(field)}
	}
	return list
}

// fileName keeps the folder that [multipart.Part.FileName] would drop.
func fileName(part *multipart.Part) string {
	_, named, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	return named["filename"]
}
