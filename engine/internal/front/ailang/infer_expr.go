package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var literalTypes = map[*core.Type]*typ{core.Unit: unitType, core.Bool: boolType, core.I64: intType, core.F64: floatType, core.Text: stringType}

// typeOf infers the type of e, with nothing expected of it.
func (c *checker) typeOf(e expr) *typ {
	t := c.fresh()
	c.check(e, t)
	return t.resolve()
}

// check infers the type of e, which must fit want. Passing that inward puts an
// error on the branch or element that is at fault.
func (c *checker) check(e expr, want *typ) {
	c.guard.Enter()
	defer c.guard.Leave()
	e.info().typ = want
	switch e := e.(type) {
	case *ifExpr:
		for i, branch := range e.branches {
			if i < len(e.conditions) {
				c.check(e.conditions[i], boolType)
			}
			c.check(branch, want)
		}
	case *matchExpr:
		c.match(e, want)
	case *block:
		c.block(e, want)
	default:
		c.fit(spanOf(e), want, c.operand(e, want.resolve()))
	}
}

// operand is the type of e. It takes hints from want, but needn't fit it.
func (c *checker) operand(e expr, want *typ) *typ {
	switch e := e.(type) {
	case *literal:
		return literalTypes[e.value.Type]
	case *interpolation:
		for _, part := range e.parts {
			c.typeOf(part)
		}
		return stringType
	case *nameExpr:
		return c.name(e)
	case *tupleExpr:
		parts := c.partsOf(want, kindTuple, len(e.items))
		for i, item := range e.items {
			c.check(item, parts[i])
		}
		return &typ{kind: kindTuple, args: parts}
	case *listExpr:
		elem := c.partsOf(want, kindList, 1)[0]
		for _, item := range e.items {
			c.check(item, elem)
		}
		if e.array {
			return c.ambientTypes["Array"].typ.data.at([]*typ{elem})
		}
		return listOf(elem)
	case *recordExpr:
		return c.record(e, want)
	case *unary:
		switch e.op {
		case "-":
			return c.restrict(e.operand, c.typeOf(e.operand), e.op, numbers)
		case "~":
			c.check(e.operand, intType)
			return intType
		}
		c.check(e.operand, boolType)
		return boolType
	case *chain:
		return c.chain(e, want)
	case *postfix:
		return c.postfix(e)
	case *lambda:
		return c.lambda(e, want)
	case *assertion:
		c.condition(&e.clause)
		return unitType
	case *lemmaUse:
		c.lemmaUse(e)
		return unitType
	case *oldExpr:
		return c.old(e)
	case *unknownCall:
		return want
	}
	return c.quantifier(e.(*quantifier))
}

// partsOf is the parts of want if it has the given shape, else fresh variables.
func (c *checker) partsOf(want *typ, k kind, n int) []*typ {
	if want.kind == k && len(want.args) == n {
		return want.args
	}
	return c.freshAll(n)
}

// fit reports an error unless got fits where want is expected.
func (c *checker) fit(at source.Span, want, got *typ) bool {
	w := c.walkAt(at)
	switch {
	case w.unify(want, got):
		return true
	case w.circular:
		c.errorf(source.CodeType, at, "the type of this would have to contain itself")
	default:
		c.errorf(source.CodeType, at, "expected %s, found %s", describe(want), describe(got)).Hint = mismatchHint(want.resolve(), got.resolve())
	}
	return false
}

func mismatchHint(want, got *typ) string {
	switch {
	case want.kind == kindFloat && got.kind == kindInt:
		return "write a float as `2.0`, or convert with `intToFloat`"
	case want.kind == kindInt && got.kind == kindFloat:
		return "ints and floats don't mix; convert with `intToFloat` or `floatToInt`"
	case got.kind == kindFunc && want.kind != kindFunc:
		return "this is a function; call it to get its result"
	case got.kind == kindData && got.data.name == "Option" && want.kind != kindData:
		return "`match` on it, or use `getOrElse` from std/option"
	case want.kind == kindString:
		return "`show(x)` makes a string of any value"
	case want.labels == nil || got.labels == nil:
		return ""
	}
	for _, label := range want.labels {
		if got.field(label) == nil {
			return "the field `" + label + "` is missing"
		}
	}
	for _, label := range got.labels {
		if want.field(label) == nil {
			return "the field `" + label + "` doesn't belong"
		}
	}
	return ""
}

// restrict checks that t, the type of e, is one that op works on.
func (c *checker) restrict(e expr, t *typ, op tokenKind, allowed kindSet) *typ {
	if c.walkAt(spanOf(e)).unify(&typ{kind: kindVar, allowed: allowed, level: c.level}, t) {
		return t
	}
	d := c.errorf(source.CodeType, spanOf(e), "`%s` needs %s, found %s", op, allowed, describe(t))
	if op == "+" && appendable.has(t.resolve().kind) {
		d.Hint = "`++` joins strings and lists"
	} else if op == "++" {
		d.Hint = "`show(x)` makes a string of any value, and `x :: xs` adds to a list"
	} else if op == "&" || op == "^" {
		d.Hint = "it binds more loosely than a comparison, so write `(x " + string(op) + " m) == 0`; `&&` joins two conditions"
	}
	return c.invalid()
}

func (c *checker) chain(e *chain, want *typ) *typ {
	switch e.ops[0] {
	case "&&", "||", "==>":
		for _, operand := range e.operands {
			c.check(operand, boolType)
		}
		return boolType
	case "&", "^", "<<", ">>":
		for _, operand := range e.operands {
			c.restrict(operand, c.typeOf(operand), e.ops[0], 1<<kindInt)
		}
		return intType
	case "::":
		elem, last := c.partsOf(want, kindList, 1)[0], len(e.ops)
		for _, operand := range e.operands[:last] {
			c.check(operand, elem)
		}
		c.check(e.operands[last], listOf(elem))
		return listOf(elem)
	}
	left := c.typeOf(e.operands[0])
	for i, op := range e.ops {
		result := boolType
		switch op {
		case "==", "!=":
		case "<", "<=", ">", ">=":
			if i > 0 {
				c.errorf(source.CodeType, e.spans[i], "comparisons don't chain").Hint = "write `a < b && b < c`"
				return c.invalid()
			}
			left = c.restrict(e.operands[i], left, op, ordered)
		case "++":
			left = c.restrict(e.operands[i], left, op, appendable)
			result = left
		default:
			left = c.restrict(e.operands[i], left, op, numbers)
			result = left
		}
		errors := c.diags.ErrorCount()
		if c.check(e.operands[i+1], left); c.diags.ErrorCount() > errors && result != boolType {
			result = c.invalid() // either operand could be the wrong one
		}
		left = result
	}
	return left
}

func (c *checker) record(e *recordExpr, want *typ) *typ {
	if !c.distinct(e.labels, "field") {
		return c.invalid()
	}
	if e.base != nil {
		base := c.typeOf(e.base)
		for i, label := range e.labels {
			c.check(e.values[i], c.fieldOf(base, label, records))
		}
		return base
	}
	types := make([]*typ, len(e.labels))
	for i, label := range e.labels {
		if types[i] = want.field(label.text); types[i] == nil {
			types[i] = c.fresh()
		}
		c.check(e.values[i], types[i])
	}
	return recordOf(e.labels, types)
}

// fieldOf is the type of a field of t, which may not be known yet.
func (c *checker) fieldOf(t *typ, label ident, holders kindSet) *typ {
	t = t.resolve()
	if field := t.field(label.text); field != nil && (t.kind != kindVar || t.allowed&^holders == 0) {
		return field
	}
	field := c.fresh()
	if c.walkAt(label.span).unify(&typ{kind: kindVar, allowed: holders, level: c.level, labels: []string{label.text}, args: []*typ{field}}, t) {
		return field
	}
	if holders.has(kindData) {
		t = c.walkAt(label.span).unwrap(t)
	}
	if t.kind == kindRecord {
		c.errorf(source.CodeUndefined, label.span, "%s has no field `%s`", describe(t), label.text).
			Hint = c.didYouMean(label.text, func() []string { return t.labels })
	} else {
		c.errorf(source.CodeType, label.span, "%s is not a record, so it has no field `%s`", describe(t), label.text).
			Hint = "there are no methods: write `f(x)` for `x.f()`; a constructor's fields are reached by `match`"
	}
	return c.invalid()
}

func (c *checker) postfix(e *postfix) *typ {
	c.qualify(e)
	callee := "this function"
	if name, ok := e.operand.(*nameExpr); ok && len(e.suffixes) > 0 {
		callee, name.called, name.projected = "`"+name.name+"`", e.suffixes[0].label.text == "", e.suffixes[0].label.text != ""
		c.unwrapOld(e, name)
	}
	t := c.typeOf(e.operand)
	for _, s := range e.suffixes {
		if s.label.text != "" {
			t, callee = c.fieldOf(t, s.label, withFields), "`"+s.label.text+"`"
		} else {
			t, callee = c.call(callee, t.resolve(), s), "this function"
		}
		s.typ = t
	}
	return t
}

func (c *checker) call(callee string, f *typ, s *suffix) *typ {
	if f.kind == kindVar {
		shape := funcOf(c.freshAll(len(s.args)), c.fresh(), &effects{})
		if c.walkAt(s.span).unify(f, shape) {
			f = shape
		}
	}
	if f.kind == kindFunc {
		s.args = withUnit(s.args, f.params(), s.span)
	}
	switch {
	case f.kind == kindInvalid:
		c.breakWith(f.name)
	case f.kind != kindFunc:
		c.errorf(source.CodeType, s.span, "%s is not a function, so it can't be called", describe(f))
	case len(f.params()) != len(s.args):
		c.errorf(source.CodeArity, s.span, "%s takes %s, not %d", callee, plural(len(f.params()), "argument"), len(s.args)).
			Hint = "its type is " + describe(f)
	default:
		c.arguments(s.args, f.params())
		c.flow(f.effects, c.effects, s.span)
		return f.result()
	}
	c.arguments(s.args, slices.Repeat([]*typ{c.invalid()}, len(s.args)))
	return c.invalid()
}

// withUnit adds or drops a lone `()`, since AILANG takes `f()` and `f(())` to be one call.
func withUnit(args []expr, params []*typ, at source.Span) []expr {
	if len(args) == 0 && len(params) == 1 && params[0].resolve().kind == kindUnit {
		return []expr{&literal{node{span: at}, core.UnitValue}}
	}
	if len(args) == 1 && len(params) == 0 {
		if arg, ok := args[0].(*literal); ok && arg.value.Type == core.Unit {
			return nil
		}
	}
	return args
}

// arguments checks lambdas last, when the others have told what their parameters are.
func (c *checker) arguments(args []expr, params []*typ) {
	for _, lambdas := range []bool{false, true} {
		for i, arg := range args {
			if _, isLambda := arg.(*lambda); isLambda == lambdas {
				c.check(arg, params[i])
			}
		}
	}
}

// uncurry turns `\a. \b. e` into `\a b. e` where a function of several parameters is wanted.
func uncurry(e *lambda, want *typ) {
	for want.kind == kindFunc && len(e.params) > 0 && e.result == nil && e.effects == nil {
		inner, ok := e.body.(*lambda)
		if !ok || len(inner.params) == 0 || len(e.params)+len(inner.params) > len(want.params()) {
			return
		}
		e.signature, e.body = signature{append(e.params, inner.params...), inner.result, inner.effects}, inner.body
	}
}

func (c *checker) lambda(e *lambda, want *typ) *typ {
	uncurry(e, want)
	if want.kind == kindFunc && len(want.params()) == 0 && len(e.params) == 1 && e.params[0].name.text == "_" {
		e.params = nil
	}
	markTail(e.body)
	own := &effects{}
	if e.effects != nil {
		own = fixedEffects(e.effects)
	}
	t := c.signatureType(&e.signature, own, c.freshType)
	if want.kind == kindFunc && len(want.args) == len(t.args) {
		for i, param := range e.params {
			if param.annotation == nil {
				t.args[i] = want.args[i]
			}
		}
		if e.result == nil {
			t.args[len(e.params)] = want.result()
		}
	}
	outer, lambdas := c.effects, c.lambdas
	if c.effects = own; c.spec == nil {
		c.lambdas++
	}
	c.scoped(e.span, func() {
		c.declareParams(&e.signature, t)
		c.check(e.body, t.result())
	})
	c.effects, c.lambdas = outer, lambdas
	return t
}
