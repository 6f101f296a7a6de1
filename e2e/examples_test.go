package e2e

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
	"beadle/internal/doors/cli"
)

// example starts a node with an example's flow, on a scripted model. It also returns the node's one allowed folder.
func example(t *testing.T, name string, script apptest.Script) (world, string) {
	t.Helper()
	source := filepath.Join("../examples", name)
	checked := apptest.Command{}.Run(t, "check", must2(filepath.Abs(source))(t))
	equal(t, "problems", checked.Err, "")
	dir, w := t.TempDir(), world{model: apptest.NewModel(t, script)}
	w.Node = apptest.Start(t, apptest.SQLite(t), func(o *cli.ServeOptions) { o.AllowDir = []string{dir} })
	flow := must2(os.ReadFile(filepath.Join(source, "flow.yaml")))(t)
	w.Apply(scripted("main", w.model) + strings.Replace(string(flow), "path: cabinet", "path: "+dir, 1))
	return w, dir
}

func must2[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		must(t, err)
		return value
	}
}

var invoiceText = regexp.MustCompile(`(?s)(Example \w+ Ltd).*number: (\S+).*Total due: ([\d.]+) EUR`)

// bookkeeper finds the fields of the example's own invoices in the text that it is shown, and none in any other.
func bookkeeper(r request) reply {
	if m := invoiceText.FindStringSubmatch(r.Said("user")[0]); m != nil {
		return reply{Text: fmt.Sprintf(`{"supplier": %q, "number": %q, "currency": "EUR", "total": %s}`, m[1], m[2], m[3])}
	}
	return reply{Text: `{"supplier": null, "number": null, "currency": null, "total": null}`}
}

func sendInvoices(t *testing.T, w world, paths ...string) apptest.Run {
	t.Helper()
	var files []object
	for _, path := range paths {
		files = append(files, object{"file_name": filepath.Base(path), "file_content": base64.StdEncoding.EncodeToString(must2(os.ReadFile(path))(t))})
	}
	w.SetSecret("HOOK_TOKEN", "a-token-for-the-hook")
	sender := w.As("").With("x-api-token", "a-token-for-the-hook")
	return apptest.Decode[apptest.Run](sender.Do("POST /hooks/default/invoices?wait=true", object{"files": files}))
}

func TestTheInvoicesExample(t *testing.T) {
	t.Parallel()
	w, cabinet := example(t, "invoices", bookkeeper)
	const desks = "../examples/invoices/samples/desks.pdf"
	request := w.Asked(sendInvoices(t, w, desks, "../examples/invoices/samples/paper.pdf"))
	contains(t, request.Reason+string(request.Arguments), "desks.pdf", `"total":2250.00`)
	equal(t, "filed while the other waits", len(shelved(t, cabinet)), 2)

	concluded(t, w.Approve(request), `"filed_as":"Example Furniture Ltd/F-7731.json"`, `"filed_as":"Example Paper Ltd/P-1042.json"`)
	equal(t, "the original", must2(os.ReadFile(filepath.Join(cabinet, "Example Furniture Ltd/F-7731.pdf")))(t), must2(os.ReadFile(desks))(t))
	concluded(t, w.Deny(w.Asked(sendInvoices(t, w, desks)), "sent twice"), `"refused":"a person denied it, with this note: sent twice"`)
	equal(t, "files", len(shelved(t, cabinet)), 4)
}

func TestTheInvoicesExampleOnOtherPeoplesPDFs(t *testing.T) {
	t.Parallel()
	samples := documenttest.Samples(t)
	w, cabinet := example(t, "invoices", bookkeeper)
	for name, text := range map[string]string{"SPARSE-2024-INV-1234_borderless_table.pdf": "SKU-8847", "RECEIPT-2024-TXN-98765_retail_purchase.pdf": "TOTAL"} {
		w.Asked(sendInvoices(t, w, filepath.Join(samples, name))) // since no total was found
		contains(t, w.model.Last().Said("user")[0], text)
	}
	failed(t, sendInvoices(t, w, filepath.Join(samples, "libreoffice-writer-password.pdf")), "password")
	equal(t, "files", shelved(t, cabinet), nil)
}

func TestTheTriageExample(t *testing.T) {
	t.Parallel()
	w, _ := example(t, "triage", func(r request) reply {
		said := r.Said("user")
		switch last := said[len(said)-1]; {
		case strings.Contains(last, "Who should answer"):
			return reply{Text: fmt.Sprintf(`{"route": %q}`, cmp.Or(regexp.MustCompile(`billing|technical`).FindString(last), "general"))}
		case strings.Contains(last, "person"):
			return reply{Calls: []call{{Name: "escalate", Arguments: `{"summary": "It is broken."}`}}}
		}
		return reply{Text: regexp.MustCompile(`Your job: .*|small shop`).FindString(r.System())}
	})
	out := command(w.Client, "a billing matter\na technical matter\nhello\ntechnical: get me a person\n").OK(t, "chat", "triage")
	equal(t, "answers", out, "Your job: Billing\nYour job: Technical support\nsmall shop\nI have noted this for a colleague.\n")
}
