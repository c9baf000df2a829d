package solver

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic/logictest"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// Branching nearly always finishes first, so this gives the Omega test the first turn and ample work.
func TestOmegaCertificates(t *testing.T) {
	const ample = 1 << 26
	refuted := 0
	for seed := range logictest.Seeds(200) {
		r, text := rand.New(rand.NewPCG(seed, 6)), ""
		for range 3 {
			lo := r.IntN(41) - 20
			form := fmt.Sprintf("%d*(a - d) + %d*(b + d) + %d*c", r.IntN(19)-9, r.IntN(19)-9, r.IntN(19)-9)
			text += fmt.Sprintf("%d <= %s; %[2]s <= %d;", lo, form, lo+r.IntN(6))
		}
		b := logic.NewBuilder()
		hyps := logictest.Parse(b, text)
		s := newSearch(New(b))
		s.begin(nil, hyps, 2*ample)
		s.integers.count, s.meter.Used = firstOmega, ample
		m, refutation := s.run()
		if want := New(b).Solve(hyps, ample).Answer; (m != nil) != (want == Sat) || (refutation != nil) != (want == Unsat) {
			t.Fatalf("%s: branching says %v, and the Omega test does not", text, want)
		}
		if refutation == nil {
			continue
		}
		p := &proof.Certificate{}
		if s.certify(p, refutation); !logictest.Refutes(b, p, hyps) {
			t.Fatalf("%s: the certificate is rejected", text)
		}
		refuted++
	}
	if refuted < 20 {
		t.Errorf("only %d were refuted", refuted)
	}
}
