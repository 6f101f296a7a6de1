package schema

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
)

// decode keeps numbers as written. It refuses a repeated key, since the copy that was checked might
// not be the copy that is used.
func decode(doc []byte) (any, []Problem) {
	refuse := func(at jsontext.Pointer, format string, args ...any) (any, []Problem) {
		return nil, []Problem{{slices.Collect(at.Tokens()), fmt.Sprintf(format, args...)}}
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(doc))
	for first := true; first || tokens.StackDepth() > 0; first = false {
		token, err := tokens.ReadToken()
		switch {
		case err != nil:
			return refuse("", "not valid JSON: %.300s", strings.TrimPrefix(err.Error(), "jsontext: "))
		case tokens.StackDepth() > MaxDepth:
			return refuse("", "nested more than %d levels deep", MaxDepth)
		case token.Kind() == '0' && !modest(token.String()):
			return refuse(tokens.StackPointer(), "a number has more than %d digits; if it is text, put it in quotes", maxDigits)
		}
	}
	value, err := validator.UnmarshalJSON(bytes.NewReader(doc))
	if err != nil {
		return refuse("", "not valid JSON: %v", err)
	}
	return value, nil
}

func modest(number string) bool {
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(number[i+1:]); err != nil || exponent > maxDigits || exponent < -maxDigits {
			return false
		}
	}
	return len(number) <= maxDigits
}
