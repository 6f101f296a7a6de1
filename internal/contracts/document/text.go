package document

import (
	"bytes"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text returns the content as text, with Unix line ends. Content that is plainly Unicode is read as that,
// whatever is claimed. Any other is read in the claimed charset, or else in the likeliest.
func (s Source) Text() string {
	_, params, _ := mime.ParseMediaType(s.Type)
	text, sure := decode(s.Data, params["charset"])
	if !sure {
		text = convert(s.Data, guess(s.Data))
	}
	return clean(text)
}

// decode returns the bytes as they are if it is not sure of their encoding.
func decode(data []byte, charset string) (text string, sure bool) {
	if wide := wideEncoding(data); wide != nil {
		return convert(data, wide), true
	}
	claimed, err := htmlindex.Get(charset)
	name, _ := htmlindex.Name(claimed)
	if name == "iso-2022-jp" || !isUTF8(data) && err == nil && !strings.HasPrefix(name, "utf-") {
		return convert(data, claimed), true
	}
	return string(data), isUTF8(data)
}

func convert(data []byte, from encoding.Encoding) string {
	text, _ := from.NewDecoder().Bytes(data) // decoders replace what they cannot read
	return string(text)
}

// wideEncoding knows UTF-16 and UTF-32 by their mark, and UTF-16 also by the zeros of its ASCII characters.
func wideEncoding(data []byte) encoding.Encoding {
	if bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xFE\xFF")) {
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	}
	var zeros [2]int
	head := data[:min(len(data), 4096)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	least := max(1, len(head)/32)
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")), zeros[1] > least+8*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros[0] > least+8*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isUTF8 forgives stray bytes, since other encodings seldom make more good sequences than bad.
func isUTF8(data []byte) bool {
	if utf8.Valid(data) || bytes.HasPrefix(data, []byte("\uFEFF")) {
		return true
	}
	good, bad := 0, 0
	for _, r := range string(data) {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good++
		}
	}
	return good >= 3*bad || bad == 1 && good > 0
}

func isControl(r rune) bool { return r < ' ' && (r < '\t' || r > '\r') && r != '\x1b' }

// isBinary forgives a stray control character, and the zeros that pad a file's end.
func isBinary(head string) bool {
	controls, text := 0, strings.TrimRight(head, "\x00")
	for _, r := range text {
		if isControl(r) {
			controls++
		}
	}
	return controls > 1+len(text)/50 || text == "" && head != ""
}

// clean returns valid UTF-8 with Unix line ends, and none of the invisible characters that would hide a word
// from a search or drive a terminal.
func clean(text string) string {
	if strings.Contains(text, "\x1b[") { // a log's colours
		text = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`).ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < '\x7f':
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			return '\n'
		case r == '\u00a0':
			return ' '
		case isControl(r) || r == '\x1b' || r >= '\x7f' && r < '\u00a0' || r == '\uFEFF' || r == '\u00ad' || r == '\u200b':
			return -1
		}
		return r
	}, strings.ReplaceAll(strings.ReplaceAll(text, "\r\r\n", "\n"), "\r\n", "\n"))
}

// OneLine returns text with each stretch of white space as one space.
func OneLine(text string) string {
	if !strings.ContainsAny(text, "\n\r\t\v\f\u0085\u2028\u2029") && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

// Heading returns a Markdown heading, or nothing if text is blank.
func Heading(level int, text string) string {
	if text = OneLine(text); text == "" {
		return ""
	}
	return strings.Repeat("#", min(max(level, 1), 6)) + " " + text
}

// Blocks joins the paragraphs that are not blank.
func Blocks(blocks ...string) string {
	kept := make([]string, 0, len(blocks))
	for _, block := range blocks {
		if block = strings.TrimRight(block, " \t\n"); block != "" {
			kept = append(kept, block)
		}
	}
	return strings.Join(kept, "\n\n")
}
