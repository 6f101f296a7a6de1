package conversation

import (
	"testing"

	"beadle/internal/contracts/channel"
)

// Stored conversations are found by this id, which a new field of a place would change.
func TestAnAddressKeepsItsThread(t *testing.T) {
	got := place{channel.Place{To: "C1"}, "slack"}.thread("team")
	if want := "channel/team/to/a5e38e5f70dcbb9238996848578afde2"; got != want {
		t.Errorf("the thread is %s, and was %s", got, want)
	}
}
