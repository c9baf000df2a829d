package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An effects is the set of effects that some code has. A written row is fixed.
// A lambda's grows, as the effects of what it calls flow into it.
type effects struct {
	names []string
	fixed bool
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
	e := &effects{fixed: true}
	if r != nil {
		e.names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.names))), isGhostEffect)
		e.generic = slices.ContainsFunc(e.names, isEffectVariable)
	}
	return e
}

// callbackEffects is the effect variable of a parameter whose function type has no row.
const callbackEffects = "_"

// declared lists the effects other than callbackEffects.
func (e *effects) declared() []string {
	return slices.DeleteFunc(slices.Clone(e.names), func(name string) bool { return name == callbackEffects })
}

// any reports whether there are effects, given whether the callbacks of the code around have some.
func (e *effects) any(inCallbacks bool) bool {
	return len(e.names) > 0 && (inCallbacks || len(e.declared()) > 0)
}

// openCallbacks lets the functions in a parameter's type t have any effects if
// written gives them no row, and reports whether there is one. They pass for
// pure in the body, and each caller answers for what it passes.
func openCallbacks(written *typeExpr, t *typ) (found bool) {
	type part struct {
		written *typeExpr
		t       *typ
	}
	for pending := []part{{written, t}}; len(pending) > 0; pending = pending[1:] {
		switch written, t := pending[0].written, pending[0].t; {
		case written == nil || len(written.args) != len(t.args):
		case written.kind == kindFunc && t.kind == kindFunc:
			if written.effects == nil {
				t.effects.generic, t.effects.names, found = true, []string{callbackEffects}, true
			}
		case written.kind == kindRecord && t.kind == kindRecord:
			for i, label := range written.labels {
				pending = append(pending, part{written.args[i], t.field(label.text)})
			}
		case written.kind == t.kind && (t.kind != kindData || t.data.name == written.name.text):
			for i, arg := range written.args {
				pending = append(pending, part{arg, t.args[i]})
			}
		}
	}
	return found
}

// isGhostEffect reports whether an effect changes nothing in a run, so that no caller need declare it.
func isGhostEffect(name string) bool { return name == "Debug" || name == "Declassify" }

func isEffectVariable(name string) bool { return len(name) == 1 && !isCapitalised(name) }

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
