package openaichat

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"beadle/internal/contracts/model"
)

func TestOllamaIsNotSentWhatItWouldCut(t *testing.T) {
	client := inMemory(func(*http.Request) io.Reader { return strings.NewReader(texts("ok") + stop + done) }).HTTP
	creds := model.Credentials{Fill: func(field, _ string) (string, error) { return field, nil }}
	for _, c := range []struct {
		address       string
		words, window int
		refused       bool
	}{
		{"http://gpu.example:11434/v1", 5000, 0, true},
		{"http://gpu.example:11434/v1", 500, 0, false},
		{"http://gpu.example:11434/v1", 5000, 32_000, false},
		{"http://gpu.example:8080/v1", 5000, 0, false},
	} {
		spec := &Spec{Common: model.Common{Model: "m", Window: int64(c.window)}, BaseURL: c.address, http: client}
		_, err := spec.Generate(t.Context(), creds, model.Request{Messages: []model.Message{{Role: model.User, Text: strings.Repeat("word ", c.words)}}})
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
