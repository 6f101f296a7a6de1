package gemini

import (
	"context"
	"errors"
	"path"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

var causes = wire.Causes{"model name format": model.NotFound, "input token count": model.TooLong}

// generate makes one attempt at req through post, which has its address and credentials.
func generate(ctx context.Context, post wire.Post, settings *model.Common, req model.Request) (model.Reply, error) {
	f, origin := familyOf(settings), wire.Origin(post.URL, path.Base(settings.Model))
	return wire.OutputIfAccepted(req, func(req model.Request) (model.Reply, error) {
		body := newRequest(req, f, origin)
		post.Body = body
		reply, err := post.Ask(ctx, req, origin, &answer{tools: req.Tools})
		if fail, ok := errors.AsType[*model.Error](err); ok && body.Config.Schema != nil && strings.Contains(fail.Detail, "invalid argument") {
			fail.Detail += ", which is all that Google says of a schema that is too complex"
		}
		return reply, causes.Refine(err)
	})
}
