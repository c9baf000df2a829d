package calor

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// asOperator is a method that does what an operator does, with the receiver as its first operand.
func asOperator(op string, least, most int) method {
	return method{least, most, func(c *invocation) core.Operand { return c.operate(op, c.args, "") }}
}

func (c *invocation) operate(op string, operands []expr, mode string) core.Operand {
	if c.x != nil {
		operands = append([]expr{&lowered{c.target.node, c.x}}, operands...)
	}
	return c.operation(&operation{node: c.node, op: name{c.target.node, op}, operands: operands, mode: name{c.node, mode}})
}

var comparisonModes = map[string]string{"Ordinal": "ordinal", "OrdinalIgnoreCase": "ignore-case"}

// searching is asOperator for a method that may take a StringComparison after n arguments.
func searching(op string, n int) method {
	return method{n, n + 1, func(c *invocation) core.Operand {
		mode := comparisonModes[c.option(n, "StringComparison")]
		switch {
		case len(c.args) == n || mode != "":
			return c.operate(op, c.args[:n], mode)
		case op == "indexof":
			return c.indexFrom()
		}
		return nil
	}}
}

func stringMethods() map[string]method {
	upper, lower := asOperator("upper", 0, 0), asOperator("lower", 0, 0)
	return map[string]method{
		"ToUpper": upper, "ToUpperInvariant": upper, "ToLower": lower, "ToLowerInvariant": lower,
		"Trim": trimMethod("trim", strings.Trim), "TrimStart": trimMethod("ltrim", strings.TrimLeft), "TrimEnd": trimMethod("rtrim", strings.TrimRight),
		"Contains": searching("contains", 1), "StartsWith": searching("starts", 1), "EndsWith": searching("ends", 1),
		"IndexOf": searching("indexof", 1), "Equals": searching("equals", 1), "LastIndexOf": {1, 1, (*invocation).lastIndexOf},
		"Substring": asOperator("substr", 1, 2), "Replace": asOperator("replace", 2, 2), "Split": {1, 2, (*invocation).split},
		"PadLeft": asOperator("lpad", 1, 2), "PadRight": asOperator("rpad", 1, 2),
		"Insert": {2, 2, (*invocation).insertText}, "Remove": {1, 2, (*invocation).removeText}, "ToCharArray": {0, 0, (*invocation).toCharArray},
	}
}

func textStatics() map[string]map[string]method {
	chars := map[string]method{}
	for name, op := range map[string]string{
		"IsLetter": "is-letter", "IsDigit": "is-digit", "IsLetterOrDigit": "is-letter-or-digit", "IsWhiteSpace": "is-whitespace", "IsUpper": "is-upper", "IsLower": "is-lower",
		"ToUpper": "char-upper", "ToUpperInvariant": "char-upper", "ToLower": "char-lower", "ToLowerInvariant": "char-lower",
	} {
		chars[name] = asOperator(op, 1, 1)
	}
	return map[string]map[string]method{"char": chars, "str": {
		"IsNullOrEmpty": asOperator("isempty", 1, 1), "IsNullOrWhiteSpace": asOperator("isblank", 1, 1), "Equals": searching("equals", 2),
		"Concat": asOperator("concat", 2, many), "Join": asOperator("join", 2, many), "Format": asOperator("fmt", 1, many),
		"CompareOrdinal": {2, 2, func(c *invocation) core.Operand {
			return c.b.Apply(compareOrdinal, core.I32, c.span, c.arg(0, str), c.arg(1, str))
		}},
	}}
}

// text lowers a string, or a character that serves as one.
func (f *function) text(e expr) core.Operand {
	x := f.value(e, str)
	if x.TypeOf() == char {
		return f.show(x, e.at())
	}
	return f.coerce(x, str, e.at())
}

// joined is some strings, one after another.
func (f *function) joined(at source.Span, texts ...core.Operand) core.Operand {
	all := texts[0]
	for _, text := range texts[1:] {
		all = f.b.Op(core.OpConcat, str, at, all, text)
	}
	return all
}

// trimMethod removes white space or, if it is given some, those characters.
func trimMethod(op string, trim func(s, cutset string) string) method {
	// The cutset is read as runes, so each unit is made one, with surrogates moved out of their range.
	const spare = 0x10000
	runes := func(v value.Value) string {
		var text []rune
		for _, u := range value.Units(v.Text()) {
			text = append(text, rune(u)+spare)
		}
		return string(text)
	}
	prim := &core.Prim{Name: op, Eval: func(args []value.Value) value.Value {
		var units []uint16
		for _, r := range trim(runes(args[0]), runes(args[1])) {
			units = append(units, uint16(r-spare))
		}
		return value.String(value.ToUnits(units))
	}}
	return method{0, many, func(c *invocation) core.Operand {
		if len(c.args) == 0 {
			return c.operate(op, nil, "")
		}
		var cutset []core.Operand
		for i := range c.args {
			cutset = append(cutset, c.show(c.arg(i, char), c.span))
		}
		trimmed := c.b.Apply(prim, str, c.span, c.x, c.joined(c.span, cutset...))
		c.b.Fact(func() core.Operand { return c.atMost(c.length(trimmed, nowhere), c.length(c.x, nowhere)) })
		return trimmed
	}}
}

const outsideString = "the range doesn't fit in the string"

func (c *invocation) indexFrom() core.Operand {
	if c.option(1, "StringComparison") != "" {
		return nil
	}
	part, from, length := c.text(c.args[0]), c.place(1), library.CharLen(c.b, c.x)
	if poisoned(part, from) {
		return poison
	}
	c.requireRange(from, from, length, c.span, outsideString)
	i := library.IndexOf(c.b, core.I64, library.Substring(c.b, c.x, from, length, c.span), part, c.span)
	found := c.b.Choose(core.I64, c.atMost(zero64, i), nowhere, func() core.Operand { return c.b.Op(core.OpAdd, core.I64, nowhere, i, from) }, func() core.Operand { return i })
	return c.b.Op(core.OpConvert, core.I32, nowhere, found)
}

var (
	lastIndex = &core.Prim{Name: "LastIndexOf", Eval: func(args []value.Value) value.Value {
		at := strings.LastIndex(args[0].Text(), args[1].Text())
		return value.Int(int64(min(at, value.CharLen(args[0].Text()[:max(at, 0)]))))
	}}
	// compareOrdinal gives the difference of the first units that differ, or else of the lengths.
	compareOrdinal = &core.Prim{Name: "CompareOrdinal", Eval: func(args []value.Value) value.Value {
		x, y := value.Units(args[0].Text()), value.Units(args[1].Text())
		for i := range min(len(x), len(y)) {
			if x[i] != y[i] {
				return value.Int(int64(x[i]) - int64(y[i]))
			}
		}
		return value.Int(int64(len(x) - len(y)))
	}}
	unitsOf = &core.Prim{Name: "ToCharArray", Eval: func(args []value.Value) value.Value {
		var chars []value.Value
		for _, u := range value.Units(args[0].Text()) {
			chars = append(chars, value.Int(int64(u)))
		}
		return value.Of(chars...)
	}}
	withoutEmpty = &core.Prim{Name: "Split", Eval: func(args []value.Value) value.Value {
		return value.Of(slices.DeleteFunc(slices.Clone(args[0].Items()), func(piece value.Value) bool { return piece.Text() == "" })...)
	}}
)

func (c *invocation) lastIndexOf() core.Operand {
	part := c.text(c.args[0])
	if poisoned(part) {
		return poison
	}
	i := c.b.Apply(lastIndex, core.I32, c.span, c.x, part)
	c.b.Fact(func() core.Operand {
		room := c.b.Op(core.OpSub, core.I32, nowhere, c.length(c.x, nowhere), c.length(part, nowhere))
		first := library.IndexOf(c.b, core.I32, c.x, part, nowhere)
		return c.b.Choose(core.Bool, c.atMost(zero32, first), nowhere,
			func() core.Operand { return c.both(c.atMost(first, i), c.atMost(i, room)) }, func() core.Operand { return c.compare("==", i, first, nowhere) })
	})
	return i
}

func (c *invocation) split() core.Operand {
	option := c.option(1, "StringSplitOptions")
	if len(c.args) == 2 && option != "None" && option != "RemoveEmptyEntries" {
		return nil
	}
	separator := c.value(c.args[0], nil)
	if t := separator.TypeOf(); t != str && t != char {
		c.call = &call{node: c.node, target: c.target, args: append([]expr{&lowered{c.node, separator}}, c.args[1:]...)}
		return nil
	}
	return c.function.split(c.x, c.show(separator, c.span), option == "RemoveEmptyEntries", c.span)
}

func (f *function) split(s, separator core.Operand, dropEmpty bool, at source.Span) core.Operand {
	t := f.sequenceOf(str, at)
	pieces := f.b.Choose(t, f.isEmpty([]core.Operand{separator}, at), nowhere,
		func() core.Operand { return f.b.Op(core.OpMakeSeq, t, at, s) }, func() core.Operand { return library.Split(f.b, s, separator, at) })
	if dropEmpty {
		pieces = f.b.Apply(withoutEmpty, t, at, pieces)
	}
	return f.arrayOf(f.b, pieces, f.compose(arrayName, at, str), at)
}

// join lowers `(join separator items)`, or one with the items spelled out.
func (f *function) join(o *operation) core.Operand {
	separator, first := f.text(o.operands[0]), f.value(o.operands[1], nil)
	if len(o.operands) > 2 || !f.isCollection(first.TypeOf()) {
		texts := []core.Operand{f.show(first, o.span)}
		for _, e := range o.operands[2:] {
			texts = append(texts, separator, f.show(f.value(e, nil), e.at()))
		}
		if f.isExternal(first.TypeOf()) {
			return f.unknown("string.Join", str, o.span, texts...)
		}
		return f.joined(o.span, texts...)
	}
	xs := f.sequence(first, o.span)
	if xs.TypeOf().Elem != str {
		texts, i := f.b.Copy(core.Const{Type: f.sequenceOf(str, o.span)}), f.b.Copy(zero64)
		f.b.Count(i, library.Len(f.b, xs), nowhere, func(*core.Loop, *core.Block) {
			f.b.Emit(&core.Assign{Dst: texts, Op: core.OpAppend, Args: []core.Operand{texts, f.show(f.itemAt(xs, i), o.span)}})
		})
		xs = texts
	}
	if poisoned(separator) {
		return poison
	}
	return library.Join(f.b, xs, separator, o.span)
}

func (f *function) padding(o *operation) core.Operand {
	s, width, fill := f.typed(o.operands[0], str), f.typed(o.operands[1], core.I32), core.Operand(core.StringConst(str, " "))
	if len(o.operands) == 3 {
		fill = f.show(f.typed(o.operands[2], char), o.span)
	}
	if poisoned(s, width, fill) {
		return poison
	}
	f.check(f.atMost(zero32, width), &core.Site{Kind: core.SiteFault, Span: o.span, Code: faultRange, Message: "the width is negative"})
	return f.pad(s, width, fill, o.op.text == "lpad", o.span)
}

func (f *function) pad(s, width, fill core.Operand, left bool, at source.Span) core.Operand {
	blanks := library.Repeat(f.b, fill, f.b.Op(core.OpSub, core.I64, nowhere, f.convert(width, core.I64, nowhere), library.CharLen(f.b, s)), at)
	if left {
		return f.joined(at, blanks, s)
	}
	return f.joined(at, s, blanks)
}

// spliced is s with the characters from one position up to another replaced.
func (c *invocation) spliced(s, from, to, replacement core.Operand) core.Operand {
	if poisoned(from, to, replacement) {
		return poison
	}
	length := library.CharLen(c.b, s)
	c.requireRange(from, to, length, c.span, outsideString)
	return c.joined(c.span, library.Substring(c.b, s, zero64, from, c.span), replacement, library.Substring(c.b, s, to, length, c.span))
}

func (c *invocation) insertText() core.Operand {
	i, text := c.place(0), c.show(c.value(c.args[1], nil), c.span)
	return c.spliced(c.items(c.x, c.span), i, i, text)
}

func (c *invocation) removeText() core.Operand {
	from := c.place(0)
	if len(c.args) == 1 {
		return c.spliced(c.x, from, library.CharLen(c.b, c.x), core.StringConst(str, ""))
	}
	to := c.b.Op(core.OpAdd, core.I64, nowhere, from, c.place(1))
	return c.spliced(c.items(c.x, c.span), from, to, core.StringConst(str, ""))
}

func (c *invocation) toCharArray() core.Operand {
	chars := c.b.Apply(unitsOf, c.sequenceOf(char, c.span), c.span, c.x)
	c.b.Fact(func() core.Operand { return c.compare("==", c.length(chars, nowhere), c.length(c.x, nowhere), nowhere) })
	return c.arrayOf(c.b, chars, c.compose(arrayName, c.span, char), c.span)
}

func (f *function) newBuilder(args []expr, at source.Span) core.Operand {
	var text core.Operand = core.StringConst(str, "")
	for _, arg := range args {
		if x := f.value(arg, nil); !isInteger(x.TypeOf()) { // which is a capacity
			text = f.coerce(x, str, arg.at())
		}
	}
	return f.b.NewCell(stringBuilder, text, at)
}

func builderMethods() map[string]method {
	rewriting := func(least, most int, lower func(c *invocation) core.Operand) method {
		return method{least, most, func(c *invocation) core.Operand {
			text := lower(c)
			c.change(c.x, c.span, func(contents *core.Var) { c.b.Move(contents, text, c.span) })
			return c.x
		}}
	}
	appending := func(end string) func(c *invocation) core.Operand {
		return func(c *invocation) core.Operand {
			more := []core.Operand{core.StringConst(str, end)}
			if len(c.args) == 1 {
				more = slices.Insert(more, 0, c.show(c.value(c.args[0], nil), c.span))
			}
			return c.joined(c.span, slices.Insert(more, 0, c.items(c.x, c.span))...)
		}
	}
	return map[string]method{
		"Append": rewriting(1, 1, appending("")), "AppendLine": rewriting(0, 1, appending("\n")),
		"Insert": rewriting(2, 2, (*invocation).insertText), "Remove": rewriting(2, 2, (*invocation).removeText),
		"Clear": rewriting(0, 0, func(*invocation) core.Operand { return core.StringConst(str, "") }),
	}
}

// builderOperator is an operator such as sb-append, which calls a method on its first operand.
func builderOperator(method string, operands int) operator {
	least := operands
	if method == "AppendLine" {
		least--
	}
	return operator{least: least, most: operands, lower: func(f *function, o *operation) core.Operand {
		builder := f.typed(o.operands[0], stringBuilder)
		return f.callMethod(builder, &call{node: o.node, target: name{o.op.node, method}, args: o.operands[1:]}, nil)
	}}
}

// regularExpression is an unknown call with a known type, since .NET's patterns are not Go's.
func regularExpression(method string, operands int, result func(f *function, at source.Span) *core.Type) operator {
	return operator{least: operands, most: operands, lower: func(f *function, o *operation) core.Operand {
		return f.unknownCall("Regex."+method, &call{node: o.node, args: o.operands}, result(f, o.span))
	}}
}

// parseInteger gives whether a text is an integer as .NET reads one, whether that fits in an I64, and its value.
var parseInteger = &core.Prim{Name: "Parse", Eval: func(args []value.Value) value.Value {
	text := strings.Trim(strings.TrimRight(args[0].Text(), "\x00"), " \t\n\v\f\r")
	n, err := strconv.ParseInt(text, 10, 64)
	digits := strings.TrimLeft(text, "+-")
	wellFormed := err == nil || errors.Is(err, strconv.ErrRange) && !strings.ContainsFunc(digits, not(isDigit))
	return value.Of(value.Bool(wellFormed), value.Bool(err == nil), value.Int(n))
}}

var parsedInteger = tupleOf([]*core.Type{core.Bool, core.Bool, core.I64})

// parse lowers Parse and TryParse of an integer type.
func (c *invocation) parse() core.Operand {
	t, text := scalarTypes[c.owner], c.value(c.args[0], str)
	if isOption(text.TypeOf()) && c.target.text == "TryParse" {
		text = c.orEmpty(text)
	}
	parsed := c.b.Apply(parseInteger, parsedInteger, c.span, c.coerce(text, str, c.args[0].at()))
	wellFormed, n := c.b.Field(parsed, 0, nowhere), c.b.Field(parsed, 2, nowhere)
	fits := c.both(c.b.Field(parsed, 1, nowhere), c.both(c.atMost(core.IntConst(core.I64, t.Min()), n), c.atMost(n, core.IntConst(core.I64, int64(t.Max())))))
	narrowed := func() core.Operand { return c.b.Op(core.OpConvert, t, nowhere, n) }
	if c.target.text == "TryParse" {
		c.b.Move(c.variableOf(c.outVariable(c.args[1], t)), c.b.Choose(t, fits, nowhere, narrowed, func() core.Operand { return core.Const{Type: t} }), c.span)
		return fits
	}
	c.check(wellFormed, &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultFormat, Message: "the text is no integer"})
	c.overflowIf(c.negation(fits), c.span)
	return narrowed()
}

// orEmpty is a string that may be null, with "" for null.
func (f *function) orEmpty(x core.Operand) core.Operand {
	if !isOption(x.TypeOf()) || payloadOf(x.TypeOf(), core.Some) != str {
		return x
	}
	return library.UnwrapOr(f.b, x, core.Some, core.StringConst(str, ""))
}
