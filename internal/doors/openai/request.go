package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
)

// request has the fields that Beadle reads or must refuse. Sampling settings are the agent's own.
type request struct {
	Model         string    `json:"model"`
	Messages      []message `json:"messages"`
	Stream        bool      `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	User             string          `json:"user"`
	SafetyIdentifier string          `json:"safety_identifier"`
	Metadata         json.RawMessage `json:"metadata"`
	Variables        json.RawMessage `json:"variables"`

	Tools          []json.RawMessage `json:"tools"`
	Functions      []json.RawMessage `json:"functions"`
	N              int               `json:"n"`
	ResponseFormat struct {
		Type string `json:"type"`
	} `json:"response_format"`
}

type message struct {
	Role    string          `json:"role"`
	Content json.RawMessage `json:"content"`
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

func readRequest(w http.ResponseWriter, r *http.Request) (req request, err error) {
	body, err := respond.ReadJSON(w, r, respond.MaxBody)
	if err != nil {
		return req, err
	}
	switch err := schema.Unmarshal(body, &req); {
	case err != nil:
		return req, invalid("the body is not a valid JSON chat request (%.300s); correct it and send it again", err.Error())
	case req.Model == "":
		return req, invalid("model is required; /v1/models lists the agents")
	case repeatsKey(req.Variables):
		return req, invalid("variables holds a duplicate key; give each once")
	case repeatsKey(req.Metadata):
		return req, invalid("metadata holds a duplicate key; give each once")
	case len(req.Tools)+len(req.Functions) > 0:
		return req, invalid("a request cannot bring its own tools, because an agent runs the ones in its definition; remove tools")
	case req.N > 1:
		return req, invalid("an agent gives one answer; remove n")
	case req.ResponseFormat.Type != "" && req.ResponseFormat.Type != "text":
		return req, invalid("the form of an agent's answer is set in its definition; remove response_format")
	}
	return req, nil
}

// repeatsKey reports whether an object anywhere in doc, which is otherwise valid, has a key twice.
func repeatsKey(doc json.RawMessage) bool {
	return len(doc) > 0 && !jsontext.Value(doc).IsValid(jsontext.AllowInvalidUTF8(true))
}

// translate makes the last message the run's input, and the others its history and instructions.
func (req request) translate() (run.Request, error) {
	var (
		history      []model.Message
		instructions []string
		files        []run.File
	)
	for i, m := range req.Messages {
		text, images, err := m.read()
		switch {
		case err != nil:
			return run.Request{}, invalid("messages[%d]: %w", i, err)
		case images != nil && m.Role != "user":
			return run.Request{}, invalid("messages[%d]: only a user's message can hold images", i)
		case m.Role == "system", m.Role == "developer":
			instructions = append(instructions, text)
		case m.Role == "user", m.Role == "assistant":
			history = append(history, model.Message{Role: model.Role(m.Role), Text: text})
			for _, image := range images {
				files = append(files, run.File{Of: len(history), Data: image})
			}
		default:
			return run.Request{}, invalid("messages[%d]: the role %.40q is not taken; an agent runs its own tools", i, m.Role)
		}
	}
	last := len(history) - 1
	if last < 0 || history[last].Role != model.User {
		return run.Request{}, invalid("messages must end with one from the user")
	}
	for i := range files {
		files[i].Of %= len(history) // the last message is the input
	}
	for len(files) > attachment.MaxFiles && files[0].Of > 0 { // a long conversation loses its oldest
		files = files[1:]
	}
	earlier, err := schema.Marshal(history[:last])
	return run.Request{
		Via: "openai", Input: schema.Quote(history[last].Text), Files: files, History: earlier, Instructions: strings.Join(instructions, "\n\n"),
		User: cmp.Or(req.User, req.SafetyIdentifier), Metadata: req.Metadata, Variables: req.Variables, Unwatched: !req.Stream,
	}, err
}

func (m message) read() (text string, images [][]byte, err error) {
	if len(m.Content) == 0 || schema.Unmarshal(m.Content, &text) == nil {
		return text, nil, nil
	}
	var parts []struct {
		Type  string `json:"type"`
		Text  string `json:"text"`
		Image struct {
			URL string `json:"url"`
		} `json:"image_url"`
	}
	if schema.Unmarshal(m.Content, &parts) != nil {
		return "", nil, errors.New("content must be a string or a list of parts")
	}
	var texts []string
	for _, part := range parts {
		switch {
		case part.Type == "text":
			texts = append(texts, part.Text)
		case part.Type != "image_url":
			return "", nil, invalid("a part of type %.40q is not taken; send text and images only", part.Type)
		case !strings.HasPrefix(part.Image.URL, "data:"):
			return "", nil, errors.New("an image is not fetched from an address; send it as a data: URL")
		default:
			image, err := respond.Base64(part.Image.URL)
			if images = append(images, image); err != nil {
				return "", nil, fmt.Errorf("the image %w", err)
			}
		}
	}
	return strings.Join(texts, "\n"), images, nil
}
