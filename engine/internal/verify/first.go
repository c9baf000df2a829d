package verify

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// FirstFailure does the work of Program until a function is refuted, and gives
// that function and its failing run. Both are nil if none is.
func FirstFailure(program *core.Program, options Options) (*core.Func, *fuzz.Case) {
	s := newShared(program, options)
	v := &verifier{shared: s, machine: vm.New(s.compiled), pulse: func(int) {}, stopAtFailure: true}
	for _, group := range v.graph.Groups {
		for _, a := range v.verifyGroup(group) {
			if a.foundEnough() {
				return a.f, a.simplestFailure(a.places[slices.IndexFunc(a.places, (*place).failed)])
			}
		}
	}
	return nil, nil
}

func (p *place) failed() bool { return p.failure != nil }

// foundEnough reports whether FirstFailure has its answer.
func (a *analysis) foundEnough() bool {
	return a.stopAtFailure && a.f.HasContract && a.wanted(a.f) && a.hasFailed()
}
