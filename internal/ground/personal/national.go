package personal

import (
	"bytes"
	"slices"
	"strings"
)

// identifier is a national number. One in ten strings of digits passes its checksum, so it also needs
// its usual groups or one of its names.
type identifier struct {
	valid  func(digits []byte) bool
	shapes [][]byte
	names  words
}

func (id identifier) judge(n *number) evidence {
	usual := slices.ContainsFunc(id.shapes, func(shape []byte) bool { return n.shaped(shape...) })
	repeated := bytes.Count(n.digits, n.digits[:1]) == len(n.digits)
	if !usual && (len(n.groups) > 4 || n.dotted()) || repeated || !id.valid(n.digits) ||
		n.inWord(id.names) || n.tied() || n.bracketed() || n.otherwiseLabelled() {
		return 0
	}
	thousands := n.shaped(3, 3, 3) && n.gaps[0] == '.'
	return grouped.given(usual && !thousands && !n.inRow()) + named.given(id.names.near(n.text, n.start, n.end))
}

var (
	ssn = identifier{
		valid: func(d []byte) bool { // it has no checksum, only ranges that are never issued
			area := value(d[:3])
			return area != 0 && area != 666 && area < 900 && value(d[3:5]) != 0 && value(d[5:]) != 0
		},
		shapes: [][]byte{{3, 2, 4}},
		names:  words{"ssn", "ssns", "social security", "social_security", "socialsecuritynumber", "ss#"},
	}
	routing = identifier{
		valid: func(d []byte) bool {
			district := value(d[:2])
			return (district <= 12 || district >= 21 && district <= 32 || district >= 61 && district <= 72 || district == 80) &&
				weighted(d, 3, 7, 1, 3, 7, 1, 3, 7, 1)%10 == 0
		},
		shapes: [][]byte{{4, 4, 1}},
		names:  words{"routing", "routingnumber", "aba", "rtn", "ach", "transit"},
	}
	sin = identifier{
		valid:  luhn,
		shapes: [][]byte{{3, 3, 3}},
		names:  words{"sin", "social insurance", "nas", "assurance sociale"},
	}
	nhs = identifier{
		valid:  func(d []byte) bool { return weighted(d, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)%11 == 0 },
		shapes: [][]byte{{3, 3, 4}},
		names:  words{"nhs", "nhsnumber", "national health"},
	}
	cpf = identifier{
		valid: func(d []byte) bool {
			check := func(digits []byte) byte { return byte(weighted(digits, 10, 9, 8, 7, 6, 5, 4, 3, 2)*10%11%10) + '0' }
			return check(d) == d[9] && check(d[1:]) == d[10]
		},
		shapes: [][]byte{{3, 3, 3, 2}, {9, 2}},
		names:  words{"cpf"},
	}
	aadhaar = identifier{
		valid:  func(d []byte) bool { return d[0] >= '2' && verhoeff(d) },
		shapes: [][]byte{{4, 4, 4}},
		names:  words{"aadhaar", "aadhar", "adhaar", "uidai", "uid", "आधार"},
	}
)

var (
	ninoNames  = words{"ni", "nino", "national insurance"}
	ninoUnused = []string{"BG", "GB", "KN", "NK", "NT", "TN", "ZZ"}
)

// nino matches a UK National Insurance number, which has no checksum.
func nino(text string, start int) int {
	var code [9]byte
	if !isLetter(text[start]) || !isLetter(at(text, start+1)) || !isDigit(at(text, gap(text, start+2))) {
		return 0
	}
	length := gather(text[start:], code[:])
	if length == 0 || !allDigits(code[2:8]) || !oneOf(code[8], "ABCD") || oneOf(code[0], "DFIQUV") || oneOf(code[1], "DFIOQUV") ||
		slices.Contains(ninoUnused, string(code[:2])) || slices.Contains(otherLabels, label(text, start)) {
		return 0
	}
	// Prose can have the shape too, as in "at 250000 a year".
	written := text[start : start+length]
	prose := written[2] == ' ' && written[length-2] == ' ' && written != strings.ToUpper(written) && strings.Count(written, " ") < 4
	if prose && !ninoNames.near(text, start, start+length) {
		return 0
	}
	return length
}

// dni matches a Spanish DNI, or an NIE, whose first letter stands for a digit.
func dni(text string, start int) int {
	var code [9]byte
	first := strings.IndexByte("xyz", text[start]|0x20)
	if first < 0 && !isDigit(text[start]) || isDigit(at(text, start-2)) && oneOf(at(text, start-1), "-.") {
		return 0
	}
	length := gather(text[start:], code[:])
	if first >= 0 {
		code[0] = '0' + byte(first)
	}
	if length == 0 || !allDigits(code[:8]) || "TRWAGMYFPDXBNJZSQVHLCKE"[value(code[:8])%23] != code[8] {
		return 0
	}
	// A letter that stands apart may be a word, and other groups may be a date or the start of a UUID.
	written := text[start : start+length]
	doubtful := written[length-2] == ' ' && written[length-1] >= 'a' || first < 0 && strings.Count(written, "-") > 1
	if slices.Contains(otherLabels, label(text, start)) || doubtful && !(words{"dni", "nie", "nif"}).near(text, start, start+length) {
		return 0
	}
	return length
}

func allDigits(code []byte) bool {
	return !slices.ContainsFunc(code, func(c byte) bool { return !isDigit(c) })
}
