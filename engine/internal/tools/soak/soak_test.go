package soak

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

func TestVerdictsAgreeWithRuns(t *testing.T) {
	const perFeature = 18
	var tally Tally
	for i, feature := range Features() {
		for _, o := range TryAll(uint64(i*perFeature), perFeature, feature) {
			if tally.Add(o); o.Finding != nil {
				o.Shrink()
				t.Errorf("with -feature %s, %s", feature, &o)
			}
		}
		if c := tally.Features[feature]; c.Proved == 0 || c.False == 0 {
			t.Errorf("the programs with %s show nothing: %+v", feature, c)
		}
	}
	if all := tally.All; tally.Rejected > all.Programs/40 || all.Proved < all.Open-all.False || all.Refuted == 0 {
		t.Errorf("too few verdicts to show anything:\n%s", &tally)
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	for seed := range uint64(30) {
		if first, second := Try(seed, ""), Try(seed, ""); first.Text != second.Text || first.Counts != second.Counts {
			t.Errorf("got\n%s\nand then\n%s", &first, &second)
		}
	}
}

// A hole whose kind is misspelled would only keep its production out of use.
func TestEveryKindIsDefined(t *testing.T) {
	for _, l := range languages {
		g, defined := l.grammar(), map[string]bool{"claim": true, "again": true, "t": true, "greatest": true, "low": true, "high": true, "const": true}
		var holes []hole
		for kind, productions := range g.productions {
			defined[kind] = true
			for _, p := range productions {
				holes = append(holes, p.holes...)
			}
		}
		for _, h := range holes {
			for _, b := range h.bindings {
				defined[b.kind] = defined[b.kind] || !b.hides
			}
		}
		for _, h := range holes {
			if !defined[h.kind] {
				t.Errorf("nothing fills <%s> in %s", h.kind, l.name)
			}
		}
	}
}

// eachProgram visits a few programs that compile.
func eachProgram(t *testing.T, feature string, count uint64, visit func(*Program, *core.Program)) {
	for seed := range count {
		if p := New(seed, feature); p.Fit() == nil {
			if visit(p, mustCompile(t, p, p.Text)); t.Failed() {
				t.Fatalf("in seed %d:\n%s", seed, p.Text)
			}
		}
	}
}

func mustCompile(t *testing.T, p *Program, text string) *core.Program {
	program, err := p.language.compile(text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestEveryFailureInAWindowIsFoundAtItsSimplest(t *testing.T) {
	// Smaller magnitudes come first, and n before -n.
	order := func(x, y value.Value) int {
		rank := func(n int64) int64 { return max(2*n-1, -2*n) }
		return int(rank(x.N) - rank(y.N))
	}
	compared := 0
	eachProgram(t, "division", 60, func(p *Program, program *core.Program) {
		for _, result := range verify.Program(program, verify.Options{SkipAdvice: true, SkipOffers: true}) {
			f := result.Func
			if len(f.Params) != 2 || len(f.Requires) == 0 || strings.Count(program.File.Slice(f.Requires[0].Site.Span), "<=") != 4 || p.window[0] < -2 || p.window[0] > 0 {
				continue
			}
			simplest, complete := map[core.Place][]value.Value{}, true
			p.runAll(vm.New(vm.Compile(program)), f, false, func(args []value.Value, out vm.Outcome) {
				if complete = complete && out.End != vm.Limited; out.End != vm.Failed {
					return
				}
				if known := simplest[out.Stop.Place]; known == nil || slices.CompareFunc(args, known, order) < 0 {
					simplest[out.Stop.Place] = args
				}
			})
			for _, o := range result.Obligations {
				var got []value.Value
				if o.Counterexample != nil {
					got, compared = o.Counterexample.Input.Args, compared+1
				}
				if complete && !slices.Equal(got, simplest[o.Place]) {
					t.Errorf("%s of %s: got the counterexample %v, want %v", o.Place.Kind(), f.Name, got, simplest[o.Place])
				}
			}
		}
	})
	if compared < 20 {
		t.Errorf("only %d counterexamples were compared", compared)
	}
}

func TestRenamingChangesNoVerdict(t *testing.T) {
	stringOrName := regexp.MustCompile(`"[^"{]*"|\b([abxy]|v\d+[a-z])\b`)
	statuses := func(program *core.Program) (all []verify.Status) {
		for _, result := range verify.Program(program, verify.Options{SkipAdvice: true, SkipOffers: true}) {
			all = append(all, result.Status)
		}
		return all
	}
	eachProgram(t, "calls", 24, func(p *Program, program *core.Program) {
		text := stringOrName.ReplaceAllStringFunc(p.Text, func(word string) string {
			if word[0] == '"' {
				return word
			}
			return "renamed_" + word
		})
		if got, want := statuses(mustCompile(t, p, text)), statuses(program); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v as before, for:\n%s", got, want, text)
		}
	})
}

// Hints that are proved leave proved whatever is proved without them.
func TestNoHintLosesAProof(t *testing.T) {
	options := verify.Options{SkipAdvice: true, SkipOffers: true}
	eachProgram(t, "hints", 24, func(p *Program, program *core.Program) {
		proved := map[spot]bool{}
		for _, result := range verify.Program(mustCompile(t, p, withoutHints(p.Text)), options) {
			for _, o := range result.Obligations {
				proved[spotOf(o.Place)] = o.Status == verify.Proved
			}
		}
		for _, result := range verify.Program(program, options) {
			var lost []string
			for _, o := range result.Obligations {
				// A call's obligation takes in the hints of its callee, so it is more than it was.
				switch was, existed := proved[spotOf(o.Place)]; {
				case o.Status == verify.Proved || o.Status == verify.Vacuous:
				case !existed || o.Status == verify.Refuted || o.Place.Site == nil:
					return
				case was:
					lost = append(lost, o.Place.Kind())
				}
			}
			if lost != nil {
				t.Errorf("the hints of %s are proved, and lose %v", result.Func.Name, lost)
			}
		}
	})
}
