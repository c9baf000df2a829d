package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// specState is what the code being lowered may do, as part of a specification.
type specState struct {
	contract    core.SiteKind // the kind of clause being lowered, if any
	pure        int           // how many clauses, quantifiers and ghost statements are open
	readsGhosts bool
	sawGhost    bool // whether the present clause names a ghost, which makes it a hint
	inGhost     bool // in a ghost statement
	old         oldMode
	sawItem     bool                 // whether the present `old` names an element of a collection
	entry       map[*local]*core.Var // the objects that parameters held on entry
}

type oldMode uint8

const (
	outsideOld oldMode = iota
	insideOld
	// besideOld takes the old value of each name by itself, and computes with those now.
	besideOld
)

// specification runs lower as part of a clause of the given kind, and reports whether it names a ghost.
func (f *function) specification(kind core.SiteKind, lower func()) (namesGhost bool) {
	outer := f.specState
	f.contract, f.pure, f.readsGhosts, f.sawGhost = kind, f.pure+1, true, false
	f.scopes.Push()
	lower()
	f.scopes.Pop()
	namesGhost, f.specState = f.sawGhost, outer
	return namesGhost
}

// claim makes a clause of the condition that lower computes.
func (f *function) claim(c clause, kind core.SiteKind, lower func() core.Operand) *core.Clause {
	made := &core.Clause{Site: &core.Site{Kind: kind, Span: c.condition.at(), Keyword: c.keyword, Message: c.message}}
	made.Hint = f.specification(kind, func() { made.Expr = f.b.Expr(lower) }) || c.marked
	return made
}

func (f *function) clause(c clause, kind core.SiteKind) *core.Clause {
	return f.claim(c, kind, func() core.Operand {
		f.declareSizes()
		if subject, refined := f.scopes.Lookup(c.subject); refined {
			f.scopes.Declare("#", subject)
		}
		if kind == core.SiteEnsures {
			return f.onReturn(func() core.Operand { return f.condition(c.condition) })
		}
		return f.condition(c.condition)
	})
}

// onReturn computes a condition with `result` in scope. A function that gives back an exception has promised nothing.
func (f *function) onReturn(lower func() core.Operand) core.Operand {
	with := func(result *core.Var) core.Operand {
		if f.decl.kind == kindConstructor && !f.initialises {
			f.self = &local{Var: result}
		}
		if f.returns != core.Unit {
			f.scopes.Declare("result", &local{Var: result})
		}
		return lower()
	}
	if !f.catching {
		return with(f.Result)
	}
	return f.b.OrElse(f.b.Is(f.Result, core.Err), func() core.Operand { return with(f.b.Payload(f.Result, core.Ok, 0)) })
}

func (f *function) preconditions() {
	for _, p := range f.allParams() {
		what := "`" + p.Name + "`"
		f.Requires = slices.Concat(f.Requires, f.invariantsOf(p.Type, core.SiteRequires, what, p.passes), f.refined(p.refinements, core.SiteRequires, what, p.passes), f.sizeClauses(p))
	}
	f.withContract(func(decl *funcDecl) {
		for _, c := range decl.requires {
			f.Requires = append(f.Requires, f.clause(c, core.SiteRequires))
		}
	})
	f.Measure = f.measure(f.decl.measure)
	f.EntryUses = f.uses(false)
}

// postconditions follow the body, which tells which parameters are assigned.
func (f *function) postconditions() {
	f.ExitUses = f.uses(true)
	f.withContract(func(decl *funcDecl) {
		for _, c := range decl.ensures {
			f.Ensures = append(f.Ensures, f.clause(c, core.SiteEnsures))
		}
	})
	result := func(meets func(core.Operand) core.Operand) core.Operand {
		return f.onReturn(func() core.Operand {
			if result, found := f.scopes.Lookup("result"); found {
				return meets(result.Var)
			}
			return core.True
		})
	}
	f.Ensures = slices.Concat(f.Ensures, f.invariantsOf(f.returns, core.SiteEnsures, "the result", result), f.refined(f.promises, core.SiteEnsures, "the result", result))
	for _, p := range f.allParams() {
		if !p.InOut && !holdsReference(p.Type) {
			continue
		}
		kept := f.invariantsOf(p.Type, core.SiteEnsures, "`"+p.Name+"`", func(meets func(core.Operand) core.Operand) core.Operand {
			return f.onReturn(func() core.Operand {
				if onEntry := f.entry[p]; onEntry != nil {
					return meets(onEntry)
				}
				return meets(p.Var)
			})
		})
		if p.InOut {
			f.Ensures = append(f.Ensures, kept...)
		} else {
			f.ifItStores = append(f.ifItStores, kept...)
		}
	}
}

func (f *function) allParams() []*local {
	if f.takesThis() && !f.initialises {
		return append([]*local{f.self}, f.params...)
	}
	return f.params
}

// withContract runs lower on the declaration whose clauses are f's: its own or, if it
// has none, that of the interface's or abstract method that it implements.
func (f *function) withContract(lower func(*funcDecl)) {
	model := f.implemented()
	if model == nil || len(f.decl.requires)+len(f.decl.ensures) > 0 {
		lower(f.decl)
		return
	}
	f.HasContract = true
	f.scopes.Push()
	for i, p := range model.decl.params {
		f.scopes.Declare(p.name.text, f.params[i])
	}
	lower(model.decl)
	f.scopes.Pop()
}

func (f *function) assertion(c *clause) {
	made := f.clause(*c, core.SiteAssert)
	check := func() {
		f.emit(made.Code)
		f.b.Check(made.Value, made.Site)
	}
	if made.Hint && !f.inGhost {
		f.b.Hint(check)
	} else {
		check()
	}
}

func (f *function) measure(m *measure) *core.Measure {
	if m == nil {
		return nil
	}
	parts := make([]func() core.Operand, len(m.parts))
	for i, e := range m.parts {
		parts[i] = func() core.Operand {
			x := f.value(e, nil)
			if f.isCollection(x.TypeOf()) {
				x = f.length(x, e.at())
			}
			if t := x.TypeOf(); !poisoned(x) && !isInteger(t) && t != str && (t.Cell || f.classOf[t] == nil || t.Transparent) {
				return f.fail(withHint(problemf(source.CodeType, e.at(), "a measure can't be %s", typeName(t)), "use an integer, or a string, collection or record, whose size falls"))
			}
			return x
		}
	}
	var made *core.Measure
	f.specification(core.SiteTermination, func() { made = f.b.Measure(m.keyword, m.span, parts...) })
	made.Hint = m.marked
	return made
}

// loopHints gives a loop its written invariants and measure.
func (f *function) loopHints(head *loopHead, loop *core.Loop) {
	for _, c := range head.invariants {
		loop.Invariants = append(loop.Invariants, f.clause(c, core.SiteInvariant))
	}
	loop.Measure = f.measure(head.measure)
}

// uses lowers those among the clauses that are taken on return, or those taken on entry.
func (f *function) uses(onReturn bool) (made []*core.Use) {
	for _, u := range f.decl.uses {
		if u.onReturn != onReturn || onReturn && f.catching {
			continue
		}
		f.scopes.Push()
		if onReturn && f.returns != core.Unit {
			f.scopes.Declare("result", &local{Var: f.Result})
		}
		if use := f.use(u); use != nil {
			made = append(made, use)
		}
		f.scopes.Pop()
	}
	return made
}

// use lowers the call, and keeps what computes its arguments. It is nil after an error.
func (f *function) use(u *use) *core.Use {
	var code []core.Stmt
	var result core.Operand
	f.specification(core.SiteAssert, func() { code = f.b.Code(func() { result = f.expr(u.call, core.Unit) }) })
	if poisoned(result) {
		return nil
	}
	if len(code) > 0 {
		if call, isCall := code[len(code)-1].(*core.Call); isCall && call.Func != nil && call.Func.Role != core.RoleLibrary {
			return &core.Use{Code: code[:len(code)-1], Func: call.Func, Args: call.Args, Span: u.call.span}
		}
	}
	f.fail(withHint(problemf(source.CodeContract, u.call.span, "`%s` is no lemma", u.call.target.text), "a lemma is a function of the program, with a contract and no effects"))
	return nil
}

// ghostStatement lowers a statement in a comment, which nothing may jump out of.
func (f *function) ghostStatement(s stmt) {
	spec, flow := f.specState, f.flow
	f.inGhost, f.readsGhosts, f.pure, f.loop = true, true, f.pure+1, nil
	f.b.Hint(func() { f.statement(s) })
	f.specState, f.flow = spec, flow
}

// nameGhost checks a use of a ghost variable or a specification function.
func (f *function) nameGhost(n name) bool {
	if f.sawGhost = true; !f.readsGhosts {
		f.fail(withHint(problemf(source.CodeContract, n.span, "`%s` is declared in a specification comment, so only specifications can use it", n.text),
			"drop the `//@` from its declaration, or add one here"))
	}
	return f.readsGhosts
}

func (f *function) permutation(o *operation) core.Operand {
	var lists [2]core.Operand
	for i, e := range o.operands {
		lists[i] = f.sequence(f.value(e, nil), e.at())
	}
	switch x, y := lists[0], lists[1]; {
	case poisoned(x, y):
		return poison
	case x.TypeOf().Elem != y.TypeOf().Elem:
		return f.failf(source.CodeType, o.span, "`permutation` can't compare elements of %s and %s", typeName(x.TypeOf().Elem), typeName(y.TypeOf().Elem))
	case holdsFunction(x.TypeOf()):
		return f.failf(source.CodeType, o.span, "functions can't be compared")
	default:
		return f.b.Op(core.OpPermutation, core.Bool, o.span, x, y)
	}
}
