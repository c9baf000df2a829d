package induct

import "github.com/proviso-verify/proviso/engine/internal/trusted/logic"

// asCalls restates conds and a conclusion with a call of a library routine in place of the
// variable in which its loop left the result. Induction can unfold the call, and knows nothing of the variable.
func (l *Library) asCalls(conds []term, conclusion term) ([]term, term) {
	calls := map[term]term{}
	for _, cond := range conds {
		sides := cond.Args
		if cond.Op == logic.OpZero {
			sides = cond.Args[0].Args
		}
		for i := 0; len(sides) == 2 && i < 2; i++ {
			variable, call := sides[i], sides[1-i]
			if f, _ := l.Gate.FuncOf(call.Symbol); f != nil && f.Unfolding != nil && variable.IsUnknown() && (variable.Sort == call.Sort || variable.IsInt() && call.IsInt()) && l.b.Eq(variable, call) == cond {
				calls[variable] = call
			}
		}
	}
	if len(calls) == 0 {
		return conds, conclusion
	}
	return l.b.Substitute(conds, calls), l.b.Substitute([]term{conclusion}, calls)[0]
}
