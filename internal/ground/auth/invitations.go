package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

const (
	invitationLife    = 7 * 24 * time.Hour
	maxInvitationLife = 30 * 24 * time.Hour
)

// Invitation offers one person a role in a project.
type Invitation struct {
	ID      string    `json:"id"`
	Email   string    `json:"email"`
	Role    Role      `json:"role"`
	Expires time.Time `json:"expires"`
	Token   string    `json:"token,omitempty" doc:"Shown only when the invitation is made. Send it to that person."`
	Link    string    `json:"link,omitempty" doc:"The console's page that accepts the token. It too is shown once."`
}

// Offer is what the holder of an invitation's token may know of it.
type Offer struct {
	Email      string `json:"email"`
	Project    string `json:"project"`
	Role       Role   `json:"role"`
	HasAccount bool   `json:"has_account" doc:"The person accepts by signing in, not by signing up."`
}

// Offer describes an open invitation, and leaves it open.
func (p *People) Offer(ctx context.Context, token string) (Offer, error) {
	invitation, err := findInvitation(ctx, p.db.Read, token)
	if err != nil {
		return Offer{}, err
	}
	offer := Offer{Email: invitation.Email, Project: invitation.Project, Role: Role(invitation.Role)}
	if _, err = p.db.Read.GetUser(ctx, offer.Email); db.Missing(err) {
		return offer, nil
	}
	offer.HasAccount = true
	return offer, err
}

func describeInvitation(row query.Invitation) Invitation {
	return Invitation{ID: row.ID, Email: row.Email, Role: Role(row.Role), Expires: db.Time(row.Expires)}
}

// Invite makes an invitation to the caller's project, for a role no higher than the caller's.
func (p *People) Invite(ctx context.Context, by Caller, email string, role Role, expires time.Time) (Invitation, error) {
	email, err := parseEmail(email)
	if err := cmp.Or(err, by.needRole(role)); err != nil {
		return Invitation{}, err
	}
	if expires.IsZero() {
		expires = time.Now().Add(invitationLife)
	} else if life := time.Until(expires); life <= 0 || life > maxInvitationLife {
		return Invitation{}, fault.New(fault.Invalid, "expires is not within the next 30 days; give a time that is, or none")
	}
	token := invitationPrefix + rand.Text()
	row := query.AddInvitationParams{
		ID: id.New("invitation"), Project: by.Project, Email: email, Role: string(role),
		Digest: digest(token), Maker: by.email, Expires: by.bound(expires).UnixMicro(),
	}
	invitation := describeInvitation(query.Invitation(row))
	invitation.Token = token
	return invitation, p.changeMembers(ctx, by.Project, func(ctx context.Context, tx db.Tx) error {
		if _, err := tx.GetRole(ctx, by.Project, email); !db.Missing(err) {
			return cmp.Or(err, fault.New(fault.Conflict, "%s is a member already; change their role instead", email))
		}
		if err := tx.DeleteExpiredInvitations(ctx, by.Project, db.Now()); err != nil {
			return err
		}
		if n, err := tx.AddInvitation(ctx, row); err != nil || n == 0 {
			return cmp.Or(err, fault.New(fault.Conflict, "%s is invited already; revoke that invitation first", email))
		}
		return audit.Record(ctx, tx, by.Project, "invitation.create", email, row.Role)
	})
}

// Invitations lists a project's open invitations.
func (p *People) Invitations(ctx context.Context, project string) ([]Invitation, error) {
	rows, err := p.db.Read.ListInvitations(ctx, project, db.Now())
	return each(rows, describeInvitation), err
}

// RevokeInvitation deletes an invitation whose role is no higher than the caller's.
func (p *People) RevokeInvitation(ctx context.Context, by Caller, invitationID string) error {
	if err := id.Check("the invitation's id", invitationID); err != nil {
		return err
	}
	return p.changeMembers(ctx, by.Project, func(ctx context.Context, tx db.Tx) error {
		row, err := tx.DeleteInvitation(ctx, by.Project, invitationID)
		if db.Missing(err) {
			return fault.New(fault.NotFound, "there is no invitation with the id %q; list them to find it", invitationID)
		} else if err := cmp.Or(err, by.needRole(Role(row.Role))); err != nil {
			return err
		}
		return audit.Record(ctx, tx, by.Project, "invitation.revoke", row.Email, row.Role)
	})
}

// Accept makes the user who is signed in a member, by an invitation to their email.
func (p *People) Accept(ctx context.Context, by Caller, token string) (Project, error) {
	invitation, err := findInvitation(ctx, p.db.Read, token)
	if err := cmp.Or(by.needSession(), err); err != nil {
		return Project{}, err
	}
	if invitation.Email != by.email {
		return Project{}, fault.New(fault.Forbidden, "this invitation is for %s; sign in as them", invitation.Email)
	}
	return Project{ID: invitation.Project, Role: Role(invitation.Role)},
		p.changeMembers(ctx, invitation.Project, func(ctx context.Context, tx db.Tx) error { return redeem(ctx, tx, token) })
}

// SignUp accepts an invitation by making an account, and signs in to that. An account that exists is
// never changed, even one with no password.
func (p *People) SignUp(ctx context.Context, token, name, password string) (session Session, err error) {
	invitation, err := findInvitation(ctx, p.db.Read, token)
	if err := cmp.Or(err, id.Check("name", name)); err != nil {
		return Session{}, err
	}
	hash, err := p.hash(ctx, password)
	if err != nil {
		return Session{}, err
	}
	email := invitation.Email
	err = p.changeMembers(audit.As(ctx, actor(email)), invitation.Project, func(ctx context.Context, tx db.Tx) (err error) {
		if err := redeem(ctx, tx, token); err != nil {
			return err
		}
		if err := addUser(ctx, tx, User{Email: email, Name: name}, hash); err != nil {
			return err
		}
		session, err = startSession(ctx, tx, email, "new account")
		return err
	})
	return session, err
}

// redeem finds the invitation anew, under the project's lock, so that it works once.
func redeem(ctx context.Context, tx db.Tx, token string) error {
	invitation, err := findInvitation(ctx, tx.Queries, token)
	if err != nil {
		return err
	}
	return join(ctx, tx, invitation.Project, invitation.Email, Role(invitation.Role))
}

// findInvitation returns an invitation that is open, and that its maker could still make.
func findInvitation(ctx context.Context, q *query.Queries, token string) (query.Invitation, error) {
	invitation, err := q.FindInvitation(ctx, digest(token), db.Now())
	lapsed := false
	if err == nil && invitation.Maker != "" {
		var role string
		role, err = q.GetRole(ctx, invitation.Project, invitation.Maker)
		maker := Caller{Scopes: roles[Role(role)]}
		lapsed = err == nil && (!maker.Has(Admin) || !Role(invitation.Role).within(maker))
	}
	if lapsed || db.Missing(err) {
		err = fault.New(fault.NotFound, "this invitation is wrong, used, expired or withdrawn; ask an admin for another")
	}
	return invitation, err
}
