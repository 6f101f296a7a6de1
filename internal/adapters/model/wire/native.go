package wire

import (
	"github.com/go-json-experiment/json"

	"beadle/internal/contracts/model"
)

// Keep makes data the Native of a message from origin.
func Keep(origin string, data any) (*model.Native, error) {
	kept, err := json.Marshal(data, Lenient, json.Deterministic(true))
	if err != nil {
		return nil, Failure(model.Garbled, "the model's reasoning cannot be kept: %v", err)
	}
	return &model.Native{Origin: origin, Data: kept}, nil
}

// Kept returns what [Keep] stored with a mended message. That is nothing if the same model wrote
// it through another dialect.
func Kept[T any](m *model.Message) (none T) {
	if m.Native == nil {
		return none
	}
	var data T
	if json.Unmarshal(m.Native.Data, &data, Lenient) != nil {
		return none
	}
	return data
}

// Placed is a block of reasoning, and where it stood in its message. Threads store it.
type Placed[T any] struct {
	// At counts what came before it: the text as one, and each call.
	At    int `json:"at,omitzero"`
	Block T   `json:"block"`
}

// Place notes that block comes after the text and the calls that m has so far.
func Place[T any](block T, m *model.Message) Placed[T] {
	return Placed[T]{At: min(len(m.Text), 1) + len(m.Calls), Block: block}
}

// Weave appends a message's text and calls to list, with its reasoning back in place. Reasoning
// that led to nothing is left out, since providers refuse it.
func Weave[T any](list, parts []T, reasoning []Placed[T]) []T {
	for i, part := range parts {
		for len(reasoning) > 0 && reasoning[0].At <= i {
			list, reasoning = append(list, reasoning[0].Block), reasoning[1:]
		}
		list = append(list, part)
	}
	return list
}
