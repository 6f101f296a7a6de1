package db

import (
	"context"
	"database/sql"
	"sync"
)

// statements are the queries that have been prepared on the writing pool, by their text.
type statements struct {
	*sql.DB
	prepared map[string]*sql.Stmt // filled before any transaction
}

func (s statements) PrepareContext(ctx context.Context, text string) (stmt *sql.Stmt, err error) {
	s.prepared[text], err = s.DB.PrepareContext(ctx, text)
	return s.prepared[text], err
}

// txStatements runs prepared queries in a transaction, tying each to it once. The generated code would
// do that for every use, which in a batch of writes costs as much as some of the queries.
type txStatements struct {
	*sql.Tx
	prepared, tied map[string]*sql.Stmt
}

func (t txStatements) stmt(ctx context.Context, text string) *sql.Stmt {
	stmt := t.tied[text]
	if stmt == nil {
		stmt = t.StmtContext(ctx, t.prepared[text])
		t.tied[text] = stmt
	}
	return stmt
}

func (t txStatements) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	return t.stmt(ctx, text).ExecContext(ctx, args...)
}

func (t txStatements) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	return t.stmt(ctx, text).QueryContext(ctx, args...)
}

func (t txStatements) QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row {
	return t.stmt(ctx, text).QueryRowContext(ctx, args...)
}

// lazyStatements prepares each query on first use, since a server reads by only a few of them.
type lazyStatements struct {
	*sql.DB
	prepared sync.Map
}

// stmt returns nil if the query cannot be prepared, so that running it as it is reports why.
func (l *lazyStatements) stmt(ctx context.Context, text string) *sql.Stmt {
	known, ok := l.prepared.Load(text)
	if !ok {
		stmt, err := l.PrepareContext(ctx, text)
		if err != nil {
			return nil
		} else if known, ok = l.prepared.LoadOrStore(text, stmt); ok {
			_ = stmt.Close() // another caller was quicker
		}
	}
	return known.(*sql.Stmt)
}

func (l *lazyStatements) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	if stmt := l.stmt(ctx, text); stmt != nil {
		return stmt.QueryContext(ctx, args...)
	}
	return l.DB.QueryContext(ctx, text, args...)
}

func (l *lazyStatements) QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row {
	if stmt := l.stmt(ctx, text); stmt != nil {
		return stmt.QueryRowContext(ctx, args...)
	}
	return l.DB.QueryRowContext(ctx, text, args...)
}
