package condition

import (
	"maps"

	"cel.dev/cel-go/common/ast"
)

// maxType bounds the lists and maps within one another that an expression makes. Each map() can double their
// type, and the time to check it, which no limit of the library's sees.
const maxType = 32

// typeSize estimates the parts of the largest type in e, given those of the variables in scope.
func typeSize(e ast.Expr, scope map[string]int) int {
	largest := func(all ...ast.Expr) (n int) {
		for _, inner := range all {
			n = max(n, typeSize(inner, scope))
		}
		return n
	}
	switch e.Kind() { //nolint:exhaustive // the others are leaves
	case ast.IdentKind:
		return scope[e.AsIdent()]
	case ast.SelectKind:
		return largest(e.AsSelect().Operand())
	case ast.CallKind:
		return max(largest(e.AsCall().Target()), largest(e.AsCall().Args()...))
	case ast.ListKind:
		return 1 + largest(e.AsList().Elements()...)
	case ast.MapKind:
		keys, values := 0, 0
		for _, entry := range e.AsMap().Entries() {
			keys, values = max(keys, largest(entry.AsMapEntry().Key())), max(values, largest(entry.AsMapEntry().Value()))
		}
		return 1 + keys + values
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		over := largest(loop.IterRange())
		if over > maxType {
			return over
		}
		inner := maps.Clone(scope)
		inner[loop.IterVar()] = max(over-1, 0)
		return max(over, typeSize(loop.LoopStep(), inner))
	}
	return 0
}
