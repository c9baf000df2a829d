package gate

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// A Summary is what is proved of a function, for its callers. The zero value claims nothing.
type Summary struct{ known vcgen.Summary }

// Known spells the summary out.
func (s Summary) Known() vcgen.Summary { return s.known }

// A Verdict is what is proved of the functions of a group. The zero value claims nothing.
type Verdict struct {
	functions map[*core.Func]*judgement
	fallen    map[any]bool
}

type judgement struct {
	summary Summary
	proved  map[core.Place]bool
	vacuous bool
}

// Proved reports whether no valid input makes f fail at a place.
func (v Verdict) Proved(f *core.Func, at core.Place) bool {
	return v.functions[f] != nil && v.functions[f].proved[at]
}

// Vacuous reports whether no input of f is valid.
func (v Verdict) Vacuous(f *core.Func) bool { return v.functions[f] != nil && v.functions[f].vacuous }

// Summary is what the callers of f may use.
func (v Verdict) Summary(f *core.Func) Summary {
	if v.functions[f] == nil {
		return Summary{}
	}
	return v.functions[f].summary
}

// Fallen reports whether the facts that rest on a premise are withheld.
func (v Verdict) Fallen(p *vcgen.Premise) bool { return v.fallen[p] }

// judge starts with every premise and contract standing, and withdraws those that aren't proved until the rest support each other.
//
// That is induction on the length of a run. Each premise is about checks that come before the facts that
// rest on it, so the first check to be false would have a proof from true facts. The exception is a call in a
// hint, or a use, which the run doesn't make: its premise is that the callee is total, by a measure that falls there.
func (g *Gate) judge() Verdict {
	v := Verdict{fallen: map[any]bool{}}
	for withdrawn := -1; withdrawn < len(v.fallen); {
		withdrawn, v.functions = len(v.fallen), map[*core.Func]*judgement{}
		for _, f := range g.files {
			f.weigh(v.fallen)
		}
		for _, f := range g.group {
			v.functions[f] = g.judgeFunction(f, v.fallen)
		}
		for _, ranges := range []vcgen.Ranges{vcgen.Machine, vcgen.Fitted, vcgen.Unbounded} {
			for f, ends := range g.ending(ranges, v.fallen) {
				if known := &v.functions[f].summary.known; ends {
					known.Ends, known.Total = true, ranges
				}
			}
		}
		for _, f := range g.files {
			for _, p := range f.Premises {
				if !f.answersAll(p.Goals) || slices.ContainsFunc(p.Rests, v.Fallen) || p.Callee != nil && !v.bearsOut(p.Callee, f.Plan.Ranges) {
					v.fallen[p] = true
				}
			}
		}
		for id, contract := range g.contracts {
			for function := range contract {
				if !slices.ContainsFunc(g.filesOf(function), func(f *file) bool { return f.keepsContract(id) }) {
					v.fallen[id] = true
				}
			}
		}
	}
	return v
}

// bearsOut reports whether f is as good as conditions with the given ranges assume.
func (v Verdict) bearsOut(f *core.Func, ranges vcgen.Ranges) bool {
	known := v.Summary(f).known
	return known.Safe && known.Total >= ranges
}

func (f *file) keepsContract(id *Contract) bool {
	question, asked := f.keeps[id]
	return f.covers(vcgen.Machine) && (f.Returned == nil || asked && f.answers(question))
}

func (g *Gate) filesOf(function *core.Func) []*file { return g.filed[function] }

func (g *Gate) judgeFunction(function *core.Func, fallen map[any]bool) *judgement {
	if g.places[function] == nil {
		g.places[function] = g.Graph.Places(function)
	}
	j, places := &judgement{proved: map[core.Place]bool{}}, g.places[function]
	type split struct {
		vcgen.Box
		at core.Place
	}
	cases := map[split]map[vcgen.Case]bool{}
	for _, f := range g.filesOf(function) {
		if !f.answersAll(f.Pruned) {
			continue
		}
		if f.Plan.Case == nil {
			j.summary.known.Result = j.summary.known.Result.Meet(f.Returns)
		}
		j.vacuous = j.vacuous || f.Plan.Case == nil && f.unreachable(f.Valid)
		open := map[core.Place]bool{}
		for _, goal := range f.Failures {
			open[goal.Place] = open[goal.Place] || !f.meets(goal, fallen)
		}
		for _, at := range places {
			switch c := f.Plan.Case; {
			case open[at]:
			case c == nil:
				j.proved[at] = true
			case cases[split{c.Box, at}] == nil:
				cases[split{c.Box, at}] = map[vcgen.Case]bool{*c: true}
			default:
				cases[split{c.Box, at}][*c] = true
			}
			delete(open, at)
		}
		if len(open) > 0 {
			panic("a goal belongs to no obligation of " + function.Name)
		}
	}
	for s, done := range cases {
		if s.Within(len(done)) && !slices.ContainsFunc(s.Cases(), func(c vcgen.Case) bool { return !done[c] }) {
			j.proved[s.at] = true
		}
	}
	known := &j.summary.known
	known.Safe = len(j.proved) == len(places)
	return j
}
