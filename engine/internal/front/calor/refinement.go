package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A named refinement is its base type, with a condition on each parameter, result or local that is declared with it.

// resolvePlace is resolve for one of those, and also gives the refinements that the name stands for.
func (f *function) resolvePlace(e *typeExpr, resolve func(*typeExpr) *core.Type) (t *core.Type, refinements []*typeDecl) {
	_, bare, _ := cutLast(e.text)
	if _, isBuiltIn := builtInGenerics[bare]; f.types[bare] == nil && (isBuiltIn || scalarNamed(e.text) != nil) || f.typeArgs[e.text] != nil {
		return resolve(e), nil
	}
	declared, _ := f.findType(e.name)
	switch {
	case declared == nil || declared.refinement == nil:
		return resolve(e), nil
	case declared.resolving || f.refining == source.MaxNesting:
		return f.failf(source.CodeType, e.span, "`%s` is defined by itself, or through more than the limit of %d others", e.text, source.MaxNesting).TypeOf(), nil
	}
	base := *declared.refinement.base
	if e.args != nil { // as in SizedList<i32>
		base.args = e.args
	}
	declared.resolving, f.refining = true, f.refining+1
	f.inSetting(setting{unit: declared.unit, typeArgs: f.typeArgs}, nil, func() { t, refinements = f.resolvePlace(&base, resolve) })
	declared.resolving, f.refining = false, f.refining-1
	if t == invalid {
		return t, nil
	}
	return t, append(refinements, declared)
}

// refined gives the clauses which say that a value meets some refinements. subject applies a test to that value.
func (f *function) refined(refinements []*typeDecl, kind core.SiteKind, what string, subject func(meets func(core.Operand) core.Operand) core.Operand) (clauses []*core.Clause) {
	for _, t := range refinements {
		if t.refinement.predicate.condition == nil {
			continue
		}
		c := t.refinement.predicate
		c.message, f.HasContract = what+" must be a `"+t.name.text+"`", true
		clauses = append(clauses, f.claim(c, kind, func() core.Operand {
			return subject(func(x core.Operand) (holds core.Operand) {
				if t.refinement.size.text != "" {
					x = f.length(x, c.span)
				}
				f.inSetting(setting{unit: t.unit}, nil, func() {
					f.scopes.Declare("#", &local{Var: f.variableOf(x), isParam: true})
					holds = f.condition(c.condition)
				})
				return holds
			})
		}))
	}
	return clauses
}

// checkRefinements follows an assignment to a variable.
func (f *function) checkRefinements(l *local, at source.Span) {
	for _, c := range f.refined(l.refinements, core.SiteAssert, "`"+l.Name+"`", l.passes) {
		c.Site.Span = at
		f.emit(c.Code)
		f.b.Check(c.Value, c.Site)
	}
}

func (l *local) passes(test func(core.Operand) core.Operand) core.Operand { return test(l.Var) }

// sizeClauses says that the parameter which an indexed type names is the length of p.
func (f *function) sizeClauses(p *local) (clauses []*core.Clause) {
	for _, t := range p.refinements {
		size, isParam := f.scopes.Lookup(t.refinement.size.text)
		if !isParam {
			continue
		}
		c := clause{keyword: t.refinement.predicate.keyword, condition: &t.refinement.size, message: "`" + size.Name + "` must be the length of `" + p.Name + "`"}
		f.HasContract = true
		clauses = append(clauses, f.claim(c, core.SiteRequires, func() core.Operand { return f.compare("==", size.Var, f.length(p.Var, p.at), size.at) }))
	}
	return clauses
}

// declareSizes lets a clause name the size of an indexed type that no parameter gives.
func (f *function) declareSizes() {
	for _, p := range f.params {
		for _, t := range p.refinements {
			if _, taken := f.scopes.Lookup(t.refinement.size.text); !taken && t.refinement.size.text != "" {
				f.scopes.Declare(t.refinement.size.text, &local{Var: f.variableOf(f.length(p.Var, p.at))})
			}
		}
	}
}
