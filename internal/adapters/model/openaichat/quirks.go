package openaichat

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/gpt"
	"beadle/internal/contracts/model"
)

// quirks are the ways in which a host departs from what most servers accept.
type quirks struct {
	// completionTokens is set where reasoning models refuse max_tokens.
	completionTokens bool
	// noStreamOptions is set where that field is refused.
	noStreamOptions bool
	// openAI is set where the models are OpenAI's, so that their names say what they take.
	openAI bool
	// noSchema is set where response_format takes no schema.
	noSchema bool
	// schemaWithTools is set where a model that is given both still calls tools.
	schemaWithTools bool
	// callIDs matches the call ids that the host accepts. Nil accepts all.
	callIDs *regexp.Regexp
	// unsigned stands in for the signature on a call that another model wrote.
	unsigned jsontext.Value
}

var (
	openAIQuirks = quirks{completionTokens: true, openAI: true, schemaWithTools: true, callIDs: regexp.MustCompile(`^.{1,40}$`)}

	// hostQuirks is keyed by domain. An entry covers its subdomains.
	hostQuirks = map[string]quirks{
		"api.openai.com":              openAIQuirks,
		"openai.azure.com":            openAIQuirks,
		"cognitiveservices.azure.com": openAIQuirks,
		"mistral.ai":                  {noStreamOptions: true, callIDs: regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)},
		"api.x.ai":                    {schemaWithTools: true},
		"api.deepseek.com":            {noSchema: true},
		"api.z.ai":                    {noSchema: true},
		"databricks.com":              {noStreamOptions: true},
		"azuredatabricks.net":         {noStreamOptions: true},
		"generativelanguage.googleapis.com": {
			unsigned: jsontext.Value(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`),
		},
	}
)

// traits returns what is known of a model on the host. Elsewhere any model may go by any name.
func (q quirks) traits(name string, supports model.Supports) gpt.Traits {
	if !q.openAI {
		name = ""
	}
	if q.noSchema && supports.OutputSchema == nil {
		supports.OutputSchema = new(false)
	}
	return gpt.Of(name, supports)
}

func quirksOf(host string) quirks {
	for host = strings.ToLower(host); host != ""; _, host, _ = strings.Cut(host, ".") {
		if q, ok := hostQuirks[host]; ok {
			return q
		}
	}
	return quirks{}
}
