package vcgen

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

const schedulingGap = "the prover doesn't model tasks and channels"

func (x *executor) effect(s *core.Effect) {
	if s.Kind == core.EffectExit {
		x.dead = true
		return
	}
	origin := x.space.Now("", x.spanOf(s.Span))
	switch {
	case s.Kind >= core.EffectMakeChannel:
		origin.Gap = schedulingGap
	case s.Kind == core.EffectForeign:
		origin.Gap = "the prover doesn't model `" + s.Prim.Name + "`"
	case !tape.Recorded(s.Kind):
		origin.Gap = "the result depends on how the program is started"
	}
	if s.Site != nil {
		x.mayFail(x.placeOf(s.Site), origin)
	}
	result := x.answer(s, origin)
	if tape.Recorded(s.Kind) && !x.offRecord {
		x.vc.Draws = append(x.vc.Draws, Draw{s, x.path.Term(x.b), result})
	}
	x.set(s.Dst, result)
}

// answer is any result in the range that the effect promises.
func (x *executor) answer(s *core.Effect, origin *symbolic.Origin) symbolic.Value {
	name := tape.Name(s.Kind) + "()"
	upTo := func(last int64) *logic.Term { return x.space.Between(name, num.Int{}, num.Of(last), origin) }
	switch s.Kind {
	case core.EffectRandom:
		return symbolic.Float{Rank: upTo(symbolic.RankOf(1) - 1)}
	case core.EffectClock:
		return symbolic.Float{Rank: upTo(symbolic.RankOf(math.MaxFloat64))}
	case core.EffectNow:
		return upTo(math.MaxInt64)
	case core.EffectRandomInt:
		drawn := x.space.Fresh(core.I64, name, origin).(*logic.Term)
		x.assume(x.b.And(x.b.Le(x.term(s.Args[0]), drawn), x.b.Le(drawn, x.term(s.Args[1]))))
		return drawn
	}
	return x.fresh(s.Dst.Type, name, origin)
}
