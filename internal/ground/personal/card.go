package personal

import "slices"

// issuers gives the ranges of a card's first four digits, and the lengths that go with them.
var issuers = []struct {
	from, to int
	lengths  []int
}{
	{2200, 2204, []int{16, 19}},     // Mir
	{2221, 2720, []int{16}},         // Mastercard
	{3000, 3059, []int{14, 16}},     // Diners Club
	{3400, 3499, []int{15}},         // American Express
	{3528, 3589, []int{16, 19}},     // JCB
	{3600, 3699, []int{14, 16}},     // Diners Club
	{3700, 3799, []int{15}},         // American Express
	{3800, 3999, []int{14, 16}},     // Diners Club
	{4000, 4999, []int{13, 16, 19}}, // Visa
	{5000, 5099, []int{16, 18, 19}}, // Maestro, Elo, Verve
	{5100, 5599, []int{16}},         // Mastercard
	{5600, 6999, []int{16, 18, 19}}, // Maestro, Discover, UnionPay, RuPay
	{8100, 8299, []int{16}},         // RuPay, UnionPay
	{9792, 9792, []int{16}},         // Troy
}

var cardNames = words{"card", "cc", "visa", "mastercard", "amex", "credit", "debit", "tarjeta", "cartão", "carte", "卡", "カ-ド"}

// card allows more digits after the number, since its expiry date or another card often follows.
func card(n *number) evidence {
	if !issued(n.digits) || !luhn(n.digits) || n.inWord(cardNames) || n.tiedBefore() || n.bracketed() {
		return 0
	}
	usual := n.shaped(4, 6, 5) || n.shaped(4, 6, 4) || n.shaped(8, 8) || n.shaped(6, 13) ||
		!slices.ContainsFunc(n.groups[:len(n.groups)-1], func(length byte) bool { return length != 4 })
	if len(n.groups) == 1 {
		fraction := at(n.text, n.end) == '.' && isDigit(at(n.text, n.end+1))
		usual = !fraction && !n.otherwiseLabelled()
	}
	return grouped.given(usual) + named.given((usual || !n.tied() && !n.otherwiseLabelled()) && cardNames.near(n.text, n.start, n.end))
}

func issued(digits []byte) bool {
	prefix := value(digits[:4])
	for _, issuer := range issuers {
		if prefix >= issuer.from && prefix <= issuer.to {
			return slices.Contains(issuer.lengths, len(digits))
		}
	}
	return false
}
