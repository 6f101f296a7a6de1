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
	Inject     string   `json:"inject,omitempty" enum:"persona,none,all,memories,fields" doc:"What the model is shown of the user's profile. By default none, or memories if it has the tools."`
	Fields     []string `json:"fields,omitempty" min:"1" doc:"The fields that inject: fields shows. By default, all."`
	Tools      *bool    `json:"tools,omitempty" doc:"Offer remember and forget."`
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

// recall reads the user's profile, if the agent has any use for it.
func (a *stint) recall(ctx context.Context) (err error) {
	memories := a.memory.shows(onlyMemories)
	if a.scope.Request().User == "" || !memories && !a.memory.shows(onlyFields) && !a.reads.profile {
		return nil
	}
	a.profile, err = profileOf(a.scope)
	if err == nil && memories && slices.ContainsFunc(a.profile.Memories, func(m memory.Memory) bool { return m.Outside }) {
		_, err = a.scope.At("memory").Note(ctx, "memory", "", func(step *run.Step) error {
			step.Outside = true
			return nil
		})
	}
	return err
}

// recollection is what the model is shown of the profile.
func (a *stint) recollection(mask func(string) string) string {
	var parts []string
	if a.memory.shows(onlyFields) {
		var fields schema.Map[json.RawMessage]
		_ = json.Unmarshal(a.profile.Fields, &fields) // there may be none
		fields = slices.DeleteFunc(fields, func(f schema.Member[json.RawMessage]) bool {
			return a.memory.Fields != nil && !slices.Contains(a.memory.Fields, f.Key)
		})
		if doc, _ := schema.Marshal(fields); len(fields) > 0 {
			parts = append(parts, model.Data("profile", mask(string(doc))))
		}
	}
	for i := 0; a.memory.shows(onlyMemories) && i < len(a.profile.Memories); i++ {
		parts = append(parts, model.Data("memory", mask(a.profile.Memories[i].Text)))
	}
	return strings.Join(parts, "\n")
}

var rememberTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("remember", "Saves one lasting fact about this user, for later conversations.", fmt.Sprintf(
		`{"text": {"type": "string", "minLength": 1, "maxLength": %d, "description": "The fact, in a sentence."}}`, memory.MaxText))
})

var forgetTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("forget", "Deletes one memory of this user, when it is wrong or they ask.",
		`{"text": {"type": "string", "minLength": 1, "description": "The memory's text, or a part that no other has."}}`)
})

func remember(_ context.Context, in tool.Invocation) (string, error) {
	return "Remembered.", revise(in, func(text string, all []memory.Memory, project, user string) (db.Change, error) {
		if slices.ContainsFunc(all, func(m memory.Memory) bool { return strings.EqualFold(m.Text, text) }) {
			return nil, nil
		}
		return memoriesOf(in.Scope).Save(project, user, memory.Memory{ID: id.New("mem"), Text: text, Outside: in.Marked()}), nil
	})
}

func forget(_ context.Context, in tool.Invocation) (string, error) {
	return "Forgotten.", revise(in, func(text string, all []memory.Memory, project, user string) (db.Change, error) {
		all = slices.DeleteFunc(all, func(m memory.Memory) bool { return !strings.Contains(strings.ToLower(m.Text), strings.ToLower(text)) })
		exact := slices.IndexFunc(all, func(m memory.Memory) bool { return strings.EqualFold(m.Text, text) })
		if exact < 0 && len(all) != 1 {
			return nil, fmt.Errorf("%d memories hold that text; give the whole text of one", len(all))
		}
		return memoriesOf(in.Scope).Forget(project, user, all[max(exact, 0)].ID), nil
	})
}

// revise makes the change that decide chooses, unless this is a test run. After a crash it is decided
// again, and then finds its work done.
func revise(in tool.Invocation, decide func(text string, all []memory.Memory, project, user string) (db.Change, error)) error {
	text, req := strings.TrimSpace(gjson.GetBytes(in.Arguments, "text").Str), in.Scope.Request()
	if text == "" {
		return errors.New("the text is empty")
	}
	profile, err := profileOf(in.Scope)
	if err != nil {
		return err
	}
	change, refusal := decide(text, profile.Memories, req.Project, req.User)
	if change == nil || req.Simulate {
		return refusal
	}
	err = in.Scope.Database(func(ctx context.Context, d *db.DB) error {
		err := d.Write(ctx, change)
		if errors.Is(err, memory.ErrFull) {
			refusal, err = err, nil
		}
		return err
	})
	return cmp.Or(err, refusal)
}
