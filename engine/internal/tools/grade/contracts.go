package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
)

// A pair holds one function as the author and as the learner wrote it, each compiled afresh.
type pair struct {
	author, answer *program
	theirs, mine   *core.Func
}

func (g *grader) separate(author *program, name string) pair {
	c := pair{author: g.fresh(author), answer: g.fresh(g.answer)}
	c.theirs, c.mine = c.author.named(name), c.answer.named(name)
	return c
}

// pair also has the two programs share each function that is the same in both,
// so that the prover can tell that two calls of it agree.
func (g *grader) pair(author *program, name string) pair {
	c := g.separate(author, name)
	twins := map[*core.Func]*core.Func{}
	for _, theirs := range c.author.Program.Funcs {
		for _, mine := range c.answer.Program.Funcs {
			if theirs != c.theirs && theirs.Name == mine.Name && theirs.Role == mine.Role && sameThroughout(theirs, mine) {
				twins[theirs] = mine
				break
			}
		}
	}
	c.author.redirect(func(f *core.Func) *core.Func { return twins[f] })
	return c
}

// A gap is a clause that doesn't follow from some others.
type gap struct {
	clause *core.Clause
	// args meet the others and not the clause. They are nil if there is just no proof.
	args []value.Value
}

// unsaid lists the clauses of to that aren't, word for word, among those of from.
func unsaid(from *core.Func, said []*core.Clause, to *core.Func, claims []*core.Clause) []*core.Clause {
	return slices.DeleteFunc(slices.Clone(claims), func(claim *core.Clause) bool {
		return slices.ContainsFunc(said, func(known *core.Clause) bool { return sameClause(from, to, known, claim) })
	})
}

// gapIn asks whether the call that q ends with can fail on one of the claims. A fault elsewhere in q is no concern here.
func (c pair) gapIn(q *core.Func, call *core.Call, claims []*core.Clause) *gap {
	failure, proved := ask(q, c.author, c.answer).settle(func(place core.Place) bool { return place.Call == call })
	if proved {
		return nil
	}
	if failure == nil {
		return &gap{clause: claims[0]}
	}
	frames := failure.Outcome.Stop.Frames
	at := failure.Outcome.Stop.Span
	if len(frames) > 1 {
		at = frames[len(frames)-2].Span
	}
	i := slices.IndexFunc(claims, func(claim *core.Clause) bool {
		return claim.Site == failure.Outcome.Stop.Site || claim.Site.Span.Start <= at.Start && at.End <= claim.Site.Span.End
	})
	return &gap{claims[max(i, 0)], append([]value.Value{}, failure.Input.Args...)}
}

// requiresGap looks for an input that from allows and to doesn't.
func (c pair) requiresGap(from, to *core.Func) *gap {
	claims := unsaid(from, from.Requires, to, to.Requires)
	if len(claims) == 0 {
		return nil
	}
	q, check := shell(from, core.RoleDeclared), shell(to, core.RoleLocal)
	q.Requires, check.Ensures = from.Requires, asCode(claims)
	var call *core.Call
	b := core.NewBuilder(q)
	b.Body(func() { call = callWithCopies(b, check, q.Params) })
	return c.gapIn(q, call, claims)
}

// asCode copies clauses so that they count even if they were written in comments.
func asCode(clauses []*core.Clause) (copies []*core.Clause) {
	for _, clause := range clauses {
		site := clause.Site
		if site.Kind != core.SiteEnsures {
			site = &core.Site{Kind: core.SiteEnsures, Span: site.Span}
		}
		copies = append(copies, &core.Clause{Expr: clause.Expr, Site: site})
	}
	return copies
}

// outcomes lists what a call of f hands back: its result, and the parameters that it may change.
func outcomes(f *core.Func) []*core.Var {
	return slices.DeleteFunc(append([]*core.Var{f.Result}, f.Params...), func(v *core.Var) bool {
		return v.Type.Kind == core.KindUnit || v != f.Result && !v.InOut
	})
}

// puppet is f with a body that hands back whatever it is told to: it takes its outcomes after its parameters.
func puppet(f *core.Func, ensures []*core.Clause) *core.Func {
	p := shell(f, core.RoleLocal)
	p.Result, p.Ensures = f.Result, asCode(ensures)
	b := core.NewBuilder(p)
	b.Body(func() {
		for _, v := range outcomes(f) {
			b.Move(v, p.NewParam("", v.Type), f.NameSpan)
		}
	})
	return p
}

// readsLocal reports whether a clause speaks of a variable of f's body, and so means nothing without that body.
func readsLocal(f *core.Func, clause *core.Clause) bool {
	inClause, inBody := flow.Assigned(&core.Block{Body: clause.Code}), flow.Assigned(f.Body)
	return slices.ContainsFunc(flow.Read(&core.Fact{Expr: clause.Expr}), func(v *core.Var) bool {
		return v != f.Result && !slices.Contains(f.Params, v) && !slices.Contains(inClause, v) && slices.Contains(inBody, v)
	})
}

func standalone(f *core.Func, clauses []*core.Clause) []*core.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(clause *core.Clause) bool { return readsLocal(f, clause) })
}

// ensuresGap looks for a valid input, followed by outcomes, that the learner's ensures accepts and the author's doesn't.
func (c pair) ensuresGap() *gap {
	claims := standalone(c.theirs, unsaid(c.mine, c.mine.Ensures, c.theirs, c.theirs.Ensures))
	if len(claims) == 0 {
		return nil
	}
	// A run that is cut short in a requires makes its input invalid. So this turns each clause into an assumption.
	accepted := puppet(c.mine, standalone(c.mine, c.mine.Ensures))
	for _, clause := range accepted.Ensures {
		b := core.NewBuilder(accepted)
		stop := b.Code(func() {
			b.Emit(&core.Overflow{Cond: b.Op(core.OpNot, core.Bool, clause.Site.Span, clause.Value), Span: clause.Site.Span})
		})
		clause.Expr = core.Expr{Code: slices.Concat(clause.Code, stop), Value: core.True}
	}
	q := shell(c.mine, core.RoleDeclared)
	q.Requires = c.mine.Requires
	for _, v := range outcomes(c.mine) {
		q.NewParam("returned "+v.Name, v.Type)
	}
	requireReturn(q, accepted)
	var call *core.Call
	b := core.NewBuilder(q)
	b.Body(func() { call = callWithCopies(b, puppet(c.theirs, claims), q.Params) })
	return c.gapIn(q, call, claims)
}

// letsThrough describes the input and outcomes of an ensuresGap, as in "`f(1)` return `2`".
func (p *program) letsThrough(f *core.Func, args []value.Value) (call, text string) {
	call = p.spell(f, fuzz.Input{Args: args[:len(f.Params)]})
	var parts []string
	for i, v := range outcomes(f) {
		shown := p.Show(v.Type, args[len(f.Params)+i])
		if v == f.Result {
			parts = append(parts, "return `"+shown+"`")
		} else {
			parts = append(parts, fmt.Sprintf("leave `%s` as `%s`", v.Name, shown))
		}
	}
	if parts == nil {
		parts = []string{"pass"}
	}
	return call, "`" + call + "` " + strings.Join(parts, " and ")
}

// checkInputs asks that the learner's requires allow just the inputs that the author's does.
func (g *grader) checkInputs(author *program, name, advice string) *Finding {
	p, f := g.answer, g.answer.named(name)
	c := g.pair(author, name)
	narrow := c.requiresGap(c.theirs, c.mine)
	if narrow != nil && narrow.args != nil {
		call, span := p.spell(f, fuzz.Input{Args: narrow.args}), narrow.clause.Site.Span
		return p.at(span, "Your requires `%s` shuts out `%s`, which has to be handled.%s", p.Excerpt(span), call, advice).on(call)
	}
	wide := c.requiresGap(c.mine, c.theirs)
	switch {
	case wide != nil && wide.args != nil && g.Kind == Contract:
		call := p.spell(f, fuzz.Input{Args: wide.args})
		return p.at(f.NameSpan, "Your contract allows `%s`, which has to be turned away by a requires.", call).on(call)
	case wide != nil && wide.args != nil:
		return g.lost(f, "requires", wide.clause, "")
	case narrow == nil && wide == nil:
		return nil
	case g.Kind == Contract:
		return p.at(f.NameSpan, "No input was found that `%s` is wrong to allow or turn away, though that isn't proved.", name).as(Passed)
	case narrow != nil:
		span := narrow.clause.Site.Span
		return p.at(span, "`%s` isn't proved to allow every input that `%s` has to handle, so it may assume what was to be shown.%s", p.Excerpt(span), name, advice)
	}
	return g.lost(f, "requires", wide.clause, "").as(Unproved)
}

func (g *grader) checkAdmits(name string) *Finding { return g.checkInputs(g.solution, name, "") }

// checkPromises asks that the learner's ensures say all that the solution's does.
func (g *grader) checkPromises(name string) *Finding {
	p, f := g.answer, g.answer.named(name)
	found := g.pair(g.solution, name).ensuresGap()
	switch {
	case found == nil:
		return nil
	case found.args == nil:
		return p.at(f.NameSpan, "No wrong result was found that your contract lets through, though that isn't proved.").as(Passed)
	}
	call, text := p.letsThrough(f, found.args)
	return p.at(f.NameSpan, "Your contract would let %s, which is wrong.", text).on(call)
}

func (g *grader) checkEnsuresKept(name string) *Finding {
	f := g.answer.named(name)
	found := g.pair(g.starter, name).ensuresGap()
	switch {
	case found == nil:
		return nil
	case found.args == nil:
		return g.lost(f, "ensures", found.clause, " What you have isn't proved to say as much.").as(Unproved)
	case len(f.Ensures) == 0:
		return g.lost(f, "ensures", found.clause, "")
	}
	_, text := g.answer.letsThrough(f, found.args)
	return g.lost(f, "ensures", found.clause, " Yours would let "+text+".")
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
