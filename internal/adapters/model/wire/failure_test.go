package wire

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	tests := []struct {
		after, ms string
		want      time.Duration
	}{
		{"", "", 0},
		{"1.5", "", 1500 * time.Millisecond},
		{"1", "250", 250 * time.Millisecond},
		{"Tue, 01 Jan 2030 00:01:00 GMT", "", time.Minute},
		{"Mon, 01 Jan 2029 00:00:00 GMT", "", 0},
		{"-1", "soon", 0},
		{"NaN", "", 0},
		{"1e30", "", maxRetryAfter},
	}
	for _, tt := range tests {
		h := http.Header{"Retry-After": {tt.after}, "Retry-After-Ms": {tt.ms}}
		if got := retryAfter(h, now); got != tt.want {
			t.Errorf("retryAfter(%v) = %v, want %v", h, got, tt.want)
		}
	}
}
