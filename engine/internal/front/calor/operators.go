package calor

import (
	"maps"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An operator says how many operands an operation takes, and how it is lowered.
type operator struct {
	least, most int
	lower       func(f *function, o *operation) core.Operand
	modal       bool // whether it takes a mode such as :ignore-case
}

const many = math.MaxInt

// operations is filled in by init, since lowering an operation refers to it.
var operations map[string]operator

func init() {
	arithmetic := operator{least: 2, most: many, lower: (*function).fold}
	comparison := operator{least: 2, most: 2, lower: (*function).comparison}
	logical := operator{least: 2, most: many, lower: (*function).logical}
	length := operator{least: 1, most: 1, lower: func(f *function, o *operation) core.Operand { return f.length(f.value(o.operands[0], nil), o.span) }}
	operations = map[string]operator{
		"+": arithmetic, "*": arithmetic, "/": arithmetic, "%": arithmetic, "**": arithmetic,
		"&": arithmetic, "|": arithmetic, "^": arithmetic, "<<": arithmetic, ">>": arithmetic,
		"==": comparison, "!=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,
		"&&": logical, "||": logical, "len": length, opLength: length,
		"-":           {least: 1, most: many, lower: (*function).minus},
		"~":           {least: 1, most: 1, lower: (*function).complement},
		"!":           {least: 1, most: 1, lower: (*function).not},
		"->":          {least: 2, most: 2, lower: (*function).implication},
		opIndex:       {least: 2, most: 2, lower: (*function).index},
		"??":          {least: 2, most: 2, lower: (*function).coalesce},
		"nameof":      {least: 1, most: 1, lower: (*function).nameOf},
		"old":         {least: 1, most: 1, lower: (*function).oldValue},
		"permutation": {least: 2, most: 2, lower: (*function).permutation},
		opAwait:       {least: 1, most: 1, lower: (*function).await},
		opFromEnd: {least: 1, most: 1, lower: func(f *function, o *operation) core.Operand {
			return f.failf(source.CodeMisplaced, o.span, "`§^` can only be an index")
		}},
	}
	maps.Copy(operations, textOperations())
	for name := range steps {
		operations[name] = operator{least: 1, most: 1, lower: (*function).increment}
	}
}

// steps gives what each increment or decrement does, and whether it gives the value from before.
var steps = map[string]struct {
	op       string
	givesOld bool
}{
	"inc": {"+", false}, "++": {"+", false}, "pre-inc": {"+", false}, "post-inc": {"+", true},
	"dec": {"-", false}, "--": {"-", false}, "pre-dec": {"-", false}, "post-dec": {"-", true},
}

func (f *function) increment(o *operation) core.Operand {
	target, isName := o.operands[0].(*name)
	if !isName {
		return f.fail(withHint(refusal(o.span, "increments of anything but a variable or a field"), "write it with `§ASSIGN` or `§SETIDX`"))
	} else if f.pure > 0 {
		return f.failf(source.CodeContract, o.span, "a specification or a quantifier can't change `%s`", target.text)
	}
	before := f.value(target, nil)
	if !isNumber(before.TypeOf()) {
		return f.coerce(before, core.I32, target.span)
	}
	after := f.convert(f.binary(steps[o.op.text].op, before, core.IntConst(core.I32, 1), o.span), before.TypeOf(), o.span)
	f.assignment(&assignment{o.node, target, &lowered{o.node, after}})
	if steps[o.op.text].givesOld {
		return before
	}
	return after
}

func (f *function) nameOf(o *operation) core.Operand {
	if n, isName := o.operands[0].(*name); isName {
		return core.StringConst(str, n.last().text)
	}
	return f.failf(source.CodeSyntax, o.operands[0].at(), "`nameof` takes a name")
}

// overloaded calls the operator that an operand's class declares, and gives nil if none does.
func (f *function) overloaded(op name, at source.Span, operands ...core.Operand) core.Operand {
	var candidates []*function
	for _, x := range operands {
		t := x.TypeOf()
		if isOption(t) {
			t = payloadOf(t, core.Some)
		}
		if k := f.classOf[t]; k != nil && candidates == nil {
			candidates = k.methodsNamed(operatorPrefix + op.text)
		}
	}
	if candidates == nil {
		return nil
	}
	c := &call{node: node{at}, target: name{text: op.text}}
	for _, x := range operands {
		c.args = append(c.args, &lowered{c.node, x})
	}
	return f.callDeclared(c, candidates, nil, nil)
}

func (f *function) operation(o *operation) core.Operand {
	op, known := operations[o.op.text]
	switch n := len(o.operands); {
	case !known:
		return f.fail(f.unknownOperator(o.op))
	case n < op.least || n > op.most:
		return f.fail(wrongCount(o, op))
	case o.mode.text != "" && !op.modal:
		return f.failf(source.CodeSyntax, o.mode.span, "`%s` takes no `:%s`", o.op.text, o.mode.text)
	}
	return op.lower(f, o)
}

func (f *function) unknownOperator(op name) *source.Diagnostic {
	written := f.file.Excerpt(op.span)
	problem := problemf(source.CodeUndefined, op.span, "there is no operator `%s`", written)
	switch {
	case f.functions[written] != nil:
		return withHint(problem, "to call the function, write `§C{"+written+"} §A argument §/C`")
	case written == "=":
		return withHint(problem, "compare with `==`, and assign with `§ASSIGN`")
	case slices.Contains([]string{"abs", "min", "max", "clamp"}, op.text):
		return withHint(problem, "call `Math.Abs`, `Math.Min`, `Math.Max` or `Math.Clamp` with `§C`")
	}
	return withHint(problem, suggest(f.unit, op.text, operations, slices.Collect(maps.Keys(operatorWords))...))
}

func wrongCount(o *operation, op operator) *source.Diagnostic {
	n, takes := len(o.operands), plural(op.most, "operand")
	if n < op.least && op.least < op.most {
		takes = "at least " + plural(op.least, "operand")
	} else if op.least < op.most {
		takes = "at most " + takes
	}
	problem := problemf(source.CodeArity, o.span, "`%s` takes %s, but has %d", o.op.text, takes, n)
	if n > 2 && (isOrdering(o.op.text) || o.op.text == "==") {
		problem.Hint = "comparisons don't chain; join two with `&&`"
	}
	return problem
}

// await is for a task that isn't the result of a call right there.
func (f *function) await(o *operation) core.Operand {
	x := f.value(o.operands[0], nil)
	if !poisoned(x) && !f.isExternal(x.TypeOf()) {
		return f.failf(source.CodeType, o.operands[0].at(), "expected a task, found %s", typeName(x.TypeOf()))
	}
	return f.unknown("await", nil, o.span, x)
}

func (f *function) not(o *operation) core.Operand {
	return f.b.Op(core.OpNot, core.Bool, o.span, f.condition(o.operands[0]))
}

func (f *function) implication(o *operation) core.Operand {
	return f.b.Choose(core.Bool, f.condition(o.operands[0]), nowhere,
		func() core.Operand { return f.condition(o.operands[1]) }, func() core.Operand { return core.True })
}

func (f *function) logical(o *operation) core.Operand {
	join := f.b.AndThen
	if o.op.text == "||" {
		join = f.b.OrElse
	}
	x := f.condition(o.operands[0])
	for _, operand := range o.operands[1:] {
		x = join(x, func() core.Operand { return f.condition(operand) })
	}
	return x
}

func (f *function) fold(o *operation) core.Operand {
	x := f.value(o.operands[0], nil)
	for _, operand := range o.operands[1:] {
		y := f.value(operand, nil)
		if own := f.overloaded(o.op, o.span, x, y); own != nil {
			x = own
		} else {
			x = f.binary(o.op.text, x, y, o.span)
		}
	}
	return x
}

var (
	wrappingOps = map[string]core.Op{"+": core.OpWrapAdd, "-": core.OpWrapSub, "*": core.OpWrapMul, "&": core.OpBitAnd, "|": core.OpBitOr, "^": core.OpBitXor}
	floatOps    = map[string]core.Op{"+": core.OpFloatAdd, "-": core.OpFloatSub, "*": core.OpFloatMul, "/": core.OpFloatDiv}
	eagerOps    = map[string]core.Op{"&": core.OpAnd, "|": core.OpOr, "^": core.OpNe}
)

func (f *function) binary(op string, x, y core.Operand, at source.Span) core.Operand {
	eager, takesBools := eagerOps[op]
	switch {
	case poisoned(x, y):
		return poison
	case op == "+" && (f.orEmptyType(x.TypeOf()) == str || f.orEmptyType(y.TypeOf()) == str):
		return f.b.Op(core.OpConcat, str, at, f.show(x, at), f.show(y, at))
	case (op == "/" || op == "%") && f.isUnknown(y.TypeOf()) && isInteger(x.TypeOf()):
		return f.binary(op, x, f.coerce(y, x.TypeOf(), at), at) // so that a zero divisor isn't overlooked
	case f.isExternal(x.TypeOf()) || f.isExternal(y.TypeOf()):
		return f.unknown(op, nil, at, x, y)
	case takesBools && x.TypeOf() == core.Bool && y.TypeOf() == core.Bool:
		return f.b.Op(eager, core.Bool, at, x, y)
	case op == "**":
		return f.b.Apply(library.Pow, core.F64, at, f.coerce(x, core.F64, at), f.coerce(y, core.F64, at))
	case (takesBools || op == "<<" || op == ">>") && (!isInteger(x.TypeOf()) || !isInteger(y.TypeOf())):
		return f.fail(mismatch(op, x, y, at))
	case op == "<<":
		return f.shift(core.OpShiftLeft, x, y, at)
	case op == ">>":
		return f.shift(core.OpShiftRight, x, y, at)
	}
	x, y = f.promote(op, x, y, at)
	return f.arithmetic(op, x, y, at)
}

// arithmetic applies op to two numbers of one type.
func (f *function) arithmetic(op string, x, y core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case t == invalid:
		return poison
	case t == dec:
		return f.decimalArithmetic(op, x, y, at)
	case isFloat(t) && op == "%":
		return f.b.Apply(library.Fmod, t, at, x, y)
	case isFloat(t):
		return f.b.Op(floatOps[op], t, at, x, y)
	case op == "/":
		return f.divide(core.OpDiv, x, y, at)
	case op == "%":
		return f.divide(core.OpRem, x, y, at)
	default:
		if folded, exact := foldConstants(op, x, y); exact {
			return folded
		}
		return f.b.Op(wrappingOps[op], t, at, x, y)
	}
}

// foldConstants computes with two i32 constants, so that `(- 0 1)` serves as a
// literal does. A result that wraps is left to the run, which warns of it.
func foldConstants(op string, x, y core.Operand) (folded core.Const, exact bool) {
	a, known := x.(core.Const)
	b, alsoKnown := y.(core.Const)
	if !known || !alsoKnown || a.Type != core.I32 {
		return folded, false
	}
	var n int64
	switch op {
	case "+":
		n = a.Value.N + b.Value.N
	case "-":
		n = a.Value.N - b.Value.N
	case "*":
		n = a.Value.N * b.Value.N
	default:
		return folded, false
	}
	return core.IntConst(core.I32, n), n == int64(int32(n))
}

// divide is x / y, or x % y, which in .NET overflows wherever x / y does.
func (f *function) divide(op core.Op, x, y core.Operand, at source.Span) core.Operand {
	canBe := func(x core.Operand, n int64) bool {
		c, constant := x.(core.Const)
		return !constant || c.Value.N == n
	}
	if t := x.TypeOf(); t.Signed && canBe(x, t.Min()) && canBe(y, -1) && (op == core.OpRem || f.catches(faultOverflow)) {
		least, minusOne := f.b.Op(core.OpEq, core.Bool, at, x, core.IntConst(t, t.Min())), f.b.Op(core.OpEq, core.Bool, at, y, core.IntConst(t, -1))
		f.overflowIf(f.b.Op(core.OpAnd, core.Bool, at, least, minusOne), at)
	}
	if canBe(y, 0) {
		f.guardFault(faultDivision, func() core.Operand { return f.b.Op(core.OpNe, core.Bool, at, y, core.Const{Type: y.TypeOf()}) })
	}
	return f.b.Divide(op, x, y, faultDivision, at)
}

func (f *function) shift(op core.Op, x, count core.Operand, at source.Span) core.Operand {
	t := promoted(x.TypeOf())
	mask := int64(t.Bits - 1)
	if c, constant := count.(core.Const); constant {
		count = core.IntConst(core.I32, c.Value.N&mask)
	} else {
		count = f.b.Op(core.OpBitAnd, count.TypeOf(), at, count, core.IntConst(count.TypeOf(), mask))
	}
	return f.b.Op(op, t, at, f.convert(x, t, at), count)
}

func (f *function) complement(o *operation) core.Operand {
	x := f.integer(o.operands[0])
	t := promoted(x.TypeOf())
	return f.b.Op(core.OpBitNot, t, o.span, f.convert(x, t, o.span))
}

func (f *function) minus(o *operation) core.Operand {
	if len(o.operands) > 1 {
		return f.fold(o)
	}
	x := f.asNumber(f.value(o.operands[0], nil), o.span)
	if own := f.overloaded(o.op, o.span, x); own != nil {
		return own
	}
	t := promoted(x.TypeOf())
	switch {
	case t == invalid:
		return poison
	case !isNumber(t) || t == core.U64:
		return f.failf(source.CodeType, o.span, "%s can't be negated", typeName(t))
	case t == dec:
		return f.decimalArithmetic("-", decimalZero, x, o.span)
	case t == core.U32:
		t = core.I64
	}
	x = f.convert(x, t, o.span)
	switch c, constant := x.(core.Const); {
	case constant && isFloat(t):
		return core.FloatConst(t, -c.Value.Float())
	case isFloat(t):
		return f.b.Op(core.OpFloatNeg, t, o.span, x)
	case constant && c.Value.N != t.Min():
		return core.IntConst(t, -c.Value.N)
	}
	return f.b.Op(core.OpWrapNeg, t, o.span, x)
}
