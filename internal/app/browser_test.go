package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
)

// inConsole returns a client that calls as the console does, with a cookie if it has one.
func inConsole(c *apptest.Client, cookie *http.Cookie) *apptest.Client {
	c = c.With("Authorization", "").With("Beadle-Console", "1")
	if cookie != nil {
		c = c.With("Cookie", cookie.Name+"="+cookie.Value)
	}
	return c
}

func cookieOf(t *testing.T, resp apptest.Response) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(resp.OK().Header.Get("Set-Cookie"))
	if err != nil || strings.Contains(resp.Body, "token") {
		t.Fatalf("%v\nwant a cookie, and no token in the body: %v", resp, err)
	}
	return cookie
}

// ownersCookie makes an owner, and signs them in at the console.
func ownersCookie(t *testing.T, node *apptest.Node) *http.Cookie {
	t.Helper()
	newMember(node, "owner@example.com", "owner")
	return cookieOf(t, signIn(inConsole(node.Client, nil), "owner@example.com", password))
}

func servedAt(address string) func(*cli.ServeOptions) {
	return func(o *cli.ServeOptions) { o.PublicURL = address }
}

func TestACookieSession(t *testing.T) {
	onTwoNodes(t, func(t *testing.T, a, b *apptest.Node) {
		cookie := ownersCookie(t, a)
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure || cookie.Path != "/" {
			t.Errorf("the cookie is %s", cookie)
		}
		browser := inConsole(b.Client, cookie)
		same(t, "the user", me(browser).User.Email, "owner@example.com")
		same(t, "caching", browser.Do("GET /api/v1/keys", nil).OK().Header.Get("Cache-Control"), "no-store")
		same(t, "the user behind a proxy's own sign-in", me(browser.With("Authorization", "Basic dTpw")).User.Email, "owner@example.com")
		same(t, "the caller with a key too", me(browser.As(apptest.AdminKey)).Name, "admin")
		same(t, "the cookie outside the console", signIn(a.Client, "owner@example.com", password).OK().Header.Get("Set-Cookie"), "")

		cleared := cookieOf(t, browser.Do("DELETE /api/v1/sessions/current", nil))
		if cleared.Name != cookie.Name || cleared.MaxAge >= 0 {
			t.Errorf("signing out left %s", cleared)
		}
		browser.Do("GET /api/v1/me", nil).Refused(401, "ended")
		inConsole(a.Client, nil).Do("GET /api/v1/me", nil).Refused(401, "not signed in")
	})
}

func TestTheCookieCountsOnlyForTheConsole(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t), servedAt("http://Beadle.invalid:80"))
	browser := inConsole(node.Client, ownersCookie(t, node))
	pause := func(c *apptest.Client) apptest.Response { return c.Do("PUT /api/v1/pause", object{"paused": true}) }

	same(t, "the status at another door", browser.Do("GET /v1/models", nil).Status, 401)
	browser.With("Beadle-Console", "").Do("GET /api/v1/me", nil).Refused(401)
	pause(browser.With("Beadle-Console", "")).Refused(401)
	for _, foreign := range []*apptest.Client{
		browser.With("Sec-Fetch-Site", "cross-site"), browser.With("Sec-Fetch-Site", "same-site"), browser.With("Origin", "http://other.invalid"),
	} {
		pause(foreign).Refused(403, "another site")
		signIn(foreign, "owner@example.com", password).Refused(403, "another site")
	}
	asked := browser.With("Origin", "http://other.invalid").With("Access-Control-Request-Method", "PUT").Do("OPTIONS /api/v1/pause", nil)
	same(t, "the leave given", asked.Header.Get("Access-Control-Allow-Origin"), "")
	same(t, "the switch", apptest.Decode[struct{ Paused bool }](browser.Do("GET /api/v1/pause", nil)).Paused, false)

	pause(browser.With("Sec-Fetch-Site", "same-origin")).OK()
	pause(browser.With("Origin", node.URL)).OK()
	pause(browser.With("Origin", "http://beadle.invalid")).OK()
}

func TestEachServerHasItsOwnCookie(t *testing.T) {
	t.Parallel()
	names := map[string]bool{}
	for _, c := range []struct{ address, want string }{
		{"", "beadle / false"}, {"", "beadle / false"},
		{"https://beadle.invalid", "__Host-beadle / true"}, {"https://beadle.invalid/team/", "__Secure-beadle /team/ true"},
	} {
		node := apptest.Start(t, apptest.SQLite(t), servedAt(c.address))
		cookie := ownersCookie(t, node)
		names[cookie.Name] = true
		same(t, "the cookie at "+c.address, fmt.Sprint(cookie.Name[:strings.LastIndex(cookie.Name, "-")], " ", cookie.Path, " ", cookie.Secure), c.want)
		overTLS := inConsole(node.Client, nil).With("Sec-Fetch-Site", "same-origin").With("Origin", "https://beadle.invalid")
		same(t, "Secure behind HTTPS", cookieOf(t, signIn(overTLS, "owner@example.com", password)).Secure, true)
	}
	same(t, "the number of names", len(names), 4)
}

func TestAnInvitationIsALink(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t), servedAt("https://beadle.invalid/team"))
	invitation := invite(node.Client, "guest@example.com", "builder")
	same(t, "the link", invitation.Link, "https://beadle.invalid/team/join#"+invitation.Token)
	lookUp := func(token string) apptest.Response {
		return inConsole(node.Client, nil).Do("POST /team/api/v1/invitations/look-up", object{"invitation": token})
	}
	same(t, "the offer", apptest.Decode[object](lookUp(invitation.Token)),
		object{"email": "guest@example.com", "project": "default", "role": "builder", "has_account": false})
	cookie := cookieOf(t, signUp(inConsole(node.Client, nil), invitation.Token))
	same(t, "the project", me(inConsole(node.Client, cookie)).Project, "default")
	lookUp(invitation.Token).Refused(404, "used")
	second := invite(newProject(node, "second"), "guest@example.com", "viewer")
	same(t, "having an account", apptest.Decode[object](lookUp(second.Token))["has_account"], any(true))
}

func TestWhoMayMakeAProject(t *testing.T) {
	onTwoNodes(t, func(t *testing.T, node, _ *apptest.Node) {
		create := func(c *apptest.Client, id string) apptest.Response {
			return c.Do("POST /api/v1/projects", object{"id": id})
		}
		may := func(c *apptest.Client) any {
			return apptest.Decode[object](c.Do("GET /api/v1/me", nil))["create_projects"]
		}
		founder, guest := newMember(node, "owner@example.com", "owner"), newMember(node, "admin@example.com", "admin")
		same(t, "the project", apptest.Decode[object](create(founder, "second")), object{"id": "second", "role": "owner"})
		founder = founder.With("Beadle-Project", "second")
		same(t, "the owner's right", may(founder), any(true))
		create(founder, "third").OK()
		create(founder, "third").Refused(409)

		accept(guest, invite(founder, "admin@example.com", "owner").Token).OK()
		key := holder(node, founder.With("Beadle-Project", "default").Do("POST /api/v1/keys", object{"name": "all", "scopes": []string{"own"}}))
		for _, c := range []*apptest.Client{guest.With("Beadle-Project", "second"), key} {
			same(t, "another's right", may(c), any(false))
			create(c, "fourth").Refused(403, "owner of the project default")
		}
	})
}
