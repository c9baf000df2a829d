package vcgen

import (
	"fmt"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/symbolic"
)

// A Generator makes the VCs of one program. It is safe for concurrent use.
type Generator struct {
	graph   *flow.Graph
	layouts []atomic.Pointer[layout]
}

// NewGenerator prepares for the functions of p, whose call graph is given.
func NewGenerator(p *core.Program, graph *flow.Graph) *Generator {
	return &Generator{graph: graph, layouts: make([]atomic.Pointer[layout], len(p.Funcs))}
}

func (g *Generator) layoutOf(f *core.Func) *layout {
	if g.layouts[f.Index].Load() == nil {
		g.layouts[f.Index].Store(newLayout(f))
	}
	return g.layouts[f.Index].Load()
}

// maxWork bounds a whole run, the function's own statements included.
const maxWork = 2_000_000

// Generate runs f on unknown inputs, building terms with b. summary says what
// may be assumed of each callee. The result is nil if f is too large to describe.
func (g *Generator) Generate(b *logic.Builder, f *core.Func, plan Plan, summary func(*core.Func) Summary) *VC {
	if g.graph.Has(f, flow.Unmodelled) || g.graph.Makes(f, flow.Unmodelled) {
		return nil
	}
	space := symbolic.NewSpace(b)
	x := &executor{
		Generator: g, b: b, space: space, plan: plan, summary: summary,
		vc:       &VC{Func: f, Builder: b, Space: space, Unrolled: plan.Turns > 0},
		bounds:   &bounds{},
		families: map[any][]family{},
	}
	x.facts = &x.vc.Facts
	if !space.Within(maxWork, func() { x.start(f) }) {
		return nil
	}
	return x.vc
}

// An executor is the state of one symbolic run.
type executor struct {
	*Generator
	b       *logic.Builder
	space   *symbolic.Space
	plan    Plan
	summary func(*core.Func) Summary
	vc      *VC

	frame  *frame
	path   *Path
	heap   *symbolic.Heap
	dead   bool // no run reaches this point
	bounds *bounds

	facts       *[]Fact // where new facts go
	offRecord   bool    // the code being run isn't a step of the run: record only facts
	quantifiers []*quantifier
	families    map[any][]family
	remainders  []remainder // the last few by an unknown divisor
	followed    int         // work spent inside calls and loop turns that could have been summarised
	guard       stack.Guard
}

func (x *executor) start(f *core.Func) {
	vc := x.vc
	x.frame = x.newFrame(f)
	x.heap = x.space.UnknownHeap(x.space.Now("", f.NameSpan))
	for _, param := range f.Params {
		vc.Params = append(vc.Params, x.plan.Case.restrict(x, param, x.input(param)))
		x.frame.set(param, vc.Params[len(vc.Params)-1])
	}
	vc.Heap = x.heap
	for _, clause := range f.Requires {
		if holds := x.eval(clause.Expr); !x.dead {
			x.add(Fact{Claim: holds.(*logic.Term), Source: Source{FromRequires, clause.Site.Span, f}})
			if x.path == nil {
				x.bounds = x.bounds.given(holds.(*logic.Term))
			}
		}
	}
	vc.Valid, vc.Narrow = x.reached(), x.narrowRanges()
	vc.Measure = x.measure(f.Measure)
	x.frame.phase = inBody
	x.block(f.Body)
	if !x.dead {
		vc.Result = x.get(f.Result)
	}
	x.frame.phase = inEnsures
	x.clauses(f.Ensures)
	vc.Returned = x.reached()
	x.findPositions()
	x.trackPicks()
	x.instantiate()
}

// input makes the unknown value of a parameter. Arrays passed in are distinct.
func (x *executor) input(param *core.Var) symbolic.Value {
	origin := x.space.Now("", source.Span{})
	if t := param.Type; t.Kind == core.KindArray {
		var xs symbolic.Array
		x.heap, xs = x.space.Allocate(x.heap, t.Elem, x.space.UnknownContents(t, param.Name, origin))
		return xs
	}
	return x.fresh(param.Type, param.Name, origin)
}

func (x *executor) newFrame(f *core.Func) *frame {
	x.followed += len(f.Vars) / 8
	return &frame{fn: f, layout: x.layoutOf(f), vars: make([]symbolic.Value, len(f.Vars))}
}

func (x *executor) run(code []core.Stmt) {
	x.guard.Enter()
	defer x.guard.Leave()
	for _, s := range code {
		if x.dead {
			return
		}
		x.space.Spend()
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
		id := x.space.Fresh(s.Dst.Type, s.Func.Name, x.space.Now("", s.Span)).(*symbolic.Closure).ID
		x.set(s.Dst, &symbolic.Closure{ID: id, Func: s.Func, Captures: x.values(s.Captures)})
	case *core.Apply:
		x.set(s.Dst, x.apply(s))
	case *core.Fact:
		x.quietly(func() { x.assumeValue(s.Expr) })
	case *core.Check:
		x.check(x.term(s.Cond), s.Site)
	case *core.Overflow:
		x.mustFit(x.b.Not(x.term(s.Cond)), s.Span)
	case *core.If:
		x.branch(x.term(s.Cond), func() { x.run(s.Then) }, func() { x.run(s.Else) })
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
		x.mayFail(x.placeOf(s.Site), x.space.Now(schedulingGap, s.Site.Span))
		x.run(s.Body)
	case *core.Spawn:
		// The task runs later, or never, so the spawner learns nothing from it.
		x.aside(x.space.Flag("spawned", x.space.Now("", s.Call.Span)), func() { x.call(s.Call) })
	default:
		panic(fmt.Sprintf("vcgen: unknown statement %T", s))
	}
}

func (x *executor) get(operand core.Operand) symbolic.Value {
	v, ok := operand.(*core.Var)
	if !ok {
		return x.space.Constant(operand.TypeOf(), operand.(core.Const).Value)
	}
	if value := x.frame.vars[v.Index]; value != nil {
		return value
	}
	// Only a unit result, or code that no run reaches, reads what was never assigned.
	return x.space.Fresh(v.Type, v.Name, x.space.Now("", source.Span{}))
}

func (x *executor) term(operand core.Operand) *logic.Term { return x.get(operand).(*logic.Term) }

func (x *executor) values(operands []core.Operand) []symbolic.Value {
	values := make([]symbolic.Value, len(operands))
	for i, operand := range operands {
		values[i] = x.get(operand)
	}
	return values
}

func (x *executor) set(v *core.Var, value symbolic.Value) {
	if !x.dead {
		x.frame.set(v, value)
	}
}

// label lets explanations call a merged integer by its variable's name.
func (x *executor) label(v *core.Var, value symbolic.Value) {
	if t, ok := value.(*logic.Term); ok && t.Op == logic.OpIte && v.Name != "" && x.frame.parent == nil {
		x.b.Label(t, logic.Label{Name: v.Name})
	}
}

// labelCall lets explanations call a callee's merged result by the call.
func (x *executor) labelCall(f *core.Func, args []symbolic.Value, result symbolic.Value) {
	t, ok := result.(*logic.Term)
	if !ok || t.Op != logic.OpIte || f.Name == "" || f.Role == core.RoleLibrary {
		return
	}
	label := logic.Label{Name: f.Name, Call: true, Args: make([]*logic.Term, len(args))}
	for i, arg := range args {
		label.Args[i], _ = arg.(*logic.Term)
		if sum, isSum := arg.(*symbolic.Sum); isSum && sum.ID.Op == logic.OpApp {
			label.Args[i] = sum.ID
		}
	}
	x.b.Label(t, label)
}

// eval runs e. The value is nil if no run gets through it.
func (x *executor) eval(e core.Expr) symbolic.Value {
	if x.run(e.Code); x.dead {
		return nil
	}
	return x.get(e.Value)
}

func (x *executor) clauses(clauses []*core.Clause) {
	for _, clause := range clauses {
		if holds := x.eval(clause.Expr); !x.dead {
			x.check(holds.(*logic.Term), clause.Site)
		}
	}
}

// measure is the value of a written measure. That code is never run, so nothing
// is learnt from getting through it.
func (x *executor) measure(m *core.Measure) *logic.Term {
	if m == nil || x.dead {
		return nil
	}
	var value *logic.Term
	x.onTheSide(&Group{}, func() {
		x.aside(x.b.Bool(true), func() { value, _ = x.eval(m.Parts[0]).(*logic.Term) })
	})
	return value
}

// spanOf is where to point for code at the given span, which is zero in library code.
func (x *executor) spanOf(at source.Span) source.Span {
	if at.IsZero() {
		return x.frame.span
	}
	return at
}
