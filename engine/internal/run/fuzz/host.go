package fuzz

import (
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

// A host is the outside world of one case. It answers from a script, makes up
// what the script lacks, and keeps a tape of its answers.
type host struct {
	script tape.Tape
	drawer *drawer // nil to make up the simplest answers
	read   tape.Tape
}

// Perform answers r. An effect that isn't recorded does nothing, and gives an empty value.
func (h *host) Perform(r tape.Request) (value.Value, error) {
	if !tape.Recorded(r.Kind) {
		return value.Value{}, nil
	}
	answer, scripted := h.next(r.Kind)
	switch {
	case r.Kind == core.EffectForeign:
		// A made-up result of a C function would be a false counterexample.
		answer = r.AnswerForeign()
	case scripted && inRange(r, answer):
	case h.drawer != nil:
		answer = h.drawer.answer(r)
	case r.Kind == core.EffectRandomInt:
		answer = value.Int(interval{r.Args[0].N, r.Args[1].N}.clamp(0))
	default:
		answer = value.Value{}
	}
	h.read = append(h.read, r.Event(answer))
	return answer, nil
}

// next takes the script's next event. The script is dropped once it parts from the run.
func (h *host) next(kind core.EffectKind) (value.Value, bool) {
	if kind == core.EffectForeign {
		return value.Value{}, false
	}
	for len(h.script) > 0 && h.script[0].Kind == core.EffectForeign {
		h.script = h.script[1:]
	}
	if len(h.script) == 0 || h.script[0].Kind != kind {
		h.script = nil
		return value.Value{}, false
	}
	event := h.script[0]
	h.script = h.script[1:]
	return event.Value, true
}

// inRange reports whether a real host could answer r with v.
func inRange(r tape.Request, v value.Value) bool {
	switch r.Kind {
	case core.EffectRandom:
		return v.N >= 0 && v.Float() < 1
	case core.EffectRandomInt:
		return interval{r.Args[0].N, r.Args[1].N}.contains(v.N)
	case core.EffectClock:
		return v.N >= 0 && v.Float() <= math.MaxFloat64
	case core.EffectNow:
		return v.N >= 0
	case core.EffectReadLine:
		return v.N == core.None || !strings.Contains(v.Items()[0].Text(), "\n")
	case core.EffectListDir:
		return v.Text() == listing(strings.Split(v.Text(), "\n"))
	}
	return true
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
func (d *drawer) answer(r tape.Request) value.Value {
	switch r.Kind {
	case core.EffectRandom:
		if v := d.value(core.F64); d.chance(4) && inRange(r, v) {
			return v
		}
		return value.Float(d.Float64())
	case core.EffectRandomInt:
		return value.Int(d.anywhereIn(interval{r.Args[0].N, r.Args[1].N}))
	case core.EffectClock:
		return value.Float(float64(d.magnitude()>>11) / 8)
	case core.EffectNow:
		return value.Int(d.integer(core.I64).N & math.MaxInt64)
	case core.EffectReadLine:
		return r.AnswerOption(strings.ReplaceAll(d.text(), "\n", " "), !d.chance(5))
	case core.EffectReadFile:
		return r.AnswerOption(strings.Join(d.lines(), "\n"), !d.chance(5))
	case core.EffectListDir:
		return r.AnswerText(listing(d.lines()))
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
