package e2e

import (
	"fmt"
	"testing"

	"beadle/internal/apptest"
)

func TestAmbientCredentialsAreAudited(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	for _, provider := range []string{"vertex", "bedrock"} {
		plain := fmt.Sprintf("kind: model\nname: %s\nprovider: %[1]s\nmodel: m\nbase_url: http://127.0.0.1:9\n", provider)
		w.Apply(plain)
		w.Apply(plain + "ambient_credentials: true\n")
	}
	waivers := w.Audit("definition.waive")
	equal(t, "waivers", len(waivers), 2)
	contains(t, fmt.Sprint(waivers), "model/vertex@2", "Google credentials", "model/bedrock@2", "AWS credentials", "127.0.0.1")
}
