package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
	"beadle/internal/work/fetch"
)

// maxRounds bounds the submissions that follow from one action, each from the answer to the one before.
const maxRounds = 10

// do makes one action, with all that it submits, as steps below s. It reports whether the page is still the same.
func (t *task) do(ctx context.Context, s run.Scope, a action) (same bool, err error) {
	if a.Do == doGoTo {
		address, mistake := t.address(a.URL)
		if mistake != nil {
			t.write("%s failed: %v", a.json(), mistake)
			t.problem = mistake.Error()
			return false, nil
		}
		if a.URL = address; !t.given(address) {
			if err := fetch.Permit(ctx, t.in, s.At("permit"), address); err != nil {
				return false, fmt.Errorf("the browser did not open %.200s: %w", address, err)
			}
		}
	}
	before := t.sight.URL
	seen, err := t.act(ctx, s, a)
	if err != nil {
		return false, err
	}
	t.write("%s%s", a.json(), seen.account())
	t.problem = seen.Problem
	same = seen.Problem == "" && seen.URL == before && seen.Held == nil
	for round := 1; seen.Held != nil; round++ {
		if round > maxRounds {
			return false, run.Failure(fmt.Errorf("the page went on submitting after %d rounds, so the browser stopped", maxRounds))
		}
		at := s.At("submit-" + strconv.Itoa(round))
		if err := t.submit(ctx, at, seen.Held); err != nil {
			return false, err
		} else if seen, err = t.act(ctx, at.At("result"), action{Do: doLook}); err != nil {
			return false, err
		}
		t.write("Then%s", seen.account())
	}
	if seen.URL != before {
		t.write("Now at %.200s", seen.URL)
	}
	t.sight, t.passwords = seen, append(t.passwords, seen.Passwords...)
	return same, nil
}

// address completes what the model wrote.
func (t *task) address(written string) (string, error) {
	written = strings.TrimSpace(written)
	if here, err := url.Parse(t.sight.URL); err == nil && strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "//") {
		written = here.Scheme + "://" + here.Host + written
	} else if !strings.Contains(written, ":") {
		written = "https://" + written
	}
	if address, err := url.Parse(written); err != nil || !egress.IsWeb(address) {
		return "", errors.New("the browser opens only addresses that start with http:// or https://")
	}
	return written, nil
}

// given reports that outside content cannot have chosen an address.
func (t *task) given(address string) bool {
	return address == t.StartURL || t.ownTask && (address == t.URL || fetch.Holds(t.Task, address))
}

// act is the step at s, in which the browser does something and then looks.
func (t *task) act(ctx context.Context, s run.Scope, a action) (seen sight, err error) {
	step, err := s.Do(ctx, "browse", t.in.Definition.String(), func(step *run.Step) error {
		step.Input = a.json()
		if err := t.ready(ctx); err != nil {
			return err
		}
		step.Outside = t.in.Untrusted()
		seen, screenshot, err := t.browser.perform(ctx, a, t.in.Wary())
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		} else if screenshot != nil {
			if err := step.Keep("screenshot.jpg", "image/jpeg", screenshot); err != nil {
				return err
			}
		}
		mask, err := s.Masker()
		if err != nil {
			return err
		}
		doc, err := schema.Marshal(seen)
		step.Output = mask.JSON(doc)
		return err
	})
	if t.opened = true; err == nil {
		err = schema.Unmarshal(step.Output, &seen)
	}
	return seen, err
}

// ready starts the browser. It never starts a second, which would not be on the page that the model saw.
func (t *task) ready(ctx context.Context) (err error) {
	switch {
	case t.browser != nil && t.browser.alive():
		return t.pool.work(ctx, t.browser)
	case t.opened:
		return run.Final(fmt.Errorf("the browser is no longer open, and what was filled in is lost. It is kept for %s while an approval is awaited, "+
			"and does not survive a restart or a move to another server. To go on, start the task again", time.Duration(t.Keep)))
	}
	t.browser, err = t.pool.open(ctx, t.in.Scope, t.Spec)
	return err
}
