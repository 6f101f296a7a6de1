package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

type triggerState struct {
	Type, Path, Problem string
	Next                []time.Time
	LastRun             *apptest.Run `json:"last_run"`
	Skipped             struct{ Reason string }
}

func triggerOf(c *apptest.Client, flow string) triggerState {
	return apptest.Decode[triggerState](c.Do("GET /api/v1/flows/"+flow+"/trigger", nil))
}

// scheduled defines a flow whose output is the time that it was due.
func scheduled(name, cron string, fields ...string) string {
	return triggered(name, fmt.Sprintf(`type: schedule, cron: %q, input: "{{metadata.scheduled_at}}", %s`, cron, strings.Join(fields, ", ")), "type: say")
}

// runsOf lists a flow's runs, oldest first.
func runsOf(c *apptest.Client, flow string) []apptest.Run {
	runs := apptest.All[apptest.Run](c, "/api/v1/runs?")
	slices.Reverse(runs)
	return slices.DeleteFunc(runs, func(r apptest.Run) bool { return !strings.HasPrefix(r.Target, "flow/"+flow+"@") })
}

// moreRuns waits until a flow has n more runs than now.
func moreRuns(t *testing.T, c *apptest.Client, flow string, n int) {
	t.Helper()
	n += len(runsOf(c, flow))
	apptest.Eventually(t, "runs of "+flow, func() bool {
		time.Sleep(50 * time.Millisecond)
		return len(runsOf(c, flow)) >= n
	})
}

// dueTimes returns the time that each run of a scheduled flow was due, and checks that none had two runs.
func dueTimes(t *testing.T, c *apptest.Client, flow string) (times []time.Time) {
	t.Helper()
	for _, run := range runsOf(c, flow) {
		due, err := time.Parse(time.RFC3339, c.Await(run.ID).Text())
		if must(t, err); slices.ContainsFunc(times, due.Equal) {
			t.Errorf("%s ran twice for %v", flow, due)
		}
		times = append(times, due.UTC())
	}
	return times
}

// soon returns a time a few seconds off, and an expression that is due then and not again for a year.
func soon() (time.Time, string) {
	at := time.Now().UTC().Add(6 * time.Second).Truncate(time.Second)
	return at, at.Format("5 4 15 2 1 *")
}

func awaitSkip(t *testing.T, c *apptest.Client, flow, reason string) {
	t.Helper()
	apptest.Eventually(t, "a skip of "+flow, func() bool { return strings.Contains(triggerOf(c, flow).Skipped.Reason, reason) })
}

func TestScheduleFollowsItsDefinition(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node, began := apptest.Start(t, db), time.Now()
		node.Apply(scheduled("witness", "@every 1s") + scheduled("changed", "0 9 1 1 *", "timezone: Asia/Tokyo") + scheduled("deleted", "* * * * * *"))
		state := triggerOf(node.Client, "changed")
		equal(t, "the times shown", len(state.Next), 5)
		contains(t, state.Next[0].Format(time.RFC3339), "-01-01T09:00:00+09:00")

		at, cron := soon()
		for i := 0; i == 0 || time.Now().Before(at.Add(time.Second)); i++ { // republished before, at and after its time
			node.Apply(scheduled("changed", cron, fmt.Sprintf("metadata: {edit: %d}", i)))
			time.Sleep(200 * time.Millisecond)
		}
		apptest.Eventually(t, "its run", func() bool { return triggerOf(node.Client, "changed").LastRun != nil })
		moreRuns(t, node.Client, "deleted", 1)
		node.Do("DELETE /api/v1/definitions/flow/deleted", nil).OK()
		before := len(runsOf(node.Client, "deleted"))
		moreRuns(t, node.Client, "witness", 3)
		equal(t, "the runs of a deleted flow", len(runsOf(node.Client, "deleted")), before)
		equal(t, "the due times", dueTimes(t, node.Client, "changed"), []time.Time{at})
		equal(t, "it ran for the past", dueTimes(t, node.Client, "witness")[0].Before(began), false)
	})
}

func TestScheduleGivesItsValues(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		node.Apply(triggered("a", `type: schedule, cron: "@every 1s", input: {n: 12345678901234567890}, variables: {shop: north}, metadata: {team: ops}`,
			`type: set, input: "{{input}} {{variables.shop}} {{metadata.team}}"`, "variables: {shop: {type: string}}"))
		moreRuns(t, node.Client, "a", 1)
		answered(t, node.Await(runsOf(node.Client, "a")[0].ID), `{"n":12345678901234567890} north ops`)
	})
}

func TestScheduleAfterACrash(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		p := apptest.Spawn(t, db)
		p.Apply(scheduled("often", "@every 1s", "overlap: allow"))
		moreRuns(t, p.Client, "often", 1)
		at, cron := soon()
		p.Apply(scheduled("once", cron) + scheduled("skips", cron, "missed: skip", "grace: 1ms"))
		p.Kill()
		down := time.Now()
		time.Sleep(time.Until(at.Add(100 * time.Millisecond)))
		up := time.Now()
		p.Start()

		awaitSkip(t, p.Client, "skips", "missed")
		awaitSkip(t, p.Client, "often", "stands for it")
		apptest.Eventually(t, "the catch-up", func() bool { return triggerOf(p.Client, "once").LastRun != nil })
		p.Kill()
		p.Start()
		moreRuns(t, p.Client, "often", 2)
		equal(t, "the catch-up's due time", dueTimes(t, p.Client, "once"), []time.Time{at})
		equal(t, "the runs that skip", len(runsOf(p.Client, "skips")), 0)
		missed := slices.DeleteFunc(dueTimes(t, p.Client, "often"), func(due time.Time) bool { return due.Before(down) || due.After(up) })
		if len(missed) > 1 {
			t.Errorf("more than one run catches up: %v", missed)
		}
	})
}

func TestScheduleInAPausedProject(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		node.Do("PUT /api/v1/pause", object{"paused": true}).OK()
		at, cron := soon()
		node.Apply(scheduled("once", cron) + scheduled("skips", cron, "missed: skip"))
		awaitSkip(t, node.Client, "skips", "paused")
		contains(t, triggerOf(node.Client, "once").Problem, "paused")
		equal(t, "the runs", len(node.Runs()), 0)

		node.Do("PUT /api/v1/pause", object{"paused": false}).OK()
		apptest.Eventually(t, "the catch-up", func() bool { return triggerOf(node.Client, "once").LastRun != nil })
		equal(t, "the due times", dueTimes(t, node.Client, "once"), []time.Time{at})
		equal(t, "the runs", len(node.Runs()), 1)
	})
}

func TestScheduleOverlaps(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		const waits = "type: wait, event: go"
		node.Apply(triggered("skips", `type: schedule, cron: "@every 1s"`, waits) +
			triggered("allows", `type: schedule, cron: "@every 1s", overlap: allow`, waits) +
			triggered("queues", `type: schedule, cron: "@every 1s", overlap: queue`, waits))
		awaitSkip(t, node.Client, "skips", "had not ended")
		apptest.Eventually(t, "a queued run", func() bool { return strings.Contains(triggerOf(node.Client, "queues").Problem, "starts once") })
		moreRuns(t, node.Client, "allows", 3)
		for _, flow := range []string{"skips", "queues"} {
			runs := runsOf(node.Client, flow)
			equal(t, "the runs that "+flow+" has", len(runs), 1)
			node.Cancel(runs[0].ID)
			apptest.Eventually(t, "the next run", func() bool { return len(runsOf(node.Client, flow)) == 2 })
		}
		contains(t, triggerOf(node.Client, "queues").Skipped.Reason, "stands for it")
	})
}

func TestScheduleFiresOnceOnTwoNodes(t *testing.T) {
	t.Parallel()
	db := apptest.Postgres(t)
	first := apptest.Start(t, db)
	first.Apply(scheduled("a", "@every 1s", "overlap: allow"))
	second := apptest.Start(t, apptest.Database{Dir: t.TempDir(), URL: db.URL}) // whose spare job races the first's
	moreRuns(t, second.Client, "a", 4)
	first.Stop()
	moreRuns(t, second.Client, "a", 2)
	dueTimes(t, second.Client, "a")
}

func TestScheduleIsChecked(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t))
	for flow, cause := range map[string]string{
		scheduled("a", "0 9 * *"):                           "write minute, hour",
		scheduled("a", "61 9 * * *"):                        "61",
		scheduled("a", "@every 1ms"):                        "trigger.cron",
		scheduled("a", "0 9 30 2 *"):                        "never fires",
		scheduled("a", "TZ=UTC 0 9 * * *"):                  "move that to timezone",
		scheduled("a", "@daily", "timezone: Europe/Lisboa"): "not a known time zone",
		scheduled("a", "@daily", "timezone: Local"):         "not a known time zone",
		triggered("a", `type: schedule, cron: "@daily"`, "type: say", "variables: {shop: {type: string}}"): "variables do not fit",
	} {
		node.Do("POST /api/v1/apply", flow).Refused(http.StatusUnprocessableEntity, cause)
	}
}
