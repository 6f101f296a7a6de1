package definition

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// apply returns the changes as in "a@1 created, b@2 unchanged".
func apply(t *testing.T, s *Store, texts ...string) string {
	t.Helper()
	report, err := s.Apply(t.Context(), edit, notes(texts...))
	must(t, err)
	var changes []string
	for _, c := range report.Changes {
		changes = append(changes, fmt.Sprintf("%s@%d %s", c.Name, c.Version, c.Action))
	}
	return strings.Join(changes, ", ")
}

// catalog returns what is in force, having checked that a restart would find the same.
func catalog(t *testing.T, s *Store) *Catalog {
	t.Helper()
	cached, err := s.Catalog(t.Context(), edit.Project)
	must(t, err)
	stored, err := NewStore(s.db, kinds).Catalog(t.Context(), edit.Project)
	must(t, err)
	same := func(a, b *Definition) bool { return a.Ref == b.Ref && a.Source == b.Source }
	if cached.Revision != stored.Revision || !slices.EqualFunc(cached.inForce(), stored.inForce(), same) {
		t.Fatalf("memory has %v, but the database has %v", cached.inForce(), stored.inForce())
	}
	return cached
}

func want(t *testing.T, got any, text string) {
	t.Helper()
	if fmt.Sprint(got) != text {
		t.Fatalf("got %v, want %s", got, text)
	}
}

func TestVersions(t *testing.T) {
	s := openStore(t)
	want(t, apply(t, s, "a", "b\nsee: [a]"), "a@1 created, b@1 created")
	first := catalog(t, s)
	want(t, apply(t, s, "a"), "a@1 unchanged")
	want(t, catalog(t, s).Revision, "1")
	want(t, apply(t, s, "a # why"), "a@1 unchanged")
	want(t, catalog(t, s).All()[0].Source, "kind: note\nname: a # why\n")
	want(t, apply(t, s, "a\ntext: new"), "a@2 updated")
	want(t, catalog(t, s).inForce(), "[note/a@2 note/b@1]")
	want(t, first.All(), "[note/a@1 note/b@1]")

	must(t, s.Delete(t.Context(), edit, ref("b", 0)))
	want(t, apply(t, s, "b"), "b@2 created")
	then, err := s.CatalogAt(t.Context(), edit.Project, first.Revision)
	must(t, err)
	want(t, then.All(), "[note/a@1 note/b@1]")
	versions, err := s.Versions(t.Context(), edit.Project, ref("a", 0))
	must(t, err)
	want(t, []any{len(versions), versions[0].Version, versions[0].Author}, "[2 2 test]")
}

func TestPins(t *testing.T) {
	s := openStore(t)
	apply(t, s, "a\nsee: [c]\nkey: '{{secrets.K}}'", "c")
	apply(t, s, "a")
	_, old, err := s.Target(t.Context(), catalog(t, s), ref("a", 1))
	must(t, err)
	want(t, old.Uses(), "[note/c]")
	want(t, catalog(t, s).inForce(), "[note/a@2 note/c@1]")

	apply(t, s, "b\nsee: [a@1, a]")
	want(t, catalog(t, s).UsedBy(ref("a", 0)), "[note/b@1]")
	want(t, catalog(t, s).UsersOf("K"), "[note/a@1]")
	refused(t, s.Delete(t.Context(), edit, ref("c", 0)), "used by [note/a@1]")
	must(t, s.Delete(t.Context(), edit, ref("b", 0)))
	must(t, s.Delete(t.Context(), edit, ref("c", 0)))
	want(t, catalog(t, s).inForce(), "[note/a@2]")
}

func TestRefusalsAndDryRunsChangeNothing(t *testing.T) {
	s := openStore(t)
	apply(t, s, "a")
	for text, cause := range map[string]string{
		"b\nsee: [c]": `f:7: see[0]: there is no note named "c"`, "b\nsee: [a@9]": "has no version 9", "b\nx: 1": "unknown field",
	} {
		_, err := s.Apply(t.Context(), edit, notes("a\ntext: new", text))
		refused(t, err, cause)
	}
	_, err := s.Apply(t.Context(), edit, file("# nothing"))
	refused(t, err, "no definitions")
	refused(t, s.Delete(t.Context(), edit, ref("b", 0)), "no note named")
	refused(t, s.Delete(t.Context(), edit, ref("a", 1)), "one version cannot be deleted")

	dry := Edit{Project: edit.Project, DryRun: true}
	report, err := s.Apply(t.Context(), dry, notes("a\ntext: new"))
	must(t, err)
	want(t, report.Changes[0].Diff, "--- note/a@1\n+++ note/a@2\n@@ -1,2 +1,3 @@\n kind: note\n name: a\n+text: new\n")
	must(t, s.Delete(t.Context(), dry, ref("a", 0)))
	want(t, []any{catalog(t, s).Revision, catalog(t, s).All()}, "[1 [note/a@1]]")
}

func TestNodesPublishingTogetherLoseNothing(t *testing.T) {
	s := openStore(t)
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if _, err := NewStore(s.db, kinds).Apply(t.Context(), edit, notes(fmt.Sprint("a\ntext: t", i))); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	want(t, catalog(t, s).All(), "[note/a@8]")
}

func TestSyncKeepsOtherEdits(t *testing.T) {
	s := openStore(t)
	start := func(texts ...string) []*Definition {
		_, err := s.Sync(t.Context(), edit, s.Prepare(notes(texts...)))
		must(t, err)
		return catalog(t, s).All()
	}
	start("a", "b")
	apply(t, s, "a\ntext: edited")
	must(t, s.Delete(t.Context(), edit, ref("b", 0)))
	want(t, start("a # reworded", "b"), "[note/a@2]")
	want(t, start("a\ntext: changed", "b"), "[note/a@3]")
}

func TestDrafts(t *testing.T) {
	s, ctx, a := openStore(t), t.Context(), ref("a", 0)
	save := func(source string, base int64) Draft {
		draft, err := s.SaveDraft(ctx, edit, a, source, base, nil)
		must(t, err)
		return draft
	}
	first := save("text: [", 0)
	_, err := s.publishDraft(ctx, edit, a, first)
	refused(t, err, "draft:1: text: invalid YAML")
	_, err = s.publishDraft(ctx, edit, a, save("kind: note\nname: b", first.Edit))
	refused(t, err, "must hold one definition")
	_, err = s.SaveDraft(ctx, edit, a, head, first.Edit, nil)
	refused(t, err, "changed by someone else")

	read, later := save(head, first.Edit+1), save(head+"text: later", first.Edit+2)
	_, err = s.publishDraft(ctx, edit, a, read)
	must(t, err)
	kept, err := s.Draft(ctx, edit.Project, a)
	must(t, err)
	want(t, kept, fmt.Sprint(later))
	_, err = s.publishDraft(ctx, edit, a, kept)
	must(t, err)
	want(t, catalog(t, s).All(), "[note/a@2]")
	refused(t, s.DiscardDraft(ctx, edit.Project, a, 0), "has no draft")

	save("", 0)
	must(t, s.Delete(ctx, edit, a))
	drafts, err := s.Drafts(ctx, edit.Project)
	must(t, err)
	want(t, drafts, "map[]")
}
