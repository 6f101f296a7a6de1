package wire

import (
	"errors"
	"strings"

	"beadle/internal/contracts/model"
)

// Causes says what phrases, in lower case, mean in the errors of one provider.
type Causes map[string]model.Cause

// Refine gives err the cause of a phrase that it holds, if any, and returns it.
func (c Causes) Refine(err error) error {
	if fail, ok := errors.AsType[*model.Error](err); ok {
		for phrase, cause := range c {
			if strings.Contains(strings.ToLower(fail.Detail), phrase) {
				fail.Cause = cause
			}
		}
	}
	return err
}
