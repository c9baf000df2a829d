package calor

import (
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A bound is what a quantified variable is compared with. Bounds only say which
// values to try: the whole body, its comparisons included, runs at each.
type bound struct {
	limit  expr // nil if there is none
	strict bool
	place  int // of its comparison among the conditions
}

type bounds struct {
	lower, upper bound
	guards       []expr // must hold before the bounds are computed
}

func (f *function) quantifier(q *quantifier) core.Operand {
	f.pure++
	defer func() { f.pure-- }()
	if q.over != nil {
		return f.overCollection(q)
	}
	return f.quantify(q, 0, findBounds(q))
}

// overCollection lowers `(forall (x in xs) p)`. A dictionary gives its keys.
func (f *function) overCollection(q *quantifier) core.Operand {
	xs := f.dereference(f.value(q.over, nil), q.over.at())
	if xs.TypeOf() != str && !f.isCollection(xs.TypeOf()) {
		xs = f.notACollection(xs, q.over.at())
	}
	f.scopes.Push()
	defer f.scopes.Pop()
	return f.overItems(xs, q.exists, q.span, func(item core.Operand) core.Operand {
		if f.kindOf(xs.TypeOf()) == dictionaryName {
			item = f.b.Field(item, 0, nowhere)
		}
		l := f.declare(q.variables[0].name, item.TypeOf())
		l.isItem = true
		f.b.Move(l.Var, item, nowhere)
		return f.condition(q.body)
	})
}

// quantify lowers the variables of q from the nth on.
func (f *function) quantify(q *quantifier, n int, ranges []bounds) core.Operand {
	if n == len(q.variables) {
		return f.condition(q.body)
	}
	f.guard.Enter()
	defer f.guard.Leave()
	guards := ranges[n].guards
	if len(guards) == 0 {
		return f.sweep(q, n, ranges)
	}
	return f.b.Choose(core.Bool, f.logical(&operation{op: name{text: "&&"}, operands: guards}), nowhere,
		func() core.Operand { return f.sweep(q, n, ranges) },
		func() core.Operand { return boolConst(!q.exists) })
}

// sweep tries each value of the nth variable.
func (f *function) sweep(q *quantifier, n int, ranges []bounds) core.Operand {
	variable := q.variables[n]
	t := f.resolveValue(variable.typ)
	s := &core.Quantify{Dst: f.b.Temp(core.Bool), Exists: q.exists, Var: f.b.Temp(core.I64), Span: q.span}
	var reachesEnd core.Operand // whether the range takes in the greatest I64, which a half-open one can't
	switch r := ranges[n]; {
	case t == invalid:
	case !isInteger(t) || t == core.U64:
		f.cannotRun(q, variable.name, "is a "+typeName(t)+", which can't be counted through")
	case r.lower.limit == nil:
		f.cannotRun(q, variable.name, "has no lower bound")
	case r.upper.limit == nil:
		f.cannotRun(q, variable.name, "has no upper bound")
	default:
		s.Lo, _ = f.limit(r.lower.limit, r.lower.strict, t)
		s.Hi, reachesEnd = f.limit(r.upper.limit, !r.upper.strict, t)
	}
	if reachesEnd == nil {
		return f.quantifyAt(s, 0, q, n, ranges, t)
	}
	// The body is lowered twice, so nesting such ranges doubles the code each time.
	const deepest = 6
	if f.openEnds++; f.openEnds > deepest {
		f.cannotRun(q, variable.name, "is one of too many `i64` variables that include their upper bound")
		return poison
	}
	defer func() { f.openEnds-- }()
	decided := f.quantifyAt(s, 0, q, n, ranges, t)
	last := &core.Quantify{Dst: f.b.Temp(core.Bool), Exists: q.exists, Var: f.b.Temp(core.I64), Lo: core.IntConst(core.I64, math.MaxInt64-1), Hi: greatest, Span: q.span}
	return f.b.Choose(core.Bool, f.both(reachesEnd, f.compare("!=", decided, boolConst(q.exists), nowhere)), nowhere,
		func() core.Operand { return f.quantifyAt(last, 1, q, n, ranges, t) }, func() core.Operand { return decided })
}

var greatest = core.IntConst(core.I64, math.MaxInt64)

// quantifyAt emits s, in whose body the nth variable is s.Var plus an offset.
func (f *function) quantifyAt(s *core.Quantify, offset int64, q *quantifier, n int, ranges []bounds, t *core.Type) core.Operand {
	f.scopes.Push()
	s.Body = f.b.Expr(func() core.Operand {
		l := f.declare(q.variables[n].name, t)
		l.derive = func(dst *core.Var) {
			if offset == 0 {
				f.b.Emit(&core.Assign{Dst: dst, Op: core.OpConvert, Args: []core.Operand{s.Var}})
			} else {
				f.b.Emit(&core.Assign{Dst: dst, Op: core.OpAdd, Args: []core.Operand{s.Var, core.IntConst(core.I64, offset)}})
			}
		}
		l.derive(l.Var)
		return f.quantify(q, n+1, ranges)
	})
	f.scopes.Pop()
	f.b.Emit(s)
	return s.Dst
}

// cannotRun costs the function its verdict. It is no error, since Calor allows it.
func (f *function) cannotRun(q *quantifier, variable name, why string) {
	warning := f.diags.Warnf(source.CodeUnsupported, variable.span, "this quantifier can't be run: `%s` %s", variable.text, why)
	warning.Hint = "bound an integer on both sides, as in `(forall ((i i32)) (-> (&& (>= i 0) (< i n)) claim))`"
	if q.exists {
		warning.Hint = "bound an integer on both sides, as in `(exists ((i i32)) (&& (>= i 0) (< i n) claim))`"
	}
	f.breakFor(f.reason(warning))
}

// limit is e, or the integer after it, as an I64 end of a half-open range of values of t.
// Where there may be no such integer, it also gives whether that is so.
func (f *function) limit(e expr, after bool, t *core.Type) (end, atGreatest core.Operand) {
	x := f.integer(e)
	wider, isLong := isInteger(x.TypeOf()) && !assignable(x, t), x.TypeOf() == core.I64
	x = f.coerce(x, core.I64, e.at())
	switch c, constant := x.(core.Const); {
	case !after || poisoned(x):
	case constant && c.Value.N < math.MaxInt64:
		x = core.IntConst(c.Type, c.Value.N+1)
	default:
		if isLong && t == core.I64 {
			atGreatest = f.compare("==", x, greatest, nowhere)
		}
		if isLong {
			x = library.Min(f.b, x, core.IntConst(core.I64, math.MaxInt64-1))
		}
		x = f.b.Op(core.OpAdd, core.I64, nowhere, x, core.IntConst(core.I64, 1))
	}
	if wider && !poisoned(x) {
		x = library.Clamp(f.b, x, core.IntConst(core.I64, t.Min()), core.IntConst(core.I64, int64(t.Max())+1))
	}
	return x, atGreatest
}

// findBounds takes each variable's first lower and upper bound that doesn't
// depend on it or on a later variable. Failing that, it borrows those of a
// later variable that it is compared with, as i does in `0 <= i < j < n`.
func findBounds(q *quantifier) []bounds {
	place := map[string]int{}
	for n, variable := range q.variables {
		place[variable.name.text] = n
	}
	variableOf := func(e expr) (n int, found bool) {
		if e, isName := e.(*name); isName {
			n, found = place[e.text]
		}
		return n, found
	}
	conditions := conditionsOf(q)
	ranges, orderings := make([]bounds, len(q.variables)), orderingsIn(conditions)
	for _, o := range orderings {
		if n, found := variableOf(o.greater); found && ranges[n].lower.limit == nil && independent(o.less, place, n) {
			ranges[n].lower = bound{o.less, o.strict, o.place}
		}
		if n, found := variableOf(o.less); found && ranges[n].upper.limit == nil && independent(o.greater, place, n) {
			ranges[n].upper = bound{o.greater, o.strict, o.place}
		}
	}
	borrow := func(own *bound, other bound, n int) {
		if own.limit == nil && other.limit != nil && independent(other.limit, place, n) {
			*own = other
		}
	}
	for n := range slices.Backward(ranges) {
		for _, o := range orderings {
			less, lessIsVariable := variableOf(o.less)
			if greater, found := variableOf(o.greater); found && lessIsVariable && less == n {
				borrow(&ranges[n].upper, ranges[greater].upper, n)
			} else if found && lessIsVariable && greater == n {
				borrow(&ranges[n].lower, ranges[less].lower, n)
			}
		}
	}
	for n, r := range ranges {
		for _, condition := range conditions[:max(r.lower.guarded(), r.upper.guarded())] {
			if independent(condition, place, n) {
				ranges[n].guards = append(ranges[n].guards, condition)
			}
		}
	}
	return ranges
}

// guarded is how many conditions may be there to keep b from failing, as the
// first is in `(&& (> §LEN xs 0) (>= i 0) (< i xs{0}))`.
func (b bound) guarded() int {
	if cannotFail(b.limit) {
		return 0
	}
	return b.place
}

var totalOperations = setOf("+ - * len " + opLength)

func cannotFail(e expr) bool {
	switch e := e.(type) {
	case nil, *constant:
		return true
	case *name:
		return !strings.Contains(e.text, ".") // what stands before a dot may be null
	case *operation:
		return totalOperations[e.op.text] && !slices.ContainsFunc(e.operands, func(x expr) bool { return !cannotFail(x) })
	}
	return false
}

// conditionsOf lists, as they run, the conditions that must hold for a value to matter to q.
func conditionsOf(q *quantifier) []expr {
	if q.exists {
		return appendConjuncts(nil, q.body)
	}
	var conditions []expr
	for o, _ := q.body.(*operation); o != nil && o.op.text == "->" && len(o.operands) == 2; o, _ = o.operands[1].(*operation) {
		conditions = appendConjuncts(conditions, o.operands[0])
	}
	return conditions
}

func appendConjuncts(list []expr, e expr) []expr {
	o, _ := e.(*operation)
	if o == nil || o.op.text != "&&" {
		return append(list, e)
	}
	for _, operand := range o.operands {
		list = appendConjuncts(list, operand)
	}
	return list
}

type ordering struct {
	less, greater expr
	strict        bool
	place         int
}

func orderingsIn(conditions []expr) []ordering {
	var orderings []ordering
	for place, condition := range conditions {
		if o, _ := condition.(*operation); o != nil && len(o.operands) == 2 && isOrdering(o.op.text) {
			less, greater := o.operands[0], o.operands[1]
			if o.op.text[0] == '>' {
				less, greater = greater, less
			}
			orderings = append(orderings, ordering{less, greater, len(o.op.text) == 1, place})
		}
	}
	return orderings
}

// independent reports whether e can be computed before the nth variable has a
// value. It says no to the forms that bind names, which also keeps a nested
// quantifier from being lowered twice at every level.
func independent(e expr, place map[string]int, n int) bool {
	var parts []expr
	switch e := e.(type) {
	case *constant:
	case *name:
		root, _, _ := strings.Cut(e.text, ".")
		at, quantified := place[root]
		return !quantified || at < n
	case *operation:
		parts = e.operands
	case *selection:
		parts = []expr{e.object}
	case *cast:
		parts = []expr{e.operand}
	case *choice:
		parts = slices.Concat(e.conditions, e.values)
	case *call:
		return (e.receiver == nil || independent(e.receiver, place, n)) && independent(&e.target, place, n) && independent(&operation{operands: e.args}, place, n)
	default:
		return false
	}
	return !slices.ContainsFunc(parts, func(part expr) bool { return !independent(part, place, n) })
}
