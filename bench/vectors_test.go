package bench

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/ground/db"
	"beadle/internal/ground/index"
)

const (
	dimensions = 384
	// heldOut is how many of the sentences are queries, and so not in the base.
	heldOut = 50
)

var library = index.Base{Project: "default", Name: "library"}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// embedded returns one of the files that testdata/embed.py makes, or skips the benchmark.
func embedded(b *testing.B, name string) []byte {
	folder := os.Getenv("BEADLE_BENCH_VECTORS")
	data, err := os.ReadFile(filepath.Join(folder, name))
	if folder == "" || err != nil {
		b.Skipf("BEADLE_BENCH_VECTORS does not name a folder with %s; testdata/embed.py makes one", name)
	}
	return data
}

func readVectors(b *testing.B, name string) [][]float32 {
	data := embedded(b, name)
	numbers := make([]float32, len(data)/4/dimensions*dimensions)
	_, err := binary.Decode(data, binary.LittleEndian, numbers)
	check(b, err)
	return slices.Collect(slices.Chunk(numbers, dimensions))
}

// sentences are real embeddings, some held out as queries.
type sentences struct{ queries, stored [][]float32 }

func readSentences(b *testing.B) sentences {
	all := readVectors(b, "sentences.f32")
	if len(all) < heldOut+100_000 {
		b.Skipf("only %d sentences are embedded; let testdata/embed.py run for longer", len(all))
	}
	return sentences{all[:heldOut], all[heldOut:]}
}

// vector returns a real embedding while they last, and then blends of two, no two alike.
func (s sentences) vector(i int) []float32 {
	round, n := i/len(s.stored), len(s.stored)
	if round == 0 {
		return s.stored[i]
	}
	blend := slices.Clone(s.stored[i%n])
	var squares float32
	for d, f := range s.stored[(i+round)%n] {
		blend[d] += f
		squares += blend[d] * blend[d]
	}
	for d := range blend {
		blend[d] /= float32(math.Sqrt(float64(squares)))
	}
	return blend
}

func openDatabase(b *testing.B, where apptest.Database) *db.DB {
	d, err := db.Open(b.Context(), where.Dir, where.URL, slog.New(slog.DiscardHandler))
	check(b, err)
	b.Cleanup(func() { check(b, d.Close()) })
	return d
}

// fill writes n documents, a thousand at a time, and returns how many that was a second.
func fill(b *testing.B, x *index.Index, base index.Base, n int, document func(i int) index.Document) float64 {
	began := time.Now()
	for start := 0; start < n; start += 1000 {
		var put []index.Document
		for i := start; i < min(start+1000, n); i++ {
			put = append(put, document(i))
		}
		check(b, x.Write(b.Context(), base, put, nil, nil))
	}
	return float64(n) / time.Since(began).Seconds()
}

// medianMillis times each call once for each query. They take turns, so that a busy machine slows all alike.
func medianMillis(queries int, calls ...func(i int)) (medians []float64) {
	times := make([][]float64, len(calls))
	for i := range queries {
		for c, call := range calls {
			began := time.Now()
			call(i)
			times[c] = append(times[c], micros(time.Since(began))/1000)
		}
	}
	for _, t := range times {
		medians = append(medians, median(t))
	}
	return medians
}

func median(numbers []float64) float64 {
	return slices.Sorted(slices.Values(numbers))[len(numbers)/2]
}

func atLeast(b *testing.B, unit string, got, target float64) {
	b.Helper()
	if b.ReportMetric(got, unit); got < target {
		b.Errorf("%s is %.3f; the target is at least %.3f", unit, got, target)
	}
}

func liveMiB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// scanExactly has sqlite-vec search the first n vectors. It returns its median time and each query's nearest.
func scanExactly(b *testing.B, s sentences, n int) (millis float64, nearest [][]int) {
	python := cmp.Or(os.Getenv("BEADLE_BENCH_PYTHON"), "python3")
	if exec.CommandContext(b.Context(), python, "-c", "import apsw, sqlite_vec").Run() != nil {
		b.Skip("BEADLE_BENCH_PYTHON does not name a Python with the packages sqlite-vec and apsw")
	}
	folder := b.TempDir()
	queries, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(s.queries...))
	check(b, os.WriteFile(filepath.Join(folder, "queries"), queries, 0o600))
	scan := exec.CommandContext(b.Context(), python, "testdata/sqlite_vec_scan.py", filepath.Join(folder, "db"), filepath.Join(folder, "queries"))
	scan.Stderr = os.Stderr
	input, err := scan.StdinPipe()
	check(b, err)
	go func() {
		defer input.Close()
		buffered := bufio.NewWriter(input)
		defer buffered.Flush()
		for i := range n {
			if binary.Write(buffered, binary.LittleEndian, s.vector(i)) != nil {
				return // the script has failed, and says why
			}
		}
	}()
	output, err := scan.Output()
	check(b, err)
	check(b, os.Remove(filepath.Join(folder, "db")))
	var results []struct {
		Seconds float64
		Nearest []int
	}
	check(b, json.Unmarshal(output, &results))
	var times []float64
	for _, r := range results {
		times, nearest = append(times, 1000*r.Seconds), append(nearest, r.Nearest)
	}
	return median(times), nearest
}

// BenchmarkVectors compares a whole vector search with sqlite-vec's exact scan. Each chunk is a document with
// its own metadata and tag, which is the worst case for memory.
func BenchmarkVectors(b *testing.B) {
	s := readSentences(b)
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			exactMillis, nearest := scanExactly(b, s, n)
			eachDatabase(b, func(b *testing.B, where apptest.Database) {
				x := index.New(openDatabase(b, where))
				fill(b, x, library, n, func(i int) index.Document {
					return index.Document{
						Key: strconv.Itoa(i), Tags: []string{fmt.Sprint("team:", i%100)}, Metadata: fmt.Appendf(nil, `{"row": %d}`, i),
						Space: "minilm", Chunks: []index.Chunk{{Vector: s.vector(i)}},
					}
				})
				if where.URL != "" {
					apptest.Exec(b, where.URL, "VACUUM ANALYZE") // or the server would do it while the searches are timed
				}
				found := 0
				search := func(i int) {
					hits, err := x.Search(b.Context(), library, index.Query{Vector: s.queries[i], Space: "minilm", TopK: 10, VectorWeight: 1})
					check(b, err)
					for _, h := range hits {
						if row, _ := strconv.Atoi(h.Key); slices.Contains(nearest[i], row) {
							found++
						}
					}
				}
				before := liveMiB()
				b.ReportMetric(medianMillis(1, search)[0], "first-ms")
				atMost(b, "MiB", liveMiB()-before, 100)
				found = 0
				millis := medianMillis(heldOut, search)[0]
				b.ReportMetric(millis, "ms")
				b.ReportMetric(exactMillis, "sqlite-vec-ms")
				b.ReportMetric(float64(min(n, len(s.stored))), "unblended")
				b.Logf("%.1f ms against sqlite-vec's %.1f, with %d of the %d nearest", millis, exactMillis, found, 10*heldOut)
				atLeast(b, "x-sqlite-vec", exactMillis/millis, 10)
				atLeast(b, "recall@10", float64(found)/(10*heldOut), 0.95)
			})
		})
	}
}
