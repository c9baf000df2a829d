package vm

import (
	"math"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A Coverage gathers what the comparisons and branches of one run did, for a
// fuzzer to steer by. It serves any number of runs of one program, in turn.
type Coverage struct {
	// Reached holds the decisions of the last run, in the order first made.
	Reached []*Decision

	byFunc map[int32][]Decision
	count  int
	log    []decided
}

// A Decision is a comparison, a test of a variant or an If.
type Decision struct {
	ID   int // counted from 0, in the order that the Coverage met their functions
	Func *core.Func
	Stmt core.Stmt
	// Sides say how the last run came out, when false and when true.
	Sides [2]Side

	op       core.Op
	operands *core.Type
}

// A Side is one way for a decision to come out.
type Side struct {
	Hits int
	// Distance is how far the operands were from this side at their closest, of
	// the times that it was not taken; X and Y are those operands. It is Far if there was no such time.
	Distance uint64
	X, Y     value.Value
}

// Far is the distance of a side that a run never missed.
const Far = math.MaxUint64

// Operands is the type of what a comparison compares. It is nil for any other decision.
func (d *Decision) Operands() *core.Type { return d.operands }

// decided is one decision on scalars, as dispatch logs it.
type decided struct {
	function, index int32
	x, y            int64
}

const (
	logLength     = 256
	decisionSteps = 3
)

func (c *compiler) covering() bool { return c.mode&covering != 0 }

// cover goes before a statement, and reports it if it is a decision.
func (c *compiler) cover(s core.Stmt) {
	index := int32(len(c.decisions))
	switch s := s.(type) {
	case *core.If:
		if s.Span.IsZero() && c.isDecided(s.Cond) {
			return
		}
		c.emit(opDecide, c.operand(s.Cond, 0), c.operand(core.True, 1), index)
	case *core.Assign:
		switch {
		case s.Op == core.OpIs:
			c.emit(opDecide, c.operand(s.Args[0], 0), c.operand(core.IntConst(core.I64, int64(s.N)), 1), index)
		case s.Op < core.OpEq || s.Op > core.OpLe:
			return
		case classOf(s.Args[0].TypeOf()) == classScalar:
			c.emit(opDecide, c.operand(s.Args[0], 0), c.operand(s.Args[1], 1), index)
		default:
			c.from(s, s.Span)
			c.emit(opDecideData, 0, 0, index)
		}
	default:
		return
	}
	c.decisions = append(c.decisions, s)
}

// isDecided reports whether x is the result of a decision, so that a branch on it says nothing new.
func (c *compiler) isDecided(x core.Operand) bool {
	v, ok := x.(*core.Var)
	if !ok || c.definition[v.Index] == nil || c.writes[v.Index] > 1 {
		return !ok
	}
	op := c.definition[v.Index].Op
	return op == core.OpIs || core.OpEq <= op && op <= core.OpLe
}

func (cv *Coverage) begin() {
	for _, d := range cv.Reached {
		d.Sides = unreached
	}
	cv.Reached = cv.Reached[:0]
	if cv.log == nil {
		cv.log, cv.byFunc = make([]decided, logLength), map[int32][]Decision{}
	}
}

var unreached = [2]Side{{Distance: Far}, {Distance: Far}}

func (cv *Coverage) decisionsOf(fn *function) []Decision {
	index := int32(fn.source.Index)
	decisions, known := cv.byFunc[index]
	if !known {
		for _, s := range fn.decisions {
			d := Decision{ID: cv.count, Func: fn.source, Stmt: s, Sides: unreached, op: core.OpIs}
			if test, ok := s.(*core.Assign); ok && test.Op != core.OpIs {
				d.op, d.operands = test.Op, test.Args[0].TypeOf()
			}
			decisions = append(decisions, d)
			cv.count++
		}
		cv.byFunc[index] = decisions
	}
	return decisions
}

// drainLog takes in the decisions that dispatch has logged.
func (m *Machine) drainLog() {
	var decisions []Decision
	last := int32(-1)
	for _, entry := range m.log[:m.logged] {
		if entry.function != last {
			last, decisions = entry.function, m.coverage.decisionsOf(m.functions[entry.function].Load())
		}
		d := &decisions[entry.index]
		holds, distance := d.compare(entry.x, entry.y)
		m.coverage.note(d, holds, distance, value.Int(entry.x), value.Int(entry.y))
	}
	m.outcome.HintSteps += decisionSteps * int64(m.logged)
	m.logged = 0
}

func (cv *Coverage) note(d *Decision, holds bool, distance uint64, x, y value.Value) {
	if d.Sides[0].Hits+d.Sides[1].Hits == 0 {
		cv.Reached = append(cv.Reached, d)
	}
	d.Sides[truth(holds)].Hits++
	if missed := &d.Sides[truth(!holds)]; distance <= missed.Distance {
		missed.Distance, missed.X, missed.Y = distance, x, y
	}
}

// compare says how the decision comes out on two scalars, and how far they are from the other side.
func (d *Decision) compare(x, y int64) (holds bool, distance uint64) {
	switch t := d.operands; {
	case t == nil || t.Kind == core.KindSum || t.Kind == core.KindBool:
		return (x == y) != (d.op == core.OpNe), 1
	case t.Kind == core.KindFloat:
		if math.IsNaN(value.Int(x).Float()) || math.IsNaN(value.Int(y).Float()) {
			return d.op == core.OpNe, Far - 1
		}
		x, y = value.Ordinal(value.Int(x).Float()), value.Ordinal(value.Int(y).Float())
	case t.Kind == core.KindInt && !fitsWord(t):
		x, y = x^math.MinInt64, y^math.MinInt64
	}
	gap := min(uint64(max(x, y)-min(x, y)), Far-2)
	switch d.op {
	case core.OpLt:
		return x < y, gap + uint64(truth(x >= y))
	case core.OpLe:
		return x <= y, gap + uint64(truth(x <= y))
	}
	return (x == y) == (d.op == core.OpEq), max(gap, 1)
}

// decideData reports a comparison of strings or of larger values, which the run then makes again.
func (m *Machine) decideData(fn *function, regs []value.Value, index int32) {
	m.drainLog()
	d := &m.coverage.decisionsOf(fn)[index]
	args := d.Stmt.(*core.Assign).Args
	x, y := shared(fn.read(regs, args[0])), shared(fn.read(regs, args[1]))
	fuel := m.fuel
	equal := m.equal(d.operands, x, y)
	distance := max(differences(x, y), 1)
	if !m.stopped() {
		m.outcome.HintSteps += fuel - m.fuel
		m.fuel = fuel
	}
	m.coverage.note(d, equal == (d.op == core.OpEq), distance, x, y)
}

// differences counts the places in which two strings, or the heads of two lists' items, differ.
func differences(x, y value.Value) uint64 {
	const mostCompared = 64
	a, b, xs, ys := x.Text(), y.Text(), x.Items(), y.Items()
	count := 2 * (max(len(a)+len(xs), len(b)+len(ys)) - min(len(a)+len(xs), len(b)+len(ys)))
	for i := range min(len(a), len(b), mostCompared) {
		count += int(truth(a[i] != b[i]))
	}
	for i := range min(len(xs), len(ys), mostCompared) {
		count += int(truth(xs[i].N != ys[i].N))
	}
	return uint64(count) + uint64(truth(x.N != y.N))
}
