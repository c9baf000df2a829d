package phrase

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// Names are the reader's names for some terms.
type Names map[*logic.Term]string

// Parts lists what a program can name of a variable, with the arrays as heaps has them:
// the fields of a record, an array and then its elements as a sequence, and what an object holds.
func Parts(g *vcgen.Generator, heaps vcgen.Heaps, variable vcgen.Leaf) []vcgen.Leaf {
	const deepest = 2
	var parts []vcgen.Leaf
	var add func(whole vcgen.Leaf, depth int)
	add = func(whole vcgen.Leaf, depth int) {
		for _, leaf := range g.Leaves(nil, whole) {
			switch parts = append(parts, leaf); {
			case leaf.Type.Kind != core.KindArray || depth == deepest:
			case leaf.Type.Cell:
				content := g.Builder.Element(g.Load(heaps, leaf.Type, leaf.Term), g.Builder.Int(0))
				add(vcgen.Leaf{Name: leaf.Name, Type: leaf.Type.Elem, Term: content}, depth+1)
			default:
				parts = append(parts, vcgen.Leaf{Name: leaf.Name, Type: core.SeqOf(leaf.Type.Elem), Term: g.Load(heaps, leaf.Type, leaf.Term)})
			}
		}
	}
	add(variable, 0)
	return parts
}

// Add names those of some values that have no name yet, and that read better by one.
func (n Names) Add(values ...vcgen.Leaf) {
	for _, v := range values {
		plain := v.Term.Op == logic.OpConst || v.Term.IsTrue() || v.Term.IsFalse() || v.Term.IsEmpty() || v.Term.Op == logic.OpConstruct && len(v.Term.Args) == 0
		if n[v.Term] == "" && !plain && v.Type.Kind != core.KindFloat {
			n[v.Term] = v.Name
		}
	}
}

// Old is the value that an expression had on entry.
func (s Style) Old(expression string) string { return s.builtIn("old", atom(expression)).Words }

// Unwrapped is t as its source would have it: without the cases in which a number leaves its machine type, which the operators imply.
// The terms in kept stay as they are.
func Unwrapped(b *logic.Builder, t *logic.Term, kept []*logic.Term) *logic.Term {
	fitting := map[*logic.Term]*logic.Term{}
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if part.Op == logic.OpNonNeg && part.Args[0].Op == logic.OpSum && isMachineLimit(part.Args[0].K.Abs()) {
			fitting[part] = b.Bool(part.Args[0].K.Sign() > 0)
		}
	})
	if len(fitting) == 0 {
		return t
	}
	for _, part := range kept {
		fitting[part] = part
	}
	// Substitute takes no key with a bound variable in it.
	rebuilt := map[*logic.Term]*logic.Term{}
	logic.Walk([]*logic.Term{t}, func(part *logic.Term) {
		if rebuilt[part] = fitting[part]; rebuilt[part] != nil {
			return
		}
		args := make([]*logic.Term, len(part.Args))
		for i, arg := range part.Args {
			args[i] = rebuilt[arg]
		}
		if rebuilt[part] = b.Rebuild(part, args); part.Op == logic.OpForall && rebuilt[part].Op == logic.OpForall {
			b.Label(rebuilt[part], b.LabelOf(part))
		}
	})
	return rebuilt[t]
}

func isMachineLimit(n num.Int) bool {
	const slack = 64
	for _, bits := range []int{31, 32, 48, 63, 64} {
		if n.Sub(num.Pow2(bits)).Abs().Cmp(num.Of(slack)) <= 0 {
			return true
		}
	}
	return false
}
