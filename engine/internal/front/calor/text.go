package calor

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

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
	case t == dec:
		return f.b.Apply(decimalText, str, at, x)
	case t == stringBuilder:
		return f.items(x, at)
	case f.kindOf(t) == nullableName:
		return f.b.Choose(str, f.b.Is(x, core.Some), nowhere,
			func() core.Operand { return f.show(f.b.Payload(x, core.Some, 0), at) }, func() core.Operand { return core.StringConst(str, "") })
	case f.classOf[t] != nil && f.classOf[t].methodsNamed("ToString") != nil:
		return f.coerce(f.callMethod(x, &call{node: node{at}, target: name{text: "ToString"}}, str), str, at)
	case f.isCollection(t):
		return f.fail(withHint(refusal(at, "conversions of "+typeName(t)+" to text"), "print the values inside it, with `§EACH` or `(join \", \" items)`"))
	case !printable(t):
		return f.unknown(spell(t)+".ToString", str, at, x)
	}
	return f.library.Show(f.b, style, x, at)
}

var decimalText = &core.Prim{Name: "str", Eval: func(args []value.Value) value.Value { return decimalValue(decimalOf(args[0])) }}

// orEmptyType is str for a string that may be null, and otherwise t.
func (f *function) orEmptyType(t *core.Type) *core.Type {
	if f.kindOf(t) == nullableName && payloadOf(t, core.Some) == str {
		return str
	}
	return t
}

// printable reports whether the library shows values of t as Calor does.
func printable(t *core.Type) bool {
	return !t.Contains(func(part *core.Type) bool {
		return part == char || part.Kind == core.KindArray || part.Kind == core.KindFunc || part.Kind == core.KindRecord && !isTuple(part) || part.Kind == core.KindOpaque
	})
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

// ofTexts is an operator on strings, of which all but the first may be characters.
func ofTexts(n int, lower routine) operator {
	return operator{least: n, most: n, lower: func(f *function, o *operation) core.Operand {
		args := []core.Operand{f.typed(o.operands[0], str)}
		for _, operand := range o.operands[1:] {
			args = append(args, f.text(operand))
		}
		if poisoned(args...) {
			return poison
		}
		return lower(f, args, o.span)
	}}
}

// orOfNull is an operator on one string, which takes null for the empty one.
func orOfNull(lower routine) operator {
	return operator{least: 1, most: 1, lower: func(f *function, o *operation) core.Operand {
		if s := f.coerce(f.orEmpty(f.value(o.operands[0], str)), str, o.operands[0].at()); !poisoned(s) {
			return lower(f, []core.Operand{s}, o.span)
		}
		return poison
	}}
}

// search is an operator that compares two strings, by its mode. A char serves as the second.
func search(lower func(b *core.Builder, s, part core.Operand, at source.Span) *core.Var) operator {
	return operator{least: 2, most: 2, modal: true, lower: func(f *function, o *operation) core.Operand {
		s, part := f.typed(o.operands[0], str), f.text(o.operands[1])
		if poisoned(s, part) {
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
		"replace":     ofTexts(3, (*function).replace),
		"split": ofTexts(2, func(f *function, args []core.Operand, at source.Span) core.Operand {
			return f.split(args[0], args[1], false, at)
		}),
		"isempty":       orOfNull((*function).isEmpty),
		"isblank":       orOfNull((*function).isBlank),
		"join":          {least: 2, most: many, lower: (*function).join},
		"fmt":           {least: 1, most: many, lower: (*function).composite},
		opFormat:        {least: 2, most: 2, lower: (*function).formatClause},
		"lpad":          {least: 2, most: 3, lower: (*function).padding},
		"rpad":          {least: 2, most: 3, lower: (*function).padding},
		"sb-new":        {most: 1, lower: func(f *function, o *operation) core.Operand { return f.newBuilder(o.operands, o.span) }},
		"sb-append":     builderOperator("Append", 2),
		"sb-appendline": builderOperator("AppendLine", 2),
		"sb-insert":     builderOperator("Insert", 3),
		"sb-remove":     builderOperator("Remove", 3),
		"sb-clear":      builderOperator("Clear", 1),
		"sb-tostring":   builderOperator("ToString", 1),
		"sb-length":     fixed(func(f *function, args []core.Operand, at source.Span) core.Operand { return f.length(args[0], at) }, stringBuilder),
		"regex-test":    regularExpression("IsMatch", 2, func(*function, source.Span) *core.Type { return core.Bool }),
		"regex-match":   regularExpression("Match", 2, func(f *function, _ source.Span) *core.Type { return f.external("Match", nil) }),
		"regex-replace": regularExpression("Replace", 3, func(*function, source.Span) *core.Type { return str }),
		"regex-split":   regularExpression("Split", 2, func(f *function, at source.Span) *core.Type { return f.compose(arrayName, at, str) }),
		"upper":         changeCase(library.Upper),
		"lower":         changeCase(library.Lower),
		"trim":          trimming(library.TrimBoth),
		"ltrim":         trimming(library.TrimStart),
		"rtrim":         trimming(library.TrimEnd),
		"contains":      search(library.Contains),
		"starts":        search(library.StartsWith),
		"ends":          search(library.EndsWith),
		"indexof": search(func(b *core.Builder, s, part core.Operand, at source.Span) *core.Var {
			return library.IndexOf(b, core.I32, s, part, at)
		}),
		"equals": search(func(b *core.Builder, x, y core.Operand, at source.Span) *core.Var {
			return b.Op(core.OpEq, core.Bool, at, x, y)
		}),
		"char-at": fixed(func(f *function, args []core.Operand, at source.Span) core.Operand {
			return f.charAt(args[0], args[1], at)
		}, str, core.I32),
		"char-lit":           {least: 1, most: 1, lower: (*function).charLiteral},
		"char-code":          converting(char, core.I32),
		"char-from-code":     converting(core.I32, char),
		"char-upper":         charMapping("char-upper", unicode.ToUpper),
		"char-lower":         charMapping("char-lower", unicode.ToLower),
		"is-letter":          charTest("is-letter", unicode.IsLetter),
		"is-letter-or-digit": charTest("is-letter-or-digit", func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }),
		"is-digit":           charTest("is-digit", unicode.IsDigit),
		"is-whitespace":      charTest("is-whitespace", unicode.IsSpace),
		"is-upper":           charTest("is-upper", unicode.IsUpper),
		"is-lower":           charTest("is-lower", unicode.IsLower),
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
		f.check(f.b.Op(core.OpLt, core.Bool, at, core.IntConst(core.I32, 0), f.length(args[1], at)),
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
	f.requireRange(from, to, length, at, outsideString)
	return library.Substring(f.b, args[0], from, to, at)
}

var (
	charText = &core.Prim{Name: "str", Eval: func(args []value.Value) value.Value {
		return value.String(value.ToUnits([]uint16{uint16(args[0].N)}))
	}}
	unitAt = &core.Prim{Name: "char-at", Eval: func(args []value.Value) value.Value {
		const longestUnit = 3
		text, before := args[0].Text(), args[1].N
		for at := range len(text) {
			if !utf8.RuneStart(text[at]) {
				continue
			}
			if before--; before == -1 {
				return value.Int(int64(value.Units(text[at:min(at+longestUnit, len(text))])[0]))
			}
		}
		return value.Int(0)
	}}
)

func (f *function) charAt(s, i core.Operand, at source.Span) core.Operand {
	below := f.b.Op(core.OpLt, core.Bool, at, i, f.length(s, at))
	f.check(f.b.Op(core.OpAnd, core.Bool, at, f.atMost(core.IntConst(core.I32, 0), i), below),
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
