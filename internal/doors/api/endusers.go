package api

import (
	"context"
	"encoding/json"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/id"
	"beadle/internal/work/memory"
)

// EndUser is the end user in a call's path.
type EndUser struct {
	User string `path:"user" doc:"The id that their runs give as user, percent-encoded."`
}

// MemoryID is the memory in a call's path.
type MemoryID struct {
	EndUser
	ID string `path:"id"`
}

// MemoryText writes a memory.
type MemoryText struct {
	Text string `json:"text"`
}

type fieldsInput struct {
	EndUser
	Body Object
}

type addMemoryInput struct {
	EndUser
	Body MemoryText
}

type correctMemoryInput struct {
	MemoryID
	Body MemoryText
}

// endUserRoutes all need [auth.Run], because a viewer may not read or speak for end users.
func (s *Server) endUserRoutes() {
	s.recordRoutes()
	handle(s, call{"GET /end-users", "listEndUsers", "List the end users who have fields or memories", auth.Run},
		func(ctx context.Context, by auth.Caller, in *Page) (*reply[List[memory.EndUser]], error) {
			users, err := s.Memory.List(ctx, by.Project, in.Cursor, in.Limit+1)
			return paged(*in, users, func(u memory.EndUser) string { return u.ID }, err)
		})

	handle(s, call{"GET /end-users/{user}", "getProfile", "Get an end user's fields and memories", auth.Run},
		func(ctx context.Context, by auth.Caller, in *EndUser) (*reply[memory.Profile], error) {
			return answer(s.Memory.Get(ctx, by.Project, in.User))
		})

	handle(s, call{"DELETE /end-users/{user}", "eraseProfile", "Erase an end user's content everywhere", auth.Run},
		func(ctx context.Context, by auth.Caller, in *EndUser) (*nothing, error) {
			return nil, s.Retention.Erase(context.WithoutCancel(ctx), by.Project, in.User)
		})

	handle(s, call{"PUT /end-users/{user}/fields", "setFields", "Replace an end user's fields", auth.Run},
		func(ctx context.Context, by auth.Caller, in *fieldsInput) (*reply[json.RawMessage], error) {
			return answer(s.Memory.SetFields(ctx, by.Project, in.User, in.Body.RawMessage))
		})

	handle(s, call{"PATCH /end-users/{user}/fields", "mergeFields", "Set some of an end user's fields; null removes one", auth.Run},
		func(ctx context.Context, by auth.Caller, in *fieldsInput) (*reply[json.RawMessage], error) {
			return answer(s.Memory.MergeFields(ctx, by.Project, in.User, in.Body.RawMessage))
		})

	handle(s, call{"POST /end-users/{user}/memories", "addMemory", "Add a memory of an end user", auth.Run},
		func(ctx context.Context, by auth.Caller, in *addMemoryInput) (*reply[memory.Memory], error) {
			return answer(s.Memory.Add(ctx, by.Project, in.User, in.Body.Text))
		})

	handle(s, call{"PUT /end-users/{user}/memories/{id}", "correctMemory", "Correct a memory, which clears its outside mark", auth.Run},
		func(ctx context.Context, by auth.Caller, in *correctMemoryInput) (*reply[memory.Memory], error) {
			return answer(s.Memory.Correct(ctx, by.Project, in.User, in.ID, in.Body.Text))
		})

	handle(s, call{"DELETE /end-users/{user}/memories/{id}", "deleteMemory", "Delete a memory", auth.Run},
		func(ctx context.Context, by auth.Caller, in *MemoryID) (*nothing, error) {
			return nil, s.Memory.Delete(ctx, by.Project, in.User, in.ID)
		})
}

// speakingFor returns the end user whom a call is about: the caller, or anyone to a caller who may run as them.
func speakingFor(by auth.Caller, user string) (string, error) {
	if err := id.Check("user", user); err != nil || user == "" || user == by.Name {
		return by.Name, err
	}
	return user, by.Need(auth.Run)
}
