package trigger

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the host may have no zones

	cron "github.com/netresearch/go-cron"
)

// searchYears spans the longest wait for a 29 February.
const searchYears = 9

var parser = cron.MustNewParser(
	cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom | cron.DomL,
).WithMaxSearchYears(searchYears)

// A timetable gives the instants at which a schedule is due. The library only matches readings of a wall
// clock, written as UTC, so that what happens when that clock changes is decided here.
type timetable struct {
	zone  *time.Location
	spec  *cron.SpecSchedule
	every time.Duration // in place of spec
}

func parseTimetable(expression string, zone *time.Location) (*timetable, error) {
	if strings.Contains(expression, "TZ=") {
		return nil, errors.New("holds a time zone; move that to timezone")
	}
	parsed, err := parser.Parse(strings.TrimSpace(expression))
	if err != nil {
		return nil, fmt.Errorf(`%w; write minute, hour, day, month and weekday, as in "0 9 * * MON-FRI"`, err)
	}
	t := &timetable{zone: zone}
	switch parsed := parsed.(type) {
	case *cron.SpecSchedule:
		t.spec, parsed.Location = parsed, time.UTC
	case cron.ConstantDelaySchedule:
		t.every = parsed.Delay
	}
	if t.spec == nil && t.every < time.Second || t.next(time.Now()).IsZero() {
		return nil, errors.New("never fires; check that its months have its days")
	}
	return t, nil
}

// everyHour is the set of all 24.
const everyHour = 1<<24 - 1

// next returns the first due time after the one given, or zero.
//
// With fixed hours, each reading is due once: at the first instant when the clock shows it or has passed it.
// With every hour, a reading is due whenever the clock shows it, so the interval holds through a change.
func (t *timetable) next(after time.Time) time.Time {
	if after = after.In(t.zone); t.spec == nil {
		step := int64(t.every / time.Second)
		return time.Unix((after.Unix()/step+1)*step, 0).In(t.zone)
	}
	fixed, passed := t.spec.Hour&everyHour != everyHour, reading(after)
	if began, _ := after.ZoneBounds(); fixed && !began.IsZero() { // the clock may have been further on before
		passed = later(passed, reading(began.Add(-time.Second)))
	}
	for from := after; ; { // through the spans in which the zone has one offset
		wanted := t.spec.Next(passed)
		if wanted.IsZero() {
			return wanted
		}
		due, end := from.Add(wanted.Sub(reading(from))), spanEnd(from)
		if end.IsZero() || due.Before(end) {
			return later(due, from)
		}
		if from = end; !fixed {
			passed = reading(from).Add(-time.Second)
		}
	}
}

// latest returns the last due time up to now, given one that is not after now.
func (t *timetable) latest(due, now time.Time) time.Time {
	// Looking back twice as far each time spares a walk through all of a long outage.
	for back := time.Second; now.Add(-back).After(due); back *= 2 {
		if found := t.next(now.Add(-back)); !found.IsZero() && !found.After(now) {
			due = found
		}
	}
	for next := t.next(due); !next.IsZero() && !next.After(now); next = t.next(due) {
		due = next
	}
	return due.In(t.zone)
}

// reading returns what a wall clock shows at t.
func reading(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// spanEnd returns when the offset may next change, or zero.
func spanEnd(t time.Time) time.Time {
	_, end := t.ZoneBounds()
	if !end.IsZero() && !end.After(t) { // ZoneBounds counts 365 days to a leap year too
		return end.Add(24 * time.Hour)
	}
	return end
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
