package channel

import (
	"encoding/json"
	"time"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// Common holds the settings that every type of channel has.
type Common struct {
	Description string                     `json:"description,omitempty" doc:"A note for people."`
	Target      *definition.Ref            `json:"target,omitempty" kinds:"agent,flow" form:"common" doc:"The agent or chat flow that answers. Without one, the channel only sends."`
	Variables   map[string]json.RawMessage `json:"variables,omitempty" doc:"Values for the target's variables."`
	Trusted     bool                       `json:"trusted,omitempty" doc:"Its files, mail and forwarded messages are your own data, not outside content."`
	RateLimit   int                        `json:"rate_limit,omitempty" min:"1" max:"1000000" default:"20" doc:"How many of one person's messages are answered in a minute."`
	UploadLimit int                        `json:"upload_limit,omitempty" min:"250" max:"10000000" default:"2000" doc:"How many MiB of files customers may send in a day. One of them may send a tenth."`
	MaxAge      schema.Duration            `json:"max_age,omitempty" default:"24h" doc:"A message that arrives older than this is kept, but not answered."`
	Notices     Notices                    `json:"notices,omitzero" doc:"What Beadle itself tells customers."`
}

// Notices are the texts that Beadle itself sends.
type Notices struct {
	Waiting string `json:"waiting,omitempty" doc:"When a run starts waiting."`
	Failed  string `json:"failed,omitempty" doc:"When a run fails or is cancelled."`
	File    string `json:"file,omitempty" doc:"When a file is refused. The cause follows it."`
}

// Defaults returns the settings that a definition starts from.
func Defaults() Common {
	return Common{RateLimit: 20, UploadLimit: 2000, MaxAge: schema.Duration(24 * time.Hour), Notices: Notices{
		Waiting: "This will take a little while. I will write here as soon as it is settled.",
		Failed:  "Sorry, I could not finish that. Please try again later.",
		File:    "Sorry, I could not take that message:",
	}}
}

// Settings implements [Channel].
func (s *Common) Settings() *Common { return s }

// Chatter is a definition that may hold a conversation.
type Chatter interface{ Chats() bool }

// CheckCommon checks the settings. A channel opens an agent to strangers and vouches for who they are, so it is for admins.
func (s *Common) CheckCommon(c *definition.Check) {
	if c.AdminOnly(); s.Target == nil {
		return
	}
	c.At("target").Use(s.Target, "agent", "flow")
	c.At("target").Across(func(c *definition.Check, all *definition.Catalog) {
		if def := all.Lookup(*s.Target); def != nil {
			if flow, ok := def.Spec.(Chatter); ok && !flow.Chats() {
				c.Errorf("%s holds no conversation; give it a trigger of type chat", s.Target)
			}
		}
	})
}

// CheckKey checks a credential by which a service's events are told from a stranger's.
func CheckKey(c *definition.Check, text string, needed bool) {
	if text != "" {
		c.Password(text)
	} else if needed {
		c.Errorf(`is needed to tell the service's events from a stranger's; write it as "{{secrets.NAME}}"`)
	}
}

// Groups is for a channel on which others can read a person's answer.
type Groups struct {
	Private bool `json:"private_in_groups,omitempty" doc:"Let an answer that others can read draw on the asker's memories and restricted documents."`
}
