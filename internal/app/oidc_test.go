package app_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"beadle/internal/app"
	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
)

const (
	clientID, clientSecret = "beadle", "the-client-secret"
	// publicURL is only ever compared: the tests take the browser's part, and call the node directly.
	publicURL = "https://beadle.invalid"
)

// provider is an OpenID Connect provider that signs its tokens, and checks the client and PKCE.
type provider struct {
	url    string
	key    *ecdsa.PrivateKey
	down   atomic.Bool
	grants sync.Map // by code
}

type grant struct{ challenge, token string }

func signingKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func newProvider(t *testing.T) *provider {
	p := &provider{key: signingKey(t)}
	discovery := &oidctest.Server{
		Algorithms: []string{oidc.ES256},
		PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "key", Algorithm: oidc.ES256}},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case p.down.Load():
			http.Error(w, "the provider's own words", http.StatusBadGateway)
		case r.URL.Path == "/token":
			p.exchange(w, r)
		default:
			discovery.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	discovery.SetIssuer(p.url)
	return p
}

func (p *provider) exchange(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := r.BasicAuth()
	found, _ := p.grants.LoadAndDelete(r.PostFormValue("code"))
	g, _ := found.(grant)
	w.Header().Set("Content-Type", "application/json")
	if id != clientID || secret != clientSecret || r.PostFormValue("redirect_uri") != publicURL+"/api/v1/oidc/callback" ||
		g.challenge != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(object{"error": "invalid_grant"})
		return
	}
	_ = json.NewEncoder(w).Encode(object{"access_token": "unused", "token_type": "Bearer", "id_token": g.token})
}

func (p *provider) configure(o *cli.ServeOptions) {
	o.OIDCIssuer, o.OIDCClientID, o.OIDCClientSecret, o.PublicURL = p.url, clientID, clientSecret, publicURL+"/"
}

// visit is a browser on its way back from the provider.
type visit struct{ cookie, state, code string }

// visit starts a sign-in at node, and has the provider vouch for claims with a token that key signs.
func (p *provider) visit(t *testing.T, node *apptest.Node, key *ecdsa.PrivateKey, claims object) visit {
	t.Helper()
	return p.visitFrom(t, node, key, claims, "")
}

// navigate asks for a page as a browser does, and follows no redirect.
func navigate(t *testing.T, address, cookie string) *answer {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	req.Header = http.Header{"Accept": {"text/html"}, "Cookie": {cookie}}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return &answer{resp}
}

// answer is a response whose body is closed.
type answer struct{ *http.Response }

// visitFrom is a visit that starts on a page of the console.
func (p *provider) visitFrom(t *testing.T, node *apptest.Node, key *ecdsa.PrivateKey, claims object, page string) visit {
	t.Helper()
	resp := navigate(t, node.URL+"/api/v1/oidc/start?return="+url.QueryEscape(page), "")
	location, _ := url.Parse(resp.Header.Get("Location"))
	asked := location.Query()
	if resp.StatusCode != http.StatusFound || !strings.HasPrefix(location.String(), p.url+"/auth?") ||
		asked.Get("code_challenge_method") != "S256" || asked.Get("scope") != "openid email profile" {
		t.Fatalf("the start answered %s, for %s", resp.Status, location)
	}
	cookie := resp.Cookies()[0]
	if !cookie.HttpOnly || !cookie.Secure || !strings.HasPrefix(cookie.Name, "__Host-") ||
		strings.Contains(location.String(), strings.Split(cookie.Value, ".")[0]) {
		t.Errorf("the cookie %s is not the browser's secret", cookie)
	}
	all := object{
		"iss": p.url, "aud": clientID, "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce"),
		"sub": claims["email"], "email_verified": true,
	}
	maps.Copy(all, claims)
	payload, _ := json.Marshal(all)
	code := rand.Text()
	p.grants.Store(code, grant{asked.Get("code_challenge"), oidctest.SignIDToken(key, "key", oidc.ES256, string(payload))})
	return visit{"other=1; " + cookie.Name + "=" + cookie.Value, asked.Get("state"), code}
}

func (v visit) finish(node *apptest.Node) apptest.Response {
	return node.With("Authorization", "").With("Cookie", v.cookie).
		Do("GET /api/v1/oidc/callback?state="+v.state+"&code="+v.code, nil)
}

func TestOIDCLetsInInvitedAndExistingPeople(t *testing.T) {
	p := newProvider(t)
	onTwoNodes(t, func(t *testing.T, a, b *apptest.Node) {
		enter := func(claims object) apptest.Response { return p.visit(t, a, p.key, claims).finish(b) }
		guest := object{"email": "Guest@example.com", "name": "Guest", "sub": "1", "email_verified": "true"}
		enter(guest).Refused(403, "invitation")
		token := invite(a.Client, "guest@example.com", "builder").Token
		session := holder(a, enter(guest))
		same(t, "the project before accepting", me(session).Project, "")
		accept(session, token).OK()
		same(t, "the project", me(session).Project, "default")
		same(t, "the name", me(session).User.Name, "Guest")

		// The subject names the person, whatever becomes of the email.
		moved := holder(a, enter(object{"sub": "1", "email": "moved@example.com"}))
		same(t, "the account", me(moved).User.Email, "guest@example.com")
		heir := object{"sub": "2", "email": "guest@example.com"}
		enter(heir).Refused(403, "linked to someone else")
		a.Do("PUT /api/v1/users/guest@example.com/password", object{"password": password}).OK()
		enter(heir).OK()

		member := newMember(a, "member@example.com", "admin")
		same(t, "the member", me(holder(a, enter(object{"email": "member@example.com"}))), me(member))
		signIn(a.Client, "member@example.com", password).OK()
	}, p.configure)
}

func TestOIDCShutsOutWhoeverTookTheEmailFirst(t *testing.T) {
	p := newProvider(t)
	onTwoNodes(t, func(t *testing.T, a, b *apptest.Node) {
		const email = "taken@example.com"
		rival := newProject(a, "rival")
		early := holder(a, signUp(rival, invite(rival, email, "admin").Token))
		key := holder(a, early.Do("POST /api/v1/keys", object{"name": "k"}))

		rightful := holder(b, p.visit(t, a, p.key, object{"email": email}).finish(b))
		accept(rightful, invite(a.Client, email, "owner").Token).OK()
		same(t, "verified", me(rightful).User.Verified, true)
		early.Do("GET /api/v1/me", nil).Refused(401)
		signIn(rival, email, password).Refused(401)
		key.With("Beadle-Project", "default").Do("GET /api/v1/runs", nil).Refused(403)

		rightful.Do("PUT /api/v1/me/password", object{"password": "their own password"}).OK()
		signIn(a.Client, email, "their own password").OK()
	}, p.configure)
}

func TestOIDCRefusals(t *testing.T) {
	p := newProvider(t)
	onTwoNodes(t, func(t *testing.T, a, b *apptest.Node) {
		const email = "member@example.com"
		a.Do("POST /api/v1/users", object{"email": email}).OK()
		for _, c := range []struct {
			claim  string
			value  any
			status int
			want   string
		}{
			{"email_verified", false, 403, "not verified"},
			{"email_verified", nil, 403, "not verified"},
			{"email_verified", object{}, 403, "not verified"},
			{"nonce", "another", 401, "not valid"},
			{"aud", "another", 401, "not valid"},
			{"iss", p.url + "/another", 401, "not valid"},
			{"exp", 1, 401, "not valid"},
			{"sub", "", 401, "not valid"},
		} {
			p.visit(t, a, p.key, object{"email": email, c.claim: c.value}).finish(b).Refused(c.status, c.want)
		}
		claims := object{"email": email}
		p.visit(t, a, signingKey(t), claims).finish(b).Refused(401, "not valid")

		mine, other := p.visit(t, a, p.key, claims), p.visit(t, a, p.key, claims)
		visit{"", mine.state, mine.code}.finish(b).Refused(401, "another browser")
		visit{other.cookie, mine.state, mine.code}.finish(b).Refused(401, "another browser")
		visit{mine.cookie, mine.state, other.code}.finish(b).Refused(401, "did not confirm")
		b.Do("GET /api/v1/oidc/callback?error=access_denied", nil).Refused(401, "access_denied")
		same(t, "caching", mine.finish(b).OK().Header.Get("Cache-Control"), "no-store")
		mine.finish(b).Refused(401, "did not confirm")
	}, p.configure)
}

func TestOIDCOutlastsAProviderThatIsDown(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	p.down.Store(true)
	node := apptest.Start(t, apptest.SQLite(t), p.configure)
	node.Do("POST /api/v1/users", object{"email": "member@example.com"}).OK()
	if refusal := node.Do("GET /api/v1/oidc/start", nil).Refused(503, "identity provider"); strings.Contains(refusal.Detail, "own words") {
		t.Errorf("a stranger was told %q", refusal.Detail)
	}
	node.Log.Await("own words")
	p.down.Store(false)
	p.visit(t, node, p.key, object{"email": "member@example.com"}).finish(node).OK()
}

func TestOIDCFromTheConsole(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	node := apptest.Start(t, apptest.SQLite(t), p.configure)
	newMember(node, "member@example.com", "admin")
	const page = "/p/default/runs?status=failed"
	back := func(v visit, more string) *answer {
		return navigate(t, node.URL+"/api/v1/oidc/callback?state="+v.state+"&code="+v.code+more, v.cookie)
	}
	failed := func(resp *answer, page, cause string) {
		t.Helper()
		cookies := resp.Cookies()
		told, _ := url.PathUnescape(cookies[len(cookies)-1].Value)
		if resp.Header.Get("Location") != publicURL+page || !strings.Contains(told, cause) {
			t.Errorf("%s, with %v\nwant %s, with %q", resp.Status, resp.Header, page, cause)
		}
	}

	resp := back(p.visitFrom(t, node, p.key, object{"email": "member@example.com"}, page), "")
	same(t, "where it ends", resp.Header.Get("Location"), publicURL+page)
	same(t, "who it is", me(inConsole(node.Client, resp.Cookies()[1])).User.Email, "member@example.com")

	stranger := object{"email": "stranger@example.com"}
	failed(back(p.visitFrom(t, node, p.key, stranger, "/join"), ""), "/join", "no account here")
	failed(back(p.visitFrom(t, node, p.key, stranger, page), "&error=access_denied"), page, "access_denied")
	failed(back(visit{}, "&error=words+from+a+link"), "/", "too long ago")

	for _, elsewhere := range []string{
		"//other.invalid", "https://other.invalid/", `/\other.invalid`, ".other.invalid", "/api/v1/me",
		"/p/a/../../api/v1/me", "/p/a/%2E./.%2e/neighbour", "/p/a/b/..?c",
	} {
		node.Do("GET /api/v1/oidc/start?return="+url.QueryEscape(elsewhere), nil).Refused(422, "not a page of the console")
	}
}

func TestOIDCFlags(t *testing.T) {
	t.Setenv("BEADLE_OIDC_CLIENT_SECRET", clientSecret)
	open := func(ctx context.Context, o cli.ServeOptions, log *slog.Logger) error {
		same(t, "the secret", o.OIDCClientSecret, clientSecret)
		_, err := app.Open(ctx, o, log)
		return err
	}
	for missing, flags := range map[string][]string{
		"--public-url":     {"--oidc-issuer", publicURL, "--oidc-client-id", clientID},
		"--oidc-client-id": {"--oidc-issuer", publicURL, "--public-url", publicURL},
		"--oidc-issuer":    {"--oidc-client-id", clientID, "--public-url", publicURL},
	} {
		var out strings.Builder
		code := cli.Program{Serve: open, Err: &out}.Run(append([]string{"serve", "--data", t.TempDir(), "--database="}, flags...))
		if code != 1 || !strings.Contains(out.String(), "needs "+missing) {
			t.Errorf("without %s, serve exited with %d: %s", missing, code, &out)
		}
	}
}
