package trigger

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Schedule starts a flow at set times.
type Schedule struct {
	Cron      string                      `json:"cron" doc:"Minute, hour, day, month and weekday, with seconds in front if need be; or a name such as @daily; or @every 90s."`
	Timezone  string                      `json:"timezone,omitempty" default:"UTC" form:"common" doc:"An IANA name, such as Europe/Lisbon."`
	Input     json.RawMessage             `json:"input,omitempty" form:"common" doc:"A text or JSON template, which may use {{metadata.scheduled_at}}."`
	Variables object                      `json:"variables,omitempty" doc:"Values for {{variables.NAME}}."`
	Metadata  schema.Map[json.RawMessage] `json:"metadata,omitempty" doc:"Values for {{metadata.NAME}}."`
	Missed    string                      `json:"missed,omitempty" enum:"once,skip" default:"once" doc:"After an outage or a pause: one run for all the times missed, or none."`
	Grace     schema.Duration             `json:"grace,omitempty" default:"1m" doc:"With missed: skip, how late a run may still start."`
	Overlap   string                      `json:"overlap,omitempty" enum:"skip,allow,queue" default:"skip" doc:"What to do while the last run is running or waiting."`

	timetable *timetable // nil if the schedule is not valid
}

// The choices for missed and overlapping runs.
const (
	once  = "once"
	skip  = "skip"
	allow = "allow"
	queue = "queue"
)

const (
	defaultGrace = schema.Duration(time.Minute)
	viaSchedule  = "schedule"
	dueKey       = "scheduled_at"
)

// zoneNamed returns UTC with its error.
func zoneNamed(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local { // which may differ between nodes
		return time.UTC, fmt.Errorf("%.60q is not a known time zone; write an IANA name, such as Europe/Lisbon or UTC", name)
	}
	return zone, nil
}

func (s *Schedule) check(c *definition.Check) {
	zone, err := zoneNamed(s.Timezone)
	if err != nil {
		c.At("timezone").Errorf("%v", err)
	}
	if s.timetable, err = parseTimetable(s.Cron, zone); err != nil {
		c.At("cron").Errorf("%v", err)
	}
	c.At("input").EachText(s.Input, func(at *definition.Check, text string) { at.Template(text, "metadata") })
	if _, taken := s.Metadata.Get(dueKey); taken {
		c.At("metadata", dueKey).Errorf("is set to the time that each run was due; choose another name")
	}
	withFlow(c.At("variables"), func(c *definition.Check, _ *definition.Catalog, def *definition.Definition) {
		flow, declares := def.Spec.(interface {
			AdmitVariables(*definition.Definition, *run.Request) error
		})
		if current, _ := typeOf[*Schedule](def); declares && current == s {
			req, _ := s.request(def, time.Now()) // only its variables matter here
			if err := flow.AdmitVariables(def, &req); err != nil {
				c.Errorf("%v", err)
			}
		}
	})
}

// scheduleOf returns a definition's schedule, if it has one that can be kept.
func scheduleOf(def *definition.Definition) (*Schedule, bool) {
	s, ok := typeOf[*Schedule](def)
	return s, ok && s.timetable != nil
}

// times is the same for two schedules that are due at the same times.
func (s *Schedule) times() string {
	return s.Timezone + " " + strings.Join(strings.Fields(s.Cron), " ")
}

// request asks for the run that is due at a time.
func (s *Schedule) request(def *definition.Definition, due time.Time) (req run.Request, err error) {
	req = run.Request{
		Target: def.String(), Via: viaSchedule, Caller: viaSchedule, Unwatched: true, Variables: json.RawMessage(s.Variables),
		KeySpace: viaSchedule + "/" + def.Name, IdempotencyKey: due.UTC().Format(time.RFC3339),
	}
	metadata := slices.Clone(s.Metadata)
	metadata.Set(dueKey, schema.Quote(due.Format(time.RFC3339)))
	req.Metadata, _ = schema.Marshal(metadata) // made of parsed JSON
	req.Input, err = template.JSON(s.Input, template.Values{"metadata": req.Metadata})
	return req, err
}
