package anthropic

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/claude"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type request struct {
	Model       string          `json:"model"`
	MaxTokens   int             `json:"max_tokens"`
	System      []block         `json:"system,omitzero"`
	Messages    []message       `json:"messages"`
	Tools       []tool          `json:"tools,omitzero"`
	ToolChoice  toolChoice      `json:"tool_choice,omitzero"`
	Temperature *float64        `json:"temperature,omitzero"`
	Thinking    claude.Thinking `json:"thinking,omitzero"`
	Output      struct {
		Effort model.Effort `json:"effort,omitzero"`
		Format format       `json:"format,omitzero"`
	} `json:"output_config,omitzero"`
	Stream bool `json:"stream,omitzero"`
}

type format struct {
	Type   string         `json:"type"`
	Schema jsontext.Value `json:"schema"`
}

type tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Schema      jsontext.Value `json:"input_schema"`
	Strict      bool           `json:"strict,omitzero"`
	Cache       *cacheMark     `json:"cache_control,omitzero"`
}

type toolChoice struct {
	Type   string `json:"type"`
	Serial bool   `json:"disable_parallel_tool_use,omitzero"`
}

// A cacheMark asks for everything up to it to be cached: tools, then instructions, then messages.
type cacheMark struct {
	Type string `json:"type"`
}

func (s *Spec) newRequest(req model.Request, origin string) *request {
	traits := claude.Of(&s.Common)
	turns := wire.Turns(wire.Rules{Origin: origin, CallIDs: wire.PlainName, Picky: true}.Mend(req.Messages))
	plan, schemas := traits.Plan(req, turns), traits.Schemas(req)
	r := &request{
		Model: s.Model, MaxTokens: plan.MaxTokens, Messages: newMessages(turns, plan.Resend),
		Temperature: req.Temperature, Thinking: plan.Thinking, Stream: req.OnText != nil,
	}
	if !wire.Blank(req.System) {
		r.System = []block{{Type: "text", Text: req.System}}
	}
	if r.Output.Effort = plan.Effort; schemas.Output != nil {
		r.Output.Format = format{"json_schema", schemas.Output}
	}
	r.addTools(req, turns, schemas)
	if s.Cache == nil || *s.Cache {
		r.markCache(req.Continues)
	}
	return r
}

func (r *request) addTools(req model.Request, turns []wire.Turn, schemas wire.Schemas) {
	if len(req.Tools) == 0 { // a history with calls is refused unless there are tools
		req.Tools, req.ToolChoice = called(turns), model.None
	}
	for _, f := range req.Tools {
		t := tool{Name: f.Name, Description: f.Description}
		t.Schema, t.Strict = schemas.Tool(f)
		r.Tools = append(r.Tools, t)
	}
	switch {
	case r.Tools == nil:
	case req.ToolChoice == model.None:
		r.ToolChoice = toolChoice{Type: "none"}
	case req.ToolChoice == model.Required:
		r.ToolChoice = toolChoice{"any", req.Serial}
	case req.Serial:
		r.ToolChoice = toolChoice{"auto", true}
	}
}

// called names the tools that were called in turns.
func called(turns []wire.Turn) (tools []model.Function) {
	for _, turn := range turns {
		for _, m := range turn.Messages {
			for _, c := range m.Calls {
				if !slices.ContainsFunc(tools, func(f model.Function) bool { return f.Name == c.Name }) {
					tools = append(tools, model.Function{Name: c.Name})
				}
			}
		}
	}
	return tools
}

// markCache marks what other requests will begin with. Writing to the cache costs more than plain
// input, so messages are marked only when they will be sent again.
func (r *request) markCache(continues bool) {
	mark := &cacheMark{"ephemeral"}
	if r.System != nil {
		r.System[0].Cache = mark
	} else if r.Tools != nil {
		r.Tools[len(r.Tools)-1].Cache = mark
	}
	if last := r.Messages[len(r.Messages)-1].Content; continues {
		last[len(last)-1].Cache = mark
	}
}

func (r *request) addHeaders(post *http.Request, _ []byte) *model.Error {
	post.Header.Set("Anthropic-Version", version)
	if r.Thinking.Binding != (claude.Binding{}) {
		post.Header.Set("Anthropic-Beta", claude.BindingBeta)
	}
	return nil
}
