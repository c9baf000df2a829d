package vcgen

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A formula is what pure code computes, over unbounded integers, as a term with no facts beside it.
// Where the code would fail, the term means nothing; the path says where that is.

// formulaWork bounds the statements of callees that one formula writes out.
const formulaWork = 20_000

// Formals are unknowns that stand for the keys and the results of any call of one function.
type Formals struct{ Keys, Results []Leaf }

// Terms lists the terms of leaves.
func Terms(leaves []Leaf) []term {
	terms := make([]term, len(leaves))
	for i, leaf := range leaves {
		terms[i] = leaf.Term
	}
	return terms
}

// FormalsOf gives the formals of f, which are the same every time.
func (g *Generator) FormalsOf(f *core.Func) *Formals {
	if g.formals[f] != nil {
		return g.formals[f]
	}
	formals := &Formals{}
	into := func(list *[]Leaf) func(*core.Type, string) term {
		return func(t *core.Type, name string) term {
			*list = append(*list, Leaf{name, t, g.Unknown(name, g.SortOf(t))})
			return g.unboxed(t, (*list)[len(*list)-1].Term)
		}
	}
	for _, v := range slices.Concat(f.Params, f.Captures) {
		if holdsElements(v.Type) {
			into(&formals.Keys)(core.SeqOf(v.Type.Elem), v.Name)
		} else {
			g.assemble(v.Type, v.Name, into(&formals.Keys))
		}
	}
	g.assemble(f.Result.Type, "result", into(&formals.Results))
	g.formals[f] = formals
	return formals
}

// CanBeTotal reports whether f is a function of its keys, all of whose values it can be given.
func (p *Program) CanBeTotal(f *core.Func) bool {
	return p.isPure(f) && p.readsOnlyKeys(f) && !slices.ContainsFunc(slices.Concat(f.Params, f.Captures), func(v *core.Var) bool {
		return v.InOut || v.Type.Contains(func(t *core.Type) bool { return t.Abstract != nil || t.Refinement != nil })
	})
}

// inRanges is whether conditions with the given ranges describe a call of f. With any of them, an array parameter has a real array's length.
func (x *executor) inRanges(f *core.Func, args []term, ranges Ranges) term {
	params, conds := leavesOf(f.Params, args), []term{}
	if ranges == Fitted {
		conds = append(conds, x.Fits(params...))
	}
	for _, param := range params {
		if param.Type.Kind == core.KindArray {
			conds = append(conds, x.b.Le(x.length(param.Type, param.Term), x.b.Const(MaxLen(param.Type))))
		}
	}
	return x.b.And(conds...)
}

// writeOut gives the present frame its result: by its body, unless that repeats, and otherwise by its symbol.
func (x *executor) writeOut() {
	callee, f := x.frame, x.frame.fn
	if !x.Repeats(f) && callee.depth < maxCallDepth && x.followed <= max(formulaWork, 2*x.plan.Work) {
		x.block(f.Body)
		return
	}
	keys, origin := x.keys(f, callee.entry), x.now(callGap(f), callee.span)
	result := x.namedResult(callee, keys)
	if x.forgetBody(origin); result == nil || !x.Repeats(f) {
		result = x.arbitrary(f.Result.Type, f.Name+"(…)", origin, false)
	}
	if x.set(f.Result, result); x.defining && x.sameGroup(f, x.vc.Func) {
		call := Call{Point: x.here(), Func: f, Keys: keys, Span: callee.span}
		if x.plan.Ranges == Fitted {
			call.Fits = x.inRanges(f, callee.entry, Fitted)
		}
		x.vc.Unseen = append(x.vc.Unseen, call)
	}
}

// claim is what the contract of f says of a call, as two formulas.
func (x *executor) claim(f *core.Func, args []term, ranges Ranges) (requires, ensures term) {
	caller := x.frame
	x.frame = x.enter(&core.Call{}, f, args)
	defer func() { x.frame = caller }()
	requires = x.b.And(x.inRanges(f, args, ranges), x.conjunction(f.Requires))
	return requires, x.wherever(true, func() term {
		if x.writeOut(); x.dead {
			return nil
		}
		return x.conjunction(f.Ensures)
	})
}

// conjunction is whether some clauses hold. Of a requires it says too that it gets through, and an ensures says nothing otherwise.
func (x *executor) conjunction(clauses []*core.Clause) term {
	all := make([]term, len(clauses))
	for i, clause := range clauses {
		all[i] = x.wherever(clause.Site.Kind == core.SiteEnsures, func() term { return x.eval(clause.Expr) })
	}
	return x.b.And(all...)
}

// wherever is the condition that evaluate gives wherever that gets through, and otherwise elsewhere.
func (x *executor) wherever(otherwise bool, evaluate func() term) term {
	path, result := x.path, x.b.Bool(otherwise)
	x.aside(x.b.Bool(true), func() {
		if value := evaluate(); !x.dead {
			result = x.b.Ite(x.since(path), value, result)
		}
	})
	return result
}

// generic runs build in formula mode, with the formals of f as its inputs. It reports whether that was possible.
func (g *Generator) generic(f *core.Func, ranges Ranges, build func(x *executor, inputs []term)) bool {
	return g.CanBeTotal(f) && g.Builder.Within(maxWork, func() {
		x := g.newExecutor(f, Plan{Ranges: ranges}, func(*core.Func) Summary { return Summary{} })
		x.formula, x.unbounded, x.vc.Keys = true, true, Terms(g.FormalsOf(f).Keys)
		keys, inputs := x.vc.Keys, []term{}
		next := func(t *core.Type, _ string) (key term) {
			key, keys = keys[0], keys[1:]
			return x.unboxed(t, key)
		}
		for _, v := range slices.Concat(f.Params, f.Captures) {
			if holdsElements(v.Type) {
				inputs = append(inputs, x.allocate(v.Type, next(v.Type, "")))
			} else {
				inputs = append(inputs, x.assemble(v.Type, "", next))
			}
		}
		if ranges == Fitted {
			x.path = x.path.and(x.inRanges(f, inputs, Fitted))
			x.stated = x.stated.Given(x.path.Conds(nil)...)
		}
		build(x, inputs)
	})
}

// Closure is claim for all values of unknowns. It is nil if claim mentions any other unknown that belongs to a moment.
func (g *Generator) Closure(unknowns []term, claim term) (closed term) {
	g.Builder.Within(maxWork, func() { closed = g.Builder.Forall(unknowns, claim) })
	if closed == nil || logic.Any(closed, func(t term) bool { return t.Op == logic.OpApp && t.Symbol.Born > 0 }) {
		return nil
	}
	return closed
}

// A Definition is the equation of a pure function, over its formals. It may be
// taken as an axiom on any domain that each of its Calls stays in, and is smaller.
type Definition struct {
	Func        *core.Func
	Call        term // the function's symbol, at its formals
	Equation    term // that Call is Body, where Guard holds
	Guard, Body term
	Requires    term   // a likely domain
	Calls       []Call // of its own recursive group
}

// Definition writes out the definition of f, or is nil if f has none.
func (g *Generator) Definition(f *core.Func, ranges Ranges) *Definition {
	key := definitionKey{f, ranges}
	if _, done := g.definitions[key]; !done {
		g.definitions[key] = g.define(f, ranges)
	}
	if g.definitions[key] == nil {
		return nil
	}
	d := *g.definitions[key]
	d.Calls = slices.Clone(d.Calls)
	return &d
}

type definitionKey struct {
	f      *core.Func
	ranges Ranges
}

func (g *Generator) define(f *core.Func, ranges Ranges) (d *Definition) {
	// A call that a function value makes would be no edge of the recursion.
	if g.layoutOf(f).loops && f.Unfolding == nil || slices.ContainsFunc(g.Graph.Groups[g.Graph.GroupOf(f)], func(member *core.Func) bool {
		return slices.ContainsFunc(g.layoutOf(member).makes, func(made *core.Func) bool { return g.sameGroup(made, f) })
	}) {
		return nil
	}
	g.generic(f, ranges, func(x *executor, inputs []term) {
		x.frame.begin(inputs, x.heaps)
		named, requires := x.namedResult(x.frame, x.vc.Keys), x.conjunction(f.Requires)
		x.defining = true
		if x.block(cmp.Or(f.Unfolding, f.Body)); !x.dead {
			guard, body := x.path.Term(x.b), x.get(f.Result)
			d = &Definition{f, x.b.Box(named), x.b.Implies(guard, x.b.Same(named, body)), guard, x.b.Box(body), requires, x.vc.Unseen}
		}
	})
	return d
}

// Lemma is what the contract of f says for all arguments, which is true if f is total on the given ranges. It may be nil.
func (g *Generator) Lemma(f *core.Func, ranges Ranges) (lemma term) {
	g.generic(f, ranges, func(x *executor, inputs []term) {
		requires, ensures := x.claim(f, inputs, Unbounded)
		lemma = g.Closure(x.vc.Keys, x.b.Implies(x.b.And(x.path.Term(x.b), requires), ensures))
	})
	return lemma
}

// Application says that calling the function value for f is calling f. It is nil if f
// has effects, or if its type could let it be applied to itself, and so to recur unseen.
func (g *Generator) Application(f *core.Func) (law, call, body term) {
	if g.closures[f] == nil {
		return nil, nil, nil
	}
	t := g.sorts.types[g.closures[f].Sort]
	if t.Contains(isShared) || allowsSelfApplication(t) {
		return nil, nil, nil
	}
	g.generic(f, Unbounded, func(x *executor, inputs []term) {
		args, captures := inputs[:len(f.Params)], inputs[len(f.Params):]
		applied := x.application(t, x.closure(t, f, captures), args)
		holds := x.wherever(true, func() term {
			if result, _ := x.invoke(&core.Call{}, f, captures, args); result != nil {
				body = x.b.Box(result)
				return x.b.Same(applied, result)
			}
			return nil
		})
		law, call = g.Closure(x.vc.Keys, holds), x.b.Box(applied)
	})
	return law, call, body
}
