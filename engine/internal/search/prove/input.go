package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Bounds on a value made concrete. A model may ask for far more.
const (
	maxParts = 20_000
	maxDepth = 64
)

// InputOf is the input that m describes. It fails if that is too large to build.
func InputOf(vc *vcgen.VC, m *model.Model) (fuzz.Input, bool) {
	r := NewReader(vc, m)
	input := fuzz.Input{Args: make([]value.Value, len(vc.Params))}
	for i, param := range vc.Func.Params {
		var ok bool
		if input.Args[i], ok = r.Read(param.Type, vc.Params[i]); !ok {
			return input, false
		}
	}
	for _, draw := range vc.Draws {
		if !m.Holds(draw.When) {
			continue
		}
		effect := draw.Effect
		drawn, ok := r.Read(effect.Dst.Type, draw.Value)
		if !ok {
			break
		}
		input.Tape = append(input.Tape, tape.Event{Kind: effect.Kind, Span: effect.Span, Type: effect.Dst.Type, Value: drawn})
	}
	return input, true
}

// A Reader turns terms into the values that they have in one model, with arrays as they were on entry.
type Reader struct {
	*vcgen.VC
	m            *model.Model
	parts, depth int
	ok           bool
	arrays       map[string]value.Value
	arrayTypes   []*core.Type
	named        map[string]string // the text made up for each string
	taken        map[string]bool
	opaque       map[string]int64
}

// NewReader reads values in m.
func NewReader(vc *vcgen.VC, m *model.Model) *Reader { return &Reader{VC: vc, m: m} }

// Read is the value of v. It fails if that is too large, or endless.
func (r *Reader) Read(t *core.Type, v term) (value.Value, bool) {
	r.ok = true
	result := r.read(t, v)
	return result, r.ok
}

func (r *Reader) read(t *core.Type, v term) value.Value {
	r.parts++
	r.depth++
	defer func() { r.depth-- }()
	if r.ok = r.ok && r.depth <= maxDepth && r.parts <= maxParts; !r.ok {
		return value.Value{}
	}
	switch t.Kind {
	case core.KindUnit:
		return value.Value{}
	case core.KindFloat:
		return core.FloatConst(t, vcgen.FloatOf(r.m.Int(v))).Value
	case core.KindString:
		return value.String(r.text(t, v))
	case core.KindSeq:
		v = r.m.Shape(v)
		return r.fill(value.Of(make([]value.Value, r.count(r.Builder.Len(v)))...), t.Elem, v)
	case core.KindArray:
		return r.array(t, v)
	case core.KindRecord, core.KindSum:
		return r.variant(t, v)
	case core.KindOpaque:
		return r.token(v)
	case core.KindFunc, core.KindChannel:
		simplest, ok := fuzz.Simplest(t)
		r.ok = ok
		return simplest
	}
	n := r.m.Int(v)
	if t.Kind == core.KindInt {
		n = vcgen.Limits(t).Clamp(n)
	}
	return value.Int(int64(n.Low64()))
}

// count reads a length, charging it to the budget.
func (r *Reader) count(length term) int {
	n, small := r.m.Int(length).Int64()
	if !small || n < 0 || n > int64(maxParts-r.parts) {
		r.ok = false
		return 0
	}
	r.parts += int(n)
	return int(n)
}

func (r *Reader) fill(list value.Value, elem *core.Type, elements term) value.Value {
	for i := 0; i < len(list.Items()) && r.ok; i++ {
		list.Ref.Items[i] = r.read(elem, r.Builder.Element(elements, r.Builder.Int(int64(i))))
	}
	return list
}

// array gives equal references one object, before it reads the elements, which may lead back to it.
func (r *Reader) array(t *core.Type, ref term) value.Value {
	// Arrays of two types can't be one, even where the types are stored alike.
	kind := slices.IndexFunc(r.arrayTypes, func(u *core.Type) bool { return core.SameType(t, u) })
	if kind < 0 {
		kind, r.arrayTypes = len(r.arrayTypes), append(r.arrayTypes, t)
	}
	key := fmt.Sprint(kind, r.m.Int(ref))
	if known, found := r.arrays[key]; found {
		return known
	}
	if r.arrays == nil {
		r.arrays = map[string]value.Value{}
	}
	r.arrays[key] = value.Of(make([]value.Value, r.count(r.Length(t, ref)))...)
	return r.fill(r.arrays[key], t.Elem, r.m.Shape(r.Load(r.Heaps, t, ref)))
}

func (r *Reader) variant(t *core.Type, v term) value.Value {
	if !v.IsInt() {
		v = r.m.Shape(v)
	}
	tag, _ := r.m.Int(r.Tag(v)).Int64()
	fields := t.Fields
	if t.Kind == core.KindSum {
		if r.ok = int(tag) < len(t.Variants); !r.ok {
			return value.Value{}
		}
		fields = t.Variants[tag].Fields
	}
	items := make([]value.Value, len(fields))
	for i, field := range fields {
		items[i] = r.read(field.Type, r.Field(t, v, int(tag), i))
	}
	return value.Variant(int(tag), items...)
}

// token numbers the values of a type parameter in the order that they are met.
func (r *Reader) token(v term) value.Value {
	key := r.m.Int(v).String()
	if _, found := r.opaque[key]; !found {
		if r.opaque == nil {
			r.opaque = map[string]int64{}
		}
		r.opaque[key] = int64(len(r.opaque))
	}
	return value.Int(r.opaque[key])
}

// text is the program's own string if v equals one, else one made up to the model's length and unlike every other.
func (r *Reader) text(t *core.Type, v term) string {
	shape := r.m.Shape(v)
	if text, known := vcgen.TextOf(shape); known {
		return text
	}
	if shape.Op == logic.OpConcat {
		return r.read(t, shape.Args[0]).Text() + r.read(t, shape.Args[1]).Text()
	}
	length := r.Length(t, v)
	if _, sure := r.m.Sure(length); !sure {
		length = r.Builder.Len(v)
	}
	key, n := r.m.Int(v).String(), r.count(length)
	if _, done := r.named[key]; !done {
		r.makeUp(key, n)
	}
	return r.named[key]
}

func (r *Reader) makeUp(key string, length int) {
	if r.named == nil {
		r.named, r.taken = map[string]string{}, map[string]bool{}
		for _, shape := range r.m.Shapes {
			if text, known := vcgen.TextOf(shape); known && shape.Sort.Text {
				r.taken[text] = true
			}
		}
	}
	text := ""
	for letter := 'a'; letter <= 'z'; letter++ {
		if text = strings.Repeat(string(letter), length); !r.taken[text] {
			break
		}
	}
	r.named[key], r.taken[text] = text, true
}
