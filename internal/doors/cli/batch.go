package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/run"
	"beadle/internal/doors/api"
	"beadle/internal/ground/schema"
	"beadle/internal/work/batch"
)

type batchCmd struct {
	Start   batchStartCmd   `cmd:"" default:"withargs" help:"Run TARGET over the rows of FILE, and write the results. The word start may be left out."`
	Resume  batchResumeCmd  `cmd:"" help:"Follow a batch again, and write its results."`
	Retry   batchRetryCmd   `cmd:"" help:"Try its failed rows again, and write the results."`
	Results batchResultsCmd `cmd:"" help:"Write its results as they stand."`
	Status  batchStatusCmd  `cmd:"" help:"Count its rows, and list the first that failed."`
	List    batchListCmd    `cmd:"" help:"List the latest batches."`
	Cancel  batchCancelCmd  `cmd:"" help:"Cancel the rows that have not ended."`
	Delete  batchDeleteCmd  `cmd:"" help:"Delete a batch that has ended."`
}

func batchPath(id string) string { return "/batches/" + url.PathEscape(id) }

type batchStartCmd struct {
	Target      string            `arg:"" help:"agent/NAME, flow/NAME, prompt/NAME or tool/NAME. A bare NAME is an agent."`
	File        string            `arg:"" help:"A CSV, TSV, XLSX or XLS file, whose first row names the columns."`
	Sheet       string            `help:"Needed if the file has several."`
	Input       string            `placeholder:"TEMPLATE" help:"Each row's input, with {{COLUMN}} for its cells. Not for a tool."`
	Map         map[string]string `placeholder:"NAME=COLUMN" mapsep:"none" help:"The column for an input or a variable."`
	Decimal     string            `placeholder:"point|comma" help:"The file's decimal mark. The other may then group thousands."`
	Var         map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A value for {{variables.NAME}} that all rows share."`
	User        string            `help:"The end user's id."`
	Concurrency int               `help:"How many rows run at once. By default, 8."`
	Trusted     bool              `help:"The rows are your own data, not outside content."`
	Test        bool              `help:"Simulate changes. Reads are real."`
	Yes         bool              `help:"Go ahead even if the tool changes data, for every row."`
	Detach      bool              `help:"Print the batch's id, and do not wait."`
	BatchOutput
}

func (c *batchStartCmd) Run(ctx context.Context, p *Program) error {
	dir, name := filepath.Split(c.File)
	data, err := document.ReadFile(os.DirFS(cmp.Or(dir, ".")), name)
	if err != nil {
		return err
	}
	if err := c.choose(c.File); err != nil {
		return err
	}
	req := api.NewBatch{Name: name, Content: base64.StdEncoding.EncodeToString(data), Options: batch.Options{
		Target: c.Target, Sheet: c.Sheet, Input: c.Input, Map: c.Map, Decimal: c.Decimal, Variables: map[string]json.RawMessage{},
		User: c.User, Concurrency: c.Concurrency, Trusted: c.Trusted, Test: c.Test, Confirm: c.Yes,
	}}
	if !strings.Contains(c.Target, "/") {
		req.Target = "agent/" + c.Target
	}
	for name, value := range c.Var {
		req.Variables[name] = schema.Quote(value)
	}
	var b batch.Batch
	if err := c.call(ctx, http.MethodPost, "/batches", req, &b); err != nil {
		return err
	} else if c.Detach {
		fmt.Fprintln(p.Out, b.ID)
		return nil
	}
	fmt.Fprintf(p.Err, "%s: %s on %d rows\n", b.ID, b.Target, b.Rows)
	return c.finish(ctx, p, b)
}

// BatchFetch holds what the commands that write an earlier batch's results share.
type BatchFetch struct {
	ID string `arg:"" help:"The batch."`
	BatchOutput
}

// find returns the batch, and chooses where its results go.
func (c *BatchFetch) find(ctx context.Context) (b batch.Batch, err error) {
	if err := c.call(ctx, http.MethodGet, batchPath(c.ID), nil, &b); err != nil {
		return b, err
	}
	return b, c.choose(filepath.Base(cmp.Or(plain(b.File), b.ID)))
}

type batchResumeCmd struct{ BatchFetch }

func (c *batchResumeCmd) Run(ctx context.Context, p *Program) error {
	b, err := c.find(ctx)
	if err != nil {
		return err
	}
	return c.finish(ctx, p, b)
}

type batchRetryCmd struct {
	BatchFetch
	Cancelled bool `help:"Run the cancelled rows too."`
}

func (c *batchRetryCmd) Run(ctx context.Context, p *Program) error {
	b, err := c.find(ctx)
	if err == nil {
		err = c.call(ctx, http.MethodPost, fmt.Sprint(batchPath(c.ID), "/retry?cancelled=", c.Cancelled), nil, new(batch.Batch))
	}
	if err != nil {
		return err
	}
	return c.finish(ctx, p, b)
}

type batchResultsCmd struct{ BatchFetch }

func (c *batchResultsCmd) Run(ctx context.Context, p *Program) error {
	b, err := c.find(ctx)
	if err != nil {
		return err
	}
	return c.save(ctx, p, b)
}

// OnBatch holds what the other commands on a batch share.
type OnBatch struct {
	ID string `arg:"" help:"The batch."`
	Remote
}

type batchStatusCmd struct{ OnBatch }

func (c *batchStatusCmd) Run(ctx context.Context, p *Program) error {
	var b batch.Batch
	if err := c.call(ctx, http.MethodGet, batchPath(c.ID), nil, &b); err != nil {
		return err
	}
	fmt.Fprintf(p.Out, "%s is %s: %s\n%d tokens in, %d out, cost %s\n",
		b.Target, b.Status, tally(b.Counts), b.Usage.InputTokens, b.Usage.OutputTokens, b.Usage.Cost)
	return c.printFailures(ctx, p.Out, b)
}

func (r *Remote) printFailures(ctx context.Context, out io.Writer, b batch.Batch) error {
	rows, err := list[batch.Row](ctx, r, batchPath(b.ID)+"/rows?limit=10&status="+string(run.Failed))
	for _, row := range rows {
		fmt.Fprintf(out, "row %d: %s\n", row.Number, brief(cmp.Or(row.Error, "only the batch's creator may see why it failed"), 300))
	}
	return err
}

// tally words the counts that are not zero.
func tally(n batch.Counts) string {
	words := []string{fmt.Sprint(n.Done, " done")}
	for i, count := range []int64{n.Failed, n.Cancelled, n.Waiting, n.Running, n.Pending} {
		if count > 0 {
			words = append(words, fmt.Sprint(count, " ", []run.Status{run.Failed, run.Cancelled, run.Waiting, run.Running, batch.Pending}[i]))
		}
	}
	return strings.Join(words, ", ")
}

type batchListCmd struct{ Remote }

func (c *batchListCmd) Run(ctx context.Context, p *Program) error {
	batches, err := list[batch.Batch](ctx, &c.Remote, "/batches")
	if err != nil {
		return err
	}
	return table(p.Out, "BATCH\tTARGET\tFILE\tSTATUS\tROWS\tCREATED", batches, func(b batch.Batch) []any {
		return []any{b.ID, b.Target, b.File, b.Status, tally(b.Counts), b.Created}
	})
}

type batchCancelCmd struct{ OnBatch }

func (c *batchCancelCmd) Run(ctx context.Context, p *Program) error {
	var b batch.Batch
	err := c.call(ctx, http.MethodPost, batchPath(c.ID)+"/cancel", nil, &b)
	if err == nil {
		fmt.Fprintln(p.Out, tally(b.Counts))
	}
	return err
}

type batchDeleteCmd struct{ OnBatch }

func (c *batchDeleteCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, batchPath(c.ID), nil, nil)
}
