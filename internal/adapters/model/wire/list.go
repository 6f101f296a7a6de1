package wire

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// List sends p, and returns the answer with the list at the first of paths that has one. Entries that
// have an index are put in its order.
func (p *Post) List(ctx context.Context, patience time.Duration, paths ...string) (list []gjson.Result, answer gjson.Result, err error) {
	p.Patience = patience
	err = p.Send(ctx, func(r *Response) *model.Error {
		return r.Decode(WholeOnly(func(body []byte) *model.Error {
			if fail := Unmarshal(body, new(struct{})); fail != nil {
				return fail
			}
			answer = gjson.ParseBytes(body)
			for _, path := range paths {
				if list = inOrder(answer.Get(path).Array()); len(list) > 0 {
					return nil
				}
			}
			return Unexpected(body)
		}))
	})
	return list, answer, err
}

// inOrder returns nil unless the entries fill every place once.
func inOrder(entries []gjson.Result) []gjson.Result {
	ordered := make([]gjson.Result, len(entries))
	for i, entry := range entries {
		at := uint64(i)
		if index := entry.Get("index"); index.Exists() {
			at = index.Uint()
		}
		if at >= uint64(len(ordered)) || ordered[at].Exists() {
			return nil
		}
		ordered[at] = entry
	}
	return ordered
}
