package definition

import (
	"fmt"
	"slices"
)

// MaxDepth bounds a chain of definitions that each use the next.
const MaxDepth = 16

// checkDepth reports the references that lead round in a circle, or too far down.
func (c *Catalog) checkDepth() (problems Problems) {
	const visiting = -1
	depths := map[*Definition]int{}
	var measure func(*Definition) int
	measure = func(def *Definition) int {
		if depth, known := depths[def]; known {
			return depth
		}
		depths[def] = visiting
		deepest := 0
		for _, u := range def.uses {
			used := c.Lookup(u.Ref)
			if used == nil || u.mention {
				continue
			}
			switch depth := measure(used); depth {
			case visiting:
				problems = append(problems, def.problem(u.path, fmt.Sprintf("%s leads back to %s, which would never end", u.Ref, def.Latest())))
			case MaxDepth:
				problems = append(
					problems,
					def.problem(u.path, fmt.Sprintf("makes a chain of more than %d definitions that each use the next", MaxDepth)),
				)
				fallthrough
			default:
				deepest = max(deepest, depth)
			}
		}
		depths[def] = deepest + 1
		return deepest + 1
	}
	// A circle is reported where it closes, so the definitions that are being published come last.
	all := c.All()
	for _, def := range slices.Concat(slices.DeleteFunc(slices.Clone(all), func(d *Definition) bool { return d.doc != nil }), all) {
		measure(def)
	}
	return problems
}
