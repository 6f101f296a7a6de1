package condition

import (
	"strings"
	"testing"

	"beadle/internal/ground/template"
)

func TestBoundedFunctionsKeepTheirMeaning(t *testing.T) {
	values := template.Values{"input": strings.Repeat("a", 5000), "long": strings.Repeat("a", 1<<20)}
	for expression, cause := range map[string]string{
		`"aba".replace("a", "cc") == "ccbcc" && "aba".replace("a", "", 1) == "ba" && "aba".replace("a", "", -1) == "b" && "é".replace("", "-") == "-é-"`: "",
		`["a", "b"].join() == "ab" && ["", "b"].join(", ") == ", b" && input.split("").map(a, a).size() == 5000`:                                         "",
		`input.split("").join(input) == ""`: "16 MiB",
		`dyn([1]).join() == "1"`:            "join",
		`"añb".indexOf("b") == 2 && "aba".lastIndexOf("a", 1) == 0 && "a,b,c".split(",", 2) == ["a", "b,c"] && "%s %d".format([["a"], 1]) == "[a] 1"`: "",
		`input.matches("^a+$") && !matches(input, "b") && "ab".matches("a" + "b") && [1, 2].all(n, input.matches("a{100}"))`:                          "",
		`long.matches("^a{1000}") && !long.matches("^.{1,1000}$") && !long.matches("b|c")`:                                                            "",
		`long.matches("b{1000}") || true`:                        "cost limit",
		`input.split("").all(a, !input.matches("b{999}"))`:       "cost limit",
		`input.matches("(" + input)`:                             "missing closing",
		`dyn(1).matches("a")`:                                    "takes texts",
		`long.indexOf(input + "b") > 0 || true`:                  "cost limit",
		`long.lastIndexOf(input + "b", 900000) > 0`:              "cost limit",
		`long.split("").size() > 0`:                              "cost limit",
		`input.split("").all(a, long.size() > 0)`:                "cost limit",
		`"%s".format([input.split("").map(a, {a: long})]) == ""`: "16 MiB",
	} {
		c, err := Compile(expression, "input", "long")
		if err != nil {
			t.Fatal(err)
		}
		if holds, err := c.Eval(values); holds != (cause == "") || cause != "" && (err == nil || !strings.Contains(err.Error(), cause)) {
			t.Errorf("%s gave %t, %v", expression, holds, err)
		}
	}
}
