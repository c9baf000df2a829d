package verify_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// Each trap would be a wrong PROVED without one side condition of a trusted rule. The prover runs nothing here,
// since a counterexample would end its work before it reached that rule.
func TestTraps(t *testing.T) {
	casefile.Each(t, "testdata", func(chunk *casefile.Chunk) (faults []string) {
		u := compile.Load(filepath.Base(chunk.Path), chunk.Text, "")
		if u.HasErrors() {
			return []string{fmt.Sprint(u.Problems())}
		}
		results := verify.Program(u.Program, verify.Options{SkipFuzzer: true, SkipModels: true, SkipAdvice: true, SkipOffers: true, MostSteps: 100_000})
		for _, want := range chunk.Verdicts {
			result := results[slices.IndexFunc(results, func(r verify.Result) bool { return r.Func.Name == want.Function })]
			if fault := trapFault(u.Program, result, want); fault != "" {
				faults = append(faults, want.Function+": "+fault)
			}
		}
		return faults
	})
}

func trapFault(program *core.Program, result verify.Result, want casefile.Verdict) string {
	warns := func(kind string) bool {
		return slices.ContainsFunc(result.Warnings, func(w verify.Warning) bool { return w.Kind == kind })
	}
	switch {
	case warns("internal"):
		return fmt.Sprint(result.Warnings)
	case want.Label == "warns" && !warns(want.Detail):
		return "no warning of " + want.Detail
	case want.Label == "proved" && result.Status != verify.Proved:
		return "the trap isn't set, as this isn't proved"
	case want.Label != "unproved":
		return ""
	}
	f, args, err := literal.ParseCall(program, strings.TrimSpace(want.Detail))
	if err != nil {
		return err.Error()
	}
	out := fuzz.New(vm.New(vm.Compile(program)), f).Run(fuzz.Input{Args: args}).Outcome
	if out.End != vm.Failed {
		return fmt.Sprintf("%s should fail, but %s", want.Detail, out.End)
	}
	for _, o := range result.Obligations {
		if o.Place == out.Stop.Place && o.Status != verify.Unknown {
			return fmt.Sprintf("%s fails at a %s that is %s", want.Detail, o.Place.Kind(), o.Status)
		}
	}
	return ""
}
