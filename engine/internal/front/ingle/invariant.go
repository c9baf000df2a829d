package ingle

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A struct's invariant is short for a clause on each function that takes, changes
// or returns the struct. The functions that the invariant itself calls go without:
// checking it would never end, and they must be able to see a value that breaks it.

// An impliedClause is an invariant, as a clause of one function.
type impliedClause struct {
	of     *core.Func
	decl   *funcDecl
	clause *core.Clause
}

// invariantScope is where the invariants of t mean what they should of the value v.
func (c *compiler) invariantScope(t *typ, b *core.Builder, v *core.Var) *body {
	x := t.decl.module.newContext(t.decl.syntax.name.at)
	for i, param := range t.decl.params {
		x.typeNames[param.name] = t.args[i]
	}
	x.typeNames["Self"] = t
	f := &body{context: x, b: b, returns: tBool}
	f.scopes.Declare("self", &local{name: "self", typ: t, v: v, origin: fromParam})
	return f
}

// checkInvariants finds the errors in those of a struct, whether or not a function has them.
func (c *compiler) checkInvariants(t *namedType) {
	if t.broken != "" || len(t.syntax.invariants) == 0 {
		return
	}
	scratch := core.NewFunc(t.name, core.RoleLocal, core.Bool)
	f := c.invariantScope(t.self, core.NewBuilder(scratch), scratch.NewParam("self", c.coreOf(t.self)))
	f.dry = true
	f.conditions(t.syntax.invariants, "invariant")
	t.badInvariant = f.broken
}

// invariantsOf lowers the invariants of v's type as clauses of the given kind.
func (f *body) invariantsOf(name string, t *typ, v *core.Var, kind string) (clauses []*core.Clause) {
	if t.kind != kindStruct || len(t.decl.syntax.invariants) == 0 {
		return nil
	}
	f.b.Func.HasContract = true
	if !f.usableFrom(t.decl.module, t.decl.name, t.decl.badInvariant) || f.dry {
		return nil
	}
	inner := f.invariantScope(t, f.b, v)
	inner.concrete, inner.names = len(t.args) > 0, nil
	for _, c := range t.decl.syntax.invariants {
		lowered := inner.condition(c, kind)
		lowered.Site.Message = fmt.Sprintf("the invariant of `%s` must hold of `%s`", t.decl.name, name)
		clauses = append(clauses, lowered)
		f.implied[t.decl] = append(f.implied[t.decl], impliedClause{f.b.Func, f.decl, lowered})
	}
	f.usableFrom(t.decl.module, t.decl.name, inner.broken)
	f.workAt(f.decl.name.at)
	return clauses
}

// exemptHelpers takes a struct's invariants off the functions that they call.
func exemptHelpers(clauses []impliedClause) {
	helpers := calledFrom(clauses)
	for _, implied := range clauses {
		if f := implied.of; helpers[f.NameSpan] {
			isIt := func(c *core.Clause) bool { return c == implied.clause }
			f.Requires, f.Ensures = slices.DeleteFunc(f.Requires, isIt), slices.DeleteFunc(f.Ensures, isIt)
			f.HasContract = implied.decl.hasContract || len(f.Requires)+len(f.Ensures) > 0
		}
	}
}

// calledFrom is the set of declarations that the clauses lead to, by the spans of their names.
func calledFrom(clauses []impliedClause) map[source.Span]bool {
	var queue []*core.Func
	for _, implied := range clauses {
		core.Walk(implied.clause.Code, func(s core.Stmt) { queue = append(queue, referenceOf(s)) })
	}
	seen, names := map[*core.Func]bool{nil: true}, map[source.Span]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !seen[f] {
			if seen[f], names[f.NameSpan] = true, true; f.Broken == "" {
				queue = append(queue, f.References()...)
			}
		}
	}
	return names
}
