package literal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// An array that a call reaches twice is written once, and after that named by
// the path to where it was written: `Bump([0], a)`, `Rows([[0], grid[0]])` or
// `Both(Some([0]), first.value)`. A value that holds itself is named `self`.

// root is what a path starts with in a lone value.
const root = "self"

// A path is a parameter's name, and then steps such as `[0]` and `.next`.
type path struct {
	parent *path
	step   string
}

func (p *path) String() string {
	var steps []string
	for ; p != nil; p = p.parent {
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, "")
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }

func fieldStep(fields []core.Field, i int) string {
	if fields[i].Name == "" {
		return "." + strconv.Itoa(i)
	}
	return "." + fields[i].Name
}

func holdsArrays(t *core.Type) bool {
	return t.Contains(func(part *core.Type) bool { return part.Kind == core.KindArray })
}

// A place is a part of what has been read so far.
type place struct {
	inner  map[string]*place
	arrays []typedArray // more than one only for a cell that holds an array
}

type typedArray struct {
	t *core.Type
	v value.Value
}

// inside reads the part of the present place at the given step.
func (p *parser) inside(step string, t *core.Type) value.Value {
	outer := p.place
	if outer == nil {
		return p.value(t)
	}
	if outer.inner == nil {
		outer.inner = map[string]*place{}
	}
	p.place = &place{}
	outer.inner[step] = p.place
	v := p.value(t)
	p.place = outer
	return v
}

// shared reads the path to an earlier array of type t, if one comes next.
func (p *parser) shared(t *core.Type) (value.Value, bool) {
	ahead := p.scanner
	start := ahead.skipBlanks()
	at := p.roots.inner[ahead.word()]
	if at == nil || ahead.sees("{") || ahead.sees("(") {
		return value.Value{}, false
	}
	for at != nil {
		if ahead.accept("[") {
			at = at.inner["["+ahead.word()+"]"]
			ahead.expect("]")
		} else if ahead.accept(".") {
			at = at.inner["."+ahead.word()]
		} else {
			break
		}
	}
	if at != nil {
		if i := slices.IndexFunc(at.arrays, func(a typedArray) bool { return core.SameType(a.t, t) }); i >= 0 {
			p.scanner = ahead
			return at.arrays[i].v, true
		}
	}
	if !t.Cell || t.Elem.Kind == core.KindRecord {
		p.failAt(start, "%s is no earlier value of the type wanted here", quoted(p.text[start:ahead.at]))
	}
	return value.Value{}, false
}

func (p *parser) array(t *core.Type) value.Value {
	if v, found := p.shared(t); found {
		return v
	}
	v := value.Of()
	if p.place != nil {
		p.place.arrays = append(p.place.arrays, typedArray{t, v})
	}
	if t.Cell {
		v.Ref.Items = []value.Value{p.value(content(t))}
	} else {
		v.Ref.Items = p.elements(t)
	}
	return v
}

// content is the type of what a cell holds. An unnamed record goes by the cell's name.
func content(cell *core.Type) *core.Type {
	if cell.Elem.Kind != core.KindRecord || cell.Elem.Name != "" {
		return cell.Elem
	}
	named := *cell.Elem
	named.Name = cell.Name
	return &named
}
