package condition

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"beadle/internal/ground/template"
)

var values = template.Values{
	"args":      json.RawMessage(`{"n": 51, "price": 50.5, "id": 9007199254740993, "text": "100", "list": [1, 2], "none": null}`),
	"user":      "u1",
	"variables": json.RawMessage(nil),
	"steps":     template.Values{"get": template.Values{"ok": true, "status": 200}},
}

func compile(t *testing.T, expression string) *Condition {
	t.Helper()
	c, err := Compile(expression, "args", "user", "variables", "steps")
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return c
}

func TestValues(t *testing.T) {
	for expression, want := range map[string]bool{
		"args.n > 50":                           true,
		"args.n > 50.5":                         true,
		"args.price > 50":                       true,
		"args.price > 51":                       false,
		"args.n == 51.0":                        true,
		"args.id == 9007199254740993":           true,
		"args.id == 9007199254740992":           false,
		"user == 'u1' && steps.get.ok":          true,
		"steps.get.status == 200":               true,
		"args.list.exists(x, x > 1)":            true,
		"has(variables.tier)":                   false,
		"args.none == null":                     true,
		"args.text.lowerAscii().size() == 3":    true,
		"args.absent > 1 || args.price > 50.25": true,
	} {
		if got, err := compile(t, expression).Eval(values); err != nil || got != want {
			t.Errorf("%s gave %v, %v; want %v", expression, got, err, want)
		}
	}
}

func TestMissingKeyIsFalseOnlyForWhen(t *testing.T) {
	for _, expression := range []string{"args.absent > 1", "!(args.absent > 1)", "variables.a.b == 1", "args.list[5] == 1", "args.none.x == 1"} {
		c := compile(t, expression)
		if _, err := c.Eval(values); !errors.Is(err, ErrMissing) {
			t.Errorf("Eval of %s gave %v; want a missing key", expression, err)
		}
		if holds, err := c.Holds(values); holds || err != nil {
			t.Errorf("Holds of %s gave %v, %v; want false", expression, holds, err)
		}
	}
}

func TestOtherErrorsAreNeverFalse(t *testing.T) {
	const ten = "[0,1,2,3,4,5,6,7,8,9]"
	costly := strings.Repeat(ten+".all(x, ", 7) + "true" + strings.Repeat(")", 7)
	for _, expression := range []string{"args.text > 50", "args.n", "args.n / 0 > 1", costly} {
		if _, err := compile(t, expression).Holds(values); err == nil {
			t.Errorf("%.40s gave no error", expression)
		}
	}
}

func TestMistakesAreFoundAtCompile(t *testing.T) {
	for expression, want := range map[string]string{
		"arg.n > 1":                             "can read args",
		"args.n >":                              "is unfinished: a name, a value or a closing bracket is missing at character 9",
		"args.n = 5":                            "unexpected = at character 8; compare with ==",
		"args.s == 'é'\nand args.n":             "unexpected and at character 15",
		"args.s == 'open":                       "close its quote",
		"args.s == “paid”":                      "straight quotes",
		"args.n > {{args.m}}":                   "no braces",
		"1 + 1":                                 "not true or false",
		"{{args.n}} > 1":                        "no braces",
		strings.Repeat("1+", MaxLength) + "1>0": "limit",
	} {
		if _, err := Compile(expression, "args"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %v; want %q", expression, err, want)
		}
	}
}
