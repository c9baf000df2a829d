package vcgen

import "github.com/proviso-verify/proviso/engine/internal/trusted/logic"

// trackPicks finds the variables that only ever hold an element of one sequence, as
// a maximum so far does. Each loop is given a further variable for that element's
// position, which inference can bound and an exists can take as its witness.
func (x *executor) trackPicks() {
	if len(x.quantifiers) == 0 {
		return
	}
	for _, loop := range x.vc.Loops {
		for _, change := range loop.State {
			// What was born before the loop means the same on every turn.
			first := change.Entry
			if !change.Quantity || first.Op != logic.OpApp || len(first.Args) != 1 || x.space.OriginOf(first.Symbol).Born >= loop.Origin.Born {
				continue
			}
			at := x.b.App(x.space.Symbol(logic.Symbol{Name: "(the position of " + change.Head.Symbol.Name + ")"}, loop.Origin))
			if next := x.positionOf(change.Next, change, at, maxPickDepth); next != nil {
				loop.State = append(loop.State, Change{first.Args[0], at, next, true})
				loop.picks.Facts = append(loop.picks.Facts, Fact{Guard: loop.Entry.Path.Term(x.b), Claim: x.b.Eq(change.Head, x.b.App(first.Symbol, at))})
				x.space.Indexes = append(x.space.Indexes, at)
			}
		}
	}
}

const maxPickDepth = 4 // in branches

// positionOf is where value lies in the sequence that pick began in, given that
// pick.Head lies at head. It is nil if value may come from anywhere else.
func (x *executor) positionOf(value *logic.Term, pick Change, head *logic.Term, depth int) *logic.Term {
	switch {
	case value == pick.Head:
		return head
	case value.Op == logic.OpApp && value.Symbol == pick.Entry.Symbol:
		return value.Args[0]
	case value.Op == logic.OpIte && depth > 0:
		then, otherwise := x.positionOf(value.Args[1], pick, head, depth-1), x.positionOf(value.Args[2], pick, head, depth-1)
		if then != nil && otherwise != nil {
			return x.b.Ite(value.Args[0], then, otherwise)
		}
	}
	return nil
}
