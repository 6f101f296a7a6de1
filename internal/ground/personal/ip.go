package personal

import (
	"net/netip"
	"slices"
	"strings"
)

// longestAddress is that of IPv6 with IPv4 at its end.
const longestAddress = 45

func ipAddresses(text string, found func(start, end int)) {
	atWords(ipv4)(text, found)
	atWords(ipv6)(text, found)
}

func ipv4(text string, start int) int {
	if !isDigit(text[start]) || at(text, start-1) == '.' && isDigit(at(text, start-2)) {
		return 0
	}
	written := address(text, start, func(c byte) bool { return isDigit(c) || c == '.' })
	if strings.Count(written, ".") != 3 || !parses(written) {
		return 0
	}
	// Versions have four parts too: Chrome/120.0.0.0, name==1.2.3.4, version 1.2.3.4.
	product := at(text, start-1) == '/' && isLetter(at(text, start-2)) && strings.HasSuffix(written, ".0")
	if product || strings.HasSuffix(text[:start], "==") || slices.Contains(otherLabels, label(text, start)) {
		return 0
	}
	return len(written)
}

func ipv6(text string, start int) int {
	if at(text, start+4) != ':' || !oneOf(text[start], "23fF") { // addresses in use begin so; code such as a[1::2] does not
		return 0
	}
	written := address(text, start, func(c byte) bool { return isDigit(c) || oneOf(c|0x20, "abcdef") || c == ':' || c == '.' })
	if !strings.HasSuffix(written, "::") {
		written = strings.TrimSuffix(written, ":")
	}
	if !strings.ContainsAny(written, "0123456789") || !parses(written) {
		return 0
	}
	return len(written)
}

// address returns the run of allowed bytes at start, without a full stop, unless a word goes on after it.
func address(text string, start int, allowed func(byte) bool) string {
	written := strings.TrimRight(text[start:skip(text[:min(len(text), start+longestAddress+1)], start, allowed)], ".")
	if isAlnum(at(text, start+len(written))) {
		return ""
	}
	return written
}

func parses(written string) bool {
	addr, err := netip.ParseAddr(written)
	return err == nil && !addr.IsUnspecified()
}
