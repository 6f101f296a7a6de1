package builtin

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

// altered returns the default embedder as an operator's own folder, with some files replaced.
func altered(t *testing.T, replaced map[string]string) *Spec {
	t.Helper()
	published(t, english)
	source, err := shared.store.Folder(t.Context(), chosen[english], files)
	dir := t.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, "own", "model", f.Path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700))
		if content, ok := replaced[f.Path]; ok {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600))
		} else {
			err = errors.Join(err, os.Symlink(filepath.Join(source, f.Path), path))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	offline := modeltest.Transport(func(r *http.Request) (*http.Response, error) {
		t.Errorf("it asked for %s", r.URL)
		return nil, errors.ErrUnsupported
	})
	return New(offline.Client(), dir).spec("own/model")
}

func TestAModelsFilesSayHowItIsUsed(t *testing.T) {
	plain, _ := published(t, english)
	s := altered(t, map[string]string{
		promptsFile: `{"prompts": {"query": "find: ", "document": "text: "}}`, lengthFile: `{"max_seq_length": 7}`,
	})
	got := slices.Concat(embed(t, s, true, "cats"), embed(t, s, false, "one two three four"))
	modeltest.Equal(t, "vectors", got, embed(t, plain, false, "find: cats", "text: one two three"))

	// From sentence-transformers, with this pooling.
	first := altered(t, map[string]string{poolingFile: `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`})
	if got, want := embed(t, first, false, "cats")[0][:3], []float32{0.049628, 0.010278, 0.027844}; !near(got, want, 1e-5) {
		t.Errorf("the first token's vector begins %v, want %v", got, want)
	}
}

func TestAModelThatCannotRunSaysWhy(t *testing.T) {
	weights := func(tensor string) string {
		return fmt.Sprintf("\xc8\x00\x00\x00\x00\x00\x00\x00%-200s", `{"embeddings.word_embeddings.weight":`+tensor+`}`)
	}
	for words, replaced := range map[string]map[string]string{
		"only bert and xlm-roberta": {configFile: `{"model_type": "mpnet"}`},
		"sizes must be given":       {configFile: `{"model_type": "bert", "hidden_act": "gelu"}`},
		"config.json cannot be":     {configFile: `<html>`},
		"models.Dense":              {modulesFile: `[{"type": "sentence_transformers.models.Dense"}]`},
		"its pooling":               {poolingFile: `{"pooling_mode_max_tokens": true}`},
		"does not fit":              {lengthFile: `{"max_seq_length": 2}`},
		`the type "BPE"`:            {tokenizerFile: `{"model": {"type": "BPE", "vocab": {}}}`},
		"not in the safetensors":    {weightsFile: "version https://git-lfs.example/spec/v1"},
		"cut short":                 {weightsFile: weights(`{"dtype": "F32", "shape": [30522, 384], "data_offsets": [0, 46881792]}`)},
		"is I8":                     {weightsFile: weights(`{"dtype": "I8", "shape": [30522, 384]}`)},
	} {
		_, err := altered(t, replaced).Ruler(t.Context())
		modeltest.WantFailure(t, err, model.Rejected, words)
	}
}

func TestDefinitions(t *testing.T) {
	d := modeltest.Dialect{
		Variant: func(client *http.Client) definition.Variant { return New(client, "").Variant() },
		Fields:  map[string]any{"base_url": nil, "api_key": nil},
	}
	for _, name := range []string{"English", "../up", "a/../b", "a/b/c", "a/.hidden", "/root"} {
		d.WantProblems(t, map[string]map[string]any{"Hugging Face repository": {"model": name}})
	}
	space := func(name, prefix string) string {
		return d.Define(t, nil, map[string]any{"model": name, "passage_prefix": prefix}).(model.Embedder).Space()
	}
	usual := shared.Embedder().Space()
	if !strings.HasPrefix(usual, "builtin/") || space(chosen[english].Name, "") != usual || space(english, "p: ") == usual || space(multilingual, "") == usual {
		t.Errorf("%q should follow the repository and the prefix, and not how the model is named", usual)
	}
}
