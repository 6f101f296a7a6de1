package personal

import (
	"bytes"
	"slices"
	"strings"
)

// maxDigits is the length of the longest card.
const maxDigits = 19

// number is a candidate: groups of digits, with the gaps that people type.
type number struct {
	text       string
	start, end int
	digits     []byte
	groups     []byte // the length of each
	gaps       []byte // the last byte of each
	label      string
	// follows says that the last find ends just before, so its digits are not part of this.
	follows bool
}

// evidence ranks the readings of a number. Zero is none.
type evidence int

const (
	named   evidence = 1 // a word nearby says what it is
	grouped evidence = 2 // it is written as that kind usually is
)

func (e evidence) given(holds bool) evidence {
	if holds {
		return e
	}
	return 0
}

type numberRule struct {
	kind        Kind
	least, most int // digits
	judge       func(*number) evidence
}

// numberRules are in the order that settles a tie.
var numberRules = []numberRule{
	{Card, 13, maxDigits, card},
	{Phone, 7, 17, phone},
	{USSSN, 9, 9, ssn.judge},
	{USRouting, 9, 9, routing.judge},
	{CASIN, 9, 9, sin.judge},
	{UKNHS, 10, 10, nhs.judge},
	{BRCPF, 11, 11, cpf.judge},
	{INAadhaar, 12, 12, aadhaar.judge},
}

// numbers finds the kinds that are made of digits alone. They compete, since 943 476 5919 may be several.
func numbers(text string, kinds []Kind) (spans []Span) {
	rules := slices.DeleteFunc(slices.Clone(numberRules), func(r numberRule) bool { return !slices.Contains(kinds, r.kind) })
	n, lastEnd := &number{text: text}, -maxDigits
	for i := 0; i < len(text) && len(rules) > 0; i++ {
		if !isDigit(text[i]) {
			continue
		}
		n.follows = i-lastEnd <= 3
		if span := n.read(i, rules); span.Kind != "" {
			spans, lastEnd, i = append(spans, span), span.End, span.End
		} else {
			i = skip(text, i, isDigit)
		}
	}
	return spans
}

// read returns the best reading of the groups from first on: that with most evidence, then the longest.
func (n *number) read(first int, rules []numberRule) (best Span) {
	n.start, n.digits, n.groups, n.gaps = n.opening(first), n.digits[:0], n.groups[:0], n.gaps[:0]
	most, labelled := evidence(0), false
	for i := first; ; {
		if n.end = skip(n.text, i, isDigit); n.end == i || len(n.digits)+n.end-i > maxDigits {
			return best
		} else if i > first {
			n.gaps = append(n.gaps, n.text[i-1])
		}
		n.digits, n.groups = append(n.digits, n.text[i:n.end]...), append(n.groups, byte(n.end-i))
		if n.shaped(1, 1, 1) && isDigit(n.text[n.start]) && label(n.text, n.start) == "" { // a row of digits, which is slow to read
			return best
		}
		for _, rule := range rules {
			if len(n.digits) < rule.least || len(n.digits) > rule.most {
				continue
			} else if !labelled {
				n.label, labelled = label(n.text, n.start), true
			}
			if e := rule.judge(n); e > most || e > 0 && e == most && n.end > best.End {
				best, most = Span{n.start, n.end, rule.kind}, e
			}
		}
		i = n.next()
	}
}

// opening takes in the plus sign and bracket before the first digit.
func (n *number) opening(i int) int {
	first := i
	if at(n.text, i-1) == '+' && wordStarts(n.text, i-1) {
		i--
	} else if at(n.text, i-1) == ' ' && at(n.text, i-2) == '+' && skip(n.text, i, isDigit)-i <= 3 && label(n.text, i) != "" { // not a sum
		i -= 2
	}
	if at(n.text, i-1) == '(' {
		if end := skip(n.text, first, isDigit); at(n.text, end) == ')' && end-first <= 5 {
			i--
		}
	}
	return i
}

// next returns where the following group would begin.
func (n *number) next() int {
	i := n.end
	if at(n.text, i) == ')' && strings.Contains(n.text[n.start:i], "(") {
		i++
	}
	if i = gap(n.text, i); at(n.text, i) == '(' && len(n.digits) <= 5 {
		i++
	}
	return i
}

// shaped reports whether the groups have these lengths.
func (n *number) shaped(lengths ...byte) bool { return string(n.groups) == string(lengths) }

// inWord reports whether the number touches a letter, other than those of one of its own names.
func (n *number) inWord(names words) bool {
	after := at(n.text, n.end)
	extension := after == 'x' && isDigit(at(n.text, n.end+1)) && len(n.groups) > 1
	return isLetter(after) && !extension || isDigit(n.text[n.start]) && !wordStarts(n.text, n.start) && !names.in(n.label)
}

// tiedBefore reports whether the number continues a code, date, time, fraction or price.
func (n *number) tiedBefore() bool {
	before := n.text[max(0, n.start-16):n.start]
	for _, sign := range [...]string{"$", "€", "£", "¥", "₹"} {
		if strings.HasSuffix(strings.TrimSuffix(before, " "), sign) {
			return true
		}
	}
	mark := at(n.text, n.start-1)
	if n.follows || !isDigit(n.text[n.start]) || !oneOf(mark, "-.") && (n.groups[0] > 2 || !oneOf(mark, ":/")) {
		return false
	}
	for i := len(before) - 2; isAlnum(at(before, i)); i-- {
		if isDigit(before[i]) {
			return true
		}
	}
	return false
}

// tied reports whether the number is part of a longer one, or of a code, date, time or price.
func (n *number) tied() bool {
	mark, next := at(n.text, n.end), at(n.text, n.end+1)
	short := n.groups[len(n.groups)-1] <= 2
	return isDigit(next) && (mark == '-' || mark == '.' || short && oneOf(mark, ":/,")) || n.tiedBefore()
}

// inRow reports whether spaces part the number's groups and also more digits beside it.
func (n *number) inRow() bool {
	if len(n.gaps) == 0 {
		return false
	}
	after := at(n.text, n.end) == ' ' && isDigit(at(n.text, n.end+2)) && isDigit(at(n.text, n.end+1)) &&
		isDigit(at(n.text, n.end+3))
	before := at(n.text, n.start-1) == ' ' && isDigit(at(n.text, n.start-2)) && !n.follows && isDigit(n.text[n.start])
	return after && n.gaps[len(n.gaps)-1] == ' ' || before && n.gaps[0] == ' '
}

// bracketed reports whether the number holds what only a phone number does.
func (n *number) bracketed() bool { return strings.ContainsAny(n.text[n.start:n.end], "+()") }

// otherwiseLabelled reports whether the number is said to be something else, such as an order's.
func (n *number) otherwiseLabelled() bool { return slices.Contains(otherLabels, n.label) }

// dotted reports whether the number ends in a fraction.
func (n *number) dotted() bool {
	return bytes.Count(n.gaps, []byte(".")) == 1 && n.gaps[len(n.gaps)-1] == '.'
}
