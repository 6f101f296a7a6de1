package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

// cost runs a command, and returns its seconds and its peak memory.
func cost(b *testing.B, command ...string) (seconds, memory float64) {
	cmd, began := exec.Command(command[0], command[1:]...), time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%q: %v", command, err)
	}
	return time.Since(began).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

// BenchmarkExtract times whole processes. It leaves out the samples from which markitdown gets no text.
func BenchmarkExtract(b *testing.B) {
	markitdown, err := exec.LookPath("markitdown")
	if err != nil {
		b.Skip("markitdown is not on PATH; pip install 'markitdown[all]'")
	}
	files, _ := filepath.Glob(filepath.Join(documenttest.Samples(b), "*"))
	files = slices.DeleteFunc(files, func(file string) bool {
		return strings.HasSuffix(file, "_scan.pdf") || strings.HasSuffix(file, "-password.pdf") || strings.HasSuffix(file, ".txt")
	})
	beadle := apptest.Binary(b)
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	first, _ := cost(b, beadle, "extract", files[0]) // a PDF, so it compiles PDFium
	cost(b, markitdown, files[0])

	var ours, theirs, worst float64
	for _, file := range files {
		our, _ := cost(b, beadle, "extract", file)
		their, _ := cost(b, markitdown, file)
		b.Logf("%s: %.0f ms against %.0f", filepath.Base(file), 1000*our, 1000*their)
		ours, theirs, worst = ours+our, theirs+their, max(worst, our/their)
	}
	b.ReportMetric(first, "s-first-PDF")
	atMost(b, "time/markitdown", ours/theirs, 0.5)
	atMost(b, "worst-file/markitdown", worst, 0.5)
	atMost(b, "with-compiling/markitdown", (ours+first)/theirs, 0.5)
}

// BenchmarkExtractGrowth reads a file and one of a fifth the size. Five would be exact proportion.
func BenchmarkExtractGrowth(b *testing.B) {
	page := documenttest.Text(72, 740, 10, slices.Repeat([]string{"goods may be sent back within thirty days of their delivery, unused and in their box"}, 50)...)
	for _, c := range []struct {
		name string
		size int
		make func(n int) string
	}{
		{"pages.pdf", 1000, func(n int) string { return documenttest.PDF(slices.Repeat([]string{page}, n)...) }},
		{"rows.xlsx", 100_000, func(n int) string {
			var rows, shared strings.Builder
			for i := range n {
				fmt.Fprintf(&shared, "<si><t>Item %d</t></si>", i)
				fmt.Fprintf(&rows, `<row><c t="s"><v>%d</v></c>%s</row>`, i, strings.Repeat(fmt.Sprintf(`<c><v>%d</v></c><c s="1"><v>%[1]d.5</v></c>`, i), 4))
			}
			return documenttest.XLSX("<sheetData>"+rows.String()+"</sheetData>", shared.String(), `<cellXfs><xf/><xf numFmtId="4"/></cellXfs>`)
		}},
		{"rows.csv", 100_000, func(n int) string { return strings.Repeat("ZX-4471,Tea,12.50,2024-03-15,North,Leeds,1,2,3\n", n) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			read := func(n int) (seconds, memory float64) {
				file := filepath.Join(b.TempDir(), c.name)
				if err := os.WriteFile(file, []byte(c.make(n)), 0o600); err != nil {
					b.Fatal(err)
				}
				return cost(b, apptest.Binary(b), "extract", file)
			}
			read(1) // fills the cache
			smallTime, smallMemory := read(c.size / 5)
			largeTime, largeMemory := read(c.size)
			b.ReportMetric(largeTime, "s")
			b.ReportMetric(largeMemory/1024, "MiB")
			atMost(b, "time-growth", largeTime/smallTime, 7.5)
			atMost(b, "memory-growth", largeMemory/smallMemory, 5)
		})
	}
}
