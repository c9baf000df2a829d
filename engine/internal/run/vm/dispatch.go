package vm

import (
	"math"
	"math/bits"

	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// dispatch runs t until an instruction needs more than it can do here, and leaves
// t standing at that instruction. A case that succeeds continues the loop; one
// that falls out of the switch has changed nothing.
//
// It is one long function whose helpers are all inlined, so that its state stays in the
// processor's registers. Scalars touch only N, which needs no write barrier.
func (m *Machine) dispatch(t *task) {
	current := &t.frames[t.top]
	code, pc, regs, fuel := current.fn.code, int(current.pc), t.stack[current.base:], m.fuel-m.pause()
	for {
		in := code[pc]
		pc++
		fuel--
		switch in.op {
		case opConst:
			regs[in.a].N = int64(in.c)<<32 | int64(uint32(in.b))
			continue
		case opLoad:
			regs[in.a] = t.frames[t.top].fn.constants[in.b]
			continue
		case opMove:
			regs[in.a].N = regs[in.b].N
			continue
		case opCopy:
			regs[in.a] = regs[in.b]
			continue
		case opShare:
			shared(regs[in.a])
			continue

		case opAdd:
			if sum, fits := add(regs[in.b].N, regs[in.c].N); fits {
				regs[in.a].N = sum
				continue
			}
		case opAddK:
			if sum, fits := add(regs[in.b].N, int64(in.c)); fits {
				regs[in.a].N = sum
				continue
			}
		case opSub:
			if difference, fits := subtract(regs[in.b].N, regs[in.c].N); fits {
				regs[in.a].N = difference
				continue
			}
		case opMul:
			if x, y := regs[in.b].N, regs[in.c].N; small(x) && small(y) || productFits(x, y) {
				regs[in.a].N = x * y
				continue
			}
		case opMulK:
			if x, y := regs[in.b].N, int64(in.c); small(x) || productFits(x, y) {
				regs[in.a].N = x * y
				continue
			}
		case opDiv:
			if y := regs[in.c].N; y > 0 {
				regs[in.a].N = quotient(regs[in.b].N, y)
				continue
			}
		case opDivK:
			regs[in.a].N = quotient(regs[in.b].N, int64(in.c))
			continue
		case opRem:
			if y := regs[in.c].N; y > 0 {
				regs[in.a].N = remainder(regs[in.b].N, y)
				continue
			}
		case opRemK:
			regs[in.a].N = remainder(regs[in.b].N, int64(in.c))
			continue
		case opFit:
			if uint64(regs[in.a].N-int64(in.b)) <= uint64(uint32(in.c)) {
				continue
			}

		case opRawAdd:
			regs[in.a].N = regs[in.b].N + regs[in.c].N
			continue
		case opRawSub:
			regs[in.a].N = regs[in.b].N - regs[in.c].N
			continue
		case opRawMul:
			regs[in.a].N = regs[in.b].N * regs[in.c].N
			continue
		case opAnd:
			regs[in.a].N = regs[in.b].N & regs[in.c].N
			continue
		case opOr:
			regs[in.a].N = regs[in.b].N | regs[in.c].N
			continue
		case opXor:
			regs[in.a].N = regs[in.b].N ^ regs[in.c].N
			continue
		case opShiftLeft:
			if count := uint64(regs[in.c].N); count < 64 {
				regs[in.a].N = regs[in.b].N << count
				continue
			}
		case opShiftRight:
			if count := uint64(regs[in.c].N); count < 64 {
				regs[in.a].N = regs[in.b].N >> count
				continue
			}
		case opShiftRightUnsigned:
			if count := uint64(regs[in.c].N); count < 64 {
				regs[in.a].N = int64(uint64(regs[in.b].N) >> count)
				continue
			}

		case opFloatAdd:
			regs[in.a].N = floatBits(regs[in.b].Float() + regs[in.c].Float())
			continue
		case opFloatSub:
			regs[in.a].N = floatBits(regs[in.b].Float() - regs[in.c].Float())
			continue
		case opFloatMul:
			regs[in.a].N = floatBits(regs[in.b].Float() * regs[in.c].Float())
			continue
		case opFloatDiv:
			regs[in.a].N = floatBits(regs[in.b].Float() / regs[in.c].Float())
			continue
		case opRound32:
			// A float64 is wide enough that rounding twice gives what rounding once would.
			regs[in.a].N = floatBits(float64(float32(regs[in.a].Float())))
			continue

		case opEq:
			regs[in.a].N = truth(regs[in.b].N == regs[in.c].N)
			continue
		case opEqK:
			regs[in.a].N = truth(regs[in.b].N == int64(in.c))
			continue
		case opNe:
			regs[in.a].N = truth(regs[in.b].N != regs[in.c].N)
			continue
		case opLt:
			regs[in.a].N = truth(regs[in.b].N < regs[in.c].N)
			continue
		case opLe:
			regs[in.a].N = truth(regs[in.b].N <= regs[in.c].N)
			continue
		case opFloatLt:
			regs[in.a].N = truth(regs[in.b].Float() < regs[in.c].Float())
			continue
		case opFloatLe:
			regs[in.a].N = truth(regs[in.b].Float() <= regs[in.c].Float())
			continue

		case opLen:
			regs[in.a].N = int64(len(regs[in.b].Items()))
			continue
		case opItem:
			if items, i := regs[in.b].Items(), uint64(regs[in.c].N); i < uint64(len(items)) {
				regs[in.a].N = items[i].N
				continue
			}
		case opItemK:
			regs[in.a].N = regs[in.b].Ref.Items[in.c].N
			continue
		case opPart:
			if items, i := regs[in.b].Items(), uint64(regs[in.c].N); i < uint64(len(items)) {
				regs[in.a] = items[i]
				continue
			}
		case opPartK:
			regs[in.a] = regs[in.b].Ref.Items[in.c]
			continue
		case opSetItem:
			if o, i := regs[in.a].Ref, uint64(regs[in.b].N); o != nil && o.Owned && i < uint64(len(o.Items)) {
				o.Items[i].N = regs[in.c].N
				continue
			}
		case opSetItemK:
			if o := regs[in.a].Ref; o.Owned {
				o.Items[in.b].N = regs[in.c].N
				continue
			}
		case opSetArray:
			if items, i := regs[in.a].Items(), uint64(regs[in.b].N); i < uint64(len(items)) {
				items[i].N = regs[in.c].N
				continue
			}

		case opDecide:
			if n := m.logged; n < len(m.log) {
				m.log[n] = decided{t.frames[t.top].fn.index, in.c, regs[in.a].N, regs[in.b].N}
				m.logged = n + 1
				continue
			}
		case opNeed:
			if unneeded(regs[in.a].Ref) == nil {
				continue
			}
		case opUnmark:
			regs[in.a].Ref = nil
			continue

		case opJump:
			pc = int(in.c)
			continue
		case opLoop:
			if fuel >= 0 {
				pc = int(in.c)
				continue
			}
		case opJumpEq:
			if regs[in.a].N == regs[in.b].N {
				pc = int(in.c)
			}
			continue
		case opJumpNe:
			if regs[in.a].N != regs[in.b].N {
				pc = int(in.c)
			}
			continue
		case opJumpLt:
			if regs[in.a].N < regs[in.b].N {
				pc = int(in.c)
			}
			continue
		case opJumpLe:
			if regs[in.a].N <= regs[in.b].N {
				pc = int(in.c)
			}
			continue
		case opJumpEqK:
			if regs[in.a].N == int64(in.b) {
				pc = int(in.c)
			}
			continue
		case opJumpNeK:
			if regs[in.a].N != int64(in.b) {
				pc = int(in.c)
			}
			continue
		case opJumpLtK:
			if regs[in.a].N < int64(in.b) {
				pc = int(in.c)
			}
			continue
		case opJumpGeK:
			if regs[in.a].N >= int64(in.b) {
				pc = int(in.c)
			}
			continue

		// The commonest ways into and out of a call each save a turn of the loop.
		case opAddKThenCall:
			sum, fits := add(regs[in.b].N, int64(in.c))
			if !fits {
				break
			}
			regs[in.a].N, in, pc, fuel = sum, code[pc], pc+1, fuel-1
			fallthrough
		case opCall:
			fn, top, frames := m.functions[in.b].Load(), t.top, t.frames
			if fn == nil || fuel < 0 || uint(top+1) >= uint(len(frames)) || int(in.c)+fn.size > len(regs) {
				break
			}
			caller, callee := &frames[top], &frames[top+1]
			base := caller.base + in.c
			caller.pc, caller.result, callee.base, t.top = int32(pc-1), caller.base+in.a, base, top+1
			if callee.fn != fn {
				callee.fn = fn
			}
			code, pc, regs = fn.code, 0, regs[in.c:len(regs):len(regs)]
			// A recursion starts with its base case.
			if code[0].op != opJumpGeKElseReturn {
				continue
			}
			in, pc, fuel = code[0], 1, fuel-1
			fallthrough
		case opJumpGeKElseReturn:
			if regs[in.a].N >= int64(in.b) {
				pc = int(in.c)
				continue
			}
			in.a, pc, fuel = code[pc].a, pc+1, fuel-1
			goto leave
		case opAddThenReturn:
			if sum, fits := add(regs[in.b].N, regs[in.c].N); fits {
				regs[in.a].N, pc, fuel = sum, pc+1, fuel-1
				goto leave
			}
		case opReturn:
			goto leave
		case opReturnValue:
			if t.top > 0 {
				result := regs[in.a]
				t.top--
				caller := &t.frames[t.top]
				t.stack[caller.result] = result
				code, pc, regs = caller.fn.code, int(caller.pc)+1, t.stack[caller.base:]
				continue
			}
		}
		break

	leave:
		top, stack := t.top-1, t.stack
		if uint(top) >= uint(len(t.frames)) {
			break
		}
		caller := &t.frames[top]
		stack[uint32(caller.result)].N, t.top = regs[in.a].N, top
		code, pc, regs = caller.fn.code, int(caller.pc)+1, stack[uint32(caller.base):len(stack):len(stack)]
	}
	t.frames[t.top].pc, m.fuel = int32(pc-1), fuel+m.pause()
}

// shared gives up sole ownership of v's object. It doesn't write to one that is
// already shared, which another goroutine may be reading.
func shared(v value.Value) value.Value {
	if v.Ref != nil && v.Ref.Owned {
		v.Ref.Owned = false
	}
	return v
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func add(x, y int64) (sum int64, fits bool) {
	sum = x + y
	return sum, (x^sum)&(y^sum) >= 0
}

func subtract(x, y int64) (difference int64, fits bool) {
	difference = x - y
	return difference, (x^y)&(x^difference) >= 0
}

// quotient and remainder divide in 32 bits where they can, which many processors do much faster.
func quotient(x, y int64) int64 {
	if (x|y)>>32 == 0 {
		return int64(uint32(x) / uint32(y))
	}
	return x / y
}

func remainder(x, y int64) int64 {
	if (x|y)>>32 == 0 {
		return int64(uint32(x) % uint32(y))
	}
	return x % y
}

// small reports whether x is an int32. The product of two of those is an int64.
func small(x int64) bool { return x == int64(int32(x)) }

func productFits(x, y int64) bool {
	high, low := bits.Mul64(uint64(x), uint64(y))
	return int64(high)-(x>>63&y)-(y>>63&x) == int64(low)>>63
}

// quietNaN stands for every NaN that arithmetic makes, whose bits differ between processors.
const quietNaN = 0x7FF8 << 48

func floatBits(f float64) int64 {
	if math.IsNaN(f) {
		return quietNaN
	}
	return int64(math.Float64bits(f))
}
