package vm

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// This file compiles the statements that hold no others.

func (c *compiler) reg(v *core.Var) int32 { return c.slots[v.Index].reg }

func (c *compiler) class(x core.Operand) class {
	if v, ok := x.(*core.Var); ok {
		return c.slots[v.Index].class
	}
	if class := classOf(x.TypeOf()); class != classScalar || !c.demanding() {
		return class
	}
	return classShared
}

// immediate is x as an instruction's operand, with room to negate it or add one.
func immediate(x core.Operand) (int32, bool) {
	k, ok := x.(core.Const)
	return int32(k.Value.N), ok && math.MinInt32 < k.Value.N && k.Value.N < math.MaxInt32
}

// operand is a register that holds x: its own, or the given one of the scratch registers.
func (c *compiler) operand(x core.Operand, scratch int32) int32 {
	if v, ok := x.(*core.Var); ok && c.class(v) != classUnit {
		return c.reg(v)
	}
	c.move(c.scratch+scratch, x)
	return c.scratch + scratch
}

func (c *compiler) move(dst int32, x core.Operand) {
	k, constant := x.(core.Const)
	switch class := c.class(x); {
	case !constant && class != classUnit:
		c.copy(dst, c.reg(x.(*core.Var)), class)
	case class <= classScalar:
		c.emit(opConst, dst, int32(k.Value.N), int32(k.Value.N>>32))
	default:
		c.emit(opLoad, dst, int32(len(c.constants)), 0)
		c.constants = append(c.constants, k.Value)
	}
}

func (c *compiler) copy(dst, src int32, class class) {
	if dst != src && class != classUnit {
		c.emit(pick(class == classScalar, opMove, opCopy), dst, src, 0)
	}
}

func (c *compiler) share(x core.Operand) {
	if v, ok := ownable(x); ok {
		c.emit(opShare, c.reg(v), 0, 0)
	}
}

// shareKept shares the values that s keeps and that their variables still hold.
func (c *compiler) shareKept(s core.Stmt) {
	if assign, ok := s.(*core.Assign); ok && assign.Op == core.OpSlice {
		return // opSlice decides for itself
	}
	for _, x := range c.kept(s) {
		if v, ok := ownable(x); ok && !c.yields(s, v) {
			c.share(v)
		}
	}
}

func (c *compiler) general() { c.emit(opGeneral, 0, 0, 0) }

func (c *compiler) simple(s core.Stmt) {
	for _, w := range c.writeBacks[s] {
		c.emit(opReclaim, 0, int32(len(c.claims)), 0)
		c.claims = append(c.claims, w)
	}
	c.shareKept(s)
	switch s := s.(type) {
	case *core.Assign:
		c.from(s, s.Span)
		c.probeOperands(s)
		c.assign(s)
	case *core.Store:
		c.from(s, s.Span)
		c.probe(probe{kind: stepReaching})
		c.store(s)
		c.probeAssigned(s.Var)
		return
	case *core.Call:
		c.from(s, s.Span)
		c.call(s)
	case *core.Spawn:
		c.from(s, s.Call.Span)
		c.general()
	case *core.MakeClosure:
		c.from(s, s.Span)
		c.general()
	case *core.Apply:
		c.from(s, s.Span)
		for _, x := range s.Args {
			if classOf(s.Dst.Type) > classScalar && s.Dst.Type.Kind != core.KindString && x.TypeOf().Contains(isArray) {
				c.emit(opShareDeep, c.operand(x, 0), 0, 0)
			}
		}
		c.general()
	case *core.Effect:
		c.from(s, s.Span)
		c.general()
	default:
		panic("vm: unknown statement")
	}
	if c.tracing() {
		c.probeAssigned(core.Writes(s)...)
	}
}

func (c *compiler) call(s *core.Call) {
	for i, arg := range s.Args {
		if c.class(arg) != classUnit {
			c.move(c.outgoing+int32(i), arg)
		}
	}
	if s.Func == nil {
		c.emit(opCallClosure, c.reg(s.Dst), c.operand(s.Closure, 0), c.outgoing)
		return
	}
	inOut := core.Writes(s)[1:]
	if len(inOut) == 0 {
		c.emit(opCall, c.reg(s.Dst), int32(s.Func.Index), c.outgoing)
		return
	}
	for _, v := range inOut {
		if occurrences(s, v) > 1 {
			c.share(v)
		}
	}
	c.emit(opCall, c.scratch, int32(s.Func.Index), c.outgoing)
	for i, param := range s.Func.Params {
		if param.InOut {
			c.copy(c.reg(s.Args[i].(*core.Var)), c.outgoing+int32(i), c.class(s.Args[i]))
		}
	}
	c.copy(c.reg(s.Dst), c.scratch, c.class(s.Dst))
}

func (c *compiler) store(s *core.Store) {
	switch step := s.Path[0]; {
	case len(s.Path) > 1 || c.class(s.Value) != classScalar:
		c.general()
	case step.Index == nil:
		c.emit(opSetItemK, c.reg(s.Var), int32(step.Field), c.operand(s.Value, 0))
	default:
		c.emit(pick(s.ThroughArray(), opSetArray, opSetItem), c.reg(s.Var), c.operand(step.Index, 0), c.operand(s.Value, 1))
	}
}

func (c *compiler) assign(s *core.Assign) {
	switch s.Op {
	case core.OpElements, core.OpPermutation:
		c.general()
	case core.OpMove:
		if c.class(s.Dst) != classUnit {
			c.move(c.reg(s.Dst), s.Args[0])
		}
		if c.exposed[s.Dst.Index] {
			c.share(s.Dst)
		}
	case core.OpLen:
		c.emit(opLen, c.reg(s.Dst), c.operand(s.Args[0], 0), 0)
	case core.OpIndex, core.OpField, core.OpPayload:
		c.part(s)
	case core.OpSlice:
		v, _ := s.Args[0].(*core.Var)
		c.emit(opSlice, c.reg(s.Dst), int32(truth(!c.yields(s, v))), 0)
	case core.OpIs:
		c.emit(opEqK, c.reg(s.Dst), c.operand(s.Args[0], 0), int32(s.N))
	case core.OpNot:
		c.emit(opEqK, c.reg(s.Dst), c.operand(s.Args[0], 0), 0)
	case core.OpEq, core.OpNe, core.OpLt, core.OpLe:
		c.compare(s)
	case core.OpConvert, core.OpWrapConvert:
		c.convert(s)
	default:
		c.arithmetic(s)
	}
}

func (c *compiler) part(s *core.Assign) {
	dst, scalar := c.reg(s.Dst), c.class(s.Dst) <= classScalar
	switch {
	case s.Op == core.OpIndex:
		c.binary(pick(scalar, opItem, opPart), s)
	case s.Op == core.OpField:
		c.emit(pick(scalar, opItemK, opPartK), dst, c.operand(s.Args[0], 0), int32(s.N))
	case c.mode&checkingFacts != 0:
		c.general() // which makes sure of the variant
	default:
		field, _ := immediate(s.Args[1])
		c.emit(pick(scalar, opItemK, opPartK), dst, c.operand(s.Args[0], 0), field)
	}
	if !c.borrows(s.Dst) {
		c.share(s.Dst)
	}
}

func (c *compiler) binary(op opcode, s *core.Assign) {
	c.emit(op, c.reg(s.Dst), c.operand(s.Args[0], 0), c.operand(s.Args[1], 1))
}

func (c *compiler) compare(s *core.Assign) {
	ordering := s.Op == core.OpLt || s.Op == core.OpLe
	switch {
	case comparesWords(s) && ordering:
		c.binary(pick(s.Op == core.OpLt, opLt, opLe), s)
	case comparesWords(s):
		c.binary(pick(s.Op == core.OpEq, opEq, opNe), s)
	case ordering && s.Args[0].TypeOf().Kind == core.KindFloat:
		c.binary(pick(s.Op == core.OpLt, opFloatLt, opFloatLe), s)
	default:
		c.general()
	}
}

// fitsWord reports whether t is an integer type whose values are all int64s.
func fitsWord(t *core.Type) bool { return t.Kind == core.KindInt && (t.Signed || t.Bits < 64) }

func (c *compiler) convert(s *core.Assign) {
	from, to := s.Args[0].TypeOf(), s.Dst.Type
	switch {
	case to.Min() <= from.Min() && from.Max() <= to.Max():
		c.move(c.reg(s.Dst), s.Args[0])
	case fitsWord(from) && fitsWord(to):
		c.move(c.reg(s.Dst), s.Args[0])
		c.fit(s.Dst)
	default:
		c.general()
	}
}

// fit checks a result of a narrow type, which was computed in 64 bits.
func (c *compiler) fit(v *core.Var) {
	if t := v.Type; t.Bits < 64 {
		c.emit(opFit, c.reg(v), int32(t.Min()), int32(uint32(1<<t.Bits-1)))
	}
}

// plainOps are the operations that are one instruction at any width.
var plainOps = map[core.Op]opcode{
	core.OpBitAnd: opAnd, core.OpAnd: opAnd, core.OpBitOr: opOr, core.OpOr: opOr, core.OpBitXor: opXor,
	core.OpFloatAdd: opFloatAdd, core.OpFloatSub: opFloatSub, core.OpFloatMul: opFloatMul, core.OpFloatDiv: opFloatDiv,
}

// rawOps are for wrapping that was asked for, at 64 bits.
var rawOps = map[core.Op]opcode{core.OpWrapAdd: opRawAdd, core.OpWrapSub: opRawSub, core.OpWrapMul: opRawMul}

func (c *compiler) arithmetic(s *core.Assign) {
	t := s.Dst.Type
	if op, ok := plainOps[s.Op]; ok {
		c.binary(op, s)
		if t.Kind == core.KindFloat && t.Bits == 32 {
			c.emit(opRound32, c.reg(s.Dst), 0, 0)
		}
	} else if op, ok := rawOps[s.Op]; ok && s.N == core.WrapIntended && t.Bits == 64 {
		c.binary(op, s)
	} else if s.Op == core.OpShiftRight {
		c.binary(pick(t.Signed, opShiftRight, opShiftRightUnsigned), s)
	} else if s.Op == core.OpShiftLeft && t.Bits == 64 {
		c.binary(opShiftLeft, s)
	} else if !fitsWord(t) || !c.wordArithmetic(s) {
		c.general()
	}
}

// wordArithmetic compiles s as signed 64-bit arithmetic, if it has such an instruction.
func (c *compiler) wordArithmetic(s *core.Assign) bool {
	switch s.Op {
	case core.OpAdd, core.OpWrapAdd:
		c.commuting(opAdd, opAddK, s)
	case core.OpMul, core.OpWrapMul:
		c.commuting(opMul, opMulK, s)
	case core.OpSub, core.OpWrapSub:
		if k, ok := immediate(s.Args[1]); ok {
			c.emit(opAddK, c.reg(s.Dst), c.operand(s.Args[0], 0), -k)
		} else {
			c.binary(opSub, s)
		}
	case core.OpNeg, core.OpWrapNeg:
		c.emit(opMulK, c.reg(s.Dst), c.operand(s.Args[0], 0), -1)
	case core.OpDiv, core.OpRem:
		if k, ok := immediate(s.Args[1]); ok && k > 0 {
			c.emit(pick(s.Op == core.OpDiv, opDivK, opRemK), c.reg(s.Dst), c.operand(s.Args[0], 0), k)
		} else {
			c.binary(pick(s.Op == core.OpDiv, opDiv, opRem), s)
		}
		return true
	default:
		return false
	}
	c.fit(s.Dst)
	return true
}

func (c *compiler) commuting(op, withConstant opcode, s *core.Assign) {
	for i, x := range s.Args {
		if k, ok := immediate(x); ok {
			c.emit(withConstant, c.reg(s.Dst), c.operand(s.Args[1-i], 0), k)
			return
		}
	}
	c.binary(op, s)
}
