package chunk

import (
	"slices"
	"strings"
	"unicode/utf8"

	"beadle/internal/contracts/model"
)

// piece is a part of a block that is never cut, with the space after it.
type piece struct {
	text   string
	tokens int
}

// packer fills one chunk after another.
type packer struct {
	count         func(string) int
	size, overlap int
	title         string
	chunks        []Chunk

	next    Chunk // but for its text
	room    int   // beside the context
	pieces  []piece
	used    int
	hasBody bool // the pieces are more than headings and what is repeated
}

// maxTokenBytes is more than any run of tokens averages. Without it, a tokenizer that reads a long word as
// one unknown token would let a chunk be of any length.
const maxTokenBytes = 16

func (p *packer) measure(text string) piece {
	return piece{text, max(p.count(text), len(text)/maxTokenBytes)}
}

func (p *packer) turnTo(page int) {
	p.flush()
	p.next.Page = page
	p.setContext()
}

// enter begins a section. A heading with nothing below it goes with the next.
func (p *packer) enter(path, line string) {
	if p.hasBody {
		p.flush()
	}
	before := p.next
	p.next.Heading = path
	if p.setContext(); p.used > p.room {
		p.next, before = before, p.next
		p.flush()
		p.next = before
	}
	p.prose(line)
	p.hasBody = false
}

// setContext keeps the end of the title and headings, which says most, in a quarter of the size.
func (p *packer) setContext() {
	context := model.Head(p.title, maxHeading)
	if strings.HasPrefix(p.next.Heading, context) {
		context = ""
	}
	context = strings.Trim(context+" > "+p.next.Heading, " >")
	for context != "" && p.count(context) >= p.size/4 {
		_, first := utf8.DecodeRuneInString(context)
		context = context[max(len(model.Head(context, len(context)/4)), first):]
	}
	if context != "" {
		context += "\n"
	}
	p.next.Context, p.room = context, p.size-p.count(context)
}

func (p *packer) prose(block string) {
	for _, piece := range p.cut(block+"\n\n", p.room, 0) {
		if p.used+piece.tokens > p.room {
			repeated := p.tail(min(p.overlap, p.room-piece.tokens))
			p.flush()
			p.add(repeated...)
		}
		p.add(piece)
	}
}

// table repeats the header in each chunk, unless that would leave little room for the rows.
func (p *packer) table(block string) {
	rows := strings.SplitAfter(block+"\n", "\n")
	var header piece
	if len(rows) > 3 && strings.Trim(rows[1], "|-: \t\r\n") == "" {
		if top := p.measure(rows[0] + strings.Repeat("|-", strings.Count(rows[1], "|")-1) + "|\n"); top.tokens <= p.room/2 {
			header, rows = top, rows[2:]
		}
	}
	begun := false
	for _, row := range rows {
		for _, piece := range p.cut(row, p.room-header.tokens, 1) {
			needed := piece.tokens
			if !begun {
				needed += header.tokens
			}
			if p.used+needed > p.room {
				p.flush()
				begun = false
			}
			if !begun {
				p.add(header)
			}
			begun = true
			p.add(piece)
		}
	}
	p.add(piece{text: "\n"})
}

// cut returns a text as pieces of at most room tokens, cut at the best places from a level of breaks on.
func (p *packer) cut(text string, room, level int) (pieces []piece) {
	if text == "" {
		return nil
	}
	if len(text) <= room*maxTokenBytes { // which spares counting a long text at every level
		if whole := p.measure(text); whole.tokens <= room || utf8.RuneCountInString(text) == 1 {
			return []piece{whole}
		}
	}
	var parts []string
	if level < len(breaks) {
		parts = splitAfter(text, breaks[level])
	} else {
		_, first := utf8.DecodeRuneInString(text)
		half := max(len(model.Head(text, len(text)/2)), first)
		parts = []string{text[:half], text[half:]}
	}
	for _, part := range parts {
		pieces = append(pieces, p.cut(part, room, level+1)...)
	}
	return pieces
}

// tail returns the last pieces that have at most so many tokens.
func (p *packer) tail(tokens int) []piece {
	i := len(p.pieces)
	for ; i > 1 && p.pieces[i-1].tokens <= tokens; i-- {
		tokens -= p.pieces[i-1].tokens
	}
	return slices.Clone(p.pieces[i:])
}

func (p *packer) add(pieces ...piece) {
	for _, piece := range pieces {
		p.pieces, p.used, p.hasBody = append(p.pieces, piece), p.used+piece.tokens, true
	}
}

func (p *packer) flush() {
	var b strings.Builder
	for _, piece := range p.pieces {
		b.WriteString(piece.text)
	}
	if p.next.Text = strings.TrimSpace(b.String()); p.next.Text != "" {
		p.chunks = append(p.chunks, p.next)
	}
	p.pieces, p.used, p.hasBody = p.pieces[:0], 0, false
}
