package fuzz

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Bounds on the reading of one condition.
const (
	learnFuel       = 4000 // statements, over all paths
	learnCallDepth  = 3
	mostPaths       = 64
	mostAtoms       = 64
	mostConstraints = 128 // on one path
)

// requiredDomain reads f's requires clauses.
func requiredDomain(f *core.Func) *domain { return learnMost(f.Params, requirements(f)) }

// branchDomain has a region for each path through f, as far as its first loop,
// and for each way that its ensures clauses come out there.
func branchDomain(f *core.Func) *domain {
	code := []core.Stmt{f.Body}
	for _, clause := range f.Ensures {
		code = append(code, clause.Code...)
	}
	return learnMost(f.Params, append(requirements(f), core.Expr{Code: code, Value: core.True}))
}

func requirements(f *core.Func) []core.Expr {
	var conditions []core.Expr
	for _, clause := range f.Requires {
		conditions = append(conditions, clause.Expr)
	}
	return conditions
}

// learnMost follows calls, unless that makes too many paths.
func learnMost(params []*core.Var, conditions []core.Expr) *domain {
	dom, complete := learn(params, conditions, learnCallDepth)
	if !complete {
		dom, _ = learn(params, conditions, 0)
	}
	return dom
}

// predicateDomain reads a function that returns a bool.
func predicateDomain(f *core.Func) *domain {
	dom, _ := learn(f.Params, []core.Expr{{Code: []core.Stmt{f.Body}, Value: f.Result}}, learnCallDepth)
	return dom
}

// learn runs the conditions on symbols, once for each way that their comparisons
// can come out, and keeps the constraints of each run that ends with all true.
// Whatever it doesn't understand is unknown, and may come out either way.
func learn(params []*core.Var, conditions []core.Expr, callDepth int) (dom *domain, complete bool) {
	l := &learner{fuel: learnFuel, callDepth: callDepth}
	var paths [][]*linear
	for !complete && l.fuel > 0 && len(paths) < mostPaths {
		l.decided, l.constraints = 0, nil
		if l.allTrue(params, conditions) {
			paths = append(paths, l.constraints)
		}
		complete = l.fuel > 0 && !l.backtrack()
	}
	return newDomain(l.atoms, paths, complete), complete
}

// A symbol is what is known of a variable: that it is a part of the arguments,
// or a linear sum of such parts. The zero symbol is unknown.
type symbol struct {
	part path
	sum  *linear
}

type frame map[*core.Var]symbol

type learner struct {
	atoms       []atom
	fuel        int
	callDepth   int    // how many more calls may be entered
	decisions   []bool // how the comparisons come out on this path
	decided     int
	constraints []*linear // each is at most zero
	guard       stack.Guard
}

// abandon is what running gives at a statement that it can't follow. It leaves every block.
var abandon = &core.Block{}

func (l *learner) allTrue(params []*core.Var, conditions []core.Expr) bool {
	vars := frame{}
	for i, param := range params {
		vars[param] = symbol{part: path{i}}
	}
	for _, condition := range conditions {
		if l.run(condition.Code, vars) != abandon && !l.truth(condition.Value, vars) {
			return false
		}
	}
	return true
}

// backtrack moves to the next path, if there is one.
func (l *learner) backtrack() bool {
	for last := len(l.decisions) - 1; last >= 0; last-- {
		if l.decisions[last] {
			l.decisions = append(l.decisions[:last], false)
			return true
		}
	}
	return false
}

// decide says how the next undecided test comes out, and notes what follows from that.
func (l *learner) decide(ifTrue, ifFalse *linear) bool {
	if l.decided == len(l.decisions) {
		l.decisions = append(l.decisions, true)
	}
	outcome := l.decisions[l.decided]
	l.decided++
	if outcome {
		l.assume(ifTrue)
	} else {
		l.assume(ifFalse)
	}
	return outcome
}

func (l *learner) assume(atMostZero *linear) {
	if atMostZero != nil && len(l.constraints) < mostConstraints {
		l.constraints = append(l.constraints, atMostZero)
	}
}

// run follows code, and returns the block that it exits, if any.
func (l *learner) run(code []core.Stmt, vars frame) *core.Block {
	l.guard.Enter()
	defer l.guard.Leave()
	for _, s := range code {
		if l.fuel--; l.fuel <= 0 {
			return abandon
		}
		if left := l.step(s, vars); left != nil {
			return left
		}
	}
	return nil
}

func (l *learner) step(s core.Stmt, vars frame) *core.Block {
	var result symbol
	switch s := s.(type) {
	case *core.If:
		if l.truth(s.Cond, vars) {
			return l.run(s.Then, vars)
		}
		return l.run(s.Else, vars)
	case *core.Block:
		if left := l.run(s.Body, vars); left != s {
			return left
		}
	case *core.Exit:
		return s.From
	case *core.Loop, *core.Nursery:
		return abandon
	case *core.Store:
		if s.ThroughArray() {
			return abandon
		}
	case *core.Assign:
		result = l.assign(s, vars)
	case *core.Call:
		result = l.call(s, vars)
	}
	for _, written := range core.Writes(s) {
		vars[written], result = result, symbol{}
	}
	return nil
}

func (l *learner) call(s *core.Call, vars frame) symbol {
	if s.Func == nil || l.callDepth == 0 {
		return symbol{}
	}
	inner := frame{}
	for i, param := range s.Func.Params {
		inner[param] = l.operand(s.Args[i], vars)
	}
	l.callDepth--
	left := l.run(s.Func.Body.Body, inner)
	l.callDepth++
	if left == abandon {
		return symbol{}
	}
	return inner[s.Func.Result]
}

func (l *learner) operand(x core.Operand, vars frame) symbol {
	c, constant := x.(core.Const)
	switch {
	case x.TypeOf().Abstract != nil:
		return symbol{} // a plan holds its parts, and not its representation
	case !constant:
		return vars[x.(*core.Var)]
	case c.Type.Kind == core.KindFloat && !math.IsNaN(c.Value.Float()):
		return symbol{sum: number(value.Ordinal(c.Value.Float()))}
	case c.Type.Kind == core.KindBool, c.Type.Kind == core.KindInt && (c.Type.Signed || c.Value.N >= 0):
		return symbol{sum: number(c.Value.N)}
	}
	return symbol{}
}

// measured is the sum that x stands for, or with a length's op, that its length does.
func (l *learner) measured(op core.Op, x core.Operand, vars frame) *linear {
	known, t := l.operand(x, vars), x.TypeOf()
	scalar := t.Kind == core.KindInt || t.Kind == core.KindBool || t.Kind == core.KindFloat
	if known.part == nil || op == core.OpMove && !scalar {
		return known.sum
	}
	return l.alone(atom{path: known.part, t: t, op: op})
}

// alone is the sum that is just a.
func (l *learner) alone(a atom) *linear {
	i := slices.IndexFunc(l.atoms, a.is)
	if i < 0 {
		if i = len(l.atoms); i == mostAtoms {
			return nil
		}
		l.atoms = append(l.atoms, a)
	}
	return &linear{terms: []term{{i, 1}}}
}

func (l *learner) sum(x core.Operand, vars frame) *linear { return l.measured(core.OpMove, x, vars) }

func (l *learner) truth(x core.Operand, vars frame) bool {
	bit := l.sum(x, vars)
	if bit.isConstant() {
		return bit.constant != 0
	}
	return l.decide(number(1).plus(-1, bit), bit)
}

func boolean(b bool) symbol {
	if b {
		return symbol{sum: number(1)}
	}
	return symbol{sum: number(0)}
}

func (l *learner) assign(s *core.Assign, vars frame) symbol {
	switch s.Op {
	case core.OpMove:
		return l.operand(s.Args[0], vars)
	case core.OpField:
		if record := l.operand(s.Args[0], vars); record.part != nil {
			return symbol{part: record.part.child(s.N)}
		}
	case core.OpIndex:
		if cell := l.operand(s.Args[0], vars); cell.part != nil && s.Args[0].TypeOf().Cell {
			return symbol{part: cell.part.child(0)}
		}
	case core.OpLen, core.OpByteLen, core.OpCharLen:
		return symbol{sum: l.measured(s.Op, s.Args[0], vars)}
	case core.OpNot:
		return boolean(!l.truth(s.Args[0], vars))
	case core.OpAnd:
		return boolean(l.truth(s.Args[0], vars) && l.truth(s.Args[1], vars))
	case core.OpOr:
		return boolean(l.truth(s.Args[0], vars) || l.truth(s.Args[1], vars))
	case core.OpEq, core.OpNe, core.OpLt, core.OpLe:
		return boolean(l.compare(s, vars))
	case core.OpAdd, core.OpSub, core.OpMul, core.OpNeg, core.OpConvert:
		return symbol{sum: l.arithmetic(s, vars)}
	case core.OpWrapAdd, core.OpWrapSub, core.OpWrapMul, core.OpWrapNeg, core.OpWrapConvert:
		if from, to := s.Args[0].TypeOf(), s.Dst.Type; s.Op == core.OpWrapConvert && to.Min() <= from.Min() && from.Max() <= to.Max() {
			return symbol{sum: l.arithmetic(s, vars)}
		}
		return symbol{sum: l.arithmetic(s, vars).wrapping()}
	case core.OpDiv, core.OpRem:
		return symbol{sum: l.divide(s, vars)}
	case core.OpToFloat:
		return l.toFloat(s, vars)
	case core.OpFloatNeg:
		return symbol{sum: l.sum(s.Args[0], vars).times(-1)}
	}
	return symbol{}
}

func (l *learner) arithmetic(s *core.Assign, vars frame) *linear {
	x, y := l.sum(s.Args[0], vars), l.sum(s.Args[len(s.Args)-1], vars)
	switch s.Op {
	case core.OpAdd, core.OpWrapAdd:
		return x.plus(1, y)
	case core.OpSub, core.OpWrapSub:
		return x.plus(-1, y)
	case core.OpNeg, core.OpWrapNeg:
		return x.times(-1)
	case core.OpConvert, core.OpWrapConvert:
		return x
	}
	if x.isConstant() {
		x, y = y, x
	}
	if y.isConstant() {
		return x.times(y.constant)
	}
	return nil
}

// divide follows a part of the arguments that is divided by a constant.
func (l *learner) divide(s *core.Assign, vars frame) *linear {
	part, divisor := l.operand(s.Args[0], vars).part, l.sum(s.Args[1], vars)
	if part == nil || !divisor.isConstant() || divisor.constant < 2 {
		return nil
	}
	dividend, quotient := l.sum(s.Args[0], vars), l.alone(atom{part, s.Dst.Type, core.OpDiv, divisor.constant})
	if s.Op == core.OpDiv {
		return quotient
	}
	return dividend.plus(-divisor.constant, quotient)
}

// toFloat follows a float that is widened, and an integer that is constant.
func (l *learner) toFloat(s *core.Assign, vars frame) symbol {
	from, x := s.Args[0].TypeOf(), l.sum(s.Args[0], vars)
	switch {
	case from.Kind == core.KindFloat && from.Bits <= s.Dst.Type.Bits:
		return symbol{sum: x}
	case from.Kind == core.KindInt && x.isConstant() && max(x.constant, -x.constant) <= 1<<24:
		return l.operand(core.FloatConst(s.Dst.Type, float64(x.constant)), vars)
	}
	return symbol{}
}

func (l *learner) compare(s *core.Assign, vars frame) bool {
	gap := l.sum(s.Args[0], vars).plus(-1, l.sum(s.Args[1], vars))
	floats := s.Args[0].TypeOf().Kind == core.KindFloat
	settled := gap.isConstant() && !floats
	if s.Op == core.OpEq || s.Op == core.OpNe {
		if settled {
			return (gap.constant == 0) == (s.Op == core.OpEq)
		}
		equal := l.decide(gap, nil)
		if equal {
			l.assume(gap.times(-1))
		}
		return equal == (s.Op == core.OpEq)
	}
	if settled {
		return gap.constant < 0 || gap.constant == 0 && s.Op == core.OpLe
	}
	if s.Op == core.OpLt {
		gap = gap.plus(1, number(1))
	}
	if floats {
		return l.decide(gap, nil) // it is also false of NaN, which has no place in the order
	}
	return l.decide(gap, number(1).plus(-1, gap))
}
