package guardrail

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/personal"
	"beadle/internal/ground/schema"
)

// match is a part of a text that a rule found.
type match struct {
	personal.Span
	by     *Spec
	blocks bool
}

// Screen applies the rules that need no model. What it finds is noted in a step below s.
func (set Set) Screen(ctx context.Context, s run.Scope, text string) (Verdict, error) {
	if set == nil {
		return Verdict{Text: text}, nil
	}
	var (
		counts  = map[personal.Kind]int{}
		gravest match
	)
	v := Verdict{Text: set.maskText(text, func(m match) {
		if counts[m.Kind]++; gravest.by == nil || m.blocks && !gravest.blocks {
			gravest = m
		}
	})}
	if gravest.by == nil {
		return v, nil
	} else if gravest.blocks {
		v = gravest.by.blocks()
	}
	_, err := s.At("screen").Note(ctx, stepKind, gravest.by.source(), func(step *run.Step) (err error) {
		step.Blocked = v.Blocked
		step.Output, err = schema.Marshal(map[string]any{"found": counts})
		return err
	})
	return v, err
}

func (g *Spec) blocks() Verdict { return Verdict{Text: g.Message, Blocked: g.name} }

func (g *Spec) source() string { return "guardrail/" + g.name }

// Mask masks all that [Set.Screen] would mask or block.
func (set Set) Mask(text string) string { return set.maskText(text, func(match) {}) }

func (set Set) maskJSON(doc json.RawMessage) json.RawMessage { return set.reword(doc, func(match) {}) }

func (set Set) maskText(text string, found func(match)) string {
	if set == nil {
		return text
	}
	// JSON must stay JSON, and its escapes must hide nothing.
	if trimmed := strings.TrimSpace(text); trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') && json.Valid([]byte(text)) {
		return string(set.reword(json.RawMessage(text), found))
	}
	return cover(text, set.find("", text), found)
}

func (set Set) reword(doc json.RawMessage, found func(match)) json.RawMessage {
	const longestLabel = 40
	label := ""
	return schema.Reword(doc, func(text string) string {
		matches := set.find(label, text)
		if label = ""; len(text) <= longestLabel { // it may be the key that says what the next value is
			label = text + ": "
		}
		return cover(text, matches, found)
	})
}

// find returns all matches in text, in order. They may overlap. The label stands before the text.
func (set Set) find(label, text string) (matches []match) {
	for _, g := range set {
		if p := g.PersonalData; p != nil {
			for _, span := range personal.FindAfter(label, text, p.Kinds) {
				matches = append(matches, match{span, g, p.Action == block})
			}
		}
		if w := g.Words; w != nil {
			add := func(start, end int) {
				matches = append(matches, match{personal.Span{Start: start, End: end, Kind: "masked"}, g, w.Action != mask})
			}
			w.phrases.find(text, add)
			for _, pattern := range w.compiled {
				for _, at := range pattern.FindAllStringIndex(text, -1) {
					add(at[0], at[1])
				}
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return matches
}

// cover puts its name in brackets in place of each match.
func cover(text string, matches []match, found func(match)) string {
	spans := make([]personal.Span, len(matches))
	for i, m := range matches {
		found(m)
		spans[i] = m.Span
	}
	return personal.Cover(text, spans)
}
