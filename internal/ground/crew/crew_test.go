package crew

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestNewsDuringTheWorkBringsOneMorePass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var passes atomic.Int32
		finish := make(chan struct{})
		c := New(func(ctx context.Context, _ string, _ <-chan struct{}) {
			passes.Add(1)
			select {
			case <-finish:
			case <-ctx.Done():
			}
		})
		pass := func() { finish <- struct{}{} }
		for _, step := range []struct {
			what string
			do   func()
			want int32
		}{
			{"the first news", func() { c.Tell("a") }, 1},
			{"more news", func() { c.Tell("a"); c.Tell("a") }, 1},
			{"the end of the first pass", pass, 2},
			{"a pass during which there was no news", func() { c.Keep("a"); pass() }, 2},
			{"keeping two things", func() { c.Keep("a"); c.Keep("b") }, 4},
			{"closing with news unread", func() { c.Tell("a"); c.Close() }, 4},
			{"news once closed", func() { c.Tell("c") }, 4},
		} {
			step.do()
			if synctest.Wait(); passes.Load() != step.want {
				t.Fatalf("after %s, %d passes had begun, want %d", step.what, passes.Load(), step.want)
			}
		}
	})
}
