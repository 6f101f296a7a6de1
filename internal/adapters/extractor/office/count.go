package office

import (
	"io"
)

// lookAhead is how many elements of one table or slide are parsed before the rest are counted, which is far quicker.
const lookAhead = 50_000

// elementCounter finds an element at a depth that has more than [maxNodes] in it, by the brackets alone.
type elementCounter struct {
	depth, open, held int
	inTag             bool
	last, quote       byte
}

// Write fails with [errTooManyNodes], or with [io.EOF] at a comment or the like, in which brackets mean nothing.
func (c *elementCounter) Write(p []byte) (int, error) {
	for i, b := range p {
		switch {
		case !c.inTag:
			c.inTag = b == '<'
		case c.quote != 0:
			if b == c.quote {
				c.quote = 0
			}
		case c.last == '<' && b == '!':
			return i, io.EOF
		case b == '/' && c.last == '<':
			c.leave()
		case c.last == '<' && b != '?':
			c.open++
			if c.held++; c.held > maxNodes {
				return i, errTooManyNodes
			}
		case b == '"' || b == '\'':
			c.quote = b
		case b == '>':
			if c.inTag = false; c.last == '/' {
				c.leave()
			}
		}
		c.last = b
	}
	return len(p), nil
}

func (c *elementCounter) leave() {
	if c.open--; c.open == c.depth {
		c.held = 0
	}
}
