package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (c *checker) block(e *block, want *typ) {
	c.scoped(e.span, func() {
		last := e.last()
		for _, s := range e.statements {
			switch {
			case s.ghost:
				c.ghostStatement(s)
			case s.pattern != nil:
				c.let(s, e, want)
			case s == last:
				c.check(s.value, want)
			default:
				c.dropped(s.value)
			}
		}
		if last == nil && !c.walkAt(e.span).unify(want, unitType) {
			closing := source.Span{Start: e.span.End - 1, End: e.span.End}
			c.errorf(source.CodeType, closing, "expected %s, but this block ends without a value", describe(want)).
				Hint = "a block's value is its last expression"
		}
	})
}

// last is the statement that gives the block its value, or nil.
func (e *block) last() *statement {
	for _, s := range slices.Backward(e.statements) {
		if s.pattern != nil && !s.ghost {
			break
		}
		if !s.ghost {
			return s
		}
	}
	return nil
}

// dropped checks an expression whose value is unused. That is all we need to know of an unknown call's.
func (c *checker) dropped(e expr) {
	if t := c.typeOf(e); c.unknowns && t.kind == kindVar && t.allowed == anyKind {
		t.link = unitType
	}
}

// markTail marks the blocks whose value is that of e.
func markTail(e expr) {
	for pending := []expr{e}; len(pending) > 0; pending = pending[1:] {
		switch e := pending[0].(type) {
		case *ifExpr:
			pending = append(pending, e.branches...)
		case *matchExpr:
			for _, a := range e.arms {
				pending = append(pending, a.body)
			}
		case *block:
			if e.tail = true; e.last() != nil {
				pending = append(pending, e.last().value)
			}
		}
	}
}

// try checks the value of `let x = e?`, in a block of type want, and gives the type of x.
func (c *checker) try(s *statement, in *block, want *typ) *typ {
	t := c.typeOf(s.value)
	if in == nil || !in.tail {
		c.errorf(source.CodeMisplaced, s.try.span, "`?` can stand only in a `let` on the way to the function's result").Hint = "use `match` on the value"
		return c.invalid()
	}
	option, result := c.ambientTypes["Option"].typ.data, c.ambientTypes["Result"].typ.data
	payload, other, failure := c.fresh(), c.fresh(), c.fresh()
	tried, returned := result.at([]*typ{payload, failure}), result.at([]*typ{other, failure})
	if t.data == option || t.kind == kindVar && want.resolve().data == option {
		tried, returned = option.at([]*typ{payload}), option.at([]*typ{other})
	}
	switch w := c.walkAt(s.try.span); {
	case !w.unify(tried, t):
		c.errorf(source.CodeType, spanOf(s.value), "`?` needs a `Result` or an `Option`, found %s", describe(t))
	case !w.unify(want, returned):
		c.errorf(source.CodeType, s.try.span, "this `?` may return %s, but the function returns %s", describe(returned), describe(want))
	default:
		return payload
	}
	return c.invalid()
}

// isValue reports whether e may be generic: computing it once for each type can't be noticed.
func (c *checker) isValue(e expr) bool {
	switch e := e.(type) {
	case *lambda:
		return true
	case *nameExpr:
		d, isDecl := c.values[e.name].(*valueDecl)
		return !isDecl || d.isFunction()
	case *listExpr:
		return len(e.items) == 0
	}
	return false
}

// let checks a statement of a block of type want.
func (c *checker) let(s *statement, in *block, want *typ) {
	isName := s.pattern.kind == patternName
	generic := isName && !s.ghost && s.try == nil && c.isValue(s.value)
	if generic {
		c.level++
	}
	t := c.localType(s.annotation)
	c.scoped(spanOf(s.value), func() {
		if s.recursive {
			c.declareSelf(s, t)
		}
		if s.try == nil {
			c.check(s.value, t)
		} else {
			c.fit(spanOf(s.value), t, c.try(s, in, want))
		}
	})
	if generic {
		c.level--
	}
	var sound bool
	if s.checked, sound = c.bindPattern(s.pattern, t); sound && !isName {
		c.requireIrrefutable(s)
	}
	if bind, ok := s.checked.(check.Bind); ok && generic {
		bind.Key.(*symbol).generics = c.walkAt(bind.Span).generalise(c.level, t)
	}
}

func (c *checker) declareSelf(s *statement, t *typ) {
	if f, isLambda := s.value.(*lambda); isLambda && s.pattern.kind == patternName {
		f.self = c.declareLocal(s.pattern.name, t, source.SymbolVariable)
		return
	}
	c.errorf(source.CodeType, s.pattern.span, "`letrec` gives a name to a lambda").Hint = "use `let` for other values"
	c.bindPattern(s.pattern, c.invalid())
}

func (c *checker) requireIrrefutable(s *statement) {
	if !check.Cover([]check.Pattern{s.checked}).Exhaustive {
		c.errorf(source.CodeNotExhaustive, s.pattern.span, "this pattern doesn't fit every value").Hint = "use `match`, with an arm for the other cases"
	}
}

func (c *checker) match(e *matchExpr, want *typ) {
	subject := c.typeOf(e.subject)
	var unguarded []check.Pattern
	allSound := subject.kind != kindInvalid
	for _, a := range e.arms {
		c.scoped(spanOf(a.body), func() {
			var sound bool
			a.checked, sound = c.bindPattern(a.pattern, subject)
			allSound = allSound && sound
			if a.guard != nil {
				c.check(a.guard, boolType)
			} else {
				unguarded = append(unguarded, a.checked)
			}
			c.check(a.body, want)
		})
	}
	newer := newerVariants(subject.resolve())
	e.partial = allSound && newer != nil && !check.Cover(unguarded).Exhaustive
	if mark := c.diags.Len(); allSound && !check.RequireExhaustive(c.diags, e.keyword, append(unguarded, newer...)) {
		c.blame(c.diags.Since(mark)[0])
	}
}

var newerConstructors = wordSet("SourceText SourceBytes CData JInt")

// newerVariants matches the constructors of t that files written before they existed leave out.
func newerVariants(t *typ) (patterns []check.Pattern) {
	if t.kind != kindData || t.data.module == nil || !t.data.module.isLibrary() {
		return nil
	}
	for _, k := range t.data.constructors {
		if newerConstructors[k.name] {
			payload := slices.Repeat([]check.Pattern{check.Wildcard{}}, len(k.fields))
			patterns = append(patterns, check.Variant{Family: t.data.family, Index: k.index, Payload: payload})
		}
	}
	return patterns
}

// A binder checks one whole pattern.
type binder struct {
	*checker
	bound []ident
	sound bool
}

// bindPattern declares the names in p, which matches values of type t. The
// result may be used only if it is sound: free of errors and of broken names.
func (c *checker) bindPattern(p *pattern, t *typ) (checked check.Pattern, sound bool) {
	b := &binder{checker: c, sound: true}
	checked = b.pattern(p, t)
	return checked, c.distinct(b.bound, "name") && b.sound
}

func (b *binder) pattern(p *pattern, t *typ) check.Pattern {
	b.guard.Enter()
	defer b.guard.Leave()
	if t = t.resolve(); t.kind == kindInvalid {
		b.breakWith(t.name)
		b.sound = false
	}
	switch p.kind {
	case patternLiteral:
		b.shape(p, t, literalTypes[p.literal.value.Type])
		return check.Literal(p.literal.value)
	case patternConstructor:
		return b.constructor(p, t)
	case patternTuple:
		if len(p.parts) == 0 {
			b.shape(p, t, unitType)
			return check.Wildcard{}
		}
		shape := b.shape(p, t, &typ{kind: kindTuple, args: b.freshAll(len(p.parts))})
		return check.Record{Fields: b.patterns(p.parts, func(i int) *typ { return shape.args[i] })}
	case patternRecord:
		return b.record(p, t)
	case patternList:
		shape := b.shape(p, t, listOf(b.fresh()))
		list := check.List{Items: b.patterns(p.parts, func(int) *typ { return shape.args[0] })}
		if p.rest != nil {
			list.Rest = b.pattern(p.rest, shape)
		}
		return list
	}
	if p.name.text == "_" {
		return check.Wildcard{}
	}
	b.bound = append(b.bound, p.name)
	return check.Bind{Name: p.name.text, Span: p.span, Key: b.declareLocal(p.name, t, source.SymbolVariable)}
}

func (b *binder) patterns(parts []*pattern, typeOf func(i int) *typ) []check.Pattern {
	checked := make([]check.Pattern, len(parts))
	for i, part := range parts {
		checked[i] = b.pattern(part, typeOf(i))
	}
	return checked
}

// shape checks that the subject's type t is the one that p matches, and returns that.
func (b *binder) shape(p *pattern, t, matched *typ) *typ {
	w := b.walkAt(p.span)
	if !w.unify(matched, t) {
		b.sound = false
		b.errorf(source.CodeType, p.span, "this pattern matches %s, but the value is %s", describe(matched), describe(t))
		w.poison(matched, b.invalid())
	}
	return matched
}

func (b *binder) record(p *pattern, t *typ) check.Pattern {
	b.sound = b.distinct(p.labels, "field") && b.sound
	var record check.Record
	for _, label := range p.labels {
		record.Names = append(record.Names, label.text)
	}
	record.Fields = b.patterns(p.parts, func(i int) *typ { return b.fieldOf(t, p.labels[i], records) })
	return record
}

// constructorNamed is what a name means in a pattern for values of type t. Another
// module's constructor needn't be imported for that, and may share its name with others.
func (b *binder) constructorNamed(name ident, t *typ) meaning {
	m := b.values[name.text]
	if k, isConstructor := m.(*constructor); t.kind == kindData && t.data.exported && t.data.module != b.module && (m == nil || isConstructor && k.of != t.data) {
		if own := t.data.constructor(name.text); own != nil {
			b.names.Use(name.span, own.decl.name.span)
			return own
		}
	}
	return b.lookUpGlobal(name)
}

func (b *binder) constructor(p *pattern, t *typ) check.Pattern {
	switch k := b.constructorNamed(p.name, t).(type) {
	case *constructor:
		fields, result := b.useConstructor(k, p.span)
		if b.shape(p, t, result); len(fields) == len(p.parts) {
			return check.Variant{Family: k.of.family, Index: k.index, Payload: b.patterns(p.parts, func(i int) *typ { return fields[i] })}
		}
		b.errorf(source.CodeArity, p.span, "`%s` has %s, not %d", k.name, plural(len(fields), "field"), len(p.parts)).
			Hint = "write `_` for a field that isn't needed"
	case unavailable, *unknown:
		b.breakWith(reasonIn(k))
	default:
		b.errorf(source.CodeType, p.name.span, "`%s` is not a constructor", p.name.text).Hint = "compare with it in a guard: `x if x == " + p.name.text + "`"
	}
	b.sound = false
	b.patterns(p.parts, func(int) *typ { return b.invalid() })
	return check.Wildcard{}
}
