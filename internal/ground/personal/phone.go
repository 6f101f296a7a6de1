package personal

import (
	"bytes"
	"slices"
	"strings"
)

var phoneNames = words{"phone", "phones", "telephone", "tel", "ph", "mobile", "mob", "cell", "cellphone", "fax", "call", "dial", "ring",
	"text", "reach", "contact", "sms", "whatsapp", "telefon", "telefonnummer", "telefone", "teléfono", "telefono", "téléphone", "tél",
	"móvil", "celular", "handy", "телефон", "电话", "電話", "手机", "手機", "携帯", "전화"}

// longest gives the most digits in the numbers of some countries, so that what follows one is left alone.
var longest = []struct {
	code   string
	digits int
}{{"1", 11}, {"7", 11}, {"31", 11}, {"33", 11}, {"34", 11}, {"44", 12}, {"55", 13}, {"61", 11}, {"81", 12}, {"86", 13}, {"91", 12}}

func phone(n *number) evidence {
	usual := n.international() || n.national() && !n.inRow()
	if !usual && n.label == "" || n.inWord(phoneNames) || n.tied() || n.otherwiseLabelled() {
		return 0
	}
	// Only the nearest word counts: any digits could be a phone number, and texts about phones have many.
	return grouped.given(usual) + named.given(len(n.digits) <= 15 && !n.dated() && !n.dotted() && phoneNames.in(n.label))
}

func (n *number) international() bool {
	digits, written := n.digits, n.text[n.start:n.end]
	if !strings.Contains(written[:2], "+") {
		var dialled bool
		digits, dialled = bytes.CutPrefix(digits, []byte("00"))
		if !dialled || len(n.groups) < 3 || n.groups[0] > 5 || len(digits) < 10 || n.inRow() {
			return false
		}
	}
	count, least, most := len(digits)-strings.Count(written, "(0)"), 9, 15
	for _, country := range longest {
		if bytes.HasPrefix(digits, []byte(country.code)) {
			least, most = country.digits-len(country.code)+1, country.digits
		}
	}
	return digits[0] != '0' && count >= least && count <= most && (digits[0] == '1' && n.groups[0] == 1 || !n.dotted())
}

func (n *number) national() bool {
	digits, count := n.digits, len(n.digits)
	switch {
	case len(n.groups) < 2 || count < 9 || count > 12:
		return false
	case n.text[n.start] == '(':
		return count >= 10 && n.groups[0] >= 2 && (n.groups[0] <= 3 || digits[0] == '0')
	case n.shaped(3, 3, 4) && digits[0] >= '2', n.shaped(1, 3, 3, 4) && digits[0] == '1' && digits[1] >= '2': // North America
		return true
	case n.shaped(3, 4, 4) && digits[0] == '1' && digits[1] >= '3': // a Chinese mobile
		return true
	}
	// Most other countries dial a zero first.
	return digits[0] == '0' && digits[1] != '0' && count >= 10 && (count <= 11 || len(n.groups) == 2) &&
		n.groups[0] <= 5 && slices.Min(n.groups) >= 2 && !n.dated() && !n.dotted()
}

// dated reports whether the number begins with a date.
func (n *number) dated() bool {
	if len(n.groups) < 3 || n.groups[1] > 2 {
		return false
	}
	year := func(digits []byte) bool { return value(digits[:2]) == 19 || value(digits[:2]) == 20 }
	return n.groups[0] == 4 && n.groups[2] <= 2 && year(n.digits) ||
		n.groups[0] <= 2 && n.groups[2] == 4 && year(n.digits[n.groups[0]+n.groups[1]:])
}
