package condition

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"beadle/internal/ground/pattern"
)

const (
	// maxSteps bounds all the matching in one evaluation. A step is one part of a pattern at one byte of text.
	maxSteps = 40 * maxCost
	// compileSteps is what it costs to compile one part.
	compileSteps = 100
	// stepsLeft names the variable that counts them down, which no expression can spell.
	stepsLeft = "@steps"
)

// meterMatches takes over each call of matches. The library prices one afterwards and by the pattern's length,
// though a{1000} is a thousand parts.
func meterMatches(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := i.(interpreter.InterpretableCall)
	if !ok || call.Function() != overloads.Matches {
		return i, nil
	}
	m := &matchCall{InterpretableCall: call}
	if constant, ok := call.Args()[1].(interpreter.InterpretableConst); ok && constant.Value().Type() == types.StringType {
		m.constant, _ = compilePattern(text(constant.Value())) // or it fails when it is reached
	}
	return m, nil
}

type matchCall struct {
	interpreter.InterpretableCall
	constant *sizedPattern
}

func (m *matchCall) Eval(variables interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(variables, m.Exec)
}

func (m *matchCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	var args [2]string
	for i, arg := range m.Args() {
		value := arg.Exec(frame)
		if value.Type() != types.StringType {
			return types.ValOrErr(value, "no such overload: matches takes texts")
		}
		args[i] = text(value)
	}
	variable, _ := frame.ResolveName(stepsLeft)
	left, p := variable.(*int), m.constant
	if p == nil {
		var err error
		p, err = compilePattern(args[1])
		if err != nil {
			*left -= compileSteps * pattern.MaxSize / 10
			refuseIf(*left < 0, err.Error())
			return types.WrapErr(err)
		}
		*left -= compileSteps * p.size
	}
	return types.Bool(p.match(args[0], left))
}

type sizedPattern struct {
	*regexp.Regexp
	size int
}

func compilePattern(expression string) (*sizedPattern, error) {
	compiled, err := pattern.Compile(expression)
	if err != nil {
		return nil, err
	}
	size, err := types.RegexProgramSize(expression)
	if err != nil {
		return nil, fmt.Errorf("measuring the pattern: %w", err)
	}
	return &sizedPattern{compiled, size}, nil
}

// match takes its steps from those that are left.
func (p *sizedPattern) match(s string, left *int) bool {
	refuseIf(*left < 0, tooCostly)
	if steps := len(s) * p.size; steps <= *left/10 {
		*left -= steps
		return p.MatchString(s)
	}
	// This way is slower, but pays only for what it reads, and the start of a text often settles the matter.
	start := strings.NewReader(s[:min(len(s), *left/p.size)])
	matched := p.MatchReader(start)
	read, _ := start.Seek(0, io.SeekCurrent)
	refuseIf(start.Len() == 0 && int(read) < len(s), tooCostly)
	*left -= int(read) * p.size
	return matched
}
