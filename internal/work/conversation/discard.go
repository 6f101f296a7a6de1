package conversation

import (
	"context"
	"math"
	"strings"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
)

// Erase deletes an end user's conversations, and what their runs have sent to others.
func Erase(ctx context.Context, runs *run.Engine, project, user string) error {
	threads, err := runs.DB.Read.ListConversationsOfUser(ctx, project, user)
	for i := 0; err == nil && i < len(threads); i++ {
		err = discardUpTo(ctx, runs, key{project, threads[i]}, math.MaxInt64)
	}
	if err != nil {
		return err
	}
	sent, err := runs.DB.Read.ListSentForUser(ctx, project, user)
	if err != nil {
		return err
	}
	err = discard(ctx, runs, sent)
	for i := 0; err == nil && i < len(sent); i++ { // an address that nothing else was sent to
		err = runs.DB.Write(ctx, key{project, sent[i].Thread}.deleteIfEmpty)
	}
	return err
}

// Prune deletes the conversations that have been idle since a time.
func Prune(ctx context.Context, runs *run.Engine, project string, before time.Time) error {
	for {
		idle, err := runs.DB.Read.ListIdleConversations(ctx, project, before.UnixMicro())
		for i := 0; err == nil && i < len(idle); i++ {
			err = discardUpTo(ctx, runs, key{project, idle[i].Thread}, idle[i].Seq)
		}
		if err != nil || len(idle) == 0 {
			return err
		}
	}
}

// discardUpTo spares what has come after the message last, and deletes the conversation if that is nothing.
func discardUpTo(ctx context.Context, runs *run.Engine, k key, last int64) error {
	for {
		rows, err := runs.DB.Read.ListMessages(ctx, query.ListMessagesParams{
			Project: k.project, Thread: k.thread, Before: min(last, math.MaxInt64-1) + 1, Most: 200,
		})
		if err == nil && len(rows) == 0 {
			return runs.DB.Write(ctx, k.deleteIfEmpty)
		} else if err == nil {
			err = discard(ctx, runs, rows)
		}
		if err != nil {
			return err
		}
	}
}

func (k key) deleteIfEmpty(ctx context.Context, tx db.Tx) error {
	if err := tx.LockConversation(ctx, k.project, k.thread); err != nil {
		return err
	}
	return tx.DeleteEmptyConversation(ctx, k.project, k.thread)
}

// discard deletes messages, and first the files that are their own and not a run's.
func discard(ctx context.Context, runs *run.Engine, rows []query.Message) error {
	for _, row := range rows {
		m := &message{Message: row}
		_ = runs.Secrets.UnsealJSON(m.key().label(), m.Sealed, &m.content) // a damaged one goes all the same
		for _, f := range m.Files {
			if !strings.HasPrefix(f.Stored.Run, "msg_") {
				continue
			} else if err := runs.Files.DeleteRun(ctx, m.Project, f.Stored.Run); err != nil {
				return err
			}
		}
	}
	return runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		for _, m := range rows {
			if err := tx.DeleteMessage(ctx, m.Project, m.Thread, m.Seq); err != nil {
				return err
			}
		}
		return nil
	})
}
