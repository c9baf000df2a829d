package ingle

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/check"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func (f *body) matchStmt(s *matchStmt) (leaves bool) {
	subject := f.value(s.subject, tUnknown)
	if subject.typ == tForeign {
		return f.foreignMatch(s, subject)
	}
	if !subject.typ.underlying().is(kindEnum, kindInt, kindString, kindBool, kindBad) {
		f.errorf(source.CodeType, subject.at, "`match` can't take `%s` apart", subject.typ).Hint = "it works on an enum, an integer, a string or a bool"
		subject.typ = tBad
	}
	patterns, ok := f.armPatterns(s, subject.typ)
	leaves = true
	if !ok {
		for _, arm := range s.arms {
			leaves = f.unmatchedArm(arm) && leaves
		}
		return leaves
	}
	arms := make([]check.Arm, len(s.arms))
	for i, arm := range s.arms {
		at := arm.patterns[0].at.To(arm.patterns[len(arm.patterns)-1].at)
		arms[i] = check.Arm{Pattern: patterns[i], Span: at, Body: func(bound []check.Binding) {
			f.scoped(f.localsOf(bound, arm), func() { leaves = f.block(arm.body) && leaves })
		}}
		if arm.guard != nil {
			arms[i].Guard = func(bound []check.Binding) (holds core.Operand) {
				f.scoped(f.localsOf(bound, arm), func() { holds = f.expect(arm.guard, tBool).op })
				return holds
			}
		}
	}
	check.Match(f.b, subject.op, arms, nil)
	return leaves
}

func (f *body) localsOf(bound []check.Binding, arm matchArm) (locals []*local) {
	for _, binding := range bound {
		l := &local{name: binding.Name, typ: binding.Key.(*typ), v: binding.Var, origin: fromPattern}
		f.defineLocal(l, ident{node{binding.Span}, binding.Name}, binding.Span.To(arm.body.at))
		locals = append(locals, l)
	}
	return locals
}

// leaves lists the names in an arm's patterns that have no parts.
func (arm matchArm) leaves() (names []ident) {
	for pending := slices.Clone(arm.patterns); len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		if pending = append(pending, p.parts...); !p.hasParts && p.literal == nil {
			names = append(names, p.name)
		}
	}
	return names
}

// unmatchedArm finds the errors in an arm of a match that has one already.
func (f *body) unmatchedArm(arm matchArm) (leaves bool) {
	var locals []*local
	for _, name := range arm.leaves() {
		locals = append(locals, &local{name: name.text, typ: tBad, v: f.b.Temp(core.Unit)})
	}
	f.scoped(locals, func() {
		if arm.guard != nil {
			f.expect(arm.guard, tBool)
		}
		leaves = f.block(arm.body)
	})
	return leaves
}

// armPatterns checks the pattern of each arm, and that together they cover t.
func (f *body) armPatterns(s *matchStmt, t *typ) (patterns []check.Pattern, ok bool) {
	if t == tBad {
		return nil, false
	}
	mark, errors, covered := f.diags.Len(), f.diags.ErrorCount(), map[int]bool{}
	var unguarded []check.Pattern
	namesMatch := s.repeatsVariant()
	for _, arm := range s.arms {
		var choices check.Or
		for _, syntax := range arm.patterns {
			names := &patternNames{map[string]bool{}, namesMatch || len(arm.patterns) > 1}
			p := f.pattern(syntax, t, true, names)
			if len(arm.patterns) > 1 && len(names.bound) > 0 {
				f.errorf(source.CodeType, syntax.at, "a pattern joined by `|` can't bind a name").Hint = "give it an arm of its own"
			}
			f.noteCovered(p, syntax, arm.guard == nil, covered)
			choices = append(choices, p)
		}
		whole := check.Pattern(choices)
		if len(choices) == 1 {
			whole = choices[0]
		}
		if patterns = append(patterns, whole); arm.guard == nil {
			unguarded = append(unguarded, whole)
		}
	}
	if f.diags.ErrorCount() == errors && check.RequireExhaustive(f.diags, s.at, unguarded) {
		return patterns, true
	}
	found := f.diags.Since(mark)
	f.breakWith(reasonOf(f.file, found[slices.IndexFunc(found, func(d *source.Diagnostic) bool { return !d.Warning })]))
	return nil, false
}

// noteCovered reports a variant that an earlier arm has taken whole.
func (f *body) noteCovered(p check.Pattern, syntax *pattern, unguarded bool, covered map[int]bool) {
	v, isVariant := p.(check.Variant)
	if !isVariant {
		return
	}
	if covered[v.Index] {
		f.errorf(source.CodeDuplicate, syntax.at, "`%s` already has an arm", syntax.name.text).Hint = "remove this one, or give the earlier one a guard"
	} else if unguarded {
		covered[v.Index] = !slices.ContainsFunc(v.Payload, func(part check.Pattern) bool { _, tests := part.(check.Variant); return tests })
	}
}

type patternNames struct {
	bound map[string]bool
	// matchVariants is whether the `None` of `Some(None)` is the variant. To Ingle's own compiler
	// it is a new variable, so it is the variant only in a match which that compiler rejects.
	matchVariants bool
}

// repeatsVariant reports whether an arm comes after one that Ingle's own compiler takes to cover its variant.
func (s *matchStmt) repeatsVariant() bool {
	covered := map[string]bool{}
	for _, arm := range s.arms {
		p := arm.patterns[0]
		if covered[p.name.text] {
			return true
		}
		covered[p.name.text] = arm.guard == nil && p.hasParts && !slices.ContainsFunc(p.parts, func(part *pattern) bool { return part.hasParts })
	}
	return false
}

// pattern checks p against t, and adds the names that it binds to names.
func (f *body) pattern(p *pattern, t *typ, outermost bool, names *patternNames) check.Pattern {
	bare := !p.hasParts && p.qualifier == nil
	namesVariant := t.kind == kindEnum && t.decl.variantIndex[p.name.text] != nil && startsUpper(p.name.text)
	switch {
	case p.literal != nil:
		v := f.literal(p.literal, t.underlying(), p.at)
		if v.typ == t.underlying() {
			return check.Literal{Type: f.coreOf(t), Value: v.op.(core.Const).Value}
		}
		f.coerce(v, t)
	case bare && p.name.text == "_":
	case t.kind == kindEnum && (outermost || !bare || namesVariant && names.matchVariants):
		return f.variantPattern(p, t, names)
	case bare:
		if namesVariant {
			f.diags.Warnf(source.CodeType, p.at, "inside a pattern, `%s` is a new variable that matches anything", p.name.text).
				Hint = "to test for the variant, bind a name and `match` on that"
		}
		if names.bound[p.name.text] {
			f.errorf(source.CodeDuplicate, p.at, "this pattern binds `%s` twice", p.name.text)
		}
		names.bound[p.name.text] = true
		return check.Bind{Name: p.name.text, Span: p.at, Key: t}
	case t.kind == kindStruct && p.name.text == t.decl.name && !t.decl.table && f.qualifies(p.qualifier, t.decl):
		f.referToType(p.name, t.decl)
		return check.Record{Fields: f.partPatterns(p, t, t.decl.fields, names)}
	default:
		f.errorf(source.CodeType, p.at, "this pattern can't match `%s`", t)
	}
	return check.Wildcard{}
}

// qualifies reports whether a pattern's qualifier, if it has one, names decl or its module.
func (f *body) qualifies(qualifier *ident, decl *namedType) bool {
	switch {
	case qualifier == nil:
		return true
	case qualifier.text == decl.name:
		f.referToType(*qualifier, decl)
		return true
	}
	return f.imports[qualifier.text] != nil && f.imported(*qualifier) == decl.module
}

func startsUpper(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }

func (f *body) variantPattern(p *pattern, t *typ, names *patternNames) check.Pattern {
	v := t.decl.variantIndex[p.name.text]
	if !f.qualifies(p.qualifier, t.decl) {
		f.errorf(source.CodeType, p.at, "this pattern can't match `%s`", t)
		return check.Wildcard{}
	}
	if v == nil {
		hint := f.suggest(p.name.text, maps.Keys(t.decl.variantIndex))
		if hint == "" && !startsUpper(p.name.text) {
			hint = "write `case _` to match all the rest"
		}
		f.errorf(source.CodeUndefined, p.name.at, "`%s` has no variant `%s`", t, p.name.text).Hint = hint
		return check.Wildcard{}
	}
	f.refer(p.name, v.at, v.String)
	return check.Variant{Family: t.decl.family, Index: v.index, Payload: f.partPatterns(p, t, v.fields, names)}
}

func (f *body) partPatterns(p *pattern, t *typ, fields []field, names *patternNames) (parts []check.Pattern) {
	if len(p.parts) != len(fields) {
		f.errorf(source.CodeArity, p.at, "`%s` has %s, but this pattern has %d", p.name.text, counted(len(fields), "field"), len(p.parts)).
			Hint = "give each field a name, or `_`"
		return nil
	}
	for i, part := range p.parts {
		parts = append(parts, f.pattern(part, f.substitute(fields[i].typ, bindingsOf(t)), false, names))
	}
	return parts
}
