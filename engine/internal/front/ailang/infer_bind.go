package ailang

import (
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (c *checker) block(e *block, want *typ) {
	c.locals.Push()
	defer c.locals.Pop()
	for i, s := range e.statements {
		switch {
		case s.pattern != nil:
			c.let(s)
		case i < len(e.statements)-1:
			c.typeOf(s.value)
		default:
			c.check(s.value, want)
			return
		}
	}
	if !c.walkAt(e.span).unify(want, unitType) {
		closing := source.Span{Start: e.span.End - 1, End: e.span.End}
		c.errorf(source.CodeType, closing, "expected %s, but this block ends without a value", describe(want)).
			Hint = "a block's value is its last expression"
	}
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

func (c *checker) let(s *statement) {
	isName := s.pattern.kind == patternName
	generic := isName && c.isValue(s.value)
	if generic {
		c.level++
	}
	t := c.localType(s.annotation)
	c.locals.Push()
	if s.recursive {
		c.declareSelf(s, t)
	}
	c.check(s.value, t)
	c.locals.Pop()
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
		f.self = c.declareLocal(s.pattern.name.text, t)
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
		c.locals.Push()
		var sound bool
		a.checked, sound = c.bindPattern(a.pattern, subject)
		allSound = allSound && sound
		if a.guard != nil {
			c.check(a.guard, boolType)
		} else {
			unguarded = append(unguarded, a.checked)
		}
		c.check(a.body, want)
		c.locals.Pop()
	}
	if mark := c.diags.Len(); allSound && !check.RequireExhaustive(c.diags, e.keyword, unguarded) {
		c.blame(c.diags.Since(mark)[0])
	}
}

// A binder checks one whole pattern.
type binder struct {
	*checker
	names []ident
	sound bool
}

// bindPattern declares the names in p, which matches values of type t. The
// result may be used only if it is sound: free of errors and of broken names.
func (c *checker) bindPattern(p *pattern, t *typ) (checked check.Pattern, sound bool) {
	b := &binder{checker: c, sound: true}
	checked = b.pattern(p, t)
	return checked, c.distinct(b.names, "name") && b.sound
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
	b.names = append(b.names, p.name)
	return check.Bind{Name: p.name.text, Span: p.span, Key: b.declareLocal(p.name.text, t)}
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
	record.Fields = b.patterns(p.parts, func(i int) *typ { return b.fieldOf(t, p.labels[i]) })
	return record
}

func (b *binder) constructor(p *pattern, t *typ) check.Pattern {
	switch k := b.lookUpGlobal(p.name.text, p.name.span).(type) {
	case *constructor:
		fields, result := b.useConstructor(k, p.span)
		if b.shape(p, t, result); len(fields) == len(p.parts) {
			return check.Variant{Family: k.of.family, Index: k.index, Payload: b.patterns(p.parts, func(i int) *typ { return fields[i] })}
		}
		b.errorf(source.CodeArity, p.span, "`%s` has %s, not %d", k.name, plural(len(fields), "field"), len(p.parts)).
			Hint = "write `_` for a field that isn't needed"
	case unavailable:
		b.breakWith(string(k))
	default:
		b.errorf(source.CodeType, p.name.span, "`%s` is not a constructor", p.name.text).Hint = "compare with it in a guard: `x if x == " + p.name.text + "`"
	}
	b.sound = false
	b.patterns(p.parts, func(int) *typ { return b.invalid() })
	return check.Wildcard{}
}
