package grade

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// checkLocks looks for a change to anything that isn't the learner's to change.
func (g *grader) checkLocks() *Finding {
	kept := g.keptFunctions()
	var code, clauses []probe
	for _, before := range kept {
		after := g.answer.named(before.Name)
		if after == nil {
			return &Finding{Message: "`" + before.Name + "` is missing. It has to stay, under that name."}
		}
		code = append(code, func() *Finding { return g.checkCode(before, after) })
		clauses = append(clauses, func() *Finding { return g.checkClauses(before, after) })
	}
	// Contracts are compared last, since that takes what they call to be unchanged.
	return worst(append(code, clauses...)...)
}

// keptFunctions lists the starter's functions that an answer must still have:
// the graded ones, and whatever their contracts and locked bodies lead to.
func (g *grader) keptFunctions() []*core.Func {
	var code []core.Stmt
	for _, name := range g.graded {
		f := g.starter.named(name)
		code = append(code, clauseCode(f.Requires, f.Ensures)...)
		if !g.mayRewrite(f) {
			code = append(code, f.Body)
		}
		for _, v := range append([]*core.Var{f.Result}, f.Params...) {
			v.Type.Contains(func(t *core.Type) bool {
				code = append(code, &core.Call{Func: t.Refinement})
				return false
			})
		}
	}
	used := reach(code, g.mayRewrite)
	return slices.DeleteFunc(slices.Clone(g.starter.declared), func(f *core.Func) bool {
		return !slices.Contains(g.graded, f.Name) && !slices.Contains(used, f) && (g.Kind != Contract || !g.isOpen(f))
	})
}

func (g *grader) mayRewrite(f *core.Func) bool { return g.Kind == Fix && !g.proofOnly && g.isOpen(f) }

func (g *grader) checkCode(before, after *core.Func) *Finding {
	p := g.answer
	switch {
	case !sameSignature(before, after):
		return p.at(after.NameSpan, "The parameters or result of `%s` have changed, or a type that they use has. Put them back.", after.Name)
	case g.mayRewrite(before):
		return g.checkRewrite(before, after)
	case !sameBody(before, after):
		if found := g.unmarkedAssertion(before, after); found != nil {
			return found
		}
		return p.at(after.NameSpan, "The body of `%s` has changed, or a name that it uses now means something else. %s", after.Name, g.whatToChange())
	}
	return nil
}

// checkRewrite looks for the ways in which a body can undo a contract from inside.
func (g *grader) checkRewrite(before, after *core.Func) *Finding {
	p, solved := g.answer, g.solution.named(after.Name)
	if takesArray(after) && arrayWrite(solved) == nil {
		if store := arrayWrite(after); store != nil {
			return p.at(store.Span, "This may write to an array that `%s` was given, and the contract is about what the caller passed. Leave it as it is.", after.Name)
		}
	}
	return g.checkAssertions(before, after)
}

func takesArray(f *core.Func) bool {
	return slices.ContainsFunc(f.Params, func(param *core.Var) bool {
		return param.Type.Contains(func(t *core.Type) bool { return t.Kind == core.KindArray })
	})
}

// arrayWrite finds a write, in f or under it, to an array that the writer may not have made itself.
func arrayWrite(f *core.Func) (found *core.Store) {
	for _, writer := range append(reach([]core.Stmt{f.Body}, nil), f) {
		writer.Walk(func(s core.Stmt) {
			if store, ok := s.(*core.Store); ok && store.ThroughArray() && (len(store.Path) > 1 || !holdsNewArray(writer, store.Var)) {
				found = store
			}
		})
	}
	return found
}

// holdsNewArray reports whether every value that v gets is an array that f has made.
func holdsNewArray(f *core.Func, v *core.Var) bool {
	made := true
	for sources, i := []*core.Var{v}, 0; made && i < len(sources); i++ {
		made = !slices.Contains(f.Params, sources[i])
		f.Walk(func(s core.Stmt) {
			if !slices.Contains(core.Writes(s), sources[i]) {
				return
			}
			assign, ok := s.(*core.Assign)
			made = made && ok && (assign.Op == core.OpFill || assign.Op == core.OpMakeSeq || assign.Op == core.OpMove)
			if made && assign.Op == core.OpMove {
				if from, ok := assign.Args[0].(*core.Var); ok && !slices.Contains(sources, from) {
					sources = append(sources, from)
				}
			}
		})
	}
	return made
}

// compact is a span's text without its blanks.
func (p *program) compact(span source.Span) string {
	return strings.Join(strings.Fields(p.Excerpt(span)), "")
}

func (g *grader) checkClauses(before, after *core.Func) *Finding {
	if g.Kind == Contract && g.isOpen(before) {
		return g.checkNotCircular(after)
	}
	if g.Kind == Prove {
		if found := g.checkNothingAssumed(before, after); found != nil {
			return found
		}
	}
	// Most contracts are untouched, and to ask about one is to compile both programs again.
	if !before.HasContract || sameContract(before, after) {
		return nil
	}
	return worst(
		func() *Finding { return g.checkInputs(g.starter, before.Name, " "+g.whatToChange()) },
		func() *Finding { return g.checkEnsuresKept(before.Name) })
}

func sameContract(f, g *core.Func) bool {
	same := func(a, b *core.Clause) bool { return sameClause(f, g, a, b) }
	return slices.EqualFunc(f.Requires, g.Requires, same) && slices.EqualFunc(f.Ensures, g.Ensures, same)
}

// checkNotCircular refuses a contract that leans on the code that it is meant to judge.
func (g *grader) checkNotCircular(f *core.Func) *Finding {
	for _, clause := range slices.Concat(f.Requires, f.Ensures) {
		if readsLocal(f, clause) {
			return g.answer.at(clause.Site.Span, "`%s` uses a variable of the body, so it compares the code with the code. Say what the result must be in other terms.",
				g.answer.Excerpt(clause.Site.Span))
		}
		if slices.ContainsFunc(reach(clause.Code, nil), func(used *core.Func) bool { return g.isOpen(used) && used.Name == f.Name }) {
			return g.answer.at(clause.Site.Span, "`%s` leads to a call of `%s` itself, so it compares the code with the code. Say what the result must be in other terms.",
				g.answer.Excerpt(clause.Site.Span), f.Name)
		}
	}
	return nil
}
