package vcgen

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const schedulingGap = "the prover doesn't model tasks and channels"

// spawn checks a task. It runs later, or never, so the spawner learns nothing from it.
func (x *executor) spawn(s *core.Spawn) {
	x.in(func(m *mode) { m.spawned = true }, func() {
		x.aside(x.unknown(logic.Flag, "spawned", x.now("", s.Call.Span)), func() { x.call(s.Call) })
	})
}

func (x *executor) effect(s *core.Effect) {
	origin := x.now("", x.spanOf(s.Span))
	if s.Kind == core.EffectExit || s.Kind == core.EffectUnknown {
		x.mayNotReturn(origin)
	}
	switch {
	case s.Kind == core.EffectExit:
		x.dead = true
		return
	case s.Kind == core.EffectUnknown:
		x.unknownCall(s, origin)
	case s.Kind >= core.EffectMakeChannel:
		origin.Gap = schedulingGap
	case s.Kind == core.EffectForeign:
		origin.Gap = "the prover doesn't model `" + s.Prim.Name + "`"
	}
	if s.Site != nil {
		x.mayFail(x.placeOf(s.Site), origin)
	}
	result := x.answer(s, origin)
	if tape.Recorded(s.Kind) && x.recording() {
		x.vc.Draws = append(x.vc.Draws, Draw{s, x.path.Term(x.b), result})
	}
	x.set(s.Dst, result)
}

// mayNotReturn notes that the run may end here. The real program is free to, but a total function or a hint is not.
func (x *executor) mayNotReturn(at *Origin) {
	if x.doubt(); x.unbounded && x.recording() && x.premise == nil {
		x.vc.Blind = append(x.vc.Blind, Call{Point: x.here(), Span: x.outerSpan(at.Span)})
	}
}

// unknownCall forgets whatever a call of code that we don't have could change.
func (x *executor) unknownCall(s *core.Effect, origin *Origin) {
	origin.Gap = "nothing is known of `" + s.Name + "`"
	if x.recording() {
		x.vc.Unknowns = append(x.vc.Unknowns, s)
	}
	if !s.Skippable() {
		x.cut()
		x.forgetArrays(&writes{all: true}, origin)
	}
	for _, v := range s.Changes {
		x.set(v, x.fresh(v.Type, v.Name, origin))
	}
}

// answer is any result in the range that the effect promises.
func (x *executor) answer(s *core.Effect, origin *Origin) term {
	name := s.Name
	if name == "" {
		name = tape.Name(s.Kind)
	}
	upTo := func(last int64) term {
		return x.unknown(&logic.Sort{Range: logic.Between(num.Int{}, num.Of(last))}, name+"()", origin)
	}
	switch s.Kind {
	case core.EffectRandom:
		return upTo(RankOf(1) - 1)
	case core.EffectClock:
		return x.noEarlier(upTo(RankOf(math.MaxFloat64)))
	case core.EffectNow:
		return upTo(math.MaxInt64)
	case core.EffectRandomInt:
		drawn := x.fresh(core.I64, name+"()", origin)
		x.assume(x.b.And(x.b.Le(x.get(s.Args[0]), drawn), x.b.Le(drawn, x.get(s.Args[1]))))
		return drawn
	case core.EffectEnv, core.EffectArgs:
		// Within one run these give one answer.
		return x.held(s.Dst.Type, x.resultOf(s.Kind, name, Origin{}, s.Dst.Type, x.operands(s.Args)))
	}
	return x.fresh(s.Dst.Type, name+"()", origin)
}

// noEarlier states that a reading of the monotonic clock is at least the last few before it.
func (x *executor) noEarlier(reading term) term {
	const mostKept = 8
	if x.spawned || len(x.positions) > 0 || !x.recording() {
		return reading
	}
	for _, earlier := range x.readings {
		x.assume(x.b.Implies(earlier.When, x.b.Le(earlier.Value, reading)))
	}
	x.readings = append(x.readings[max(0, len(x.readings)+1-mostKept):], Draw{When: x.path.Term(x.b), Value: reading})
	return reading
}
