package trigger

import (
	"strings"
	"testing"
	"time"
)

func timetableIn(t *testing.T, zone, expression string) *timetable {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	table, err := parseTimetable(expression, location)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

const minute = "2006-01-02T15:04Z07:00"

func TestNextTimes(t *testing.T) {
	t.Parallel()
	// Each row has a starting point, and the due times that follow it.
	for name, c := range map[string]struct{ zone, cron, times string }{
		"Lisbon, weekdays keep their hour": {"Europe/Lisbon", "0 9 * * MON-FRI",
			"2026-03-27T08:00Z 2026-03-27T09:00Z 2026-03-30T09:00+01:00"},
		"Lisbon, a skipped time": {"Europe/Lisbon", "30 1 * * *",
			"2026-03-28T01:30Z 2026-03-29T02:00+01:00 2026-03-30T01:30+01:00"},
		"Berlin, a repeated time": {"Europe/Berlin", "30 2 * * *",
			"2026-10-24T02:30+02:00 2026-10-25T02:30+02:00 2026-10-26T02:30+01:00"},
		"Berlin, from within the repeat": {"Europe/Berlin", "30 2 * * *",
			"2026-10-25T02:10+01:00 2026-10-26T02:30+01:00"},
		"New York, skipped times make one run": {"America/New_York", "0,30 2,3 * * *",
			"2026-03-08T01:00-05:00 2026-03-08T03:00-04:00 2026-03-08T03:30-04:00 2026-03-09T02:00-04:00"},
		"New York, hourly in spring": {"America/New_York", "30 * * * *",
			"2026-03-08T01:00-05:00 2026-03-08T01:30-05:00 2026-03-08T03:30-04:00"},
		"New York, hourly in autumn": {"America/New_York", "@hourly",
			"2026-11-01T00:30-04:00 2026-11-01T01:00-04:00 2026-11-01T01:00-05:00 2026-11-01T02:00-05:00"},
		"Lord Howe, a skipped time": {"Australia/Lord_Howe", "15 2 * * *",
			"2026-10-03T02:15+10:30 2026-10-04T02:30+11:00 2026-10-05T02:15+11:00"},
		"Lord Howe, a repeated time": {"Australia/Lord_Howe", "45 1 * * *",
			"2026-04-04T01:45+11:00 2026-04-05T01:45+11:00 2026-04-06T01:45+10:30"},
		"Lord Howe, quarters": {"Australia/Lord_Howe", "*/15 * * * *",
			"2026-04-05T01:30+11:00 2026-04-05T01:45+11:00 2026-04-05T01:30+10:30 2026-04-05T01:45+10:30 2026-04-05T02:00+10:30"},
		"Santiago, no midnight": {"America/Santiago", "@daily",
			"2026-09-05T00:00-04:00 2026-09-06T01:00-03:00 2026-09-07T00:00-03:00"},
		"Santiago, a repeat before midnight": {"America/Santiago", "30 23 * * *",
			"2026-04-04T12:00-03:00 2026-04-04T23:30-03:00 2026-04-05T23:30-04:00"},
		"Apia, a skipped day": {"Pacific/Apia", "0 9 * * *",
			"2011-12-29T09:00-10:00 2011-12-31T00:00+14:00 2011-12-31T09:00+14:00"},
		"the end of a leap year": {"Europe/Berlin", "0 12 * * *",
			"2040-12-30T12:00+01:00 2040-12-31T12:00+01:00 2041-01-01T12:00+01:00"},
		"29 February":          {"Europe/Berlin", "0 0 29 2 *", "2096-03-01T00:00+01:00 2104-02-29T00:00+01:00"},
		"the last day":         {"UTC", "0 0 L * *", "2028-02-01T00:00Z 2028-02-29T00:00Z 2028-03-31T00:00Z"},
		"a day or a weekday":   {"UTC", "0 0 3 * 7", "2026-06-01T00:00Z 2026-06-03T00:00Z 2026-06-07T00:00Z"},
		"@every ignores zones": {"Europe/Berlin", "@every 1h", "2026-10-25T01:10+02:00 2026-10-25T02:00+02:00 2026-10-25T02:00+01:00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			table, times := timetableIn(t, c.zone, c.cron), strings.Fields(c.times)
			at, err := time.Parse(minute, times[0])
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range times[1:] {
				if at = table.next(at); at.Format(minute) != want || at.Second() != 0 {
					t.Fatalf("got %v, want %s", at, want)
				}
			}
		})
	}
}

func TestAYearHasOneRunADayAndAnEvenInterval(t *testing.T) {
	t.Parallel()
	for _, zone := range []string{"Europe/Lisbon", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"} {
		for _, daily := range []string{"0 0 * * *", "45 1 * * *", "0 2 * * *", "15 2 * * *", "30 23 * * *"} {
			table := timetableIn(t, zone, daily)
			at := time.Date(2027, 12, 31, 23, 59, 0, 0, table.zone)
			for day := 1; day <= 366; day++ {
				if at = table.next(at); at.YearDay() != day {
					t.Fatalf("%s in %s: run %d is at %v", daily, zone, day, at)
				}
			}
		}
		table := timetableIn(t, zone, "*/30 * * * *")
		for at := time.Date(2028, 1, 1, 0, 0, 0, 0, table.zone); at.Year() == 2028; at = at.Add(30 * time.Minute) {
			if next := table.next(at); next.Sub(at) != 30*time.Minute {
				t.Fatalf("in %s, %v is followed by %v", zone, at, next)
			}
		}
	}
}

func TestLatestAfterALongOutage(t *testing.T) {
	t.Parallel()
	due, now := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 6, 7, 12, 0, 7, 5, time.UTC)
	for expression, want := range map[string]string{
		"* * * * * *": "2026-06-07 12:00:07", "@every 5s": "2026-06-07 12:00:05", "* * 0 * * *": "2026-06-07 00:59:59",
		"0 0 * * MON-FRI": "2026-06-05 00:00:00", "@yearly": "2026-01-01 00:00:00",
	} {
		if got := timetableIn(t, "UTC", expression).latest(due, now).Format(time.DateTime); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}
