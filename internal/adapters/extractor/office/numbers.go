package office

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

// numberFormat is Excel's format for positive numbers and, if it has them, for negative ones and zero.
type numberFormat []nfp.Section

// builtInFormat gives ISO dates for the formats that follow the reader's locale, which leaves no doubt of their order.
func builtInFormat(id int) string {
	if id == 14 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58 {
		return "yyyy-mm-dd"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "#,##0", 6: "#,##0", 7: "#,##0.00", 8: "#,##0.00", 9: "0%", 10: "0.00%",
		11: "0.00E+00", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
		22: "yyyy-mm-dd hh:mm", 32: "h:mm", 33: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)",
		40: "#,##0.00;(#,##0.00)", 41: "#,##0", 42: "#,##0", 43: "#,##0.00", 44: "#,##0.00", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss", 48: "0.0E+0",
	}[id]
}

// parseFormat returns the general format for those with conditions or fractions, which gives the exact value.
func parseFormat(code string) (format numberFormat) {
	const longest = 255 // Excel's own limit
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code[:min(len(code), longest)]) {
		if has(section.Items, nfp.TokenTypeCondition, nfp.TokenTypeFraction) {
			return nil
		} else if !has(section.Items, nfp.TokenTypeTextPlaceHolder) {
			format = append(format, section)
		}
	}
	return format
}

func has(tokens []nfp.Token, types ...string) bool {
	return slices.ContainsFunc(tokens, func(t nfp.Token) bool { return slices.Contains(types, t.TType) })
}

// general keeps 15 digits of a fraction, as Excel does, so that 0.1+0.2 is 0.3.
func general(value float64) string {
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	}
	if size := math.Abs(value); size >= 1e21 || size > 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'E', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (f numberFormat) show(value float64, from1904 bool) string {
	if len(f) == 0 || math.IsNaN(value) || math.Abs(value) > 1e100 {
		return general(value)
	}
	tokens, sign := f[0].Items, ""
	switch {
	case value < 0 && len(f) > 1 && has(f[1].Items, nfp.TokenTypeLiteral):
		tokens = f[1].Items
	case value < 0: // a colour alone would lose the sign
		sign = "-"
	case value == 0 && len(f) > 2:
		tokens = f[2].Items
	}
	if !has(tokens, nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes) {
		return sign + strings.TrimSpace(showNumber(tokens, math.Abs(value)))
	} else if value < 0 || value > lastDate {
		return general(value)
	}
	return showDate(tokens, value, from1904)
}

// pattern is a format's places for digits, with the texts among them.
type pattern struct {
	whole           []string // each a "0" or "#", or a text after a quote
	decimals, after string   // after follows the decimals
	grouped         bool
	exponent        bool
	scale           float64
}

func newPattern(tokens []nfp.Token) pattern {
	p, pointed, commas := pattern{scale: 1}, false, 0.0
	for _, t := range tokens {
		switch t.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			p.grouped, commas = p.grouped || commas > 0, 0
			if pointed && !p.exponent {
				p.decimals += t.TValue
			} else if !p.exponent {
				p.whole = append(p.whole, strings.Split(t.TValue, "")...)
			}
		case nfp.TokenTypeDecimalPoint:
			pointed = true
		case nfp.TokenTypeThousandsSeparator:
			commas++
		case nfp.TokenTypeExponential:
			p.exponent = true
		default:
			if t.TType == nfp.TokenTypePercent {
				p.scale *= 100
			}
			if text := literal(t); t.TType == nfp.TokenTypeLiteral && strings.Trim(text, ",") == "" {
				commas += float64(len(text))
			} else if pointed {
				p.after += text
			} else {
				p.whole = append(p.whole, "'"+text)
			}
		}
	}
	p.scale /= math.Pow(1000, commas) // commas after the last digit mean thousands
	return p
}

func literal(t nfp.Token) string {
	for _, part := range t.Parts {
		if part.Token.TType == nfp.TokenSubTypeCurrencyString {
			return part.Token.TValue
		}
	}
	if t.TType == nfp.TokenTypeLiteral || t.TType == nfp.TokenTypePercent {
		return t.TValue
	}
	return ""
}

func showNumber(tokens []nfp.Token, value float64) string {
	var b strings.Builder
	if !has(tokens, nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder) {
		for _, t := range tokens {
			if b.WriteString(literal(t)); t.TType == nfp.TokenTypeGeneral {
				b.WriteString(general(value))
			}
		}
		return b.String()
	}
	p := newPattern(tokens)
	if p.exponent {
		return strconv.FormatFloat(value, 'E', len(p.decimals), 64) + p.after
	}
	exact, _ := new(big.Rat).SetString(general(value * p.scale)) // so that halves round up, as 1.005 to 1.01
	whole, decimals, _ := strings.Cut(exact.FloatString(len(p.decimals)), ".")
	decimals = decimals[:max(len(strings.TrimRight(decimals, "0")), strings.LastIndexByte(p.decimals, '0')+1)]
	if decimals != "" {
		decimals = "." + decimals
	}
	return p.fill(strings.TrimLeft(whole, "0"), decimals) + p.after
}

// fill sets digits in their places from the right. The first place takes all that are left.
func (p pattern) fill(digits, decimals string) string {
	first := slices.IndexFunc(p.whole, func(place string) bool { return place[0] != '\'' })
	if first < 0 {
		p.whole, first = append(p.whole, "#"), len(p.whole)
	}
	var parts []string
	written := 0
	for i, place := range slices.Backward(p.whole) {
		if place[0] == '\'' {
			parts = append(parts, place[1:])
			continue
		}
		if digits == "" && place == "0" {
			digits = "0"
		}
		parts, decimals = append(parts, decimals), ""
		for more := digits != ""; more; more = digits != "" && i == first {
			if p.grouped && written > 0 && written%3 == 0 {
				parts = append(parts, ",")
			}
			parts, digits, written = append(parts, digits[len(digits)-1:]), digits[:len(digits)-1], written+1
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}
