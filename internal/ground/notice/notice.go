// Package notice tells other servers of events. It signs as the Standard Webhooks specification lays down, so
// that its libraries can verify a notice.
package notice

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
)

// The headers of a signed message.
const (
	IDHeader        = "Webhook-Id"
	TimeHeader      = "Webhook-Timestamp"
	SignatureHeader = "Webhook-Signature"
)

// Notice is one event.
type Notice struct {
	// ID is the same on every attempt.
	ID      string `json:"-"`
	Type    string `json:"type"`
	Project string `json:"project"`
	Data    any    `json:"data"`
}

// Send makes one attempt. Any answer but a success is an error.
func (n Notice) Send(ctx context.Context, net *egress.Guard, to *url.URL, secret string) error {
	body, err := schema.Marshal(n)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(IDHeader, n.ID)
	req.Header.Set(TimeHeader, now)
	req.Header.Set(SignatureHeader, Sign(Key(secret), n.ID, now, body))
	resp, err := net.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %s", to.Host, resp.Status)
	}
	return nil
}

// Key returns the key that a secret stands for.
func Key(secret string) []byte {
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return decoded
		}
	}
	return []byte(secret)
}

// Sign returns a message's signature, as its header has it.
func Sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
