package definition

import (
	"regexp"
	"strconv"
	"strings"

	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// NamePattern matches the name of a definition, a step or an input.
const NamePattern = `[A-Za-z0-9_-]{1,64}`

var refPattern = regexp.MustCompile(`^(?:([a-z]+)/)?(` + NamePattern + `)(?:@([1-9][0-9]{0,8}))?$`)

// Name is a name as a field of a definition.
type Name string

// Schema implements [schema.Describer].
func (Name) Schema() *schema.Schema {
	return &schema.Schema{Type: "string", Title: "at most 64 letters, digits, _ and -", Pattern: "^" + NamePattern + "$"}
}

// Ref names a definition. With Version zero it follows the latest; any other pins it.
type Ref struct {
	Kind    string
	Name    string
	Version int64
}

// ParseRef reads name, kind/name, or either followed by @version. Kind is empty if s gives none.
func ParseRef(s string) (Ref, error) {
	m := refPattern.FindStringSubmatch(s)
	if m == nil {
		return Ref{}, fault.New(fault.Invalid, "%.80q does not name a definition; write it as in agent/support or agent/support@3", s)
	}
	version, _ := strconv.ParseInt(m[3], 10, 64) // zero when there is none
	return Ref{m[1], m[2], version}, nil
}

// Latest returns r without its pin.
func (r Ref) Latest() Ref { return Ref{Kind: r.Kind, Name: r.Name} }

func (r Ref) String() string {
	if r.Version == 0 {
		return r.Kind + "/" + r.Name
	}
	return r.Kind + "/" + r.Name + "@" + strconv.FormatInt(r.Version, 10)
}

func compareRefs(a, b Ref) int { return strings.Compare(a.String(), b.String()) }

// Schema implements [schema.Describer].
func (*Ref) Schema() *schema.Schema {
	return schema.Reference(&schema.Schema{Type: "string", Title: "a name, or name@3 to pin a version", Pattern: refPattern.String()})
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Ref) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRef(string(text))
	return err
}
