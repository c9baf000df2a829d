package soak

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A Finding is a bug in proviso.
type Finding struct {
	Kind, Detail string
}

// The kinds of finding.
const (
	WrongProof          = "wrong proof"
	WrongVacuity        = "wrong VACUOUS"
	FalseCounterexample = "false counterexample"
	MissingWarning      = "missing warning"
	BadSuggestion       = "bad suggestion"
	InternalError       = "internal error"
)

// options says how a program is verified. A counterexample ends the work on a claim, so most programs
// get the prover alone, with not even its own models run. Budgets are small, as a false claim uses them all.
func (p *Program) options() verify.Options {
	d := newDice(p.Seed, forOptions)
	options := verify.Options{SkipFuzzer: true, SkipAdvice: true, SkipOffers: true, MostSteps: 8_000}
	if d.chance(2) {
		options.MostSteps *= 10
	}
	switch roll := d.IntN(100); {
	case roll < 90:
		options.SkipModels, options.SkipAdvice = true, !d.chance(10)
	case roll < 99:
	default:
		options = verify.Options{Cases: 20, Explain: d.chance(30), MostSteps: options.MostSteps}
	}
	return options
}

// A trial is one program being held against its runs.
type trial struct {
	*Program
	options  verify.Options
	program  *core.Program
	machine  *vm.Machine
	counts   Counts
	findings []Finding
}

// Check verifies a fitted program, and runs it.
func (p *Program) Check() (Counts, []Finding, error) {
	t := &trial{Program: p, options: p.options()}
	err := t.guard(t.run)
	return t.counts, t.findings, err
}

// guard makes a finding of a panic, which is also how the machine reports a false fact about the library.
func (t *trial) guard(work func() error) error {
	defer func() {
		if cause := recover(); cause != nil {
			t.find(InternalError, "%v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

func (t *trial) find(kind, format string, args ...any) {
	t.findings = append(t.findings, Finding{kind, fmt.Sprintf(format, args...)})
}

func (t *trial) run() (err error) {
	if t.program, err = t.language.compile(t.Text); err != nil {
		return err
	}
	if !t.options.SkipAdvice {
		if err := core.Validate(t.program); err != nil {
			panic(err)
		}
	}
	t.machine, t.counts.Programs = vm.New(vm.Compile(t.program)), 1
	for _, result := range verify.Program(t.program, t.options) {
		for _, w := range result.Warnings {
			if w.Kind == "internal" {
				t.find(InternalError, "%s: %s", result.Func.Name, w.Message)
			}
		}
		if result.Func.HasContract || !t.options.SkipAdvice {
			found := t.truthOf(t.machine, result.Func)
			t.counts.Runs += found.runs
			t.checkObligations(result, found)
			t.checkWarnings(result, found)
			t.checkSuggestions(result)
		}
	}
	return nil
}

func (t *trial) call(f *core.Func, args []value.Value) string {
	return literal.Call(t.program.Notation, f, args)
}

func (t *trial) checkObligations(result verify.Result, found truth) {
	f := result.Func
	if result.Status == verify.Vacuous && found.valid != nil {
		t.find(WrongVacuity, "%s is valid", t.call(f, found.valid))
	}
	if result.Status == verify.Proved && len(found.failures) > 0 {
		t.find(WrongProof, "%s is PROVED, and a run fails", f.Name)
	}
	unhinted := t.failuresWithoutHints(result, found)
	for _, o := range result.Obligations {
		at := spotOf(o.Place)
		failing := found.failures[at]
		t.counts.count(o.Status, failing != nil)
		switch proved := o.Status == verify.Proved; {
		case proved && failing != nil:
			t.find(WrongProof, "%s fails at a proved %s", t.call(f, failing), at.kind)
		case proved && unhinted[at] != nil:
			t.find(WrongProof, "without its hints, %s fails at a proved %s", t.call(f, unhinted[at]), at.kind)
		case o.Status == verify.Refuted:
			t.replay(f, o)
		}
	}
}

// failuresWithoutHints runs the program that its own compiler sees, if a false hint may have stopped a run short of a later failure.
func (t *trial) failuresWithoutHints(result verify.Result, found truth) map[spot][]value.Value {
	if len(found.failures) == 0 {
		return nil
	}
	text := withoutHints(t.Text)
	if text == t.Text {
		return nil
	}
	return t.truthIn(text, result.Func.Name).failures
}

// replay runs a counterexample as a reader would, from the call that is shown.
func (t *trial) replay(f *core.Func, o verify.Obligation) {
	shown := t.call(f, o.Counterexample.Input.Args)
	_, args, err := literal.ParseCall(t.program, shown)
	if err != nil {
		t.find(FalseCounterexample, "%s can't be read: %v", shown, err)
		return
	}
	out := fuzz.New(t.machine, f).RunLong(fuzz.Input{Args: args, Tape: o.Counterexample.Input.Tape}).Outcome
	// A hint that was too costly for the search may stop this longer run sooner, or fill its memory.
	if o.Counterexample.Outcome.Unchecked && (out.End == vm.Failed || out.End == vm.Limited) {
		return
	}
	if out.End != vm.Failed || out.Stop.Place != o.Place {
		t.find(FalseCounterexample, "%s doesn't fail at the %s that it is shown for: it %s", shown, o.Place.Kind(), out.End)
	}
}

func (t *trial) checkWarnings(result verify.Result, found truth) {
	want := func(kind string, args []value.Value) {
		if args != nil && !slices.ContainsFunc(result.Warnings, func(w verify.Warning) bool { return w.Kind == kind }) {
			t.find(MissingWarning, "%s shows that a warning of %s is due", t.call(result.Func, args), kind)
		}
	}
	if result.Status != verify.Refuted {
		want("termination", found.endless)
	}
	// Until its hints are proved, a function's arithmetic is judged as if they held.
	if !t.options.SkipAdvice && (result.Status == verify.Proved || !strings.Contains(t.Text, "//@")) {
		want("overflow", found.overflow)
	}
	for at, args := range found.failures {
		if result.Status == verify.Uncontracted && slices.Contains([]string{"division", "index", "requires"}, at.kind) {
			want(at.kind, args)
		}
	}
}
