package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/prove"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// maxMeasures bounds the length of a lexicographic measure.
const maxMeasures = 5

// A transition is one way to go round again: a loop's back edge, or a recursive call.
type transition struct {
	from, to      *core.Func
	question      *prove.Question
	before, after []*logic.Term  // each candidate measure, on either side
	examples      []*logic.Model // of cases that no measure has dealt with yet
}

// LoopEnds reports whether it is proved that loop can't go round for ever.
func LoopEnds(p *prove.Prover, vc *vcgen.VC, loop *vcgen.Loop) bool {
	if loop.Ends || loop.Back == nil {
		return true
	}
	with := map[*logic.Term]*logic.Term{}
	var quantities []*logic.Term
	for _, change := range loop.State {
		with[change.Head] = change.Next
		switch {
		case change.Quantity:
			quantities = append(quantities, change.Head)
		case !change.Head.IsBool() && len(change.Head.Args) == 0:
			quantities = append(quantities, vc.Space.Named("size", change.Head))
		}
	}
	measures := candidates(vc, loopScope(vc, loop), loop.Measure, quantities)
	// A measure that falls at each position separately may still rise at some other.
	measures = slices.DeleteFunc(measures, func(m *logic.Term) bool { return mentions(m, loop.Positions...) })
	edge := &transition{question: p.At(vc, *loop.Back), before: measures, after: vc.Builder.Substitute(measures, with)}
	return rank(vc.Builder, []*transition{edge})
}

// A Domain is a condition on a call's arguments.
type Domain func(args []symbolic.Value) *logic.Term

// Domains lists those on which a recursion often ends though it doesn't everywhere: an
// argument that counts down isn't negative, or one that counts up hasn't passed another.
func Domains(b *logic.Builder, args []symbolic.Value) []Domain {
	const most = 4
	at := func(args []symbolic.Value, i int) *logic.Term { return symbolic.Quantities(symbolic.Record(args))[i] }
	count := min(len(symbolic.Quantities(symbolic.Record(args))), most)
	var domains []Domain
	for i := range count {
		domains = append(domains, func(args []symbolic.Value) *logic.Term { return b.Ge(at(args, i), b.Int(0)) })
	}
	for i := range count {
		for j := range count {
			if i != j {
				domains = append(domains, func(args []symbolic.Value) *logic.Term { return b.Le(at(args, i), at(args, j)) })
			}
		}
	}
	return domains
}

// RecursionEnds reports whether it is proved that the functions of vcs can't
// call each other for ever, starting anywhere in the domain if it isn't nil.
// The VCs must share a builder, and follow none of those calls.
func RecursionEnds(p *prove.Prover, vcs []*vcgen.VC, domain Domain) bool {
	b := vcs[0].Builder
	measures := recursionMeasures(vcs)
	var edges []*transition
	for from, vc := range vcs {
		for _, call := range vc.Unseen {
			to := slices.IndexFunc(vcs, func(callee *vcgen.VC) bool { return callee.Func == call.Func })
			if to < 0 {
				continue
			}
			question := p.At(vc, call.Point)
			if domain != nil {
				if question.Assume(domain(vc.Params)); question.Ask(b.Not(domain(call.Args))).Certify() == nil {
					return false
				}
			}
			with := map[*logic.Term]*logic.Term{}
			args := argumentLeaves(vc, call.Func, call.Args)
			for i, param := range argumentLeaves(vcs[to], call.Func, vcs[to].Params) {
				with[param.Term] = args[i].Term
			}
			edges = append(edges, &transition{
				from: vc.Func, to: call.Func, question: question,
				before: measures[from], after: b.Substitute(measures[to], with),
			})
		}
	}
	return rank(b, edges)
}

func argumentLeaves(vc *vcgen.VC, f *core.Func, args []symbolic.Value) []symbolic.Leaf {
	var leaves []symbolic.Leaf
	for i, param := range f.Params {
		leaves = symbolic.Leaves(leaves, args[i])
		for _, size := range vcgen.Sizes(vc.Space, param.Type, args[i]) {
			leaves = append(leaves, symbolic.Leaf{Term: size, Quantity: true})
		}
	}
	return leaves
}

// recursionMeasures lists as many candidates for each function. Those in the
// same place go together, which suits functions with like parameters.
func recursionMeasures(vcs []*vcgen.VC) [][]*logic.Term {
	measures := make([][]*logic.Term, len(vcs))
	longest := 0
	for i, vc := range vcs {
		params := &scope{state: map[*logic.Term]bool{}, fixed: func(*logic.Symbol) bool { return false }}
		var quantities, sizes []*logic.Term
		for _, leaf := range argumentLeaves(vc, vc.Func, vc.Params) {
			// The ID that stands for a string literal differs from one VC to the next.
			isID := !leaf.Quantity && !leaf.Term.IsBool() && leaf.Term.Op == logic.OpApp && !leaf.Term.Symbol.Bounded
			params.state[leaf.Term] = leaf.Term.Op == logic.OpApp && (len(vcs) == 1 || !isID)
			if leaf.Quantity {
				quantities = append(quantities, leaf.Term)
			}
			if len(leaf.Term.Args) > 0 {
				sizes = append(sizes, leaf.Term)
			}
		}
		measures[i] = candidates(vc, params, vc.Measure, slices.Concat(sizes, quantities))
		longest = max(longest, len(measures[i]))
	}
	for i, vc := range vcs {
		for len(measures[i]) < longest {
			measures[i] = append(measures[i], vc.Builder.Int(0))
		}
	}
	return measures
}

// candidates lists terms that might fall on every turn, the written one first.
func candidates(vc *vcgen.VC, s *scope, written *logic.Term, quantities []*logic.Term) []*logic.Term {
	const most = 96
	b := vc.Builder
	var measures []*logic.Term
	if written != nil {
		measures = append(measures, written)
	}
	measures = append(measures, quantities...)
	found := atomsOf(vc)
	s.examine(found.all...)
	for _, atom := range filter(found.all, maxComparisons, s.changing) {
		if atom.Op != logic.OpApp {
			gap := atom.Args[0]
			measures = append(measures, gap, b.Neg(gap))
		}
	}
	for i, q := range quantities[:min(len(quantities), maxRelated)] {
		measures = append(measures, b.Ite(b.Lt(q, b.Int(0)), b.Neg(q), q))
		for _, other := range quantities[:i] {
			measures = append(measures, b.Add(q, other), b.Sub(q, other), b.Sub(other, q))
		}
	}
	return filter(measures, most, s.changing)
}

// rank looks for a lexicographic measure. It takes a candidate that no open
// transition raises, and sets aside the cases in which it falls from a
// non-negative value, which can happen only so often. It succeeds when the
// transitions that are left form no cycle.
func rank(b *logic.Builder, open []*transition) bool {
	for range maxMeasures + 1 {
		stuck := false
		open = slices.DeleteFunc(open, func(t *transition) bool {
			answer := t.question.Ask()
			if answer.Model != nil {
				t.examples = []*logic.Model{answer.Model}
				return false
			}
			t.examples = nil
			closed := answer.Certify() != nil
			stuck = stuck || !closed
			return closed
		})
		if !hasCycle(open) {
			return true
		}
		chosen := -1
		for i := 0; i < len(open[0].before) && chosen < 0; i++ {
			if (stuck || progresses(b, open, i)) && neverRises(b, open, i) {
				chosen = i
			}
		}
		if chosen < 0 {
			return false
		}
		for _, t := range open {
			t.question.Assume(b.Not(t.falls(b, chosen)))
			t.before, t.after = slices.Delete(slices.Clone(t.before), chosen, chosen+1), slices.Delete(t.after, chosen, chosen+1)
		}
	}
	return false
}

func (t *transition) falls(b *logic.Builder, i int) *logic.Term {
	return b.And(b.Lt(t.after[i], t.before[i]), b.Ge(t.before[i], b.Int(0)))
}

// progresses reports whether candidate i deals with a case that is known to be open.
func progresses(b *logic.Builder, open []*transition, i int) bool {
	return slices.ContainsFunc(open, func(t *transition) bool { return t.examples[0].Holds(t.falls(b, i)) })
}

func neverRises(b *logic.Builder, open []*transition, i int) bool {
	for _, t := range open {
		if slices.ContainsFunc(t.examples, func(m *logic.Model) bool { return m.Holds(b.Gt(t.after[i], t.before[i])) }) {
			return false
		}
	}
	for _, t := range open {
		answer := t.question.Ask(b.Gt(t.after[i], t.before[i]))
		if answer.Model != nil {
			t.examples = append(t.examples, answer.Model)
		}
		if answer.Certify() == nil {
			return false
		}
	}
	return true
}

// hasCycle removes transitions into functions that have none out, until that changes nothing.
func hasCycle(edges []*transition) bool {
	edges = slices.Clone(edges)
	for {
		leaves := map[*core.Func]bool{}
		for _, t := range edges {
			leaves[t.from] = true
		}
		before := len(edges)
		if edges = slices.DeleteFunc(edges, func(t *transition) bool { return !leaves[t.to] }); len(edges) == before {
			return before > 0
		}
	}
}
