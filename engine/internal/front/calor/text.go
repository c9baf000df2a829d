package calor

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var style = &library.Style{String: str, False: "False", True: "True", Float: formatFloat}

// formatFloat writes the shortest decimal that reads back as x, as .NET does.
func formatFloat(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	}
	scientific := strconv.FormatFloat(x, 'E', -1, bits)
	if exponent, _ := strconv.Atoi(scientific[strings.IndexByte(scientific, 'E')+1:]); exponent >= 15 || exponent <= -5 {
		return scientific
	}
	return strconv.FormatFloat(x, 'f', -1, bits)
}

// show is x as it prints.
func (f *function) show(x core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case t == invalid:
		return poison
	case t == char:
		text := f.b.Apply(charText, str, at, x)
		f.b.Fact(func() core.Operand {
			return f.b.Op(core.OpEq, core.Bool, nowhere, f.length(text, nowhere), core.IntConst(core.I32, 1))
		})
		return text
	case !printable(t):
		return f.fail(withHint(refusal(at, "conversions of "+typeName(t)+" to text"), "print the values inside it, with `§EACH` or `§W`"))
	}
	return f.library.Show(f.b, style, x, at)
}

// printable reports whether the library shows values of t as Calor does.
func printable(t *core.Type) bool {
	if isBuiltInSum(t) {
		return !slices.ContainsFunc(t.Parts(), func(part *core.Type) bool { return !printable(part) })
	}
	return t != char && t.Kind != core.KindArray
}

// A routine lowers an operation whose operands have been given their types.
type routine func(f *function, args []core.Operand, at source.Span) core.Operand

// fixed is an operator with one operand of each type.
func fixed(lower routine, types ...*core.Type) operator {
	return operator{least: len(types), most: len(types), lower: func(f *function, o *operation) core.Operand {
		args := make([]core.Operand, len(o.operands))
		for i, operand := range o.operands {
			args[i] = f.typed(operand, types[i])
		}
		if poisoned(args...) {
			return poison
		}
		return lower(f, args, o.span)
	}}
}

// search is an operator that compares two strings, by its mode. A char serves as the second.
func search(lower func(b *core.Builder, s, part core.Operand, at source.Span) *core.Var) operator {
	return operator{least: 2, most: 2, modal: true, lower: func(f *function, o *operation) core.Operand {
		s, part := f.typed(o.operands[0], str), f.value(o.operands[1], str)
		if part.TypeOf() == char {
			part = f.show(part, o.span)
		}
		if part = f.coerce(part, str, o.operands[1].at()); poisoned(s, part) {
			return poison
		}
		switch o.mode.text {
		case "", "ordinal":
		case "ignore-case":
			s, part = library.ChangeCase(f.b, library.Upper, s, o.span), library.ChangeCase(f.b, library.Upper, part, o.span)
		default:
			return f.fail(withHint(refusal(o.mode.span, "culture-aware and other comparisons (`:"+o.mode.text+"`)"), "the modes are `:ordinal` and `:ignore-case`"))
		}
		return lower(f.b, s, part, o.span)
	}}
}

func textOperations() map[string]operator {
	concatenation := operator{least: 1, most: many, lower: (*function).concatenate}
	substring := fixed((*function).substring, str, core.I32, core.I32)
	substring.least = 2
	return map[string]operator{
		opInterpolate: concatenation,
		"concat":      concatenation,
		"str":         {least: 1, most: 1, lower: (*function).concatenate},
		"substr":      substring,
		"replace":     fixed((*function).replace, str, str, str),
		"isempty":     fixed((*function).isEmpty, str),
		"isblank":     fixed((*function).isBlank, str),
		"upper":       changeCase(library.Upper),
		"lower":       changeCase(library.Lower),
		"trim":        trimming(library.TrimBoth),
		"ltrim":       trimming(library.TrimStart),
		"rtrim":       trimming(library.TrimEnd),
		"contains":    search(library.Contains),
		"starts":      search(library.StartsWith),
		"ends":        search(library.EndsWith),
		"indexof": search(func(b *core.Builder, s, part core.Operand, at source.Span) *core.Var {
			return library.IndexOf(b, core.I32, s, part, at)
		}),
		"equals": search(func(b *core.Builder, x, y core.Operand, at source.Span) *core.Var {
			return b.Op(core.OpEq, core.Bool, at, x, y)
		}),
		"char-at": fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
			return f.charAt(args[0], args[1], at)
		}, str, core.I32),
		"char-lit":       {least: 1, most: 1, lower: (*function).charLiteral},
		"char-code":      converting(char, core.I32),
		"char-from-code": converting(core.I32, char),
		"char-upper":     charMapping("char-upper", unicode.ToUpper),
		"char-lower":     charMapping("char-lower", unicode.ToLower),
		"is-letter":      charTest("is-letter", unicode.IsLetter),
		"is-digit":       charTest("is-digit", unicode.IsDigit),
		"is-whitespace":  charTest("is-whitespace", unicode.IsSpace),
		"is-upper":       charTest("is-upper", unicode.IsUpper),
		"is-lower":       charTest("is-lower", unicode.IsLower),
	}
}

func (f *function) concatenate(o *operation) core.Operand {
	text := f.show(f.value(o.operands[0], nil), o.span)
	for _, operand := range o.operands[1:] {
		text = f.b.Op(core.OpConcat, str, o.span, text, f.show(f.value(operand, nil), o.span))
	}
	return text
}

func (f *function) isEmpty(args []core.Operand, at source.Span) core.Operand {
	return f.b.Op(core.OpEq, core.Bool, at, f.length(args[0], at), core.IntConst(core.I32, 0))
}

func (f *function) isBlank(args []core.Operand, at source.Span) core.Operand {
	return f.isEmpty([]core.Operand{library.Trim(f.b, library.TrimBoth, args[0], at)}, at)
}

func changeCase(to library.Casing) operator {
	return fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
		return library.ChangeCase(f.b, to, args[0], at)
	}, str)
}

func trimming(how library.Trimming) operator {
	return fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
		return library.Trim(f.b, how, args[0], at)
	}, str)
}

func (f *function) replace(args []core.Operand, at source.Span) core.Operand {
	if old, constant := args[1].(core.Const); !constant || old.Value.Text() == "" {
		f.b.Check(f.b.Op(core.OpLt, core.Bool, at, core.IntConst(core.I32, 0), f.length(args[1], at)),
			&core.Site{Kind: core.SiteFault, Span: at, Code: faultArgument, Message: "the text to replace is empty"})
	}
	return library.Replace(f.b, args[0], args[1], args[2], at)
}

// substring works in I64, where from + count can't overflow.
func (f *function) substring(args []core.Operand, at source.Span) core.Operand {
	from, length := f.convert(args[1], core.I64, nowhere), library.CharLen(f.b, args[0])
	to := length
	if len(args) == 3 {
		to = f.b.Op(core.OpAdd, core.I64, nowhere, from, f.convert(args[2], core.I64, nowhere))
	}
	ordered := f.b.Op(core.OpAnd, core.Bool, at, f.atMost(core.IntConst(core.I64, 0), from), f.atMost(from, to))
	f.b.Check(f.b.Op(core.OpAnd, core.Bool, at, ordered, f.atMost(to, length)),
		&core.Site{Kind: core.SiteIndex, Span: at, Code: faultRange, Message: "the range doesn't fit in the string"})
	return library.Substring(f.b, args[0], from, to, at)
}

var (
	charText = &core.Prim{Name: "str", Eval: func(args []value.Value) value.Value {
		return value.String(value.ToUnits([]uint16{uint16(args[0].N)}))
	}}
	unitAt = &core.Prim{Name: "char-at", Eval: func(args []value.Value) value.Value {
		units := value.Units(args[0].Text())
		if i := args[1].N; 0 <= i && i < int64(len(units)) {
			return value.Int(int64(units[i]))
		}
		return value.Int(0)
	}}
)

func (f *function) charAt(s, i core.Operand, at source.Span) core.Operand {
	below := f.b.Op(core.OpLt, core.Bool, at, i, f.length(s, at))
	f.b.Check(f.b.Op(core.OpAnd, core.Bool, at, f.atMost(core.IntConst(core.I32, 0), i), below),
		&core.Site{Kind: core.SiteIndex, Span: at, Code: faultIndex, Message: "the index is outside the string"})
	return f.b.Apply(unitAt, char, at, s, i)
}

func (f *function) charLiteral(o *operation) core.Operand {
	if c, isConstant := o.operands[0].(*constant); isConstant && c.value.Type == str {
		if units := value.Units(c.value.Value.Text()); len(units) == 1 {
			return core.IntConst(char, int64(units[0]))
		}
	}
	return f.failf(source.CodeType, o.operands[0].at(), "`char-lit` takes a string literal of one character")
}

func converting(from, to *core.Type) operator {
	return fixed(func(f *function, args []core.Operand, at source.Span) core.Operand { return f.convert(args[0], to, at) }, from)
}

// charTest also tells the prover which characters pass, as far as the first runs of them go.
func charTest(name string, test func(rune) bool) operator {
	prim := &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return value.Bool(test(rune(args[0].N))) }}
	firstChanges := sync.OnceValues(func() ([]int64, int64) { return changesOf(test) })
	return fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
		passes := f.b.Apply(prim, core.Bool, at, args[0])
		f.b.Fact(func() core.Operand {
			op := func(op core.Op, x, y core.Operand) core.Operand { return f.b.Op(op, core.Bool, nowhere, x, y) }
			code := f.convert(args[0], core.I32, nowhere)
			from := func(n int64) core.Operand { return op(core.OpLe, core.IntConst(core.I32, n), code) }
			changes, known := firstChanges()
			var inRun core.Operand = core.False
			for run := range slices.Chunk(changes, 2) {
				inRun = op(core.OpOr, inRun, op(core.OpAnd, from(run[0]), op(core.OpLt, code, core.IntConst(core.I32, run[1]))))
			}
			return op(core.OpOr, from(known), op(core.OpEq, passes, inRun))
		})
		return passes
	}, char)
}

// changesOf lists where each run of characters that pass starts and ends, for the codes below known.
func changesOf(test func(rune) bool) (changes []int64, known int64) {
	const mostRuns = 40 // enough for all of Unicode's digits
	for ; known <= math.MaxUint16 && len(changes) < 2*mostRuns; known++ {
		if test(rune(known)) != (len(changes)%2 == 1) {
			changes = append(changes, known)
		}
	}
	return changes, known
}

func charMapping(name string, mapping func(rune) rune) operator {
	prim := &core.Prim{Name: name, Eval: func(args []value.Value) value.Value { return value.Int(int64(uint16(mapping(rune(args[0].N))))) }}
	return fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
		return f.b.Apply(prim, char, at, args...)
	}, char)
}
