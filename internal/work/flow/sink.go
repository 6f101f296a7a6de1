package flow

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"strconv"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/graph"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/knowledge"
)

// sinkNode stores its input, or each of its files. Its output says where.
type sinkNode struct {
	passing
	calling `kinds:"connection,knowledge,tool" doc:"Where to store it."`
	What    string   `json:"what,omitempty" enum:"message,files" default:"message" form:"common" doc:"Its input, or each file as it came."`
	Name    string   `json:"name,omitempty" form:"common" doc:"A template of the path, which can also use date, time, id, run and file.name. A message's ends in .json unless this has another extension."`
	Replace bool     `json:"replace,omitempty" doc:"Overwrite a file or a document of that name. By default, the new one gets another."`
	Tags    []string `json:"tags,omitempty" max:"100" doc:"For a knowledge base, as templates."`
	ACL     []string `json:"acl,omitzero" max:"100" doc:"For a knowledge base: who may read it, as templates. By default, whoever may read what it replaces, or else everyone."`
	graphSink
}

var errReadOnly = errors.New("it stores data, and this run may only read")

var sinkRoots = []string{"date", "time", "id", "run", "file"}

func (n *sinkNode) check(c checker) {
	n.checkCall(c, []string{connection.Kind, knowledge.KindName, tool.Kind}, sinkRoots...)
	if n.Use != nil {
		knowledge.RequireWritable(c.At("use"), n.Use)
		n.checkConnection(c)
	}
	if n.Model != nil {
		c.At("model").Use(n.Model, model.Kind)
	}
	c.at("name").text(n.Name, sinkRoots...)
	for i, tag := range n.Tags {
		c.at("tags", i).text(tag)
	}
	for i, reader := range n.ACL {
		c.at("acl", i).text(reader)
	}
	switch {
	case n.Use == nil:
		c.At("use").Errorf("is required: a connection, knowledge/NAME or tool/NAME")
	case n.With != nil && !n.calls(), n.Name != "" && n.calls():
		c.Errorf("takes with for a tool, and name for a connection or a knowledge base")
	case (n.Tags != nil || n.ACL != nil) && n.Use.Kind != knowledge.KindName:
		c.Errorf("takes tags and acl only for a knowledge base")
	case n.Name != "":
		if err := connection.CheckName(n.Name); err != nil {
			c.At("name").Errorf("%v", err)
		}
	}
}

func (n *sinkNode) run(ctx context.Context, s run.Scope, v *visit) (result, error) {
	if n.What != "files" {
		return gave(n.sink(ctx, s.At("store"), v, nil))
	} else if len(v.in.files) == 0 {
		return result{}, run.Final(errors.New("there are no files to store"))
	}
	receipts := make([]json.RawMessage, len(v.in.files))
	for i := range v.in.files {
		var err error
		if receipts[i], err = n.sink(ctx, s.At("file-"+strconv.Itoa(i+1)), v, &v.in.files[i]); err != nil {
			return result{}, err
		}
	}
	return gave(schema.Marshal(receipts))
}

// sink stores a file or, with none, the node's input, as the step at s.
func (n *sinkNode) sink(ctx context.Context, s run.Scope, v *visit, f *file) (_ json.RawMessage, err error) {
	var data []byte
	if f != nil && !s.Recorded() {
		if data, err = s.Load(f.stored); err != nil {
			return nil, err
		}
	}
	values := maps.Clone(v.values())
	date, clock, _ := strings.Cut(values["now"].(string), "T")
	values["date"], values["time"], values["file"] = date, strings.ReplaceAll(clock[:8], ":", ""), nil
	values["id"], values["run"] = placeID(s), s.RunID()
	input := v.in.Output
	if f != nil {
		values["file"] = template.Values{"name": path.Base(f.Name), "type": f.Type, "content": template.Lazy(func() any { return base64.StdEncoding.EncodeToString(data) })}
		input = json.RawMessage(`{"file_name":"{{file.name}}","content_type":"{{file.type}}","file_content":"{{file.content}}"}`)
	}
	if n.calls() {
		if f != nil {
			input, _ = template.JSON(input, values) // only text
		}
		return n.call(ctx, s, input, func() template.Values { return values })
	}
	def, err := s.Catalog().Find(*n.Use)
	if err != nil {
		return nil, err
	} else if _, isGraph := def.Spec.(graph.Graph); isGraph {
		return n.merge(ctx, s, def, template.Plain(input))
	}
	name, err := n.claim(ctx, s.At(":name"), v, values, f)
	if err != nil {
		return nil, err
	}
	step, err := s.Do(ctx, "sink", def.String(), func(step *run.Step) (err error) {
		if f == nil {
			data = content(name, input)
		}
		switch step.Input = schema.Quote(name); {
		case s.Request().Simulate:
			step.Output = json.RawMessage(tool.Simulated)
			return nil
		case def.Kind == knowledge.KindName:
			name, err = n.keep(ctx, s, values, knowledge.Upload{Name: name, Data: data, Text: f == nil && path.Ext(name) != jsonExt})
		default:
			name, err = n.write(ctx, s, name, data)
		}
		if step.Changed = err == nil; err == nil {
			step.Output, err = schema.Marshal(schema.Map[string]{{Key: "name", Value: name}})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return step.Output, nil
}

// keep is [sinkNode.write] for a knowledge base.
func (n *sinkNode) keep(ctx context.Context, s run.Scope, values template.Values, u knowledge.Upload) (string, error) {
	base, err := knowledge.Find(s.Catalog(), *n.Use)
	if err != nil {
		return "", err
	}
	u.Tags, u.ACL = knowledge.Texts(n.Tags, values), knowledge.Texts(n.ACL, values)
	if n.ACL != nil && u.ACL == nil {
		u.ACL = []string{} // which opens what it replaces
	}
	if err := base.Keep(ctx, s, u, n.Replace); !errors.Is(err, fs.ErrExist) {
		return u.Name, err
	}
	u.Name = beside(u.Name, s)
	return u.Name, base.Keep(ctx, s, u, true)
}

// write returns the name that the file got. Doing it again, as after a crash, makes no second file.
func (n *sinkNode) write(ctx context.Context, s run.Scope, name string, data []byte) (string, error) {
	files, err := connection.OpenFiles(s.Engine().Secrets, s.Catalog(), *n.Use)
	if err == nil {
		err = connection.Mark(s, data)
	}
	if err != nil {
		return "", err
	}
	if err := files.Write(ctx, name, data, n.Replace); n.Replace || !errors.Is(err, fs.ErrExist) {
		return name, err
	}
	name = beside(name, s)
	return name, files.Write(ctx, name, data, true)
}
