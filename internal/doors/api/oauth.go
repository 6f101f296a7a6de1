package api

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/doors/console"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/work/grant"
)

// The paths by which an OAuth issuer knows Beadle.
const (
	accountCallback = Prefix + "/oauth/callback"
	ClientDocument  = Prefix + "/oauth/client.json"
)

// ConnectLink leads a person to give Beadle access to their account.
type ConnectLink struct {
	URL     string    `json:"url" doc:"It serves once. Whoever signs in there connects their account, so show it only to that user."`
	Expires time.Time `json:"expires"`
}

func connectLink(link string, err error) (*reply[ConnectLink], error) {
	return answer(ConnectLink{link, time.Now().UTC().Add(grant.LinkLife)}, err)
}

// ClientMetadata is the document that stands for Beadle's registration with an issuer.
type ClientMetadata struct {
	ID            string   `json:"client_id"`
	Name          string   `json:"client_name"`
	RedirectURIs  []string `json:"redirect_uris"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
}

// oauthRoutes serve every kind of account: for MCP servers, apps and stores.
func (s *Server) oauthRoutes() {
	handle(s, call{"GET " + strings.TrimPrefix(accountCallback, Prefix), "finishConnecting", "Finish connecting an account", anyone},
		func(ctx context.Context, _ auth.Caller, in *grant.Return) (*huma.StreamResponse, error) {
			holder, err := s.Grants.Finish(ctx, *in, s.storeAccount)
			if err != nil && in.State == "" { // no issuer has sent it
				return nil, err
			} else if err != nil {
				failure := s.problem(ctx, err)
				return notice(failure.Status, "Not connected", "The reason: "+failure.Detail+". Go back, and connect again."), nil
			}
			return notice(http.StatusOK, "Connected to "+holder.Name, "You can close this window, and go on where you were."), nil
		}, s.answers("text/html", reflect.TypeFor[string]()))
	page := s.api.OpenAPI().Paths[accountCallback].Get.Responses
	page["default"].Content["text/html"] = page["200"].Content["text/html"] // a person is told of a failure too

	handle(s, call{"GET " + strings.TrimPrefix(ClientDocument, Prefix), "getClientMetadata", "Describe Beadle to an OAuth issuer", anyone},
		func(context.Context, auth.Caller, *nothing) (*reply[ClientMetadata], error) {
			if s.Grants.Document == "" {
				return nil, fault.New(fault.NotFound, "this server has no such document, since its --public-url is not https")
			}
			m := grant.Metadata(s.Address.Link("", accountCallback))
			return answer(ClientMetadata{s.Grants.Document, m.ClientName, m.RedirectURIs, m.GrantTypes, m.ResponseTypes, m.TokenEndpointAuthMethod}, nil)
		})
}

// callback is where an issuer sends a person back to.
func (s *Server) callback(e Exchange) string {
	return s.Address.Link(console.Origin(e.r), accountCallback)
}

// notice is a page for someone who may have no way into the console.
func notice(status int, title, text string) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		ctx.SetHeader("Content-Type", "text/html; charset=utf-8")
		ctx.SetHeader("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		ctx.SetStatus(status)
		fmt.Fprintf(ctx.BodyWriter(), `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">`+
			`<meta name="color-scheme" content="light dark"><title>%[1]s</title>`+
			`<main style="font:1rem/1.5 system-ui;max-width:30rem;margin:20vh auto;padding:1rem"><h1>%[1]s</h1><p>%s</p></main></html>`,
			html.EscapeString(title), html.EscapeString(text))
	}}
}
