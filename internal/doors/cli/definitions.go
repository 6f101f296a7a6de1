package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"

	"beadle/internal/doors/api"
	"beadle/internal/ground/definition"
)

type applyCmd struct {
	Path      string `arg:"" help:"A YAML file, or a folder of them."`
	DryRun    bool   `help:"Show the diff, and publish nothing."`
	Republish bool   `help:"Give even unchanged agents the latest base instructions."`
	Remote
}

func (c *applyCmd) Run(ctx context.Context, p *Program) error {
	files, err := readFiles(c.Path)
	if err != nil {
		return err
	}
	var body bytes.Buffer // writing to which cannot fail
	form := multipart.NewWriter(&body)
	for _, file := range files {
		part, _ := form.CreateFormFile("file", file.Name)
		_, _ = part.Write(file.Data)
	}
	_ = form.Close()
	header := http.Header{"Content-Type": {form.FormDataContentType()}}
	resp, err := c.send(ctx, http.MethodPost, fmt.Sprintf("/apply?dry_run=%t&republish=%t", c.DryRun, c.Republish), header, body.Bytes())
	if err != nil {
		return err
	}
	var report definition.Report
	if err := decode(resp, &report); err != nil {
		return err
	}
	p.warn(report.Warnings)
	for _, change := range report.Changes {
		action := string(change.Action)
		if c.DryRun && change.Action != definition.Unchanged {
			action = "would be " + action
		}
		fmt.Fprintf(p.Out, "%s/%s@%d %s\n", change.Kind, change.Name, change.Version, action)
		if c.DryRun {
			fmt.Fprint(p.Out, plain(change.Diff))
		}
	}
	return nil
}

func readFiles(path string) ([]definition.File, error) {
	files, err := definition.ReadPath(path)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml or .yml file; name the folder that has your definitions", path)
	}
	return files, err
}

func (p *Program) warn(warnings definition.Problems) {
	if len(warnings) > 0 {
		fmt.Fprintln(p.Err, plain(warnings.Error()))
	}
}

type checkCmd struct {
	Path string `arg:"" help:"A YAML file, or a folder of them."`
}

func (c *checkCmd) Run(p *Program) error {
	files, err := readFiles(c.Path)
	if err != nil {
		return err
	}
	defs, problems := p.Kinds().CheckAlone(files...)
	if err := problems.Err(); err != nil {
		return err
	} else if len(defs) == 0 {
		return fmt.Errorf("%s holds no definitions; each needs a kind and a name", c.Path)
	}
	p.warn(problems)
	fmt.Fprintf(p.Out, "ok: %d checked\n", len(defs))
	return nil
}

type schemaCmd struct{}

func (*schemaCmd) Run(p *Program) error {
	encoder := json.NewEncoder(p.Out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(p.Kinds().Schema())
}

type listCmd struct{ Remote }

func (c *listCmd) Run(ctx context.Context, p *Program) error {
	all, err := list[api.Summary](ctx, &c.Remote, "/definitions")
	if err != nil {
		return err
	}
	return table(p.Out, "DEFINITION\tVERSION\tDRAFT", all, func(d api.Summary) []any {
		return []any{d.Kind + "/" + d.Name, d.Version, d.Draft}
	})
}

type deleteCmd struct {
	Definition string `arg:"" help:"KIND/NAME."`
	Remote
}

func (c *deleteCmd) Run(ctx context.Context) error {
	ref, err := definition.ParseRef(c.Definition)
	if err != nil || ref.Kind == "" {
		return fmt.Errorf("%q does not name a definition; write it as in tool/order_status", c.Definition)
	}
	return c.call(ctx, http.MethodDelete, "/definitions/"+ref.String(), nil, nil)
}
