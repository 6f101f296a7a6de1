// Package tenfold times each feature of the real binary through each of its interfaces, at a usual size and at ten times that.
//
//	scripts/test ./bench/tenfold -run - -bench . -benchtime 1x -timeout 1h
package tenfold

import (
	"slices"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

const (
	// mostGrowth leaves room for noise above the tenfold.
	mostGrowth = 15
	// instant is the time below which noise outweighs any growth.
	instant = 5 * time.Millisecond
)

// feature readies a server for work of some size, and returns the ways to ask for that work.
type feature struct {
	name  string
	usual int
	ready func(s *stage, n int) []way
}

// way is a piece of work through one interface. It gives a text that must hold want.
type way struct {
	name, want string
	do         func() string
	// once marks work that cannot be repeated.
	once bool
}

// took gives the least of three times, or of fewer if they are long.
func (w way) took(b *testing.B) time.Duration {
	var times []time.Duration
	for len(times) == 0 || len(times) < 3 && !w.once && times[0] < time.Second {
		began := time.Now()
		got := w.do()
		if times = append(times, time.Since(began)); !strings.Contains(got, w.want) {
			b.Fatalf("%s gave no %.100q in %d bytes: %.600s", w.name, w.want, len(got), got)
		}
	}
	return slices.Min(times)
}

func (f feature) measure(b *testing.B, database func(testing.TB) apptest.Database) {
	usual := map[string]time.Duration{}
	for _, n := range []int{f.usual, 10 * f.usual} {
		s := newStage(b, database(b))
		for _, w := range f.ready(s, n) {
			took := w.took(b)
			if n == f.usual {
				usual[w.name] = took
				continue
			}
			b.ReportMetric(usual[w.name].Seconds()*1000, w.name+"-ms")
			b.ReportMetric(took.Seconds()*1000, w.name+"-ms×10")
			if took > mostGrowth*max(usual[w.name], instant) {
				b.Errorf("%s took %v, and %v at ten times the size; the target is at most %d×", w.name, usual[w.name], took, mostGrowth)
			}
		}
		s.Kill()
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTenfold(b *testing.B) {
	for _, f := range slices.Concat(turns, flows, definitions, tools, bulk, upkeep) {
		b.Run("sqlite/"+f.name, func(b *testing.B) { f.measure(b, apptest.SQLite) })
		b.Run("postgres/"+f.name, func(b *testing.B) { f.measure(b, apptest.Postgres) })
	}
}
