package e2e

import (
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// The walks of the pages on running a server.

const pagesPostgres = "postgres://beadle:PASSWORD@db.example/beadle"

func walkAPI(t *testing.T, p *docPage) {
	p.given(apptest.Clerk)
	p.env = append(p.env, "BEADLE_KEY="+apptest.AdminKey)
	p.sh("curl", `"status":"done"`, `"thread":"t1"`, "You said: Where is order A1?")
	equal(t, "the user's runs", len(apptest.All[apptest.Run](p.Client, "/api/v1/runs?user=u1")), 1)
}

func walkOperations(t *testing.T, p *docPage) {
	p.write("definitions/support.yaml", apptest.Support(apptest.NewModel(t, apptest.Clerk).URL, p.shop.URL))
	p.sh("--open")
	answered(t, p.run("agent/support", "order A1"), "A1 is shipped")
	apptest.Eventually(t, "a browser", func() bool { _, err := os.Stat(p.dir + "/opened"); return err == nil })
	contains(t, p.read("opened"), p.URL+"/setup#")

	p.sh("--public-url")
	p.Do("GET /beadle/api/v1/runs", nil).OK()
	contains(t, p.shell("beadle invite ann@example.com --role viewer --link"), p.shop.URL+"/beadle/join#")
}

func walkPeople(t *testing.T, p *docPage) {
	p.typed = "a long enough password\n"
	p.sh("beadle login")
	contains(t, p.shell("beadle invite list"), "colleague@example.com", "builder")
	equal(t, "who invited", p.Audit("invitation.create")[0].Actor, "user/you@example.com")

	p.answer("/.well-known/openid-configuration", asJSON(object{
		"issuer": p.shop.URL, "authorization_endpoint": p.shop.URL + "/authorize", "token_endpoint": p.shop.URL + "/token", "jwks_uri": p.shop.URL + "/keys",
	}))
	p.sh("--oidc-issuer")
	p.Do("GET /api/v1/oidc/start", nil).OK()
	sent := must2(url.ParseQuery(p.visit("/authorize").Query))(t)
	equal(t, "the sign-in", sent.Get("client_id")+" "+sent.Get("redirect_uri"), "beadle "+p.shop.URL+"/api/v1/oidc/callback")
}

func walkMonitoring(t *testing.T, p *docPage) {
	p.given(apptest.Clerk)
	p.env = append(p.env, "OTEL_BSP_SCHEDULE_DELAY=10")
	p.sh("OTEL_EXPORTER")
	answered(t, p.run("agent/support", "order A1"), "A1 is shipped")
	apptest.Eventually(t, "the run's span", func() bool { return strings.Contains(p.visit("/v1/traces").Body, "invoke_agent support") })

	p.Apply(drawn("yearly", "tell: {type: say}", "start tell end", "trigger: {type: schedule, cron: '@yearly'}")) // so that there is a job to count
	metrics := p.As(scrapersKey).Do("GET /metrics", nil).OK().Body
	for _, name := range regexp.MustCompile(`beadle_\w+`).FindAllString(p.take("alert: "), -1) {
		contains(t, metrics, "# TYPE "+name+" ")
	}
}

func walkCluster(t *testing.T, p *docPage) {
	database := apptest.BlankPostgres(t).URL
	p.swap(pagesPostgres, database)
	p.sh("BEADLE_DATABASE")
	p.given(apptest.Clerk)
	answered(t, p.run("agent/support", "order A1"), "A1 is shipped")
	equal(t, "runs in Postgres", apptest.Ask[int](t, database, "SELECT count(*) FROM runs"), 1)
}

func walkData(t *testing.T, p *docPage) {
	p.given(apptest.Clerk)
	old := p.run("agent/support", "order A1", "thread", "t")
	remembers := func() {
		t.Helper()
		concluded(t, p.run("agent/support", "And?", "thread", "t"))
		contains(t, p.model.Last().Body, "A1 is shipped")
	}
	p.swap("postgres://…", "…")
	p.sh("beadle backup")
	p.serve("beadle serve --data new")
	remembers()

	p.stop()
	p.swap("BEADLE_NEW_", "BEADLE_SECRET_KEY=$(cat .beadle/secret.key) BEADLE_NEW_")
	p.sh("rotate-key")
	p.env = append(p.env, "BEADLE_SECRET_KEY="+apptest.ServiceKey)
	age(t, apptest.Database{Dir: p.dir + "/.beadle"}, 31)
	p.serve("beadle serve")
	p.apply("retention")
	p.shell("beadle prune")
	lacks(t, "a trace of 31 days", p.events(old), "shipped")
	remembers()
	p.worked("settings/project")

	database := apptest.BlankPostgres(t).URL
	p.stop()
	p.swap(pagesPostgres, database)
	p.sh("beadle move")
	p.serve("beadle serve --data node --database " + database)
	remembers()
}
