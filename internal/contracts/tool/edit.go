package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"beadle/internal/ground/redact"
	"beadle/internal/ground/schema"
)

// An approver sees the arguments with hidden values masked, and may send back a changed copy.
// Whatever they leave as it was shown keeps its real value.

// shown returns the arguments as an approver sees them. They are masked by name, so that a model cannot
// blank out an amount by passing it as a hidden value too. Inherited are the hidden values of the calls
// that this one is part of, which have no name here.
func (s *Signature) shown(args json.RawMessage, inherited []string) json.RawMessage {
	mask := redact.New(inherited...)
	return rewrite(args, func(m *members) {
		for i, arg := range *m {
			if (*m)[i].Value = mask.JSON(arg.Value); s.input(arg.Key).Hidden {
				(*m)[i].Value = schema.Quote(redact.Mask)
			}
		}
	})
}

// forModel drops the bound inputs, which a model never sees.
func (s *Signature) forModel(args json.RawMessage) json.RawMessage {
	return rewrite(args, func(m *members) {
		*m = slices.DeleteFunc(*m, func(arg schema.Member[json.RawMessage]) bool {
			return s.input(arg.Key).Bind != "" || s.input(arg.Key).Hidden
		})
	})
}

// CheckEdit implements [approval.Editable].
func (c *Common) CheckEdit(shown, edited json.RawMessage) (json.RawMessage, error) {
	s := c.signature
	args, kept, err := s.overlay(shown, shown, edited)
	if err != nil {
		return nil, err
	}
	// The real values behind what was kept have passed already.
	problems := slices.DeleteFunc(s.whole.Check(args), func(p schema.Problem) bool {
		return len(p.Path) > 0 && slices.Contains(kept, p.Path[0])
	})
	if len(problems) > 0 {
		return nil, invalid(problems)
	}
	return args, nil
}

// merge returns the arguments that a call runs with after an edit.
func (s *Signature) merge(actual, shown, edited json.RawMessage) (json.RawMessage, error) {
	args, _, err := s.overlay(actual, shown, edited)
	if err != nil {
		return nil, err
	} else if problems := s.whole.Check(args); problems != nil {
		return nil, invalid(problems)
	}
	return args, nil
}

// overlay returns edited with the actual values put back, and names the arguments that kept theirs.
func (s *Signature) overlay(actualArgs, shownArgs, editedArgs json.RawMessage) (_ json.RawMessage, kept []string, err error) {
	var actual, shown, edited members
	err = errors.Join(json.Unmarshal(actualArgs, &actual), json.Unmarshal(shownArgs, &shown), json.Unmarshal(editedArgs, &edited))
	if err != nil || edited == nil {
		return nil, nil, errors.New("the arguments must be a JSON object")
	}
	for _, input := range s.inputs {
		name, fixed := input.Key, input.Value.Hidden || input.Value.Bind != ""
		before, had := shown.Get(name)
		after, has := edited.Get(name)
		switch {
		case had && (has && schema.Equal(before, after) || fixed && !has):
			value, _ := actual.Get(name)
			edited.Set(name, value)
			kept = append(kept, name)
		case fixed && has:
			return nil, nil, fmt.Errorf("%s is hidden or bound, so it cannot be edited; leave it as it was shown", name)
		}
	}
	args, err := schema.Marshal(edited)
	return s.withDefaults(args), kept, err
}
