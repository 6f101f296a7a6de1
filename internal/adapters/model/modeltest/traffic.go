package modeltest

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// recordings is the folder of recorded traffic, seen from a provider's package.
const recordings = "../../../../../shared/data/provider-traffic"

// An Exchange is a request that a real provider was sent, and its response.
type Exchange struct {
	URL      string
	Request  gjson.Result
	Response Response
}

// Replay runs test on each conversation that is recorded in the named folder. To replay an exchange,
// give its Response to a [Server].
func Replay(t *testing.T, folder string, test func(*testing.T, []Exchange)) {
	files, _ := filepath.Glob(filepath.Join(recordings, folder, "*.json"))
	if len(files) == 0 {
		t.Skipf("no recorded traffic in %s", filepath.Join(recordings, folder))
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(filepath.Clean(file))
			if err != nil {
				t.Fatal(err)
			}
			var exchanges []Exchange
			for _, e := range gjson.GetBytes(data, "exchanges").Array() {
				binary, err := base64.StdEncoding.DecodeString(e.Get("body_base64").Str)
				if err != nil {
					t.Fatal(err)
				}
				exchanges = append(exchanges, Exchange{e.Get("url").Str, e.Get("request"), Response{
					Status: int(e.Get("status").Int()),
					Header: http.Header{"Content-Type": {e.Get("content_type").Str}},
					Body:   e.Get("body").Str + string(binary),
				}})
			}
			if len(exchanges) == 0 {
				t.Fatal("the file holds no exchange")
			}
			test(t, exchanges)
		})
	}
}

// Frames returns the JSON of each server-sent event in body, or body itself if it is whole.
func Frames(body string) []gjson.Result {
	if gjson.Valid(body) {
		return []gjson.Result{gjson.Parse(body)}
	}
	var frames []gjson.Result
	for line := range strings.Lines(body) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && gjson.Valid(data) {
			frames = append(frames, gjson.Parse(data))
		}
	}
	return frames
}

// Joined returns the text at path in each of values.
func Joined(values []gjson.Result, path string) string {
	var b strings.Builder
	for _, v := range values {
		b.WriteString(v.Get(path).Str)
	}
	return b.String()
}
