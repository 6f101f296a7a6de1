package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"beadle/internal/ground/fault"
)

// Stats are the figures of the runs that started in a period.
type Stats struct {
	Total   Figures         `json:"total"`
	Buckets []BucketFigures `json:"buckets" nullable:"false" doc:"Oldest first, with none left out."`
	Targets []TargetFigures `json:"targets" nullable:"false" doc:"Most runs first."`
	Partial bool            `json:"partial" doc:"There were too many new runs to count in one call. Ask again, and the count goes on."`
}

// BucketFigures are those of an hour or a day.
type BucketFigures struct {
	Start time.Time `json:"start"`
	Figures
}

// TargetFigures are those of all the versions of a definition.
type TargetFigures struct {
	Target string `json:"target"`
	Figures
}

// Period is a span of time, in hours or days. Its zero value is the last 24 hours.
type Period struct {
	Since, Until time.Time
	Daily        bool
}

const mostBuckets = 750

// hours returns the period as [since, until), in hours from 1970, and a bucket's width.
func (p Period) hours() (since, until, width int64, err error) {
	if width = 1; p.Daily {
		width = 24
	}
	until = (cmp.Or(p.Until, time.Now().Add(time.Second)).Unix() + 3599) / 3600
	if since = until - 24*width; !p.Since.IsZero() {
		since = p.Since.Unix() / 3600
	}
	switch {
	case since < 0 || since >= until:
		err = fault.New(fault.Invalid, "since must be after 1970, and before until")
	case until-since > mostBuckets*width:
		err = fault.New(fault.Invalid, "that period has more than %d buckets; shorten it, or use bucket=day", mostBuckets)
	}
	return since, until, width, err
}

// Stats returns the figures of a period, for a kind or a definition if target is not empty.
func (r Reader) Stats(ctx context.Context, target string, p Period) (stats Stats, err error) {
	since, until, width, err := p.hours()
	if err = cmp.Or(err, checkTarget(target)); err != nil {
		return stats, err
	} else if strings.Contains(target, "@") {
		return stats, fault.New(fault.Invalid, "statistics are of all of a definition's versions; leave out the @ and the version")
	}
	var total sum
	buckets, all := make([]sum, (until-since+width-1)/width), tally{Targets: map[string]*sum{}}
	c := counter{Reader: r}
	err = c.tallies(ctx, since, until, func(hour int64, t *tally) {
		for name, s := range t.Targets {
			if target == "" || name == target || strings.HasPrefix(name, target+"/") {
				buckets[(hour-since)/width].add(s)
				all.of(name).add(s)
			}
		}
	})
	for i := range buckets {
		total.add(&buckets[i])
		stats.Buckets = append(stats.Buckets, BucketFigures{time.Unix((since+int64(i)*width)*3600, 0).UTC(), buckets[i].figures()})
	}
	for name, s := range all.Targets {
		stats.Targets = append(stats.Targets, TargetFigures{name, s.figures()})
	}
	slices.SortFunc(stats.Targets, func(a, b TargetFigures) int {
		return cmp.Or(cmp.Compare(b.Runs, a.Runs), cmp.Compare(a.Target, b.Target))
	})
	stats.Total, stats.Partial = total.figures(), c.partial
	return stats, err
}
