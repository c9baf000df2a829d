package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// RefuteByProver gives a call on which a function breaks its contract, if the
// prover finds one with no help from the fuzzer, and otherwise "".
func RefuteByProver(src engine.Source) string {
	return refute(src, verify.Options{SkipFuzzer: true})
}

// RefuteByFuzzer is RefuteByProver the other way round, with the default seed
// and number of cases.
func RefuteByFuzzer(src engine.Source) string {
	return refute(src, verify.Options{SkipProver: true})
}

func refute(src engine.Source, options verify.Options) (call string) {
	unit := unitOf(src)
	if unit.Program == nil {
		return ""
	}
	unit.Guard(func() {
		if f, failure := verify.FirstFailure(unit.Program, options); f != nil {
			call = literal.Call(unit.Program.Notation, f, failure.Input.Args)
		}
	})
	return call
}
