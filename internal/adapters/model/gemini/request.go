package gemini

import (
	"slices"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type request struct {
	System     *content  `json:"systemInstruction,omitzero"`
	Contents   []content `json:"contents"`
	Tools      []tool    `json:"tools,omitzero"`
	ToolConfig struct {
		Calling struct {
			Mode string `json:"mode"`
		} `json:"functionCallingConfig"`
	} `json:"toolConfig,omitzero"`
	Config struct {
		Temperature *float64       `json:"temperature,omitzero"`
		MaxTokens   int            `json:"maxOutputTokens,omitzero"`
		Thinking    *thinking      `json:"thinkingConfig,omitzero"`
		MIMEType    string         `json:"responseMimeType,omitzero"`
		Schema      jsontext.Value `json:"responseJsonSchema,omitzero"`
	} `json:"generationConfig,omitzero"`
}

type thinking struct {
	Shown  bool   `json:"includeThoughts,omitzero"`
	Budget *int   `json:"thinkingBudget,omitzero"`
	Level  string `json:"thinkingLevel,omitzero"`
}

type tool struct {
	Functions []function `json:"functionDeclarations"`
}

type function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parametersJsonSchema"`
}

func newRequest(req model.Request, f family, origin string) *request {
	r := &request{Contents: newContents(req.Messages, f, origin)}
	if req.System != "" {
		r.System = &content{Parts: []part{{Text: &req.System}}}
	}
	if len(req.Tools) > 0 {
		functions := make([]function, len(req.Tools))
		for i, t := range req.Tools {
			functions[i] = function{declared(t.Name), t.Description, wire.Parameters(t)}
		}
		r.Tools, r.ToolConfig.Calling.Mode = []tool{{functions}}, mode(req, f)
	}
	r.Config.Temperature, r.Config.MaxTokens, r.Config.Thinking = req.Temperature, req.MaxTokens, f.thinking(req)
	if r.Config.Schema = f.output(req).Output; r.Config.Schema != nil {
		r.Config.MIMEType = "application/json"
	}
	return r
}

func mode(req model.Request, f family) string {
	switch {
	case req.ToolChoice == model.None:
		return "NONE"
	case req.ToolChoice == model.Required: // which is always strict
		return "ANY"
	case req.Strict && !f.noStrict:
		return "VALIDATED"
	}
	return "AUTO"
}

// declared returns the name by which the model knows a tool, which may not begin with a digit or a dash.
func declared(name string) string {
	if name != "" && (name[0] == '-' || unicode.IsDigit(rune(name[0]))) {
		return "_" + name
	}
	return name
}

// meant undoes [declared].
func meant(name string, tools []model.Function) string {
	if i := slices.IndexFunc(tools, func(t model.Function) bool { return declared(t.Name) == name }); i >= 0 {
		return tools[i].Name
	}
	return name
}
