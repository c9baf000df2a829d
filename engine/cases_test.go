package engine_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
)

// TestCases holds every program under testdata to its "expect" comments and
// its output, and runs each counterexample again from the report's own words.
func TestCases(t *testing.T) {
	casefile.Each(t, "testdata", func(chunk *casefile.Chunk) []string {
		src := engine.Source{Path: chunk.Path, Text: chunk.Text, FS: os.DirFS(".")}
		file := engine.Verify(src, engine.Options{})
		faults := slices.Concat(errorFaults(chunk, file), counterexampleFaults(src, file), internalFaults(file))
		for _, want := range chunk.Verdicts {
			if fault := verdictFault(src, file, want); fault != "" {
				faults = append(faults, want.Function+": "+fault)
			}
		}
		if chunk.Runs {
			run := engine.Run(src, engine.RunOptions{Input: chunk.Input})
			if run.Output != chunk.Output || run.End == engine.Rejected {
				faults = append(faults, fmt.Sprintf("main %s, printing\n%s\nwant\n%s", run.End, run.Output, chunk.Output))
			}
		}
		return faults
	})
}

func errorFaults(chunk *casefile.Chunk, file engine.File) []string {
	var got, want []int
	for _, d := range file.Diagnostics {
		if d.Severity == "error" {
			got = append(got, d.Line)
		}
	}
	for _, mark := range chunk.Diagnostics {
		if mark.What == "error" {
			want = append(want, mark.Line)
		}
	}
	if chunk.FirstError != 0 {
		got, want = got[:min(1, len(got))], []int{chunk.FirstError}
	}
	if slices.Equal(got, want) {
		return nil
	}
	return []string{fmt.Sprintf("want errors on lines %v, got %+v", want, file.Diagnostics)}
}

// internalFaults lists the evidence that the gate rejected.
func internalFaults(file engine.File) (faults []string) {
	for _, f := range file.Functions {
		for _, w := range f.Warnings {
			if w.Kind == "internal" {
				faults = append(faults, f.Name+": "+w.Message)
			}
		}
	}
	return faults
}

// unprovedFault holds that f is false: it isn't proved, and it fails on the call, if one is given.
func unprovedFault(src engine.Source, f engine.Function, call string) string {
	if f.Status != engine.Tested && f.Status != engine.Refuted {
		return fmt.Sprintf("is false, but got %s %s", f.Status, f.Reason)
	}
	if call == "" {
		return ""
	}
	if run := engine.Run(src, engine.RunOptions{Call: call}); run.Violation == nil || run.Violation.Kind == "requires" {
		return fmt.Sprintf("%s should fail, but gave %+v", call, run)
	}
	return ""
}

func verdictFault(src engine.Source, file engine.File, want casefile.Verdict) string {
	i := slices.IndexFunc(file.Functions, func(f engine.Function) bool { return f.Name == want.Function })
	if i < 0 {
		return "missing from the report"
	}
	f := file.Functions[i]
	if want.Label == "unproved" {
		return unprovedFault(src, f, want.Detail)
	}
	if want.Label == "warns" {
		if slices.ContainsFunc(f.Warnings, func(w engine.Warning) bool { return w.Kind == want.Detail }) {
			return ""
		}
		return fmt.Sprintf("no %s warning in %+v", want.Detail, f.Warnings)
	}
	holds := want.Label == "holds" && (f.Status == engine.Proved || f.Status == engine.Tested)
	calls := counterexampleCalls(f)
	switch {
	case string(f.Status) != want.Label && !holds:
		return fmt.Sprintf("want %s, got %s %v %s", want.Label, f.Status, calls, f.Reason)
	case f.Status == engine.Refuted && (len(calls) == 0 || want.Detail != "" && !slices.Contains(calls, want.Detail)):
		return fmt.Sprintf("want the counterexample %s, got %v", want.Detail, calls)
	}
	return ""
}

func counterexampleCalls(f engine.Function) []string {
	var calls []string
	for _, o := range f.Obligations {
		if o.Counterexample != nil {
			calls = append(calls, o.Counterexample.Call)
		}
	}
	return calls
}

func counterexampleFaults(src engine.Source, file engine.File) []string {
	var faults []string
	for _, f := range file.Functions {
		for _, o := range f.Obligations {
			c := o.Counterexample
			if c == nil {
				continue
			}
			run := engine.Run(src, engine.RunOptions{Call: c.Call, Tape: c.Tape})
			if v := run.Violation; v == nil || v.Kind != c.Violation.Kind || v.Range != c.Violation.Range {
				faults = append(faults, fmt.Sprintf("%s should stop at %+v, but gave %+v, %+v", c.Call, c.Violation, v, run))
			}
		}
	}
	return faults
}
