// Package project holds a project's own settings. They are a definition like any other, so they
// have versions, live in git, and stay as they were for a run that has begun.
package project

import (
	"cmp"
	"fmt"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Kind describes the settings.
var Kind = definition.NewKind("settings", func() definition.Spec { return &Settings{} })

// Ref names a project's one settings definition.
var Ref = definition.Ref{Kind: "settings", Name: "project"}

// Settings are what applies to a whole project.
type Settings struct {
	Currency   string           `json:"currency,omitempty" default:"USD" pattern:"^[A-Z]{3}$" form:"common" doc:"What prices, costs and budgets are in. Nothing is converted."`
	Models     Models           `json:"models,omitzero" form:"common" doc:"The project's default models."`
	Guardrails []definition.Ref `json:"guardrails,omitempty" max:"20" kinds:"guardrail" form:"common" doc:"For the agents and prompts that have no guardrails field."`
	Budget     Budget           `json:"budget,omitzero" form:"common" doc:"Limits on tokens and cost."`
	AWS        *definition.Ref  `json:"aws,omitempty" kinds:"connection" doc:"The aws connection for all that names none. By default, the project's only one."`
	Approvals  Approvals        `json:"approvals,omitzero" doc:"What happens to requests for approval."`
	Retention  Retention        `json:"retention,omitzero" doc:"How long things are kept. By default, for ever."`
}

// Retention is in days, so that no slip of a unit deletes anything at once.
type Retention struct {
	Traces        int `json:"trace_days,omitzero" min:"1" max:"36500" form:"common" doc:"From a run's end: its input, output and steps. Its cost and status stay."`
	Files         int `json:"file_days,omitzero" min:"1" max:"36500" form:"common" doc:"From a run's end: its attachments and the files that it wrote."`
	Conversations int `json:"conversation_days,omitzero" min:"1" max:"36500" form:"common" doc:"From a thread's last turn: what its agent remembers of it, and its messages on a channel."`
	Folders       int `json:"folder_days,omitzero" min:"1" max:"36500" doc:"From a thread's last turn: its own folder in a bucket or a folder connection."`
}

// Models says which model does each job that names none.
type Models struct {
	Chat      *definition.Ref `json:"chat,omitempty" kinds:"model" form:"common" doc:"For agents and prompts."`
	Helper    *definition.Ref `json:"helper,omitempty" kinds:"model" form:"common" doc:"For summaries, follow-up questions and guardrails' topics. By default, the model of the agent or prompt."`
	Vision    *definition.Ref `json:"vision,omitempty" kinds:"model" doc:"Answers in place of a model that cannot see images."`
	Embedding *definition.Ref `json:"embedding,omitempty" kinds:"model" doc:"For knowledge bases that name none. By default, the built-in one."`
	Reranker  *definition.Ref `json:"reranker,omitempty" kinds:"model" doc:"For searches with rerank: true. By default, the built-in one."`
	Speech    *definition.Ref `json:"speech,omitempty" kinds:"model" doc:"Turns voice messages and recordings into text."`
	Voice     *definition.Ref `json:"voice,omitempty" kinds:"model" doc:"Reads answers aloud, where a voice names no model."`

	// The tiers let a step ask for a class of model.
	Fast     *definition.Ref `json:"fast,omitempty" kinds:"model" doc:"For prompt steps of the tier fast."`
	Balanced *definition.Ref `json:"balanced,omitempty" kinds:"model" doc:"For prompt steps of the tier balanced."`
	Best     *definition.Ref `json:"best,omitempty" kinds:"model" doc:"For prompt steps of the tier best."`
}

// Limits are the budgets that an agent can have as well as a project.
type Limits struct {
	DailyUserTokens *int64   `json:"daily_user_tokens,omitempty" min:"0" max:"1e15" form:"common" doc:"For each end user, from midnight UTC. Runs with no user share one allowance."`
	RunTokens       *int64   `json:"run_tokens,omitempty" min:"0" max:"1e15" doc:"For each run. By default, 5,000,000."`
	RunCost         *float64 `json:"run_cost,omitempty" min:"0" max:"1e9" doc:"For each run. By default, 25."`
}

// Budget is what a project may spend.
type Budget struct {
	Limits
	DailyCost *float64 `json:"daily_cost,omitempty" min:"0" max:"1e9" form:"common" doc:"For the whole project, from midnight UTC."`
}

// Approvals says how requests for approval are handled.
type Approvals struct {
	ExpireAfter schema.Duration `json:"expire_after,omitempty" doc:"A request left this long counts as denied. By default, it waits for ever."`
	Webhook     *Webhook        `json:"webhook,omitempty" doc:"Told of each new request."`
}

// Webhook is an address that is sent signed notices.
type Webhook struct {
	URL    string `json:"url" doc:"Where each notice is posted."`
	Secret string `json:"secret" min:"1" form:"credential" doc:"Signs each notice. Write it as \"{{secrets.NAME}}\"."`
}

var defaults = &Settings{}

// Of returns a project's settings, which are all defaults if it has published none.
func Of(c *definition.Catalog) *Settings {
	if def := c.Lookup(Ref); def != nil {
		if settings, ok := def.Spec.(*Settings); ok {
			return settings
		}
	}
	return defaults
}

// Check implements [definition.Spec].
func (s *Settings) Check(c *definition.Check) {
	c.AdminOnly()
	if c.Name() != Ref.Name {
		c.At("name").Errorf("must be %s, since a project has one set of settings", Ref.Name)
	}
	for _, job := range s.Models.all() {
		if job.Value != nil {
			c.At("models", job.Key).Use(job.Value, "model")
		}
	}
	for i := range s.Guardrails {
		c.At("guardrails", i).Use(&s.Guardrails[i], "guardrail")
	}
	if s.AWS != nil {
		c.At("aws").Use(s.AWS, "connection")
	}
	if s.Currency != "" && s.Currency != "USD" && s.Budget.RunCost == nil {
		c.At("currency").Warnf("the default cap on a run is now 25 %s; set budget.run_cost if that is too little", s.Currency)
	}
	if hook := s.Approvals.Webhook; hook != nil {
		if _, fixed := template.FixedURL(hook.URL); !fixed {
			c.At("approvals", "webhook", "url").Errorf("must be a fixed http or https address")
		}
		c.At("approvals", "webhook", "secret").Credential(hook.Secret)
	}
}

func (m Models) all() schema.Map[*definition.Ref] {
	return schema.Map[*definition.Ref]{
		{Key: "chat", Value: m.Chat}, {Key: "helper", Value: m.Helper}, {Key: "vision", Value: m.Vision},
		{Key: "embedding", Value: m.Embedding}, {Key: "reranker", Value: m.Reranker}, {Key: "speech", Value: m.Speech},
		{Key: "voice", Value: m.Voice},
		{Key: "fast", Value: m.Fast}, {Key: "balanced", Value: m.Balanced}, {Key: "best", Value: m.Best},
	}
}

// Helper returns the model for small jobs on behalf of one that has its own.
func Helper(c *definition.Catalog, own definition.Ref) definition.Ref {
	return *cmp.Or(Of(c).Models.Helper, &own)
}

// Tier returns the model for a tier. One that is not set has the chat model, or the project's only one.
func Tier(c *definition.Catalog, tier string) (definition.Ref, error) {
	chosen, _ := Of(c).Models.all().Get(tier)
	if ref := cmp.Or(chosen, Of(c).Models.Chat); ref != nil {
		return *ref, nil
	}
	if models := c.OfKind("model"); len(models) == 1 {
		return models[0].Ref, nil
	}
	return definition.Ref{}, fmt.Errorf(
		"no model is chosen for the tier %s; name one under models.%[1]s in %s, or give the step a model",
		tier,
		Ref,
	)
}
