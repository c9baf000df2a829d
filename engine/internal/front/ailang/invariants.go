package ailang

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A type's invariant is short for a requires on each parameter that is declared
// with that type, and an ensures on each such result.

// An invariantUse applies an invariant to a parameter, or to the result.
type invariantUse struct {
	of       *valueDecl
	position int // in the arguments of the function's type
	typeArgs []*typ
}

// declareInvariant makes a type's invariant a function of `self`, whose requires it is.
func (m *module) declareInvariant(named *namedType) {
	t := named.decl
	if t.invariants == nil && t.brokenInvariant == "" {
		return
	}
	self := &typeExpr{kind: kindData, name: ident{text: t.name.text}}
	for _, param := range t.params {
		self.args = append(self.args, &typeExpr{kind: kindData, name: ident{text: param.text}})
	}
	named.invariant = &valueDecl{
		name: ident{"the invariant of " + t.name.text, t.name.span}, span: t.span, broken: t.brokenInvariant, typeParams: t.params,
		signature: &signature{params: []*param{{name: ident{text: "self"}, annotation: self}}},
		clauses:   t.invariants, body: &literal{value: core.UnitValue}, hasContract: true,
	}
	m.invariants = append(m.invariants, named.invariant)
}

// findInvariants lists those that the written types of a function's signature have.
func (c *checker) findInvariants() {
	d := c.decl
	if isMadeUp(d.name.text) && d.test == notTest {
		return
	}
	written := make([]*typeExpr, 0, len(d.typ.args))
	for _, param := range d.signature.params {
		written = append(written, param.annotation)
	}
	for position, t := range append(written, d.signature.result) {
		for ; t != nil && t.named != nil && t.named.decl != nil && t.named.typ.kind != kindInvalid; t = t.named.decl.alias {
			if invariant := t.named.invariant; invariant != nil {
				d.invariants, d.needs = append(d.invariants, invariantUse{of: invariant, position: position}), append(d.needs, invariant)
			}
		}
	}
}

// attachInvariants completes the uses of invariants, once all that they name is known.
// A function that an invariant calls goes without it, or each would wait on the other.
func (m *module) attachInvariants() {
	callees := map[*valueDecl]map[*valueDecl]bool{}
	for _, invariant := range m.invariants {
		reached := map[*valueDecl]bool{}
		for pending := []*valueDecl{invariant}; len(pending) > 0; pending = pending[1:] {
			for _, d := range pending[0].needs {
				if !reached[d] && d.module == m {
					reached[d], pending = true, append(pending, d)
				}
			}
		}
		callees[invariant] = reached
	}
	for _, d := range slices.Concat(m.tree.values, m.tree.tests) {
		d.invariants = slices.DeleteFunc(d.invariants, func(use invariantUse) bool { return callees[use.of][d] })
		for i := range d.invariants {
			d.hasContract = true
			d.checker.run(func() { d.checker.instantiateInvariant(&d.invariants[i]) })
		}
	}
}

func (c *checker) instantiateInvariant(use *invariantUse) {
	if use.of.broken != "" {
		c.breakWith(c.dependsOnDecl(use.of))
		return
	}
	w := c.walkAt(c.decl.name.span)
	var t *typ
	t, use.typeArgs = w.instantiate(use.of.scheme, &effects{})
	c.fit(c.decl.name.span, t.args[0], c.decl.typ.args[use.position])
}
