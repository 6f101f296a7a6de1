package personal

import "strings"

// ibanLengths has the countries of the IBAN registry, each with its length.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 " +
	"EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 " +
	"KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 " +
	"PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 " +
	"UA29 VA22 VG24 XK20 YE30"

func iban(text string, start int) int {
	if !isLetter(text[start]) || !isLetter(at(text, start+1)) {
		return 0
	}
	check := gap(text, start+2)
	if !isDigit(at(text, check)) || !isDigit(at(text, check+1)) {
		return 0
	}
	country := strings.Index(ibanLengths, strings.ToUpper(text[start:start+2]))
	if country < 0 {
		return 0
	}
	code := make([]byte, value([]byte(ibanLengths[country+2:country+4])))
	length := gather(text[start:], code)
	if length == 0 || mod97(code[4:], code[:4]) != 1 {
		return 0
	}
	// One phrase in 97 that begins like "at 10" passes the checksum, but few have so many digits.
	digits := 0
	for _, c := range code {
		if isDigit(c) {
			digits++
		}
	}
	if digits*2 < len(code) {
		return 0
	}
	return length
}
