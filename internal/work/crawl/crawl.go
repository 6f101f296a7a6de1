// Package crawl reads the pages of one site, within bounds and as its robots.txt allows.
package crawl

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/temoto/robotstxt"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/egress"
	"beadle/internal/work/fetch"
)

// Plan bounds a crawl.
type Plan struct {
	// Start is the first page, below which the crawl stays, or else the sitemap that lists them all.
	Start              string
	Sitemap            bool
	MaxPages, MaxDepth int
}

// ErrLimit ends a crawl that has more pages than its plan allows.
var ErrLimit = errors.New("it has more pages than max_pages; raise that to read them all")

type stop struct {
	url     *url.URL
	depth   int
	sitemap bool
}

type crawler struct {
	Plan
	net    *egress.Guard
	site   *url.URL // the start, after any redirects
	below  string   // the path that it stays within
	robots *robotstxt.RobotsData
	queue  []stop
	known  map[string]bool
}

// Pages yields each page, named by its address, one request at a time. A page that is gone or forbidden is
// passed over. Any other failure is yielded, and the crawl goes on.
func Pages(ctx context.Context, net *egress.Guard, plan Plan) iter.Seq2[document.Source, error] {
	return func(yield func(document.Source, error) bool) {
		c := &crawler{Plan: plan, net: net, known: map[string]bool{}}
		file, err := c.begin(ctx)
		if err != nil {
			yield(document.Source{}, err)
			return
		}
		ctx := egress.RedirectIf(ctx, c.within)
		at := stop{c.site, 0, plan.Sitemap}
		left := plan.MaxPages - 1
		if plan.Sitemap { // which is not a page
			left++
		}
		// Each request counts, or a site of endless redirects, errors or sitemaps would never be done with.
		for ; ctx.Err() == nil; left-- {
			page, failure := c.take(at, file, err)
			if failure != nil || page.Name != "" {
				if !yield(page, failure) {
					return
				}
			}
			if len(c.queue) == 0 {
				return
			} else if left == 0 {
				yield(document.Source{}, ErrLimit)
				return
			}
			at, c.queue = c.queue[0], c.queue[1:]
			file, err = fetch.Get(ctx, net, at.url.String())
		}
	}
}

func (c *crawler) begin(ctx context.Context) (fetch.File, error) {
	file, err := fetch.Get(ctx, c.net, c.Start)
	if err != nil {
		return file, err
	}
	c.site, c.below = file.URL, "/"
	if start, _ := url.Parse(c.Start); !c.Sitemap { // which has just been fetched
		if c.below = path.Clean("/" + start.Path); path.Ext(c.below) != "" {
			c.below = path.Dir(c.below)
		}
		c.below = strings.TrimSuffix(c.below, "/") + "/"
	}
	c.known[c.site.String()] = true
	rules, err := fetch.Get(ctx, c.net, c.site.ResolveReference(&url.URL{Path: "/robots.txt"}).String())
	if refusal, ok := errors.AsType[fetch.Refusal](err); err != nil && (!ok || refusal.Status >= http.StatusInternalServerError) {
		return file, fmt.Errorf("its robots.txt cannot be read: %w", err)
	}
	if c.robots, err = robotstxt.FromBytes(rules.Data); err != nil { // as when every path gives the home page
		c.robots = &robotstxt.RobotsData{}
	}
	switch {
	case !c.robots.TestAgent(c.site.RequestURI(), fetch.Agent):
		return file, errors.New("its robots.txt does not let " + fetch.Agent + " read it")
	case !c.within(c.site):
		return file, fmt.Errorf("it redirects to %s, which is not below it", c.site.Path)
	case asksToSignIn(c.Start, file): // or that one page would be taken for all that the site now has
		return file, fmt.Errorf("it redirects to %s, which is a page for signing in", c.site.Path)
	}
	return file, nil
}

var (
	signInAddress = regexp.MustCompile(`(?i)\b((log|sign)[-_]?(in|on)|o?auth2?|authori[sz]e|sso|saml)\b`)
	passwordField = regexp.MustCompile(`(?i)<input[^>]*\btype\s*=\s*["']?password`)
)

// asksToSignIn reports whether the start led to another page, which is one for signing in.
func asksToSignIn(start string, file fetch.File) bool {
	asked, _ := url.Parse(start) // which has just been fetched
	if path.Clean("/"+asked.Path) == path.Clean("/"+file.URL.Path) {
		return false
	}
	return signInAddress.MatchString(file.URL.Path) && !signInAddress.MatchString(asked.Path) || passwordField.Match(file.Data)
}

// take queues what a response leads to, and returns it if it is a page to keep.
func (c *crawler) take(at stop, file fetch.File, err error) (page document.Source, _ error) {
	refusal, refused := errors.AsType[fetch.Refusal](err)
	_, strayed := errors.AsType[*egress.Strayed](err)
	switch {
	case strayed, refused && !at.sitemap && refusal.Status/100 == 4 && refusal.Status != http.StatusTooManyRequests:
		return page, nil
	case err != nil:
		return page, fmt.Errorf("%s: %w", at.url.RequestURI(), err)
	case at.sitemap:
		return page, readSitemap(file.Data, func(address string, sitemap bool) { c.add(file.URL, address, 0, sitemap) })
	}
	file.URL.Fragment = ""
	if name := file.URL.String(); name != at.url.String() && !c.admits(file.URL) { // it was redirected
		return page, nil
	}
	isPage := strings.Contains(file.Type, "html")
	if isPage && !c.Sitemap && at.depth < c.MaxDepth {
		readLinks(file, func(base *url.URL, address string) { c.add(base, address, at.depth+1, false) })
	}
	if !isPage && !strings.HasPrefix(file.Type, "text/plain") && !document.Known(file.Name) {
		return page, nil
	}
	file.Name = file.URL.String()
	return file.Source, nil
}

func (c *crawler) add(base *url.URL, address string, depth int, sitemap bool) {
	to, err := base.Parse(strings.TrimSpace(address))
	if err != nil || len(c.queue) > c.MaxPages {
		return
	}
	if to.Fragment = ""; (sitemap || !isAsset(to.Path)) && c.admits(to) {
		c.queue = append(c.queue, stop{to, depth, sitemap})
	}
}

// admits reports whether an address is new and within bounds, and remembers it.
func (c *crawler) admits(to *url.URL) bool {
	if c.known[to.String()] || !c.within(to) {
		return false
	}
	c.known[to.String()] = true
	return true
}

// within judges the path as a server would read it, with any encoded dots undone.
func (c *crawler) within(to *url.URL) bool {
	cleaned := path.Clean("/" + to.Path)
	return to.Scheme == c.site.Scheme && strings.EqualFold(to.Host, c.site.Host) && to.User == nil && strings.HasPrefix(cleaned+"/", c.below) &&
		c.robots.TestAgent(to.RequestURI(), fetch.Agent) && c.robots.TestAgent(cleaned, fetch.Agent)
}

// isAsset reports that a link is to a picture, a script or the like, which is not worth a request.
func isAsset(name string) bool {
	const endings = " .png .jpg .jpeg .gif .webp .svg .ico .css .js .zip .gz .tgz .exe .dmg .mp3 .mp4 .woff .woff2 "
	return strings.Contains(endings, " "+strings.ToLower(path.Ext(name))+" ")
}
