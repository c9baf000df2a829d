package calor

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *function) matchValue(m *match, want *core.Type) core.Operand {
	if i := slices.IndexFunc(m.arms, arm.hasBody); i >= 0 {
		return f.fail(withHint(refusal(m.arms[i].body[0].at(), "statements in a match that gives a value"),
			"write the arm as `§K pattern → value`, or return the whole match with `§R`"))
	}
	values, unreached := &merge{f: f, want: want}, &core.Block{}
	f.match(m, func(a arm) { values.branch(a.value) }, func() {
		f.noArmFits(m)
		f.b.Emit(unreached)
	})
	result := values.result()
	if v, valid := result.(*core.Var); valid {
		// The core wants a value on every path, even one that has failed.
		unreached.Body = f.b.Code(func() { f.b.Move(v, f.anyValue(v.Type), nowhere) })
	}
	return result
}

func (a arm) hasBody() bool { return a.value == nil }

func (f *function) noArmFits(m *match) {
	f.check(core.False, &core.Site{Kind: core.SiteFault, Span: m.span, Code: faultMatch, Message: "no arm matches"})
}

// returnMatch lowers `§R §W` arm by arm, so that an arm can hold statements.
func (f *function) returnMatch(m *match) {
	f.match(m, func(a arm) {
		if !a.hasBody() {
			f.returning(&returning{node{a.value.at()}, a.value})
			return
		}
		body := &core.Block{Body: f.b.Code(func() { f.block(a.body) })}
		if f.b.Emit(body); check.FallsOff(body.Body) {
			f.fail(withHint(problemf(source.CodeMissingReturn, a.pattern.at(), "this arm gives no value"), "end it with `§R`"))
			f.b.Exit(f.Body)
		}
	}, func() {
		f.noArmFits(m)
		f.b.Return(f.anyValue(f.Result.Type), nowhere)
	})
}

// match runs body for the first arm that fits, and otherwise if none does.
func (f *function) match(m *match, body func(arm), otherwise func()) {
	subject := f.value(m.subject, nil)
	arms := make([]check.Arm, len(m.arms))
	for i, a := range m.arms {
		p := patternChecker{f: f}
		arms[i] = check.Arm{Pattern: p.check(a.pattern, subject.TypeOf()), Span: a.pattern.at(), Body: func(bound []check.Binding) {
			p.inScope(bound, func() { body(a) })
		}}
		if a.guard != nil {
			arms[i].Guard = func(bound []check.Binding) (holds core.Operand) {
				p.inScope(bound, func() { holds = f.condition(a.guard) })
				return holds
			}
		}
	}
	check.Match(f.b, subject, arms, otherwise)
}

// A patternChecker types one arm's pattern. A part with an error matches
// anything, so that it is not also blamed for a missing return.
type patternChecker struct {
	f        *function
	names    []string // all that it mentions, which stay poison unless it binds them
	optional int      // how many `or` and `not` are open
}

func (p *patternChecker) inScope(bound []check.Binding, lower func()) {
	scopes := &p.f.scopes
	scopes.Push()
	for _, name := range p.names {
		scopes.Declare(name, &local{Var: &core.Var{Type: invalid}})
	}
	for _, binding := range bound {
		if as, narrows := binding.Key.(*core.Type); narrows {
			l := p.f.declare(name{node{binding.Span}, binding.Name}, as)
			p.f.b.Move(l.Var, p.f.b.Payload(p.f.narrowed(binding.Var, as, binding.Span), core.Some, 0), binding.Span)
		} else {
			p.f.introduce(&local{Var: binding.Var, at: binding.Span, inOld: p.f.old == insideOld}, source.SymbolVariable)
		}
	}
	lower()
	scopes.Pop()
}

func (p *patternChecker) check(e expr, t *core.Type) check.Pattern {
	switch e := e.(type) {
	case *typeTest:
		return p.typePattern(e, t)
	case *name:
		if p.f.isNull(e) && isOption(t) {
			return check.Variant{Family: check.FamilyOf(t, ""), Index: core.None}
		}
		if !strings.Contains(e.text, ".") {
			return p.bind(e, t)
		}
	case *construction:
		return p.construction(e, t)
	case *operation:
		if e.op.text != opInterpolate {
			return p.combination(e, t)
		}
	case *relation:
		if bound, ok := p.constant(e.bound, t); ok && isNumber(t) {
			return check.Relation{Greater: e.greater, OrEqual: e.orEqual, Bound: bound}
		} else if ok {
			p.f.failf(source.CodeType, e.span, "`§PREL` compares numbers, but the subject is %s", typeName(t))
		}
		return check.Wildcard{}
	}
	if isOption(t) {
		return check.Variant{Family: check.FamilyOf(t, ""), Index: core.Some, Payload: []check.Pattern{p.check(e, payloadOf(t, core.Some))}}
	}
	switch c, ok := p.constant(e, t); {
	case !ok:
		return check.Wildcard{}
	case isEnum(t):
		return check.Variant{Family: p.f.enumOf[t].family, Index: int(c.Value.N)}
	default:
		return check.Literal(c)
	}
}

func (p *patternChecker) constant(e expr, t *core.Type) (c core.Const, ok bool) {
	if t == dec {
		p.f.fail(withHint(refusal(e.at(), "patterns for a `decimal`"), "test it with `§IF`"))
		return c, false
	}
	x := p.f.typed(e, t)
	if c, ok = x.(core.Const); !ok {
		p.f.failf(source.CodeType, e.at(), "a pattern can hold only constants")
	}
	return c, ok && !poisoned(x)
}

func (p *patternChecker) bind(n *name, t *core.Type) check.Pattern {
	switch {
	case n.text == "_":
		return check.Wildcard{}
	case n.text == "null":
		return check.Not{Pattern: check.Wildcard{}} // only an Option can be null
	case p.optional > 0:
		p.f.failf(source.CodeMisplaced, n.span, "a pattern can't bind `%s` under `or` or `not`", n.text)
	case isEnum(t):
		if _, isMember := p.f.enumOf[t].variants[n.text]; isMember {
			p.f.diags.Warnf(source.CodeDuplicate, n.span, "`%s` here names a new variable, and matches anything", n.text).
				Hint = "the member is `" + t.Name + "." + n.text + "`"
		}
	}
	p.names = append(p.names, n.text)
	return check.Bind{Name: n.text, Span: n.span}
}

// typePattern matches the classes, of those that the subject can be, which are of the given type.
func (p *patternChecker) typePattern(test *typeTest, t *core.Type) check.Pattern {
	as := p.f.resolveObject(test.typ)
	var pattern check.Pattern = check.Wildcard{}
	switch {
	case isOption(t):
		return check.Variant{Family: check.FamilyOf(t, ""), Index: core.Some, Payload: []check.Pattern{p.typePattern(test, payloadOf(t, core.Some))}}
	case t.Transparent && p.f.classOf[as] != nil:
		var cases check.Or
		for i, k := range p.f.familyOf(t) {
			if p.f.extends(k.own, as) {
				cases = append(cases, check.Variant{Family: check.FamilyOf(t, ""), Index: i, Payload: []check.Pattern{check.Wildcard{}}})
			}
		}
		if pattern = cases; cases == nil {
			pattern = check.Not{Pattern: check.Wildcard{}}
		}
	case t == invalid || as == invalid:
	case t != as && !p.f.extends(t, as) || p.f.isExternal(t) || t == exception:
		p.f.fail(refusal(test.span, "tests of whether "+typeName(t)+" is "+typeName(as)))
		as = invalid
	}
	if test.bound.text == "" {
		return pattern
	}
	bind, binds := p.bind(&test.bound, t).(check.Bind)
	if !binds || t == invalid || as == invalid {
		return pattern
	}
	bind.Key = as
	return check.And{pattern, bind}
}

func (p *patternChecker) construction(c *construction, t *core.Type) check.Pattern {
	variant, suits := variantOf(t, c.tag)
	if !suits {
		if t != invalid {
			p.f.failf(source.CodeType, c.span, "`§%s` can't match %s", c.tag, typeName(t))
		}
		if c.payload != nil {
			p.check(c.payload, invalid)
		}
		return check.Wildcard{}
	}
	pattern := check.Variant{Family: check.FamilyOf(t, ""), Index: variant}
	if c.payload != nil {
		pattern.Payload = []check.Pattern{p.check(c.payload, payloadOf(t, variant))}
	}
	return pattern
}

func (p *patternChecker) combination(o *operation, t *core.Type) check.Pattern {
	if o.op.text != "&&" {
		p.optional++
		defer func() { p.optional-- }()
	}
	parts := make([]check.Pattern, len(o.operands))
	for i, operand := range o.operands {
		parts[i] = p.check(operand, t)
	}
	switch {
	case o.op.text == "&&":
		return check.And(parts)
	case o.op.text == "||":
		return check.Or(parts)
	case o.op.text == "!" && len(parts) == 1:
		return check.Not{Pattern: parts[0]}
	}
	p.f.fail(withHint(problemf(source.CodeSyntax, o.span, "patterns are combined only by `(or p q)`, `(and p q)` and `(not p)`"), "for any other test, add `§WHEN condition`"))
	return check.Wildcard{}
}
