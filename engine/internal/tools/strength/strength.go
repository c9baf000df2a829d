// Package strength measures how much a file's contracts say, by making small
// changes to the code and seeing which of them the contracts let through.
//
// A change is an edit to the text, so what the reader is shown is exactly what
// was compiled. Edits are proposed freely, from tokens and the core's spans, and
// the front end discards those that make no sense. The changed program is then
// compared with the original (compare.go, search.go) and verified (trial.go).
//
// Every count rests on runs. A change is caught by an input that fails with it
// and not without it, and survives only with an input on which both versions
// return, and differ.
package strength

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// Options set up a study.
type Options struct {
	Seed     uint64
	Cases    int    // fuzz.DefaultCases if zero
	Function string // change this one alone, if set
}

// A Function is what has become of the changes to one function.
type Function struct {
	Name   string
	Line   int
	Status verify.Status // of the original
	// Counterexample is the failing call of an original that is refuted.
	Counterexample string
	Skipped        string // why no change was made, if none was
	Caught         int
	Survivors      []Survivor
	Omitted        int // changes left out because there are too many
}

// A Survivor is a change that meets the file's contracts and yet alters what the program does.
type Survivor struct {
	Kind          Kind
	Range         driver.Range // of the text replaced
	Replacement   string
	Before, After string // the line, without and with the change
	// Status is Proved if every contract that the change can affect is still proved, else Tested.
	Status verify.Status
	Witness
}

// A Witness is a valid input on which two versions differ, spelled for the reader.
type Witness struct {
	Call              string
	Args              driver.Arguments
	Events            []Event // what both runs read from outside
	Original, Changed string  // the results, with any arguments that the call writes to
}

// An Event is a value read from outside the program.
type Event struct {
	Kind  string
	Line  int
	Value string
}

// mostChanges bounds the changes to one function, each of which costs a compilation of the file.
const mostChanges = 500

// A Study tries the changes to one file, one at a time. It belongs to one goroutine.
type Study struct {
	Unit *driver.Unit
	// Functions holds the findings so far, in source order.
	Functions []Function

	options   Options
	fragment  bool // whether the original has errors
	graph     *flow.Graph
	machine   *vm.Machine
	outline   *outline
	constants map[string]bool
	subjects  []*subject
	pending   []job
	total     int
}

// A job is one change to try.
type job struct {
	change
	of     *subject
	report int // in Study.Functions
}

// New verifies the unit's program as it stands, and plans the changes to it.
// Trouble is recorded in the unit, here and in Next.
func New(unit *driver.Unit, options Options) *Study {
	s := &Study{Unit: unit, options: options}
	if unit.Program == nil {
		return s
	}
	if name := options.Function; name != "" && !slices.ContainsFunc(declared(unit.Program), func(f *core.Func) bool { return f.Name == name }) {
		unit.Verify(verify.Options{Function: name}) // for its error, which suggests a name
		return s
	}
	verdicts := unit.Verify(s.verifyOptions())
	if !unit.Guard(func() { s.plan(verdicts) }) {
		s.Functions, s.pending = nil, nil
	}
	s.total = len(s.pending)
	return s
}

func (s *Study) verifyOptions() verify.Options {
	return verify.Options{Seed: s.options.Seed, Cases: s.options.Cases, SkipAdvice: true}
}

func (s *Study) plan(verdicts []verify.Result) {
	program := s.Unit.Program
	s.fragment, s.graph, s.machine = s.Unit.HasErrors(), flow.Analyze(program), vm.New(vm.Compile(program))
	for i, verdict := range verdicts {
		s.subjects = append(s.subjects, &subject{Result: verdict, order: i})
	}
	s.outline, s.constants = newOutline(program, s.subjects), constantsIn(program.File.Text, spellings[s.Unit.Dialect])
	for _, sub := range s.subjects {
		f := sub.Func
		if named := s.options.Function; named == f.Name || named == "" && (f.HasContract || !isMain(f)) {
			s.planFunction(sub)
		}
	}
}

func (s *Study) planFunction(sub *subject) {
	f := sub.Func
	report := Function{Name: f.Name, Line: s.Unit.File.Line(f.NameSpan.Start), Status: sub.Status, Skipped: s.whySkipped(sub)}
	if i := slices.IndexFunc(sub.Obligations, isRefuted); i >= 0 {
		report.Counterexample = s.spellCall(f, sub.Obligations[i].Counterexample.Input)
	}
	if report.Skipped == "" {
		changes := s.changesTo(f)
		kept := min(len(changes), mostChanges)
		for i := range kept {
			s.pending = append(s.pending, job{changes[i*len(changes)/kept], sub, len(s.Functions)})
		}
		report.Omitted = len(changes) - kept
	}
	s.Functions = append(s.Functions, report)
}

func (s *Study) whySkipped(sub *subject) string {
	switch {
	case sub.Status == verify.Refuted:
		return "it breaks its contract as it stands; fix that first"
	case sub.Status == verify.Vacuous, sub.Status == verify.Unknown:
		return sub.Reason
	case isMain(sub.Func):
		return "main is never changed"
	case sub.Func.HasContract && !sub.met():
		return "no valid input was seen to return"
	case len(s.outline.entries(sub)) == 0:
		return "it has no contract, and no function that meets its own calls it from its body"
	}
	return ""
}

// Total is the number of changes planned. Some will turn out not to compile, or to make no difference.
func (s *Study) Total() int { return s.total }

// Done is the number of changes tried so far.
func (s *Study) Done() int { return s.total - len(s.pending) }

// Next tries one more change. It reports false, and does nothing, if none is left.
func (s *Study) Next() bool {
	if len(s.pending) == 0 {
		return false
	}
	next := s.pending[0]
	s.pending = s.pending[1:]
	var caught bool
	var survivor *Survivor
	if !s.Unit.Guard(func() { caught, survivor = s.try(next.of, next.change) }) {
		s.machine = vm.New(vm.Compile(s.Unit.Program))
		return true
	}
	if report := &s.Functions[next.report]; caught {
		report.Caught++
	} else if survivor != nil {
		report.Survivors = append(report.Survivors, *survivor)
	}
	return true
}

// run runs a function of the original.
func (s *Study) run(f *core.Func, in fuzz.Input) vm.Outcome {
	return fuzz.New(s.machine, f).Run(in).Outcome
}
