package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
	"beadle/internal/work/memory"
)

// Memory says what an agent knows of its end user, and what it may note.
type Memory struct {
	Inject     string   `json:"inject,omitempty" enum:"persona,none,all,memories,fields" form:"common" doc:"What the model is shown of the user's profile. By default none, or memories if it has the tools."`
	Fields     []string `json:"fields,omitempty" min:"1" doc:"The fields that inject: fields shows. By default, all."`
	Tools      *bool    `json:"tools,omitempty" form:"common" doc:"Offer remember and forget."`
	Scratchpad *bool    `json:"scratchpad,omitempty" doc:"Offer tools for notes that last for one run."`
}

const (
	asPersona    = "persona"
	everything   = "all"
	onlyMemories = "memories"
	onlyFields   = "fields"
)

func on(setting *bool) bool { return setting != nil && *setting }

func (m *Memory) check(c *definition.Check) {
	if m.Fields == nil {
		return
	} else if m.Inject = cmp.Or(m.Inject, onlyFields); m.Inject != onlyFields {
		c.At("fields").Errorf("is only for inject: fields")
	}
}

// over fills in what m leaves to the persona.
func (m Memory) over(persona Memory) Memory {
	if m.Inject == "" || m.Inject == asPersona {
		m.Inject, m.Fields = persona.Inject, persona.Fields
	}
	m.Tools, m.Scratchpad = cmp.Or(m.Tools, persona.Tools), cmp.Or(m.Scratchpad, persona.Scratchpad)
	if m.Inject == "" && on(m.Tools) {
		m.Inject = onlyMemories
	}
	return m
}

func (m Memory) shows(part string) bool { return m.Inject == part || m.Inject == everything }

func memoriesOf(s run.Scope) memory.Store {
	return memory.Store{DB: s.Engine().DB, Secrets: s.Engine().Secrets}
}

func profileOf(s run.Scope) (profile memory.Profile, err error) {
	err = s.Database(func(ctx context.Context, _ *db.DB) (err error) {
		profile, err = memoriesOf(s).Get(ctx, s.Request().Project, s.Request().User)
		return err
	})
	return profile, err
}

// recall reads the user's profile, if the agent has any use for it and nobody else reads along.
func (a *stint) recall(ctx context.Context) (err error) {
	req, memories := a.scope.Request(), a.recalls.shows(onlyMemories)
	if req.User == "" || req.Overheard || !memories && !a.recalls.shows(onlyFields) && !a.needs.profile {
		return nil
	}
	if a.profile, err = profileOf(a.scope); !memories {
		a.profile.Memories = nil
	}
	if err == nil && slices.ContainsFunc(a.profile.Memories, func(m memory.Memory) bool { return m.Outside }) {
		err = a.scope.At("memory").Mark(ctx, "memory")
	}
	return err
}

// recollection is what the model is shown of the profile.
func (a *stint) recollection(mask func(string) string) string {
	var parts []string
	if a.recalls.shows(onlyFields) {
		var fields schema.Map[json.RawMessage]
		_ = json.Unmarshal(a.profile.Fields, &fields) // there may be none
		fields = slices.DeleteFunc(fields, func(f schema.Member[json.RawMessage]) bool {
			return a.recalls.Fields != nil && !slices.Contains(a.recalls.Fields, f.Key)
		})
		if doc, _ := schema.Marshal(fields); len(fields) > 0 {
			parts = append(parts, model.Data("profile", mask(string(doc))))
		}
	}
	var lines []string
	for _, m := range a.profile.Memories {
		lines = append(lines, "- "+mask(m.Text))
	}
	if lines != nil {
		parts = append(parts, model.Data("memories", strings.Join(lines, "\n")))
	}
	return strings.Join(parts, "\n")
}

var rememberTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("remember", "Saves one lasting fact about this user, for later conversations.", fmt.Sprintf(
		`{"text": {"type": "string", "pattern": "\\S", "maxLength": %d, "description": "The fact, in a sentence."}}`, memory.MaxText))
})

var forgetTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("forget", "Deletes one memory of this user, when it is wrong or they ask.",
		`{"text": {"type": "string", "pattern": "\\S", "description": "The memory's text, or a part that no other has."}}`)
})

// remember does nothing if the text is there already, which also makes it safe to repeat after a crash.
func remember(_ context.Context, in tool.Invocation) (any, error) {
	const done = "Remembered."
	req, text := in.Scope.Request(), strings.TrimSpace(gjson.GetBytes(in.Arguments, "text").Str)
	profile, err := profileOf(in.Scope)
	if err != nil || req.Simulate || slices.ContainsFunc(profile.Memories, func(m memory.Memory) bool { return strings.EqualFold(m.Text, text) }) {
		return done, err
	}
	save := memoriesOf(in.Scope).Save(req.Project, req.User, memory.Memory{ID: id.New("mem"), Text: text, Outside: in.Marked()})
	var refusal error
	err = in.Scope.Database(func(ctx context.Context, d *db.DB) error {
		err := d.Write(ctx, save)
		if errors.Is(err, memory.ErrFull) {
			refusal, err = err, nil
		}
		return err
	})
	return done, cmp.Or(err, refusal)
}

// forget commits with a step, since a repeat might find another memory that holds the text.
func forget(ctx context.Context, in tool.Invocation) (any, error) {
	req, text := in.Scope.Request(), strings.ToLower(strings.TrimSpace(gjson.GetBytes(in.Arguments, "text").Str))
	_, err := in.Scope.At("memory").Note(ctx, "memory", "", func(step *run.Step) error {
		profile, err := profileOf(in.Scope)
		if err != nil {
			return err
		}
		found := slices.DeleteFunc(profile.Memories, func(m memory.Memory) bool { return !strings.Contains(strings.ToLower(m.Text), text) })
		exact := slices.IndexFunc(found, func(m memory.Memory) bool { return strings.EqualFold(m.Text, text) })
		if exact < 0 && len(found) != 1 {
			return fmt.Errorf("%d memories hold that text; give the whole text of one", len(found))
		} else if !req.Simulate {
			step.With(memoriesOf(in.Scope).Forget(req.Project, req.User, found[max(exact, 0)].ID))
		}
		return nil
	})
	return "Forgotten.", err
}
