package core

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
)

// Validate reports the first broken invariant of p, such as an ill-typed
// operand, a variable read before it is assigned, or a missing Site. Tests run
// it so that a front end's bug fails in the front end. It skips broken functions.
func Validate(p *Program) error {
	for i, f := range p.Funcs {
		if f.Index != i {
			return fmt.Errorf("function %s: not linked", f.Name)
		}
		if f.Broken != "" {
			continue
		}
		if err := (&validator{program: p, fn: f}).run(); err != nil {
			return err
		}
	}
	return validateEntries(p)
}

func validateEntries(p *Program) error {
	usable := func(f *Func) bool { return f != nil && f.Broken == "" }
	if usable(p.Main) && len(p.Main.Params)+len(p.Main.Captures) > 0 {
		return fmt.Errorf("function %s: Main takes arguments", p.Main.Name)
	}
	if usable(p.Main) && usable(p.Finish) && (len(p.Finish.Params) != 1 || !Identical(p.Finish.Params[0].Type, p.Main.Result.Type)) {
		return fmt.Errorf("function %s: Finish doesn't take Main's result", p.Finish.Name)
	}
	for _, test := range p.Tests {
		if usable(test.Run) && (len(test.Run.Params) > 0 || len(test.Run.Result.Type.Fields) != 3) {
			return fmt.Errorf("function %s: a test takes nothing and returns three fields", test.Run.Name)
		}
	}
	return nil
}

// A varSet holds the variables that every path has assigned. It is nil where no path leads.
type varSet []uint64

func (s varSet) has(v *Var) bool { return s == nil || s[v.Index/64]>>(v.Index%64)&1 != 0 }

func (s varSet) add(v *Var) {
	if s != nil {
		s[v.Index/64] |= 1 << (v.Index % 64)
	}
}

// join is the set where two paths meet. It may reuse either.
func (s varSet) join(other varSet) varSet {
	if s == nil {
		return other
	}
	for i := range other {
		s[i] &= other[i]
	}
	return s
}

// A scope is a function's body or an Expr inside it: what an Exit can't leave.
type scope struct {
	exits     map[*Block]varSet // for each open block
	nurseries int
	hint      bool // a Hint
	old       bool // an Old, or inside one
}

type validator struct {
	program  *Program
	fn       *Func
	at       Stmt
	assigned varSet
	scope    *scope
	writer   []*scope      // by Var.Index: the open scope that assigns it
	inSpec   bool          // inside code that may read ghosts and call specification functions
	inOld    map[*Var]bool // if inside an Old, the variables assigned before it that it may read
	bound    []*Var        // of the quantifiers around
	types    []*Type       // see readAll
	guard    stack.Guard
}

// A flaw unwinds the validator.
type flaw struct{ error }

func (v *validator) run() (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case flaw:
			err = problem.error
		default:
			panic(problem)
		}
	}()
	v.function()
	return nil
}

func (v *validator) require(holds bool, format string, args ...any) {
	if !holds {
		v.fail(format, args...)
	}
}

func (v *validator) fail(format string, args ...any) {
	where := "function " + v.fn.Name
	if v.at != nil {
		where += ": `" + headline(v.at) + "`"
	}
	panic(flaw{fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...))})
}

func (v *validator) function() {
	f := v.fn
	v.require(f.Body != nil && f.Result != nil, "no body or no result")
	for i, x := range f.Vars {
		v.require(x.Index == i && x.Type != nil, "variable %d is misnumbered or has no type", i)
		v.require(!x.InOut || slices.Contains(f.Params, x), "%s is InOut but no parameter", x)
	}
	v.assigned = make(varSet, len(f.Vars)/64+1)
	v.scope, v.writer = &scope{}, make([]*scope, len(f.Vars))
	for _, x := range slices.Concat(f.Captures, f.Params) {
		v.own(x)
		v.assigned.add(x)
		v.writer[x.Index] = v.scope
	}
	v.inSpec = f.Ghost
	v.claim(f.Body.Body)
	v.clauses(f.Requires, SiteRequires)
	v.measure(f.Measure)
	v.uses(f.EntryUses)
	v.stmt(f.Body)
	v.at = nil
	v.read(f.Result)
	v.uses(f.ExitUses)
	v.clauses(f.Ensures, SiteEnsures)
}

// claim notes the variables that code assigns, other than inside an Expr, as
// those of the present scope, and lists the new ones.
func (v *validator) claim(code []Stmt) (claimed []*Var) {
	pending := append(make([][]Stmt, 0, 16), code)
	for i := 0; i < len(pending); i++ {
		for _, s := range pending[i] {
			v.at = s
			switch s := s.(type) {
			case *Call:
				v.callShape(s)
			case *Store:
				v.storeShape(s)
			case *Loop:
				pending = append(pending, s.Body)
			case *If, *Block, *Nursery:
				pending = innerLists(pending, s)
			}
			for _, x := range Writes(s) {
				v.own(x)
				if x.Ghost {
					v.require(v.scope.hint, "assigns the ghost %s outside a hint", x)
					continue
				}
				v.require(!slices.Contains(v.fn.Captures, x), "assigns the captured %s", x)
				if v.writer[x.Index] == nil {
					v.writer[x.Index] = v.scope
					claimed = append(claimed, x)
				}
				v.require(v.writer[x.Index] == v.scope, "a clause, quantifier or fact writes to the outer %s", x)
			}
		}
	}
	v.at = nil
	return claimed
}

func (v *validator) own(x *Var) {
	v.require(x != nil, "a variable is missing")
	v.require(x.Index < len(v.fn.Vars) && v.fn.Vars[x.Index] == x, "%s belongs to another function", x)
}

// read checks that x has a value here, and gives its type.
func (v *validator) read(x Operand) *Type {
	switch x := x.(type) {
	case *Var:
		v.own(x)
		v.require(x.Type.Kind == KindUnit || v.assigned.has(x), "%s may be read before it is assigned", x)
		v.require(!x.Ghost || v.inSpec, "reads the ghost %s outside a specification", x)
		v.require(v.inOld == nil || v.inOld[x] || v.writer[x.Index] != nil && v.writer[x.Index].old, "old reads the local %s", x)
	case Const:
		v.constant(x)
	default:
		v.require(false, "an operand is missing")
	}
	return x.TypeOf()
}

func (v *validator) readAs(x Operand, want *Type) {
	v.require(Identical(v.read(x), want), "%s has type %s, not %s", x, typeName{x.TypeOf()}, typeName{want})
}

// enclosed checks code in a scope of its own, and then calls finish there.
func (v *validator) enclosed(code []Stmt, hint bool, finish func()) {
	at, outer := v.at, v.scope
	v.scope = &scope{hint: hint, old: v.inOld != nil}
	claimed := v.claim(code)
	v.code(code)
	v.at = at
	finish()
	for _, x := range claimed {
		v.writer[x.Index] = nil
	}
	v.scope = outer
}

func (v *validator) expr(e Expr, bound *Var) (t *Type) {
	assigned, around := slices.Clone(v.assigned), v.bound
	if bound != nil {
		v.assigned.add(bound)
		v.bound = append(v.bound, bound)
	}
	v.enclosed(e.Code, false, func() { t = v.read(e.Value) })
	v.assigned, v.bound = assigned, around
	return t
}

func (v *validator) condition(e Expr, bound *Var) {
	v.require(v.expr(e, bound).Kind == KindBool, "the condition %s is no bool", e.Value)
}

func (v *validator) clauses(clauses []*Clause, kind SiteKind) {
	for _, clause := range clauses {
		v.specification(func() { v.condition(clause.Expr, nil) })
		v.checkSite(clause.Site)
		if clause.Site.Kind != kind {
			v.fail("a %s clause has a site of kind %s", kind, clause.Site.Kind)
		}
	}
}

// site checks the Site of something that can fail or not. Library code never does.
func (v *validator) site(site *Site, canFail bool) {
	if canFail && v.fn.Role != RoleLibrary {
		v.checkSite(site)
	} else {
		v.require(site == nil, "has a Site but can't fail, or is library code")
	}
}

func (v *validator) checkSite(site *Site) {
	v.require(v.fn.Role != RoleLibrary, "library code can't fail")
	v.require(site != nil, "needs a Site")
	v.require(site.Kind != "" && !site.Span.IsZero(), "its Site needs a kind and a span")
	inFile := v.program.Files == nil || v.program.Files.File(site.Span.Start).Span().Contains(site.Span)
	v.require(0 <= site.Span.Start && site.Span.Start <= site.Span.End && inFile, "its Site's span is outside the file")
}

func (v *validator) code(code []Stmt) {
	v.guard.Enter()
	for _, s := range code {
		v.stmt(s)
	}
	v.guard.Leave()
}

func (v *validator) stmt(s Stmt) {
	v.at = s
	switch s := s.(type) {
	case *Assign:
		v.assign(s)
	case *Store:
		v.store(s)
	case *Call:
		v.call(s)
	case *MakeClosure:
		v.closure(s)
	case *Apply:
		v.require(s.Prim != nil && s.Prim.Eval != nil, "needs a Prim")
		v.readAll(s.Args)
	case *Effect:
		v.effect(s)
	case *Fact:
		v.condition(s.Expr, nil)
	case *Hint:
		v.hint(s)
	case *Use:
		v.use(s)
	case *Old:
		v.old(s)
	case *Check:
		v.readAs(s.Cond, Bool)
		v.checkSite(s.Site)
	case *Overflow:
		v.readAs(s.Cond, Bool)
	case *Quantify:
		v.readAs(s.Lo, I64)
		v.readAs(s.Hi, I64)
		v.require(Identical(s.Var.Type, I64) && s.Dst.Type.Kind == KindBool, "needs an I64 variable and a bool result")
		v.condition(s.Body, s.Var)
		v.assigned.add(s.Dst)
		return
	default:
		v.control(s)
	}
	for _, x := range Writes(s) {
		v.assigned.add(x)
	}
}

func (v *validator) control(s Stmt) {
	switch s := s.(type) {
	case *If:
		v.readAs(s.Cond, Bool)
		before := slices.Clone(v.assigned)
		v.code(s.Then)
		then := v.assigned
		v.assigned = before
		v.code(s.Else)
		v.assigned = v.assigned.join(then)
	case *Block:
		_, open := v.scope.exits[s]
		v.require(!open, "is inside itself")
		if v.scope.exits == nil {
			v.scope.exits = map[*Block]varSet{}
		}
		v.scope.exits[s] = nil
		v.code(s.Body)
		v.assigned = v.assigned.join(v.scope.exits[s])
		delete(v.scope.exits, s)
	case *Exit:
		others, open := v.scope.exits[s.From]
		v.require(open, "is outside its block, or leaves a clause, quantifier or fact")
		v.scope.exits[s.From], v.assigned = others.join(v.assigned), nil
	case *Loop:
		v.clauses(s.Invariants, SiteInvariant)
		v.measure(s.Measure)
		v.code(s.Body)
		v.assigned = nil
	case *Nursery:
		v.checkSite(s.Site)
		v.scope.nurseries++
		v.code(s.Body)
		v.scope.nurseries--
	case *Spawn:
		v.require(v.scope.nurseries > 0 && s.Call != nil, "is outside a nursery, or has no call")
		v.callShape(s.Call)
		v.call(s.Call)
	default:
		v.require(false, "unknown statement")
	}
}
