package vcgen

import "github.com/proviso-verify/proviso/engine/internal/core"

// A Range is some values of an integer parameter, from Lo to Hi.
type Range struct {
	Param  *core.Var
	Lo, Hi int64
}

// A Case is the inputs whose parameter is Value or, if Rest is set, is outside the range.
type Case struct {
	Range
	Value int64
	Rest  bool
}

// Cases divides up all inputs, valid or not. So nothing rests on the range being right.
// The greatest value comes first, as it is usually the hardest.
func (r Range) Cases() []Case {
	var cases []Case
	for value := r.Hi; value >= r.Lo && value <= r.Hi; value-- {
		cases = append(cases, Case{Range: r, Value: value})
	}
	return append(cases, Case{Range: r, Rest: true})
}

// restrict is the value of param in case c, which may be nil.
func (c *Case) restrict(x *executor, param *core.Var, unknown term) term {
	switch {
	case c == nil || c.Param != param || param.Type.Kind != core.KindInt:
		return unknown
	case c.Rest:
		x.assume(x.b.Or(x.b.Lt(unknown, x.b.Int(c.Lo)), x.b.Gt(unknown, x.b.Int(c.Hi))))
		return unknown
	}
	x.assume(x.b.Eq(unknown, x.b.Int(c.Value)))
	return x.b.Int(c.Value)
}
