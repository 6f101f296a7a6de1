package api

import (
	"bytes"
	"context"
	"strings"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/work/importer"
)

// OpenAPIImport asks for the tools that an OpenAPI document describes.
type OpenAPIImport struct {
	Content string   `json:"file_content" doc:"An OpenAPI 3 or Swagger 2 document, JSON or YAML, in base64."`
	BaseURL string   `json:"base_url,omitempty" doc:"The API's address, in place of the document's."`
	Only    []string `json:"only,omitempty" doc:"Only these operations: each an operationId, a tool's name, or as in GET /orders."`
}

// Imported is what an import wrote. Nothing of it is stored.
type Imported struct {
	Source  string                  `json:"source" doc:"YAML, with one document for each tool."`
	Secrets []importer.NeededSecret `json:"secrets" nullable:"false" doc:"What must be set before they can run."`
	Notes   []string                `json:"notes" nullable:"false" doc:"What was left out or changed, and why."`
}

func (s *Server) importRoutes() {
	handle(s, call{"POST /imports/openapi", "importOpenAPI", "Write a tool for each operation of an OpenAPI document", auth.Build},
		func(_ context.Context, _ auth.Caller, in *struct{ Body OpenAPIImport }) (*reply[Imported], error) {
			doc, err := respond.Base64(in.Body.Content)
			if err != nil {
				return nil, fault.New(fault.Invalid, "file_content %w", err)
			}
			result, err := importer.Tools(bytes.NewReader(doc), importer.Options{BaseURL: in.Body.BaseURL, Only: in.Body.Only})
			if err != nil {
				causes := append([]string{err.Error()}, result.Notes[:min(len(result.Notes), 10)]...)
				return nil, fault.New(fault.Invalid, "%s", strings.Join(causes, "\n"))
			}
			return answer(Imported{string(result.YAML), result.Secrets, result.Notes}, nil)
		})
}
