package ingle

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A place is a local, or a field or element of another place.
type place struct {
	root   *local
	parent *place // nil for the local itself
	typ    *typ
	field  int
	index  core.Operand // set for an element
	at     source.Span
}

func placeOf(l *local, at source.Span) *place { return &place{root: l, typ: l.typ, at: at} }

// into is the place one step inside p, or nil if p is.
func (p *place) into(t *typ, field int, index core.Operand, at source.Span) *place {
	if p == nil {
		return nil
	}
	return &place{p.root, p, t, field, index, at}
}

// path lists the steps from the local to p.
func (p *place) path() (steps []*place) {
	for ; p.parent != nil; p = p.parent {
		steps = append(steps, p)
	}
	slices.Reverse(steps)
	return steps
}

// A version tells whether a local was changed by the code lowered between two moments.
type version struct{ writes, assignments int }

func (v val) version() version {
	if v.place == nil {
		return version{}
	}
	return version{v.place.root.writes, len(v.place.root.assigned)}
}

func indexSite(at source.Span) *core.Site {
	return &core.Site{Kind: core.SiteIndex, Span: at, Code: "index_out_of_bounds", Message: "array index out of bounds"}
}

func (f *body) index(array, i core.Operand, at source.Span) core.Operand {
	if f.builtin {
		return f.b.Index(array, i, "", nowhere)
	}
	dst := f.b.Temp(array.TypeOf().Elem)
	f.b.Emit(&core.Assign{Dst: dst, Op: core.OpIndex, Args: []core.Operand{array, i}, Site: indexSite(at), Span: at})
	return dst
}

// load reads what p holds now.
func (f *body) load(p *place) core.Operand {
	x := core.Operand(p.root.v)
	for _, step := range p.path() {
		if step.index != nil {
			x = f.index(x, step.index, step.at)
		} else {
			x = f.b.Field(x, step.field, step.at)
		}
	}
	return x
}

// store writes x to p. With no span, p is known to be there and its indexes go unchecked.
func (f *body) store(p *place, x core.Operand, at source.Span) {
	p.root.writes++
	if p.parent == nil {
		f.b.Move(p.root.v, x, at)
		return
	}
	s := &core.Store{Var: p.root.v, Value: x, Span: at}
	for _, step := range p.path() {
		lowered := core.Step{Field: step.field, Index: step.index}
		if step.index != nil && !at.IsZero() {
			lowered.Site = indexSite(step.at)
		}
		s.Path = append(s.Path, lowered)
	}
	f.b.Emit(s)
}

// frozen is p with copies of its indexes, which later assignments can't move.
func (f *body) frozen(p *place) *place {
	copied := placeOf(p.root, p.at)
	for _, step := range p.path() {
		index := step.index
		if index != nil {
			index = f.b.Copy(index)
		}
		copied = copied.into(step.typ, step.field, index, step.at)
	}
	return copied
}

// target is the place that an assignment writes to, or nil after an error. It
// evaluates the indexes and reads nothing else: a read would share the parts
// on the way, and the write would have to copy them.
func (f *body) target(e expr) *place {
	head, suffixes := unparen(e), []*suffix(nil)
	for c, ok := head.(*chain); ok; c, ok = head.(*chain) {
		head, suffixes = unparen(c.head), slices.Concat(c.suffixes, suffixes)
	}
	name, named := head.(*ident)
	if !named || f.findLocal(name.text) == nil || slices.ContainsFunc(suffixes, func(s *suffix) bool { return s.kind != suffixField && s.kind != suffixIndex }) {
		f.notAPlace(e, named && len(suffixes) == 0)
		return nil
	}
	p := placeOf(f.useLocal(*name), name.at)
	for _, s := range suffixes {
		if p.typ == tForeign { // we hold nothing of it, so the write goes to no variable of ours
			f.chain(&chain{node{e.span()}, head, suffixes}, call{want: tUnknown})
			return placeOf(&local{typ: tForeign, v: f.b.Temp(tForeign.core), origin: fromVar}, e.span())
		}
		if s.kind == suffixIndex {
			i := f.expect(s.from, tInt)
			p = p.into(f.elementType(p.typ, s.at), 0, i.op, s.at)
		} else {
			field, t := f.fieldOf(p.typ, s.name)
			p = p.into(t, field, nil, s.at)
		}
	}
	if p.typ == tBad || !f.writable(p, "assign to") {
		return nil
	}
	return p
}

func (f *body) notAPlace(e expr, isName bool) {
	if name, ok := e.(*ident); ok && name.text == "_" {
		f.errorf(source.CodeImmutable, e.span(), "can't assign to `_`").Hint = "write `let _ = ...` to drop a value"
	} else if f.expr(e, tBad).typ == tBad && f.broken != "" {
		return
	} else if isName {
		f.errorf(source.CodeImmutable, e.span(), "can't assign to `%s`, which is not a variable", f.file.Excerpt(e.span())).Hint = "declare a variable with `var`"
	} else {
		f.errorf(source.CodeImmutable, e.span(), "only a variable, or a field or element of one, can be assigned to")
	}
}

var immutability = map[origin]struct{ what, hint string }{
	fromLet:        {"was declared with `let`", "declare it with `var`"},
	fromParam:      {"is a read-only parameter", "mark the parameter `mut`, or copy it to a `var`"},
	fromLoop:       {"is a loop variable", "copy it to a `var`, or write to the array by index"},
	fromPattern:    {"is bound by a pattern", "copy it to a `var`"},
	fromQuantifier: {"is bound by a quantifier", ""},
	fromCapture:    {"is captured by a lambda", "a lambda has its own copy; return the new value instead"},
}

// writable reports whether p may be changed. verb says how, for the error.
func (f *body) writable(p *place, verb string) bool {
	name := f.file.Excerpt(p.at)
	if f.clause != "" {
		f.errorf(source.CodeContract, p.at, "`%s` can't %s `%s`", f.clause, verb, name).Hint = "a clause only looks at values; change a `.clone()` if you must"
		return false
	}
	if f.inHint && !p.root.ghost {
		f.errorf(source.CodeContract, p.at, "a specification comment can't %s `%s`, which the program can see", verb, name).
			Hint = "it may change only a ghost variable, declared with `//@ var`"
		return false
	}
	if why, fixed := immutability[p.root.origin]; fixed {
		f.errorf(source.CodeImmutable, p.at, "can't %s `%s`: `%s` %s", verb, name, p.root.name, why.what).Hint = why.hint
		return false
	}
	for around := p.parent; around != nil; around = around.parent {
		if t := around.typ; t.kind == kindSlice || t.kind == kindStruct && t.decl.syntax.shared {
			f.errorf(source.CodeImmutable, p.at, "can't %s `%s`: a `%s` is read-only", verb, name, t).Hint = "make a changed copy instead"
			return false
		}
	}
	f.writes++
	return true
}

// fieldOf finds a field of t. Its type is tBad if there is none.
func (f *body) fieldOf(t *typ, name ident) (int, *typ) {
	if t == tBad {
		return 0, tBad
	}
	var hint string
	if t.kind == kindStruct {
		if i, found := t.decl.fieldIndex[name.text]; found && t.decl.table {
			f.errorf(source.CodeUnsupported, name.at, "reaching into a `%s` through `%s` is not supported", t.decl.name, name.text).Hint = "use its methods"
			return 0, tBad
		} else if found {
			fieldType := f.substitute(t.decl.fields[i].typ, bindingsOf(t))
			f.refer(name, t.decl.fields[i].at, fieldType.String)
			return i, fieldType
		}
		hint = f.suggest(name.text, maps.Keys(t.decl.fieldIndex))
	}
	if t.decl != nil && t.decl.methods[name.text] != nil || nativeMethods[t.kind][name.text] != nil {
		hint = "it is a method: call it as `." + name.text + "()`"
	} else if t.kind == kindEnum {
		hint = "take an enum apart with `match`"
	}
	f.errorf(source.CodeUndefined, name.at, "`%s` has no field `%s`", t, name.text).Hint = hint
	return 0, tBad
}

func (f *body) elementType(t *typ, at source.Span) *typ {
	if t.isSequence() {
		return t.elem()
	}
	if t != tBad {
		diagnostic := f.errorf(source.CodeType, at, "`%s` can't be indexed", t)
		if t == tString {
			diagnostic.Hint = "index its `.chars()` or `.bytes()`"
		}
	}
	return tBad
}

// overlap reports whether one of two places may lie inside the other. They do
// just when the indexes in each of the returned pairs are equal.
func overlap(p, q *place) (pairs [][2]core.Operand, possible bool) {
	if p.root != q.root {
		return nil, false
	}
	ps, qs := p.path(), q.path()
	for i := range min(len(ps), len(qs)) {
		a, b := ps[i], qs[i]
		_, aFixed := a.index.(core.Const)
		_, bFixed := b.index.(core.Const)
		switch {
		case a.field != b.field || aFixed && bFixed && a.index != b.index:
			return nil, false
		case a.index != b.index:
			pairs = append(pairs, [2]core.Operand{a.index, b.index})
		}
	}
	return pairs, true
}
