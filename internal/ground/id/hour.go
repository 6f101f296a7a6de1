package id

import (
	"strings"

	"github.com/oklog/ulid/v2"
)

// Hour returns the hour, counted from 1970, in which [New] gave an id.
func Hour(id string) int64 {
	parsed, _ := ulid.Parse(id[strings.LastIndexByte(id, '_')+1:]) // any other id is of hour zero
	return parsed.Timestamp().Unix() / 3600
}
