package approval

import (
	"context"
	"net/url"

	"beadle/internal/contracts/project"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/notice"
	"beadle/internal/ground/secret"
)

// maxNotices is how often a notice is tried. With River's backoff, that spans about four hours.
const maxNotices = 10

// announce tells the project's webhook of a request, if that is still pending.
func (d Desk) announce(ctx context.Context, net *egress.Guard, s subject) error {
	approval, err := d.Get(ctx, s.Project, s.Approval)
	if err != nil || approval.Status != Pending {
		return err
	}
	catalog, err := d.Runs.Definitions.Catalog(ctx, s.Project)
	if err != nil {
		return err
	}
	hook := project.Of(catalog).Approvals.Webhook
	if hook == nil {
		return nil
	}
	to, err := url.Parse(hook.URL)
	if err != nil {
		return err
	}
	key, err := d.Runs.Secrets.Fill(ctx, s.Project, hook.Secret, secret.Use{Host: to.Hostname()})
	if err != nil {
		return err
	}
	return notice.Notice{ID: approval.ID, Type: "approval.requested", Project: s.Project, Data: approval}.Send(ctx, net, to, key)
}
