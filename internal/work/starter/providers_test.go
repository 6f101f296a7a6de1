package starter_test

import (
	"strings"
	"testing"

	"beadle/internal/work/starter"
)

func TestNoKeyGoesToAnAddressThatSomeoneCouldOwn(t *testing.T) {
	for _, p := range starter.Providers {
		if p.Secret != "" && p.BaseURL != "" && !strings.HasSuffix(p.BaseURL, ".example") {
			t.Errorf("left as it is, %s sends its key to %s", p.Name, p.BaseURL)
		}
	}
}
