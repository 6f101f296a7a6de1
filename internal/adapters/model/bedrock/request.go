package bedrock

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type object = map[string]any

type request struct {
	System    []block   `json:"system,omitzero"`
	Messages  []message `json:"messages"`
	Inference struct {
		MaxTokens   int      `json:"maxTokens,omitzero"`
		Temperature *float64 `json:"temperature,omitzero"`
	} `json:"inferenceConfig,omitzero"`
	ToolConfig struct {
		Tools  []tool         `json:"tools"`
		Choice jsontext.Value `json:"toolChoice,omitzero"`
	} `json:"toolConfig,omitzero"`
	Output object `json:"outputConfig,omitzero"`
	// Own holds fields in the format of the model's maker.
	Own object `json:"additionalModelRequestFields,omitzero"`
}

type tool struct {
	Spec struct {
		Name        string `json:"name"`
		Description string `json:"description,omitzero"`
		Input       struct {
			Schema jsontext.Value `json:"json"`
		} `json:"inputSchema"`
		Strict bool `json:"strict,omitzero"`
	} `json:"toolSpec,omitzero"`
	CachePoint jsontext.Value `json:"cachePoint,omitzero"`
}

var (
	cachePoint = jsontext.Value(`{"type":"default"}`)
	callIDs    = regexp.MustCompile(`^[a-zA-Z0-9_.:-]{1,64}$`)
)

func newRequest(req model.Request, f family, origin string) *request {
	if req.ToolChoice == model.None { // Converse has no such choice
		req.Tools = nil
	}
	// It refuses a history that holds calls unless tools are offered, and those could then be called.
	rules := wire.Rules{Origin: origin, CallIDs: callIDs, Picky: true, CallsAsText: len(req.Tools) == 0}
	if f.claude.Known() {
		rules.CallIDs = wire.PlainName
	}
	turns := wire.Turns(rules.Mend(req.Messages))
	r := &request{}
	r.Inference.MaxTokens, r.Inference.Temperature = req.MaxTokens, req.Temperature
	r.Messages = newMessages(turns, f, r.reason(req, f, turns))
	schemas := f.claude.Schemas(req)
	r.instruct(req.System, f)
	r.offer(req, schemas)
	if f.caches {
		r.markCache(req.Continues, f)
	}
	// On other models, a schema for the answer would keep them from calling a tool.
	if schemas.Output != nil && (f.claude.Known() || len(req.Tools) == 0) {
		structure := object{"jsonSchema": object{"name": "answer", "schema": string(schemas.Output)}}
		r.Output = object{"textFormat": object{"type": "json_schema", "structure": structure}}
	}
	return r
}

func (r *request) instruct(system string, f family) {
	switch instructions := []block{{Text: system}}; {
	case wire.Blank(system):
	case f.noSystem:
		r.Messages[0].Content = append(instructions, r.Messages[0].Content...)
	default:
		r.System = instructions
	}
}

func (r *request) offer(req model.Request, schemas wire.Schemas) {
	for _, function := range req.Tools {
		var t tool
		t.Spec.Name, t.Spec.Description = function.Name, function.Description
		t.Spec.Input.Schema, t.Spec.Strict = schemas.Tool(function)
		r.ToolConfig.Tools = append(r.ToolConfig.Tools, t)
	}
	if len(req.Tools) > 0 && req.ToolChoice == model.Required {
		r.ToolConfig.Choice = jsontext.Value(`{"any":{}}`)
	}
}

// markCache marks the end of what every conversation shares, and of this one if it will be sent again.
func (r *request) markCache(continues bool, f family) {
	if r.System != nil { // the tools come before it
		r.System = append(r.System, block{CachePoint: cachePoint})
	} else if r.ToolConfig.Tools != nil && f.claude.Known() {
		r.ToolConfig.Tools = append(r.ToolConfig.Tools, tool{CachePoint: cachePoint})
	}
	// Only Claude takes a mark after a tool's result.
	if last := &r.Messages[len(r.Messages)-1]; continues && (f.claude.Known() || last.Content[len(last.Content)-1].Text != "") {
		last.Content = append(last.Content, block{CachePoint: cachePoint})
	}
}
