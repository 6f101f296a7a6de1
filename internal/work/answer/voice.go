package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/thread"
)

// Voice is an agent's or a prompt's use of its models, for one turn.
type Voice struct {
	Guards guardrail.Set
	// These are as in [model.Question].
	OnCalls  func([]model.Call)
	Shortens bool

	options *Options
	def     *definition.Definition
	models  []definition.Ref // the one that last answered is first
	aloud   bool
	files   bool
	judged  bool
	final   bool // only the user gets the answer
}

// Voice begins a job of def's.
func (o *Options) Voice(c *definition.Catalog, def *definition.Definition, job Job) (v *Voice, err error) {
	v = &Voice{options: o, def: def, aloud: job.Aloud, files: job.Files, judged: job.Rule != "", final: job.Aloud && !job.Interim}
	if v.models, err = o.models(c); err != nil {
		return nil, fmt.Errorf("%s: model %w", def.Latest(), err)
	}
	v.Guards, err = guardrail.Of(c, o.Guardrails)
	return v, err
}

// Model is the one that would be asked next.
func (v *Voice) Model() definition.Ref { return v.models[0] }

// Fill fills a template that the model will read. The values pass the input guardrails' masks.
func (v *Voice) Fill(text string, values template.Values) string {
	guards := v.Guards.At(guardrail.Input)
	return template.Escaped(text, values, func(_ []string, value string) string { return guards.Mask(value) })
}

// Mask masks, in place, messages that have not come through this voice's guardrails.
func (v *Voice) Mask(messages []model.Message) {
	input, results := v.Guards.At(guardrail.Input), v.Guards.At(guardrail.ToolResults)
	for i := range messages {
		m, guards := &messages[i], input
		if m.Role == model.Tool {
			guards = results
		}
		m.Text = guards.Mask(m.Text)
		for j := range m.Calls {
			m.Calls[j].Arguments = guards.Mask(m.Calls[j].Arguments)
		}
	}
}

// Recall returns a history of messages that were kept as they first were, and so have not come through this
// voice's guardrails. It leaves out those that were blocked.
func (v *Voice) Recall(messages []model.Message, limit int) thread.History {
	messages = slices.Clone(messages)
	for i := len(messages) - 1; i > 0; i-- {
		if messages[i].Role == model.Assistant && v.Guards.Refuses(messages[i].Text) {
			messages, i = slices.Delete(messages, i-1, i+1), i-1
		}
	}
	past := thread.Given(messages, limit)
	past.Rewrite(v.Mask)
	return past
}

// Seeing lists the models that would be asked about an image.
func (v *Voice) Seeing(c *definition.Catalog) []definition.Ref {
	models := slices.DeleteFunc(slices.Clone(v.models), func(ref definition.Ref) bool { return !model.Sees(c, ref) })
	if vision := project.Of(c).Models.Vision; vision != nil && !model.Sees(c, v.Model()) {
		return slices.Insert(models, 0, *vision)
	}
	return models
}

// Ask gets the next message, as steps at and below s. If that is an answer, it has passed the guardrails
// and fits the output schema.
func (v *Voice) Ask(ctx context.Context, s run.Scope, req model.Request) (model.Answer, error) {
	o := v.options
	if o.shape != nil {
		req.System = Paragraphs(req.System, o.shapeRule())
	}
	answer, err := v.ask(ctx, s, req)
	for n := 1; err == nil && answer.Fault != ""; n++ {
		if answer.Truncated {
			return answer, run.Failure(errors.New("the answer was cut at the output limit, so it does not fit output_schema; raise max_tokens"))
		} else if n > *cmp.Or(o.MaxRepairs, new(defaultRepairs)) {
			return answer, run.Failure(fmt.Errorf("the model's answer does not fit output_schema after %d tries: %s", n, answer.Fault))
		}
		req.Messages = append(slices.Clip(req.Messages), answer.Message, model.Message{
			Role: model.User, Text: "That does not fit the schema: " + answer.Fault + ". Answer again, with the JSON alone.",
		})
		if req.Tools != nil {
			req.ToolChoice = model.None
		}
		answer, err = v.ask(ctx, s.At(":repair-"+strconv.Itoa(n)), req)
	}
	return answer, err
}

func (v *Voice) ask(ctx context.Context, s run.Scope, req model.Request) (model.Answer, error) {
	o := v.options
	q := model.Question{
		Request: o.with(req), Models: v.models, Timeout: time.Duration(o.Timeout), Shortens: v.Shortens,
		Aloud: v.aloud, FlushOn: o.FlushOn, OnCalls: v.OnCalls,
	}
	if req.HasImages() {
		if q.Models = v.Seeing(s.Catalog()); len(q.Models) == 0 {
			return model.Answer{}, run.Failure(fmt.Errorf(
				"model %s cannot see images; use one that can, or name one under models.vision in %s", v.Model().Name, project.Ref))
		}
	}
	if o.shape != nil || v.Guards.At(guardrail.Output) != nil {
		q.Review = v.review
	}
	answer, err := model.Ask(ctx, s, q)
	// A model that has failed is not waited for again at each later step.
	if i := slices.Index(v.models, answer.By); i > 0 {
		v.models = slices.Concat(v.models[i:], v.models[:i])
	}
	return answer, err
}

func (v *Voice) review(ctx context.Context, s run.Scope, m *model.Message) (finding model.Finding, err error) {
	shaped := v.options.shape != nil
	if shaped && len(m.Calls) == 0 {
		m.Text = model.Unfenced(m.Text)
	}
	verdict, err := v.Guards.At(guardrail.Output).Check(ctx, s, m.Text, v.Model())
	switch m.Text = verdict.Text; {
	case err != nil:
	case verdict.Blocked != "":
		*m, finding = model.Message{Role: m.Role, Text: verdict.Text}, model.Finding{Blocked: verdict.Blocked, Aside: shaped}
	case shaped && len(m.Calls) == 0:
		m.Text, finding.Fault = v.options.fit(m.Text)
		finding.Aside = finding.Fault != ""
	default:
		finding.Aside = shaped // so that the text of a stream is the JSON alone
	}
	return finding, err
}

// Result makes an answer the result of its run.
func (v *Voice) Result(answer model.Answer) (run.Result, error) {
	text := answer.Message.Text
	switch {
	case answer.Blocked != "" && !v.chats():
		return run.Result{}, run.Failure(fmt.Errorf("blocked by guardrail %s: %s", answer.Blocked, text))
	case answer.Truncated && !v.final && !v.judged && v.options.shape == nil:
		return run.Result{}, run.Failure(errors.New("the answer was cut at its output limit; ask for less"))
	case v.options.shape != nil:
		return run.Result{Output: []byte(text)}, nil
	}
	return run.Result{Output: schema.Quote(text), Truncated: answer.Truncated, Blocked: answer.Blocked}, nil
}

// chats reports that a person reads the output. A program or another model must not mistake an excuse
// for an answer, so it gets an error.
func (v *Voice) chats() bool { return v.final && v.options.shape == nil }

// Excuse gives Beadle's own words in place of the model's, as the step at s.
func (v *Voice) Excuse(ctx context.Context, s run.Scope, why guardrail.Verdict) (answer model.Answer, err error) {
	answer.Message, answer.Blocked = model.Message{Role: model.Assistant, Text: why.Text}, why.Blocked
	if v.chats() {
		err = s.Say(ctx, v.def.String(), why.Text)
	} else if why.Blocked == "" {
		err = run.Failure(errors.New(why.Text))
	}
	return answer, err
}

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
