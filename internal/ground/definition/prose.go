package definition

import (
	"regexp"
	"slices"
	"strings"

	"beadle/internal/ground/template"
)

// braced matches a dotted name in one or two pairs of braces. JSON's keys have quotes, so it matches none.
var braced = regexp.MustCompile(`(\{\{?) *([\pL_][\pL\pN_-]*(?:\.[\pL\pN_-]+)*) *\}`)

// Prose is [Check.Template] for a text that a model reads. It also warns of the placeholders of other
// agent builders, which would reach the model as they are.
func (c *Check) Prose(text string, roots ...string) [][]string {
	warned := map[string]bool{}
	for _, m := range braced.FindAllStringSubmatch(text, -1) {
		open, name := m[1], m[2]
		written, meant := open+name+strings.Repeat("}", len(open)), "{{"+name+"}}"
		if warned[written] || open == "{{" && template.Placeholders(meant) != nil {
			continue
		}
		if root, _, _ := strings.Cut(name, "."); !slices.Contains(roots, root) {
			meant = "{{variables." + name + "}}"
		}
		warned[written] = true
		c.Warnf("%s stays plain text; to fill in a value, write %s", written, meant)
	}
	return c.Template(text, roots...)
}
