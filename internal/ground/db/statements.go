package db

import (
	"context"
	"database/sql"
	"sync"
)

// statements prepares each query of a pool on first use, since a server uses few of them and each takes memory.
type statements struct {
	*sql.DB
	prepared sync.Map
}

func (s *statements) known(text string) *sql.Stmt {
	found, _ := s.prepared.Load(text)
	stmt, _ := found.(*sql.Stmt)
	return stmt
}

// stmt returns nil if the query cannot be prepared, so that running it as it is reports why.
func (s *statements) stmt(ctx context.Context, text string) *sql.Stmt {
	if stmt := s.known(text); stmt != nil {
		return stmt
	}
	stmt, err := s.PrepareContext(ctx, text)
	if err != nil {
		return nil
	} else if _, had := s.prepared.LoadOrStore(text, stmt); had {
		_ = stmt.Close() // another caller was quicker
	}
	return s.known(text)
}

func (s *statements) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	if stmt := s.stmt(ctx, text); stmt != nil {
		return stmt.QueryContext(ctx, args...)
	}
	return s.DB.QueryContext(ctx, text, args...)
}

func (s *statements) QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row {
	if stmt := s.stmt(ctx, text); stmt != nil {
		return stmt.QueryRowContext(ctx, args...)
	}
	return s.DB.QueryRowContext(ctx, text, args...)
}

// txStatements runs the pool's queries in a transaction, tying each to it once. The generated code would
// do that for every use, which in a batch of writes costs as much as some of the queries.
type txStatements struct {
	*sql.Tx
	pool *statements
	tied map[string]*sql.Stmt // nil for a query that the pool has not prepared
}

// stmt prepares nothing, since on SQLite the transaction holds the pool's one connection.
func (t txStatements) stmt(ctx context.Context, text string) *sql.Stmt {
	stmt, seen := t.tied[text]
	if !seen {
		if stmt = t.pool.known(text); stmt != nil {
			stmt = t.StmtContext(ctx, stmt)
		}
		t.tied[text] = stmt
	}
	return stmt
}

// remember prepares the queries that were new, once the transaction is over.
func (t txStatements) remember(ctx context.Context) {
	for text, stmt := range t.tied {
		if stmt == nil {
			t.pool.stmt(ctx, text)
		}
	}
}

func (t txStatements) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	if stmt := t.stmt(ctx, text); stmt != nil {
		return stmt.ExecContext(ctx, args...)
	}
	return t.Tx.ExecContext(ctx, text, args...)
}

func (t txStatements) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	if stmt := t.stmt(ctx, text); stmt != nil {
		return stmt.QueryContext(ctx, args...)
	}
	return t.Tx.QueryContext(ctx, text, args...)
}

func (t txStatements) QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row {
	if stmt := t.stmt(ctx, text); stmt != nil {
		return stmt.QueryRowContext(ctx, args...)
	}
	return t.Tx.QueryRowContext(ctx, text, args...)
}
