package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/sheet"
	"beadle/internal/work/records"
)

type tasksInput struct {
	Page
	Status   string `query:"status" enum:"open,done"`
	Assignee string `query:"assignee" doc:"In any case."`
}

type changeTaskInput struct {
	PathID
	Body records.TaskChange
}

type followUpsInput struct {
	Page
	Status string `query:"status" enum:"pending,started,cancelled,failed"`
	Thread string `query:"thread"`
}

func (s *Server) records(by auth.Caller) records.Store {
	return records.Store{Runs: s.Runs, Project: by.Project}
}

func (p Page) ofRecords(status string) records.Page {
	return records.Page{Before: p.Cursor, Most: p.Limit + 1, Status: status}
}

// recordRoutes all need [auth.Run], as those for end users do.
func (s *Server) recordRoutes() {
	handle(s, call{"GET /contacts", "listContacts", "List the contacts that agents have saved, newest first", auth.Run},
		func(ctx context.Context, by auth.Caller, in *Page) (*reply[List[records.Contact]], error) {
			contacts, err := s.records(by).Contacts(ctx, in.ofRecords(""))
			return paged(*in, contacts, func(c records.Contact) string { return c.ID }, err)
		})

	handle(s, call{"GET /contacts.csv", "exportContacts", "Download all the contacts", auth.Run}, s.exportContacts,
		s.answers("text/csv", reflect.TypeFor[string]()))

	handle(s, call{"DELETE /contacts/{id}", "deleteContact", "Delete a contact", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*nothing, error) {
			return nil, s.records(by).DeleteContact(ctx, in.ID)
		})

	handle(s, call{"GET /tasks", "listTasks", "List the tasks that agents have made, newest first", auth.Run},
		func(ctx context.Context, by auth.Caller, in *tasksInput) (*reply[List[records.Task]], error) {
			tasks, err := s.records(by).Tasks(ctx, in.Assignee, in.ofRecords(in.Status))
			return paged(in.Page, tasks, func(t records.Task) string { return t.ID }, err)
		})

	handle(s, call{"PATCH /tasks/{id}", "changeTask", "Finish, reopen or reassign a task", auth.Run},
		func(ctx context.Context, by auth.Caller, in *changeTaskInput) (*reply[records.Task], error) {
			return answer(s.records(by).ChangeTask(ctx, in.ID, in.Body))
		})

	handle(s, call{"DELETE /tasks/{id}", "deleteTask", "Delete a task", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*nothing, error) {
			return nil, s.records(by).DeleteTask(ctx, in.ID)
		})

	handle(s, call{"GET /follow-ups", "listFollowUps", "List the follow-ups that agents have scheduled, newest first", auth.Run},
		func(ctx context.Context, by auth.Caller, in *followUpsInput) (*reply[List[records.FollowUp]], error) {
			followUps, err := s.records(by).FollowUps(ctx, in.Thread, in.ofRecords(in.Status))
			return paged(in.Page, followUps, func(f records.FollowUp) string { return f.ID }, err)
		})

	handle(s, call{"POST /follow-ups/{id}/cancel", "cancelFollowUp", "Cancel a pending follow-up", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[records.FollowUp], error) {
			return answer(s.records(by).CancelFollowUp(ctx, in.ID))
		})
}

func (s *Server) exportContacts(ctx context.Context, by auth.Caller, _ *nothing) (*huma.StreamResponse, error) {
	page := records.Page{Most: 500}
	contacts, err := s.records(by).Contacts(ctx, page)
	return &huma.StreamResponse{Body: func(out huma.Context) {
		format := sheet.Formats["csv"]
		out.SetHeader("Content-Type", format.ContentType)
		out.SetHeader("Content-Disposition", `attachment; filename="contacts.csv"`)
		w := format.NewWriter(out.BodyWriter())
		w.Begin("contacts", nil)
		for err = w.Write([]string{"name", "email", "phone", "company", "notes", "user", "updated"}); err == nil && contacts != nil; {
			for _, c := range contacts {
				page.Before, err = c.ID, cmp.Or(err, w.Write([]string{c.Name, c.Email, c.Phone, c.Company, c.Notes, c.User, c.Updated.Format(time.RFC3339)}))
			}
			if err == nil {
				contacts, err = s.records(by).Contacts(ctx, page)
			}
		}
		if cmp.Or(err, w.Close()) != nil {
			panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
		}
	}}, err
}
