package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
)

func (w world) refreshed(t *testing.T) standing {
	t.Helper()
	w.Do("POST "+policies+"/refresh", nil).OK()
	return w.settled(t)
}

func TestFolderIsFollowedAndNeverLeft(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		allowed, outside := t.TempDir(), t.TempDir()
		w := world{Node: apptest.Start(t, db, func(o *cli.ServeOptions) { o.AllowDir = []string{allowed} })}
		first := writeFile(t, allowed, "a.md", "One.")
		must(t, os.Symlink(writeFile(t, outside, "secret.md", "Secret."), filepath.Join(allowed, "link.md")))
		withPolicies(w, fmt.Sprintf("sources: [{type: folder, path: %q, tags: [t]}, {type: folder, path: %q}], refresh: 1s", allowed, outside))
		w.add(object{"name": "uploaded", "text": "Stays."})
		contains(t, strings.Join(w.settled(t).Problems, "\n"), "link.md", "--allow-dir")
		equal(t, "found", w.finds(object{"tags": []string{"t"}}), "a.md")

		must(t, os.Rename(first, filepath.Join(allowed, "b.md")))
		apptest.Eventually(t, "a refresh", func() bool { return w.finds(object{}) == "b.md uploaded" })
		must(t, os.RemoveAll(allowed))
		w.refreshed(t)
		equal(t, "with the folder gone", w.finds(object{}), "b.md uploaded")
	})
}

func site(w world, pages map[string]string) {
	for path, body := range pages {
		w.shop.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			var status int
			if _, err := fmt.Sscan(body, &status); err == nil {
				w.WriteHeader(status)
				return
			}
			within(http.StatusOK, "text/html", "%s")(w, body)
		})
	}
}

func TestSiteIsCrawledWithinBounds(t *testing.T) {
	t.Parallel()
	w, stranger := newWorld(t, apptest.SQLite(t), apptest.Clerk), apptest.NewShop(t)
	page := func(links ...string) string {
		return "<html><body><p>Some words.</p><a href='" + strings.Join(links, "'>a</a> <a href='") + "'>a</a></body></html>"
	}
	site(w, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /docs/private",
		"/docs/":      page("a#top", "a", "private", "gone", "../shop", "logo.png", stranger.URL+"/docs/"),
		"/docs/a":     page("b", "./"), "/docs/b": page("c"), "/docs/gone": "404",
		"/map.xml":  "<sitemapindex><sitemap><loc>" + w.shop.URL + "/more.xml</loc></sitemap></sitemapindex>",
		"/more.xml": "<urlset><url><loc> " + w.shop.URL + "/docs/b </loc></url><url><loc>" + stranger.URL + "/x</loc></url></urlset>",
	})
	finds := func() string { return strings.ReplaceAll(w.finds(object{}), w.shop.URL, "") }
	withPolicies(w, "sources: [{type: site, url: '"+w.shop.URL+"/docs/', max_depth: 2}]")
	equal(t, "problems", w.settled(t).Problems, nil)
	equal(t, "pages", finds(), "/docs/ /docs/a /docs/b")
	equal(t, "requests", len(w.shop.Visits()), 5)

	site(w, map[string]string{"/docs/a": "503"})
	contains(t, w.refreshed(t).Problems[0], "/docs/a", "503")
	equal(t, "after a passing failure", finds(), "/docs/ /docs/a /docs/b")
	site(w, map[string]string{"/docs/a": "410"})
	w.refreshed(t)
	equal(t, "once a page has gone", finds(), "/docs/")

	withPolicies(w, "sources: [{type: sitemap, url: '"+w.shop.URL+"/map.xml'}]")
	w.settled(t)
	equal(t, "from a sitemap", finds(), "/docs/b")
	equal(t, "requests elsewhere", len(stranger.Visits()), 0)

	withPolicies(w, "sources: [{type: site, url: '"+w.shop.URL+"/docs/', max_pages: 1}]")
	contains(t, w.settled(t).Problems[0], "max_pages")
}

func TestSourcesFailClosed(t *testing.T) {
	t.Parallel()
	w, _ := hosted(t, apptest.SQLite(t), "")
	site(w, map[string]string{"/docs/": "<p>Home <a href=hr/>a</a><a href='%2e%2e/out'>b</a><a href=moved>c</a>", "/docs/hr/": "<p>Pay", "/robots.txt": "404"})
	w.shop.Handle("/docs/moved", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	source := func(path, more string) string {
		return fmt.Sprintf("{type: site, url: '%s%s', %s}", w.shop.URL, path, more)
	}
	finds := func(sources ...string) string {
		withPolicies(w, "embedding: vectors, sources: ["+strings.Join(sources, ",")+"]").settled(t)
		return strings.ReplaceAll(w.finds(object{}), w.shop.URL, "")
	}
	equal(t, "where two overlap", finds(source("/docs/", ""), source("/docs/hr/", "acl: [hr]")), "/docs/")
	equal(t, "requests outside", len(w.shop.Visits())-w.shop.Count("/robots.txt")-w.shop.Count("/docs/")-w.shop.Count("/docs/hr/"), 1)

	w.shop.Handle("/docs/", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	contains(t, w.refreshed(t).Problems[0], "redirects to /login")
	contains(t, w.finds(object{}), "/docs/")
	equal(t, "restricted while it cannot be read", finds(source("/docs/", "acl: [staff]")), "")

	w.Do("POST /api/v1/apply", "{kind: knowledge, name: k, sources: [{type: folder, path: /a}, {type: folder, path: /a/hr, acl: [hr]}]}").
		Refused(http.StatusUnprocessableEntity, "would not hold")
}

func TestASiteThatAsksToSignInLosesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	site(w, map[string]string{
		"/": "<p>Home.</p><a href='/a'>a</a>", "/a": "<p>Some words.</p>", "/robots.txt": "404",
		"/users/sign_in": "<p>Your email</p>", "/gate": "<p>Welcome</p><input name=p type='password'>",
	})
	withPolicies(w, "sources: [{type: site, url: '"+w.shop.URL+"/'}]").settled(t)
	for _, gate := range []string{"/users/sign_in", "/gate"} {
		w.shop.Handle("/", http.RedirectHandler(gate, http.StatusFound).ServeHTTP)
		contains(t, strings.Join(w.refreshed(t).Problems, ""), gate, "signing in")
		equal(t, "pages", strings.ReplaceAll(w.finds(object{}), w.shop.URL, ""), "/ /a")
	}
}
