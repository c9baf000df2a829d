package vcgen

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A Range is some values of a parameter that is an integer, or some variants of one that is a sum, from Lo to Hi. With no Param it stands for nothing.
type Range struct {
	Param  *core.Var
	Lo, Hi int64
}

// A Box is the inputs that lie in all of a few ranges.
type Box [4]Range

// A Case is the inputs whose parameters have these Values or, if Rest is set, that lie outside the box.
type Case struct {
	Box
	Values [len(Box{})]int64
	Rest   bool
}

// Within reports whether the box has at least one setting of its parameters, and at most so many.
func (box Box) Within(most int) bool {
	for _, r := range box {
		if r.Hi < r.Lo || r.Hi-r.Lo < 0 || r.Hi-r.Lo >= int64(most) {
			return false
		}
		most /= int(r.Hi-r.Lo) + 1
	}
	return true
}

// Cases divides up all inputs, valid or not. So nothing rests on the ranges being right.
// The greatest values come first, as they are usually the hardest. The box must be Within some size.
func (box Box) Cases() []Case {
	cases := []Case{{Box: box}}
	for i, r := range box {
		var finer []Case
		for _, c := range cases {
			for below := range r.Hi - r.Lo + 1 {
				c.Values[i] = r.Hi - below
				finer = append(finer, c)
			}
		}
		cases = finer
	}
	return append(cases, Case{Box: box, Rest: true})
}

// restrict goes on with the inputs of case c, which may be nil, and puts their values among those of the parameters.
func (c *Case) restrict(x *executor, params []term) {
	if c == nil {
		return
	}
	var outside []term
	for i, r := range c.Box {
		switch n := slices.Index(x.vc.Func.Params, r.Param); {
		case n < 0 || r.Param.Type.Kind != core.KindInt && r.Param.Type.Kind != core.KindSum:
		case c.Rest:
			outside = append(outside, x.b.Lt(x.Tag(params[n]), x.b.Int(r.Lo)), x.b.Gt(x.Tag(params[n]), x.b.Int(r.Hi)))
		default:
			x.assume(x.b.Eq(x.Tag(params[n]), x.b.Int(c.Values[i])))
			params[n] = x.withTag(params[n], c.Values[i])
		}
	}
	if c.Rest {
		x.assume(x.b.Or(outside...))
	}
}

// withTag is v, an integer or a value of a sum, wherever its Tag is the one given.
func (x *executor) withTag(v term, tag int64) term {
	if v.IsInt() {
		return x.b.Int(tag)
	}
	constructor := v.Sort.Constructors[tag]
	fields := make([]term, len(constructor.Fields))
	for i, field := range constructor.Fields {
		fields[i] = x.b.Payload(v, field)
	}
	return x.b.Construct(constructor, fields...)
}
