package model

import "time"

// Cause classifies a failed model call. It decides whether to try again, and what advice to give.
type Cause int

// The causes of failure.
const (
	Rejected     Cause = iota // the request itself is wrong
	Unauthorized              // the key is wrong or missing
	NotFound                  // no such model or path
	OutOfCredit               // the account's quota is spent
	TooLong                   // the input exceeds the context window
	Exhausted                 // the output limit came before any of the answer
	Filtered                  // the provider's content filter stopped the answer
	Garbled                   // the server does not speak the expected protocol
	Unreachable               // no connection could be made
	Stalled                   // nothing arrived within the request's patience
	Late                      // the answer was not complete within the question's timeout
	Busy                      // throttled, overloaded or failing on the provider's side
	Broken                    // the answer ended before it was complete
)

// Error is a failed model call.
type Error struct {
	Cause Cause
	// Detail says what happened, in the provider's words where it gave any.
	Detail string
	// Status is the HTTP status, if there was a response.
	Status int
	// RetryAfter is the pause that the provider asked for, if any.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Detail }
