package phrase

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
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
