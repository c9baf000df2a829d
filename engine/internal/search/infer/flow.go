package infer

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A flow says how the loops of a function pass values on to each other.
type flow struct {
	b       *logic.Builder
	parents map[*vcgen.Loop]*vcgen.Loop
	states  map[term]carried
	steps   map[*vcgen.Loop][]stepper
	sizes   map[term]term // the length of the array whose elements a sequence is
	apart   map[term]term // false, for each equation between arrays that the function requires to differ
}

// A carried is a part of the state of some loop.
type carried struct {
	vcgen.Change
	loop *vcgen.Loop
}

// A stepper is a number or a length that each turn changes by the same step.
type stepper struct {
	now, entry term
	step       num.Int
}

func newFlow(c *prove.Conditions) *flow {
	f := &flow{b: c.Builder, parents: map[*vcgen.Loop]*vcgen.Loop{}, states: map[term]carried{}, steps: map[*vcgen.Loop][]stepper{}}
	f.sizes, f.apart = map[term]term{}, Apart(c)
	var open []*vcgen.Loop
	for _, loop := range c.Loops {
		for i, leaf := range loop.Context {
			if i > 0 && leaf.Name == "" && leaf.Term.Op == logic.OpApp && leaf.Term.IsInt() && loop.Context[i-1].Term.Op == logic.OpLoad {
				f.sizes[loop.Context[i-1].Term] = leaf.Term
			}
		}
		open = slices.DeleteFunc(open, func(outer *vcgen.Loop) bool { return outer.Back == nil || outer.Back.Facts <= loop.Entry.Facts })
		if len(open) > 0 {
			f.parents[loop] = open[len(open)-1]
		}
		open = append(open, loop)
		for _, change := range loop.State {
			f.states[change.Term] = carried{change, loop}
		}
		for _, q := range stateOf(c.VC, loop) {
			if !q.Quantity {
				continue
			}
			if step, constant := f.b.Sub(f.unwrapped(q.Next), q.Head).Const(); constant && !step.IsZero() {
				f.steps[loop] = append(f.steps[loop], stepper{q.Head, f.unwrapped(q.Entry), step})
			}
		}
		// Of counters that move in step, a variable reads better than a length.
		slices.SortStableFunc(f.steps[loop], func(x, y stepper) int { return len(x.now.Args) - len(y.now.Args) })
	}
	return f
}

// Apart maps to false each equation between arrays that the function requires to differ. Claims are stated with those put in.
func Apart(c *prove.Conditions) map[term]term {
	apart := map[term]term{}
	for _, claim := range required(c) {
		if equation := atomOf(claim); equation != claim && equation.Op == logic.OpEq && equation.Args[0].Sort == logic.Ref {
			apart[equation] = c.Builder.Bool(false)
		}
	}
	return apart
}

func (f *flow) steppers(loop *vcgen.Loop) []stepper { return f.steps[loop] }

func (f *flow) isStepper(loop *vcgen.Loop, t term) bool {
	return slices.ContainsFunc(f.steps[loop], func(s stepper) bool { return s.now == t })
}

// unwrapped is t as it is where nothing wraps around, which a position doesn't.
func (f *flow) unwrapped(t term) term {
	with := map[term]term{}
	walk([]term{t}, func(part term) {
		if comparesWithWidth(part) && part.Closed() {
			with[part] = f.b.Bool(part.Args[0].K.Sign() >= 0)
		}
	})
	if len(with) == 0 {
		return t
	}
	return f.b.Substitute([]term{t}, with)[0]
}

// atTurn restates t for the start of the turn with a given number.
func (f *flow) atTurn(loop *vcgen.Loop, t, turn term) term {
	with := map[term]term{}
	for _, s := range f.steps[loop] {
		with[s.now] = f.b.Add(s.entry, f.b.Scale(s.step, turn))
	}
	return f.b.Substitute([]term{t}, with)[0]
}

// conds lists the conditions under which a loop goes round again.
func (f *flow) conds(loop *vcgen.Loop) []term {
	if loop.Back == nil {
		return nil
	}
	return conjuncts(loop.Back.Path.Conds(loop.Entry.Path))
}

// test is the first comparison of positions that keeps a loop going, or nil.
func (f *flow) test(loop *vcgen.Loop) term {
	for _, cond := range f.conds(loop) {
		if isComparison(atomOf(cond)) && cond.Born() == loop.Born && !comparesWithWidth(atomOf(cond)) && !readsElement(cond) {
			return cond
		}
	}
	return nil
}

func atomOf(literal term) term {
	if literal.Op == logic.OpNot {
		return literal.Args[0]
	}
	return literal
}

// limit is the value of a counter at which a loop's test fails, or nil if that isn't fixed.
func (f *flow) limit(loop *vcgen.Loop) term {
	test := f.test(loop)
	if test == nil {
		return nil
	}
	form := f.unwrapped(atomOf(test).Args[0])
	for _, s := range f.steps[loop] {
		for _, edge := range []term{f.b.Sub(s.now, form), f.b.Add(s.now, form)} {
			switch {
			case edge.Born() >= loop.Born:
			case test.Op == logic.OpNonNeg:
				return f.b.Add(edge, f.b.Int(int64(s.step.Sign())))
			default:
				return edge
			}
		}
	}
	return nil
}

// origin is the sequence that t was made from, by writes and loops.
func (f *flow) origin(t term) term {
	for {
		switch state, isState := f.states[t]; {
		case isState:
			t = state.Entry
		case t.Op == logic.OpUpdate || t.Op == logic.OpConcat:
			t = t.Args[0]
		case t.Op == logic.OpIte:
			t = t.Args[2]
		default:
			return t
		}
	}
}

// length is that of a list as the program knows it: if no loop adds to it, the length that it began with.
func (f *flow) length(t term) term {
	origin, grows := f.origin(t), false
	f.cone([]term{t}, func(part term) { grows = grows || part.Op == logic.OpConcat && f.origin(part) == origin })
	if grows || origin.IsEmpty() {
		return f.b.Length(t)
	}
	return cmp.Or(f.sizes[origin], f.b.Length(origin))
}

// required lists the conjuncts of the function's requires.
func required(c *prove.Conditions) (claims []term) {
	c.EachFact(0, len(c.Facts), func(fact *vcgen.Fact) {
		if fact.Source.Kind == vcgen.FromRequires {
			claims = append(claims, fact.Claim)
		}
	})
	return conjuncts(claims)
}

// cone visits some terms and what they are computed from, through the loops whose state they mention. It lists those loops.
func (f *flow) cone(roots []term, visit func(term)) (loops []*vcgen.Loop) {
	const mostLoops = 24
	seen := map[term]bool{}
	for len(roots) > 0 && len(loops) < mostLoops {
		var more []term
		walk(roots, func(t term) {
			if seen[t] {
				return
			}
			seen[t] = true
			visit(t)
			if state, isState := f.states[t]; isState {
				if more = append(more, state.Entry, state.Next); !slices.Contains(loops, state.loop) {
					loops, more = append(loops, state.loop), append(more, f.conds(state.loop)...)
				}
			}
		})
		roots = more
	}
	return loops
}

func readsElement(t term) bool {
	return logic.Any(t, func(part term) bool { return part.Op == logic.OpAt })
}

// reads lists the elements that t reads outside its quantifiers.
func reads(terms ...term) (found []term) {
	walk(terms, func(t term) {
		if t.Op == logic.OpAt && t.Closed() {
			found = append(found, t)
		}
	})
	return found
}
