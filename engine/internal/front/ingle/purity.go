package ingle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Ingle's signatures say nothing of effects, so they are found in the lowered
// program. A function has effects if it performs one, or calls or makes a value
// of a function that has them. What that misses is a function value handed to a
// clause from outside. It is suspect if any function value of its type, in the
// file or its imports, has effects.

// pureCode is lowered code that must have no effects, such as a clause.
type pureCode struct {
	in   *module
	of   *core.Func
	what string // as messages name it
	code []core.Stmt
}

// pure lowers an expression that may change nothing and have no effects. keyword is what asks for that.
func (f *body) pure(keyword string, lower func() core.Operand) core.Expr {
	outer := f.clause
	f.clause = cmp.Or(outer, keyword)
	e := f.b.Expr(lower)
	if f.clause = outer; outer == "" {
		f.notePure("`"+keyword+"`", e.Code)
	}
	return e
}

func (f *body) notePure(what string, code []core.Stmt) {
	if !f.dry {
		f.pureCode = append(f.pureCode, pureCode{f.module, f.b.Func, what, code})
	}
}

type purity struct {
	users       map[*core.Func][]*core.Func
	effectful   map[*core.Func]bool
	callsValues map[*core.Func]bool
	closures    map[*source.File][]*core.MakeClosure // of the files, if any has effects
	in          *module                              // whose clauses are being looked at
	suspect     map[*core.Type]bool                  // function types; the front end makes one for each
	holds       map[*core.Type]bool                  // a cache for holdsSuspect
}

// checkPurity breaks each function with a clause that has effects, and each
// refinement that needs itself. It reports whether there was none.
func (c *compiler) checkPurity(program *core.Program) bool {
	if len(c.pureCode) == 0 {
		return true
	}
	standIns := slices.Collect(maps.Values(c.standIns))
	p, errors := analyse(program, standIns), c.diags.Len()
	slices.SortStableFunc(c.pureCode, func(a, b pureCode) int { return a.in.file.Base - b.in.file.Base })
	for _, pure := range c.pureCode {
		if pure.of.Broken != "" {
			continue
		}
		if at, how := p.firstEffect(pure); how != "" {
			x := pure.in.newContext(at)
			x.errorf(source.CodeContract, at, "%s must have no effects, but this %s", pure.what, how).
				Hint = "a specification can't print, read input, draw a random number, call C or use a channel; do that in the body and `assert` there"
			pure.of.Broken = x.broken
		}
	}
	var direct []*core.Func
	for _, t := range c.refinements {
		direct = append(direct, p.users[t.refinement]...)
	}
	constructors := p.withUsers(direct)
	for _, t := range c.refinements {
		if t.refinement.Broken == "" && reachesItself(t.refinement, constructors) {
			x := t.module.newContext(t.syntax.name.at)
			x.errorf(source.CodeContract, t.syntax.where.expr.span(), "the `where` of `%s` makes a `%s`, so checking it would never end", t.name, t.name).
				Hint = "write the condition about `self`, which has the base type"
			t.refinement.Broken = x.broken
		}
	}
	pureAtEveryType := len(standIns) == 0 || c.checkAbstractPurity(analyse(program, nil))
	return pureAtEveryType && c.diags.Len() == errors
}

// checkAbstractPurity breaks each generic function with a clause that has effects
// at some struct. That is no error, since the file may never use it at that struct.
func (c *compiler) checkAbstractPurity(p *purity) (none bool) {
	none = true
	for _, pure := range c.pureCode {
		if at, how := p.firstEffect(pure); how != "" && pure.of.Broken == "" {
			none, pure.of.Broken = false, fmt.Sprintf("%s has effects for one of the structs that meet its bounds (line %d); each use is checked with its caller",
				pure.what, pure.in.file.Line(at.Start))
		}
	}
	return none
}

// analyse finds the effects in a program, taking the skipped functions to have none.
func analyse(program *core.Program, skipped []*core.Func) *purity {
	p := &purity{users: map[*core.Func][]*core.Func{}, closures: map[*source.File][]*core.MakeClosure{}}
	var effectful, callsValues []*core.Func
	var closures []*core.MakeClosure
	for _, f := range program.Funcs {
		if f.Broken != "" || slices.Contains(skipped, f) {
			continue
		}
		f.Walk(func(s core.Stmt) {
			if g := referenceOf(s); g != nil {
				p.users[g] = append(p.users[g], f)
			}
			switch s := s.(type) {
			case *core.Effect, *core.Nursery:
				effectful = append(effectful, f)
			case *core.MakeClosure:
				closures = append(closures, s)
			case *core.Call:
				if s.Closure != nil {
					callsValues = append(callsValues, f)
				}
			}
		})
	}
	p.effectful, p.callsValues = p.withUsers(effectful), p.withUsers(callsValues)
	if slices.ContainsFunc(closures, func(s *core.MakeClosure) bool { return p.effectful[s.Func] }) {
		for _, s := range closures {
			file := program.Files.File(s.Span.Start)
			p.closures[file] = append(p.closures[file], s)
		}
	}
	return p
}

func referenceOf(s core.Stmt) *core.Func {
	switch s := s.(type) {
	case *core.Call:
		return s.Func
	case *core.MakeClosure:
		return s.Func
	}
	return nil
}

// withUsers is the set of the given functions and all that lead to them.
func (p *purity) withUsers(queue []*core.Func) map[*core.Func]bool {
	set := map[*core.Func]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !set[f] {
			set[f], queue = true, append(queue, p.users[f]...)
		}
	}
	return set
}

func (p *purity) findSuspects(in *module) {
	p.in, p.suspect = in, map[*core.Type]bool{}
	var closures []*core.MakeClosure
	if len(p.closures) > 0 {
		for _, m := range in.reachable() {
			closures = append(closures, p.closures[m.file]...)
		}
	}
	for known := -1; known < len(p.suspect); {
		known, p.holds = len(p.suspect), map[*core.Type]bool{}
		for _, s := range closures {
			if p.effectful[s.Func] || slices.ContainsFunc(s.Captures, p.holdsSuspect) {
				p.suspect[s.Dst.Type] = true
			}
		}
	}
}

func (p *purity) holdsSuspect(x core.Operand) bool {
	t := x.TypeOf()
	if _, known := p.holds[t]; !known {
		p.holds[t] = len(p.suspect) > 0 && t.Contains(func(part *core.Type) bool { return p.suspect[part] })
	}
	return p.holds[t]
}

// firstEffect finds where a clause may have an effect, and says how; "" if it has none.
func (p *purity) firstEffect(pure pureCode) (at source.Span, how string) {
	if p.in != pure.in {
		p.findSuspects(pure.in)
	}
	own, givenSuspect := map[core.Operand]bool{}, false
	core.Walk(pure.code, func(s core.Stmt) {
		for _, x := range core.Reads(s) {
			_, isVar := x.(*core.Var)
			givenSuspect = givenSuspect || isVar && !own[x] && p.holdsSuspect(x)
		}
		for _, v := range core.Writes(s) {
			own[v] = true
		}
		if how == "" {
			at, how = p.effectOf(s, givenSuspect)
		}
	})
	return at, how
}

func (p *purity) effectOf(s core.Stmt, givenSuspect bool) (at source.Span, how string) {
	switch s := s.(type) {
	case *core.Effect:
		return s.Span, "call has one"
	case *core.Nursery:
		return s.Site.Span, "runs tasks"
	case *core.Use:
		if p.effectful[s.Func] {
			return s.Span, "names `" + s.Func.Name + "`, which has some"
		}
	case *core.MakeClosure:
		if p.effectful[s.Func] {
			return s.Span, "function has some"
		}
	case *core.Call:
		if p.effectful[s.Func] {
			return s.Span, "calls `" + s.Func.Name + "`, which has some"
		}
		if givenSuspect && (s.Closure != nil || p.callsValues[s.Func]) {
			return s.Span, "calls a function value, and one of that type in this file has some"
		}
	}
	return at, ""
}

// reachesItself follows references from f, through the given functions alone.
func reachesItself(f *core.Func, through map[*core.Func]bool) bool {
	seen := map[*core.Func]bool{}
	for queue := f.References(); len(queue) > 0 && !seen[f]; queue = queue[1:] {
		if g := queue[0]; through[g] && !seen[g] {
			if seen[g] = true; g.Broken == "" {
				queue = append(queue, g.References()...)
			}
		}
	}
	return seen[f]
}
