package approval

import (
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/secret"
)

// The content of a request from a run with hide_content is encrypted, each field behind a zero byte.
// Arguments are otherwise JSON, so theirs tells which it is. Once erased, it has no arguments at all.

func sealed(row query.Approval) bool { return len(row.Arguments) == 0 || row.Arguments[0] == 0 }

func seal(v *secret.Vault, approvalID string, fields ...*[]byte) {
	for _, field := range fields {
		if len(*field) > 0 {
			*field = append([]byte{0}, v.Seal("approval/"+approvalID, *field)...)
		}
	}
}

// unseal returns a request with its content readable, or else as it was.
func unseal(v *secret.Vault, row query.Approval) (_ query.Approval, err error) {
	open := row
	for _, field := range []*[]byte{&open.Arguments, &open.Reason, &open.Edited, &open.Note} {
		if sealed(row) && len(*field) > 0 {
			if *field, err = v.Unseal("approval/"+row.ID, (*field)[1:]); err != nil {
				return row, err
			}
		}
	}
	return open, nil
}
