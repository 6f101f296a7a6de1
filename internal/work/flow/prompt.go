package flow

import (
	"context"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/work/prompt"
)

type promptNode struct {
	Use definition.Ref `json:"use" kinds:"prompt" doc:"The prompt."`
	variables
	Sees sees `json:"sees,omitzero" doc:"What the model is shown."`
}

func (p *promptNode) check(c checker) {
	c.At("use").Use(&p.Use, prompt.Kind.Name)
	p.variables.check(c)
	p.Sees.check(c)
}

func (p *promptNode) run(ctx context.Context, s run.Scope, v *visit) (r result, err error) {
	job, err := p.Sees.job(v, false)
	if err != nil {
		return r, err
	} else if s, err = p.scope(s, v); err != nil {
		return r, err
	}
	r.Result, err = prompt.Perform(ctx, s, p.Use, job)
	r.delivered, r.Citations = job.Aloud, p.Sees.cite(s.Catalog(), p.Use, v)
	return r, err
}
