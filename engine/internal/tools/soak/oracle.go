package soak

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A spot is a place, in terms that outlast a compilation.
type spot struct {
	call, site source.Span
	kind       string
}

func spotOf(place core.Place) spot {
	at := spot{kind: place.Kind()}
	if place.Call != nil {
		at.call = place.Call.Span
	}
	if place.Site != nil {
		at.site = place.Site.Span
	}
	return at
}

// A truth is what running a function on all its inputs shows. It keeps the first arguments that show each thing.
type truth struct {
	runs     int
	failures map[spot][]value.Value // but for endless runs
	valid    []value.Value
	endless  []value.Value
	overflow []value.Value // in the function's own text
}

func (p *Program) truthOf(machine *vm.Machine, f *core.Func) truth {
	t := truth{failures: map[spot][]value.Value{}}
	keep := func(kept *[]value.Value, args []value.Value, shown bool) {
		if shown && *kept == nil {
			*kept = args
		}
	}
	p.runAll(machine, f, true, func(args []value.Value, out vm.Outcome) {
		if t.runs++; out.End == vm.Invalid {
			return
		}
		endless := out.End == vm.Failed && out.Stop.Endless
		keep(&t.valid, args, out.End == vm.Returned || out.End == vm.Overflowed)
		keep(&t.endless, args, endless)
		keep(&t.overflow, args, out.End == vm.Overflowed && out.Stop.Place.Call == nil || out.Wrapped != nil && out.Wrapped.Place.Call == nil)
		if out.End == vm.Failed && !endless && t.failures[spotOf(out.Stop.Place)] == nil {
			t.failures[spotOf(out.Stop.Place)] = args
		}
	})
	return t
}

// truthIn is that of a function in an edit of the program, which must compile.
func (p *Program) truthIn(text, name string) truth {
	program, err := p.language.compile(text)
	if err != nil {
		panic(err)
	}
	i := slices.IndexFunc(program.Funcs, func(f *core.Func) bool { return f.Reported() && f.Name == name })
	return p.truthOf(vm.New(vm.Compile(program)), program.Funcs[i])
}

var hintComment = regexp.MustCompile(`(?m)^//@ (assert|invariant|decreases|use|ensures|§S|§PROOF).*$`)

// withoutHints blanks every comment that the rules call a hint, so that all else stays where it is.
func withoutHints(text string) string {
	if !strings.Contains(text, "//@") {
		return text
	}
	return hintComment.ReplaceAllStringFunc(text, func(line string) string { return strings.Repeat(" ", len(line)) })
}
