package trigger

import (
	"net/http"
	"testing"
	"time"

	"beadle/internal/ground/fault"
)

// The signatures are the examples that GitHub and Standard Webhooks publish.
func TestPublishedSignatures(t *testing.T) {
	t.Parallel()
	for scheme, c := range map[string]struct {
		secret, body string
		header       http.Header
	}{
		"github": {"It's a Secret to Everybody", "Hello, World!", http.Header{
			"X-Hub-Signature-256": {"sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"},
		}},
		standard: {"whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", `{"test": 2432232314}`, http.Header{
			"Webhook-Id": {"msg_p5jXN8AQM9LWM0D4loKWxJek"}, "Webhook-Timestamp": {"1614265330"},
			"Webhook-Signature": {"v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="},
		}},
	} {
		s := Signature{Scheme: scheme}
		s.complete()
		verify, err := s.admit(c.header, s.key(c.secret), time.Unix(1614265330, 0))
		if err != nil {
			t.Fatalf("%s: %v", scheme, err)
		}
		if err := verify([]byte(c.body)); err != nil {
			t.Errorf("%s: %v", scheme, err)
		}
		if err := verify([]byte(c.body + " ")); fault.KindOf(err) != fault.Unauthenticated {
			t.Errorf("%s: another body gave %v", scheme, err)
		}
	}
}
