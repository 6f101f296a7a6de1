package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestModelTestKnowsHostedEmbeddersAndRerankers(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t, apptest.SQLite(t), apptest.Clerk), apptest.NewShop(t)
	server.Handle("/rerank", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"results": [{"index": 0, "relevance_score": 0.75}, {"index": 1, "relevance_score": 0.25}]}`)
	})
	w.Apply(strings.Replace(scripted("ranker", w.model), w.model.URL, server.URL, 1) +
		fmt.Sprintf("{kind: model, name: claude, provider: anthropic, model: c, base_url: %q}\n---\n", server.URL) +
		"{kind: settings, name: project, models: {reranker: ranker, embedding: claude}}")
	beadle := command(w.Client, "")
	contains(t, beadle.OK(t, "model", "test", "ranker"), "reranked", "0.25 for a passage that answers", "did not prefer")
	exited(t, beadle.Run(t, "model", "test", "ranker", "--as", "embedding"), 1, "not in this provider's format", "base_url")
	exited(t, beadle.Run(t, "model", "test", "claude"), 1, "has no embedding models")
}

func TestBuiltinModels(t *testing.T) {
	if testing.Short() {
		t.Skip("it may download models")
	}
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply("{kind: model, name: vectors, provider: builtin, model: english}\n---\n{kind: model, name: ranker, provider: builtin, model: reranker}")
	beadle := command(w.Client, "")
	for name, did := range map[string]string{"vectors": "made vectors of 384 numbers", "ranker": "reranked"} {
		if said := beadle.OK(t, "model", "test", name); !strings.Contains(said, did) || strings.Contains(said, "warning") {
			t.Errorf("the test of %s said %q", name, said)
		}
	}
	exited(t, beadle.Run(t, "model", "test", "ranker", "--as", "embedding"), 1, "makes no vectors")
	w.Do("POST /api/v1/apply", "{kind: agent, name: mute, model: vectors, instructions: Help.}").Refused(http.StatusUnprocessableEntity, "only embeds or reranks")
}
