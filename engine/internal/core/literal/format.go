// Package literal writes values as source literals and reads them back. A value
// carries no type, so both directions are led by one.
//
// Format follows a dialect's core.Notation. Parse takes any dialect's spelling,
// since the type leaves no doubt about what is meant.
package literal

import (
	"math"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// newChannel is the one channel that can be passed in from outside: open and empty, with room for one.
const newChannel = "channel(1)"

// Format writes v, of type t, in full. A closure or channel that the program made
// has no literal, and is written <function> or <channel>.
func Format(n *core.Notation, t *core.Type, v value.Value) string {
	text, _ := FormatWithin(n, t, v, math.MaxInt)
	return text
}

// FormatWithin is Format, but gives up on a value with more than the given count of parts and bytes of text.
func FormatWithin(n *core.Notation, t *core.Type, v value.Value, most int) (text string, fits bool) {
	text = write(writer{notation: n, cyclesOnly: true, room: &most}, []*core.Var{{Name: root, Type: t}}, []value.Value{v})[0]
	return text, most >= 0
}

// Call writes a call of f, such as "safeSub(0, 1)". A method's receiver is its first argument.
func Call(n *core.Notation, f *core.Func, args []value.Value) string {
	return f.Name + "(" + strings.Join(Arguments(n, f, args), ", ") + ")"
}

// Arguments writes each argument of a call of f. An array that they reach twice
// is written once, and then named by the path to it, such as `a` or `rows[0]`.
func Arguments(n *core.Notation, f *core.Func, args []value.Value) []string {
	return write(writer{notation: n, spellings: f.Spellings}, f.Params, args)
}

func write(fresh writer, vars []*core.Var, values []value.Value) []string {
	w, texts := fresh, make([]string, len(vars))
	w.written = map[*value.Object]*path{}
	for i, v := range vars {
		w.Reset()
		w.at = nil
		if holdsArrays(v.Type) {
			w.at = &path{step: v.Name}
		}
		w.value(v.Type, values[i])
		texts[i] = w.String()
	}
	if w.opaqueFloats != fresh.opaqueFloats {
		fresh.opaqueFloats = true
		return write(fresh, vars, values)
	}
	return texts
}

// SharedWith is the first argument of f that is the very array that argument i
// is. That is i itself unless an array is passed twice.
func SharedWith(f *core.Func, args []value.Value, i int) int {
	if t := f.Params[i].Type; t.Kind == core.KindArray && args[i].Ref != nil {
		for first := range i {
			if args[first].Ref == args[i].Ref && core.Identical(f.Params[first].Type, t) {
				return first
			}
		}
	}
	return i
}

type writer struct {
	strings.Builder
	notation  *core.Notation
	spellings []core.Spelling
	guard     stack.Guard

	at           *path // nil where there are no arrays to name
	written      map[*value.Object]*path
	room         *int // how much more may be written; nil if there is no limit
	cyclesOnly   bool // whether an array is named only inside itself
	opaqueFloats bool // whether a type parameter has been seen to stand for a float
}

func (w *writer) separate(position int) {
	if position > 0 {
		w.WriteString(", ")
	}
}

// spelled is t's name as the spellings have it, and whether they do.
func spelled(spellings []core.Spelling, t *core.Type) (name string, qualified bool) {
	for _, spelling := range spellings {
		if spelling.Type == t {
			return spelling.Name, true
		}
	}
	return t.Name, false
}

func (w *writer) value(t *core.Type, v value.Value) {
	if w.room != nil {
		if *w.room -= 1 + len(v.Text()); *w.room < 0 {
			return
		}
	}
	w.guard.Enter()
	name, _ := spelled(w.spellings, t)
	if t.Abstract != nil {
		w.abstract(t.Abstract, v)
	} else if t.Newtype {
		w.WriteString(name + "(")
		w.bare(t, "", v)
		w.WriteByte(')')
	} else {
		w.bare(t, name, v)
	}
	w.guard.Leave()
}

// inside writes the part of the present value at the given step.
func (w *writer) inside(step string, t *core.Type, v value.Value) {
	outer := w.at
	if outer != nil {
		w.at = &path{outer, step}
	}
	w.value(t, v)
	w.at = outer
}

func (w *writer) abstract(a *core.Abstract, v value.Value) {
	if a.Format != nil {
		w.WriteString(a.Format(v))
		return
	}
	w.WriteString(a.Open)
	w.value(a.Parts, a.Split(v))
	w.WriteString(a.Close)
}

func (w *writer) array(t *core.Type, v value.Value) {
	if first, met := w.written[v.Ref]; met {
		w.WriteString(first.String())
		return
	}
	if v.Ref != nil && w.at != nil {
		w.written[v.Ref] = w.at
	}
	// A trace may have left a cell's content out.
	if t.Cell && len(v.Items()) == 1 {
		w.value(content(t), v.Items()[0])
	} else {
		w.elements(t, v)
	}
	if w.cyclesOnly {
		delete(w.written, v.Ref)
	}
}

func (w *writer) elements(t *core.Type, v value.Value) {
	w.WriteByte('[')
	for i, item := range v.Items() {
		w.separate(i)
		w.inside(indexStep(i), t.Elem, item)
	}
	w.WriteByte(']')
}

func (w *writer) opaque(v value.Value) {
	switch {
	case v.N == value.OpaqueNaN || v.N == value.OpaqueNegativeZero:
		w.opaqueFloats = true
		w.WriteString(formatFloat(v.Float(), 64, false))
	case w.opaqueFloats:
		w.WriteString(strconv.FormatInt(v.N, 10) + ".0")
	default:
		w.WriteString(strconv.FormatInt(v.N, 10))
	}
}

// bare writes v as a value of t's kind, under the given type name.
func (w *writer) bare(t *core.Type, name string, v value.Value) {
	switch t.Kind {
	case core.KindUnit:
		w.WriteString("()")
	case core.KindBool:
		w.WriteString(strconv.FormatBool(v.Bool()))
	case core.KindOpaque:
		w.opaque(v)
	case core.KindInt:
		w.WriteString(formatInt(t, v))
	case core.KindFloat:
		w.WriteString(formatFloat(v.Float(), t.Bits, w.notation.Exponents))
	case core.KindString:
		w.WriteString(quote(w.notation, t, v))
	case core.KindSeq:
		w.elements(t, v)
	case core.KindArray:
		w.array(t, v)
	case core.KindRecord:
		w.record(t, name, v)
	case core.KindSum:
		w.variant(t, name, v)
	case core.KindFunc:
		w.function(t, v)
	case core.KindChannel:
		if v.Ref != nil && v.Ref.State != nil {
			w.WriteString("<channel>")
		} else {
			w.WriteString(newChannel)
		}
	}
}

func formatInt(t *core.Type, v value.Value) string {
	if !t.Signed {
		return strconv.FormatUint(uint64(v.N), 10)
	}
	return strconv.FormatInt(v.N, 10)
}

func formatFloat(f float64, bits int, exponents bool) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Inf"
	case math.IsInf(f, -1):
		return "-Inf"
	case exponents && size != 0 && (size < 1e-6 || size >= 1e21):
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, bits), "e")
		return digits + "e" + strings.TrimPrefix(exponent[:1], "+") + strings.TrimLeft(exponent[1:], "0")
	}
	text := strconv.FormatFloat(f, 'f', -1, bits)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func isTuple(t *core.Type) bool { return len(t.Fields) > 0 && t.Fields[0].Name == "" }

func (w *writer) record(t *core.Type, name string, v value.Value) {
	opening, closing := "{", "}"
	switch {
	case isTuple(t) && len(t.Fields) == 1:
		opening, closing = "(", ",)"
	case isTuple(t):
		opening, closing = "(", ")"
	case w.notation.NamedRecords && name != "" && len(t.Fields) == 0:
		opening = name + " {"
	case w.notation.NamedRecords && name != "":
		opening, closing = name+" { ", " }"
	}
	w.WriteString(opening)
	for i, field := range t.Fields {
		w.separate(i)
		if field.Name != "" {
			w.WriteString(field.Name + ": ")
		}
		w.inside(fieldStep(t.Fields, i), field.Type, v.Items()[i])
	}
	w.WriteString(closing)
}

func (w *writer) variant(t *core.Type, name string, v value.Value) {
	variant := t.Variants[v.N]
	if t.Transparent {
		w.value(variant.Fields[0].Type, v.Items()[0])
		return
	}
	if _, qualified := spelled(w.spellings, t); (qualified || w.notation.QualifiedVariants) && name != "" {
		w.WriteString(name + ".")
	}
	w.WriteString(variant.Name)
	if len(variant.Fields) == 0 {
		return
	}
	w.WriteByte('(')
	for i, field := range variant.Fields {
		w.separate(i)
		w.inside(fieldStep(variant.Fields, i), field.Type, v.Items()[i])
	}
	w.WriteByte(')')
}

func (w *writer) function(t *core.Type, v value.Value) {
	params := paramNames(len(t.Params))
	switch {
	case v.N == value.ConstantFunc:
		body := writer{notation: w.notation, guard: w.guard, opaqueFloats: w.opaqueFloats}
		body.value(t.Result, v.Items()[0])
		w.opaqueFloats = body.opaqueFloats
		w.WriteString(lambda(w.notation, params, body.String()))
	case v.N < value.ConstantFunc:
		w.WriteString(lambda(w.notation, params, params[value.ConstantFunc-1-v.N]))
	default:
		w.WriteString("<function>")
	}
}

func paramNames(count int) []string {
	if count <= 3 {
		return []string{"x", "y", "z"}[:count]
	}
	names := make([]string, count)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}

func lambda(n *core.Notation, params []string, body string) string {
	if n.Lambda == nil {
		return "(" + strings.Join(params, ", ") + ") => " + body
	}
	return n.Lambda(params, body)
}
