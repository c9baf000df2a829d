package verify_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A specifier is a writer of programs with specification comments.
type specifier interface {
	// law is a random ensures clause for the last function, with its keyword.
	law() string
}

var specified = []kind{
	{"hinted-ingle", ingle.Compile, func(d dice) writer { return newHinted(d, false) }},
	{"hinted-calor", calor.Compile, func(d dice) writer { return newHinted(d, true) }},
	{"lemmas", ailang.Compile, func(d dice) writer { return newLemmas(d) }},
}

// specify gives the last function the most nearly true of a few laws. Often it must be false.
func (s *sample) specify(t *testing.T, d dice, w specifier) {
	f, wantsFalse := &s.functions[len(s.functions)-1], d.chance(40)
	comments, best, fewest := slices.Clip(f.comments), f.comments, 1<<30
	for range 5 {
		f.comments = append(comments, w.law())
		program := s.program(t)
		checked := named(program, f.name)
		found := runEverything(program, checked)
		isFalse := found.failures[core.Place{Site: checked.Ensures[len(checked.Ensures)-1].Site}] != ""
		if found.failed < fewest && isFalse == wantsFalse {
			best, fewest = f.comments, found.failed
		}
		if fewest <= found.valid/10 {
			break
		}
	}
	f.comments = best
}

var hintComment = regexp.MustCompile(`(?m)^//@ (assert|invariant|decreases|use|ensures|§S|§PROOF).*$`)

// withoutHints blanks every comment that the rules call a hint, so that all else stays where it is.
func withoutHints(text string) string {
	return hintComment.ReplaceAllStringFunc(text, func(line string) string { return strings.Repeat(" ", len(line)) })
}

// A spot is a place, in terms that outlast a compilation.
type spot struct{ call, site source.Span }

func spotOf(place core.Place) (at spot) {
	if place.Call != nil {
		at.call = place.Call.Span
	}
	if place.Site != nil {
		at.site = place.Site.Span
	}
	return at
}

// A false hint stops a run, and would hide a later failure. So what is proved must also hold of the program with no hints.
func TestNoHintMakesAWrongProof(t *testing.T) {
	counts := map[verify.Status]int{}
	eachSample(t, specified, 8, 400, func(t *testing.T, s *sample) {
		program, bare := s.program(t), mustCompile(t, s.compile, withoutHints(s.source(s.functions)))
		for _, result := range verify.Program(program, verify.Options{SkipFuzzer: true, SkipAdvice: true}) {
			if checkEvidence(t, result); len(result.Obligations) == 0 {
				continue
			}
			found, unhinted := runEverything(program, result.Func), map[spot]string{}
			for place, call := range runEverything(bare, named(bare, result.Func.Name)).failures {
				unhinted[spotOf(place)] = call
			}
			for _, o := range result.Obligations {
				counts[o.Status]++
				checkObligation(t, program, result.Func, o, found)
				if call := unhinted[spotOf(o.Place)]; call != "" && o.Status == verify.Proved {
					t.Errorf("WRONG PROOF: %s of %s is proved, but with no hints %s fails", o.Place.Kind(), result.Func.Name, call)
				}
			}
		}
	})
	t.Logf("obligations: %v", counts)
	if counts[verify.Proved] < counts[verify.Unknown] || counts[verify.Refuted] == 0 {
		t.Errorf("too few verdicts to show anything: %v", counts)
	}
}

// Hints that are proved leave proved whatever is proved without them.
func TestNoHintLosesAProof(t *testing.T) {
	eachSample(t, specified, 3, 150, func(t *testing.T, s *sample) {
		text, options := s.source(s.functions), verify.Options{SkipAdvice: true}
		proved := map[spot]bool{}
		for _, result := range verify.Program(mustCompile(t, s.compile, withoutHints(text)), options) {
			for _, o := range result.Obligations {
				proved[spotOf(o.Place)] = o.Status == verify.Proved
			}
		}
		for _, result := range verify.Program(mustCompile(t, s.compile, text), options) {
			checkEvidence(t, result)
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
