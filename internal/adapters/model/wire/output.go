package wire

import (
	"errors"
	"regexp"
	"sync"

	"beadle/internal/contracts/model"
)

var blamesSchema = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^HTTP 4.*(schema|grammar|response.?format|(text|output_config)\.format)`)
})

// OutputIfAccepted calls generate, and again without req.Output if the server refuses that. Not every
// limit on schemas is published, and the instructions state the schema anyway.
func OutputIfAccepted(req model.Request, generate func(model.Request) (model.Reply, error)) (model.Reply, error) {
	reply, err := generate(req)
	fail, ok := errors.AsType[*model.Error](err)
	if !ok || req.Output == nil || fail.Cause != model.Rejected || !blamesSchema().MatchString(fail.Detail) {
		return reply, err
	}
	req.Output = nil
	return generate(req)
}
