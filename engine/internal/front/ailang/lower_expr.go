package ailang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// expr emits the code of e, and gives its value. No variable is assigned again
// once it has been given as a value, so operands need no copying.
func (f *frame) expr(e expr) core.Operand {
	f.spend(spanOf(e))
	f.guard.Enter()
	defer f.guard.Leave()
	switch e := e.(type) {
	case *literal:
		return e.value
	case *interpolation:
		return f.interpolation(e)
	case *nameExpr:
		return f.name(e)
	case *tupleExpr:
		return f.Op(core.OpMakeRecord, f.typeOf(&e.node), e.span, f.exprs(e.items)...)
	case *listExpr:
		if len(e.items) == 0 {
			return core.Const{Type: f.typeOf(&e.node)}
		}
		return f.Op(core.OpMakeSeq, f.typeOf(&e.node), e.span, f.exprs(e.items)...)
	case *recordExpr:
		return f.record(e)
	case *unary:
		return f.unary(e)
	case *chain:
		return f.chain(e)
	case *postfix:
		return f.postfix(e)
	case *ifExpr:
		return f.ifExpr(e)
	case *matchExpr:
		return f.match(e)
	case *block:
		return f.block(e)
	case *lambda:
		return f.lambda(e)
	case *oldExpr:
		return f.expr(e.inner)
	case *assertion:
		f.assertion(e)
		return core.UnitValue
	case *lemmaUse:
		f.Emit(f.lemmaUse(e))
		return core.UnitValue
	case *unknownCall:
		return f.Outside(core.EffectUnknown, f.Func.Name, f.typeOf(&e.node), e.span, f.params()...).Dst
	}
	return f.quantifier(e.(*quantifier))
}

func (f *frame) exprs(list []expr) []core.Operand {
	values := make([]core.Operand, len(list))
	for i, e := range list {
		values[i] = f.expr(e)
	}
	return values
}

func (f *frame) interpolation(e *interpolation) core.Operand {
	var text core.Operand
	for _, part := range e.parts {
		shown := f.library.Show(f.Builder, style, f.expr(part), spanOf(part))
		if text != nil {
			shown = f.Op(core.OpConcat, core.Text, e.span, text, shown)
		}
		text = shown
	}
	return text
}

func fieldIndex(record *core.Type, label string) int {
	i, _ := slices.BinarySearchFunc(record.Fields, label, func(f core.Field, label string) int { return strings.Compare(f.Name, label) })
	return i
}

func (f *frame) record(e *recordExpr) core.Operand {
	t := f.typeOf(&e.node)
	var base core.Operand
	if e.base != nil {
		base = f.expr(e.base)
	}
	fields := make([]core.Operand, len(t.Fields))
	for i, label := range e.labels {
		fields[fieldIndex(t, label.text)] = f.expr(e.values[i])
	}
	// An update of a wide record copies it whole, so that its code is as short as its text.
	const mostCopied = 16
	if len(fields)-len(e.labels) > mostCopied {
		updated := f.Copy(base)
		for _, label := range e.labels {
			i := fieldIndex(t, label.text)
			f.Emit(&core.Store{Var: updated, Path: []core.Step{{Field: i}}, Value: fields[i], Span: e.span})
		}
		return updated
	}
	for i := range fields {
		if fields[i] == nil {
			f.spend(e.span)
			fields[i] = f.Field(base, i, source.Span{})
		}
	}
	return f.Op(core.OpMakeRecord, t, e.span, fields...)
}

func (f *frame) unary(e *unary) core.Operand {
	x := f.expr(e.operand)
	op := map[core.Kind]core.Op{core.KindBool: core.OpNot, core.KindInt: core.OpNeg, core.KindFloat: core.OpFloatNeg}[x.TypeOf().Kind]
	if e.op == "~" {
		op = core.OpBitNot
	}
	return f.Op(op, x.TypeOf(), e.span, x)
}

func (f *frame) chain(e *chain) core.Operand {
	if e.ops[0] == "::" {
		cells := f.exprs(e.operands)
		list := cells[len(e.ops)]
		for _, head := range slices.Backward(cells[:len(e.ops)]) {
			list = f.Op(core.OpPrepend, list.TypeOf(), e.span, head, list)
		}
		return list
	}
	if e.ops[0] == "==>" {
		return f.implication(e)
	}
	left := f.expr(e.operands[0])
	for i, op := range e.ops {
		right := func() core.Operand { return f.expr(e.operands[i+1]) }
		switch at := e.spans[i]; op {
		case "&&":
			left = f.AndThen(left, right)
		case "||":
			left = f.OrElse(left, right)
		case "==":
			left = f.Op(core.OpEq, core.Bool, at, f.comparable(left, at), f.comparable(right(), at))
		case "!=":
			left = f.Op(core.OpNe, core.Bool, at, f.comparable(left, at), f.comparable(right(), at))
		case "<", "<=", ">", ">=":
			left = f.compare(op, left, right(), at)
		case "++":
			left = f.Op(core.OpConcat, left.TypeOf(), at, left, right())
		case "&":
			left = f.Op(core.OpBitAnd, core.I64, at, left, right())
		case "^":
			left = f.Op(core.OpBitXor, core.I64, at, left, right())
		case "<<", ">>":
			left = f.shift(op, left, right(), at)
		default:
			left = f.arithmetic(op, left, right(), at)
		}
	}
	return left
}

// shift faults on a negative count. From 64 up, every bit is shifted out.
func (f *frame) shift(op tokenKind, x, count core.Operand, at source.Span) core.Operand {
	const bits = 64
	kind := map[tokenKind]core.Op{"<<": core.OpShiftLeft, ">>": core.OpShiftRight}[op]
	if n, ok := count.(core.Const); ok && 0 <= n.Value.N && n.Value.N < bits {
		return f.Op(kind, core.I64, at, x, count)
	}
	f.require(f.compare("<=", integer(0), count, at), at, "negative_shift", "the count of a shift is negative")
	if op == ">>" {
		return f.Op(kind, core.I64, at, x, library.Min(f.Builder, count, integer(bits-1)))
	}
	return f.Choose(core.I64, f.compare("<", count, integer(bits), at), source.Span{},
		func() core.Operand { return f.Op(kind, core.I64, at, x, count) }, func() core.Operand { return integer(0) })
}

// require faults unless cond is true. Library code has no span, and ensures cond itself.
func (f *frame) require(cond core.Operand, at source.Span, code, message string) {
	if !at.IsZero() {
		f.Check(cond, &core.Site{Kind: core.SiteFault, Span: at, Code: code, Message: message})
	}
}

// comparable returns x, in the form that `==` compares, if that works on its type.
// The check waits for lowering, as only an instance knows what a type parameter is.
func (f *frame) comparable(x core.Operand, at source.Span) core.Operand {
	t := x.TypeOf()
	unordered, known := f.comparables[t]
	if !known {
		if t.Contains(func(part *core.Type) bool { f.spend(at); return part.Kind == core.KindFunc }) {
			f.stop(f.diags.Errorf(source.CodeType, cmp.Or(at, f.cause), "functions can't be compared, nor can values that hold one"))
		}
		unordered = t.Contains(isTable)
		f.comparables[t] = unordered
	}
	if unordered {
		return f.inOrder(x, at)
	}
	return x
}

func (f *frame) compare(op tokenKind, x, y core.Operand, at source.Span) core.Operand {
	if x.TypeOf().Kind == core.KindString {
		x, y = library.Compare(f.Builder, x, y, at), integer(0)
	}
	if op == ">" || op == ">=" {
		x, y = y, x
	}
	if op == "<" || op == ">" {
		return f.Op(core.OpLt, core.Bool, at, x, y)
	}
	return f.Op(core.OpLe, core.Bool, at, x, y)
}

func integer(n int64) core.Const { return core.IntConst(core.I64, n) }

var (
	intOps   = map[tokenKind]core.Op{"+": core.OpAdd, "-": core.OpSub, "*": core.OpMul}
	floatOps = map[tokenKind]core.Op{"+": core.OpFloatAdd, "-": core.OpFloatSub, "*": core.OpFloatMul, "/": core.OpFloatDiv}
)

func (f *frame) arithmetic(op tokenKind, x, y core.Operand, at source.Span) core.Operand {
	switch isFloat := x.TypeOf().Kind == core.KindFloat; {
	case isFloat && op == "%":
		return f.Apply(library.Fmod, core.F64, at, x, y)
	case isFloat:
		return f.Op(floatOps[op], core.F64, at, x, y)
	case op == "/":
		return f.Divide(core.OpDiv, x, y, "division_by_zero", at)
	case op == "%":
		return f.Divide(core.OpRem, x, y, "modulo_by_zero", at)
	}
	return f.Op(intOps[op], core.I64, at, x, y)
}

func (f *frame) postfix(e *postfix) core.Operand {
	var x core.Operand
	suffixes := e.suffixes
	if name, ok := e.operand.(*nameExpr); ok && len(suffixes) > 0 && suffixes[0].label.text == "" && isCallable(name) {
		x, suffixes = f.callByName(name, f.exprs(suffixes[0].args), &suffixes[0].node), suffixes[1:]
	} else {
		x = f.expr(e.operand)
	}
	for _, s := range suffixes {
		if s.label.text != "" {
			if x.TypeOf().Kind == core.KindSum {
				x = f.Payload(x, 0, 0)
			}
			x = f.Field(x, fieldIndex(x.TypeOf(), s.label.text), s.span)
		} else {
			x = f.CallClosure(x, s.span, f.exprs(s.args)...)
		}
	}
	return x
}

func (f *frame) ifExpr(e *ifExpr) core.Operand {
	result := f.Temp(f.typeOf(&e.node))
	branch := func(i int) func() {
		return func() { f.Move(result, f.expr(e.branches[i]), spanOf(e.branches[i])) }
	}
	if len(e.conditions) == 1 {
		f.If(f.expr(e.conditions[0]), spanOf(e.conditions[0]), branch(0), branch(1))
		return result
	}
	f.Block(func(done *core.Block) {
		for i, condition := range e.conditions {
			f.If(f.expr(condition), spanOf(condition), func() {
				branch(i)()
				f.Exit(done)
			}, nil)
		}
		branch(len(e.conditions))()
	})
	return result
}

func (f *frame) match(e *matchExpr) core.Operand {
	subject, result := f.expr(e.subject), f.Temp(f.typeOf(&e.node))
	arms := make([]check.Arm, len(e.arms))
	for i, a := range e.arms {
		arms[i] = check.Arm{Pattern: a.checked, Span: a.pattern.span, Body: func(bound []check.Binding) {
			f.bind(bound)
			f.Move(result, f.expr(a.body), spanOf(a.body))
		}}
		if a.guard != nil {
			arms[i].Guard = func(bound []check.Binding) core.Operand {
				f.bind(bound)
				return f.expr(a.guard)
			}
		}
	}
	var otherwise func()
	if e.partial {
		otherwise = func() {
			f.require(core.False, e.keyword, "no_match", "this `match` has no arm for a constructor that newer versions of AILANG have")
			f.Move(result, f.unreached(result.Type), source.Span{})
		}
	}
	check.Match(f.Builder, subject, arms, otherwise)
	return result
}

// unreached is a value of type t for code that no run gets to.
func (f *frame) unreached(t *core.Type) core.Operand {
	return f.Index(core.Const{Type: core.SeqOf(t)}, integer(0), "", source.Span{})
}

func (f *frame) block(e *block) core.Operand {
	if !slices.ContainsFunc(e.statements, func(s *statement) bool { return s.try != nil }) {
		return f.statements(e, nil)
	}
	result := f.Temp(f.typeOf(&e.node))
	f.Block(func(done *core.Block) {
		f.Move(result, f.statements(e, func(s *statement) core.Operand { return f.try(s, result, done) }), source.Span{})
	})
	return result
}

func (f *frame) statements(e *block, try func(*statement) core.Operand) core.Operand {
	var value core.Operand = core.UnitValue
	last := e.last()
	for _, s := range e.statements {
		switch {
		case s.ghost:
			f.ghostStatement(s)
		case s.try != nil:
			f.bind(check.Destructure(f.Builder, s.checked, try(s)))
		case s.pattern != nil:
			f.let(s)
		case s == last:
			value = f.expr(s.value)
		default:
			f.expr(s.value)
		}
	}
	return value
}

// try is the payload of an `Ok` or a `Some`. Otherwise it leaves done, with the failure in result.
func (f *frame) try(s *statement, result *core.Var, done *core.Block) core.Operand {
	x := f.expr(s.value)
	good, failure := core.Some, func() core.Operand { return library.None(result.Type) }
	if x.TypeOf().Name == "Result" {
		good, failure = core.Ok, func() core.Operand {
			return f.OpN(core.OpMakeVariant, core.Err, result.Type, s.try.span, f.Payload(x, core.Err, 0))
		}
	}
	f.If(f.Is(x, good), spanOf(s.value).To(s.try.span), nil, func() {
		f.Move(result, failure(), s.try.span)
		f.Exit(done)
	})
	return f.Payload(x, good, 0)
}
