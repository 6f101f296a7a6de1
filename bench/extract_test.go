package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

func seconds(b *testing.B, command ...string) float64 {
	began := time.Now()
	if err := exec.Command(command[0], command[1:]...).Run(); err != nil {
		b.Fatalf("%q: %v", command, err)
	}
	return time.Since(began).Seconds()
}

// extractCost asks for the peak memory while the command waits to print, since the figure that a process
// leaves behind includes its parent's. The text must be more than a pipe holds.
func extractCost(b *testing.B, file string) (seconds, mib float64) {
	cmd, began := exec.Command(apptest.Binary(b), "extract", file), time.Now()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	defer cmd.Wait() //nolint:errcheck // closing the pipe ends it
	defer out.Close()
	if _, err := out.Read(make([]byte, 1)); err != nil {
		b.Fatalf("%s gave no text: %v", file, err)
	}
	return time.Since(began).Seconds(), statusMiB(b, cmd.Process.Pid, "VmHWM")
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
	first := seconds(b, beadle, "extract", files[0]) // a PDF, so it compiles PDFium
	seconds(b, markitdown, files[0])

	var ours, theirs, worst float64
	for _, file := range files {
		our := seconds(b, beadle, "extract", file)
		their := seconds(b, markitdown, file)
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
				return extractCost(b, file)
			}
			read(c.size / 20) // fills the cache
			smallTime, smallMemory := read(c.size / 5)
			largeTime, largeMemory := read(c.size)
			b.ReportMetric(largeTime, "s")
			b.ReportMetric(largeMemory, "MiB")
			atMost(b, "time-growth", largeTime/smallTime, 7.5)
			atMost(b, "memory-growth", largeMemory/smallMemory, 5)
		})
	}
}
