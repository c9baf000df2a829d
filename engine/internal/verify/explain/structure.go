package explain

import (
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// structure writes a value that is no number or condition, or a part of one.
func (p *printer) structure(t *logic.Term) text {
	arg := func(i int) string { return p.term(t.Args[i], ofChoice) }
	atom := func(i int) string { return p.term(t.Args[i], ofAtom) }
	all := func() string {
		return p.list(t.Args, ", ", func(arg *logic.Term) string { return p.term(arg, ofChoice) })
	}
	if literal, known := vcgen.TextOf(t); known && t.Sort.Text {
		return text{strconv.Quote(literal), ofAtom}
	}
	switch t.Op {
	case logic.OpVar, logic.OpWitness:
		return text{"k" + strings.Repeat(prime, int(t.K.Low64())%4), ofAtom}
	case logic.OpBitAnd:
		return text{atom(0) + " & " + atom(1), ofComparison}
	case logic.OpConstruct:
		if len(t.Args) == 0 {
			return text{t.Symbol.Name, ofAtom}
		}
		return text{t.Symbol.Name + "(" + all() + ")", ofAtom}
	case logic.OpSelect:
		return text{atom(0) + "." + t.Symbol.Name, ofAtom}
	case logic.OpList:
		return text{"[" + all() + "]", ofAtom}
	case logic.OpCons:
		return text{atom(0) + " :: " + p.term(t.Args[1], ofSum), ofSum}
	case logic.OpConcat:
		return text{atom(0) + " ++ " + p.term(t.Args[1], ofSum), ofSum}
	case logic.OpAt:
		return text{atom(0) + "[" + arg(1) + "]", ofAtom}
	case logic.OpSlice:
		return text{atom(0) + "[" + arg(1) + ".." + arg(2) + "]", ofAtom}
	case logic.OpUpdate:
		return text{atom(0) + "[" + arg(1) + " := " + arg(2) + "]", ofAtom}
	case logic.OpLoad:
		return p.named(t.Args[1])
	}
	return text{t.Op.String() + "(" + all() + ")", ofAtom}
}
