package grade

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// harnessName is the name of each function made here. No dialect can spell it.
const harnessName = "(harness)"

// A gap is a clause that doesn't follow from some others.
type gap struct {
	clause *core.Clause
	// input meets the others and not the clause. It is nil if there is just no proof.
	input *fuzz.Input
}

// A comparison holds one function as the author and as the learner wrote it. The
// author's clauses call the learner's functions, which are known to be the same,
// so that the prover can tell that two calls of one agree.
type comparison struct {
	author, answer *program
	theirs, mine   *core.Func
}

func (g *grader) compare(author *program, name string) comparison {
	c := comparison{author: g.fresh(author), answer: g.answer, mine: g.answer.named(name)}
	c.theirs = c.author.named(name)
	kept := g.keptFunctions()
	c.author.redirect(func(f *core.Func) *core.Func {
		if !slices.Contains(kept, g.starter.named(f.Name)) {
			return nil
		}
		return g.answer.named(f.Name)
	})
	return c
}

// gap looks for a clause among claimed, which are to's, that doesn't follow from
// assumed, which are from's. The result counts as one more input if it is asked for.
func (c comparison) gap(from *core.Func, assumed []*core.Clause, to *core.Func, claimed []*core.Clause, withResult bool) *gap {
	claimed = slices.DeleteFunc(slices.Clone(claimed), func(claim *core.Clause) bool {
		return slices.ContainsFunc(assumed, func(known *core.Clause) bool {
			return known.Site.Kind == claim.Site.Kind && sameClause(from, to, known, claim)
		})
	})
	for _, claim := range claimed {
		check, h := shell(to, withResult), shell(from, withResult)
		check.Role, check.Ensures, h.Requires = core.RoleLocal, []*core.Clause{claim}, assumed
		call := &core.Call{Dst: h.NewVar("", core.Unit), Func: check, Span: h.NameSpan}
		for _, param := range h.Params {
			call.Args = append(call.Args, param)
		}
		h.Body.Body = []core.Stmt{call}
		// A fault in the assumed clauses is no concern here: only the call is.
		for _, o := range verifyAlone(h, c.author, c.answer).Obligations {
			switch {
			case o.Place.Call != call, o.Status == verify.Proved, o.Status == verify.Vacuous:
			case o.Counterexample != nil:
				return &gap{claim, &o.Counterexample.Input}
			default:
				return &gap{clause: claim}
			}
		}
	}
	return nil
}

// shell is a function with no body, no result and f's variables, so that it can hold f's clauses.
func shell(f *core.Func, resultIsParameter bool) *core.Func {
	h := &core.Func{
		Name: harnessName, Role: core.RoleDeclared, NameSpan: f.NameSpan, Span: f.Span, HasContract: true,
		Params: slices.Clone(f.Params), Vars: slices.Clone(f.Vars), Body: &core.Block{},
	}
	if resultIsParameter {
		h.Params = append(h.Params, f.Result)
	}
	h.Result = h.NewVar("", core.Unit)
	return h
}

// narrowing looks for an input that the author's requires allows and the learner's doesn't.
func (c comparison) narrowing(advice string) *Finding {
	found := c.gap(c.theirs, c.theirs.Requires, c.mine, c.mine.Requires, false)
	if found == nil {
		return nil
	}
	p, span := c.answer, found.clause.Site.Span
	if found.input == nil {
		return p.at(span, "`%s` isn't proved to allow every input that `%s` has to handle.%s", p.Excerpt(span), c.mine.Name, advice)
	}
	call := p.spell(c.mine, *found.input)
	return p.at(span, "Your requires `%s` shuts out `%s`, which has to be handled.%s", p.Excerpt(span), call, advice).on(call)
}

func (g *grader) checkAdmits(name string) *Finding {
	return g.compare(g.solution, name).narrowing("")
}

func (g *grader) checkRequiresKept(before, after *core.Func) *Finding {
	c := g.compare(g.starter, before.Name)
	if found := c.narrowing(" " + g.whatToChange()); found != nil {
		return found
	}
	if found := c.gap(after, after.Requires, c.theirs, c.theirs.Requires, false); found != nil {
		return g.lost(after, "requires", found.clause, "")
	}
	return nil
}

func (g *grader) checkEnsuresKept(before, after *core.Func) *Finding {
	c, assumed := g.compare(g.starter, before.Name), after.Ensures
	if !g.answer.changesArguments(after) {
		assumed = slices.Concat(after.Requires, after.Ensures)
	}
	found := c.gap(after, assumed, c.theirs, c.theirs.Ensures, true)
	if found == nil {
		return nil
	}
	example := ""
	if n := len(after.Params); found.input != nil && len(after.Ensures) > 0 && after.Result.Type.Kind != core.KindUnit {
		call := g.answer.spell(after, fuzz.Input{Args: found.input.Args[:n]})
		example = fmt.Sprintf(" Yours would let `%s` return `%s`.", call, g.answer.Show(after.Result.Type, found.input.Args[n]))
	}
	return g.lost(after, "ensures", found.clause, example)
}

// lost reports a clause of the starter that f's contract doesn't amount to.
func (g *grader) lost(f *core.Func, keyword string, clause *core.Clause, example string) *Finding {
	p, span := g.answer, clause.Site.Span
	for _, mine := range slices.Concat(f.Requires, f.Ensures) {
		if mine.Site.Kind == clause.Site.Kind && p.compact(mine.Site.Span) == g.starter.compact(span) {
			return p.at(mine.Site.Span, "A name in `%s` no longer means what it did.%s %s", p.Excerpt(mine.Site.Span), example, g.whatToChange())
		}
	}
	return p.at(f.NameSpan, "`%s` has to keep its %s `%s`.%s %s", f.Name, keyword, g.starter.Excerpt(span), example, g.whatToChange())
}
