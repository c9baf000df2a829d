package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// keepEntryObjects notes the object in each parameter that the body may point elsewhere, since its invariant must still hold.
func (f *function) keepEntryObjects() {
	f.entry = map[*local]*core.Var{}
	for _, p := range f.params {
		if f.decl.assigned[p.Name] && !p.InOut && len(f.classesWithInvariants(p.Type)) > 0 {
			f.entry[p] = f.b.Copy(p.Var)
		}
	}
}

// invariantsOf gives the clauses which say that a value of type t meets its class's invariants. subject applies a test to that value.
func (f *function) invariantsOf(t *core.Type, kind core.SiteKind, what string, subject func(meets func(core.Operand) core.Operand) core.Operand) (clauses []*core.Clause) {
	if f.decl.unwritten {
		return nil
	}
	for _, k := range f.classesWithInvariants(t) {
		if k.definedWith(f.decl) {
			continue
		}
		for _, c := range k.decl.invariants {
			c.message, f.HasContract = what+" must meet the invariant of `"+k.decl.name.text+"`", true
			clauses = append(clauses, f.claim(c, kind, func() core.Operand {
				return subject(func(x core.Operand) core.Operand { return f.meets(x, k, c) })
			}))
		}
	}
	return clauses
}

// classesWithInvariants lists those that a value of type t may belong to.
func (f *function) classesWithInvariants(t *core.Type) (found []*class) {
	if isOption(t) {
		t = payloadOf(t, core.Some)
	}
	for _, member := range f.familyOf(t) {
		for _, k := range slices.Backward(member.lineage) {
			if len(k.decl.invariants) > 0 && !slices.Contains(found, k) {
				found = append(found, k)
			}
		}
	}
	return found
}

// meets is whether x, if it is a k, meets one of k's invariants.
func (f *function) meets(x core.Operand, k *class, c clause) core.Operand {
	return f.whenA(x, k, core.Bool, func(object core.Operand) core.Operand {
		var holds core.Operand
		f.inClass(k, &local{Var: f.variableOf(object), isParam: true}, func() { holds = f.condition(c.condition) })
		return holds
	}, func() core.Operand { return core.True })
}

// checkInvariants reports the errors in k's invariants, whether or not any function has them.
func (k *class) checkInvariants() {
	f := newFunction(k.setting, &funcDecl{}, 0)
	for _, c := range k.decl.invariants {
		f.claim(c, core.SiteRequires, func() core.Operand { return f.meets(f.b.Temp(k.typ), k, c) })
	}
}

// definedWith reports whether k's invariants may call a function, which therefore can't require them.
func (k *class) definedWith(decl *funcDecl) bool {
	if k.invariantNames == nil {
		k.invariantNames = map[string]bool{}
		for pending := slices.Clone(k.decl.usage.mentions); len(pending) > 0; pending = pending[1:] {
			for _, part := range pending[0].parts() {
				if k.invariantNames[part.text] {
					continue
				}
				k.invariantNames[part.text], k.invariantNames[getterPrefix+part.text] = true, true
				for _, g := range slices.Concat(k.functions[part.text], k.methodsNamed(part.text), k.methodsNamed(getterPrefix+part.text)) {
					pending = append(pending, g.decl.mentions...)
				}
			}
		}
	}
	return k.invariantNames[decl.name.text]
}
