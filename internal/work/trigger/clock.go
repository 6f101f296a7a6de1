package trigger

import (
	"context"
	"maps"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
)

// Clock keeps the schedules. Each is a row that names its next due time, and a job that sleeps until then.
// A job does nothing once the row has moved on, so a spare one is harmless.
type Clock struct{ Runs *run.Engine }

// Start brings the schedules up to date with the definitions, and follows those from then on.
func (k Clock) Start(ctx context.Context) error {
	background := context.WithoutCancel(ctx)
	k.Runs.Definitions.OnChange(func(c *definition.Catalog) {
		if err := k.follow(background, c); err != nil {
			k.Runs.Log.Warn("cannot update the schedules; the next publication or start does", "project", c.Project, "error", err)
		}
	})
	projects, err := k.Runs.DB.Read.ListProjectsWithSchedules(ctx)
	for i := 0; err == nil && i < len(projects); i++ {
		err = k.resume(ctx, projects[i])
	}
	return err
}

// resume gives each schedule a spare job, since River is slow to rescue one that a crash cut short.
func (k Clock) resume(ctx context.Context, project string) error {
	catalog, err := k.Runs.Definitions.Catalog(ctx, project)
	if err != nil {
		return err
	}
	rows, err := k.Runs.DB.Read.ListSchedules(ctx, project)
	if err == nil && len(rows) > 0 {
		err = k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
			for i := 0; err == nil && i < len(rows); i++ {
				err = k.Runs.Enqueue(ctx, tx, tickJob{project, rows[i].Flow, rows[i].Due}, nil)
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	return k.follow(ctx, catalog)
}

// follow makes a project's rows agree with its definitions. A schedule whose times are unchanged keeps its place.
func (k Clock) follow(ctx context.Context, c *definition.Catalog) error {
	rows, err := k.Runs.DB.Read.ListSchedules(ctx, c.Project)
	if err != nil {
		return err
	}
	stored, wanted := map[string]string{}, map[string]string{}
	for _, row := range rows {
		stored[row.Flow] = row.Times
	}
	for _, def := range c.OfKind(flowKind) {
		if s, ok := scheduleOf(def); ok {
			wanted[def.Name] = s.times()
		}
	}
	if maps.Equal(stored, wanted) {
		return nil
	}
	return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if current, err := tx.HoldRevision(ctx, c.Project, c.Revision); err != nil || current == 0 {
			return err // whoever published since then follows that
		}
		for flow := range stored {
			if wanted[flow] == "" {
				if err := tx.DeleteSchedule(ctx, c.Project, flow); err != nil {
					return err
				}
			}
		}
		for flow, times := range wanted {
			if stored[flow] != times {
				if err := k.set(ctx, tx, c.Project, c.Lookup(flowRef(flow))); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// set begins a flow's schedule from now.
func (k Clock) set(ctx context.Context, tx db.Tx, project string, def *definition.Definition) error {
	s, _ := scheduleOf(def)
	due := s.timetable.next(time.Now()).UnixMicro()
	if err := tx.SetSchedule(ctx, query.SetScheduleParams{Project: project, Flow: def.Name, Times: s.times(), Due: due}); err != nil {
		return err
	}
	return k.Runs.Enqueue(ctx, tx, tickJob{project, def.Name, due}, nil)
}
