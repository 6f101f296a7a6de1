package statement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The limits of one statement.
const (
	MaxBytes = 100_000
	maxDepth = 32
	maxTests = 1000
	maxKeys  = 32 // of ORDER BY, and of GROUP BY
	maxItems = 1000
)

// Parse reads one statement.
func Parse(sql string) (*Statement, error) { return parse(sql, false) }

// ParseSOQL is [Parse] with what Salesforce adds: backslashes in texts, subqueries and a few clauses.
func ParseSOQL(sql string) (*Statement, error) { return parse(sql, true) }

func parse(sql string, soql bool) (*Statement, error) {
	if len(sql) > MaxBytes {
		return nil, fmt.Errorf("the statement is longer than %d bytes", MaxBytes)
	}
	tokens, err := scan(sql, soql)
	if err != nil {
		return nil, err
	}
	p := parser{sql: sql, tokens: tokens, soql: soql}
	s := p.statement()
	if p.take(";") && p.next().kind != end {
		p.fail("only one statement may be sent at a time")
	} else if p.next().kind != end {
		p.expected("the end of the statement")
	}
	if p.err != nil {
		return nil, p.err
	}
	return s, nil
}

// parser keeps its first error, and from then on finds only the end.
type parser struct {
	sql          string
	tokens       []token
	soql         bool
	taken        int // where the last token that was taken ends
	depth, tests int
	err          error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err, p.tokens = fmt.Errorf(format, args...), p.tokens[len(p.tokens)-1:]
	}
}

// advice explains the SQL that is left out on purpose, by the words that give it away.
var advice = [][2]string{
	{"JOIN INNER LEFT RIGHT FULL CROSS NATURAL", "tables cannot be joined; read one, and then the other with IN (…)"},
	{"UNION INTERSECT EXCEPT", "queries cannot be combined; send each by itself"},
	{"+ - * / % ||", "nothing can be calculated; select the columns, and write each value out"},
	{"CASE OVER INTERVAL EXISTS", "that is beyond the SQL that is translated; select the columns, and work it out from those"},
	{"SELECT", "a subquery cannot stand there; send it by itself, and write its values out"},
	{"FOR UPDATE", "rows cannot be locked or marked as seen"},
	{"RETURNING", "select the rows afterwards"},
}

func (p *parser) expected(what string) {
	t := p.next()
	if t.kind == end {
		p.fail("the statement ends where %s should come", what)
		return
	}
	message := fmt.Sprintf("expected %s, but found %.40q at character %d", what, p.sql[t.from:t.to], len([]rune(p.sql[:t.from]))+1)
	for _, a := range advice {
		if slices.ContainsFunc(strings.Fields(a[0]), t.is) {
			message += ": " + a[1]
		}
	}
	p.fail("%s", message)
}

func (t token) is(keyword string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, keyword)
}

func (p *parser) next() token { return p.tokens[0] }

func (p *parser) ahead(n int) token { return p.tokens[min(n, len(p.tokens)-1)] }

func (p *parser) advance() token {
	t := p.next()
	if t.kind != end {
		p.tokens, p.taken = p.tokens[1:], t.to
	}
	return t
}

// take passes over the keywords, if they are what comes next.
func (p *parser) take(keywords ...string) bool {
	for i, keyword := range keywords {
		if !p.ahead(i).is(keyword) {
			return false
		}
	}
	for range keywords {
		p.advance()
	}
	return true
}

// takeOne passes over whichever of the keywords comes next, and returns it.
func (p *parser) takeOne(keywords ...string) string {
	if i := slices.IndexFunc(keywords, p.next().is); i >= 0 {
		p.advance()
		return keywords[i]
	}
	return ""
}

func (p *parser) need(keyword string) {
	if !p.take(keyword) {
		p.expected(keyword)
	}
}

// list reads up to most things that have commas between them.
func list[T any](p *parser, most int, read func() T) []T {
	all := []T{read()}
	for p.take(",") {
		if all = append(all, read()); len(all) > most {
			p.fail("a list has more than %d members", most)
		}
	}
	return all
}

// enclosed is [list] within brackets.
func enclosed[T any](p *parser, read func() T) []T {
	p.need("(")
	all := list(p, MaxBytes, read)
	p.need(")")
	return all
}

// descend counts one level of nesting, until the function that it returns is called.
func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > maxDepth {
		p.fail("the statement is nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

// table reads a table's name, which may be a keyword, as Order and Case are, or a text.
func (p *parser) table() string {
	if p.next().kind == text {
		return unescape(p.advance().text, p.soql, false)
	} else if p.next().is("(") || p.next().is("WHERE") {
		p.expected("the name of a table")
	}
	return p.path("the name of a table").Text
}

// keywords cannot be an alias without AS, nor a column's name without quotes.
var keywords = strings.Fields(`SELECT FROM WHERE GROUP HAVING ORDER LIMIT OFFSET FETCH SET AND OR NOT IN IS LIKE BETWEEN AS ON USING WITH
	JOIN INNER LEFT RIGHT FULL CROSS NATURAL UNION INTERSECT EXCEPT CASE OVER FOR UPDATE RETURNING ALL INTO DISTINCT EXISTS`)

func (t token) isName() bool {
	return t.kind == name || t.kind == word && !slices.ContainsFunc(keywords, t.is)
}

// Quote writes the name of a table or a column as a statement needs it.
func Quote(name string) string {
	if s, err := Parse("SELECT " + name + " FROM t"); err == nil && s.Items[0].Op == Column && s.Items[0].Text == name {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (p *parser) alias() string {
	switch as := p.take("AS"); {
	case as && p.next().kind == text:
		return unescape(p.advance().text, p.soql, false)
	case p.next().isName() || as && p.next().kind == word:
		return p.advance().text
	case as:
		p.expected("a name")
	}
	return ""
}

func (p *parser) count() int {
	n, err := strconv.ParseUint(p.next().text, 10, 31)
	if p.next().kind != number || err != nil {
		p.expected("a whole number below 2,147,483,648")
	}
	p.advance()
	return int(n)
}
