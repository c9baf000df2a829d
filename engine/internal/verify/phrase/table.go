package phrase

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// To the prover a map or a set is a list, with a position for each key. A reader knows only of keys and values.

// search writes a call of name on the table and the key of a position.
func (p *Printer) search(name string, position *logic.Term) Text {
	return p.loosely(p.builtIn(name, each(p, position.Args, p.Text)...))
}

// valueOfKey writes t as m[key], if it is the value that a search has found.
func (p *Printer) valueOfKey(t *logic.Term) (text Text, isValue bool) {
	entry := t.Args[0]
	if t.Symbol.Index != 1 || entry.Op != logic.OpAt || !vcgen.IsSearch(entry.Args[1]) || entry.Args[1].Args[0] != entry.Args[0] {
		return text, false
	}
	keys := each(p, entry.Args[1].Args[1:], p.Text)
	return p.loosely(atom(p.Term(entry.Args[0], OfAtom) + "[" + joined(keys, ", ", OfChoice) + "]")), true
}

// isInsideTable reports whether l says only that a position is short of its table's end, as each is.
func (p *Printer) isInsideTable(l literal) bool {
	if l.Op != logic.OpNonNeg {
		return false
	}
	return slices.ContainsFunc(l.Args[0].Args, func(position *logic.Term) bool {
		if !vcgen.IsSearch(position) {
			return false
		}
		inside := p.Builder.Lt(position, p.Builder.Len(position.Args[0]))
		return l.holds && inside == l.Term || !l.holds && inside == p.Builder.Not(l.Term)
	})
}
