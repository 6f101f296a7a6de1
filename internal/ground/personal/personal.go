// Package personal finds personal data in text, by its shape and its checksums.
package personal

import (
	"cmp"
	"slices"

	"beadle/internal/ground/schema"
)

// Kind is a kind of personal data.
type Kind string

// The kinds.
const (
	Email     Kind = "email"
	Phone     Kind = "phone"
	Card      Kind = "card"
	IBAN      Kind = "iban"
	IPAddress Kind = "ip_address"
	USSSN     Kind = "us_ssn"
	USRouting Kind = "us_routing"
	UKNINO    Kind = "uk_nino"
	UKNHS     Kind = "uk_nhs"
	CASIN     Kind = "ca_sin"
	INAadhaar Kind = "in_aadhaar"
	BRCPF     Kind = "br_cpf"
	ESDNI     Kind = "es_dni"
	APIKey    Kind = "api_key"
)

// Kinds lists every kind.
var Kinds = []Kind{Email, Phone, Card, IBAN, IPAddress, USSSN, USRouting, UKNINO, UKNHS, CASIN, INAadhaar, BRCPF, ESDNI, APIKey}

// Schema implements [schema.Describer].
func (Kind) Schema() *schema.Schema {
	s := &schema.Schema{Type: "string"}
	for _, kind := range Kinds {
		s.Enum = append(s.Enum, string(kind))
	}
	return s
}

// Span is one find, as byte offsets in the text.
type Span struct {
	Start, End int
	Kind       Kind
}

// A finder reports where its kind is in folded text, in time that is linear in the text's length.
type finder func(text string, found func(start, end int))

// finders has the kinds that are not made of digits alone. The others are in [numberRules].
var finders = []struct {
	kind Kind
	find finder
}{
	{Email, emails}, {APIKey, apiKeys}, {APIKey, privateKeys}, {IPAddress, ipAddresses},
	{IBAN, atWords(iban)}, {UKNINO, atWords(nino)}, {ESDNI, atWords(dni)},
}

// Find returns the places where text holds data of these kinds, in order. Finds that overlap become
// one, of the kind that starts first.
func Find(text string, kinds []Kind) []Span {
	folded := fold(text)
	var spans []Span
	for _, f := range finders {
		if slices.Contains(kinds, f.kind) {
			f.find(folded, func(start, end int) { spans = append(spans, Span{start, end, f.kind}) })
		}
	}
	spans = merge(append(spans, numbers(folded, kinds)...))
	if folded != text {
		unfold(text, spans)
	}
	return spans
}

func merge(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.Start < merged[last].End {
			merged[last].End = max(merged[last].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
