package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/search/infer"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// written words some invariants, by loop and the simplest first. It reports whether they could all be pasted into the function.
func (a *analysis) written(used []inferred) (invariants []Invariant, isSource bool) {
	used = a.tidied(used)
	// One that reads an element comes after the bounds that it needs.
	difficulty := func(u inferred) int { return 2*btoi(u.claim.Quantified()) + min(1, phrase.Weight(u.claim)) }
	slices.SortStableFunc(used, func(x, y inferred) int {
		return cmp.Or(x.loop.Span.Start-y.loop.Span.Start, difficulty(x)-difficulty(y))
	})
	names, parts := map[*vcgen.Loop]phrase.Names{}, map[*vcgen.Loop][]vcgen.Leaf{}
	isSource = true
	for _, u := range used {
		// What holds only after some turns have been followed, or of one case, is no invariant of the loop as it is written.
		if plan := u.in.Plan; plan.Turns > 0 || plan.Case != nil {
			isSource = false
			continue
		}
		if names[u.loop] == nil {
			names[u.loop], parts[u.loop] = a.namesAt(u.in, u.loop), partsAt(u.in, u.loop)
		}
		text, pastes := a.sourceOf(u.in, names[u.loop], u.claim, parts[u.loop]...)
		// The bounds of a counter that the program doesn't name go without saying.
		if text == "true" || !pastes && u.loop.Call == nil && onlyCounts(u, names[u.loop]) {
			continue
		}
		isSource = isSource && pastes && u.loop.Call == nil && !u.loop.Stmt.Span.IsZero()
		if !pastes && u.loop.Func.Role == core.RoleLibrary {
			continue
		}
		if !pastes {
			text = a.inWords(u, names[u.loop])
		}
		if invariant := (Invariant{u.loop.Span, text}); !slices.Contains(invariants, invariant) {
			invariants = append(invariants, invariant)
		}
	}
	return invariants, isSource
}

// inWords is for an invariant that speaks of something with no name: a hidden counter, or a value from before the loop.
func (a *analysis) inWords(u inferred, names phrase.Names) string {
	readable := maps.Clone(names)
	readable.Add(position(u.loop, readable)...)
	for _, change := range u.loop.State {
		if name := names[change.Term]; name != "" && !change.Entry.IsArithmetic() {
			readable.Add(vcgen.Leaf{Name: "(" + name + " before the loop)", Type: change.Type, Term: change.Entry})
		}
	}
	if claim := u.claim; claim.Op == logic.OpNonNeg {
		if base, x, unit := infer.PowerIn(u.in, u.loop, claim.Args[0]); base != 0 {
			p := a.style(u.in).Infix().Printer(readable)
			if unit == a.b.Int(1) {
				return fmt.Sprintf("%s is a power of %d", p.Term(x, phrase.OfSum), base)
			}
			return fmt.Sprintf("%s is %s times a power of %d", p.Term(x, phrase.OfSum), p.Term(unit, phrase.OfProduct), base)
		}
	}
	text, _ := a.sourceOf(u.in, readable, u.claim)
	return text
}

// onlyCounts reports whether an invariant speaks of none of the loop's state that has a name.
func onlyCounts(u inferred, names phrase.Names) bool {
	return !u.claim.Quantified() && !logic.Any(u.claim, func(t *logic.Term) bool { return t.Born() >= u.loop.Born && names[t] != "" })
}

// tidied joins each two opposite bounds into an equation, and leaves out each bound that the other linear invariants of its loop give.
func (a *analysis) tidied(used []inferred) []inferred {
	const steps, most = 5_000, 64
	used = slices.Clone(used)
	if len(used) > most {
		return used
	}
	isBound := func(u inferred) bool { return infer.IsLinearComparison(u.claim) }
	form := func(u inferred) *logic.Term { // that a bound says is at least 0
		if u.claim.Op == logic.OpNonNeg {
			return u.claim.Args[0]
		} else if u.claim.Op == logic.OpNot && u.claim.Args[0].Op == logic.OpNonNeg {
			return a.b.Sub(a.b.Int(-1), u.claim.Args[0].Args[0])
		}
		return nil
	}
	for i, u := range used {
		if x := form(u); x != nil && slices.ContainsFunc(used[i+1:], func(other inferred) bool { return other.loop == u.loop && form(other) == a.b.Neg(x) }) {
			used[i].claim = a.b.Eq(x, a.b.Int(0))
		}
	}
	for _, equations := range []bool{false, true} {
		for i := len(used) - 1; i >= 0; i-- {
			u := used[i]
			if !isBound(u) || (u.claim.Op == logic.OpZero) != equations {
				continue
			}
			var others []*logic.Term
			for j, other := range used {
				if j != i && other.loop == u.loop && isBound(other) {
					others = append(others, other.claim)
				}
			}
			if len(others) > 0 && solver.New(a.b).Solve(append(others, a.b.Not(u.claim)), steps).Answer == solver.Unsat {
				used = slices.Delete(used, i, i+1)
			}
		}
	}
	return used
}

// goWithoutSaying reports whether some invariants only bound the counters of "for" loops.
func goWithoutSaying(used []inferred) bool {
	return !slices.ContainsFunc(used, func(u inferred) bool { return !infer.BoundsCounter(u.loop, u.claim) })
}
