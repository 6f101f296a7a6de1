package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"beadle/internal/work/starter"
)

type initCmd struct {
	Template string `arg:"" optional:"" help:"The agent to start from. Without it, they are listed."`
	Dir      string `arg:"" default:"agents" help:"The folder to write to."`
	Provider string `help:"By default, the first whose key is in the environment, or else a local Ollama."`
	Model    string `help:"The provider's name for the model."`
	BaseURL  string `name:"base-url" help:"The provider's address."`
}

func (c *initCmd) Run(p *Program) error {
	if c.Template == "" {
		err := table(p.Out, "TEMPLATE\tTHE AGENT", starter.Templates, func(t starter.Template) []any { return []any{t.Name, t.About} })
		fmt.Fprintln(p.Out, "\nStart from one with: beadle init TEMPLATE [DIR]")
		return err
	}
	template, source, err := starter.Find(c.Template)
	if err != nil {
		return err
	}
	provider, err := starter.Provider{Name: c.Provider, Model: c.Model, BaseURL: c.BaseURL}.Choose(func(variable string) bool {
		return os.Getenv(variable) != ""
	})
	if err != nil {
		return err
	}
	if err := c.create(p, template.Name+".yaml", source); err != nil {
		return err
	}
	serve := "beadle serve " + c.Dir
	switch err := c.create(p, "model.yaml", provider.YAML()); {
	case errors.Is(err, fs.ErrExist): // from an earlier template
		fmt.Fprintln(p.Out, "kept", filepath.Join(c.Dir, "model.yaml"))
	case err != nil:
		return err
	case provider.Secret != "":
		serve += " --secret " + provider.Secret + "    # with the key in that environment variable"
	}
	fmt.Fprintf(p.Out, "\nNext:\n  %s\n  beadle model test main    # in another terminal\n  beadle run %s %q\n", serve, template.Name, template.Try)
	return nil
}

// create writes a file, and never over one that is there.
func (c *initCmd) create(p *Program, name string, data []byte) error {
	if err := os.MkdirAll(c.Dir, 0o750); err != nil {
		return err
	}
	path := filepath.Join(c.Dir, name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("%w; move it, or name another folder", err)
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintln(p.Out, "wrote", path)
	}
	return err
}
