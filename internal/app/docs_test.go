package app_test

import (
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"beadle/internal/apptest"
	"beadle/internal/doors/api"
	"beadle/internal/doors/cli"
)

// manual reads every page that is written for users.
func manual(t *testing.T) (pages []apptest.Page) {
	t.Helper()
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/README.md"} {
		paths, _ := filepath.Glob("../../" + pattern)
		if paths == nil {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, apptest.ReadPage(t, path))
		}
	}
	return pages
}

// atLeast keeps a check from passing because it no longer finds what it checks.
func atLeast(t *testing.T, want, found int, what string) {
	t.Helper()
	if t.Logf("%d %s", found, what); found < want {
		t.Errorf("only %d %s were found", found, what)
	}
}

var (
	optionalPart = regexp.MustCompile(`\[((?:--|[A-Z])[^\]]*)\]`)
	// A sentence may name a command without its arguments.
	onlyMentioned = regexp.MustCompile(`^expected |^missing flags`)
)

// The blocks are run by TestTheManual in e2e. This adds the commands in sentences and tables, and in blocks that cannot run.
func TestCommandsInTheDocsParse(t *testing.T) {
	t.Parallel()
	failures := map[string]error{} // by command line
	for _, p := range manual(t) {
		for _, code := range p.Code {
			for _, args := range commandsIn(t, p, code) {
				line := strings.Join(args, " ")
				if _, seen := failures[line]; !seen {
					failures[line] = parseCommand(args)
				}
				if err := failures[line]; err != nil && (!code.Inline || !onlyMentioned.MatchString(err.Error())) {
					t.Errorf("%s: beadle %s: %v", p.Path, line, err)
				}
			}
		}
	}
	atLeast(t, 100, len(failures), "different commands")
}

// parseCommand makes a parser each time, since one remembers which arguments it has seen.
func parseCommand(args []string) error {
	helped := false
	_, err := cli.Parser(kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) { helped = true })).Parse(args)
	if helped || args[0] == "--version" { // which never reaches the parser
		return nil
	}
	return err
}

// commandsIn returns the arguments of each call of beadle in a piece of shell.
func commandsIn(t *testing.T, p apptest.Page, code apptest.Snippet) (calls [][]string) {
	t.Helper()
	script := optionalPart.ReplaceAllString(code.Text, "$1")
	switch {
	case !strings.Contains(script, "beadle "):
		return nil
	case code.Language != "sh" && !code.Inline:
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), p.Path)
	if err != nil {
		if !code.Inline || strings.HasPrefix(script, "beadle ") {
			t.Errorf("%v in:\n%s", err, script)
		}
		return nil
	}
	config := &expand.Config{CmdSubst: func(io.Writer, *syntax.CmdSubst) error { return nil }}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		words, err := expand.Fields(config, call.Args...)
		if err != nil {
			t.Fatalf("%s: %v", p.Path, err)
		}
		if line := strings.Join(words, " "); strings.HasPrefix(line, "sudo -u ") || strings.HasPrefix(line, "docker exec ") {
			words = words[3:]
		}
		if len(words) > 1 && path.Base(words[0]) == "beadle" {
			calls = append(calls, words[1:])
		}
		return true
	})
	return calls
}

var (
	fullCall  = regexp.MustCompile(`(?:\b(GET|POST|PUT|PATCH|DELETE) )?\S*?` + api.Prefix + `(/[^\s?"'#)]+)`)
	shortCall = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE) (/[^\s?]+)`)
	outside   = regexp.MustCompile(`^/(api/|v1/|hooks/|healthz|readyz|metrics|mcp$)`)
)

func TestCallsInTheDocsExist(t *testing.T) {
	t.Parallel()
	doc := apptest.Decode[struct{ Paths map[string]object }](
		apptest.Start(t, apptest.SQLite(t)).Do("GET /api/v1/openapi.json", nil))
	doc.Paths[api.Prefix+"/openapi.json"] = object{"get": true}
	// With no method, or with an ellipsis, a path may be only the start of others.
	exists := func(method, named string) bool {
		named, open := strings.CutSuffix(api.Prefix+named, "/…")
		want := strings.Split(named, "/")
		for route, methods := range doc.Paths {
			have := strings.Split(route, "/")
			if open || method == "" {
				have = have[:min(len(have), len(want))]
			}
			fits := slices.EqualFunc(have, want, func(have, want string) bool { return have == want || parameter.MatchString(have) })
			if fits && (method == "" || methods[strings.ToLower(method)] != nil) {
				return true
			}
		}
		return false
	}
	found := 0
	for _, p := range manual(t) {
		for _, code := range p.Code {
			calls := fullCall.FindAllStringSubmatch(code.Text, -1)
			if call := shortCall.FindStringSubmatch(code.Text); call != nil && filepath.Base(p.Path) == "api.md" && !outside.MatchString(call[2]) {
				calls = append(calls, call) // that page leaves the prefix out
			}
			for _, call := range calls {
				if found++; !exists(call[1], call[2]) {
					t.Errorf("%s: the API has no %s", p.Path, call[0])
				}
			}
		}
	}
	atLeast(t, 50, found, "calls")
}

func TestLinksInTheDocsResolve(t *testing.T) {
	t.Parallel()
	pages, read, found := manual(t), map[string]apptest.Page{}, 0
	for _, p := range pages {
		read[p.Path] = p
	}
	for _, p := range pages {
		for _, link := range p.Links {
			to, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", p.Path, err)
			} else if to.IsAbs() {
				continue
			}
			found++
			target := p.Path
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(p.Path), to.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: the link %s leads to no file", p.Path, link)
				continue
			} else if to.Fragment == "" {
				continue
			}
			if _, ok := read[target]; !ok {
				read[target] = apptest.ReadPage(t, target)
			}
			if !read[target].Anchors[to.Fragment] {
				t.Errorf("%s: the link %s leads to no heading", p.Path, link)
			}
		}
	}
	atLeast(t, 200, found, "links")
}
