package compat

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
)

func isMethod(f *core.Func) bool { return strings.Contains(f.Name, ".") }

// isCheckable reports whether Ingle's compiler would fuzz f.
func isCheckable(f *core.Func) bool {
	const mostParams = 16
	return !isMethod(f) && !f.Generic && len(f.Ensures) > 0 && len(f.Params) >= 1 && len(f.Params) <= mostParams && hasPlainParams(f)
}

// hasPlainParams reports whether each parameter is made of scalars alone, or is a list of them.
func hasPlainParams(f *core.Func) bool {
	return !slices.ContainsFunc(f.Params, func(param *core.Var) bool {
		t := param.Type
		if t.Kind == core.KindSeq || t.Kind == core.KindArray {
			return !isScalar(t.Elem)
		}
		return t.Contains(func(part *core.Type) bool { return part.Kind != core.KindRecord && !isScalar(part) })
	})
}

func isScalar(t *core.Type) bool {
	return t.Kind == core.KindInt || t.Kind == core.KindFloat || t.Kind == core.KindBool
}

// call spells a counterexample as Ingle's compiler does where it has a
// spelling, and otherwise with source literals.
func (in Ingle) call(f *core.Func, args []value.Value) string {
	if in.Unit.Dialect != dialect.Ingle || !hasPlainParams(f) {
		return literal.Call(in.Unit.Program.Notation, f, args)
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		t := f.Params[i].Type
		texts[i] = strings.Join(leaves(nil, t, arg), ", ")
		if t.Kind == core.KindRecord {
			texts[i] = "{" + texts[i] + "}"
		} else if !isScalar(t) {
			texts[i] = "[" + texts[i] + "]"
		}
	}
	return f.Name + "(" + strings.Join(texts, ", ") + ")"
}

func leaves(texts []string, t *core.Type, v value.Value) []string {
	switch t.Kind {
	case core.KindBool:
		return append(texts, strconv.FormatBool(v.Bool()))
	case core.KindInt:
		return append(texts, integer(t, v))
	case core.KindFloat:
		// Six digits may name a neighbour that doesn't fail.
		text := ingle.FormatFloat(v.Float())
		if read, err := strconv.ParseFloat(text, t.Bits); err == nil && read != v.Float() && !math.IsNaN(read) {
			text = strconv.FormatFloat(v.Float(), 'g', -1, t.Bits)
		}
		return append(texts, text)
	}
	for i, item := range v.Items() {
		part := t.Elem
		if t.Kind == core.KindRecord {
			part = t.Fields[i].Type
		}
		texts = leaves(texts, part, item)
	}
	return texts
}

func integer(t *core.Type, v value.Value) string {
	if t.Signed {
		return strconv.FormatInt(v.N, 10)
	}
	return strconv.FormatUint(uint64(v.N), 10)
}

// Trailer is the line that Ingle's compiler prints after a run that returned.
func Trailer(run *launch.Run) string {
	t, v, text := run.Func.Result.Type, run.Outcome.Value, "<obj>"
	switch t.Kind {
	case core.KindUnit:
		text = "0"
	case core.KindBool, core.KindInt:
		text = integer(t, v)
	case core.KindFloat:
		text = ingle.FormatFloat(v.Float())
	case core.KindString:
		text = t.Decode(v)
	}
	return "=> " + text + "\n"
}
