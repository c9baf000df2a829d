package vcgen

import (
	"fmt"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// An executor is the state of one symbolic run.
type executor struct {
	*Generator
	b       *logic.Builder
	plan    Plan
	summary func(*core.Func) Summary
	vc      *VC

	frame *frame
	path  *Path
	heaps Heaps
	dead  bool // no run reaches this point
	mode

	stated, running *logic.Bounds // for unbounded code, and for the real program
	lengths         map[term]term // of the arrays that the run has made
	valid           map[*logic.Symbol]bool
	records         map[heldRecord]bool
	writes          map[term]write // by the table that each gave
	lookalikes      [][2]*core.Type
	outcomes        []outcome // the last few of float operations
	readings        []Draw    // the last few of the clock
	defining        bool      // the calls of the function's own group are to be listed
	followed        int       // work spent inside calls and loop turns that could have been summarised
	lists           slab.Of[term]
	guard           stack.Guard
}

// A mode says what kind of code is being run.
type mode struct {
	unbounded bool     // integers have no width, and sequences no greatest length
	premise   *Premise // set inside a hint
	offRecord bool     // the code is known to get through: record only facts
	formula   bool     // only the value is wanted: record nothing
	spawned   bool     // the code runs later than what follows it
	positions []term   // of the quantifiers around it
	fitsSoFar term     // in unbounded code, the condition for the library's Facts to hold
}

func (g *Generator) newExecutor(f *core.Func, plan Plan, summary func(*core.Func) Summary) *executor {
	x := &executor{
		Generator: g, b: g.Builder, plan: plan, summary: summary, vc: &VC{Generator: g, Func: f, Plan: plan},
		stated: &logic.Bounds{}, running: &logic.Bounds{Running: true}, lengths: map[term]term{}, valid: map[*logic.Symbol]bool{},
		mode: mode{unbounded: plan.Ranges != Machine, fitsSoFar: g.Builder.Bool(true)},
	}
	x.heaps.all = &heapTypes{origin: g.now("", f.NameSpan)}
	x.frame = x.newFrame(f)
	return x
}

func (x *executor) start() {
	vc, f := x.vc, x.vc.Func
	for _, param := range f.Params {
		vc.Params = append(vc.Params, x.input(param))
	}
	x.plan.Case.restrict(x, vc.Params)
	x.frame.begin(vc.Params, x.heaps)
	vc.Heaps = x.heaps
	x.distinguish(leavesOf(f.Params, vc.Params))
	x.lookalikes = lookalikesIn(f)
	if x.plan.Ranges == Fitted {
		x.require(x.Fits(leavesOf(f.Params, vc.Params)...), Source{Kind: FromType})
	}
	if x.Graph.Recursive(f) {
		vc.Keys = x.keys(f, vc.Params)
	}
	for _, clause := range f.Requires {
		if holds := x.condition(clause, x.newPremise(clause)); !x.dead {
			x.require(holds, Source{FromRequires, clause.Site.Span, f})
		}
	}
	vc.Valid, vc.Bounds = x.reached(), x.bounds()
	x.frame.measure = x.measure(f.Measure, nil)
	vc.Measure = x.frame.measure
	x.frame.phase = inBody
	x.body()
	if !x.dead {
		vc.Result = x.get(f.Result)
		// The bounds take every requires for true, but a commented one doesn't stop a run.
		if f.Result.Type.Kind == core.KindInt && !x.unbounded && !hasCommentedRequires(f) {
			vc.Returns = x.running.Of(vc.Result)
		}
	}
	x.frame.phase = inEnsures
	x.clauses(f.Ensures)
	vc.Returned = x.reached()
}

// input makes the unknown value of a parameter.
func (x *executor) input(param *core.Var) term {
	v := x.fresh(param.Type, param.Name, x.now("", source.Span{}))
	for _, leaf := range x.Leaves(nil, Leaf{Type: param.Type, Term: v}) {
		if leaf.Term.Op == logic.OpApp && !leaf.Type.Contains(func(t *core.Type) bool { return isFunc(t) && !t.Pure }) {
			x.valid[leaf.Term.Symbol] = true
		}
	}
	return v
}

// require goes on with the inputs that meet a condition.
func (x *executor) require(holds term, from Source) {
	if x.add(Fact{Claim: holds, Source: from}); x.path == nil {
		x.stated.Assume(holds)
		x.running.Assume(holds)
	}
}

// bounds are those of the terms in the code being run.
func (x *executor) bounds() *logic.Bounds {
	if x.unbounded {
		return x.stated
	}
	return x.running
}

func leavesOf(vars []*core.Var, values []term) []Leaf {
	leaves := make([]Leaf, len(vars))
	for i, v := range vars {
		leaves[i] = Leaf{v.Name, v.Type, values[i]}
	}
	return leaves
}

// body runs the body of the present frame, and the uses around it.
func (x *executor) body() {
	f := x.frame.fn
	for _, use := range f.EntryUses {
		x.use(use)
	}
	if !x.dead {
		x.block(f.Body)
	}
	for _, use := range f.ExitUses {
		x.use(use)
	}
}

func (x *executor) run(code []core.Stmt) {
	x.guard.Enter()
	defer x.guard.Leave()
	for _, s := range code {
		if x.dead {
			return
		}
		x.b.Spend()
		if x.frame.parent != nil {
			x.followed++
		}
		x.step(s)
	}
}

func (x *executor) step(s core.Stmt) {
	switch s := s.(type) {
	case *core.Assign:
		x.set(s.Dst, x.operate(s))
	case *core.Store:
		x.store(s)
	case *core.Call:
		x.call(s)
	case *core.MakeClosure:
		x.set(s.Dst, x.closure(s.Dst.Type, s.Func, x.values(s.Captures)))
	case *core.Apply:
		x.set(s.Dst, x.apply(s))
	case *core.Fact:
		x.libraryFact(s)
	case *core.Check:
		x.check(x.get(s.Cond), s.Site)
	case *core.Overflow:
		x.mustFit(x.b.Not(x.get(s.Cond)), s.Span)
		x.libraryNeeds(x.b.Not(x.get(s.Cond)))
	case *core.If:
		x.branch(x.get(s.Cond), func() { x.run(s.Then) }, func() { x.run(s.Else) })
	case *core.Block:
		x.block(s)
	case *core.Exit:
		x.exit(s.From)
	case *core.Loop:
		x.loop(s)
	case *core.Quantify:
		x.quantify(s)
	case *core.Effect:
		x.effect(s)
	case *core.Nursery:
		x.mayFail(x.placeOf(s.Site), x.now(schedulingGap, s.Site.Span))
		x.run(s.Body)
	case *core.Spawn:
		x.spawn(s)
	case *core.Hint:
		x.hintStatement(s)
	case *core.Use:
		x.use(s)
	case *core.Old:
		x.old(s)
	default:
		panic(fmt.Sprintf("vcgen: unknown statement %T", s))
	}
}

func (x *executor) get(operand core.Operand) term {
	v, ok := operand.(*core.Var)
	if !ok {
		return x.Constant(operand.TypeOf(), operand.(core.Const).Value)
	}
	if value := x.frame.vars[v.Index]; value != nil {
		return value
	}
	// Only a unit result, a ghost that a hint left unset, or code that no run reaches, reads what was never assigned.
	return x.arbitrary(v.Type, v.Name, x.now("", source.Span{}), false)
}

func (x *executor) values(operands []core.Operand) []term {
	values := x.lists.Cut(len(operands))[:len(operands)]
	for i, operand := range operands {
		values[i] = x.get(operand)
	}
	return values
}

func (x *executor) set(v *core.Var, value term) {
	if !x.dead {
		x.frame.set(v, value)
	}
}

// eval runs e. The value is nil if no run gets through it.
func (x *executor) eval(e core.Expr) term {
	if x.run(e.Code); x.dead {
		return nil
	}
	return x.get(e.Value)
}

// label lets explanations call a merged value by its variable's name.
func (x *executor) label(v *core.Var, value term) {
	if value != nil && value.Op == logic.OpIte && v.Name != "" && x.frame.parent == nil {
		x.b.Label(value, logic.Label{Name: v.Name})
	}
}

// spanOf is where to point for code at the given span, which is zero in library code.
func (x *executor) spanOf(at source.Span) source.Span {
	if at.IsZero() {
		return x.frame.span
	}
	return at
}
