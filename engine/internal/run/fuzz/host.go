package fuzz

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// A host is the outside world of one case. It answers from a plan's tape, makes up
// what that lacks, and keeps a tape of its answers.
type host struct {
	script  tape.Tape
	drawer  *drawer // nil to make up the simplest answers
	read    tape.Tape
	history tape.History
	fz      *Fuzzer
}

// Perform answers r. An effect that isn't recorded does nothing, and gives an empty value.
func (h *host) Perform(r tape.Request) (value.Value, error) {
	if !tape.Recorded(r.Kind) {
		return value.Value{}, nil
	}
	answer, scripted := h.next(r)
	if scripted {
		answer = h.fz.types.build(r.Type(), answer)
	}
	only, fixed := h.history.Fixed(r)
	switch {
	case r.Kind == core.EffectForeign:
		// A made-up result of a C function would be a false counterexample.
		answer = r.AnswerForeign()
	case fixed:
		answer = only
	case scripted && h.admits(r, answer):
	case h.drawer != nil && (r.Kind != core.EffectAny || h.fz.types.inhabited(h.fz.types.shape(r.Type()))):
		answer = h.drawer.answer(r, &h.history)
	case r.Kind == core.EffectRandomInt:
		answer = value.Int(interval{r.Args[0].N, r.Args[1].N}.clamp(0))
	case r.Kind == core.EffectClock:
		answer = value.Float(h.history.Clock())
	case r.Kind == core.EffectAny:
		var found bool
		if answer, found = Simplest(r.Type()); !found {
			return answer, r.NotPerformed()
		}
	default:
		answer = value.Value{}
	}
	if r.Kind == core.EffectAny && r.Type().Contains(isRefined) {
		if unmet, _ := h.fz.unmet(r.Type(), answer); unmet != nil {
			return answer, r.NotPerformed()
		}
	}
	h.history.Note(r, answer)
	h.read = append(h.read, r.Event(answer))
	return answer, nil
}

// next takes the script's next event. The script is dropped once it parts from the run.
func (h *host) next(r tape.Request) (value.Value, bool) {
	if r.Kind == core.EffectForeign {
		return value.Value{}, false
	}
	for len(h.script) > 0 && h.script[0].Kind == core.EffectForeign {
		h.script = h.script[1:]
	}
	if len(h.script) == 0 || h.script[0].Kind != r.Kind || !core.SameType(cmp.Or(h.script[0].Type, r.Type()), r.Type()) {
		h.script = nil
		return value.Value{}, false
	}
	event := h.script[0]
	h.script = h.script[1:]
	return event.Value, true
}

// admits reports whether a real host could answer r with v, at this point of the run.
func (h *host) admits(r tape.Request, v value.Value) bool {
	if r.Kind == core.EffectListDir {
		return v.Text() == listing(strings.Split(v.Text(), "\n"))
	}
	return h.history.Objection(r, v) == ""
}

// listing is a folder's listing with those of the names that a folder can hold.
func listing(names []string) string {
	bare := func(name string) string { return strings.TrimSuffix(name, "/") }
	names = slices.DeleteFunc(names, func(name string) bool {
		return bare(name) == "" || strings.ContainsAny(bare(name), "/\n\x00")
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(bare(a), bare(b)) })
	names = slices.CompactFunc(names, func(a, b string) bool { return bare(a) == bare(b) })
	return strings.Join(append(names, ""), "\n")
}

// answer draws a value in the range of a recorded effect.
func (d *drawer) answer(r tape.Request, history *tape.History) value.Value {
	switch r.Kind {
	case core.EffectRandom:
		if v := d.value(core.F64); d.chance(4) && history.Objection(r, v) == "" {
			return v
		}
		return value.Float(d.Float64())
	case core.EffectRandomInt:
		return value.Int(d.anywhereIn(interval{r.Args[0].N, r.Args[1].N}))
	case core.EffectClock:
		return value.Float(history.Clock() + float64(float64(d.magnitude()>>11)/8))
	case core.EffectNow:
		return value.Int(d.integer(core.I64).N & math.MaxInt64)
	case core.EffectReadLine:
		return r.AnswerOption(strings.ReplaceAll(d.text(), "\n", " "), !d.chance(5))
	case core.EffectReadFile:
		return r.AnswerOption(strings.Join(d.lines(), "\n"), !d.chance(5))
	case core.EffectListDir:
		return r.AnswerText(listing(d.lines()))
	case core.EffectEnv:
		if d.chance(4) {
			return r.AnswerOption("", false)
		}
		return r.AnswerOption(withoutZeros(d.text()), true)
	case core.EffectArgs:
		args := d.lines()
		for i, arg := range args {
			args[i] = withoutZeros(arg)
		}
		return r.AnswerList(args)
	case core.EffectAny:
		d.fuel = max(d.fuel, 4*d.scale.length)
		return d.fz.types.build(r.Type(), d.value(d.fz.types.shape(r.Type())))
	}
	return value.Bool(d.chance(2))
}

func (d *drawer) lines() []string {
	lines := make([]string, d.IntN(5))
	for i := range lines {
		lines[i] = d.text()
	}
	return lines
}

func withoutZeros(text string) string { return strings.ReplaceAll(text, "\x00", "") }
