package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beadle/examples/internal/localmodel"
)

func TestAssemble(t *testing.T) {
	folder := t.TempDir()
	model := localmodel.Model{BaseURL: "https://models.example/v1", Name: "found"}
	if err := assemble(folder, ".", model); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"agent.yaml":        "name: support",
		"model.yaml":        model.BaseURL,
		"order_status.yaml": "http://" + shopAddress + "/orders/",
		"refund.yaml":       "http://" + shopAddress + "/refunds",
	} {
		if got, err := os.ReadFile(filepath.Join(folder, file)); !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %q: %s, %v", file, want, got, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("BEADLE_DATABASE", "real")
	t.Setenv("GROQ_API_KEY", "key")
	env := environment()
	if slices.Contains(env, "BEADLE_DATABASE=real") || !slices.Contains(env, "GROQ_API_KEY=key") {
		t.Error("want the provider's key without the user's database")
	}
}

func TestConsoleLink(t *testing.T) {
	const link = "http://127.0.0.1:7400/setup#a-token"
	log := filepath.Join(t.TempDir(), "serve.log")
	lines := `{"msg":"serving","url":"http://127.0.0.1:7400"}` + "\n" + `{"msg":"Open ` + link + ` to make the first account"}`
	if err := os.WriteFile(log, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := consoleLink(t.Context(), log); got != link {
		t.Errorf("got %q, %v", got, err)
	}
}
