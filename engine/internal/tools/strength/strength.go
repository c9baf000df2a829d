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
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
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

// mostChanges bounds the changes to one function, each of which costs a compilation of the file.
const mostChanges = 500

// A Study tries the changes to one file, one at a time. It belongs to one goroutine.
type Study struct {
	Unit *compile.Unit
	// Functions holds the findings so far, in source order.
	Functions []report.StudiedFunction

	options   Options
	fragment  bool // whether the original has errors
	graph     *flow.Graph
	machine   *vm.Machine
	outline   *outline
	constants map[string]bool
	subjects  []*subject
	pending   []job
	total     int
	excerpt   *excerpt // of the function whose changes are under way
}

// A job is one change to try.
type job struct {
	change
	of      *subject
	finding int // in Study.Functions
}

// New verifies the unit's program as it stands, and plans the changes to it.
// Trouble is recorded in the unit, here and in Next.
func New(unit *compile.Unit, options Options) *Study {
	s := &Study{Unit: unit, options: options}
	if unit.Program == nil || !unit.Declares(options.Function) {
		return s
	}
	if !unit.Guard(func() { s.plan(verify.Program(unit.Program, s.verifyOptions())) }) {
		s.Functions, s.pending = nil, nil
	}
	s.total = len(s.pending)
	return s
}

func (s *Study) verifyOptions() verify.Options {
	return verify.Options{Seed: s.options.Seed, Cases: s.options.Cases, SkipAdvice: true}
}

func (s *Study) survey(verdicts []verify.Result) {
	program := s.Unit.Program
	s.fragment, s.graph, s.machine = s.Unit.HasErrors(), flow.Analyze(program), vm.New(vm.Compile(program))
	for i, verdict := range verdicts {
		sub := &subject{Result: verdict, order: i}
		if f := verdict.Func; f.Broken == "" && !s.graph.Recursive(f) {
			sub.tables = tablesOf(f, &dictionary{numbers: map[string]int64{}})
		}
		s.subjects = append(s.subjects, sub)
	}
	s.outline = newOutline(program, s.subjects)
}

func (s *Study) plan(verdicts []verify.Result) {
	s.survey(verdicts)
	s.constants = surface.Of(s.Unit.Dialect).Constants(s.Unit.Program.File)
	for _, sub := range s.subjects {
		f := sub.Func
		if named := s.options.Function; named == f.Name || named == "" && (f.HasContract || !isMain(f)) {
			s.planFunction(sub)
		}
	}
}

func (s *Study) planFunction(sub *subject) {
	f := sub.Func
	finding := report.StudiedFunction{Name: f.Name, Line: s.Unit.File.Line(f.NameSpan.Start), Status: sub.Status, Skipped: s.whySkipped(sub), Survivors: []report.Survivor{}}
	if i := slices.IndexFunc(sub.Obligations, isRefuted); i >= 0 {
		finding.Counterexample = s.spellCall(f, sub.Obligations[i].Counterexample.Input)
	}
	if finding.Skipped == "" {
		changes := s.changesTo(f)
		kept := min(len(changes), mostChanges)
		for i := range kept {
			s.pending = append(s.pending, job{changes[i*len(changes)/kept], sub, len(s.Functions)})
		}
		finding.Omitted = len(changes) - kept
	}
	s.Functions = append(s.Functions, finding)
}

func (s *Study) whySkipped(sub *subject) string {
	switch {
	case sub.Status == verify.Refuted:
		return "it breaks its contract as it stands; fix that first"
	case sub.Status == verify.Vacuous, sub.Status == verify.Unknown:
		return s.Unit.Say(sub.Reason)
	case sub.Func.Broken != "":
		return sub.Func.Broken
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

// Report is the findings so far.
func (s *Study) Report() report.StrengthReport {
	u := s.Unit
	return report.StrengthReport{Version: report.Version, Files: []report.Strength{{
		Path: u.File.Path, Dialect: report.Dialect(u.Dialect), Diagnostics: u.Problems(),
		Total: s.Total(), Done: s.Done(), Functions: append([]report.StudiedFunction{}, s.Functions...),
	}}}
}

// Next tries one more change. It reports false, and does nothing, if none is left.
func (s *Study) Next() bool {
	if len(s.pending) == 0 {
		return false
	}
	next := s.pending[0]
	s.pending = s.pending[1:]
	var caught bool
	var survivor *report.Survivor
	if !s.Unit.Guard(func() { caught, survivor = s.try(next.of, next.change) }) {
		s.machine, s.excerpt = vm.New(vm.Compile(s.Unit.Program)), nil
		return true
	}
	if finding := &s.Functions[next.finding]; caught {
		finding.Caught++
	} else if survivor != nil {
		finding.Survivors = append(finding.Survivors, *survivor)
	}
	return true
}

// run runs a function of the original.
func (s *Study) run(f *core.Func, in fuzz.Input) vm.Outcome {
	return fuzz.New(s.machine, f).Run(in).Outcome
}
