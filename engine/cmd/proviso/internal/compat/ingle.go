// Package compat prints results in the formats of the three languages' own
// tools, which existing scripts parse.
package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// Ingle prints the lines of Ingle's compiler for a program in any dialect.
type Ingle struct {
	Unit *driver.Unit
	// Exact adds that compiler's JSON events, takes just the functions that it
	// would, and adds no lines of our own.
	Exact bool
}

// lines collects output, with the program's control characters made visible.
type lines struct {
	strings.Builder
	events bool
}

func (l *lines) addf(format string, args ...any) {
	l.WriteString(terminal.Escape(fmt.Sprintf(format, args...)) + "\n")
}

// event writes a JSON object of names and values, in the order given.
func (l *lines) event(name string, pairs ...any) {
	if !l.events {
		return
	}
	l.WriteString(`{"event":` + quote(name))
	for i := 0; i < len(pairs); i += 2 {
		v := pairs[i+1]
		if text, isText := v.(string); isText {
			v = quote(text)
		}
		fmt.Fprintf(&l.Builder, ",%q:%v", pairs[i], v)
	}
	l.WriteString("}\n")
}

func quote(text string) string {
	quoted, _ := encode(text, "") // any string can be encoded
	return strings.TrimSuffix(quoted, "\n")
}

// encode writes v as JSON that is safe to show in a terminal.
func encode(v any, indent string) (string, error) {
	var raw, safe strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	for _, r := range raw.String() {
		if r != '\n' && terminal.Escape(string(r)) != string(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String(), err
}

// Diagnostics is the compile errors and warnings, one a line.
func (in Ingle) Diagnostics() string {
	var out lines
	for _, d := range in.Unit.Diagnostics() {
		at := in.Unit.Range(d.Span)
		out.addf("%s:%d:%d: %s: %s", in.Unit.File.Path, at.Line, at.Column, compile.Severity(d), d.Message)
	}
	return out.String()
}

// report verifies the program and has write describe the results, unless there
// are none because of an error.
func (in Ingle) report(options verify.Options, write func(*lines, []verify.Result) (refuted bool)) (text string, refuted bool) {
	results := in.Unit.Verify(options)
	if len(results) > 0 || !in.Unit.HasErrors() {
		in.Unit.Guard(func() {
			out := &lines{events: in.Exact}
			refuted = write(out, results)
			text = out.String()
		})
	}
	return text, refuted
}

// Prove gives verify's verdict on each ensures, and reports whether there is a counterexample.
func (in Ingle) Prove(options verify.Options) (text string, refuted bool) {
	return in.report(options, func(out *lines, results []verify.Result) (refuted bool) {
		proved, clauses := 0, 0
		for _, result := range results {
			if in.Exact && isMethod(result.Func) {
				continue
			}
			provedBefore := proved
			bodyIsSafe := !slices.ContainsFunc(result.Obligations, func(o verify.Obligation) bool {
				return o.Place.Kind() != "ensures" && o.Status != verify.Proved
			})
			for _, o := range result.Obligations {
				refuted = refuted || o.Counterexample != nil
				// These lines are all about ensures, so a PROVED must also vouch for the way there.
				holds := o.Status == verify.Proved && bodyIsSafe && !o.Shielded
				if o.Place.Kind() == "ensures" {
					clauses++
					if holds {
						proved++
					}
				}
				in.proveLines(out, result.Func, o, holds)
			}
			if proviso := provisoOf(result); proviso != "" && proved > provedBefore && !in.Exact {
				out.addf("  %s", proviso)
			}
		}
		if clauses == 0 {
			out.addf("no contract postconditions to prove")
		} else {
			out.addf("proved %d of %d ensures clause(s); %d to check", proved, clauses, clauses-proved)
		}
		return refuted
	})
}

// provisoOf is the condition that verify puts on a function's PROVED, if any.
func provisoOf(result verify.Result) (proviso string) {
	for _, w := range result.Warnings {
		switch w.Kind {
		case "noreturn":
			return "proved if it returns, but it was never seen to"
		case "termination":
			proviso = "proved if it returns; it is not proved to end"
		}
	}
	return proviso
}

func (in Ingle) proveLines(out *lines, f *core.Func, o verify.Obligation, holds bool) {
	kind, showsFailure := o.Place.Kind(), o.Counterexample != nil && !in.Exact
	if kind != "ensures" && !showsFailure {
		return
	}
	line := in.Unit.File.Line(flow.SpanOf(o.Place).Start)
	if holds {
		out.addf("prove %s: %s @line %d — PROVED", f.Name, kind, line)
		out.event("proved", "fn", f.Name, "line", line)
		return
	}
	out.addf("prove %s: %s @line %d — not proved (use --check)", f.Name, kind, line)
	out.event("unproved", "fn", f.Name, "line", line)
	if showsFailure {
		in.counterexample(out, f, o)
	}
}

// Check fuzzes each contract, even one that can be proved, and reports whether there is a counterexample.
// It never passes a function that verify refutes.
func (in Ingle) Check(options verify.Options) (text string, refuted bool) {
	fuzzing := options
	fuzzing.SkipProver = true
	return in.report(fuzzing, func(out *lines, results []verify.Result) bool {
		var passed, failed, unrun int
		verified := sync.OnceValue(func() []verify.Result { return in.Unit.Verify(options) })
		for i, result := range results {
			f := result.Func
			if !f.HasContract || in.Exact && !isCheckable(f) {
				continue
			}
			switch {
			case result.Status == verify.Refuted:
				failed++
				out.addf("check %s: FAILED", f.Name)
				in.firstCounterexample(out, result)
			case i < len(verified()) && verified()[i].Status == verify.Refuted:
				failed++
				out.addf("check %s: FAILED", f.Name)
				if in.firstCounterexample(out, verified()[i]); !in.Exact {
					out.addf("  the prover found this input; the fuzzer missed it")
				}
			case result.Fuzzed != nil && result.Fuzzed.Clean > 0:
				passed++
				out.addf("check %s: ok (%d cases)", f.Name, result.Fuzzed.Clean)
			default:
				// Ingle's compiler says "ok (0 cases)", but nothing was checked.
				unrun++
				out.addf("check %s: UNKNOWN (0 cases): %s", f.Name, cmp.Or(in.Unit.Say(result.Reason), "no valid input ran to its end"))
			}
		}
		if total := passed + failed + unrun; total == 0 {
			out.addf("no checkable functions (need a free, non-generic function with an `ensures` and all-scalar parameters)")
		} else {
			out.addf("checked %d function(s): %d passed, %d failed", total, passed, failed)
		}
		return failed > 0
	})
}

func (in Ingle) firstCounterexample(out *lines, result verify.Result) {
	for _, o := range result.Obligations {
		if o.Counterexample != nil {
			in.counterexample(out, result.Func, o)
			return
		}
	}
}

func (in Ingle) counterexample(out *lines, f *core.Func, o verify.Obligation) {
	call := in.call(f, o.Counterexample.Input.Args)
	detail := "runtime error (crash)"
	if code, message := in.contractFailure(o.Counterexample.Outcome.Stop); code != "" {
		detail = message
	}
	out.addf("  counterexample: %s  =>  %s", call, detail)
	out.event("check_failed", "fn", f.Name, "input", call, "detail", detail)
}

// Replay is the verdict on a replay.
func (in Ingle) Replay(replay *launch.Replay) string {
	out, total := lines{events: in.Exact}, len(replay.Events)
	if replay.Difference != "" {
		out.addf("replay: DIVERGED — the replay did not reproduce the recorded run (recorded %d, consumed %d)", total, replay.Consumed)
		out.event("replay", "status", "diverged", "events", total, "consumed", replay.Consumed)
		if !in.Exact {
			out.addf("  %s", replay.Difference)
		}
		return out.String()
	}
	counts := map[core.EffectKind]int{}
	for _, event := range replay.Events {
		counts[event.Kind]++
	}
	// AILANG has three kinds of event that Ingle lacks; each counts with its nearest kin.
	random := counts[core.EffectRandom] + counts[core.EffectRandomInt]
	clock := counts[core.EffectClock] + counts[core.EffectNow]
	readFile := counts[core.EffectReadFile] + counts[core.EffectFileExists]
	readLine, listDir, ffi := counts[core.EffectReadLine], counts[core.EffectListDir], counts[core.EffectForeign]
	ours := ""
	for _, kind := range []core.EffectKind{core.EffectArgs, core.EffectEnv} {
		if in.Exact {
			total -= counts[kind] // Ingle doesn't record these
		} else if counts[kind] > 0 {
			ours += fmt.Sprintf(", %d %s", counts[kind], tape.Name(kind))
		}
	}
	out.addf("replay: deterministic — %d nondeterministic event(s) recorded (%d random, %d clock, %d read_line, %d read_file, %d list_dir, %d ffi%s); both runs identical",
		total, random, clock, readLine, readFile, listDir, ffi, ours)
	out.event("replay", "status", "deterministic", "events", total,
		"random", random, "clock", clock, "read_line", readLine, "read_file", readFile, "list_dir", listDir, "ffi", ffi)
	return out.String()
}
