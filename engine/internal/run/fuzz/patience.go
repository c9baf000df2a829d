package fuzz

import "github.com/proviso-verify/proviso/engine/internal/run/vm"

// RunPatiently is Run with enough steps for a loop of a million turns or two.
func (fz *Fuzzer) RunPatiently(in Input) Case {
	const patience = 100
	return fz.run(in, patience*vm.CaseLimits.Steps, nil)
}
