package e2e

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// detours keep a page's examples to the listeners that the test started. Every address in a block is changed before
// the block is used, and [deadEnd] catches what is dialled without being named.
type detours struct {
	// swaps are pairs of the page's text and what is used in its place, the latest first.
	swaps []string
	// vendors has stand-ins by the type of definition that calls them.
	vendors map[string]string
	// known are the addresses that swaps bring, and anywhere is where all others lead.
	known    map[string]bool
	anywhere string
}

var (
	namedAddress = regexp.MustCompile(`\b([a-z][a-z0-9]*)://[^\s"'/?,]+|\bhost: [^\s,}]+`)
	definedType  = regexp.MustCompile(`(?m)^(?:type|provider): ([\w-]+)`)
)

// addressFields has the types that know their vendor's address, each with the field that replaces it.
var addressFields = map[string]string{
	"aws": "endpoint", "pinecone": "url", "unstructured": "url", "anthropic": "base_url", "azure-speech": "base_url", "deepgram": "base_url",
	"google_sheets": "base_url", "search": "base_url", "slack": "base_url", "telegram": "base_url", "whatsapp": "base_url",
}

// addressless are the types that call only what they name, or what the project's aws connection does.
var addressless = strings.Fields(`agentcore app athena azure-search bedrock browser builtin code custom-speech databricks email fetch files
	folder follow_up graph lambda mcp neo4j neptune notify nova-act odata openai-compatible opensearch oracle pgvector postgres qbusiness
	reader redshift rest s3 salesforce snowflake sql sqlserver steps task teradata textract time transcribe widget`)

func (d *detours) swap(pairs ...string) {
	d.swaps = slices.Concat(pairs, d.swaps)
	for pair := range slices.Chunk(pairs, 2) {
		for _, address := range namedAddress.FindAllString(pair[1], -1) {
			d.known[address] = true
		}
	}
}

func (d *detours) divert(t *testing.T, block string) string {
	t.Helper()
	block = namedAddress.ReplaceAllStringFunc(strings.NewReplacer(d.swaps...).Replace(block), func(address string) string {
		if d.known[address] || strings.HasPrefix(address, "s3://") { // a bucket's name
			return address
		} else if !strings.HasPrefix(address, "http") {
			t.Fatalf("nothing stands in for %s", address)
		}
		return d.anywhere
	})
	definitions := strings.SplitAfter(block, "---\n")
	for i, yaml := range definitions {
		if m := definedType.FindStringSubmatch(yaml); m == nil || slices.Contains(addressless, m[1]) {
			continue
		} else if field := addressFields[m[1]]; field != "" {
			definitions[i] = field + ": " + cmp.Or(d.vendors[m[1]], d.anywhere) + "\n" + yaml
		} else {
			t.Fatalf("the type %s may call its vendor; add it to addressFields or addressless", m[1])
		}
	}
	return strings.Join(definitions, "")
}

// deadEnd returns the environment in which whatever is sent beyond loopback goes to a proxy that fails the test.
func deadEnd(t *testing.T) []string {
	proxy := standIn(t, func(r *http.Request, _ gjson.Result) (int, any) {
		t.Errorf("an example tried to reach %s", r.Host)
		return http.StatusForbidden, ""
	})
	return []string{"BEADLE_PROXY=" + proxy, "HTTPS_PROXY=" + proxy, "HTTP_PROXY=" + proxy, "http_proxy=" + proxy, "NO_PROXY=127.0.0.1", "AWS_EC2_METADATA_DISABLED=true"}
}
