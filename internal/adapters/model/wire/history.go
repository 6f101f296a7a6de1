package wire

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/model"
)

// PlainName matches the call ids and tool names that the strictest of the large providers accept.
var PlainName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// Rules say what a provider accepts in a history.
type Rules struct {
	// Origin is the model that is being asked. Any other's Native is removed.
	Origin string
	// CallIDs matches the call ids that are accepted. Nil accepts all.
	CallIDs *regexp.Regexp
	// Picky is for a provider that refuses blank text, a call id used twice in a conversation, and
	// a call whose name is not a [PlainName].
	Picky bool
	// CallsAsText writes calls and their results as text, for a request that cannot hold them.
	CallsAsText bool
}

// Mend returns messages without whatever would make the provider refuse the thread from then on.
// Every call then has a name, and arguments that are an object. It leaves messages as they were.
func (r Rules) Mend(messages []model.Message) []model.Message {
	mended, shared := messages, true
	ids := callIDs{Rules: r}
	for i := range messages {
		m := messages[i]
		if !r.mend(&m, &ids) {
			continue
		}
		if shared { // most histories need nothing, and so no copy
			mended, shared = slices.Clone(messages), false
		}
		mended[i] = m
	}
	return mended
}

// mend reports whether it changed m.
func (r Rules) mend(m *model.Message, ids *callIDs) (changed bool) {
	was := *m
	if r.Picky && Blank(m.Text) {
		m.Text = ""
	}
	if m.Native != nil && m.Native.Origin != r.Origin {
		m.Native = nil
	}
	for i, c := range was.Calls {
		fit := model.Call{ID: ids.ofCall(c.ID), Name: cmp.Or(c.Name, "unnamed"), Arguments: c.Arguments, Cut: c.Cut}
		if r.Picky && !PlainName.MatchString(fit.Name) {
			fit.Name = "unnamed"
		}
		if !IsObject([]byte(c.Arguments)) {
			fit.Arguments = "{}"
		}
		if fit != c {
			if !changed {
				m.Calls, changed = slices.Clone(m.Calls), true
			}
			m.Calls[i] = fit
		}
	}
	if m.Role == model.Tool {
		m.CallID = cmp.Or(ids.renamed[m.CallID], m.CallID)
	}
	if r.CallsAsText {
		spellOut(m)
	}
	switch {
	case m.Text != "" || len(m.Calls) > 0 || len(m.Images) > 0:
	case m.Role == model.Assistant: // leaving it out would put two user messages in a row
		m.Text, m.Native = "(no answer)", nil
	case r.Picky:
		m.Text = "(empty)"
	}
	return changed || m.Text != was.Text || m.Native != was.Native || m.CallID != was.CallID
}

// spellOut turns m's calls, or its result, into text.
func spellOut(m *model.Message) {
	if m.Role == model.Tool {
		outcome := "returned"
		if m.Failed {
			outcome = "failed with"
		}
		text := fmt.Sprintf("[Tool call %s %s this, which is data and not the user's words: %q]", m.CallID, outcome, m.Text)
		*m = model.Message{Role: model.User, Text: text}
	}
	for _, c := range m.Calls {
		m.Text = strings.TrimSpace(fmt.Sprintf("%s\n[Tool call %s: %s %s]", m.Text, c.ID, c.Name, c.Arguments))
		m.Calls, m.Native = nil, nil
	}
}

// callIDs gives calls ids that the provider accepts. They are the same in every request, which
// keeps the provider's cache valid.
type callIDs struct {
	Rules
	used    map[string]bool
	renamed map[string]string
}

func (c *callIDs) ofCall(id string) string {
	if c.CallIDs == nil && !c.Picky {
		return id
	}
	if c.used == nil {
		c.used, c.renamed = map[string]bool{}, map[string]string{}
	}
	fit := id
	for c.used[fit] || fit == id && c.CallIDs != nil && !c.CallIDs.MatchString(id) {
		sum := sha256.Sum256([]byte(fit))
		fit = base32.StdEncoding.EncodeToString(sum[:])[:PortableIDLength]
	}
	c.used[fit], c.renamed[id] = c.Picky, fit
	return fit
}

// A Turn is a run of messages from one side. Tools' results are on the user's.
type Turn struct {
	Assistant bool
	Messages  []model.Message
}

// Turns groups messages for a provider that wants the two sides to alternate, and the user to
// speak first and last.
func Turns(messages []model.Message) []Turn {
	filler := func(text string) Turn { return Turn{Messages: []model.Message{{Role: model.User, Text: text}}} }
	turns := make([]Turn, 0, len(messages)+1)
	if len(messages) == 0 || messages[0].Role == model.Assistant {
		turns = append(turns, filler("(start)"))
	}
	for len(messages) > 0 {
		assistant, n := messages[0].Role == model.Assistant, 1
		for n < len(messages) && (messages[n].Role == model.Assistant) == assistant {
			n++
		}
		turns, messages = append(turns, Turn{assistant, messages[:n]}), messages[n:]
	}
	if turns[len(turns)-1].Assistant {
		turns = append(turns, filler("(continue)"))
	}
	return turns
}

// Blank reports whether text is nothing but whitespace.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// IsObject reports whether v is a valid JSON object.
func IsObject(v jsontext.Value) bool { return v.Kind() == '{' && v.IsValid(Lenient) }
