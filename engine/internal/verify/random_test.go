package verify_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A kind is a kind of random program.
type kind struct {
	name    string
	compile compiler
	writer  func(dice) writer
}

var dialects = []kind{
	{"ingle", ingle.Compile, func(d dice) writer { return newImperative(d, false) }},
	{"calor", calor.Compile, func(d dice) writer { return newImperative(d, true) }},
	{"ailang", ailang.Compile, func(d dice) writer { return &functional{dice: d, forms: forms, extra: oneOf(d, functionalTypes...)} }},
}

// seeds gives the seeds to try: a few, or many with PROVISO_LONG=1. PROVISO_SEED
// is the first of many, or else the only one, whose program -v then prints.
func seeds(quick, long int) (first, end uint64) {
	first, err := strconv.ParseUint(os.Getenv("PROVISO_SEED"), 10, 64)
	switch {
	case os.Getenv("PROVISO_LONG") != "":
		return first, first + uint64(long)
	case err == nil:
		return first, first + 1
	}
	return 0, uint64(quick)
}

// A sample is a random program, whose contracts are true or only just false.
type sample struct {
	writer
	compile   compiler
	functions []function
}

func newSample(t *testing.T, compile compiler, d dice, w writer) *sample {
	s := &sample{writer: w, compile: compile}
	for i := range 1 + d.IntN(3) {
		f := w.function(fmt.Sprint("fn", string(rune('A'+i))))
		if d.chance(70) {
			f.requires = append(s.domain(), f.requires...)
		}
		s.functions = append(s.functions, f)
		s.promise(t, d)
	}
	return s
}

// domain is the clauses that keep a and b within what the oracle enumerates.
func (s *sample) domain() []string {
	low := fmt.Sprint(-reach)
	if w, ok := s.writer.(*imperative); ok && w.integer == "u8" {
		low = "0"
	}
	high := fmt.Sprint(reach)
	return []string{s.compare("a", ">=", low), s.compare("a", "<=", high), s.compare("b", ">=", low), s.compare("b", "<=", high)}
}

// promise gives the last function ensures clauses at the edge of what it returns.
func (s *sample) promise(t *testing.T, d dice) {
	f := &s.functions[len(s.functions)-1]
	if w, specifies := s.writer.(specifier); specifies {
		defer s.specify(t, d, w)
	}
	program := mustCompile(t, s.compile, withoutHints(s.source(s.functions)))
	results := runEverything(program, named(program, f.name)).results
	results = slices.DeleteFunc(results, func(n int64) bool { return n < -1<<30 || n > 1<<30 || n == -128 })
	if len(results) > 0 && d.chance(85) {
		lower := s.compare("result", oneOf(d, ">=", ">=", ">=", ">"), fmt.Sprint(slices.Min(results)))
		upper := s.compare("result", oneOf(d, "<=", "<=", "<=", "<"), fmt.Sprint(slices.Max(results)))
		f.ensures = append(f.ensures, lower, upper)
	}
	if d.chance(40) {
		f.ensures = append(f.ensures, s.claim())
	}
}

func (s *sample) program(t *testing.T) *core.Program {
	t.Helper()
	return mustCompile(t, s.compile, s.source(s.functions))
}

func named(program *core.Program, name string) *core.Func {
	return program.Funcs[slices.IndexFunc(program.Funcs, func(f *core.Func) bool { return f.Name == name })]
}

func eachSample(t *testing.T, kinds []kind, quick, long int, check func(*testing.T, *sample)) {
	first, end := seeds(quick, long)
	for _, dialect := range kinds {
		for seed := first; seed < end; seed++ {
			t.Run(fmt.Sprint(dialect.name, "/", seed), func(t *testing.T) {
				d := dice{rand.New(rand.NewPCG(seed, 1))}
				s := newSample(t, dialect.compile, d, dialect.writer(d))
				if testing.Verbose() && end == first+1 {
					t.Log(s.source(s.functions))
				}
				defer func() {
					if r := recover(); r != nil || t.Failed() {
						t.Errorf("%v in:\n%s", r, s.source(s.functions))
					}
				}()
				check(t, s)
			})
		}
	}
}

// TestVerdictsAgreeWithRunningEveryInput runs the prover alone, so that the
// fuzzer can't hide a wrong proof behind a counterexample.
func TestVerdictsAgreeWithRunningEveryInput(t *testing.T) {
	counts := map[verify.Status]int{}
	eachSample(t, dialects, 30, 1000, func(t *testing.T, s *sample) {
		program := s.program(t)
		for i, result := range verify.Program(program, verify.Options{SkipFuzzer: true}) {
			found := runEverything(program, result.Func)
			if result.Status == verify.Vacuous && found.valid > 0 {
				t.Errorf("%s is vacuous, but %d inputs ran clean", result.Func.Name, found.valid)
			}
			for n, o := range result.Obligations {
				counts[o.Status]++
				checkObligation(t, program, result.Func, o, found)
				if o.Suggestion != "" {
					s.checkSuggestion(t, i, isInRequires(result.Func, o.Place), o.Suggestion, func(found truth) string { return found.failures[found.places[n]] })
				}
			}
			s.checkWarnings(t, i, result, found)
		}
	})
	t.Logf("obligations: %v", counts)
	if counts[verify.Proved] < counts[verify.Unknown] || counts[verify.Refuted] == 0 {
		t.Errorf("too few verdicts to show anything: %v", counts)
	}
}

func checkEvidence(t *testing.T, result verify.Result) {
	for _, w := range result.Warnings {
		if w.Kind == "internal" {
			t.Errorf("%s: %s", result.Func.Name, w.Message)
		}
	}
}

func checkObligation(t *testing.T, program *core.Program, f *core.Func, o verify.Obligation, found truth) {
	switch failing := found.failures[o.Place]; o.Status {
	case verify.Proved, verify.Vacuous:
		if failing != "" {
			t.Errorf("WRONG PROOF: %s of %s is %s, but %s fails", o.Place.Kind(), f.Name, o.Status, failing)
		}
	case verify.Refuted:
		args := o.Counterexample.Input.Args
		out := vm.New(vm.Compile(program)).Call(f, args, vm.Options{})
		if out.End != vm.Failed || out.Stop.Place != o.Place {
			t.Errorf("FALSE COUNTEREXAMPLE: %s is %s", literal.Call(program.Notation, f, args), out.End)
		}
	}
}

func (s *sample) checkWarnings(t *testing.T, i int, result verify.Result, found truth) {
	warned := map[string]bool{}
	checkEvidence(t, result)
	for _, w := range result.Warnings {
		warned[w.Kind] = true
		if w.Kind == "overflow" && w.Suggestion != "" {
			s.checkSuggestion(t, i, false, w.Suggestion, func(found truth) string { return found.overflow })
		}
	}
	if found.overflow != "" && !warned["overflow"] {
		t.Errorf("%s overflows, with no warning", found.overflow)
	}
	// Only with small numbers does reaching the step limit mean going on for ever.
	if w, ok := s.writer.(*imperative); found.endless != "" && !warned["termination"] && ok && !w.calor && w.integer != "int" {
		program := s.program(t)
		f, args, _ := literal.ParseCall(program, found.endless)
		if vm.New(vm.Compile(program)).Call(f, args, vm.Options{}).End == vm.Limited {
			t.Errorf("%s doesn't end, with no warning", found.endless)
		}
	}
	for place, failing := range found.failures {
		if result.Status == verify.Uncontracted && place.Site != nil && place.Site.Kind != core.SiteFault && !warned[place.Kind()] {
			t.Errorf("%s fails, with no %s warning", failing, place.Kind())
		}
	}
}

func isInRequires(f *core.Func, place core.Place) bool {
	return slices.ContainsFunc(f.Requires, func(c *core.Clause) bool { return c.Site.Span.Contains(flow.SpanOf(place)) })
}

// checkSuggestion pastes a suggested requires in, first or last, and sees that it does what it claims.
func (s *sample) checkSuggestion(t *testing.T, i int, first bool, suggestion string, remaining func(truth) string) {
	guarded := *s
	guarded.functions = slices.Clone(s.functions)
	f := &guarded.functions[i]
	if first {
		f.requires = append([]string{suggestion}, f.requires...)
	} else {
		f.requires = append(slices.Clip(f.requires), suggestion)
	}
	program := guarded.program(t)
	if call := remaining(runEverything(program, named(program, f.name))); call != "" {
		t.Errorf("with the suggested %s, %s still goes wrong", suggestion, call)
	}
}

// TestEveryFailureInASmallDomainIsFoundAtItsSimplest is the other direction, with the fuzzer on.
func TestEveryFailureInASmallDomainIsFoundAtItsSimplest(t *testing.T) {
	eachSample(t, dialects, 10, 200, func(t *testing.T, s *sample) {
		program := s.program(t)
		for i, result := range verify.Program(program, verify.Options{}) {
			if checkEvidence(t, result); len(result.Func.Params) > 2 || !slices.Contains(s.functions[i].requires, s.domain()[0]) {
				continue
			}
			found := runEverything(program, result.Func)
			for _, o := range result.Obligations {
				got := ""
				if o.Counterexample != nil {
					got = literal.Call(program.Notation, result.Func, o.Counterexample.Input.Args)
				}
				if want := found.failures[o.Place]; got != want && found.endless == "" {
					t.Errorf("%s of %s: got counterexample %q, want %q", o.Place.Kind(), result.Func.Name, got, want)
				}
			}
		}
	})
}

var stringOrName = regexp.MustCompile(`"[^"]*"|\b(a|b|[vxy]\d+)\b`)

func rename(word string) string {
	if word[0] == '"' {
		return word
	}
	return "renamed_" + word
}

func TestRewordingChangesNoVerdict(t *testing.T) {
	eachSample(t, slices.Concat(dialects, specified), 3, 100, func(t *testing.T, s *sample) {
		want := statuses(t, s.program(t))
		reworded := *s
		reworded.functions = slices.Clone(s.functions)
		for i, f := range s.functions {
			f.requires, f.ensures = slices.Clone(f.requires), slices.Clone(f.ensures)
			// Only clauses that can't fault may change places: a later one may rely on an earlier.
			if len(f.requires) >= len(s.domain()) {
				slices.Reverse(f.requires[:len(s.domain())])
				f.requires = append(f.requires, s.compare("b", "<", "100"))
			}
			if len(f.ensures) >= 2 {
				slices.Reverse(f.ensures[:2])
			}
			reworded.functions[i] = f
		}
		text := stringOrName.ReplaceAllStringFunc(s.source(reworded.functions), rename)
		if got := statuses(t, mustCompile(t, s.compile, text)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v as before, for:\n%s", got, want, text)
		}
	})
}

func statuses(t *testing.T, program *core.Program) []verify.Status {
	var all []verify.Status
	for _, result := range verify.Program(program, verify.Options{}) {
		checkEvidence(t, result)
		all = append(all, result.Status)
	}
	return all
}
