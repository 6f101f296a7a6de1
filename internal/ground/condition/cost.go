package condition

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

const (
	// maxCost counts about one for each operation and each item visited.
	maxCost = 1_000_000
	// maxMade bounds a text that one call makes.
	maxMade = 16 << 20
	// maxCompared bounds the length of a text times that of the one that is looked for in it.
	maxCompared = 200 * maxCost
)

var (
	tooCostly = fmt.Sprintf("it passes the cost limit of %d operations; give it less to go through", maxCost)
	tooLong   = fmt.Sprintf("it would make a text of more than %d MiB", maxMade>>20)
)

// refuseIf ends the evaluation as the library's own limit does. An error would be passed over by || and in loops.
func refuseIf(past bool, why string) {
	if past {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: why})
	}
}

func text(v ref.Val) string {
	s, _ := v.(types.String)
	return string(s)
}

// guarded puts an estimate before each function whose work can be far more than its input, since the library
// counts a call's cost only after it.
func guarded(env *cel.Env) (options []cel.EnvOption, _ error) {
	search := func(args []ref.Val) { refuseIf(len(text(args[0]))*len(text(args[1])) > maxCompared, tooCostly) }
	for name, estimate := range map[string]func(args []ref.Val){
		"indexOf": search, "lastIndexOf": search,
		"split": func(args []ref.Val) { refuseIf(occurrences(args, 2) > maxCost, tooCostly) },
		"replace": func(args []ref.Val) {
			refuseIf(occurrences(args, 3)*(len(text(args[2]))-len(text(args[1]))) > maxMade, tooLong)
		},
		"join":   func(args []ref.Val) { refuseIf(roomAfter(args[0], len(text(args[len(args)-1])), maxMade) < 0, tooLong) },
		"format": func(args []ref.Val) { refuseIf(roomAfter(args[1], len(", "), maxMade) < 0, tooLong) },
	} {
		function := env.Functions()[name]
		bindings, err := function.Bindings()
		if err != nil {
			return nil, err
		}
		for _, o := range function.OverloadDecls() {
			for _, binding := range bindings {
				if binding.Operator == o.ID() {
					options = append(options, cel.Function(name, cel.MemberOverload(o.ID(), o.ArgTypes(), o.ResultType(), after(estimate, binding))))
				}
			}
		}
	}
	return options, nil
}

func after(estimate func([]ref.Val), call *functions.Overload) cel.OverloadOpt {
	return cel.FunctionBinding(func(args ...ref.Val) ref.Val {
		switch estimate(args); {
		case call.Unary != nil:
			return call.Unary(args[0])
		case call.Binary != nil:
			return call.Binary(args[0], args[1])
		}
		return call.Function(args...)
	})
}

// occurrences counts the second argument in the first, up to the number that may be at limitAt.
func occurrences(args []ref.Val, limitAt int) int {
	n := strings.Count(text(args[0]), text(args[1]))
	if len(args) > limitAt && args[limitAt].(types.Int) >= 0 {
		return min(n, int(args[limitAt].(types.Int)))
	}
	return n
}

// roomAfter returns about what is left of room once a value is written with a gap after each item. It stops below 0.
func roomAfter(v ref.Val, gap, room int) int {
	switch v := v.(type) {
	case types.String:
		return room - len(v)
	case types.Bytes:
		return room - len(v)
	case traits.Iterable:
		for items := v.Iterator(); room >= 0 && items.HasNext() == types.True; {
			item := items.Next()
			room = roomAfter(item, gap, room-gap)
			if byKey, ok := v.(traits.Mapper); ok {
				room = roomAfter(byKey.Get(item), gap, room)
			}
		}
		return room
	}
	return room - 16 // a number or the like
}

// untypedCosts prices the operators that the library counts as one step when it does not know the types
// beforehand, as it never does here. Without it a search of a list is free, and so is doubling a text.
type untypedCosts struct{}

func (untypedCosts) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	size := func(i int) uint64 {
		if list, ok := args[i].(traits.Lister); ok {
			return uint64(list.Size().(types.Int))
		}
		return uint64(len(text(args[i]))) / 10
	}
	switch function {
	case operators.In:
		return new(1 + size(1))
	case operators.Add: // the lesser side, since each round of map() adds one item to all the rest
		return new(1 + min(size(0), size(1)))
	case overloads.Size: // which counts a text's characters
		return new(1 + uint64(len(text(args[0])))/200)
	}
	return nil
}
