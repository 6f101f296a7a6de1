package personal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"beadle/internal/ground/schema"
)

// marked returns text with each find between « and », after its kind.
func marked(text string, kinds ...Kind) string {
	for _, s := range slices.Backward(Find(text, kinds)) {
		text = fmt.Sprintf("%s%s«%s»%s", text[:s.Start], s.Kind, text[s.Start:s.End], text[s.End:])
	}
	return text
}

// The keys are put together here, so that no scanner takes this file for a leak.
var (
	random = strings.Repeat("a1B2c3D4e5", 4)
	pem    = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n" + random
)

var examples = map[Kind][]string{
	Email: {
		"Write to «a.b+c@mail.example.co.uk».", "**«a@example.com»**", "_«a_b@example.com»_", `«a\_b@example.com»`,
		"[«a@example.com»](mailto:«a@example.com»)", "'«o'neil@example.com»'", "邮箱是«ａ＠example．com»谢谢", "«josé@bücher.example»",
		`"to:\n«a@example.com»"`, "«a@example.com»,«b@example.com»", "so...«a@example.com»--or not", "«4155552671@example.com»",
	},
	Phone: {
		"«+1 (415) 555-2671»", "«(415) 555-2671».", "(«415-555-2671»)", "«415.555.2671»", "«1-800-555-0199»x12", "«+14155552671»",
		"«+44 (0)20 7946 0958» 24 hours", "«(+34) 612 345 678»", "«020 7946 0958»", "«07700 900123»", "«06 12 34 56 78»",
		"«0044 20 7946 0958»", "«(11) 91234-5678»", "電話は«０９０ー１２３４ー５６７８»です", "我的手机号是«13812345678»", "«138 1234 5678»",
		"call me back on «4155552671»", `{"phoneNumber":"«4155552671»"}`, "Tel. «555-2671»", "«415-555-2671» «415-555-2672»",
		"phone «415-555-2671» 24 hours",
		"mobile «+ 49 30 901820»", "«+49 30 901820»", "It is my order. «415-555-2671»", "«415-555-2671»/«415-555-2672»",
	},
	Card: {
		"«4111111111111111»", "«4111 1111 1111 1111» 12/26", "«4111-1111-1111-1111»-12-26", "«4111.1111.1111.1111».",
		"«4111\u00a01111\u202f1111\u00a01111»", "卡号«４１１１　１１１１　１１１１　１１１１»。", "«4111 1111 1111 1111» «5555 5555 5555 4444»",
		"«4111-1111-1111-1111»-«5555-5555-5555-4444»", "`«3782 822463 10005»`", "«3056 930902 5904»", "«2223003122003222»", "«6011111111111117»",
		"7,«4111111111111111»,12,26", "card«4111111111111111»", "card «41 11 11 11 11 11 11 11»", "«4111 - 1111 - 1111 - 1111»",
		"\u200b«4111\u200b111111111111»\u200b", "\xff«٤١١١١١١١١١١١١١١١»", `"a\n«4111111111111111»"`, "1. «4111 1111 1111 1111» 123",
		"card: «4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1»", "my order «4111 1111 1111 1111»",
	},
	IBAN: {
		"«DE89 3704 0044 0532 0130 00» BIC", "«gb29nwbk60161331926819»", "«FR14-2004-1010-0505-0001-3M02-606»", "«NO9386011117947»",
		"«BE68 5390 0754 7034» «ES91 2100 0418 4502 0005 1332»", "账号«DE89370400440532013000»。",
	},
	IPAddress: {
		"from «203.0.113.7».", "http://«192.0.2.1»:8080/a", "[«2001:db8::1»]:443", "source:«2001:db8:0:0:0:0:2:1»", "«fe80::1»%eth0",
		"«192.0.2.1»-«192.0.2.9»", "::ffff:«192.0.2.1»", "«2001:db8::1»: refused",
	},
	USSSN:     {"«123-45-6789»", "«123 45 6789»", "SSN: «123456789»", "ssn«123456789»", "«123456789» is my SSN", "«123–45–6789»"},
	USRouting: {"routing number «021000021»", "ABA «011401533»", "«0210-0002-1»"},
	UKNINO:    {"«AB123456C»", "«ab 12 34 56 c»", "«AB-12-34-56-C»", "NI number «ab 123456 c»"},
	UKNHS:     {"NHS number «943 476 5919»", "nhs: «9434765919»"},
	CASIN:     {"«130 692 544»", "«046-454-286»", "my SIN is «130692544»"},
	INAadhaar: {"«2341 2341 2346»", "aadhaar «234123412346»", "आधार «२३४१२३४१२३४६»", "«9999 4105 7058»"},
	BRCPF:     {"«529.982.247-25»", "CPF «52998224725»", "«111444777-35»"},
	ESDNI:     {"«12345678Z»", "«12.345.678-z»", "«X1234567L»", "«Y-1234567-X»", "dni «12345678 z»"},
	APIKey: {
		"KEY=«sk-proj-" + random + "»", "`«ghp_" + random + "»`", "«AKIA" + "IOSFODNN7EXAMPLE».", "«xoxb-123-" + random + "»",
		"Bearer «eyJ" + random + ".eyJ" + random + "." + random + "».", "a\n«" + pem + "\n-----END RSA PRIVATE KEY-----»\nb",
		"«" + pem + "»\nis the start of it", `"«` + strings.ReplaceAll(pem, "\n", `\n`) + `»"`,
	},
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestFinds(t *testing.T) {
	for _, kind := range Kinds {
		if len(examples[kind]) == 0 {
			t.Errorf("%s has no example", kind)
		}
		for _, example := range examples[kind] {
			text, want := unmark.Replace(example), strings.ReplaceAll(example, "«", string(kind)+"«")
			for _, kinds := range [][]Kind{Kinds, {kind}} {
				if got := marked(text, kinds...); got != want {
					t.Errorf("with %d kinds:\n got %s\nwant %s", len(kinds), got, want)
				}
			}
			others := slices.DeleteFunc(slices.Clone(Kinds), func(k Kind) bool { return k == kind })
			if slices.ContainsFunc(Find(text, others), func(s Span) bool { return s.Kind == kind }) {
				t.Errorf("%s was found in %q, though not asked for", kind, text)
			}
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for _, text := range []string{
		"", "2024-01-15", "01-02-2024 10:30", "01.02.2024 1030", "call me on 2024-01-15", "2024-01-15T10:30:00+01:00", "09:00-17:30",
		"$1,234,567.89", "€130 692 544", "130.692.544", "1 130 692 544", "+1 234 567.89", "+37.7749295", "0.4111111111111111", "12 + 4155552671",
		"order 4111111111111111", "Order #415-555-2671", "112-1234567-1234567", "call about order 4155552671", "ORD-123-45-6789",
		"v1.2.3.4", "version 10.0.0.1", "1.2.3.4.5", "Chrome/120.0.0.0", "name==1.2.3.4", "999.1.1.1", "a[1::2]", "face::add", "00:1a:2b:3c:4d:5e",
		"41111111-1111-1111-1111-111111111111", "550e8400-e29b-41d4-a716-446655440000", "1700000000", "1700000000000", "20240115103000",
		"123456789", "021000021", "9434765919", "52998224725", "234123412346", "The phone sold 12000000 units", "ISBN 0-306-40615-2",
		"4111 1111 1111 1112", "1111 1111 1111 1117", "DE89 3704 0044 0532 0130 01", "DE89 3704 0044 0532 0130 001", "12345678A",
		"000-12-3456", "666-12-3456", "123-00-4567", "529.982.247-26", "111.111.111-11", "2341 2341 2347", "2341 2341 2346 1000", "130 692 545",
		"routing 021000022", "NHS 9434765918", "QQ123456C", "GB123456A", "at 250000 a year", "94105-1234", "2019 2020 2021 2022",
		"Mon Jan 02 15:04:05 -0700 2006", "15:04:05.9999 -0700", "48*second + 372539827",
		"react@18.2.0", "logo@2x.png", "@handle", "a@b", "sk-your-api-key-goes-right-here", "task-" + random, "sk-" + strings.Repeat("x", 40),
		"It begins with -----BEGIN PRIVATE" + " KEY----- and goes on.", "-----BEGIN PUBLIC KEY-----\n" + random,
	} {
		if got := marked(text, Kinds...); got != text {
			t.Errorf("found %s", got)
		}
	}
}

func TestKindListsItsChoices(t *testing.T) {
	doc, err := schema.Marshal(schema.For[[]Kind]())
	if err != nil || !strings.Contains(string(doc), `"enum":["email","phone","card",`) {
		t.Errorf("the schema is %s (%v)", doc, err)
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func TestCardsHoweverTheyAreTyped(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		stem := fmt.Sprintf("%s%013d", pick(r, "40", "45", "51", "55", "62"), r.Int64N(1e13))
		gap, zero := pick(r, "", " ", "-", ".", "\u00a0", "‑"), pick(r, '0', '０')
		before, after := pick(r, "", "pay with ", "卡号", "**", "é\xff "), pick(r, "", ".", " 12/26", "です", "**")
		found := 0
		for check := range 10 {
			var typed strings.Builder
			for i, d := range fmt.Sprint(stem, check) {
				if i > 0 && i%4 == 0 {
					typed.WriteString(gap)
				}
				typed.WriteRune(d - '0' + zero)
			}
			if marked(before+typed.String()+after, Card) == before+"card«"+typed.String()+"»"+after {
				found++
			}
		}
		if found != 1 {
			t.Fatalf("%d check digits make a card of %q, %s, %q with the gap %q; want one", found, before, stem, after, gap)
		}
	}
}

func TestMachineMadeIDsAreLeftAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		text := fmt.Sprintf("id %08x-%04x-4%03x-8%03x-%012x; time %d; 20%02d-%02d-%02d %02d:%02d:%02d; %d.%02d; %f; commit %016x%016x",
			r.Uint32(), r.IntN(1<<16), r.IntN(1<<12), r.IntN(1<<12), r.Int64N(1<<48), 17e11+r.Int64N(1e11),
			r.IntN(100), 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60), r.IntN(60), r.IntN(1e7), r.IntN(100), r.Float64()*1e3,
			r.Uint64(), r.Uint64())
		if got := marked(text, Kinds...); got != text {
			t.Fatalf("found %s", got)
		}
	}
}

func TestSpansAreOrderedAndWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	pieces := []string{" ", "-", ".", "(", ")", "+", "@", ":", `\n`, "0", "00", "\u200b", "字"}
	for _, kind := range Kinds {
		for _, example := range examples[kind] {
			pieces = append(pieces, unmark.Replace(example))
		}
	}
	for range 20000 {
		var b strings.Builder
		for range r.IntN(8) {
			piece := pick(r, pieces...)
			b.WriteString(pick(r, piece, piece[r.IntN(len(piece)):], piece[:r.IntN(len(piece))]))
		}
		text, end := b.String(), 0
		for _, s := range Find(text, Kinds) {
			if s.Start < end || s.End <= s.Start || s.End > len(text) || utf8.ValidString(text) && !utf8.ValidString(text[s.Start:s.End]) {
				t.Fatalf("%q gave %v after %d", text, s, end)
			}
			end = s.End
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":   "Your order of 3 items left on 2024-01-15 and should be with you in a few days, so write to us if it is not. ",
		"chinese": "您的订单已于１月１５日发出，预计几天内送达。", "finds": "4111 1111 1111 1111, a@example.com; ",
		"digits": "1", "row": "1 ", "groups": "4111-", "signs": "a@", "dots": "a.", "keys": "sk-", "blocks": "-----BEGIN PRIVATE KEY",
	} {
		text := strings.Repeat(unit, 10<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text, Kinds)
			}
		})
	}
}
