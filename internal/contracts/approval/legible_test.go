package approval

import "testing"

func TestAnApproverIsShownWhatHasNoGlyph(t *testing.T) {
	got := Legible([]byte("{\n\"é <\u202e\u3164\ufe01\U000e0100>\"}"), "<")
	if want := "{\n" + `"é \u003c\u202e\u3164\ufe01\udb40\udd00>"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
