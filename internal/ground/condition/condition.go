// Package condition evaluates CEL expressions over the same values as templates.
package condition

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"beadle/internal/ground/pattern"
	"beadle/internal/ground/template"
)

// MaxLength bounds an expression.
const MaxLength = 10_000

// ErrMissing is the cause when an expression reads a key that is not there.
var ErrMissing = errors.New("a key is missing")

// The environment takes a few milliseconds to build, so a server with no conditions never does.
var base = sync.OnceValues(func() (*cel.Env, error) {
	env, err := cel.NewEnv(cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(MaxLength),
		cel.ASTValidators(cel.ValidateRegexProgramSizeLimit(pattern.MaxSize)), ext.Strings())
	if err != nil {
		return nil, err
	}
	guards, err := guarded(env)
	if err != nil {
		return nil, err
	}
	return env.Extend(guards...)
})

// Condition is a compiled expression. It is safe for concurrent use.
type Condition struct {
	program cel.Program
	roots   []string
}

// Compile checks an expression that may read the given roots and must give true or false.
func Compile(expression string, roots ...string) (*Condition, error) {
	if strings.HasPrefix(strings.TrimSpace(expression), "{{") {
		return nil, errors.New("a condition takes no braces; write it as in inputs.amount > 50")
	}
	env, err := base()
	if err != nil {
		return nil, err
	}
	variables := make([]cel.EnvOption, len(roots))
	for i, root := range roots {
		variables[i] = cel.Variable(root, cel.DynType)
	}
	if env, err = env.Extend(variables...); err != nil {
		return nil, err
	}
	tree, issues := env.Parse(expression)
	if issues.Err() == nil {
		if typeSize(tree.NativeRep().Expr(), map[string]int{}) > maxType {
			return nil, fmt.Errorf("makes more than %d lists and maps within each other; simplify it", maxType)
		}
		tree, issues = env.Check(tree)
	}
	if issues.Err() != nil {
		return nil, mistake(expression, issues.Errors()[0], roots)
	}
	if output := tree.OutputType(); output != cel.BoolType && output != cel.DynType {
		return nil, fmt.Errorf("gives %s, not true or false; compare it with something", output)
	}
	program, err := env.Program(tree, cel.CostTracking(untypedCosts{}), cel.CostLimit(maxCost), cel.CustomDecoratorV2(meterMatches))
	return &Condition{program, roots}, err
}

// Eval returns the condition's value, or why it has none.
func (c *Condition) Eval(values template.Values) (bool, error) {
	variables := map[string]any{stepsLeft: new(maxSteps)}
	for _, root := range c.roots {
		variables[root] = sync.OnceValue(func() any { return decode(values, root) }) // only if it is read
	}
	result, _, err := c.program.Eval(variables)
	switch {
	case err == nil:
	case strings.HasPrefix(err.Error(), "no such key"), strings.HasPrefix(err.Error(), "index out of bounds"):
		return false, fmt.Errorf("%w (%.200s)", ErrMissing, err.Error())
	case strings.Contains(err.Error(), "cost limit exceeded"):
		return false, errors.New(tooCostly)
	default:
		return false, fmt.Errorf("%.200s", err.Error())
	}
	value, ok := result.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gives %s, not true or false", result.Type().TypeName())
	}
	return value, nil
}

// Holds is [Condition.Eval] for a when, which is false if a key is missing.
func (c *Condition) Holds(values template.Values) (bool, error) {
	value, err := c.Eval(values)
	if errors.Is(err, ErrMissing) {
		return false, nil
	}
	return value, err
}

// decode returns a root as CEL's types. One that was not given has no keys.
func decode(values template.Values, root string) any {
	doc, _ := values.Lookup([]string{root})
	decoder := json.NewDecoder(bytes.NewReader(doc))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil || value == nil {
		return map[string]any{}
	}
	return numbers(value)
}

// numbers makes whole numbers integers, so that long ids compare exactly.
func numbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		} else if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n
		}
		n, _ := v.Float64() // infinite if it is too large
		return n
	case []any:
		for i := range v {
			v[i] = numbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = numbers(v[key])
		}
	}
	return value
}
