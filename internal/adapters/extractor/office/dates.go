package office

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

// lastDate is the end of the year 9999, in Excel's days.
const lastDate = 2958466

func showDate(tokens []nfp.Token, days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = epoch.AddDate(0, 0, 1462)
	} else if days < 60 { // Excel counts a 29 February in 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	seconds := int64(math.Round(days * 86400))
	when := time.Unix(epoch.Unix()+seconds, 0).UTC()

	var codes []string
	for _, t := range tokens {
		if t.TType == nfp.TokenTypeDateTimes || t.TType == nfp.TokenTypeElapsedDateTimes {
			codes = append(codes, strings.ToLower(t.TValue))
		}
	}
	hour := when.Hour()
	if slices.ContainsFunc(codes, func(code string) bool { return strings.Contains(code, "/") }) {
		hour = (hour+11)%12 + 1
	}
	var b strings.Builder
	i := -1
	for _, t := range tokens {
		if t.TType == nfp.TokenTypeDecimalPoint && i+1 < len(codes) || t.TType == nfp.TokenTypeThousandsSeparator {
			b.WriteString(t.TValue)
		}
		if t.TType != nfp.TokenTypeDateTimes && t.TType != nfp.TokenTypeElapsedDateTimes {
			b.WriteString(literal(t))
			continue
		}
		i++
		code := codes[i]
		pad := func(n int) { fmt.Fprintf(&b, "%0*d", min(len(code), 2), n) }
		switch unit := code[0]; {
		case t.TType == nfp.TokenTypeElapsedDateTimes:
			pad(int(seconds / max(1, map[byte]int64{'h': 3600, 'm': 60}[unit])))
		case strings.Contains(code, "/"):
			b.WriteString(when.Format("PM"))
		case unit == 'h':
			pad(hour)
		case unit == 's':
			pad(when.Second())
		case unit == 'm' && len(code) < 3 && (i > 0 && codes[i-1][0] == 'h' || i+1 < len(codes) && codes[i+1][0] == 's'):
			pad(when.Minute())
		default:
			b.WriteString(when.Format(dateLayout(code)))
		}
	}
	return b.String()
}

func dateLayout(code string) string {
	size := min(len(code), 4) - 1
	switch code[0] {
	case 'd':
		return [...]string{"2", "02", "Mon", "Monday"}[size]
	case 'm':
		return [...]string{"1", "01", "Jan", "January"}[size]
	case 'y':
		return [...]string{"06", "06", "2006", "2006"}[size]
	case 'e': // the year of an era
		return "2006"
	}
	return ""
}
