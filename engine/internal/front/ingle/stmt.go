package ingle

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// The functions that lower statements report whether every path through them
// leaves by return, break, continue or panic. As in Ingle's own compiler, that goes by
// their form alone: `if true` and `exit` count for nothing.

// statements lowers a block in the present scope.
func (f *body) statements(code *block) (leaves bool) {
	f.guard.Enter()
	outer, owners := f.within, len(f.owners)
	for _, s := range code.stmts {
		f.workAt(s.span())
		before := len(f.owners)
		f.within = code.at
		leaves = f.stmt(s) || leaves
		f.dropTemporaries(before)
	}
	f.dropSince(owners)
	f.within, f.owners = outer, f.owners[:owners]
	f.guard.Leave()
	return leaves
}

func (f *body) block(code *block) (leaves bool) {
	f.scoped(nil, func() { leaves = f.statements(code) })
	return leaves
}

func (f *body) stmt(s stmt) (leaves bool) {
	switch s := s.(type) {
	case *block:
		return f.block(s)
	case *ifStmt:
		return f.ifStmt(s)
	case *matchStmt:
		return f.matchStmt(s)
	case *loopStmt:
		return f.loopStmt(s)
	case *nurseryStmt:
		return f.nursery(s)
	case *returnStmt:
		f.returnStmt(s)
		return true
	case *jumpStmt:
		f.jump(s)
		return true
	case *ghostStmt:
		f.ghostStmt(s)
	case *useStmt:
		if use := f.use(s.clause); use != nil {
			f.b.Emit(use)
		}
	case *letStmt:
		f.let(s)
	case *assignStmt:
		f.assign(s)
	case *callStmt:
		if s.spawned && f.nurseries == 0 {
			f.errorf(source.CodeMisplaced, s.at, "`spawn` must stand inside a `nursery`").Hint = "wrap it: `nursery { spawn ... }`"
		}
		return f.chain(s.call, call{want: tUnknown, spawned: s.spawned, unused: true}).diverges
	}
	return false
}

func (f *body) let(s *letStmt) {
	var v val
	switch discarded, isChain := s.value.(*chain); {
	case s.typ != nil:
		declared := f.resolveType(s.typ)
		v = f.expect(s.value, declared)
		v.typ = declared
	case s.name.text == "_" && isChain:
		v = f.chain(discarded, call{want: tUnknown, unused: true})
	case s.name.text == "_":
		v = f.expr(s.value, tUnknown)
	default:
		v = f.value(s.value, tUnknown)
	}
	if s.name.text == "_" {
		return
	}
	variable, from := f.b.Func.NewVar(s.name.text, f.coreOf(v.typ)), fromLet
	variable.Ghost = f.inHint
	if s.mutable {
		from = fromVar
	}
	f.b.Move(variable, v.op, s.at)
	owned := f.consume(v)
	if l := f.declare(s.name, v.typ, variable, from, f.within); owned {
		f.own(l)
	}
}

// assign lowers `p = e`, and `p += e` as `p = p + e`.
func (f *body) assign(s *assignStmt) {
	target := f.target(s.target)
	if target == nil {
		f.expr(s.value, tBad)
		return
	}
	value := s.value
	if s.op.text != "=" {
		op := ident{s.op.node, strings.TrimSuffix(s.op.text, "=")}
		value = &binaryExpr{s.node, []expr{s.target, s.value}, []ident{op}}
	}
	v := f.expect(value, target.typ)
	target.root.assigned = append(target.root.assigned, target)
	if l := target.root; target.parent == nil && l.detached != nil {
		f.shareWrites(l)
		f.b.Move(l.detached, core.True, nowhere)
	}
	f.consume(v)
	f.replace(target, func() { f.store(target, v.op, s.at) })
}

func (f *body) returnStmt(s *returnStmt) {
	switch {
	case f.inHint:
		f.refuseInHint(s.at, "return")
		return
	case s.value == nil && f.returns == tUnknown:
		f.returns = tUnit
	case s.value == nil:
		if f.returns != tUnit && f.returns != tBad {
			f.errorf(source.CodeType, s.at, "this `return` needs a value of type `%s`", f.returns).Hint = "put the value on the same line as `return`"
		}
	case f.returns == tUnit:
		if v := f.expr(s.value, tUnknown); v.typ != tUnit && v.typ != tBad {
			f.errorf(source.CodeType, v.at, "this returns `%s` from a function that returns nothing", v.typ).
				Hint = "add `-> " + v.typ.String() + "` to its signature"
		}
	default:
		v := f.coerce(f.expr(s.value, f.returns), f.returns)
		if f.returns.partial {
			f.returns = v.typ
		}
		f.b.Move(f.b.Func.Result, v.op, s.at)
		f.consume(v)
	}
	f.dropSince(0)
	f.b.Exit(f.exit)
}

func (f *body) ifStmt(s *ifStmt) (leaves bool) {
	leaves = s.otherwise != nil
	branch := func(code *block) {
		if code != nil && !f.block(code) {
			leaves = false
		}
	}
	if first := s.arms[0]; len(s.arms) == 1 {
		f.b.If(f.expect(first.cond, tBool).op, first.cond.span(), func() { branch(first.body) }, func() { branch(s.otherwise) })
		return leaves
	}
	f.b.Block(func(done *core.Block) {
		for _, arm := range s.arms {
			f.b.If(f.expect(arm.cond, tBool).op, arm.cond.span(), func() {
				if !f.block(arm.body) {
					leaves = false
					f.b.Exit(done)
				}
			}, nil)
		}
		branch(s.otherwise)
	})
	return leaves
}

func (f *body) nursery(s *nurseryStmt) (leaves bool) {
	f.nurseries++
	code := f.b.Code(func() { leaves = f.block(s.body) })
	f.nurseries--
	f.b.Emit(&core.Nursery{Body: code, Site: fault(s.at, "", "")})
	return leaves
}
