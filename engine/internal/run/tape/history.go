package tape

import (
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A History decides which answers a real host could give, given those that a run
// has had already. It keeps made-up and edited answers to runs that can happen.
// The zero value is that of a run that has just started.
type History struct {
	clock float64
	env   map[string]variable
	args  *value.Value
}

type variable struct {
	text string
	set  bool
}

// Clock is the latest reading of the monotonic clock.
func (h *History) Clock() float64 { return h.clock }

// Fixed is r's answer, if it can have only one: the arguments and the
// environment don't change during a run, and some names can't be set.
func (h *History) Fixed(r Request) (v value.Value, fixed bool) {
	switch r.Kind {
	case core.EffectArgs:
		if h.args != nil {
			return *h.args, true
		}
	case core.EffectEnv:
		name := r.Text(0)
		if known, read := h.env[name]; read || name == "" || strings.ContainsAny(name[1:], "=\x00") || name[0] == 0 {
			return r.AnswerOption(known.text, known.set), true
		}
	}
	return v, false
}

// Objection says why v, a value of r.Type(), can't be r's answer. It is "" if it can.
func (h *History) Objection(r Request, v value.Value) string {
	if only, fixed := h.Fixed(r); fixed && !sameBits(only, v) {
		return "in this run it can only be " + clip(r.Event(only).answer())
	}
	holdsZero := func(v value.Value) bool { return strings.Contains(textOf(v), "\x00") }
	switch r.Kind {
	case core.EffectRandom:
		return unless(v.N >= 0 && v.Float() < 1, "it must be at least 0 and less than 1")
	case core.EffectRandomInt:
		return unless(r.Args[0].N <= v.N && v.N <= r.Args[1].N, "it is outside the range asked for")
	case core.EffectClock:
		if v.N < 0 || !(v.Float() <= math.MaxFloat64) {
			return "it must be finite, and not negative"
		}
		return unless(v.Float() >= h.clock, "this clock never goes back")
	case core.EffectNow:
		return unless(v.N >= 0, "it can't be negative")
	case core.EffectReadLine:
		return unless(!strings.Contains(textOf(v), "\n"), "a line holds no line break")
	case core.EffectEnv:
		return unless(!holdsZero(v), "a variable holds no zero byte")
	case core.EffectArgs:
		return unless(!slices.ContainsFunc(v.Items(), holdsZero), "an argument holds no zero byte")
	}
	return ""
}

func unless(holds bool, objection string) string {
	if holds {
		return ""
	}
	return objection
}

// Note adds r's answer to the history.
func (h *History) Note(r Request, v value.Value) {
	switch r.Kind {
	case core.EffectClock:
		h.clock = v.Float()
	case core.EffectArgs:
		h.args = new(v)
	case core.EffectEnv:
		if h.env == nil {
			h.env = map[string]variable{}
		}
		text, set := textType(r.Type()).Decode(value.String(textOf(v))), v.N == core.Some
		h.env[r.Text(0)] = variable{text, set || text != ""}
	}
}
