package examples

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

// Verdicts maps a function's name to its status. After "refuted" may come the
// call of a counterexample, as in "refuted safeSub(0, 1)". A function
// of one of the example's modules goes by its file too, as in "lib/util.ig:clamp".
type Verdicts map[string]string

// A Variant is an example's text with one trap or none, and the report on it.
type Variant struct {
	Source string
	Report engine.File
}

// Check verifies the example as it stands and with each trap, and reports every
// difference from what is declared. The variants are keyed by the trap's name,
// and the example as it stands by "".
func (e Example) Check() (map[string]Variant, error) {
	var problems []error
	variants := map[string]Variant{}
	check := func(trap, source string, want Verdicts) {
		report := engine.Verify(e.program(source), engine.Options{SkipInference: e.SkipsSearch()})
		variants[trap] = Variant{source, report}
		for _, difference := range e.differences(source, report, want) {
			if trap != "" {
				difference = fmt.Sprintf("with trap %s: %s", trap, difference)
			}
			problems = append(problems, errors.New(difference))
		}
	}
	check("", e.Source, e.Expect)
	for _, trap := range e.Traps {
		source, err := trap.Apply(e.Source)
		if _, taken := variants[trap.Name]; err == nil && taken {
			err = errors.New("another trap has that name")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("trap %s: %w", trap.Name, err))
			continue
		}
		want := Verdicts{}
		maps.Copy(want, e.Expect)
		maps.Copy(want, trap.Expect)
		check(trap.Name, source, want)
	}
	if e.Action != "" && e.Action != "run" && e.Action != "replay" {
		problems = append(problems, fmt.Errorf("`action` is %q, but must be run or replay", e.Action))
	}
	return variants, errors.Join(append(problems, e.checkOutput(), e.checkStep(variants))...)
}

func (e Example) program(text string) engine.Source {
	return engine.Source{Path: cmp.Or(e.Path, e.File), Text: text, Dialect: e.Dialect, FS: engine.Modules(e.Modules)}
}

// differences compares what is declared with the report on source, and with those on
// the example's modules, since a page shows their verdicts too.
func (e Example) differences(source string, report engine.File, want Verdicts) []string {
	differences, functions := checkErrors(report, e.Error), slices.Clone(report.Functions)
	files := map[string]string{e.Path: source}
	maps.Copy(files, e.Modules)
	for _, name := range slices.Sorted(maps.Keys(e.Modules)) {
		if dialects[path.Ext(name)] == "" {
			continue
		}
		module := engine.Verify(engine.Source{Path: name, Text: files[name], FS: engine.Modules(files)}, engine.Options{SkipInference: e.SkipsSearch()})
		if e.Error == "" {
			for _, difference := range checkErrors(module, "") {
				differences = append(differences, "in "+name+": "+difference)
			}
		}
		for _, f := range module.Functions {
			f.Name = name + ":" + f.Name
			functions = append(functions, f)
		}
	}
	return append(differences, want.differences(functions)...)
}

// checkStep makes sure that the call to step through can be made, whichever trap is on, and that some run of it is long enough.
func (e Example) checkStep(variants map[string]Variant) error {
	longest := 0
	for _, trap := range slices.Sorted(maps.Keys(variants)) {
		if e.Step == "" {
			break
		}
		steps := host.NewTrace(e.program(variants[trap].Source), engine.RunOptions{Call: e.Step}).Window(0, 0)
		if steps.Total == 0 {
			return fmt.Errorf("`step` can't run %s: %s", e.Step, steps.Diagnostics[len(steps.Diagnostics)-1].Message)
		}
		longest = max(longest, steps.Total)
	}
	if e.At < 0 || e.At > longest {
		return fmt.Errorf("`at` is %d, but the call under `step` takes %d steps", e.At, longest)
	}
	return nil
}

func (e Example) checkOutput() error {
	if e.Output == nil {
		return nil
	}
	if run := engine.Run(e.program(e.Source), engine.RunOptions{}); run.Output != *e.Output {
		return fmt.Errorf("the output is declared %q, but is %q", *e.Output, run.Output)
	}
	return nil
}

func checkErrors(report engine.File, wantCode string) []string {
	for _, d := range report.Diagnostics {
		if d.Severity != "error" {
			continue
		}
		if d.Code == wantCode {
			return nil
		}
		return []string{fmt.Sprintf("line %d of the program does not compile: %s (if that is meant, declare `error: %s`)", d.Line, d.Message, d.Code)}
	}
	if wantCode != "" {
		return []string{fmt.Sprintf("a %s error is declared, but the program has no error", wantCode)}
	}
	return nil
}

// differences compares some verdicts with v, which must name every function that
// has a contract.
func (v Verdicts) differences(functions []engine.Function) []string {
	var differences []string
	unseen := maps.Clone(v)
	for _, f := range functions {
		delete(unseen, f.Name)
		got := spellings(f)
		switch want, declared := v[f.Name]; {
		case declared && !slices.Contains(got, want):
			differences = append(differences, fmt.Sprintf("%s is declared %q, but is %q", f.Name, want, got[0]))
		case !declared && f.Status != engine.Uncontracted:
			differences = append(differences, fmt.Sprintf("%s has no declared verdict; it is %q", f.Name, got[0]))
		}
	}
	if len(unseen) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(unseen)), ", ")
		differences = append(differences, "a verdict is declared for what the program lacks: "+names)
	}
	return differences
}

// spellings lists the declarations that are true of f, the fullest first.
func spellings(f engine.Function) []string {
	var list []string
	for _, obligation := range f.Obligations {
		if c := obligation.Counterexample; c != nil {
			list = append(list, string(f.Status)+" "+c.Call)
		}
	}
	return append(list, string(f.Status))
}
