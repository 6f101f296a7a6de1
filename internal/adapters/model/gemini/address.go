package gemini

import (
	"net/url"
	"regexp"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

var (
	versioned = regexp.MustCompile(`/v\d+((alpha|beta)\d*)?(/projects/.+)?$`)
	// pastedTooFar matches Google's OpenAI endpoints, and the address of a single method.
	pastedTooFar = regexp.MustCompile(`(/openai|/openapi|:\w*([gG]enerateContent|[eE]mbedContents?|predict))/?(\?|$)`)
)

func checkAddress(c *definition.Check, base, example, name string) {
	if base != "" {
		wire.CheckBaseURL(c.At("base_url"), base, example, "")
	}
	if pastedTooFar.MatchString(base) {
		c.At("base_url").Errorf("must end at the API's version or before it, as %s does", example)
	}
	if strings.Contains(name, "..") || strings.ContainsAny(name, ": ") {
		c.At("model").Errorf("must be a model's id, such as gemini-2.5-flash")
	}
}

const streamMethod = "streamGenerateContent"

// methodFor returns the method that answers req.
func methodFor(req model.Request) string {
	if req.OnText != nil {
		return streamMethod
	}
	return "generateContent"
}

// A route is what a service puts between its address and a model's name.
type route struct {
	version string
	// project and publisher are Vertex's. Each begins with a slash, unless it is empty.
	project, publisher string
}

// endpoint returns the address of one of the model's methods. It adds only what neither base nor
// name already holds, since people paste both at any length.
func (r route) endpoint(base, name, method string) (*url.URL, error) {
	u, err := wire.Endpoint(base, "")
	if err != nil {
		return nil, err
	}
	path := strings.TrimSuffix(strings.TrimSuffix(u.Path, "/models"), "/publishers/google")
	if !versioned.MatchString(path) {
		path += "/" + r.version
	}
	if strings.HasPrefix(name, "projects/") {
		path, _, _ = strings.Cut(path, "/projects/")
	} else if !strings.Contains(path, "/projects/") {
		path += r.project
	}
	if id := strings.TrimPrefix(strings.TrimPrefix(name, "models/"), "google/"); strings.Contains(id, "/") {
		path += "/" + name
	} else {
		path += r.publisher + "/models/" + id
	}
	if u.Path = path + ":" + method; method == streamMethod {
		u.RawQuery = strings.TrimPrefix(u.RawQuery+"&alt=sse", "&")
	}
	return u, nil
}
