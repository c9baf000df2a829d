package ailang

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An effects is the set of effects that some code has. A written row is fixed.
// A lambda's grows, as the effects of what it calls flow into it.
type effects struct {
	names     []string
	fixed     bool
	unwritten bool // it is empty for want of a row
	// generic is set on a row with an effect variable, such as `! {IO, e}`.
	generic bool
	owner   *valueDecl // whose own row it is, if anyone's
	clause  bool       // it is the empty row of a contract
	flows   []flow
}

// A flow says that whatever effects one set has or gains, another has too.
type flow struct {
	to *effects
	at source.Span
	in *valueDecl
}

// fixedEffects is the set that a row, which may be nil, allows.
func fixedEffects(r *row) *effects {
	e := &effects{fixed: true, unwritten: r == nil}
	if r != nil {
		e.names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.names))), isGhostEffect)
		e.generic = slices.ContainsFunc(e.names, isEffectVariable)
	}
	return e
}

// callbackEffects is the effect variable of a parameter whose function type has no row.
const callbackEffects = "_"

// unknownEffects stands for those of a call that we lack. A written row is taken to cover them.
const unknownEffects = "?"

// declared lists the effects other than callbackEffects.
func (e *effects) declared() []string {
	return slices.DeleteFunc(slices.Clone(e.names), func(name string) bool { return name == callbackEffects })
}

// any reports whether there are effects, given whether the callbacks of the code around have some.
func (e *effects) any(inCallbacks bool) bool {
	return len(e.names) > 0 && (inCallbacks || len(e.declared()) > 0)
}

// withRows is t with what row makes for each function type that was written with none.
// It doesn't look inside function types.
func (w *walk) withRows(t *typ, row func() *effects) *typ {
	copies := map[*typ]*typ{}
	var visit func(t *typ) *typ
	visit = func(t *typ) *typ {
		if t = t.resolve(); t.args == nil || copies[t] != nil {
			return cmp.Or(copies[t], t)
		}
		w.enter()
		defer w.leave()
		changed := typ{kind: t.kind, args: slices.Clone(t.args), labels: t.labels, written: t.written, data: t.data}
		copies[t] = t
		switch {
		case t.kind == kindFunc && t.effects.unwritten:
			changed.effects, copies[t] = row(), &changed
		case t.kind != kindFunc && t.kind != kindVar:
			for i, arg := range t.args {
				if changed.args[i] = visit(arg); changed.args[i] != arg.resolve() {
					copies[t] = &changed
				}
			}
		}
		return copies[t]
	}
	return visit(t)
}

// openCallbacks lets the parameters of the function type t take functions with any effects, where
// their types have no row. Those pass for pure in the body, and each caller answers for what it passes.
func (w *walk) openCallbacks(t *typ) {
	for i, param := range t.params() {
		t.args[i] = w.withRows(param, func() *effects {
			t.effects.generic = true
			return &effects{fixed: true, generic: true, names: []string{callbackEffects}}
		})
	}
}

// isGhostEffect reports whether an effect changes nothing in a run, so that no caller need declare it.
func isGhostEffect(name string) bool { return name == "Debug" || name == "Declassify" }

func isEffectVariable(name string) bool {
	return len(name) == 1 && !isCapitalised(name) && name != unknownEffects
}

// insert adds a name, and reports whether it is new.
func (e *effects) insert(name string) bool {
	place, found := slices.BinarySearch(e.names, name)
	if !found {
		e.names = slices.Insert(e.names, place, name)
	}
	return !found
}

// absorb adds the effects of a generic row, other than its variables, and returns e.
func (e *effects) absorb(generic *effects) *effects {
	for _, name := range generic.names {
		if !isEffectVariable(name) {
			e.insert(name)
		}
	}
	return e
}

// flow records that the code at the given span makes the effects of from part of to.
func (c *checker) flow(from, to *effects, at source.Span) {
	if from == to {
		return
	}
	first := flow{to, at, c.decl}
	if !from.fixed {
		from.flows = append(from.flows, first)
	}
	for _, name := range slices.Clone(from.names) {
		for pending := []flow{first}; len(pending) > 0; pending = pending[1:] {
			c.spend(at)
			next := pending[0]
			if !next.to.fixed {
				if next.to.insert(name) {
					pending = append(pending, next.to.flows...)
				}
			} else if _, allowed := slices.BinarySearch(next.to.names, name); !allowed {
				if next.in != c.decl {
					next.at = at
				}
				c.forbiddenEffect(name, next.to, next.at)
			}
		}
	}
}

func (d *valueDecl) ownEffects() *effects {
	if d.typ == nil {
		return nil
	}
	return d.typ.effects
}

func (c *checker) forbiddenEffect(name string, in *effects, at source.Span) {
	switch {
	case name == unknownEffects:
	case name == callbackEffects && in.clause:
		c.decl.specifiesCallbacks = true
	case name == callbackEffects:
		c.decl.hidesEffects = c.decl.hidesEffects || in != c.decl.ownEffects()
	case in.clause:
		c.errorf(source.CodeContract, at, "a specification can't have effects, and this has `%s`", name)
	case in.owner == nil:
		c.errorf(source.CodeEffect, at, "this has the effect `%s`, which the function type expected here doesn't allow", name).
			Hint = "a function type lists its effects, as in `int -> int ! {" + name + "}`"
	case !in.owner.isFunction():
		c.errorf(source.CodeEffect, at, "a top-level `let` can't have effects, and this has `%s`", name).Hint = "make it a function"
	case c.firstTime("effect " + name):
		report := c.errorf
		if name == "Clock" && len(in.declared()) > 0 { // published packages leave it out
			report = c.diags.Warnf
		}
		d := report(source.CodeEffect, at, "this has the effect `%s`, which `%s` doesn't declare", name, in.owner.name.text)
		if d.Hint = "add `! {" + name + "}` after its result type"; in.owner.signature.effects != nil {
			d.Hint = "add `" + name + "` to the effects in its `! {…}`"
		}
	}
}
