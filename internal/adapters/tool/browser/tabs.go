package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const maxTabs = 8

// connect attaches to a tab or a frame. The attachment lasts as long as parent, and ctx bounds only the making of it.
func (b *session) connect(ctx, parent context.Context, options ...chromedp.ContextOption) (context.Context, *chromedp.Target, error) {
	parent, abandon := context.WithCancel(parent)
	defer context.AfterFunc(ctx, abandon)()
	var attached context.Context
	attached, _ = chromedp.NewContext(parent, append(options, chromedp.WithRuntimeDisabled(), chromedp.WithDetachOnCancel(),
		chromedp.WithListener(func(event any) { b.hear(attached, event) }))...)
	if err := chromedp.Do(attached); err != nil {
		abandon()
		return nil, nil, err
	}
	t := chromedp.FromContext(attached).Target
	b.targets[t.TargetID] = t
	return attached, t, nil
}

func (b *session) attach(ctx context.Context, id target.ID) (*chromedp.Target, error) {
	_, t, err := b.connect(ctx, b.ctx, chromedp.WithTargetID(id))
	return t, err
}

// hear must not block.
func (b *session) hear(attached context.Context, event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if slices.Contains(awaited, e.Type) {
			b.gate.load(e.RequestID, true)
		}
	case *network.EventResponseReceived:
		// A frame that moves to another process ends its loading there, and a body that nobody reads never does.
		if e.Type != network.ResourceTypeScript {
			b.gate.load(e.RequestID, false)
		}
	case *network.EventLoadingFinished:
		b.gate.load(e.RequestID, false)
	case *network.EventLoadingFailed:
		b.gate.load(e.RequestID, false)
	case *page.EventJavascriptDialogOpening:
		answer := b.answerDialog(e)
		go func() { _, _ = chromedp.Call(attached, page.HandleJavaScriptDialog, answer) }() // it may have gone
	}
}

// answerDialog says yes to a question only if the model has said so beforehand, since the page stands still meanwhile.
func (b *session) answerDialog(e *page.EventJavascriptDialogOpening) page.HandleJavaScriptDialogParams {
	a, message := b.doing.Load(), shorten(e.Message, 300)
	switch {
	case e.Type == page.DialogTypeBeforeunload:
	case e.Type == page.DialogTypeAlert:
		b.gate.note(fmt.Sprintf("The page said %q.", message))
	case a != nil && a.Do == doClick && (a.Accept || a.Text != ""):
		b.gate.note(fmt.Sprintf("The page asked %q, and was answered OK.", message))
		return page.HandleJavaScriptDialogParams{Accept: true, PromptText: string(a.Text)}
	default:
		b.gate.note(fmt.Sprintf("The page asked %q, and was answered Cancel. To agree, click again with accept: true, and any reply as text.", message))
		return page.HandleJavaScriptDialogParams{}
	}
	return page.HandleJavaScriptDialogParams{Accept: true}
}

// followTabs moves to a tab that has just opened, or away from one that has closed. It returns the tabs' titles.
func (b *session) followTabs(ctx context.Context) (titles []string, err error) {
	all, err := cdp.Call(ctx, b.browser, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return nil, err
	}
	open := map[target.ID]string{}
	for _, info := range all.TargetInfos {
		if info.Type == "page" && (b.profile == "" || info.BrowserContextID == b.profile) && (slices.Contains(b.tabs, info.TargetID) || b.adopt(ctx, info)) {
			open[info.TargetID] = shorten(info.Title, 80)
		}
	}
	b.tabs = slices.DeleteFunc(b.tabs, func(id target.ID) bool { _, ok := open[id]; return !ok })
	if len(b.tabs) == 0 {
		return nil, errors.New("it has closed the last tab")
	} else if !slices.Contains(b.tabs, b.tab) {
		b.tab = b.tabs[len(b.tabs)-1]
	}
	for i, id := range b.tabs {
		if titles = append(titles, fmt.Sprintf("%d %q", i+1, open[id])); id == b.tab {
			titles[i] = fmt.Sprintf("%d (this one)", i+1)
		}
	}
	_, err = cdp.Call(ctx, b.targets[b.tab], page.BringToFront, cdp.Empty{})
	return titles, err
}

// adopt makes a new tab the current one, or else closes it.
func (b *session) adopt(ctx context.Context, tab *target.Info) bool {
	id := tab.TargetID
	patient, cancel := context.WithTimeout(ctx, 2*settleTime)
	defer cancel()
	if len(b.tabs) < maxTabs {
		if _, err := b.attach(patient, id); err == nil {
			b.tabs, b.tab = append(b.tabs, id), id
			b.settle(ctx, false)
			return true
		}
	}
	b.gate.note(fmt.Sprintf("A new tab was closed, because it did not respond or %d are open. Its address was %.500s", maxTabs, tab.URL))
	_, _ = cdp.Call(ctx, b.browser, target.CloseTarget, target.CloseTargetParams{TargetID: id}) // it may have closed itself
	return false
}
