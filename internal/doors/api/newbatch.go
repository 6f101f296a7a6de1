package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	jsonv2 "github.com/go-json-experiment/json"

	"beadle/internal/contracts/document"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/schema"
	"beadle/internal/work/batch"
)

// NewBatch is the JSON form of a request for a batch.
type NewBatch struct {
	batch.Options
	Name    string `json:"file_name,omitempty"`
	Content string `json:"file_content" doc:"A CSV, TSV, XLSX or XLS file in base64."`
}

type createBatchInput struct {
	LargeBody
	IdempotencyKey string `header:"Idempotency-Key" doc:"A repeat with the same key returns the first batch."`

	sent NewBatch
	file document.Source
}

func (s *Server) createBatch(ctx context.Context, by auth.Caller, in *createBatchInput) (*reply[batch.Batch], error) {
	if err := in.receive(in.readForm, in.readJSON); err != nil {
		return nil, err
	}
	return answer(s.Batches.Create(ctx, by, in.IdempotencyKey, in.sent.Options, in.file))
}

var errNoFile = errors.New("there is no file here; send one in the multipart field file, or in base64 as file_content")

func (in *createBatchInput) readJSON(body io.Reader) (err error) {
	if err := jsonv2.UnmarshalRead(body, &in.sent, jsonv2.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf(`the body is neither multipart nor JSON like {"target": …, "file_name": …, "file_content": …}: %w`, err)
	} else if in.sent.Content+in.sent.Name == "" {
		return errNoFile
	}
	in.file.Name = in.sent.Name
	if in.file.Data, err = respond.Base64(in.sent.Content); err != nil {
		return fmt.Errorf("file_content %w", err)
	}
	return nil
}

// batchFormFields describes the form: the file, and a field for each option. Those that are not text hold JSON.
func batchFormFields() map[string]*huma.Schema {
	fields := map[string]*huma.Schema{"file": {Type: huma.TypeString, Format: "binary"}}
	for option := range reflect.TypeFor[batch.Options]().Fields() {
		name, _, _ := strings.Cut(option.Tag.Get("json"), ",")
		kind := map[reflect.Kind]string{
			reflect.String: huma.TypeString, reflect.Int: huma.TypeInteger, reflect.Bool: huma.TypeBoolean, reflect.Map: huma.TypeObject,
		}[option.Type.Kind()]
		fields[name] = &huma.Schema{Type: kind, Description: option.Tag.Get("doc")}
	}
	return fields
}

func (in *createBatchInput) readForm(form *multipart.Reader) error {
	fields := batchFormFields()
	err := respond.EachPart(form, maxParts, func(part *multipart.Part, data []byte) error {
		switch name := part.FormName(); {
		case fields[name] == nil:
			return fmt.Errorf("unknown field %.60q%s", name, schema.Suggest(name, slices.Sorted(maps.Keys(fields))))
		case name == "file" && in.file.Data != nil:
			return errors.New("a batch takes one file; send each by itself")
		case name == "file":
			in.file = document.Source{Name: part.FileName(), Type: part.Header.Get("Content-Type"), Data: data}
		default:
			if fields[name].Type == huma.TypeString {
				data = schema.Quote(string(data))
			}
			if !json.Valid(data) || schema.Unmarshal(fmt.Appendf(nil, "{%q:%s}", name, data), &in.sent.Options) != nil {
				return fmt.Errorf("the field %s must be a JSON %s", name, fields[name].Type)
			}
		}
		return nil
	})
	if err == nil && in.file.Data == nil {
		return errNoFile
	}
	return err
}
