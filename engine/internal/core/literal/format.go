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
	w := writer{notation: n}
	w.value(t, v)
	return w.String()
}

// Call writes a call of f, such as "safeSub(0, 1)". A method's receiver is its
// first argument. An array passed twice is written once, and then named by the
// parameter that it was first passed for.
func Call(n *core.Notation, f *core.Func, args []value.Value) string {
	w := writer{notation: n}
	w.WriteString(f.Name + "(")
	for i, param := range f.Params {
		w.separate(i)
		if first := SharedWith(f, args, i); first < i {
			w.WriteString(f.Params[first].Name)
		} else {
			w.value(param.Type, args[i])
		}
	}
	w.WriteByte(')')
	return w.String()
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
	notation *core.Notation
	guard    stack.Guard
}

func (w *writer) separate(position int) {
	if position > 0 {
		w.WriteString(", ")
	}
}

func (w *writer) value(t *core.Type, v value.Value) {
	w.guard.Enter()
	if t.Newtype {
		w.WriteString(t.Name + "(")
		w.bare(t, "", v)
		w.WriteByte(')')
	} else {
		w.bare(t, t.Name, v)
	}
	w.guard.Leave()
}

// bare writes v as a value of t's kind, under the given type name.
func (w *writer) bare(t *core.Type, name string, v value.Value) {
	switch t.Kind {
	case core.KindUnit:
		w.WriteString("()")
	case core.KindBool:
		w.WriteString(strconv.FormatBool(v.Bool()))
	case core.KindInt, core.KindOpaque:
		w.WriteString(formatInt(t, v))
	case core.KindFloat:
		w.WriteString(formatFloat(v.Float(), t.Bits, w.notation.Exponents))
	case core.KindString:
		w.WriteString(w.notation.Quote(t.Decode(v)))
	case core.KindSeq, core.KindArray:
		w.WriteByte('[')
		for i, item := range v.Items() {
			w.separate(i)
			w.value(t.Elem, item)
		}
		w.WriteByte(']')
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
	if t.Kind == core.KindInt && !t.Signed {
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
		w.value(field.Type, v.Items()[i])
	}
	w.WriteString(closing)
}

func (w *writer) variant(t *core.Type, name string, v value.Value) {
	variant := t.Variants[v.N]
	if t.Transparent {
		w.value(variant.Fields[0].Type, v.Items()[0])
		return
	}
	if w.notation.QualifiedVariants && name != "" {
		w.WriteString(name + ".")
	}
	w.WriteString(variant.Name)
	if len(variant.Fields) == 0 {
		return
	}
	w.WriteByte('(')
	for i, field := range variant.Fields {
		w.separate(i)
		w.value(field.Type, v.Items()[i])
	}
	w.WriteByte(')')
}

func (w *writer) function(t *core.Type, v value.Value) {
	params := paramNames(len(t.Params))
	switch {
	case v.N == value.ConstantFunc:
		body := writer{notation: w.notation, guard: w.guard}
		body.value(t.Result, v.Items()[0])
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
