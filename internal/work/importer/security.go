package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/work/httpcall"
)

const (
	maxSchemes    = 10 // in one requirement
	maxSecretName = 128
)

// authorize meets the first of the operation's security requirements that a step can.
func (b *builder) authorize() {
	var causes []string
	for _, requirement := range cmp.Or(b.own.get("security"), b.root.get("security"), newList()).items {
		if b.work += 10; requirement.size() == 0 || requirement.size() > maxSchemes || b.work > maxWork {
			continue
		}
		fields, cause := b.meet(requirement)
		if cause == "" {
			for key, member := range fields.members() {
				b.step.set(key, member)
			}
			return
		}
		b.secrets, causes = nil, append(causes, cause)
	}
	if causes != nil {
		b.note("has no credentials, because %s; add them by hand", causes[0])
	}
}

// meet returns the fields of a step that meet a requirement, or why none can.
func (b *builder) meet(requirement *value) (fields *value, cause string) {
	fields = newObject()
	for name, scopes := range requirement.members() {
		scheme, _ := b.resolve(cmp.Or(b.root.get("components", "securitySchemes", name), b.root.get("securityDefinitions", name)))
		kind, in, key := strings.ToLower(scheme.text("type")), scheme.text("in"), scheme.text("name")
		if kind == "http" {
			kind = strings.ToLower(scheme.text("scheme"))
		}
		usable := len(key) <= maxKey && httpguts.ValidHeaderFieldName(key) && !httpcall.IsOverride(key) &&
			!slices.Contains(ownHeaders, strings.ToLower(key))
		switch {
		case kind == "apikey" && usable && (in == "header" || in == "query"):
			fields.part(sections[in]).setText(key, b.secret(name))
		case kind == "apikey" && usable && in == "cookie" && fields.get("headers", "Cookie") == nil:
			fields.part("headers").setText("Cookie", key+"="+b.secret(name))
		case fields.get("auth") != nil:
			return nil, "it needs two schemes that cannot be sent together"
		case kind == "basic":
			fields.part("auth").setText("type", "basic").
				setText("username", b.secret(name+" username")).setText("password", b.secret(name+" password"))
		case kind == "oauth2" && b.tokenURL(scheme) != nil:
			fields.set("auth", b.clientCredentials(name, b.tokenURL(scheme), scopes))
		case kind == "bearer", kind == "oauth2", kind == "openidconnect": // a token that was got elsewhere
			fields.part("auth").setText("type", "bearer").setText("token", b.secret(name))
		default:
			return nil, fmt.Sprintf("the security scheme %.60q is missing or not supported", name)
		}
	}
	return fields, ""
}

// tokenURL returns where a scheme grants tokens for client credentials, if it does.
func (b *builder) tokenURL(scheme *value) *url.URL {
	written := scheme.text("flows", "clientCredentials", "tokenUrl")
	if scheme.text("flow") == "application" { // Swagger 2
		written = scheme.text("tokenUrl")
	}
	if written == "" || len(written) > maxAddress {
		return nil
	}
	address, err := b.base.Parse(written)
	if err != nil {
		return nil
	}
	address, _ = parseAddress(address.String())
	return address
}

func (b *builder) clientCredentials(name string, token *url.URL, scopes *value) *value {
	auth := newObject().setText("type", "oauth").setText("token_url", unbrace(token.String())).
		setText("client_id", b.secret(name+" client id", token.Hostname())).
		setText("client_secret", b.secret(name+" client secret", token.Hostname()))
	wanted := newList()
	for _, scope := range scopes.items {
		if b.work++; len(scope.text()) <= maxKey && scope.text() != "" {
			wanted.items = append(wanted.items, newText(prose(scope.text(), maxKey)))
		}
	}
	if wanted.size() > 0 {
		auth.set("scopes", wanted)
	}
	return auth
}

// secret returns the placeholder of a secret that goes to the operation's host and any others. Its name
// begins with those hosts, so that a document cannot name a secret that was stored for another site.
func (b *builder) secret(purpose string, others ...string) string {
	hosts := slices.Compact(append([]string{b.base.Hostname()}, others...))
	name := strings.NewReplacer(".", "_", ":", "_").Replace(strings.Join(hosts, "__"))
	name = strings.ToUpper(name + "__" + cmp.Or(strings.Join(words(purpose), "_"), "key"))
	if len(name) > maxSecretName {
		name = fmt.Sprintf("%.*s_%.16X", maxSecretName-33, name, sha256.Sum256([]byte(name)))
	}
	b.secrets = append(b.secrets, NeededSecret{name, hosts})
	return "{{secrets." + name + "}}"
}
