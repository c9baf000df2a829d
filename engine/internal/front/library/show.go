package library

import (
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Style says how a dialect prints scalars. The rest is the same in all:
// `()`, `[1, 2]`, `(1, 2)`, `{a: 1}`, `None`, `Some(1)` and `<function>`.
type Style struct {
	String      *core.Type // the dialect's string type
	False, True string
	Float       func(f float64, bits int) string
	// Quote, if set, writes a string that is inside another value.
	Quote func(text string) string
}

type showKey struct {
	style  *Style
	typeID int
}

// Show is x as text, in the given style. A string alone is unchanged.
func (l *Library) Show(b *core.Builder, style *Style, x core.Operand, at source.Span) core.Operand {
	t := x.TypeOf()
	switch t.Kind {
	case core.KindString:
		return x
	case core.KindBool:
		return pick(b, x, core.StringConst(style.String, style.True), core.StringConst(style.String, style.False))
	case core.KindInt:
		return IntToText(b, style.String, x, at)
	}
	key := showKey{style, l.typeID(t)}
	if l.shows[key] == nil {
		l.shows[key] = style.prim(t)
	}
	text := b.Apply(l.shows[key], style.String, at, x)
	// A type parameter or an interface may stand for a string, which may be empty.
	if t.Kind != core.KindOpaque && !t.Transparent {
		b.Fact(func() core.Operand { return test(b, core.OpLt, integer(0), CharLen(b, text)) })
	}
	return text
}

func (s *Style) prim(t *core.Type) *core.Prim {
	// Values share their parts, so a small one can have an enormous text.
	const longest = 1 << 24
	size := func(args []value.Value) int64 {
		var size int64
		for text := range s.pieces(t, args[0]) {
			if size += int64(len(text)); size > longest {
				return tooLarge
			}
		}
		return size
	}
	eval := func(args []value.Value) value.Value { return value.String(s.Text(t, args[0])) }
	return &core.Prim{Name: "show", Eval: eval, Size: size}
}

// Text is how a value of type t is shown inside another.
func (s *Style) Text(t *core.Type, v value.Value) string {
	var shown []byte
	for text := range s.pieces(t, v) {
		shown = append(shown, text...)
	}
	return string(shown)
}

// A piece is text, then a value if it has a type.
type piece struct {
	text  string
	of    *core.Type
	value value.Value
}

// pieces yields the text of v in order. It keeps its own stack, as values nest without limit.
func (s *Style) pieces(t *core.Type, v value.Value) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		pending := []piece{{of: t, value: v}}
		for len(pending) > 0 {
			next := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if !yield(next.text) {
				return
			}
			if next.of != nil {
				start := len(pending)
				pending = s.expand(pending, next.of, next.value)
				slices.Reverse(pending[start:])
			}
		}
	}
}

// expand appends the pieces that v is made of.
func (s *Style) expand(pieces []piece, t *core.Type, v value.Value) []piece {
	if a := t.Abstract; a != nil && a.Format != nil {
		return append(pieces, piece{text: a.Format(v)})
	} else if a != nil {
		return append(pieces, piece{a.Open, a.Parts, a.Split(v)}, piece{text: a.Close})
	}
	switch t.Kind {
	case core.KindSeq, core.KindArray:
		return enclose(pieces, "[", "]", v, func(int) (string, *core.Type) { return "", t.Elem })
	case core.KindRecord:
		if len(t.Fields) > 0 && t.Fields[0].Name != "" {
			return enclose(pieces, "{", "}", v, func(i int) (string, *core.Type) { return t.Fields[i].Name + ": ", t.Fields[i].Type })
		}
		return enclose(pieces, "(", ")", v, func(i int) (string, *core.Type) { return "", t.Fields[i].Type })
	case core.KindSum:
		variant := t.Variants[v.N]
		if t.Transparent {
			return append(pieces, piece{of: variant.Fields[0].Type, value: v.Items()[0]})
		}
		if len(variant.Fields) == 0 {
			return append(pieces, piece{text: variant.Name})
		}
		return enclose(pieces, variant.Name+"(", ")", v, func(i int) (string, *core.Type) { return "", variant.Fields[i].Type })
	}
	return append(pieces, piece{text: s.scalar(t, v)})
}

func enclose(pieces []piece, opening, closing string, v value.Value, part func(i int) (label string, t *core.Type)) []piece {
	pieces = append(pieces, piece{text: opening})
	for i, item := range v.Items() {
		label, t := part(i)
		if i > 0 {
			label = ", " + label
		}
		pieces = append(pieces, piece{label, t, item})
	}
	return append(pieces, piece{text: closing})
}

func (s *Style) scalar(t *core.Type, v value.Value) string {
	switch t.Kind {
	case core.KindUnit:
		return "()"
	case core.KindBool:
		if v.Bool() {
			return s.True
		}
		return s.False
	case core.KindFloat:
		return s.Float(v.Float(), t.Bits)
	case core.KindString:
		if s.Quote == nil {
			return v.Text()
		}
		return s.Quote(v.Text())
	case core.KindFunc:
		return "<function>"
	case core.KindChannel:
		return "<channel>"
	}
	if t.Kind == core.KindInt && !t.Signed {
		return strconv.FormatUint(uint64(v.N), 10)
	}
	return strconv.FormatInt(v.N, 10)
}
