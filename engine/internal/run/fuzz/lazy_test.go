package fuzz

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Of the 4^12 inputs, the requires turns away all but one at its first wrong field.
func TestEnumerationPrunesWholeFamilies(t *testing.T) {
	const text = `type Base = A | C | G | T
type Codon = Codon(Base, Base, Base)
func isStop(c: Codon) -> bool = match c { Codon(T, G, G) => true, _ => false }
func gene(a: Codon, b: Codon, c: Codon, d: Codon) -> bool
  requires { isStop(a), isStop(b), isStop(c), isStop(d) }
  ensures { result }
= false`
	program := ailang.Compile(load.Text("gene.ail", text), &source.Diagnostics{})
	var gene *core.Func
	for _, f := range program.Funcs {
		if f.Name == "gene" {
			gene = f
		}
	}
	fz := New(vm.New(vm.Compile(program)), gene)
	fz.prepare()
	s := &search{fz: fz, drawer: fz.newDrawer(0), seen: map[uint64]bool{}}
	runs := 0
	for e := newLazyEnumerator(s); !e.done && runs < 1000; runs++ {
		e.next()
	}
	if runs == 1000 || len(s.findings.Failures) != 1 {
		t.Errorf("%d runs found %d failures", runs, len(s.findings.Failures))
	}
}
