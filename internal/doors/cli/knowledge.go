package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/contracts/retriever"
	"beadle/internal/doors/api"
	"beadle/internal/work/knowledge"
)

func basePath(name string) string {
	return "/knowledge/" + url.PathEscape(strings.TrimPrefix(name, knowledge.KindName+"/"))
}

func documentPath(base, name string) string {
	return basePath(base) + "/documents/" + url.PathEscape(name)
}

// place says where a passage is from.
func place(document string, page int, heading string) string {
	if page > 0 {
		document += fmt.Sprint(", page ", page)
	}
	return brief(strings.TrimSuffix(document+": "+heading, ": "), 200)
}

type searchCmd struct {
	Name   string   `arg:"" json:"-" help:"The knowledge base."`
	Query  string   `arg:"" json:"query"`
	TopK   int      `json:"top_k,omitzero" help:"How many passages."`
	User   string   `json:"user,omitzero" help:"Search as this end user. With no user or group, only unrestricted documents are found."`
	Group  []string `json:"groups,omitzero" sep:"none" help:"One of their groups."`
	Tag    []string `json:"tags,omitzero" sep:"none" help:"Only documents with this tag."`
	Rerank bool     `json:"rerank,omitzero" help:"Put the best in order with a reranker."`
	Remote `json:"-"`
}

func (c *searchCmd) Run(ctx context.Context, p *Program) error {
	var found api.List[retriever.Passage]
	if err := c.call(ctx, http.MethodPost, basePath(c.Name)+"/search", c, &found); err != nil {
		return err
	} else if len(found.Items) == 0 {
		fmt.Fprintln(p.Err, "nothing was found")
	}
	for i, passage := range found.Items {
		fmt.Fprintf(p.Out, "%d. %s (%.2f)\n%s\n\n", i+1, place(passage.Document, passage.Page, passage.Heading), passage.Score, plain(passage.Text))
	}
	return nil
}

type knowledgeCmd struct {
	Status  knowledgeStatusCmd  `cmd:"" help:"Count a base's documents, and list those that failed."`
	List    knowledgeListCmd    `cmd:"" help:"List its documents."`
	Delete  knowledgeDeleteCmd  `cmd:"" help:"Delete a document."`
	Refresh knowledgeRefreshCmd `cmd:"" help:"Read its sources again."`

	Test       storeTestCmd       `cmd:"" help:"Reach an outside store, try a search, and explain any failure."`
	Connect    storeConnectCmd    `cmd:"" help:"Print a link at which a user signs in to a store that wants that."`
	Disconnect storeDisconnectCmd `cmd:"" help:"Forget a user's sign-in."`
}

// OnBase holds what the commands on a knowledge base share.
type OnBase struct {
	Name string `arg:"" help:"The knowledge base."`
	Remote
}

// documents returns those of a status, or all.
func (c *OnBase) documents(ctx context.Context, status string) ([]knowledge.Document, error) {
	return allPages[knowledge.Document](ctx, &c.Remote, basePath(c.Name)+"/documents?status="+status)
}

type knowledgeStatusCmd struct{ OnBase }

func (c *knowledgeStatusCmd) Run(ctx context.Context, p *Program) error {
	var s knowledge.Status
	if err := c.call(ctx, http.MethodGet, basePath(c.Name), nil, &s); err != nil {
		return err
	} else if s.Store != "" {
		fmt.Fprintf(p.Out, "its documents are in an outside store, of type %s; `beadle knowledge test` reaches that\n", plain(s.Store))
		return nil
	}
	fmt.Fprintf(p.Out, "%d ready in %d chunks, %d pending, %d being indexed again, %d failed\n", s.Ready, s.Chunks, s.Pending, s.Reindexing, s.Failed)
	if s.Refreshing {
		fmt.Fprintln(p.Out, "its sources are being read")
	}
	if s.Trouble != "" {
		fmt.Fprintln(p.Out, "held up:", plain(s.Trouble))
	}
	failed, err := c.documents(ctx, "failed")
	for _, d := range failed {
		s.Problems = append(s.Problems, d.Name+": "+d.Error)
	}
	for _, problem := range s.Problems {
		fmt.Fprintln(p.Out, plain(problem))
	}
	return err
}

type knowledgeListCmd struct{ OnBase }

func (c *knowledgeListCmd) Run(ctx context.Context, p *Program) error {
	all, err := c.documents(ctx, "")
	if err != nil {
		return err
	}
	return table(p.Out, "DOCUMENT\tSTATUS\tCHUNKS\tUPDATED\tNOTE", all, func(d knowledge.Document) []any {
		return []any{d.Name, d.Status, d.Chunks, d.Updated, d.Error + d.Warning}
	})
}

type knowledgeDeleteCmd struct {
	OnBase
	Document string `arg:"" help:"The document's name."`
}

func (c *knowledgeDeleteCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, documentPath(c.Name, c.Document), nil, nil)
}

type knowledgeRefreshCmd struct{ OnBase }

func (c *knowledgeRefreshCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPost, basePath(c.Name)+"/refresh", nil, nil)
}
