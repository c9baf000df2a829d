package logic

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// keysOf returns whether a long table gives a value, as a condition on its key alone. A table is
// an else-if whose arms are constants, and whose tests each compare one key with a constant.
// The result is nil if t is no such table, or if it gives the value where no test holds.
func (b *Builder) keysOf(t, value *Term) *Term {
	if value.Op != OpConst || t.Op != OpIte || t.choices > 0 || t.Args[0].Op != OpZero {
		return nil
	}
	var (
		key    = linearOf(t.Args[0].Args[0])
		tested Table[bool]
		tests  []*Term
	)
	for ; t.Op == OpIte; t = t.Args[2] {
		test, arm := t.Args[0], t.Args[1]
		if test.Op != OpZero || arm.Op != OpConst || !key.differsByConstant(linearOf(test.Args[0])) {
			return nil
		}
		// Two tests of one key can't both hold, unless they are the same term.
		if arm == value && !*tested.At(test) {
			tests = append(tests, test)
		}
		*tested.At(test) = true
	}
	if t.Op != OpConst || t == value {
		return nil
	}
	return b.Or(tests...)
}

func (l linear) differsByConstant(m linear) bool {
	return slices.Equal(l.args, m.args) && slices.EqualFunc(l.coefs, m.coefs, num.Int.Equal)
}
