package tokenizer

import (
	"slices"

	"github.com/tidwall/gjson"
)

// A frame is the tokens that a model expects around a text, and between a pair.
type frame struct{ open, between, end []int32 }

func frameOf(config gjson.Result) (frame, error) {
	opener, separator := int32(config.Get("cls.1").Int()), int32(config.Get("sep.1").Int())
	switch config.Get("type").Str {
	case "BertProcessing":
		return frame{[]int32{opener}, []int32{separator}, []int32{separator}}, nil
	case "RobertaProcessing":
		return frame{[]int32{opener}, []int32{separator, separator}, []int32{separator}}, nil
	case "TemplateProcessing":
		parts, special := [][]int32{nil}, config.Get("special_tokens").Map()
		for _, item := range config.Get("pair").Array() {
			if item.Get("Sequence").Exists() {
				parts = append(parts, nil)
			}
			for _, token := range special[item.Get("SpecialToken.id").Str].Get("ids").Array() {
				parts[len(parts)-1] = append(parts[len(parts)-1], int32(token.Int()))
			}
		}
		if len(parts) == 3 && len(parts[0]) > 0 {
			return frame{parts[0], parts[1], parts[2]}, nil
		}
	}
	return frame{}, unknown("post-processor", config)
}

// Room returns how many tokens of one text fit in an input of at most limit.
func (f frame) Room(limit int) int { return limit - len(f.open) - len(f.end) }

// PairRoom is Room for two texts together.
func (f frame) PairRoom(limit int) int { return f.Room(limit) - len(f.between) }

// Single frames the tokens of a text, cut so that the whole is at most limit.
func (f frame) Single(tokens []int32, limit int) []int32 {
	return slices.Concat(f.open, tokens[:min(len(tokens), f.Room(limit))], f.end)
}

// Pair frames two texts, of which the longer is cut first. It also returns where the second begins.
func (f frame) Pair(a, b []int32, limit int) (tokens []int32, second int) {
	room, shorter, longer := f.PairRoom(limit), &a, &b
	if len(a) > len(b) {
		shorter, longer = &b, &a
	}
	*shorter = (*shorter)[:min(len(*shorter), room/2)]
	*longer = (*longer)[:min(len(*longer), room-len(*shorter))]
	return slices.Concat(f.open, a, f.between, b, f.end), len(f.open) + len(a) + len(f.between)
}
