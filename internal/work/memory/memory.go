package memory

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

const (
	// MaxMemories bounds the memories of one user.
	MaxMemories = 200
	// MaxText bounds a memory, in characters.
	MaxText = 1000
)

// ErrFull refuses a memory beyond [MaxMemories].
var ErrFull = fault.New(fault.Conflict, "this user has %d memories, which is the limit; forget one first", MaxMemories)

// Memory is one thing that is remembered of a user.
type Memory struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Outside bool      `json:"outside" doc:"An agent saved it with outside content in sight, and no person has corrected it."`
	Updated time.Time `json:"updated"`
}

// Check says why m cannot be saved.
func (m Memory) Check() error {
	switch length := utf8.RuneCountInString(m.Text); {
	case m.ID == "":
		return fault.New(fault.Invalid, "a memory needs an id")
	case strings.TrimSpace(m.Text) == "":
		return fault.New(fault.Invalid, "the memory is empty; give its text")
	case length > MaxText:
		return fault.New(fault.Invalid, "the memory is %d characters long; use at most %d", length, MaxText)
	}
	return id.Check("the memory's id", m.ID)
}

// Save adds m, or replaces the memory that has its id. A zero Updated means now. The change fails as
// [Memory.Check] does, or with [ErrFull].
func (s Store) Save(project, user string, m Memory) db.Change {
	return s.edit(project, user, func(ctx context.Context, tx db.Tx, _ *[]byte) error { return s.save(ctx, tx, project, user, m) })
}

func (s Store) save(ctx context.Context, tx db.Tx, project, user string, m Memory) error {
	if err := m.Check(); err != nil {
		return err
	} else if m.Updated.IsZero() {
		m.Updated = time.Now()
	}
	return tx.SaveMemory(ctx, query.SaveMemoryParams{
		Project: project, EndUser: user, ID: m.ID, Outside: m.Outside, Updated: m.Updated.UnixMicro(),
		Sealed: s.Secrets.Seal(memoryLabel(project, user, m.ID), []byte(m.Text)),
	})
}

// Forget removes a memory, if it is there.
func (s Store) Forget(project, user, memoryID string) db.Change {
	return s.edit(project, user, func(ctx context.Context, tx db.Tx, _ *[]byte) error {
		if err := remove(ctx, tx, project, user, memoryID); fault.KindOf(err) != fault.NotFound {
			return err
		}
		return nil
	})
}

func remove(ctx context.Context, tx db.Tx, project, user, memoryID string) error {
	missing := fault.New(fault.NotFound, "this user has no memory %.60q; read their profile to find its id", memoryID)
	if id.Check("id", memoryID) != nil {
		return missing
	}
	n, err := tx.DeleteMemory(ctx, project, user, memoryID)
	if err == nil && n == 0 {
		return missing
	}
	return err
}

// Add saves a memory that a person wrote.
func (s Store) Add(ctx context.Context, project, user, text string) (Memory, error) {
	m := Memory{ID: id.New("mem"), Text: text, Updated: db.Time(db.Now())}
	return m, s.audited(ctx, project, user, "remember", m.ID, s.Save(project, user, m))
}

// Correct gives a memory a person's text, so it no longer counts as outside content.
func (s Store) Correct(ctx context.Context, project, user, memoryID, text string) (Memory, error) {
	m := Memory{ID: memoryID, Text: text, Updated: db.Time(db.Now())}
	return m, s.audited(ctx, project, user, "correct", m.ID, s.edit(project, user, func(ctx context.Context, tx db.Tx, _ *[]byte) error {
		if err := remove(ctx, tx, project, user, m.ID); err != nil {
			return err
		}
		return s.save(ctx, tx, project, user, m)
	}))
}

// Delete removes a memory for a person, who is told if it is not there.
func (s Store) Delete(ctx context.Context, project, user, memoryID string) error {
	return s.audited(ctx, project, user, "forget", memoryID, s.edit(project, user, func(ctx context.Context, tx db.Tx, _ *[]byte) error {
		return remove(ctx, tx, project, user, memoryID)
	}))
}
