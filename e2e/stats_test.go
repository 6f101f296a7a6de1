package e2e

import (
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/ground/id"
)

type figures struct {
	Runs, Errors int
	Median       float64 `json:"median_ms"`
	P95          float64 `json:"p95_ms"`
	apptest.Usage
}

type stats struct {
	Total   figures
	Buckets []figures
	Targets []struct{ Target string }
}

func (w world) stats(query string) stats {
	return apptest.Decode[stats](w.Do("GET /api/v1/stats?"+query, nil))
}

func TestStatsAndLongScans(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		db.Fill(t, 6000)
		month := "bucket=day&since=" + time.Now().AddDate(0, 0, -30).UTC().Format(time.RFC3339)
		first := w.stats(month)
		equal(t, "the sums that were kept", w.stats(month), first)
		equal(t, "the total", []any{first.Total.Runs, first.Total.Errors, first.Total.Usage},
			[]any{6000, 120, apptest.Usage{Input: 2_400_000, Output: 300_000, Cost: 3.6}})
		equal(t, "buckets and targets", []int{len(first.Buckets), first.Buckets[0].Runs, len(first.Targets)}, []int{31, 0, 11})
		equal(t, "a kind's runs", w.stats(month+"&target=flow").Total.Runs, 8)

		var slow, slowest float64
		for _, run := range apptest.All[struct{ Created, Ended time.Time }](w.Client, "/api/v1/runs?") {
			took := float64(run.Ended.Sub(run.Created).Milliseconds())
			if took > first.Total.Median {
				slow++
			}
			if took > first.Total.P95 {
				slowest++
			}
		}
		if math.Abs(slow/6000-0.5) > 0.02 || math.Abs(slowest/6000-0.05) > 0.01 {
			t.Errorf("%v runs are above the median, and %v above p95", slow, slowest)
		}

		short := apptest.Decode[struct {
			Items []object
			Next  string
		}](w.Do("GET /api/v1/runs?q=A17%3F", nil))
		equal(t, "a search that stops short", []any{len(short.Items), short.Next != ""}, []any{0, true})
		equal(t, "what its later pages find", len(w.listed("q=A17%3F")), 1)
		w.Do("GET /api/v1/stats?since=2001-01-01T00:00:00Z", nil).Refused(http.StatusUnprocessableEntity, "bucket=day")
	})
}

func TestStatsCountARetriedRunOnce(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("f", "p: {type: tool, use: order_status, with: {order: A1}}", "start p end"))
		w.shop.Handle("/orders/A1", http.NotFound)
		run := w.Run(toFlow("f", ""))
		// Only a run that is over a minute old is in the sums that are kept, so these stand for those.
		hour := id.Hour(run.ID)
		db.Script(t, fmt.Sprintf(`INSERT INTO tallies VALUES ('default', %d, 1, CAST('{"next":"%s","targets":{"flow/f":{"r":1,"e":1}}}' AS :BYTES))`,
			hour, id.First("run", time.Unix((hour+1)*3600, 0))))
		counted := func() []int { total := w.stats("").Total; return []int{total.Runs, total.Errors} }
		equal(t, "runs and errors", counted(), []int{1, 1})
		w.shop.Handle("/orders/A1", func(http.ResponseWriter, *http.Request) {})
		equal(t, "the retry", apptest.Decode[apptest.Run](retry(w.Client, run.ID)).Status, "done")
		equal(t, "runs and errors after it", counted(), []int{1, 0})
		equal(t, "entries in the error log", len(errorLog(w.Client)), 1)
	})
}
