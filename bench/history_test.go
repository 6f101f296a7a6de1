package bench

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/ground/id"
)

var fillDir = flag.String("fill", "", "add a million runs to the SQLite database in this data folder, for the console's benchmark")

func TestFill(t *testing.T) {
	if *fillDir == "" {
		t.Skip("-fill is not given")
	}
	apptest.Database{Dir: *fillDir}.Fill(t, 1_000_000)
}

// BenchmarkMillionRuns times one call of each filter, matching or not, on a million runs. None may take half a second.
func BenchmarkMillionRuns(b *testing.B) {
	eachDatabase(b, func(b *testing.B, db apptest.Database) {
		node := apptest.Start(b, db)
		node.Stop()
		db.Fill(b, 1_000_000)
		if db.URL != "" {
			apptest.Exec(b, db.URL, "VACUUM ANALYZE") // as autovacuum would have
		}
		node = apptest.Start(b, db)
		daysAgo := func(n int) string { return time.Now().AddDate(0, 0, -n).UTC().Format(time.RFC3339) }
		month := "stats?bucket=day&since=" + daysAgo(30)
		began, calls := time.Now(), 1
		for strings.Contains(node.Do("GET /api/v1/"+month, nil).OK().Body, `"partial":true`) {
			calls++
		}
		b.Logf("the first count took %d calls and %s", calls, time.Since(began))

		var report strings.Builder
		var slowest time.Duration
		for _, call := range []string{
			"runs", "runs?status=done", "runs?status=failed", "runs?status=running", "runs?status=waiting", "runs?test=true", "runs?test=false",
			"runs?target=agent/help-a", "runs?target=flow/rare", "runs?target=agent/none", "runs?target=agent", "runs?target=tool",
			"runs?user=user-7", "runs?user=nobody", "runs?thread=thread-7", "runs?thread=none", "runs?parent=none", "runs?until=" + daysAgo(20),
			"runs?status=failed&target=flow/rare", "runs?status=done&target=agent/help-a@9", "runs?q=shipped", "runs?q=nowhere",
			"threads", "threads?cursor=" + id.First("run", time.Now().AddDate(0, 0, -20)),
			"threads?user=user-7&test=false&target=agent/help-h", "threads?user=nobody", "threads?target=tool", "threads?q=nowhere",
			"errors", "stats", month, month + "&target=agent/help-a",
		} {
			var took [7]time.Duration
			for i := range took {
				began := time.Now()
				node.Do("GET /api/v1/"+call, nil).OK()
				took[i] = time.Since(began)
			}
			slices.Sort(took[:])
			slowest = max(slowest, took[len(took)/2])
			report.WriteString("\n" + took[len(took)/2].Round(100*time.Microsecond).String() + "\t" + call)
		}
		b.Log(report.String()) // whole only with -v
		atMost(b, "slowest-ms", micros(slowest)/1000, 500)
	})
}
