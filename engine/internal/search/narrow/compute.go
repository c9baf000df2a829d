package narrow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// compute is the value of n, unless that is blocked. What has no meaning here, such as the head of an empty list, is blocked on no hole.
func (m *machine) compute(n *node) (value, bool) {
	t := n.step
	switch t.Op {
	case logic.OpConst:
		number, small := t.K.Int64()
		return value{number: number}, small
	case logic.OpTrue, logic.OpFalse:
		return truth(t.IsTrue()), true
	case logic.OpAnd, logic.OpOr:
		return m.junction(n, t.Op == logic.OpOr)
	case logic.OpIte:
		if cond, isKnown := m.read(n, n.arg(0)); isKnown {
			return m.read(n, n.arg(2-int(cond.number)))
		}
		return value{}, false
	case logic.OpApp:
		return m.call(n)
	case logic.OpEq:
		return m.equal(n, n.arg(0), n.arg(1))
	case logic.OpNonNeg, logic.OpZero, logic.OpNot:
		return m.comparison(n)
	case logic.OpSum, logic.OpMul, logic.OpQuo, logic.OpFloor:
		return m.arithmetic(n)
	case logic.OpConstruct:
		return value{int64(t.Symbol.Index), n.args()}, true
	case logic.OpTag, logic.OpSelect:
		whole, isKnown := m.read(n, n.arg(0))
		if t.Op == logic.OpTag || !isKnown || int(whole.number) != t.Symbol.Of.Index {
			return value{number: whole.number}, isKnown && t.Op == logic.OpTag
		}
		return m.read(n, whole.parts[t.Symbol.Index])
	}
	return m.sequence(n)
}

func (n *node) arg(i int) *node { return n.frame.at(n.step.args[i]) }

func (n *node) args() []*node {
	args := make([]*node, len(n.step.args))
	for i := range args {
		args[i] = n.arg(i)
	}
	return args
}

func truth(holds bool) value {
	if holds {
		return value{number: 1}
	}
	return value{}
}

// junction is decided by any part that decides it, and then rests on that part alone.
func (m *machine) junction(n *node, decisive bool) (value, bool) {
	allKnown := true
	for i := range n.step.args {
		part := n.arg(i)
		v, isKnown := m.read(n, part)
		if isKnown && (v.number != 0) == decisive {
			n.why = part.why
			return v, true
		}
		allKnown = allKnown && isKnown
	}
	return truth(!decisive), allKnown
}

func (m *machine) call(n *node) (value, bool) {
	if slot := n.step.guard; slot != 0 {
		guard := n.frame.at(slot)
		if m.consult(n, guard) && guard.number == 0 ||
			guard.state != known && !slices.ContainsFunc(n.step.pieces, func(piece int) bool { return m.consult(n, n.frame.at(piece)) }) {
			return value{}, false
		}
	}
	if n.callee == nil {
		r := m.routineOf(n.step.Symbol)
		if r == nil || m.nodes > maxNodes {
			return value{}, false
		}
		m.steps += len(r.steps)
		n.callee = m.enter(r, n.args())
	}
	return m.read(n, n.callee.at(n.callee.result))
}

// equal compares two values part by part. Any parts that differ decide it, though others are blocked.
func (m *machine) equal(n, x, y *node) (value, bool) {
	if x == y {
		return truth(true), true
	}
	m.steps++
	before := n.why
	n.why = levels{}
	u, uKnown := m.read(n, x)
	v, vKnown := m.read(n, y)
	if !uKnown || !vKnown || u.number != v.number || len(u.parts) != len(v.parts) {
		n.why.include(&before)
		return truth(false), uKnown && vKnown
	}
	n.why.include(&before)
	here, all, allKnown := n.why, n.why, true
	m.guard.Enter()
	defer m.guard.Leave()
	for i := range u.parts {
		n.why = here
		same, isKnown := m.equal(n, u.parts[i], v.parts[i])
		if isKnown && same.number == 0 {
			return same, true
		}
		all.include(&n.why)
		allKnown = allKnown && isKnown
	}
	n.why = all
	return truth(true), allKnown
}

// comparison looks no further along a list than it must to compare its length with a constant.
func (m *machine) comparison(n *node) (value, bool) {
	form, isKnown := n.arg(0), false
	var number int64
	switch t := n.step.Args[0]; {
	case t.Op == logic.OpLen:
		number, isKnown = m.length(n, form.arg(0), 1)
	case t.Op == logic.OpSum && len(t.Args) == 1 && t.Args[0].Op == logic.OpLen && t.Coefs[0].Is(1) && t.K.BitLen() < 16:
		offset, _ := t.K.Int64()
		number, isKnown = m.length(n, form.arg(0).arg(0), btoi(n.step.Op == logic.OpZero)-offset)
		number += offset
	default:
		var v value
		v, isKnown = m.read(n, form)
		number = v.number
	}
	return truth(number == 0 || number > 0 && n.step.Op == logic.OpNonNeg), isKnown
}

func btoi(holds bool) int64 { return truth(holds).number }

func (m *machine) arithmetic(n *node) (value, bool) {
	t, result := n.step, num.Int{}
	for i := range t.args {
		v, isKnown := m.read(n, n.arg(i))
		switch operand := num.Of(v.number); {
		case !isKnown || t.Op == logic.OpQuo && i == 1 && operand.IsZero():
			return value{}, false
		case t.Op == logic.OpSum:
			result = result.Add(t.Coefs[i].Mul(operand))
		case t.Op == logic.OpFloor:
			result = operand.FloorDiv(t.K)
		case i == 0:
			result = operand
		case t.Op == logic.OpMul:
			result = result.Mul(operand)
		default:
			result = result.Quo(operand)
		}
	}
	if t.Op == logic.OpSum {
		result = result.Add(t.K)
	}
	number, small := result.Int64()
	return value{number: number}, small
}
