package fuzz_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

const (
	conformance = "../../../testdata/conformance"
	seeds       = 2
)

var compilers = map[string]func(*load.Project, *source.Diagnostics) *core.Program{
	".ail": ailang.Compile, ".ig": ingle.Compile, ".calr": calor.Compile,
}

// A subject is one function under test.
type subject struct {
	*fuzz.Fuzzer
	program *core.Program
	f       *core.Func
}

func compile(t testing.TB, path, text string) *core.Program {
	t.Helper()
	var diags source.Diagnostics
	project := load.Text(path, text)
	program := compilers[filepath.Ext(path)](project, &diags)
	for _, d := range diags.Sorted() {
		if !d.Warning {
			t.Fatalf("%s:%d: %s", path, project.Files.Line(d.Span.Start), d.Message)
		}
	}
	return program
}

func subjectOf(t testing.TB, program *core.Program, name string) subject {
	t.Helper()
	i := slices.IndexFunc(program.Funcs, func(f *core.Func) bool { return f.Name == name && f.Role == core.RoleDeclared })
	if i < 0 {
		t.Fatalf("there is no function %s", name)
	}
	f := program.Funcs[i]
	return subject{fuzz.New(vm.New(vm.Compile(program)), f), program, f}
}

// show writes an input as a call, and then the events of its tape.
func (s subject) show(in fuzz.Input) string {
	text := literal.Call(s.program.Notation, s.f, in.Args)
	for _, event := range in.Tape {
		text += " " + tape.Name(event.Kind) + " " + literal.Format(s.program.Notation, event.Type, event.Value)
	}
	return text
}

// counterexamples shrinks each failure, and shows them from the simplest.
func (s subject) counterexamples(findings fuzz.Findings) []string {
	var inputs []fuzz.Input
	for _, failure := range findings.Failures {
		inputs = append(inputs, s.Shrink(failure, func(o vm.Outcome) bool {
			return o.End == vm.Failed && o.Stop.Place == failure.Outcome.Stop.Place
		}).Input)
	}
	slices.SortStableFunc(inputs, func(a, b fuzz.Input) int {
		if s.Simpler(a, b) {
			return -1
		}
		return 0
	})
	var shown []string
	for _, in := range inputs {
		shown = append(shown, s.show(in))
	}
	return shown
}

func (s subject) witness(c *fuzz.Case, same func(vm.Outcome) bool) string {
	if c == nil {
		return "nothing"
	}
	return s.show(s.Shrink(*c, same).Input)
}

func counts(findings fuzz.Findings) string {
	text := fmt.Sprint("clean=", findings.Clean)
	for i, count := range []int{findings.Overflowed, findings.Exited, findings.Limited, len(findings.Failures)} {
		if count > 0 {
			text += fmt.Sprintf(" %s=%d", []string{"overflowed", "exited", "limited", "failures"}[i], count)
		}
	}
	if findings.Exhaustive {
		text += " exhaustive"
	}
	return text
}

// eachVerdict calls check for each labelled function under dir.
func eachVerdict(t *testing.T, dir string, check func(*testing.T, subject, casefile.Verdict)) {
	chunks, err := casefile.Load(dir)
	if err != nil || len(chunks) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for _, chunk := range chunks {
		if len(chunk.Verdicts) == 0 {
			continue
		}
		t.Run(chunk.Name(), func(t *testing.T) {
			program := compile(t, chunk.Path, chunk.Text)
			for _, verdict := range chunk.Verdicts {
				t.Run(verdict.Function, func(t *testing.T) { check(t, subjectOf(t, program, verdict.Function), verdict) })
			}
		})
	}
}

// TestCases reads these labels:
//
//	refuted A; B   the shrunk failures are just these, simplest first
//	overflows A    the shrunk witness of an overflow
//	unfinished A        the shrunk witness of an endless run
//	deep A         as refuted, of a deep search
//	misses TEXT    the branches that a deep search never takes
//	covers         it gets all its cases, and none fails
//	counts TEXT    the search's counts, as the function counts writes them
func TestCases(t *testing.T) {
	eachVerdict(t, "testdata", func(t *testing.T, s subject, verdict casefile.Verdict) {
		for seed := range uint64(seeds) {
			findings := s.Search(fuzz.Options{Seed: seed, Deep: verdict.Label == "deep" || verdict.Label == "misses"})
			var got string
			switch verdict.Label {
			case "refuted", "deep":
				got = strings.Join(s.counterexamples(findings), "; ")
			case "misses":
				var missed []string
				for _, branch := range findings.Unreached {
					missed = append(missed, fmt.Sprint(s.program.Files.Excerpt(branch.Span), " ", branch.When))
				}
				got = strings.Join(missed, "; ")
			case "overflows":
				got = s.witness(findings.Overflow, func(o vm.Outcome) bool { return o.End == vm.Overflowed || o.Wrapped != nil })
			case "unfinished":
				got = s.witness(findings.Unfinished, func(o vm.Outcome) bool { return o.End == vm.Limited })
			case "covers":
				if findings.Clean != fuzz.DefaultCases || len(findings.Failures) > 0 {
					got = counts(findings)
				}
			case "counts":
				got = counts(findings)
			default:
				t.Fatalf("unknown label %s", verdict.Label)
			}
			if got != verdict.Detail {
				t.Errorf("seed %d: got %s, want %s %s", seed, got, verdict.Label, verdict.Detail)
			}
		}
	})
}

// needles fail on so few inputs, and so far from any constant, that only the prover can be expected to find one.
var needles = []string{"batchSlot", "Seconds"}

func TestConformance(t *testing.T) {
	eachVerdict(t, conformance, func(t *testing.T, s subject, verdict casefile.Verdict) {
		for seed := range uint64(seeds) {
			findings := s.Search(fuzz.Options{Seed: seed})
			found := s.counterexamples(findings)
			switch verdict.Label {
			case "refuted":
				if len(found) == 0 && !slices.Contains(needles, verdict.Function) {
					t.Errorf("seed %d: no failure in %s", seed, counts(findings))
				}
				if len(found) > 0 && verdict.Detail != "" && !slices.ContainsFunc(found, func(in string) bool { return strings.HasPrefix(in, verdict.Detail) }) {
					t.Errorf("seed %d: got %v, want %s", seed, found, verdict.Detail)
				}
			case "proved", "holds":
				if len(found) > 0 || verdict.Label == "holds" && findings.Clean == 0 {
					t.Errorf("seed %d: got %v in %s", seed, found, counts(findings))
				}
			case "vacuous":
				if got := strings.TrimSuffix(counts(findings), " exhaustive"); got != "clean=0" {
					t.Errorf("seed %d: got %s", seed, got)
				}
			}
		}
	})
}
