package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"beadle/internal/apptest"
)

var setupLink = regexp.MustCompile(`http\S+/setup#\S+`)

func setupToken(t *testing.T, p *apptest.Process) string {
	t.Helper()
	apptest.Eventually(t, "the set-up link", func() bool { return setupLink.MatchString(p.Log.String()) })
	token, ok := strings.CutPrefix(setupLink.FindString(p.Log.String()), p.URL+"/setup#")
	if !ok {
		t.Fatalf("the link %s is not to this server", token)
	}
	return token
}

func TestTheSetUpLinkMakesOneOwner(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, db apptest.Database) {
		first := apptest.Spawn(t, db)
		nodes := []*apptest.Process{first, first}
		if db.URL != "" {
			nodes[1] = apptest.Spawn(t, db)
		}
		needed := func() bool { return apptest.Decode[struct{ Needed bool }](first.Do("GET /api/v1/setup", nil)).Needed }
		setUp := func(i int, token, password string) apptest.Response {
			resp, _ := nodes[i%2].With("Authorization", "").Send("POST /api/v1/setup",
				apptest.JSON{"token": token, "email": fmt.Sprintf("owner%d@example.com", i), "password": password})
			return resp
		}
		token := setupToken(t, first)
		for _, wrong := range []string{"", token[1:], setupToken(t, apptest.Spawn(t, apptest.SQLite(t)))} {
			setUp(0, wrong, "a long password").Refused(403, "set-up link is wrong")
		}
		setUp(1, token, "short").Refused(422, "password")
		if !needed() {
			t.Fatal("a refused call ended the set-up")
		}

		statuses := make([]int, 6)
		var wg sync.WaitGroup
		for i := range statuses {
			wg.Go(func() { statuses[i] = setUp(i, token, "a long password").Status })
		}
		wg.Wait()
		slices.Sort(statuses)
		members := apptest.Items[struct{ Role string }](first.Do("GET /api/v1/members", nil))
		if !slices.Equal(statuses, []int{200, 409, 409, 409, 409, 409}) || len(members) != 1 || members[0].Role != "owner" || needed() {
			t.Errorf("the race gave %v, and the members %v", statuses, members)
		}

		first.Kill()
		first.Start()
		apptest.Eventually(t, "the console's link", func() bool { return strings.Contains(first.Log.String(), first.URL+"/ for the console") })
		setUp(8, token, "a long password").Refused(409, "set up already")
	})
}

func TestServeOpensABrowser(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, opener := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(dir, opener), []byte("#!/bin/sh\necho \"$1\" > "+dir+"/opened\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	p := apptest.NewProcess(t, apptest.SQLite(t), "--open")
	p.Env = append(p.Env, "PATH="+dir)
	p.Start()
	want := p.URL + "/setup#" + setupToken(t, p) + "\n"
	apptest.Eventually(t, "the browser to get the link", func() bool {
		opened, _ := os.ReadFile(filepath.Join(dir, "opened"))
		return string(opened) == want
	})
}
