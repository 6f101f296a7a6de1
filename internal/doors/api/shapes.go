package api

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/ground/fault"
)

// reply is an answer with a JSON body.
type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// List is the shape of every list.
type List[T any] struct {
	Items []T    `json:"items" nullable:"false"`
	Next  string `json:"next" doc:"The cursor of the next page. Empty on the last."`
}

func whole[T any](items []T, err error) (*reply[List[T]], error) {
	return answer(List[T]{Items: items}, err)
}

// Page asks for part of a long list.
type Page struct {
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
}

// paged answers with items that were read with a limit of one more than the page's.
func paged[T any](p Page, items []T, cursor func(T) string, err error) (*reply[List[T]], error) {
	if len(items) <= p.Limit {
		return whole(items, err)
	}
	return answer(List[T]{items[:p.Limit], cursor(items[p.Limit-1])}, err)
}

// offset reads the cursor of a list whose items are numbered.
func (p Page) offset() (int, error) {
	n, err := strconv.ParseUint(cmp.Or(p.Cursor, "0"), 10, 31)
	if err != nil {
		return 0, fault.New(fault.Invalid, "the cursor must be the next of the page before")
	}
	return int(n), nil
}

// nothing is the input of a call that takes none, and the answer 204.
type nothing struct{}

// PathID is what a call's path names by its id.
type PathID struct {
	ID string `path:"id"`
}

// orZero reads a body that may be left out.
func orZero[T any](body *T) T { return *cmp.Or(body, new(T)) }

// Object is a JSON object that keeps the order of its keys and the digits of its numbers.
type Object struct{ json.RawMessage }

// Schema implements [huma.SchemaProvider].
func (Object) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true, Nullable: true}
}
