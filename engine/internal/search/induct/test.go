package induct

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
)

// How many inputs a statement is tried on, and how many that meet its premises are enough.
const (
	triedInputs  = 400
	wantedInputs = 60
)

// plausible reports whether s survives a try on small values.
func (l *Library) plausible(s statement) bool {
	return !l.try(s).broken
}

// A trial counts the inputs that meet a statement's premises: those on which its conclusion holds, and those on which it is undefined.
type trial struct {
	met, undefined int
	broken         bool
}

// try runs s until an input breaks it.
func (l *Library) try(s statement) (t trial) {
	e, dice, premises := l.Eval, eval.NewDice(1), l.b.And(s.premises...)
	steps := e.Steps
	for n := 0; n < triedInputs && t.met < wantedInputs && !t.broken && e.Steps-steps < l.PerQuestion/4; n++ {
		defined := e.Try(triedInputs, func() {
			var last eval.Value
			for i, unknown := range s.unknowns {
				// Equal values are what most premises ask for, and what most false claims overlook.
				if i == 0 || unknown.Sort != s.unknowns[i-1].Sort || dice.IntN(6) > 0 {
					last = e.Draw(unknown.Sort, dice, 1+n%6)
				}
				e.Bind(unknown, last)
			}
		})
		if holds, known := e.Eval(premises); !defined || !known || holds.IsZero() {
			continue
		}
		if holds, known := e.Eval(s.conclusion); known {
			t.met, t.broken = t.met+1, holds.IsZero()
		} else {
			t.undefined++
		}
	}
	for _, unknown := range s.unknowns {
		e.Unbind(unknown)
	}
	l.Charge(e.Steps - steps)
	return t
}

// trimmed is s without the premises that no test shows it to need.
func (l *Library) trimmed(s statement) statement {
	undefined := l.try(s).undefined
	for i := len(s.premises) - 1; i >= 0; i-- {
		without := statement{s.unknowns, slices.Delete(slices.Clone(s.premises), i, i+1), s.conclusion}
		if t := l.try(without); !t.broken && t.met > 0 && t.undefined <= 2*undefined {
			s = without
		}
	}
	s.unknowns = unknownsOf(s.claim(l.b))
	return s
}
