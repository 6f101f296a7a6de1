package definition

import (
	"context"
	"fmt"
	"slices"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

// waiver is a safeguard that a definition turns off, and the field that does it.
type waiver struct {
	what string
	path []string
}

// AdminOnly says that only an admin may publish or delete this definition.
func (c *Check) AdminOnly() { c.def.adminOnly = true }

// Waiver says that this field turns off a safeguard. Only an admin may add it, and that is audited.
func (c *Check) Waiver(what string) { c.def.waivers = append(c.def.waivers, waiver{what, c.path}) }

// newWaivers lists the waivers that old, which may be nil, did not have.
func (d *Definition) newWaivers(old *Definition) []waiver {
	return slices.DeleteFunc(slices.Clone(d.waivers), func(w waiver) bool {
		return old != nil && slices.ContainsFunc(old.waivers, func(had waiver) bool { return had.what == w.what })
	})
}

// authorize refuses the changes that the editor may not make.
func (s *Store) authorize(ctx context.Context, edit Edit, now *Catalog, defs []*Definition, changes []Change) error {
	if edit.Admin {
		return nil
	}
	secrets, err := s.db.Read.ListSecrets(ctx, edit.Project)
	if err != nil {
		return err
	}
	var refusals Problems
	for i, def := range defs {
		old := now.latest[def.Latest()]
		if !changes[i].needsStoring() {
			continue
		}
		for _, w := range def.newWaivers(old) {
			refusals = append(refusals, def.problem(w.path, "only an admin may set this"))
		}
		if (def.adminOnly || old != nil && old.adminOnly) && len(def.newWaivers(old)) == 0 {
			refusals = append(refusals, def.problem(nil, fmt.Sprintf("only an admin may publish %s", def.Latest())))
		}
		for _, secret := range secrets {
			if secret.Hosts == "" && changes[i].Action != Unchanged && slices.Contains(def.Secrets, secret.Name) {
				refusals = append(refusals, def.problem(nil, fmt.Sprintf(
					"the secret %s can be sent anywhere, so only an admin may use it; ask one to limit it to hosts", secret.Name)))
			}
		}
	}
	if refusals != nil {
		return fault.New(fault.Forbidden, "%w", refusals)
	}
	return nil
}

// auditPublication records a new version, and each waiver that it brings.
func auditPublication(ctx context.Context, tx db.Tx, project string, def, old *Definition) error {
	if err := audit.Record(ctx, tx, project, "definition.publish", def.String(), ""); err != nil {
		return err
	}
	return auditWaivers(ctx, tx, project, def, old)
}

func auditWaivers(ctx context.Context, tx db.Tx, project string, def, old *Definition) (err error) {
	for _, w := range def.newWaivers(old) {
		if err == nil {
			err = audit.Record(ctx, tx, project, "definition.waive", def.String(), w.what)
		}
	}
	return err
}
