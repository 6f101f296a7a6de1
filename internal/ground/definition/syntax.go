package definition

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

const quoteTemplates = `a value that begins with {{ needs quotes, as in "{{input}}"`

var (
	leadingKey   = regexp.MustCompile(`^[\s-]*([\w-]{1,64}):(?:\s|$)`)
	oddIndent    = regexp.MustCompile(`^ *[\t\x{a0}\x{3000}]`)
	oddGap       = regexp.MustCompile(`^[\s-]*[\w-]+:[\x{a0}\x{3000}]`)
	bareTemplate = regexp.MustCompile(`(?::|^\s*-)\s+\{\{`)
	quotedValue  = regexp.MustCompile(`(?::|^\s*-)\s+["']`)
)

// syntaxProblem words the parser's error. The parser says where it gave up, which can be well after
// the mistake, and what it expected, which is seldom what the writer must do.
func (d *document) syntaxProblem(err error) *Problem {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return d.fail(1, nil, "invalid YAML: %v", err)
	}
	says := func(words string) bool { return strings.Contains(syntax.ContextMsg+": "+syntax.Message, words) }
	lines := strings.Split(strings.TrimSuffix(d.source, "\n"), "\n")
	line := syntax.Mark.Line
	unclosed := says("quoted scalar") && !says("escape") || says("a flow")
	if unclosed || says("simple key") {
		line = syntax.ContextMark.Line
	}
	line = min(max(line, 1), len(lines))
	// A line that only looks like a key is taken for a text, and so the next one gets the blame.
	if line > 1 && oddGap.MatchString(lines[line-2]) {
		line--
	}
	text, advice := lines[line-1], "check the indentation and brackets here"
	switch {
	case says("max depth"):
		advice = "nest less deeply"
	case says("escape"):
		advice = "within double quotes write a backslash twice, or use single quotes"
	case strings.HasPrefix(text, "```"):
		advice = "remove the Markdown fence around the YAML"
	case oddGap.MatchString(text):
		advice = "put a plain space after the colon, not a no-break or wide one"
	case oddIndent.MatchString(text):
		advice = "indent with plain spaces, not tabs or other blanks"
	case bareTemplate.MatchString(text):
		advice = quoteTemplates
	case unclosed:
		advice = "close the quote or bracket that opens here, and quote values that hold { } [ ] or ,"
	case says("simple key"):
		advice = `write "key: value" with a space after the colon, or indent this line if it continues a text`
	case says("unknown anchor"):
		advice = "quote a value that begins with *, or define the anchor earlier in the same definition"
	case says("cannot start any token"), says("anchor"), says("alias"), says("a tag"):
		advice = "quote a value that begins with a symbol"
	case says("mapping values"):
		advice = `quote a value that holds ": ", or check the indentation`
	case quotedValue.MatchString(text):
		advice = "put the whole value in quotes of a kind that it does not hold, or check the indentation"
	}
	var field []string
	if key := leadingKey.FindStringSubmatch(text); key != nil {
		field = key[1:2]
	}
	return d.fail(line, field, "invalid YAML: %.200s; %s", syntax.Message, advice)
}
