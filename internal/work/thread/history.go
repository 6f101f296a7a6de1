package thread

import (
	"fmt"
	"slices"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
)

// History is what a model may see of the turns before this one.
type History struct {
	summary Summary
	turns   []Turn // oldest first
}

// Read returns the latest whole turns on the run's thread that have at most limit messages in all.
func Read(s run.Scope, limit int) (History, error) {
	var turns []Turn
	count := 0
	err := Each(s, limit/2, func(turn Turn) bool { // a turn has at least a question and an answer
		turns, count = append(turns, turn), count+len(turn.Messages)
		return count < limit
	})
	return fit(turns, limit), err
}

// Given is [Read] for a caller that keeps the conversation itself.
func Given(messages []model.Message, limit int) History {
	var turns []Turn
	end := len(messages)
	for i, m := range slices.Backward(messages) {
		if m.Role == model.User || i == 0 {
			turns, end = append(turns, Turn{Messages: messages[i:end], position: int64(i + 1)}), i
		}
	}
	return fit(turns, limit)
}

// Each calls visit with up to most of the earlier turns on the run's thread, newest first, until it returns false.
func Each(s run.Scope, most int, visit func(Turn) bool) error {
	stored, err := s.Turns(most)
	for i, more := 0, true; err == nil && more && i < len(stored); i++ {
		var turn Turn
		if turn, err = Parse(stored[i].Messages); err == nil {
			turn.position = stored[i].Position
			more = visit(turn)
		}
	}
	if err != nil {
		return fmt.Errorf("reading the conversation: %w", err)
	}
	return nil
}

// Attached returns the files of each of up to most earlier turns that had any, newest first. It decodes no messages.
func Attached(s run.Scope, most int) (all [][]File, err error) {
	stored, err := s.Turns(most)
	for i := 0; err == nil && i < len(stored); i++ {
		var files []File
		if files, err = filesIn(stored[i].Messages); files != nil {
			all = append(all, files)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading the conversation: %w", err)
	}
	return all, nil
}

// HandedOver returns the handover that is in force on the run's thread, if any.
func HandedOver(s run.Scope) (handover Handover, err error) {
	err = Each(s, 1, func(last Turn) bool {
		handover = last.Handover
		return false
	})
	return handover, err
}

func fit(newestFirst []Turn, limit int) (h History) {
	for i, turn := range newestFirst {
		if turn.position <= h.summary.Through {
			break
		}
		// One busy turn must not make the agent forget what was just said.
		if all := turn.Messages; i == 0 && limit >= 2 && len(all) > limit {
			turn.Messages = slices.DeleteFunc([]model.Message{all[0], all[len(all)-1]}, func(m model.Message) bool {
				return m.Role == model.Tool || len(m.Calls) > 0 // the other half is left out
			})
			limit = len(turn.Messages)
		}
		if limit -= len(turn.Messages); limit < 0 {
			break
		}
		if h.turns = append(h.turns, turn); h.summary == (Summary{}) {
			h.summary = turn.Summary
		}
	}
	slices.Reverse(h.turns)
	return h
}

// Before returns a new list of the history's messages, followed by those of the present turn.
func (h History) Before(present []model.Message) []model.Message {
	all := make([]model.Message, 0, 2*len(h.turns)+len(present))
	for _, turn := range h.turns {
		all = append(all, turn.Messages...)
	}
	if all = append(all, present...); h.summary.Text != "" && len(all) > 0 {
		all[0].Text = model.Data("summary of the conversation before this", h.summary.Text) + "\n\n" + all[0].Text
	}
	return all
}

// Rewrite lets change alter the history's messages in place. The summary counts as one from the user.
func (h *History) Rewrite(change func([]model.Message)) {
	summary := []model.Message{{Role: model.User, Text: h.summary.Text}}
	change(summary)
	h.summary.Text = summary[0].Text
	for _, turn := range h.turns {
		change(turn.Messages)
	}
}

// Transcript returns the end of what the user and the assistant said, in about so many bytes.
func (h History) Transcript(size int) (text string) {
	for _, m := range slices.Backward(h.Before(nil)) {
		if m.Role != model.Tool && m.Text != "" && len(text) < size {
			text = string(m.Role) + ": " + model.Head(m.Text, size/4) + "\n" + text
		}
	}
	return text
}

// Sources returns the passages that the history's answers could cite.
func (h History) Sources() (all []run.Citation) {
	for _, turn := range h.turns {
		all = append(all, turn.Sources...)
	}
	return all
}

// Size is about how many bytes of the history a model reads.
func (h History) Size() int {
	size := len(h.summary.Text)
	for _, turn := range h.turns {
		size += model.Request{Messages: turn.Messages}.Size()
	}
	return size
}
