package calor

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/calor/decimal"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func constantText(x core.Operand) (text string, isConstant bool) {
	if c, isConstant := x.(core.Const); isConstant && c.Type == str {
		return str.Decode(c.Value), true
	}
	return "", false
}

func (c *invocation) toString() core.Operand {
	n := len(c.args)
	if c.option(n-1, "CultureInfo") == "InvariantCulture" {
		n--
	}
	switch n {
	case 0:
		return c.show(c.x, c.span)
	case 1:
		if written, isConstant := c.args[0].(*constant); isConstant && written.value.Type == str {
			format, _ := constantText(written.value)
			return c.formatted(c.x, format, c.span)
		}
	}
	return nil
}

// formatClause lowers `${x,width:format}`.
func (f *function) formatClause(o *operation) core.Operand {
	clause, _ := constantText(f.value(o.operands[1], nil))
	return f.aligned(f.value(o.operands[0], nil), clause, o.span)
}

// aligned is x as text, by a clause such as ",8:F2".
func (f *function) aligned(x core.Operand, clause string, at source.Span) core.Operand {
	alignment, format, _ := strings.Cut(clause, ":")
	text := f.formatted(x, format, at)
	if alignment == "" || poisoned(text) {
		return text
	}
	width, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(alignment, ",")), 10, 24)
	if err != nil {
		return f.failf(source.CodeLiteral, at, "the width in this format is no small integer")
	}
	return f.pad(text, core.IntConst(core.I32, max(width, -width)), core.StringConst(str, " "), width > 0, at)
}

// composite lowers `(fmt "{0} of {1}" a b)`.
func (f *function) composite(o *operation) core.Operand {
	values := []core.Operand{f.typed(o.operands[0], str)}
	for _, e := range o.operands[1:] {
		values = append(values, f.value(e, nil))
	}
	rest, isConstant := constantText(values[0])
	if !isConstant {
		return f.unknown("string.Format", str, o.span, values...)
	}
	var texts []core.Operand
	for brace := strings.IndexAny(rest, "{}"); brace >= 0; brace = strings.IndexAny(rest, "{}") {
		if len(rest) > brace+1 && rest[brace+1] == rest[brace] {
			texts, rest = append(texts, core.StringConst(str, rest[:brace+1])), rest[brace+2:]
			continue
		}
		item, after, closed := strings.Cut(rest[brace+1:], "}")
		clause := strings.TrimLeftFunc(item, isDigit)
		n, err := strconv.Atoi(item[:len(item)-len(clause)])
		if rest[brace] == '}' || !closed || err != nil || n >= len(values)-1 {
			return f.fail(withHint(problemf(source.CodeLiteral, o.operands[0].at(), "this format has a brace that names no argument"), "write `{0}` for the first, and `{{` for a brace"))
		}
		texts, rest = append(texts, core.StringConst(str, rest[:brace]), f.aligned(values[n+1], clause, o.span)), after
	}
	return f.joined(o.span, append(texts, core.StringConst(str, rest))...)
}

// formatted is x in one of .NET's formats. Those other than F, N, D and X are unknown calls.
func (f *function) formatted(x core.Operand, format string, at source.Span) core.Operand {
	const mostDigits = 99
	t := x.TypeOf()
	if format == "" || t == invalid || t == str || t == char || t == core.Bool {
		return f.show(x, at)
	}
	letter, digits := format[0], 2
	whole := strings.ContainsRune("DdXx", rune(letter))
	if whole {
		digits = 0
	}
	var err error
	if len(format) > 1 {
		digits, err = strconv.Atoi(format[1:])
	}
	suits := whole && isInteger(t) || isNumber(t) && strings.ContainsRune("FfNn", rune(letter))
	if err != nil || digits < 0 || digits > mostDigits || !suits {
		return f.unknown("the format "+strconv.Quote(format), str, at, x)
	}
	prim := f.library.Prim("the format "+format, func(args []value.Value) value.Value {
		return value.String(formatNumber(t, args[0], letter, digits))
	}, t)
	text := f.b.Apply(prim, str, at, x)
	f.b.Fact(func() core.Operand { return f.compare(">", f.length(text, nowhere), zero32, nowhere) })
	return text
}

func formatNumber(t *core.Type, x value.Value, letter byte, digits int) string {
	var number *big.Rat
	negative := x.N < 0 && (t.Signed || isFloat(t))
	switch {
	case t == dec:
		number, _ = new(big.Rat).SetString(decimalOf(x).Round(digits, decimal.HalfAwayFromZero).String())
		negative = number.Sign() < 0
	case isFloat(t) && (math.IsNaN(x.Float()) || math.IsInf(x.Float(), 0)):
		return formatFloat(x.Float(), t.Bits)
	case isFloat(t):
		number = new(big.Rat).SetFloat64(x.Float())
	case letter == 'X' || letter == 'x':
		hex := strconv.FormatUint(uint64(x.N)<<(64-t.Bits)>>(64-t.Bits), 16)
		if letter == 'X' {
			hex = strings.ToUpper(hex)
		}
		return strings.Repeat("0", max(digits-len(hex), 0)) + hex
	case t.Signed:
		number = new(big.Rat).SetInt64(x.N)
	default:
		number = new(big.Rat).SetUint64(uint64(x.N))
	}
	var text string
	switch number.Abs(number); letter {
	case 'D', 'd':
		text = number.FloatString(0)
		text = strings.Repeat("0", max(digits-len(text), 0)) + text
	case 'N', 'n':
		text = grouped(number.FloatString(digits))
	default:
		text = number.FloatString(digits)
	}
	if negative {
		return "-" + text
	}
	return text
}

// grouped puts commas between the thousands of a number with no sign.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for end := len(whole) - 3; end > 0; end -= 3 {
		number = number[:end] + "," + number[end:]
	}
	return number
}
