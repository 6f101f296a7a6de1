package memory

import (
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// MaxFields bounds a user's fields, in bytes of compact JSON.
const MaxFields = 64 << 10

const noFields = "{}"

var errFieldsTooLarge = fault.New(fault.TooLarge, "a user's fields may come to at most %d KiB; store less", MaxFields>>10)

// fields keep their order, and numbers their digits.
type fields = schema.Map[json.RawMessage]

// SetFields replaces a user's fields with an object, and returns them.
func (s Store) SetFields(ctx context.Context, project, user string, object json.RawMessage) (json.RawMessage, error) {
	return s.writeFields(ctx, project, user, object, func(given fields, _ []byte) (fields, error) { return given, nil })
}

// MergeFields sets the fields that an object names, removes those that it gives as null, and returns all.
func (s Store) MergeFields(ctx context.Context, project, user string, object json.RawMessage) (json.RawMessage, error) {
	return s.writeFields(ctx, project, user, object, func(given fields, sealed []byte) (present fields, err error) {
		doc, err := s.unseal(fieldsLabel(project, user), sealed)
		if err == nil {
			err = present.UnmarshalJSON(doc)
		}
		return merge(present, given), err
	})
}

func merge(present, given fields) fields {
	places := make(map[string]int, len(present))
	for i, field := range present {
		places[field.Key] = i
	}
	for _, field := range given {
		if string(field.Value) == "null" {
			field.Value = nil
		}
		if i, ok := places[field.Key]; ok {
			present[i] = field
		} else {
			present = append(present, field)
		}
	}
	return slices.DeleteFunc(present, func(field schema.Member[json.RawMessage]) bool { return field.Value == nil })
}

// writeFields stores what combine makes of the given fields and the sealed ones.
func (s Store) writeFields(
	ctx context.Context, project, user string, object json.RawMessage, combine func(given fields, sealed []byte) (fields, error),
) (doc json.RawMessage, err error) {
	given, err := readFields(object)
	if err != nil {
		return nil, err
	}
	err = s.audited(ctx, project, user, "set", "", s.edit(project, user, func(_ context.Context, _ db.Tx, sealed *[]byte) error {
		all, err := combine(given, *sealed)
		if err != nil {
			return err
		} else if doc, err = schema.Marshal(all); err != nil {
			return err
		} else if len(doc) > MaxFields {
			return errFieldsTooLarge
		}
		*sealed = s.sealFields(project, user, doc)
		return nil
	}))
	return doc, err
}

// readFields bounds what a caller gave before other writes have to wait for it.
func readFields(object json.RawMessage) (given fields, err error) {
	switch object, err = schema.Marshal(object); {
	case len(object) > 2*MaxFields: // room to name every field as null
		return nil, errFieldsTooLarge
	case schema.TooDeep(object):
		return nil, fault.New(fault.Invalid, "the fields are nested more than %d levels deep; flatten them", schema.MaxDepth)
	case err != nil || given.UnmarshalJSON(object) != nil:
		return nil, fault.New(fault.Invalid, "the fields must be a JSON object")
	}
	return given, nil
}

func (s Store) sealFields(project, user string, doc []byte) []byte {
	return s.Secrets.Seal(fieldsLabel(project, user), doc)
}
