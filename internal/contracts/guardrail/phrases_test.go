package guardrail

import "testing"

func TestWordsAreFoundAsPeopleTypeThem(t *testing.T) {
	words := &Words{phrases: &phrases{}}
	for _, phrase := range []string{"ass", "project falcon", "project", "C++", "Straße", "机密", "don't", "café"} {
		words.phrases.add(phrase)
	}
	for text, want := range map[string]string{
		"a class, an assistant":           "a class, an assistant",
		"_ASS_, (ass)":                    "_[masked]_, ([masked])",
		"Project\u00a0\n Falcon projects": "[masked] projects",
		"project eagle":                   "[masked] eagle",
		"c and c++":                       "c and [masked]",
		"STRASSE":                         "[masked]",
		"这是机密文件":                          "这是[masked]文件",
		"ａｓｓ a\u200bss":                   "[masked] [masked]",
		"don’t cafe\u0301":                "[masked] [masked]",
		`{"a": "x\n\u0061ss", "n": 1.50}`: `{"a": "x\n[masked]", "n": 1.50}`,
		"\xff ass \u200b":                 "\xff [masked] \u200b",
	} {
		if got := (Set{{Words: words}}).Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
