package vm

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An instr is one instruction. Unless its opcode says otherwise, it computes
// register a from registers b and c. In an opcode that ends in K, the last
// operand is a constant and not a register.
type instr struct {
	op      opcode
	a, b, c int32
}

type opcode uint8

const (
	opGeneral opcode = iota // run the statement by the general routine

	opConst // a = b as the low half and c as the high
	opLoad  // a = constants[b]
	opMove  // a scalar
	opCopy  // any value
	opShare // give up sole ownership of a

	// Signed 64-bit arithmetic. It leaves overflow and awkward divisors to the general routine.
	opAdd
	opAddK
	opSub
	opMul
	opMulK
	opDiv
	opDivK
	opRem
	opRemK
	opFit // check that a - b, unsigned, is at most c, unsigned

	// 64-bit arithmetic that can't go wrong.
	opRawAdd
	opRawSub
	opRawMul
	opAnd
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opShiftRightUnsigned

	opFloatAdd
	opFloatSub
	opFloatMul
	opFloatDiv
	opRound32 // round a to an f32

	opEq
	opEqK
	opNe
	opLt
	opLe
	opFloatLt
	opFloatLe

	opLen
	opItem // a scalar
	opItemK
	opPart // any value
	opPartK
	opSetItem // a[b] = the scalar c, if a is owned
	opSetItemK
	opSetArray // likewise, for an array

	opDecide // log decision c, on a and b
	opNeed   // see Demand
	opUnmark

	// Jumps go to c, if a compares so with b.
	opHint // open a hint of role a, which goes on from c if it is passed over
	opJump
	opLoop // a jump backward, which checks the step budget
	opJumpEq
	opJumpNe
	opJumpLt
	opJumpLe
	opJumpEqK
	opJumpNeK
	opJumpLtK
	opJumpGeK
	opJumpGeKElseReturn // opJumpGeK, where the next instruction is an opReturn

	opAddKThenCall  // opAddK, where the next instruction is an opCall
	opAddThenReturn // likewise
	opCall          // a = function b, whose frame starts at register c
	opReturn        // the scalar a
	opReturnValue   // any value

	// The rest never run in dispatch.
	opCallClosure
	opSlice // of a sequence that is still needed if b is 1
	opShareDeep
	opFail
	opOverflow
	opFalseFact
	opReclaim // see function.claims[b]
	opOpen    // a nursery
	opJoin    // run its tasks and close it
	opDrop    // close a nurseries without running their tasks
	opTrace   // see function.probes[b]
	opHintEnd
	opUnset       // a ghost that is read has no value
	opKeep        // the values on entry
	opMeasurePart // take in part a of function.measures[b]
	opMeasure     // check function.measures[b]
	opDecideData  // report decision c, on values that aren't scalars
	opNeedAll
	opMark    // a = the count of witnesses
	opRewind  // drop the witnesses since the mark a
	opWitness // the quantifier with the mark a is decided
	opHeld    // a condition was true
)

func (op opcode) jumps() bool { return opHint <= op && op <= opJumpGeKElseReturn }

// A class is how the values of a type are held.
type class uint8

const (
	classUnit    class = iota // not held at all
	classScalar               // in N alone; a register's Ref is then stale
	classShared               // with an object that is immutable, or is meant to be shared
	classOwnable              // a sequence or record, whose object may be owned
)

func classOf(t *core.Type) class {
	switch t.Kind {
	case core.KindUnit:
		return classUnit
	case core.KindBool, core.KindInt, core.KindFloat, core.KindOpaque:
		return classScalar
	case core.KindSeq, core.KindRecord:
		return classOwnable
	case core.KindSum:
		for _, variant := range t.Variants {
			if len(variant.Fields) > 0 {
				return classShared
			}
		}
		return classScalar
	}
	return classShared
}

// A slot is where a variable lives.
type slot struct {
	reg   int32
	class class
}

func (s slot) read(regs []value.Value) value.Value {
	switch s.class {
	case classUnit:
		return value.Value{}
	case classScalar:
		return value.Value{N: regs[s.reg].N}
	}
	return regs[s.reg]
}

// An origin is what an instruction was compiled from.
type origin struct {
	stmt core.Stmt
	span source.Span // the nearest that isn't zero
	old  bool        // inside an Old

	// These are set only for inspecting.
	passes int32 // the register that counts the innermost loop's passes, or 0
	scope  *scope
}

// A function is a compiled core.Func. Its registers are, in order: the
// arguments, the captures, the other variables, those that the compiler needs, and the
// arguments of the next call, which are the start of that call's frame.
type function struct {
	code      []instr
	size      int   // registers
	index     int32 // of the source
	constants []value.Value

	source         *core.Func
	origins        []origin // by instruction
	slots          []slot   // by Var.Index
	bodyAt         int32    // the first instruction after the requires
	returnAt       int32    // the first instruction after the body
	claims         []writeBack
	probes         []probe
	specifications []source.Span // when tracing: its clauses and measures
	measures       []*measure
	decisions      []core.Stmt
	ghosts         map[*core.Var]int32 // see unsetFlag
	state          []slot              // all that the rest of a call depends on
	onEntry        *function           // the same, with the slots that an Old reads

	takesReferences bool // whether an argument can hold an array or a channel
}

func (fn *function) read(regs []value.Value, x core.Operand) value.Value {
	if v, isVar := x.(*core.Var); isVar {
		return fn.slots[v.Index].read(regs)
	}
	return x.(core.Const).Value
}

// readAll appends the values of xs to list.
func (fn *function) readAll(list, regs []value.Value, xs []core.Operand) []value.Value {
	for _, x := range xs {
		list = append(list, fn.read(regs, x))
	}
	return list
}

// collect is the values of xs, in a slice of their own.
func (fn *function) collect(regs []value.Value, xs []core.Operand) []value.Value {
	return fn.readAll(make([]value.Value, 0, len(xs)), regs, xs)
}

// argument is argument i of the call whose registers are regs.
func (fn *function) argument(regs []value.Value, i int) value.Value {
	return slot{int32(i), fn.slots[fn.source.Params[i].Index].class}.read(regs)
}

// fused is the opcode for in, given the next instruction. The next stays as it is, and can be jumped to.
func (in instr) fused(next instr) opcode {
	switch op := in.op; {
	case op == opAddK && next.op == opCall:
		return opAddKThenCall
	case op == opJumpGeK && next.op == opReturn:
		return opJumpGeKElseReturn
	case op == opAdd && next.op == opReturn && next.a == in.a:
		return opAddThenReturn
	}
	return in.op
}
