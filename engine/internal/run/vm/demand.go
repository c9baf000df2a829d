package vm

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A Demand finds which parts of its input a run looks at, as opposed to merely
// passing them around. Inputs that differ only in the other parts run alike.
//
// Each part, a scalar too, is given an object whose State is a *Part. So a run's
// values may hold such objects, and are fit only for telling how it ended.
type Demand struct {
	// Needed holds the parts that the last run looked at, in order.
	Needed []*Part
}

// A Part marks one part of an input: its variant, length or scalar value, and not what is inside it.
type Part struct {
	Owner  any // for the caller's use
	needed bool
}

func (d *Demand) begin() {
	for _, part := range d.Needed {
		part.needed = false
	}
	d.Needed = d.Needed[:0]
}

func unneeded(o *value.Object) *Part {
	if o != nil {
		if part, ok := o.State.(*Part); ok && !part.needed {
			return part
		}
	}
	return nil
}

func (d *Demand) need(v value.Value) {
	if part := unneeded(v.Ref); part != nil {
		part.needed = true
		d.Needed = append(d.Needed, part)
	}
}

// needAll takes all of v to be looked at, as far as the steps last.
func (m *Machine) needAll(v value.Value) {
	const most = 1 << 12
	pending := append(m.scratch[:0], v)
	for i := 0; i < len(pending); i++ {
		if m.demand.need(pending[i]); len(pending) < most {
			pending = append(pending, pending[i].Items()...)
		}
	}
	m.scratch = pending
	m.fuel -= int64(len(pending))
}

func (c *compiler) demanding() bool { return c.mode&demanding != 0 }

// demandOperands goes before a statement, and marks what it looks at.
func (c *compiler) demandOperands(s core.Stmt) {
	reads, op := core.Reads(s), opNeed
	switch s := s.(type) {
	case *core.Assign:
		switch s.Op {
		case core.OpMove, core.OpMakeSeq, core.OpMakeRecord, core.OpMakeVariant, core.OpField:
			return
		case core.OpAppend, core.OpFill:
			reads = reads[:1]
		case core.OpPrepend:
			reads = reads[1:]
		case core.OpPermutation:
			op = opNeedAll
		}
	case *core.Apply, *core.Effect:
		op = opNeedAll
	case *core.Call:
		reads = []core.Operand{s.Closure}
	case *core.Quantify:
		reads = reads[:2]
	case *core.Store, *core.If, *core.Check, *core.Overflow:
	default:
		return
	}
	for _, x := range reads {
		c.demandOperand(op, x)
	}
}

func (c *compiler) demandOperand(op opcode, x core.Operand) {
	if v, ok := x.(*core.Var); ok && c.demanding() && c.class(v) != classUnit {
		c.emit(op, c.reg(v), 0, 0)
	}
}

// clearMark follows a statement, and takes from a scalar that it computed the mark of what the register held before.
func (c *compiler) clearMark(s core.Stmt) {
	switch s := s.(type) {
	case *core.Quantify:
		c.emit(opUnmark, c.reg(s.Dst), 0, 0)
	case *core.Assign:
		copies := s.Op == core.OpMove || s.Op == core.OpIndex || s.Op == core.OpField || s.Op == core.OpPayload
		if classOf(s.Dst.Type) == classScalar && !copies {
			c.emit(opUnmark, c.reg(s.Dst), 0, 0)
		}
	}
}

// unmarkScalars readies values for Go code, which may compare scalars whole.
func unmarkScalars(values []value.Value, xs []core.Operand) {
	for i, x := range xs {
		if classOf(x.TypeOf()) == classScalar {
			values[i].Ref = nil
		}
	}
}
