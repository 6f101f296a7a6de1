package model

import "bytes"

// flusher passes text on up to the last of some strings that has appeared in it.
type flusher struct {
	on   []string
	send func(string)
	held []byte
}

func (f *flusher) add(text string) {
	before, end := len(f.held), 0
	f.held = append(f.held, text...)
	for _, mark := range f.on {
		from := max(0, before-len(mark)+1) // what came earlier has been searched
		if i := bytes.LastIndex(f.held[from:], []byte(mark)); i >= 0 {
			end = max(end, from+i+len(mark))
		}
	}
	if end > 0 {
		f.send(string(f.held[:end]))
		f.held = append(f.held[:0], f.held[end:]...)
	}
}

// flush passes on the rest. A nil flusher holds nothing.
func (f *flusher) flush() {
	if f != nil && len(f.held) > 0 {
		f.send(string(f.held))
	}
}
