package symbolic

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// Bounds on a value made concrete. A model may ask for far more.
const (
	maxConcreteParts = 20_000
	maxConcreteDepth = 64
)

// A Reader turns descriptions into the values that they have in one model.
type Reader struct {
	space *Space
	model *logic.Model // nil: only constants can be read
	heap  *Heap
	parts int
	depth int
	ok    bool
	made  map[string]string // the text made up for each string ID
	taken map[string]bool
}

// NewReader reads values in model, with the elements of arrays from heap.
func (s *Space) NewReader(model *logic.Model, heap *Heap) *Reader {
	return &Reader{space: s, model: model, heap: heap, made: map[string]string{}, taken: map[string]bool{}}
}

// Known is the value of v if it is the same in every run, and not too large.
func (s *Space) Known(t *core.Type, v Value) (value.Value, bool) {
	return (&Reader{space: s}).Read(t, v)
}

// Read is the value of v. It fails if that is too large, or endless.
func (r *Reader) Read(t *core.Type, v Value) (value.Value, bool) {
	r.ok = true
	result := r.read(t, v)
	return result, r.ok
}

func (r *Reader) number(t *logic.Term) num.Int {
	if r.model != nil {
		return r.model.Int(t)
	}
	if t.IsTrue() {
		return num.Of(1)
	}
	n, known := t.Const()
	r.ok = r.ok && (known || t.IsFalse())
	return n
}

// count reads a length, charging it to the budget.
func (r *Reader) count(t *logic.Term) int {
	n, small := r.number(t).Int64()
	if !small || n < 0 || n > int64(maxConcreteParts-r.parts) {
		r.ok = false
		return 0
	}
	r.parts += int(n)
	return int(n)
}

func (r *Reader) read(t *core.Type, v Value) value.Value {
	r.parts++
	r.depth++
	defer func() { r.depth-- }()
	if r.ok = r.ok && r.depth <= maxConcreteDepth && r.parts <= maxConcreteParts; !r.ok {
		return value.Value{}
	}
	switch v := v.(type) {
	case *logic.Term:
		return value.Int(int64(r.number(v).Low64()))
	case Float:
		return core.FloatConst(t, FloatOf(r.number(v.Rank))).Value
	case String:
		return value.String(r.text(t, v))
	case *Seq:
		return r.items(t, v.Len, func(i *logic.Term) Value { return r.space.At(v, i) })
	case *Sum:
		return r.variant(t, v)
	case Record:
		if t.Kind == core.KindUnit {
			return value.Value{}
		}
		return value.Of(r.fields(t.Fields, v)...)
	}
	if r.model == nil || t.Kind == core.KindChannel || t.Kind == core.KindFunc {
		r.ok = false
		return value.Value{}
	}
	if xs, ok := v.(Array); ok {
		return r.items(t, xs.Len, func(i *logic.Term) Value { return r.space.Load(r.heap, t.Elem, xs, i) })
	}
	return value.Int(int64(r.number(v.(Opaque).ID).Low64()))
}

func (r *Reader) items(t *core.Type, length *logic.Term, at func(*logic.Term) Value) value.Value {
	items := make([]value.Value, r.count(length))
	for i := 0; i < len(items) && r.ok; i++ {
		items[i] = r.read(t.Elem, at(r.space.b.Int(int64(i))))
	}
	return value.Of(items...)
}

func (r *Reader) fields(fields []core.Field, record Record) []value.Value {
	items := make([]value.Value, len(fields))
	for i, field := range fields {
		items[i] = r.read(field.Type, record[i])
	}
	return items
}

func (r *Reader) variant(t *core.Type, v *Sum) value.Value {
	tag, _ := r.number(v.Tag).Int64()
	if r.ok = r.ok && int(tag) < len(t.Variants); !r.ok {
		return value.Value{}
	}
	return value.Variant(int(tag), r.fields(t.Variants[tag].Fields, r.space.Payload(v, int(tag)))...)
}

// text is the program's own string if v has its ID and length, else one made
// up to the model's length and unlike every other.
func (r *Reader) text(t *core.Type, v String) string {
	id := r.number(v.ID)
	length, measure := v.Chars, value.CharLen
	if t.Encoding == core.RawBytes {
		length, measure = v.Bytes, func(text string) int { return len(text) }
	}
	n := r.count(length)
	if text, known := r.space.textWithID(id); !r.ok || known && measure(text) == n {
		return text
	}
	key := id.String() + "/" + num.Of(int64(n)).String()
	if _, done := r.made[key]; !done {
		text := ""
		for letter := 'a'; letter <= 'z'; letter++ {
			if text = strings.Repeat(string(letter), n); !r.taken[text] && r.space.textIDs[text] == nil {
				break
			}
		}
		r.made[key], r.taken[text] = text, true
	}
	return r.made[key]
}
