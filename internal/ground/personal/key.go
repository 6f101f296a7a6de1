package personal

import "strings"

// keyShapes are the prefixes that services give their keys, with the least that follows.
var keyShapes = []struct {
	prefixes []string
	least    int
	dotted   bool // its parts are joined by dots
}{
	{prefixes: []string{"sk-"}, least: 20},                                                      // OpenAI, Anthropic and others
	{prefixes: []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, least: 16},   // Stripe
	{prefixes: []string{"AKIA", "ASIA"}, least: 16},                                             // AWS
	{prefixes: []string{"AIza", "GOCSPX-", "ya29."}, least: 28},                                 // Google
	{prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, least: 36},      // GitHub
	{prefixes: []string{"glpat-"}, least: 20},                                                   // GitLab
	{prefixes: []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"}, least: 20},       // Slack
	{prefixes: []string{"hf_", "gsk_", "xai-", "pplx-", "r8_"}, least: 32},                      // hosts of models
	{prefixes: []string{"npm_", "pypi-", "dop_v1_", "shpat_", "shpss_", "lin_api_"}, least: 32}, // other services
	{prefixes: []string{"SG.", "eyJ"}, least: 40, dotted: true},                                 // SendGrid, and any JWT
}

func inKey(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

func apiKeys(text string, found func(start, end int)) {
	var initials [256]bool
	for _, shape := range keyShapes {
		for _, prefix := range shape.prefixes {
			initials[prefix[0]] = true
		}
	}
	for i := 0; i < len(text); i++ {
		if initials[text[i]] && wordStarts(text, i) {
			length, ok := apiKey(text[i:])
			if ok {
				found(i, i+length)
			}
			i += max(0, length-1) // even if it is no key, so that nothing is read twice
		}
	}
}

// apiKey returns the length of the word at the start of text, if it has a key's prefix.
func apiKey(text string) (length int, ok bool) {
	for _, shape := range keyShapes {
		for _, prefix := range shape.prefixes {
			if prefix[0] != text[0] || !strings.HasPrefix(text, prefix) {
				continue
			}
			length = skip(text, len(prefix), func(c byte) bool { return inKey(c) || c == '.' && shape.dotted })
			body := strings.TrimRight(text[len(prefix):length], ".")
			ok = len(body) >= shape.least && !readable(body) && (!shape.dotted || strings.Contains(body, "."))
			return len(prefix) + len(body), ok
		}
	}
	return 0, false
}

// readable reports whether body is short words, as in sk-your-api-key-goes-here, or one letter repeated.
func readable(body string) bool {
	for word := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '-' || r == '_' }) {
		mixed := word != strings.ToLower(word) && word != strings.ToUpper(word) && strings.ContainsAny(word, "0123456789")
		if mixed || len(word) >= 14 && strings.Trim(word, word[:1]) != "" {
			return false
		}
	}
	return true
}

// privateKeys finds PEM blocks, whole or cut short.
func privateKeys(text string, found func(start, end int)) {
	const dashes, begin, finish = "-----", "-----BEGIN ", "-----END "
	for rest := text; ; {
		_, after, ok := strings.Cut(rest, begin)
		if !ok {
			return
		}
		rest = after
		title, body, ok := strings.Cut(after, dashes)
		if !ok || len(title) > 40 || !strings.Contains(title, "PRIVATE KEY") {
			continue
		}
		length := encoded(body)
		if next := strings.Index(body, dashes); next >= 0 && strings.HasPrefix(body[next:], finish+title+dashes) {
			length = next + len(finish+title+dashes)
		}
		if length > 0 {
			found(len(text)-len(after)-len(begin), len(text)-len(body)+length)
		}
	}
}

// encoded returns the length of the lines of base64 that begin text.
func encoded(text string) (length int) {
	for {
		start := length
		for oneOf(at(text, start), " \t\r\n\\") || escaped(text, start) {
			start++
		}
		end := skip(text, start, func(c byte) bool { return isAlnum(c) || oneOf(c, "+/=") })
		if end-start < 16 {
			return length
		}
		length = end
	}
}
