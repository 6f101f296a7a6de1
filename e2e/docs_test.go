package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// walks has, for each page with blocks of code, what a reader does with them and should then see.
var walks = map[string]func(*testing.T, *docPage){
	"README": walkReadme, "tutorial": walkTutorial,

	"agents": walkAgents, "approvals": walkApprovals, "batches": walkBatches, "budgets": walkBudgets, "evals": walkEvals,
	"guardrails": walkGuardrails, "knowledge": walkKnowledge, "memory": walkMemory, "models": walkModels, "voice": walkVoice,
	"flows": walkFlows, "nodes": walkNodes, "triggers": walkTriggers,

	"apps": walkApps, "builtins": walkBuiltins, "channels": walkChannels, "code": walkCode, "files": walkFiles, "mcp": walkMCP,
	"rest": walkREST, "tools": walkTools, "web": walkWeb, "widget": walkWidget,

	"aws": walkAWS, "business": walkBusiness, "graphs": walkGraphs, "reading": walkReading, "retrievers": walkRetrievers,
	"sql": walkSQL, "warehouses": walkWarehouses,

	"api": walkAPI, "cluster": walkCluster, "data": walkData, "monitoring": walkMonitoring, "operations": walkOperations, "people": walkPeople,
}

// notRun has the blocks that no walk runs in full, each by its page and a phrase in it.
var notRun = []struct{ page, phrase, why string }{
	{"README", "go run ./examples/support", "it finds a real model, and runs these tests; examples/support tests its agent and its parts"},
	{"README", "sudo install", "it compiles Beadle twice; scripts/install-check runs it"},
	{"install", "tar -xzf", "scripts/install-check runs the README's copy"},
	{"install", "git clone", "scripts/install-check runs the README's copy"},
	{"install", "systemctl", "it needs root and systemd"},
	{"install", "docker ", "it needs Docker"},
	{"install", "scripts/audit", "it downloads a database"},
	{"architecture", "-save-database", "it is a test, and writes to the repository"},
	{"limits", "-bench", "benchmarks and fuzzers take minutes"},
	{"performance", "-bench", "benchmarks take minutes"},
	{"voice", "playwright", "it is a test, and needs a Whisper server"},
	{"models", "hf download", "it downloads a model"},
	{"models", "provider: builtin", "published only: it downloads a model, which internal/adapters/model/builtin runs"},
	{"operations", "proxy_pass", "it needs nginx"},
	{"monitoring", "scrape_configs", "it needs Prometheus"},
	{"monitoring", "alert: ", "it needs Prometheus; only its metrics' names are looked up"},
	{"warehouses", "type: sqlserver", "published and dialled only: its adapter's tests have the stand-in for its protocol"},
	{"warehouses", "type: oracle", "published and dialled only: nothing stands in for its protocol"},
}

// TestTheManual takes the blocks of code from the pages themselves, and runs them on the real binary.
// It fails if a block is left over, or if a block defines something that never runs.
func TestTheManual(t *testing.T) {
	t.Parallel()
	pages := map[string][]apptest.Snippet{}
	for _, path := range append(must2(filepath.Glob("../docs/*.md"))(t), "../README.md") {
		pages[strings.TrimSuffix(filepath.Base(path), ".md")] = slices.DeleteFunc(apptest.ReadPage(t, path).Code, func(s apptest.Snippet) bool { return s.Inline })
	}
	excused := map[apptest.Snippet]bool{}
	for _, excuse := range notRun {
		before := len(excused)
		for _, block := range pages[excuse.page] {
			if strings.Contains(block.Text, excuse.phrase) {
				excused[block] = true
			}
		}
		if len(excused) == before {
			t.Errorf("%s has no block with %q; take it out of notRun", excuse.page, excuse.phrase)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			left := pages[name]
			if walk := walks[name]; walk != nil {
				p := openPage(t, left)
				walk(t, p)
				p.haveRun(slices.Collect(maps.Keys(p.defined))...)
				left = p.blocks
			}
			for _, block := range left {
				if !excused[block] {
					t.Errorf("nothing runs this block; add it to the page's walk, or to notRun:\n%s", block.Text)
				}
			}
		})
	}
}

func walkReadme(t *testing.T, p *docPage) {
	p.model = apptest.NewModel(t, shopAssistant)
	p.swap("https://api.example.com/v1", p.model.URL)
	p.save("agent.yaml", "name: refund")
	p.typed = "Refund 10 on order A1.\nRefund 60 on order C3.\ny\n"
	p.sh("serve agent.yaml", "Approve?")
	changed(t, p.shop, refundBody("A1", 10), refundBody("C3", 60))
	equal(t, "the key", p.model.Last().Header.Get("Authorization"), "Bearer "+apptest.ServiceKey)

	p.write("folder/returns.md", returnsPolicy)
	p.swap("init librarian", fmt.Sprintf("init librarian --provider openai-compatible --model scripted --base-url %s", p.model.URL))
	server, terminal := serverAndTerminal(p.take("init librarian"))
	p.serve(server)
	p.Apply(p.settings("chat: main"))
	p.typed = "How long do I have to return something?\n"
	contains(t, p.shell(terminal), returnsPolicy+" [1]", "returns.md")
}
