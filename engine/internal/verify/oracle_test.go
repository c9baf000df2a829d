package verify_test

import (
	"math"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

type compiler func(*load.Project, *source.Diagnostics) *core.Program

func mustCompile(t *testing.T, compile compiler, text string) *core.Program {
	t.Helper()
	var diags source.Diagnostics
	project := load.Text("random", text)
	program := compile(project, &diags)
	for _, d := range diags.Sorted() {
		t.Fatalf("line %d: %s\n%s", project.Files.Line(d.Span.Start), d.Message, text)
	}
	return program
}

// reach is how far from zero the integer parameters are enumerated.
const reach = 4

// someValues lists values of t, simplest first: every integer up to reach, and a spread of anything else.
func someValues(t *core.Type, depth int) []value.Value {
	var values []value.Value
	switch t.Kind {
	case core.KindInt:
		for n := int64(0); n <= reach>>(2*min(depth, 1)); n++ {
			if values = append(values, value.Int(n)); n > 0 && t.Signed {
				values = append(values, value.Int(-n))
			}
		}
	case core.KindFloat:
		for _, f := range []float64{0, math.Copysign(0, -1), 0.5, -2, 1e308, math.Inf(1), math.Inf(-1), math.NaN()} {
			values = append(values, value.Float(f))
		}
	case core.KindString:
		for _, text := range []string{"", "a", "b", " 1", "é1", "ßa", "-7"} {
			values = append(values, t.Encode(text))
		}
	case core.KindSeq, core.KindArray:
		n := value.Int
		if t.Cell {
			return []value.Value{value.Of(value.Of(n(0), n(1))), value.Of(value.Of(n(2), n(-1)))}
		}
		values = []value.Value{value.Of(), value.Of(n(1)), value.Of(n(0), n(3)), value.Of(n(2), n(1)), value.Of(n(1), n(1), n(0))}
	case core.KindRecord:
		for _, fields := range combinations(t.Parts(), depth+1) {
			values = append(values, value.Of(fields...))
		}
	case core.KindSum:
		for i, variant := range t.Variants {
			if payload := (&core.Type{Fields: variant.Fields}).Parts(); depth < 2 || len(payload) == 0 {
				for _, fields := range combinations(payload, depth+1) {
					values = append(values, value.Variant(i, fields...))
				}
			}
		}
	}
	return values
}

func combinations(types []*core.Type, depth int) [][]value.Value {
	if len(types) == 0 {
		return [][]value.Value{nil}
	}
	var all [][]value.Value
	rest := combinations(types[1:], depth)
	for _, first := range someValues(types[0], depth) {
		for _, others := range rest {
			all = append(all, append([]value.Value{first}, others...))
			// Each reference is also tried as the next parameter.
			if types[0].Kind == core.KindArray && len(others) > 0 && core.SameType(types[0], types[1]) && others[0].Ref == rest[0][0].Ref {
				all = append(all, append([]value.Value{first, first}, others[1:]...))
			}
		}
	}
	return all
}

// A truth is what running a function on every enumerated input shows.
type truth struct {
	places            []core.Place
	failures          map[core.Place]string // the first call that fails at each place
	results           []int64
	valid, failed     int
	overflow, endless string // a call that does, in the function's own text
}

func runEverything(program *core.Program, f *core.Func) truth {
	var types []*core.Type
	for _, param := range f.Params {
		types = append(types, param.Type)
	}
	found := truth{places: flow.Analyze(program).Places(f), failures: map[core.Place]string{}}
	machine := vm.New(vm.Compile(program))
	for _, args := range combinations(types, 0) {
		out := machine.Call(f, args, vm.Options{Limits: vm.Limits{Steps: 20_000}, CheckFacts: true})
		call := func() string { return literal.Call(program.Notation, f, args) }
		switch out.End {
		case vm.Invalid:
			continue
		case vm.Returned:
			found.valid++
			found.results = append(found.results, out.Value.N)
		case vm.Failed:
			if found.failed++; found.failures[out.Stop.Place] == "" {
				found.failures[out.Stop.Place] = call()
			}
		case vm.Overflowed:
			if out.Stop.Place.Call == nil {
				found.overflow = call()
			}
		case vm.Limited:
			found.endless = call()
		}
		if out.Wrapped != nil && out.Wrapped.Place.Call == nil {
			found.overflow = call()
		}
	}
	return found
}
