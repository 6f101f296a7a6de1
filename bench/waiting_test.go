package bench

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

const waitingRuns = 100_000

// asking makes the support agent's tool ask, so that every run waits.
func asking(definitions string) string {
	return strings.Replace(definitions, "tools: [order_status]", "tools: [{use: order_status, approval: ask}]", 1)
}

func makeWaiting(b *testing.B, c *apptest.Client, n int) {
	flood(b, c, n, "waiting", func(int) apptest.JSON { return ask("") })
}

// BenchmarkWaitingMemory measures what 100,000 waiting runs add to the real server's resident memory.
// Both readings follow the same load, so they differ only in how many runs are waiting.
func BenchmarkWaitingMemory(b *testing.B) {
	eachDatabase(b, func(b *testing.B, db apptest.Database) {
		server := apptest.Spawn(b, db)
		server.Apply(asking(apptest.Support(serve(b, apptest.Script(apptest.Clerk)), "https://shop.example")))
		idle := residentMiB(b, server.PID())
		makeWaiting(b, server.Client, 5000)
		before := residentMiB(b, server.PID())
		makeWaiting(b, server.Client, waitingRuns)
		b.ReportMetric(idle, "idle-MiB")
		b.ReportMetric(before, "warm-MiB")
		atMost(b, "added-MiB", residentMiB(b, server.PID())-before, 20)

		server.Kill()
		server.Start()
		began := time.Now()
		oldest := apptest.Items[struct{ ID, Run string }](server.Do("GET /api/v1/approvals?status=pending", nil))[0]
		server.Do("POST /api/v1/approvals/"+oldest.ID, apptest.JSON{"decision": "deny"}).OK()
		if run := server.Await(oldest.Run); run.Status != "done" {
			b.Errorf("the oldest run is %s after its decision", run.Status)
		}
		b.ReportMetric(micros(time.Since(began)), "list+decide+finish-µs")
		atMost(b, "added-after-restart-MiB", residentMiB(b, server.PID())-idle, 20)
	})
}

// BenchmarkWaitingGoroutines counts goroutines in a node before and after 100,000 runs start waiting.
func BenchmarkWaitingGoroutines(b *testing.B) {
	node := apptest.Start(b, apptest.SQLite(b))
	node.Apply(asking(apptest.Support(serve(b, apptest.Script(apptest.Clerk)), "https://shop.example")))
	before := beadlesGoroutines()
	makeWaiting(b, node.Client, waitingRuns)
	time.Sleep(100 * time.Millisecond) // for the last answers' goroutines to return
	atMost(b, "added-goroutines", float64(beadlesGoroutines()-before), 0)
}

// beadlesGoroutines leaves out those of idle connections, which come and go with the load.
func beadlesGoroutines() (n int) {
	stacks := make([]byte, 64<<20)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "beadle/internal/") {
			n++
		}
	}
	return n
}

func residentMiB(b *testing.B, pid int) float64 { return statusMiB(b, pid, "VmRSS") }

func statusMiB(b *testing.B, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("reading a process's memory needs Linux")
	}
	kib, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kib / 1024
}
