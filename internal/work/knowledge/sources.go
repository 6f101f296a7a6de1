package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/template"
	"beadle/internal/work/crawl"
)

// Source is a place that the server fetches documents from.
type Source struct {
	Type     string `json:"type" enum:"folder,site,sitemap"`
	Path     string `json:"path,omitempty" doc:"For a folder: where it is on the server, within one that --allow-dir names."`
	Prefix   string `json:"prefix,omitempty" doc:"For a folder: what goes before its files' names."`
	URL      string `json:"url,omitempty" doc:"For a site, the page to start at; only the addresses below it are read. For a sitemap, its own."`
	MaxPages int    `json:"max_pages,omitempty" min:"1" max:"100000" default:"500"`
	MaxDepth *int   `json:"max_depth,omitempty" min:"0" max:"100" default:"5" doc:"For a site: how many links are followed from the first page."`
	Labels
}

func (s Source) String() string { return cmp.Or(s.Path, s.URL) }

const minRefresh = time.Second

func (k *Spec) checkSources(c *definition.Check) {
	for i, s := range k.Sources {
		at := c.At("sources", i)
		_, fixed := template.FixedURL(s.URL)
		switch {
		case s.Type == "folder" && (s.Path == "" || s.URL != ""):
			at.Errorf("a folder takes a path, and no url")
		case s.Type == "folder":
			c.AdminOnly()
		case !fixed || s.Path != "":
			at.At("url").Errorf("a %s takes a fixed http or https url, and no path", s.Type)
		}
		if err := s.check(); err != nil {
			at.Errorf("%v", err)
		} else if slices.ContainsFunc(k.Sources[:i], func(other Source) bool { return other.String() == s.String() }) {
			at.Errorf("%s is listed twice", s)
		}
	}
	if k.Refresh != 0 && (k.Sources == nil || time.Duration(k.Refresh) < minRefresh) {
		c.At("refresh").Errorf("needs sources, and must be at least %s", minRefresh)
	}
}

// sourcing changes with anything that calls for the sources to be read again.
func (b Base) sourcing() string {
	if len(b.Sources) == 0 {
		return ""
	}
	return shortDigest(b.Sources, b.Options, b.Rows)
}

// refreshIn returns how soon the sources are to be read.
func (b Base) refreshIn(row query.Basis) time.Duration {
	if row.Sources != b.sourcing() {
		return 0
	} else if b.Refresh == 0 {
		return never
	}
	return max(0, time.Until(db.Time(row.Refreshed).Add(time.Duration(b.Refresh))))
}

// RefreshNow has the sources read again, in the background.
func (b Base) RefreshNow(ctx context.Context) error {
	if len(b.Sources) == 0 {
		return fault.New(fault.Invalid, "%s has no sources; list some in its definition", b.Name)
	}
	return b.library.schedule(ctx, b.Base, func(ctx context.Context, tx db.Tx) error {
		return tx.SetRefreshed(ctx, query.SetRefreshedParams{Project: b.Project, Name: b.Name, Sources: "due"})
	})
}

// maxProblems bounds those that are kept of one refresh.
const maxProblems = 50

// refresh queues what is new in the sources, and deletes what has left them. A source that could not be read
// whole loses nothing.
func (b Base) refresh(ctx context.Context) error {
	var (
		problems     []string
		seen, unsure = map[string]bool{}, map[string]bool{}
	)
	for _, source := range b.Sources {
		for u, err := range b.fetch(ctx, source) {
			if u.Labels, u.source = source.Labels, source.String(); err == nil && !seen[u.Name] {
				_, err = b.Add(ctx, []Upload{u})
			}
			// An error about no one document may hide any number of them.
			seen[u.Name], unsure[u.source] = true, unsure[u.source] || err != nil && u.Name == "" && !errors.Is(err, crawl.ErrLimit)
			if err != nil && len(problems) < maxProblems {
				problems = append(problems, strings.ReplaceAll(fmt.Sprintf("%s: %v", source, err), "\n", " "))
			}
		}
	}
	sourced, err := b.library.runs.DB.Read.ListSourced(ctx, b.Project, b.Name)
	for i := 0; err == nil && i < len(sourced); i++ {
		if doc := sourced[i]; !seen[doc.Name] && !unsure[doc.Source] {
			err = cmp.Or(ctx.Err(), b.library.delete(ctx, b.Base, doc.Name))
		}
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return b.library.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return tx.SetRefreshed(ctx, query.SetRefreshedParams{
			Project: b.Project, Name: b.Name, Sources: b.sourcing(), Refreshed: db.Now(), Problems: []byte(strings.Join(problems, "\n")),
		})
	})
}

func (b Base) fetch(ctx context.Context, s Source) iter.Seq2[Upload, error] {
	return func(yield func(Upload, error) bool) {
		if s.Type == "folder" {
			b.library.readFolder(ctx, s, yield)
			return
		}
		plan := crawl.Plan{Start: s.URL, Sitemap: s.Type == "sitemap", MaxPages: cmp.Or(s.MaxPages, 500), MaxDepth: or(s.MaxDepth, 5)}
		for page, err := range crawl.Pages(ctx, b.library.Net, plan) {
			if !yield(Upload{Name: page.Name, Type: page.Type, Data: page.Data}, err) {
				return
			}
		}
	}
}

// readFolder never leaves the folder that the operator allowed, even by a link.
func (l *Library) readFolder(ctx context.Context, s Source, yield func(Upload, error) bool) {
	files, done, err := l.openFolder(s.Path)
	if err != nil {
		yield(Upload{}, err)
		return
	}
	defer done()
	for name, err := range document.InFolder(files, nil) {
		var u Upload
		if err == nil {
			u.Name = s.Prefix + name
			u.Data, err = document.ReadFile(files, name)
		}
		if ctx.Err() != nil || !yield(u, err) {
			return
		}
	}
}

func (l *Library) openFolder(path string) (files fs.FS, done func() error, err error) {
	for _, allowed := range l.Folders {
		above, errAbove := filepath.Abs(allowed)
		below, errBelow := filepath.Abs(path)
		if within, err := filepath.Rel(above, below); cmp.Or(errAbove, errBelow, err) == nil && filepath.IsLocal(within) {
			root, err := os.OpenRoot(above)
			if err != nil {
				return nil, nil, err
			}
			files, err = fs.Sub(root.FS(), filepath.ToSlash(within))
			return files, root.Close, err
		}
	}
	return nil, nil, errors.New("the server may not read this folder; start it with --allow-dir")
}
