// Package bedrock speaks Amazon Bedrock's Converse and ConverseStream.
package bedrock

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

const (
	defaultRegion = "us-east-1"
	regionPattern = `([a-z]{2,4}(?:-[a-z]+)+-\d+)`
)

var (
	regionName = regexp.MustCompile(`^` + regionPattern + `$`)
	arnRegion  = regexp.MustCompile(`^arn:[\w-]+:\w+:` + regionPattern + `:`)
	// ownHost is narrow because any customer can have a host under amazonaws.com.
	ownHost = regexp.MustCompile(`^(?:vpce-[\w-]+\.)?bedrock-runtime(?:-fips)?\.` + regionPattern +
		`\.(?:(?:vpce\.)?amazonaws\.(?:com|com\.cn|eu)|api\.aws)$`)
)

// Spec defines a model on Amazon Bedrock.
type Spec struct {
	model.Common
	BaseModel string `json:"base_model,omitempty" doc:"The id of the model behind an ARN that does not name one. It decides how reasoning, caching and schemas are asked for."`
	BaseURL   string `json:"base_url,omitempty" doc:"Replaces the region's address, as for a VPC endpoint or a gateway."`
	Region    string `json:"region,omitempty" form:"common" doc:"By default, the region in base_url or in the model's ARN, or else us-east-1."`
	Cache     *bool  `json:"cache,omitempty" doc:"Marks prompts for Bedrock's cache. By default, on for the models that are known to have one."`

	APIKey          string `json:"api_key,omitempty" form:"common,credential" doc:"A Bedrock API key. Write it as \"{{secrets.NAME}}\"."`
	AccessKeyID     string `json:"access_key_id,omitempty" form:"credential" doc:"Signs requests, with secret_access_key. Write it as \"{{secrets.NAME}}\"."`
	SecretAccessKey string `json:"secret_access_key,omitempty" form:"credential" doc:"Write it as \"{{secrets.NAME}}\"."`
	SessionToken    string `json:"session_token,omitempty" form:"credential" doc:"For a temporary access key. Write it as \"{{secrets.NAME}}\"."`
	Ambient         bool   `json:"ambient_credentials,omitempty" doc:"Signs in as the server: from its environment, shared files or role. This is audited."`
	wire.Vectors

	http    *http.Client
	ambient ambient
}

// Variant is the provider bedrock, whose requests go through client.
func Variant(client *http.Client) definition.Variant {
	return definition.Variant{
		Name: "bedrock", Doc: "Models on Amazon Bedrock.",
		New: func() definition.Spec { return &Spec{http: client} },
	}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	c.AdminOnly()
	if s.BaseURL != "" {
		wire.CheckBaseURL(c.At("base_url"), s.BaseURL, "https://bedrock-runtime.us-east-1.amazonaws.com", "")
	}
	if strings.Contains(s.BaseURL, "/converse") {
		c.At("base_url").Errorf("must end before /model, which is added to it with the model's id")
	}
	if s.Region != "" && !regionName.MatchString(s.Region) {
		c.At("region").Errorf("must be an AWS region, such as eu-central-1")
	}
	if s.BaseURL == "" && s.givenRegion() == "" {
		c.Warnf("has no region, so its requests go to %s", defaultRegion)
	}
	c.At("api_key").Credential(s.APIKey)
	c.At("access_key_id").Credential(s.AccessKeyID)
	c.At("secret_access_key").Credential(s.SecretAccessKey)
	c.At("session_token").Credential(s.SessionToken)
	signs := cmp.Or(s.AccessKeyID, s.SecretAccessKey, s.SessionToken) != ""
	if signs && (s.AccessKeyID == "" || s.SecretAccessKey == "") {
		c.Errorf("needs both access_key_id and secret_access_key to sign requests")
	}
	wire.CheckSignIn(c, s.BaseURL, "api_key, access_key_id or ambient_credentials", s.APIKey != "", signs, s.Ambient)
	if s.Ambient {
		wire.WaiveAmbient(c, "AWS", wire.Hostname(s.address()))
	}
}

func (s *Spec) givenRegion() string {
	if s.Region != "" {
		return s.Region
	}
	if found := ownHost.FindStringSubmatch(wire.Hostname(s.BaseURL)); found != nil {
		return found[1]
	}
	if found := arnRegion.FindStringSubmatch(s.Model); found != nil {
		return found[1]
	}
	return ""
}

func (s *Spec) region() string { return cmp.Or(s.givenRegion(), defaultRegion) }

func (s *Spec) address() string {
	if s.BaseURL != "" {
		return s.BaseURL
	}
	return "https://bedrock-runtime." + s.region() + ".amazonaws.com"
}

func (s *Spec) endpoint(method string) (*url.URL, error) {
	u, err := wire.Endpoint(s.address(), "/model")
	if err != nil {
		return nil, err
	}
	if ownHost.MatchString(u.Hostname()) {
		u.Path = "/model" // AWS shows the address with the path of its OpenAI dialect
	}
	// An ARN is one segment, and AWS's own clients escape its colons too.
	u.RawPath = u.EscapedPath() + "/" + strings.ReplaceAll(url.PathEscape(s.Model), ":", "%3A") + method
	u.Path += "/" + s.Model + method
	return u, nil
}
