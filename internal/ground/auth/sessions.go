package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

const sessionLife = 7 * 24 * time.Hour

// Session is what signing in gives.
type Session struct {
	Token   string    `json:"token,omitempty" doc:"Send it as you would an API key. It is shown once. The console gets a cookie in its place."`
	Email   string    `json:"email"`
	Expires time.Time `json:"expires"`
}

func startSession(ctx context.Context, tx db.Tx, email, how string) (Session, error) {
	expires := db.Now() + sessionLife.Microseconds()
	s := Session{sessionPrefix + rand.Text(), email, db.Time(expires)}
	if err := tx.DeleteExpiredSessions(ctx, email, db.Now()); err != nil {
		return s, err
	}
	if err := tx.AddSession(ctx, digest(s.Token), email, expires); err != nil {
		return s, err
	}
	return s, recordAccount(audit.As(ctx, actor(email)), tx, email, "session.start", how)
}

var errWrongPassword = fault.New(fault.Unauthenticated, "the email or the password is wrong; check both, and try again")

// SignIn starts a session by password. An unknown email takes the same path as a wrong password.
func (p *People) SignIn(ctx context.Context, email, password string) (session Session, err error) {
	if email, err = parseEmail(email); err != nil {
		return Session{}, err
	}
	user, err := p.db.Read.GetUser(ctx, email)
	if err != nil && !db.Missing(err) {
		return Session{}, err
	}
	if right, err := p.guess(ctx, email, password, user.Password); !right {
		return Session{}, cmp.Or(err, errWrongPassword)
	}
	err = p.db.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
		// The password may have been changed while it was being checked.
		if now, err := tx.LockUser(ctx, email); err != nil || now.Password != user.Password {
			return cmp.Or(err, errWrongPassword)
		}
		if session, err = startSession(ctx, tx, email, "password"); err != nil {
			return err
		}
		return tx.DeleteGuesses(ctx, email)
	})
	return session, err
}

// SignOut ends the caller's session.
func (p *People) SignOut(ctx context.Context, by Caller) error {
	if err := by.needSession(); err != nil {
		return err
	}
	return p.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if err := tx.DeleteSession(ctx, by.session); err != nil {
			return err
		}
		return recordAccount(ctx, tx, by.email, "session.end", "")
	})
}

// ChangePassword sets the caller's own password, and ends their other sessions. It needs the current
// one, if there is one.
func (p *People) ChangePassword(ctx context.Context, by Caller, current, password string) error {
	if err := by.needSession(); err != nil {
		return err
	}
	hash, err := p.hash(ctx, password)
	if err != nil {
		return err
	}
	if user, err := p.db.Read.GetUser(ctx, by.email); err != nil {
		return err
	} else if user.Password != "" {
		if right, err := p.guess(ctx, by.email, current, user.Password); !right {
			return cmp.Or(err, fault.New(fault.Forbidden, "the current password is wrong; check it, and try again"))
		}
	}
	return p.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		user, err := tx.LockUser(ctx, by.email)
		if err != nil {
			return err
		}
		// The account may have been handed over meanwhile, which would have ended this session.
		if rows, err := tx.FindSession(ctx, by.session, db.Now()); len(rows) == 0 {
			return cmp.Or(err, errSessionEnded)
		}
		if err := tx.SetCredentials(ctx, by.email, hash, user.Verified); err != nil {
			return err
		}
		if err := tx.DeleteOtherSessions(ctx, by.email, by.session); err != nil {
			return err
		}
		if err := tx.DeleteGuesses(ctx, by.email); err != nil {
			return err
		}
		return recordAccount(ctx, tx, by.email, "password.change", "")
	})
}
