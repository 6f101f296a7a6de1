package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"beadle/internal/ground/egress"
	"beadle/internal/work/httpcall"
)

const (
	maxHeld  = 10
	maxNotes = 8
)

// awaited are the kinds of request that a page cannot do without.
var awaited = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeScript}

// fate is what becomes of a request.
type fate int

const (
	pass fate = iota
	hold
	drop
)

// gate judges every request of a browser. None that changes data or could carry typed text passes by itself.
// It is held for a decision if the model's action seems to have meant it, and is otherwise dropped, so that
// a page's own chatter neither gets out nor has anyone asked.
type gate struct {
	reads   []*url.URL
	sockets bool

	mu    sync.Mutex
	hosts map[string]bool
	notes []string

	// Of the action under way:
	acting  bool
	touched bool // it worked a control of the page that is still shown
	all     bool // the model wants whatever the page sends
	sites   []string
	held    []*request
	loading map[network.RequestID]bool
	stirred time.Time

	typed     []string
	unseen    []string // the origins that were typed into while outside content was about, and that no person has cleared
	entrusted []string // and those that one has
}

func (g *gate) judge(r *request) fate {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stirred = time.Now()
	changes := httpcall.EffectOf(r.means(), "").Changes && !g.onlyReads(r)
	switch {
	case !egress.IsWeb(r.url):
		return drop
	case !changes && g.unseen == nil:
		g.hosts[r.url.Hostname()], g.touched = true, g.touched && !r.top
		return pass
	case !slices.Contains(awaited, r.kind):
		return drop // beacons, reports and pictures
	case !r.whole:
		g.addNote("The page tried to send a file or a stream, which this browser cannot do.")
	case g.meant(r) && len(g.held) < maxHeld:
		g.held = append(g.held, r)
		return hold
	default:
		g.addNote(fmt.Sprintf("The page's own %s to %.100s was not sent. Only if the task needs it, repeat the action, or reload, with send: true.",
			r.method, r.url.Host+r.url.Path))
	}
	return drop
}

func (g *gate) meant(r *request) bool {
	carries := func(text string) bool {
		return len(text) > 2 && (bytes.Contains(r.body, []byte(text)) || bytes.Contains(r.body, []byte(url.QueryEscape(text))))
	}
	return g.acting && (g.all || r.top || g.touched &&
		(r.kind == network.ResourceTypeDocument || slices.Contains(g.sites, siteOf(r.url.String())) || slices.ContainsFunc(g.typed, carries)))
}

func (g *gate) onlyReads(r *request) bool {
	// A server may read an escaped slash or dot as a way out of the path.
	plain := r.means() == http.MethodPost && !strings.Contains(r.url.Path, "..") && !strings.ContainsAny(r.url.Path, `\%`)
	return plain && slices.ContainsFunc(g.reads, func(u *url.URL) bool {
		return u.Scheme == r.url.Scheme && strings.EqualFold(u.Host, r.url.Host) &&
			strings.HasPrefix(path.Clean("/"+r.url.Path)+"/", strings.TrimSuffix(u.Path, "/")+"/")
	})
}

// begin starts an action on the pages at some addresses.
func (g *gate) begin(a action, addresses ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.acting, g.touched, g.all, g.sites, g.stirred = true, a.touches(), a.Send, nil, time.Now()
	for _, address := range addresses {
		g.sites = append(g.sites, siteOf(address))
	}
	clear(g.loading)
}

// end returns what the action has had held. From now on nothing more is, so the list is what gets decided.
func (g *gate) end() (held []*request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.acting, held, g.held = false, g.held, nil
	return held
}

// typing is told before text is given to a page. The page's scripts could put it in any request, in any disguise.
func (g *gate) typing(origin, text string, wary bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.typed = append(g.typed, text); wary && text != "" && (origin == "null" || !slices.Contains(g.entrusted, origin)) {
		g.unseen = append(g.unseen, origin)
	}
}

// release is told that a held request has been allowed, by someone who was shown what was typed.
// What its answer sets off is taken as part of the same action.
func (g *gate) release(r *request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.entrusted, g.unseen = append(g.entrusted, g.unseen...), nil
	g.hosts[r.url.Hostname()], g.stirred = true, time.Now()
	g.acting, g.touched, g.all = true, g.touched && !r.top, false
}

func (g *gate) hasUnseen() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.unseen != nil
}

// load notes that a request which a page waits for has begun or ended.
func (g *gate) load(id network.RequestID, begun bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if begun {
		g.loading[id] = true
	} else if g.loading[id] {
		delete(g.loading, id)
		g.stirred = time.Now()
	}
}

// state says for how long nothing has stirred, and what is outstanding.
func (g *gate) state() (quiet time.Duration, loading, holding bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Since(g.stirred), len(g.loading) > 0, g.held != nil
}

// Wants implements [browser.Network].
func (g *gate) Wants(host string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.hosts[host]
}

// WantsSocket implements [browser.Network].
func (g *gate) WantsSocket(string) bool {
	if !g.sockets {
		g.note("The page's WebSocket was refused, because this tool does not have websockets: true.")
	}
	return g.sockets
}

// Failed implements [browser.Network].
func (g *gate) Failed(err error) { g.note(fmt.Sprintf("A connection failed: %.300v.", err)) }

// note keeps something for the model to be told with its next view.
func (g *gate) note(text string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.addNote(text)
}

func (g *gate) addNote(text string) {
	if len(g.notes) < maxNotes && !slices.Contains(g.notes, text) {
		g.notes = append(g.notes, text)
	}
}

func (g *gate) takeNotes() (notes []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	notes, g.notes = g.notes, nil
	return notes
}
