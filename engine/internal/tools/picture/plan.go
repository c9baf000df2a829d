package picture

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A plan is what is read from one function's code.
type plan struct {
	f *core.Func
	// defs has the statement that assigns a variable, if just one does. A parameter has none.
	defs map[*core.Var]core.Stmt
	// varies has the innermost quantifier whose variable another is computed from.
	varies map[*core.Var]*core.Quantify
	// owners has the clause that a statement is part of, and loops the innermost loop around a statement or an invariant's site.
	owners      map[core.Stmt]*clause
	clauses     map[*core.Site]*clause
	loops       map[any]*core.Loop
	assigned    map[*core.Var]bool       // the parameters that are, and the other variables that are more than once
	counted     map[*core.Var]*core.Loop // by the counter of a `for`
	callsItself bool
	indexing
}

// A clause is a requires, an ensures, an invariant or an assertion.
type clause struct {
	site  *core.Site
	rank  int
	reads []*core.Var // the named ones
}

// deepest bounds how far an expression is followed back through its temporaries.
const deepest = 12

func (a *Album) planOf(f *core.Func) *plan {
	if p := a.plans[f]; p != nil {
		return p
	}
	p := &plan{
		f: f, defs: map[*core.Var]core.Stmt{}, varies: map[*core.Var]*core.Quantify{},
		owners: map[core.Stmt]*clause{}, clauses: map[*core.Site]*clause{}, loops: map[any]*core.Loop{}, counted: map[*core.Var]*core.Loop{}, assigned: map[*core.Var]bool{},
	}
	a.plans[f] = p
	for _, param := range f.Params {
		p.defs[param] = nil
	}
	p.addClauses(f.Requires)
	p.addAssertions(f.Body.Body)
	f.WalkRun(p.note)
	p.addClauses(f.Ensures)
	a.hasAny = a.hasAny || slices.ContainsFunc(f.Vars, func(v *core.Var) bool {
		return v.Name != "" && v.Type.Contains(func(t *core.Type) bool { return isSequence(t) || a.shapeOf(t) != nil })
	})
	return p
}

func (p *plan) note(s core.Stmt) {
	var varies *core.Quantify
	for _, x := range core.Reads(s) {
		if v, ok := x.(*core.Var); ok && p.varies[v] != nil && (varies == nil || p.varies[v].Var.Index > varies.Var.Index) {
			varies = p.varies[v]
		}
	}
	for _, v := range core.Writes(s) {
		if _, again := p.defs[v]; again {
			p.defs[v], p.assigned[v] = nil, true
		} else {
			p.defs[v] = s
		}
		if varies != nil {
			p.varies[v] = varies
		}
	}
	loop := p.loops[s]
	switch s := s.(type) {
	case *core.Call:
		p.callsItself = p.callsItself || s.Func == p.f
	case *core.Quantify:
		p.varies[s.Var] = s
	case *core.Loop:
		if loop = s; len(s.Body) > 0 {
			if count, ok := s.Body[len(s.Body)-1].(*core.Assign); ok && count.Span.IsZero() {
				p.counted[count.Dst] = s
			}
		}
		p.addClauses(s.Invariants)
		for _, invariant := range s.Invariants {
			p.loops[invariant.Site] = s
		}
	}
	for _, list := range core.Lists(s) {
		for _, inner := range list {
			if loop != nil {
				p.loops[inner] = loop
			}
		}
		p.addAssertions(list)
	}
}

func (p *plan) addClauses(clauses []*core.Clause) {
	for _, c := range clauses {
		p.addClause(c.Site, c.Code)
	}
}

// addAssertions takes an assertion's code to be the statements before its check that lie in its text, or in none.
func (p *plan) addAssertions(list []core.Stmt) {
	start := 0
	for i, s := range list {
		if check, ok := s.(*core.Check); ok && check.Site != nil && check.Site.Kind == core.SiteAssert {
			from := i
			for from > start && liesIn(list[from-1], check.Site) {
				from--
			}
			p.addClause(check.Site, list[from:i])
			start = i + 1
		}
	}
}

func liesIn(s core.Stmt, site *core.Site) bool {
	lies := true
	core.Walk([]core.Stmt{s}, func(inner core.Stmt) {
		at := site.Span
		switch inner := inner.(type) {
		case *core.Assign:
			at = cmp.Or(inner.Span, at)
		case *core.Call:
			at = cmp.Or(inner.Span, at)
		case *core.Store, *core.Loop:
			lies = false
		}
		lies = lies && site.Span.Start <= at.Start && at.End <= site.Span.End
	})
	return lies
}

func (p *plan) addClause(site *core.Site, code []core.Stmt) {
	c := &clause{site: site, rank: len(p.clauses)}
	p.clauses[site] = c
	core.WalkRun(code, func(s core.Stmt) {
		p.owners[s] = c
		for _, x := range core.Reads(s) {
			if v, ok := x.(*core.Var); ok && v.Name != "" && !slices.Contains(c.reads, v) {
				c.reads = append(c.reads, v)
			}
		}
	})
}

// A place is a variable or a part of one, such as `queue.front`. In `grid[]` the brackets stand for any one element.
type place struct {
	root *core.Var
	path string
	old  bool
}

func (at place) with(step string) place {
	at.path += step
	return at
}

func (at place) String() string {
	if at.old {
		return "old(" + at.root.Name + at.path + ")"
	}
	return at.root.Name + at.path
}

const anyElement = "[]"

// fieldStep is the step to one of some fields. A lone one with no name of its own, such as an Option's, takes none.
func fieldStep(t *core.Type, fields []core.Field, i int) string {
	if t.Kind == core.KindSum && len(fields) == 1 {
		return ""
	}
	return "." + cmp.Or(fields[i].Name, strconv.Itoa(i))
}

// placeOf finds where x was read from, and the index that the last `[]` stands for. A temporary that wasn't read from anywhere is its own place.
func (p *plan) placeOf(x core.Operand, depth int) (at place, row core.Operand) {
	v, _ := x.(*core.Var)
	if v == nil || v.Name != "" || depth > deepest {
		return place{root: v}, nil
	}
	switch s := p.defs[v].(type) {
	case *core.Old:
		at, row = p.placeOf(s.Value, depth+1)
		at.old = true
		return at, row
	case *core.Assign:
		if !selects(s) && s.Op != core.OpElements && s.Op != core.OpIndex {
			break
		}
		at, row = p.placeOf(s.Args[0], depth+1)
		switch t := s.Args[0].TypeOf(); {
		case s.Op == core.OpField:
			at = at.with(fieldStep(t, t.Fields, s.N))
		case s.Op == core.OpPayload:
			at = at.with(fieldStep(t, t.Variants[s.N].Fields, int(s.Args[1].(core.Const).Value.N)))
		case s.Op == core.OpIndex && !t.Cell:
			at, row = at.with(anyElement), s.Args[1]
		}
		return at, row
	}
	return place{root: v}, nil
}

// selects reports whether s gives its first operand, a field of that, or what that refers to.
func selects(s *core.Assign) bool {
	return s.Op == core.OpMove || s.Op == core.OpField || s.Op == core.OpPayload || s.Op == core.OpIndex && s.Args[0].TypeOf().Cell
}

// eachIndex visits the arrays that s reads or writes an element of, each with the index, and with that of the row if it is one.
func (p *plan) eachIndex(s core.Stmt, visit func(array place, row, index core.Operand)) {
	switch s := s.(type) {
	case *core.Assign:
		if s.Op == core.OpIndex && !s.Args[0].TypeOf().Cell {
			array, row := p.placeOf(s.Args[0], 0)
			visit(array, row, s.Args[1])
		}
	case *core.Store:
		at, row := p.placeOf(s.Var, 0)
		t := s.Var.Type
		for _, step := range s.Path {
			if step.Index == nil {
				at = at.with(fieldStep(t, t.Fields, step.Field))
			} else if !t.Cell {
				visit(at, row, step.Index)
				at, row = at.with(anyElement), step.Index
			}
			t = step.Into(t)
		}
	}
}

func isSequence(t *core.Type) bool {
	return (t.Kind == core.KindSeq || t.Kind == core.KindArray && !t.Cell) && t.Abstract == nil
}
