package infer

import (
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
		entry, step := known.Of(unwrapped(b, change.Entry, 0)), known.Of(unwrapped(b, b.Sub(change.Next, change.Term), 0))
		if !entry.Finite() || !step.Finite() {
			continue
		}
		extent := logic.Between(entry.Lo.Add(turns.Mul(num.Min(step.Lo, num.Int{}))), entry.Hi.Add(turns.Mul(num.Max(step.Hi, num.Int{}))))
		if change.Term.Range().Contains(extent) {
			known.Note(change.Term, extent)
			ends = append(ends, extent.Lo, extent.Hi)
		}
	}
	return ends
}

// unwrapped is t without the constants that are as large as a type. They are its wrapping round, which a bound is there to rule out.
func unwrapped(b *logic.Builder, t term, depth int) term {
	const deepest, widest = 6, 30
	switch {
	case depth == deepest:
	case t.Op == logic.OpIte:
		return b.Ite(t.Args[0], unwrapped(b, t.Args[1], depth+1), unwrapped(b, t.Args[2], depth+1))
	case t.Op == logic.OpSum || t.Op == logic.OpConst:
		sum := b.Int(0)
		if t.K.BitLen() <= widest {
			sum = b.Const(t.K)
		}
		for i, arg := range t.Args {
			if t.Coefs[i].BitLen() <= widest {
				sum = b.Add(sum, b.Scale(t.Coefs[i], unwrapped(b, arg, depth+1)))
			}
		}
		return sum
	}
	return t
}
