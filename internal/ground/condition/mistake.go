package condition

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
)

// token matches the word, or else the one character, at which the parser gave up.
var token = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+|.)`) })

// mistake says what is wrong with an expression. The parser's own words for bad syntax list its grammar's tokens.
func mistake(expression string, issue *cel.Error, roots []string) error {
	offset, _ := common.NewTextSource(expression).LocationOffset(issue.Location)
	runes := []rune(expression)
	at := min(max(int(offset), 0), len(runes))
	switch says := func(words string) bool { return strings.Contains(issue.Message, words) }; {
	case len(runes) > MaxLength:
		return fmt.Errorf("is longer than %d characters, which is the limit; shorten it", MaxLength)
	case says("recursion"), says("lookahead limit"):
		return errors.New("is nested too deeply, or has more than 250 operations in a row; simplify it")
	case !strings.HasPrefix(issue.Message, "Syntax error"):
		return fmt.Errorf("%s at character %d; a condition can read %s",
			strings.TrimSuffix(issue.Message, " (in container '')"), at+1, strings.Join(roots, ", "))
	}
	found := token().FindString(strings.TrimSpace(string(runes[at:])))
	advice := "compare with ==, !=, < or >, join with && or ||, and negate with !"
	switch {
	case found == "":
		return fmt.Errorf("is unfinished: a name, a value or a closing bracket is missing at character %d", at+1)
	case strings.ContainsAny(found, `'"`) && strings.Contains(issue.Message, "token recognition"):
		return fmt.Errorf(`has a text at character %d that cannot be read; close its quote, and write a backslash as \\`, at+1)
	case strings.ContainsAny(found, "“”‘’"):
		advice = `put text in straight quotes, as in "paid"`
	case strings.Contains(expression, "{{"):
		advice = "a condition takes no braces around a name"
	case strings.ContainsAny(found, ")]}"):
		advice = "check the brackets, and what they hold"
	}
	return fmt.Errorf("has an unexpected %.40s at character %d; %s", found, at+1, advice)
}
