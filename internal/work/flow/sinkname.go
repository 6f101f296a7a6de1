package flow

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/template"
)

const jsonExt = ".json"

var (
	// unsafeInName matches what would make a value more than one plain name, on any system.
	unsafeInName = regexp.MustCompile(`^[. ~]+|[/\\:*?"<>|\pC]`)
	ending       = regexp.MustCompile(`\.[A-Za-z0-9]{1,8}$`)
)

// maxInName bounds one value in a name, in bytes, so that the name fits a file system.
const maxInName = 100

// name returns the path to store a file under or, with none, the message. No value can add a folder to it, leave
// one, or choose a message's extension.
func (n *sinkNode) name(values template.Values, f *file) (string, error) {
	pattern, ext := cmp.Or(n.Name, "{{date}}/{{time}}-{{id}}"), jsonExt
	if f != nil {
		pattern, ext = cmp.Or(n.Name, "{{date}}/{{id}}-{{file.name}}"), ending.FindString(f.Name)
	}
	name := template.Escaped(pattern, values, func(_ []string, value string) string {
		return cmp.Or(unsafeInName.ReplaceAllString(model.Head(value, maxInName), "_"), "_")
	})
	if !ending.MatchString(pattern) && !strings.HasSuffix(name, ext) {
		name += ext
	}
	return name, connection.CheckName(name)
}

// content returns a message as a file of that name holds it.
func content(name string, value json.RawMessage) []byte {
	if strings.EqualFold(path.Ext(name), jsonExt) {
		return append(slices.Clip(orNull(value)), '\n')
	}
	return []byte(template.Plain(value))
}
