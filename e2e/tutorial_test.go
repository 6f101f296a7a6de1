package e2e

import (
	"fmt"
	"regexp"
	"testing"

	"beadle/internal/apptest"
)

var (
	namedFile = regexp.MustCompile(`^# (\S+/\S+)`)
	typedLine = regexp.MustCompile(`(?m)^(?:> |Approve\? \(.*\) )(.*\n)`)
)

const returnsPolicy = "Unused items can be sent back within 30 days."

// shopAssistant acts on the tutorial's questions, and knows only what its tools and passages tell it.
func shopAssistant(r request) reply {
	if results := r.Results(); results != nil {
		return reply{Text: results[0]}
	}
	asked := r.Messages[len(r.Messages)-1].Content
	if m := regexp.MustCompile(`Refund (\d+) on order (\w+)`).FindStringSubmatch(asked); m != nil {
		return reply{Calls: []call{{Name: "refund", Arguments: fmt.Sprintf(`{"order":%q,"amount":%s}`, m[2], m[1])}}}
	}
	if m := regexp.MustCompile(`my order (\w+)`).FindStringSubmatch(asked); m != nil {
		return reply{Calls: []call{{Name: "order_status", Arguments: fmt.Sprintf(`{"order":%q}`, m[1])}}}
	}
	return reply{Text: regexp.MustCompile(`Unused items[^.]*\.`).FindString(fmt.Sprint(r.Messages)) + " [1]"}
}

// walkTutorial does what the page says, block by block. A text block is what the commands before it show,
// and holds what the reader types at a prompt.
func walkTutorial(t *testing.T, p *docPage) {
	p.swap("http://127.0.0.1:11434/v1", apptest.NewModel(t, shopAssistant).URL)
	p.env = append(p.env, "BEADLE_ALLOW_NET=") // which the page must see to
	for len(p.blocks) > 0 {
		block, shown := p.blocks[0], ""
		if file := namedFile.FindStringSubmatch(block.Text); file != nil {
			p.save(file[1], block.Text)
			continue
		} else if block.Language != "sh" {
			t.Fatalf("this block is neither a file nor commands:\n%s", block.Text)
		}
		if len(p.blocks) > 1 && p.blocks[1].Language == "text" {
			shown = p.take(p.blocks[1].Text)
		}
		for _, typed := range typedLine.FindAllStringSubmatch(shown, -1) {
			p.typed += typed[1]
		}
		printedAs(t, p.sh(block.Text), shown)
	}
	changed(t, p.shop, refundBody("A1", 10), refundBody("C3", 60)) // and none from the eval
}
