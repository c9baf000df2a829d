package ingle

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// loopLabels are the blocks that break and continue leave.
type loopLabels struct {
	done, next        *core.Block
	breaks, continues bool
	owners            int // how many there were outside the loop
}

func (f *body) jump(s *jumpStmt) {
	switch {
	case f.loop == nil && f.inHint:
		f.refuseInHint(s.at, s.text)
	case f.loop == nil:
		f.errorf(source.CodeMisplaced, s.at, "`%s` must stand inside a loop", s.text)
	case s.text == "break":
		f.loop.breaks = true
		f.dropSince(f.loop.owners)
		f.b.Exit(f.loop.done)
	default:
		f.loop.continues = true
		f.dropSince(f.loop.owners)
		f.b.Exit(f.loop.next)
	}
}

func (f *body) loopStmt(s *loopStmt) (endless bool) {
	f.scoped(nil, func() {
		switch {
		case s.from == nil:
			f.b.Loop(s.at, func(loop *core.Loop, done *core.Block) {
				f.loopClauses(s, loop)
				endless = !f.loopBody(s, done)
			})
		case s.to != nil:
			f.rangeLoop(s)
		default:
			f.arrayLoop(s)
		}
	})
	return endless
}

func (f *body) loopClauses(s *loopStmt, loop *core.Loop) {
	loop.Invariants, loop.Measure = f.conditions(s.clauses, "invariant"), f.measure(s.clauses)
}

// loopBody lowers one pass, and reports whether it can break.
func (f *body) loopBody(s *loopStmt, done *core.Block) (breaks bool) {
	outer, labels := f.loop, &loopLabels{done: done, next: &core.Block{}, owners: len(f.owners)}
	f.loop = labels
	labels.next.Body = f.b.Code(func() { f.block(s.body) })
	f.loop = outer
	if labels.continues {
		f.b.Emit(labels.next)
	} else {
		f.emitAll(labels.next.Body)
	}
	return labels.breaks
}

// bound lowers the end of a range, and reports whether the range includes it.
func (f *body) bound(e expr) (end val, inclusive bool) {
	if last, inclusive := e.(*inclusiveEnd); inclusive {
		return f.expect(last.value, tInt), true
	}
	return f.expect(e, tInt), false
}

// successor is the position after i, which stays put rather than overflow.
func (f *body) successor(i core.Operand) core.Operand {
	if k, constant := i.(core.Const); constant {
		return integer(min(k.Value.N, math.MaxInt64-1) + 1)
	}
	return f.b.Op(core.OpAdd, core.I64, nowhere, library.Min(f.b, i, integer(math.MaxInt64-1)), integer(1))
}

func (f *body) rangeLoop(s *loopStmt) {
	counter := f.b.Func.NewVar(s.item.text, core.I64)
	f.b.Move(counter, f.expect(s.from, tInt).op, s.at)
	end, inclusive := f.bound(s.to)
	if end.place != nil && end.place.parent == nil && end.place.root.mutable() {
		end.op = f.b.Copy(end.op)
	}
	if s.index != nil {
		f.errorf(source.CodeType, s.index.at, "a range gives one value at a time").Hint = "write `for " + s.index.text + " in a..b`"
		f.declare(*s.index, tBad, counter, fromLoop, s.body.at)
	}
	f.declare(*s.item, tInt, counter, fromLoop, s.body.at)
	pass := func(loop *core.Loop, done *core.Block) {
		f.loopClauses(s, loop)
		f.loopBody(s, done)
	}
	if !inclusive {
		f.b.Count(counter, end.op, s.at, pass)
		return
	}
	f.b.Loop(s.at, func(loop *core.Loop, done *core.Block) {
		f.b.ExitUnless(f.b.Op(core.OpLe, core.Bool, s.at, counter, end.op), done, s.at)
		pass(loop, done)
		// No int follows the largest, so a range that ends there stops without a step.
		f.b.ExitUnless(f.test(core.OpLt, counter, integer(math.MaxInt64)), done, nowhere)
		f.b.Emit(&core.Assign{Dst: counter, Op: core.OpAdd, Args: []core.Operand{counter, integer(1)}})
	})
}

func (f *body) arrayLoop(s *loopStmt) {
	array, elem := f.sequence(f.value(s.from, tUnknown)), tBad
	if array.typ.isSequence() {
		elem = array.typ.elem()
	} else if array.typ != tBad {
		f.errorf(source.CodeType, array.at, "`for` can't run over `%s`", array.typ).Hint = iterationHints[array.typ.kind]
	}
	counter, item := f.b.Copy(core.IntConst(core.I64, 0)), f.b.Func.NewVar(s.item.text, f.coreOf(elem))
	if s.index != nil {
		counter.Name = s.index.text
		f.declare(*s.index, tInt, counter, fromLoop, s.body.at)
	}
	// How to read an element is known only after the body, so the code ahead of the loop waits too.
	var ahead []core.Stmt
	length, before := f.b.Op(core.OpLen, core.I64, nowhere, array.op), array.version()
	code := f.b.Code(func() {
		f.b.Count(counter, length, s.at, func(loop *core.Loop, done *core.Block) {
			f.loopClauses(s, loop)
			f.declare(*s.item, elem, item, fromLoop, s.body.at)
			pass := f.b.Code(func() { f.loopBody(s, done) })
			if elem != tBad {
				var element func() core.Operand
				ahead = f.b.Code(func() { element = f.elementReader(array, before, counter) })
				f.b.Move(item, element(), s.item.at)
			}
			f.emitAll(pass)
		})
	})
	f.emitAll(ahead)
	f.emitAll(code)
}

var iterationHints = map[kind]string{
	kindString: "run over its `.chars()` or `.bytes()`",
	kindInt:    "write a range: `for i in 0..n`",
}

// elementReader emits what a loop over array needs ahead of it, and returns how
// each pass reads its element. A body that changes the array in place sees its
// changes, and can run off a shortened end; one that replaces it keeps the old one.
func (f *body) elementReader(array val, before version, counter *core.Var) func() core.Operand {
	replaces := func(target *place) bool {
		unsure, possible := overlap(target, array.place)
		return possible && len(unsure) == 0 && len(target.path()) <= len(array.place.path())
	}
	switch {
	case array.version() == before:
	case slices.ContainsFunc(array.place.root.assigned[before.assignments:], replaces):
		array.op = f.b.Copy(array.op)
	default:
		live := f.frozen(array.place)
		return func() core.Operand { return f.index(f.load(live), counter, array.at) }
	}
	return func() core.Operand { return f.b.Index(array.op, counter, "", nowhere) }
}
