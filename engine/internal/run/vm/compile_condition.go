package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// This file compiles a test and the branch on it into one jump.

// fuse finds the tests in code that only decide the branch straight after them.
func (c *compiler) fuse(code []core.Stmt, next core.Operand) {
	if c.mode&(tracing|covering|demanding) != 0 {
		return
	}
	for _, s := range slices.Backward(code) {
		tested := next
		next = nil
		switch s := s.(type) {
		case *core.If:
			next = s.Cond
		case *core.Check:
			next = s.Cond
		case *core.Overflow:
			next = s.Cond
		case *core.Assign:
			if tested == s.Dst && c.fleeting(s.Dst) && (s.Op == core.OpNot || s.Op == core.OpIs || comparesWords(s)) {
				c.fused[s.Dst] = s
				if s.Op == core.OpNot {
					next = s.Args[0]
				}
			}
		}
	}
}

// comparesWords reports whether s is a comparison that signed 64-bit integers can make.
func comparesWords(s *core.Assign) bool {
	switch s.Op {
	case core.OpEq, core.OpNe:
		t := s.Args[0].TypeOf()
		return classOf(t) == classScalar && t.Kind != core.KindFloat && t.Kind != core.KindOpaque
	case core.OpLt, core.OpLe:
		return fitsWord(s.Args[0].TypeOf())
	}
	return false
}

// jumpIf goes to the label if cond is equal to when.
func (c *compiler) jumpIf(cond core.Operand, when bool, to label) {
	v, _ := cond.(*core.Var)
	test := c.fused[v]
	for test != nil && test.Op == core.OpNot {
		cond, when = test.Args[0], !when
		v, _ = cond.(*core.Var)
		test = c.fused[v]
	}
	switch {
	case test == nil:
		c.jumpIfEqual(cond, core.False, !when, to)
	case test.Op == core.OpIs:
		c.emit(pick(when, opJumpEqK, opJumpNeK), c.operand(test.Args[0], 0), int32(test.N), int32(to))
	case test.Op == core.OpEq || test.Op == core.OpNe:
		c.jumpIfEqual(test.Args[0], test.Args[1], when == (test.Op == core.OpEq), to)
	case when:
		c.jumpIfBelow(test.Args[0], test.Args[1], test.Op == core.OpLe, to)
	default:
		c.jumpIfBelow(test.Args[1], test.Args[0], test.Op == core.OpLt, to)
	}
}

func (c *compiler) jumpIfEqual(x, y core.Operand, equal bool, to label) {
	if k, ok := immediate(y); ok {
		c.emit(pick(equal, opJumpEqK, opJumpNeK), c.operand(x, 0), k, int32(to))
	} else {
		c.emit(pick(equal, opJumpEq, opJumpNe), c.operand(x, 0), c.operand(y, 1), int32(to))
	}
}

func (c *compiler) jumpIfBelow(x, y core.Operand, orEqual bool, to label) {
	if k, ok := immediate(y); ok {
		c.emit(opJumpLtK, c.operand(x, 0), k+int32(truth(orEqual)), int32(to))
	} else if k, ok := immediate(x); ok {
		c.emit(opJumpGeK, c.operand(y, 0), k+int32(truth(!orEqual)), int32(to))
	} else {
		c.emit(pick(orEqual, opJumpLe, opJumpLt), c.operand(x, 0), c.operand(y, 1), int32(to))
	}
}

func pick(first bool, x, y opcode) opcode {
	if first {
		return x
	}
	return y
}
