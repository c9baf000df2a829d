package ingle

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A specMode says which rules hold for the code being lowered.
type specMode struct {
	clause string // the keyword of what may change nothing at all, or ""
	spec   bool   // in a specification, which may name ghosts and compare any data
	marked bool   // in a specification comment
	inHint bool   // in a marked statement among real ones, which may change only ghosts
	inOld  bool
}

// specification runs lower as one, and reports whether it is a hint: it is
// marked, or it names a ghost and so would be lost with the comments too.
func (f *body) specification(marked bool, lower func()) (hint bool) {
	outer, ghostUses := f.specMode, f.ghostUses
	f.spec, f.marked = true, f.marked || marked
	lower()
	hint = f.marked || f.ghostUses != ghostUses
	f.specMode = outer
	return hint
}

func (f *body) useGhost(what string, name ident) {
	if f.ghostUses++; !f.spec {
		f.errorf(source.CodeContract, name.at, "`%s` is a %s, which only specifications can use", name.text, what).
			Hint = "Ingle's own compiler doesn't see it; declare it outside `//@` comments if the program needs it"
	}
}

func (f *body) preconditions(d *funcDecl, params []*local) {
	lowered := f.b.Func
	for _, l := range params {
		lowered.Requires = append(lowered.Requires, f.invariantsOf(l.name, l.typ, l.passed, "requires")...)
	}
	lowered.Requires = append(lowered.Requires, f.conditions(d.clauses, "requires")...)
	lowered.Measure = f.measure(d.clauses)
	lowered.EntryUses = f.uses(d.clauses, false)
}

func (f *body) postconditions(d *funcDecl, params []*local) {
	lowered := f.b.Func
	var implied []*core.Clause
	for _, l := range params {
		if l.passed.InOut {
			implied = append(implied, f.invariantsOf(l.name, l.typ, l.passed, "ensures")...)
		}
	}
	lowered.Ensures = append(implied, f.invariantsOf("result", f.returns, lowered.Result, "ensures")...)
	hasEnsures := slices.ContainsFunc(d.clauses, func(c clause) bool { return c.keyword.text == "ensures" })
	named := slices.IndexFunc(d.params, func(p paramSyntax) bool { return p.name.text == "result" })
	if named >= 0 && hasEnsures {
		f.errorf(source.CodeContract, d.params[named].name.at, "a function with `ensures` can't have a parameter named `result`").Hint = "rename the parameter"
		return
	}
	if f.returns != tUnit && named < 0 {
		params = append(params, &local{name: "result", typ: f.returns, v: lowered.Result})
	}
	f.scoped(params, func() {
		lowered.ExitUses = f.uses(d.clauses, true)
		lowered.Ensures = append(lowered.Ensures, f.conditions(d.clauses, "ensures")...)
	})
}

var clauseCodes = map[string]string{
	"requires": "precondition_failed", "ensures": "postcondition_failed", "invariant": "invariant_failed",
}

// conditions lowers the clauses that open with keyword.
func (f *body) conditions(clauses []clause, keyword string) (lowered []*core.Clause) {
	for _, c := range clauses {
		if c.keyword.text == keyword {
			lowered = append(lowered, f.condition(c, keyword))
		}
	}
	return lowered
}

// condition lowers c as a clause of the given kind.
func (f *body) condition(c clause, kind string) *core.Clause {
	lowered := &core.Clause{Site: &core.Site{Kind: core.SiteKind(kind), Span: c.expr.span(), Keyword: c.keyword.at, Code: clauseCodes[kind]}}
	lowered.Hint = f.specification(c.marked, func() {
		lowered.Expr = f.pure(c.keyword.text, func() core.Operand { return f.expect(c.expr, tBool).op })
	})
	return lowered
}

// measure lowers the `decreases` among the clauses, if there is one.
func (f *body) measure(clauses []clause) (m *core.Measure) {
	for _, c := range clauses {
		if c.keyword.text != "decreases" {
			continue
		}
		if m != nil {
			f.errorf(source.CodeDuplicate, c.keyword.at, "there can be only one `decreases`").Hint = "list the measures in it, the most significant first: `decreases a, b`"
		}
		m = f.b.Measure(c.keyword.at, c.expr.span())
		m.Hint = f.specification(c.marked, func() {
			for _, part := range c.expr.(*tuple).parts {
				m.Parts = append(m.Parts, f.pure("decreases", func() core.Operand { return f.measurePart(part) }))
			}
		})
	}
	return m
}

func (f *body) measurePart(e expr) core.Operand {
	v := f.value(e, tUnknown)
	if !v.typ.underlying().is(kindInt, kindString, kindArray, kindSlice, kindStruct, kindEnum, kindInterface, kindBad) {
		f.errorf(source.CodeType, v.at, "`decreases` takes an integer, or data that gets smaller, not `%s`", v.typ).Hint = "name a count that falls each time, such as `n - i`"
	}
	return v.op
}

func (f *body) uses(clauses []clause, onReturn bool) (uses []*core.Use) {
	for _, c := range clauses {
		if c.keyword.text == "use" && c.onReturn == onReturn {
			if use := f.use(c); use != nil {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// use lowers the call of a lemma, and takes the call itself off the end. It is nil if the code is thrown away.
func (f *body) use(c clause) *core.Use {
	var code []core.Stmt
	f.specification(c.marked, func() {
		code = f.pure("use", func() core.Operand { return f.expr(c.expr, tUnknown).op }).Code
	})
	if f.dry || f.broken != "" {
		return nil
	}
	if last := len(code) - 1; last >= 0 {
		call, ok := code[last].(*core.Call)
		if ok && call.Span == c.expr.span() && call.Func != nil && call.Func.Role != core.RoleLibrary {
			return &core.Use{Code: code[:last], Func: call.Func, Args: call.Args, Span: call.Span}
		}
	}
	f.errorf(source.CodeContract, c.expr.span(), "`use` takes a call of a lemma, and this is none").Hint = "a lemma is a function of your own, with an `ensures`"
	return nil
}

func (f *body) assert(c call) val {
	if !f.plainCall("assert", min(max(len(c.args), 1), 2), c) {
		return bad(c.at)
	}
	keyword := source.Span{Start: c.at.Start, End: c.at.Start + len("assert")}
	site := &core.Site{Kind: core.SiteAssert, Span: c.args[0].value.span(), Keyword: keyword, Code: "assertion_failed"}
	if len(c.args) == 2 {
		if message, plain := c.args[1].value.(*textLit); plain {
			site.Message = message.text
		} else {
			f.errorf(source.CodeType, c.args[1].value.span(), "the message of an `assert` must be a string with no interpolation")
		}
	}
	var code []core.Stmt
	writes := f.writes
	hint := f.specification(false, func() {
		code = f.b.Code(func() { f.b.Check(f.expect(c.args[0].value, tBool).op, site) })
	})
	switch {
	case !hint || f.inHint:
		f.emitAll(code)
	case f.writes != writes:
		f.errorf(source.CodeContract, site.Span, "this `assert` is a specification, so it can't change a variable or return").Hint = "do that in a statement of its own"
	default:
		f.notePure("`assert`", code)
		f.b.Emit(&core.Hint{Body: code})
	}
	return val{op: core.UnitValue, typ: tUnit, at: c.at}
}

func (f *body) ghostStmt(s *ghostStmt) {
	loop := f.loop
	f.specification(true, func() {
		f.inHint, f.loop = true, nil
		code := f.b.Code(func() { f.stmt(s.stmt) })
		f.notePure("a specification comment", code)
		f.b.Emit(&core.Hint{Body: code})
	})
	f.loop = loop
}

func (f *body) refuseInHint(at source.Span, word string) {
	f.errorf(source.CodeContract, at, "`%s` can't stand in a specification comment here, since it would change the run", word)
}
