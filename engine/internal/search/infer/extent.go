package infer

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// extents guesses how far each number of a loop can get: its bounds on entry, plus its step times the turns that the
// loop's first test allows. It notes them in known, for the loops that follow. In a long row of loops such a bound
// stands in for all that came before, which would otherwise be needed to show that a sum doesn't overflow.
func extents(b *logic.Builder, known *logic.Bounds, loop *vcgen.Loop) (ends []num.Int) {
	if loop.Back == nil {
		return nil
	}
	tests := loop.Back.Path.Conds(loop.Entry.Path)
	if len(tests) == 0 {
		return nil
	}
	test := tests[0]
	if test.Op == logic.OpNot {
		test = test.Args[0]
	}
	if !isComparison(test) {
		return nil
	}
	distance := known.Of(loop.OnEntry(b, test.Args)[0])
	if !distance.Finite() {
		return nil
	}
	turns := num.Max(distance.Lo.Abs(), distance.Hi.Abs()).Add(num.Of(1))
	for _, change := range loop.State {
		if !change.Term.IsInt() {
			continue
		}
		entry, step := known.Of(change.Entry), known.Of(b.Sub(change.Next, change.Term))
		if !entry.Finite() || !step.Finite() {
			continue
		}
		// A step as large as a type is its wrapping round, which the bound is there to rule out.
		steps := slices.DeleteFunc([]num.Int{{}, step.Lo, step.Hi}, func(n num.Int) bool { return n.BitLen() > 30 })
		extent := logic.Between(entry.Lo.Add(turns.Mul(slices.MinFunc(steps, num.Int.Cmp))), entry.Hi.Add(turns.Mul(slices.MaxFunc(steps, num.Int.Cmp))))
		if len(steps) > 1 && change.Term.Range().Contains(extent) {
			known.Note(change.Term, extent)
			ends = append(ends, extent.Lo, extent.Hi)
		}
	}
	return ends
}
