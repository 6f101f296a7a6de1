package widget

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAVisitorsBodyIsBounded(t *testing.T) {
	body := "[" + strings.Repeat("0,", 1_000_000) + "0]"
	for limit, cause := range map[int64]string{4 << 20: "JSON values", 16 << 10: "16 KiB"} {
		v := &visit{w: httptest.NewRecorder(), r: httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))}
		if err := v.decode(limit, new([]int), ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v; want %q", err, cause)
		}
	}
}
