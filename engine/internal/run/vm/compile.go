package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A compiler makes the bytecode of one function. This file has its control flow.
type compiler struct {
	*function
	*ownership
	mode      mode
	nextSpare int32
	scratch   int32
	outgoing  int32

	at        origin
	labels    []int32 // the instruction that each stands before
	exits     map[*core.Block]exit
	nurseries int32
	// fused holds the tests that are compiled as part of the branch that follows them.
	fused map[*core.Var]*core.Assign
	// bare is whether a return has nothing to do but hand over the result.
	bare       bool
	watched    watch
	entrySlots []slot // see keepEntry
	entryUnset int32
	guard      stack.Guard
}

type label int32

// An exit is the end of an open block.
type exit struct {
	label     label
	nurseries int32
}

func compile(f *core.Func, mode mode) *function {
	if f.Broken != "" {
		panic("vm: " + f.Name + " is broken: " + f.Broken)
	}
	if f.Role == core.RoleLibrary {
		mode &^= tracing | inspecting
	}
	s := surveyOf(f)
	l := layOut(s, mode)
	c := &compiler{
		function: &function{
			source: f, index: int32(f.Index), slots: l.slots, state: l.state, size: int(l.outgoing) + s.widestCall,
			ghosts: map[*core.Var]int32{}, takesReferences: takesReferences(f),
		},
		ownership: analyseOwnership(s, mode),
		mode:      mode, nextSpare: l.spare, scratch: l.scratch, outgoing: l.outgoing,
		exits: map[*core.Block]exit{}, fused: map[*core.Var]*core.Assign{},
	}
	usual := len(f.Vars) * 3 / 2
	c.code, c.origins = make([]instr, 0, usual), make([]origin, 0, usual)
	c.labels = make([]int32, 0, len(f.Vars))
	c.bare = len(f.Ensures) == 0 && !c.tracing() && !slices.ContainsFunc(f.Params, c.copiedBack)
	c.prologue()
	ms := c.startMeasure(f.Measure, false)
	c.keepEntry()
	c.clauses(f.Requires, requiresHint)
	c.bodyAt = c.here()
	c.checkMeasure(ms)
	for _, param := range f.Params {
		if c.inspecting() && c.writes[param.Index] > 0 {
			c.at.scope = &scope{param, c.at.scope}
		}
	}
	c.stmt(f.Body)
	c.at.scope = nil
	c.returnAt = c.here()
	c.clauses(f.Ensures, ensuresHint)
	c.epilogue()
	c.link()
	if c.entrySlots != nil {
		onEntry := *c.function
		onEntry.slots, c.onEntry = c.entrySlots, &onEntry
	}
	return c.function
}

// link resolves the jumps, and shortens the ways into and out of a call.
func (c *compiler) link() {
	for i := len(c.code) - 1; i >= 0; i-- {
		in := &c.code[i]
		if in.op.jumps() {
			in.c = c.labels[in.c]
		}
		switch next := c.code[min(i+1, len(c.code)-1)]; {
		case in.op == opJump && c.code[in.c].op == opReturn:
			*in = c.code[in.c]
		case in.op == opMove && next.op == opReturn && next.a == in.a && c.bare: // else it may be a parameter that is copied back
			*in = instr{op: opReturn, a: in.b}
		default:
			in.op = in.fused(next)
		}
	}
}

// spare gives the first of count registers that no variable has.
func (c *compiler) spare(count int) int32 {
	c.nextSpare += int32(count)
	return c.nextSpare - int32(count)
}

func (c *compiler) copiedBack(param *core.Var) bool { return param.InOut && c.shadowed(param) }

func (c *compiler) prologue() {
	c.at.span = c.source.NameSpan
	if c.at.span.IsZero() {
		c.at.span = c.source.Span
	}
	c.watchConditions()
	c.probe(probe{kind: StepCall})
	for i, param := range c.source.Params {
		if c.shadowed(param) {
			c.copy(c.reg(param), int32(i), c.class(param))
			c.share(param)
		}
	}
}

func (c *compiler) epilogue() {
	c.probe(probe{kind: StepReturn})
	for i, param := range c.source.Params {
		if c.copiedBack(param) {
			c.copy(int32(i), c.reg(param), c.class(param))
		}
	}
	c.leave(c.source.Result)
}

// leave returns x.
func (c *compiler) leave(x core.Operand) {
	switch c.class(x) {
	case classUnit:
		c.emit(opReturn, 0, 0, 0)
	case classScalar:
		c.emit(opReturn, c.operand(x, 0), 0, 0)
	default:
		c.emit(opReturnValue, c.operand(x, 0), 0, 0)
	}
}

func (c *compiler) emit(op opcode, x, y, z int32) {
	c.code = append(c.code, instr{op, x, y, z})
	c.origins = append(c.origins, c.at)
}

// from notes what the next instructions come from.
func (c *compiler) from(s core.Stmt, span source.Span) {
	c.at.stmt = s
	if !span.IsZero() {
		c.at.span = span
	}
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) newLabel() label {
	c.labels = append(c.labels, 0)
	return label(len(c.labels) - 1)
}

func (c *compiler) place(l label) { c.labels[l] = c.here() }

func (c *compiler) jump(op opcode, to label) { c.emit(op, 0, 0, int32(to)) }

// list compiles code. If next isn't nil, it is a condition that a branch tests straight after.
func (c *compiler) list(code []core.Stmt, next core.Operand) {
	outer := c.at.scope
	c.unscoped(code, next)
	c.at.scope = outer
}

// unscoped is list, but what the code declares stays in scope after it.
func (c *compiler) unscoped(code []core.Stmt, next core.Operand) {
	c.guard.Enter()
	c.fuse(code, next)
	for i := 0; i < len(code); i++ {
		c.before(code[i])
		if move, ok := c.returnOf(code[i:]); ok {
			c.from(move, move.Span)
			c.shareKept(move)
			c.leave(move.Args[0])
			i++
		} else if test, ok := code[i].(*core.Assign); !ok || c.fused[test.Dst] != test {
			c.stmt(code[i])
			c.after(code[i])
		}
	}
	c.guard.Leave()
}

// before and after emit what ghosts and the modes add around a statement.
func (c *compiler) before(s core.Stmt) {
	switch s := s.(type) {
	case *core.Use, *core.Loop, *core.Fact:
		return
	case *core.Quantify:
		c.guardGhosts([]core.Operand{s.Lo, s.Hi}, []*core.Var{s.Dst})
	default:
		if c.hasGhosts {
			c.guardGhosts(core.Reads(s), core.Writes(s))
		}
	}
	if c.covering() {
		c.cover(s)
	}
	if c.demanding() {
		c.demandOperands(s)
	}
}

func (c *compiler) after(s core.Stmt) {
	if c.inspecting() {
		c.declare(s)
	}
	if c.demanding() {
		c.clearMark(s)
	}
}

// returnOf matches `result = x; exit`, when that can be a return of x.
func (c *compiler) returnOf(code []core.Stmt) (*core.Assign, bool) {
	move, ok := code[0].(*core.Assign)
	if !ok || move.Op != core.OpMove || move.Dst != c.source.Result || len(code) < 2 {
		return nil, false
	}
	exit, ok := code[1].(*core.Exit)
	return move, ok && c.returnsAtOnce(exit)
}

func (c *compiler) returnsAtOnce(s *core.Exit) bool {
	return c.bare && s.From == c.source.Body && c.nurseries == 0
}

func (c *compiler) stmt(s core.Stmt) {
	switch s := s.(type) {
	case *core.If:
		c.branch(s)
	case *core.Block:
		end := c.newLabel()
		c.exits[s] = exit{end, c.nurseries}
		c.list(s.Body, nil)
		c.place(end)
	case *core.Exit:
		c.exit(s)
	case *core.Loop:
		c.loop(s)
	case *core.Quantify:
		c.quantify(s)
	case *core.Check:
		c.check(s)
	case *core.Overflow:
		c.from(s, s.Span)
		c.stopUnless(s.Cond, false, opOverflow)
	case *core.Fact:
		if c.mode&checkingFacts != 0 {
			c.list(s.Code, s.Value)
			c.stopUnless(s.Value, true, opFalseFact)
		}
	case *core.Nursery:
		c.nursery(s)
	case *core.Hint:
		c.hintStmt(s)
	case *core.Old:
		c.old(s)
	case *core.Use:
	default:
		c.simple(s)
	}
}

func (c *compiler) clauses(clauses []*core.Clause, role int32) {
	for _, clause := range clauses {
		c.from(nil, clause.Site.Span)
		if clause.Hint || c.readsGhost(clause.Expr) {
			c.hint(role, nil, func() { c.clause(clause) })
		} else {
			c.clause(clause)
		}
	}
}

func (c *compiler) clause(clause *core.Clause) {
	check := &core.Check{Cond: clause.Value, Site: clause.Site}
	c.list(clause.Code, clause.Value)
	c.before(check)
	c.check(check)
}

func (c *compiler) check(s *core.Check) {
	before := c.at.span
	c.from(s, s.Site.Span)
	c.probe(probe{kind: StepClause})
	c.stopUnless(s.Cond, true, opFail)
	c.inspect(opHeld, 0)
	c.at.span = before
}

func (c *compiler) stopUnless(cond core.Operand, want bool, stop opcode) {
	fine := c.newLabel()
	c.jumpIf(cond, want, fine)
	c.emit(stop, 0, 0, 0)
	c.place(fine)
}

func (c *compiler) branch(s *core.If) {
	c.from(s, s.Span)
	if !s.Span.IsZero() {
		c.probeBranch(s)
	}
	first, second, when := s.Then, s.Else, true
	if _, jumps := c.onlyJumps(second); jumps || len(first) == 0 {
		first, second, when = second, first, false
	}
	if to, jumps := c.onlyJumps(first); jumps {
		c.jumpIf(s.Cond, when, to)
		c.list(second, nil)
		return
	}
	other, end := c.newLabel(), c.newLabel()
	c.jumpIf(s.Cond, !when, other)
	c.list(first, nil)
	if len(second) > 0 {
		c.jump(opJump, end)
	}
	c.place(other)
	c.list(second, nil)
	c.place(end)
}

// onlyJumps matches code that does nothing but leave a block.
func (c *compiler) onlyJumps(code []core.Stmt) (label, bool) {
	if len(code) == 1 && !c.tracing() {
		if s, ok := code[0].(*core.Exit); ok {
			return c.exits[s.From].label, c.exits[s.From].nurseries == c.nurseries
		}
	}
	return 0, false
}

func (c *compiler) exit(s *core.Exit) {
	if c.returnsAtOnce(s) {
		c.leave(c.source.Result)
		return
	}
	to := c.exits[s.From]
	if left := c.nurseries - to.nurseries; left > 0 {
		c.emit(opDrop, left, 0, 0)
	}
	c.jump(opJump, to.label)
}

func (c *compiler) loop(s *core.Loop) {
	top, outer := c.newLabel(), c.at.passes
	ms := c.startMeasure(s.Measure, true)
	if c.inspecting() {
		c.at.passes = c.spare(1)
		c.emit(opConst, c.at.passes, 0, 0)
	}
	c.place(top)
	c.clauses(s.Invariants, plainHint)
	c.checkMeasure(ms)
	c.from(s, s.Span)
	if !s.Span.IsZero() {
		c.probe(probe{kind: StepTurn})
	}
	c.list(s.Body, nil)
	c.from(s, s.Span)
	if c.inspecting() {
		c.emit(opAddK, c.at.passes, c.at.passes, 1)
	}
	c.jump(opLoop, top)
	c.at.passes = outer
}

func (c *compiler) quantify(s *core.Quantify) {
	top, decided, exhausted, end := c.newLabel(), c.newLabel(), c.newLabel(), c.newLabel()
	counter := c.reg(s.Var)
	c.from(s, s.Span)
	c.move(counter, s.Lo)
	var mark int32
	if c.inspecting() {
		mark = c.spare(1)
	}
	c.inspect(opMark, mark)
	c.place(top)
	c.inspect(opRewind, mark)
	c.probe(probe{kind: stepReaching})
	c.emit(opJumpLe, c.operand(s.Hi, 0), counter, int32(exhausted))
	c.watched.quantifiers++
	c.list(s.Body.Code, s.Body.Value)
	c.watched.quantifiers--
	c.from(s, s.Span)
	c.guardGhosts([]core.Operand{s.Body.Value}, nil)
	c.demandOperand(opNeed, s.Body.Value)
	c.jumpIf(s.Body.Value, s.Exists, decided)
	c.emit(opAddK, counter, counter, 1)
	c.jump(opLoop, top)
	c.place(decided)
	c.inspect(opWitness, mark)
	c.emit(opConst, c.reg(s.Dst), int32(truth(s.Exists)), 0)
	c.jump(opJump, end)
	c.place(exhausted)
	c.emit(opConst, c.reg(s.Dst), int32(truth(!s.Exists)), 0)
	c.place(end)
	c.probe(probe{kind: stepQuantified})
	c.probeAssigned(s.Dst)
}

func (c *compiler) nursery(s *core.Nursery) {
	c.from(s, s.Site.Span)
	c.emit(opOpen, 0, 0, 0)
	c.nurseries++
	c.list(s.Body, nil)
	c.nurseries--
	c.from(s, s.Site.Span)
	c.emit(opJoin, 0, 0, 0)
}
