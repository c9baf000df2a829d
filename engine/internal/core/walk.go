package core

import "slices"

// Lists gives the statement lists directly inside s, in the order they run.
// Like Writes, it is small enough to inline, so that its result seldom needs the heap.
func Lists(s Stmt) [][]Stmt { return innerLists(make([][]Stmt, 0, 2), s) }

func innerLists(lists [][]Stmt, s Stmt) [][]Stmt {
	switch s := s.(type) {
	case *If:
		return append(lists, s.Then, s.Else)
	case *Block:
		return append(lists, s.Body)
	case *Loop:
		return append(measureLists(clauseLists(lists, s.Invariants), s.Measure), s.Body)
	case *Hint:
		return append(lists, s.Body)
	case *Use:
		return append(lists, s.Code)
	case *Old:
		return append(lists, s.Code)
	case *Quantify:
		return append(lists, s.Body.Code)
	case *Fact:
		return append(lists, s.Code)
	case *Nursery:
		return append(lists, s.Body)
	case *Spawn:
		return append(lists, []Stmt{s.Call})
	}
	return lists
}

func clauseLists(lists [][]Stmt, clauses []*Clause) [][]Stmt {
	for _, clause := range clauses {
		lists = append(lists, clause.Code)
	}
	return lists
}

func measureLists(lists [][]Stmt, m *Measure) [][]Stmt {
	if m != nil {
		for _, part := range m.Parts {
			lists = append(lists, part.Code)
		}
	}
	return lists
}

func useLists(lists [][]Stmt, uses []*Use) [][]Stmt {
	for _, use := range uses {
		lists = append(lists, []Stmt{use})
	}
	return lists
}

// Lists gives the statement lists of f, those of its clauses included, in the order they run.
func (f *Func) Lists() [][]Stmt { return f.lists(make([][]Stmt, 0, 12)) }

func (f *Func) lists(lists [][]Stmt) [][]Stmt {
	lists = useLists(measureLists(clauseLists(lists, f.Requires), f.Measure), f.EntryUses)
	return clauseLists(useLists(append(lists, f.Body.Body), f.ExitUses), f.Ensures)
}

// Walk visits every statement of code, each before those inside it.
func Walk(code []Stmt, visit func(Stmt)) { walk(code, visit, true) }

// WalkRun is Walk without the code inside a Use, which is never run.
func WalkRun(code []Stmt, visit func(Stmt)) { walk(code, visit, false) }

func walk(code []Stmt, visit func(Stmt), intoUses bool) {
	pending := append(make([][]Stmt, 0, 16), code)
	for len(pending) > 0 {
		top := len(pending) - 1
		code, pending = pending[top], pending[:top]
		for i, s := range code {
			visit(s)
			if _, isAssign := s.(*Assign); isAssign { // as most are
				continue
			}
			if _, isUse := s.(*Use); isUse && !intoUses {
				continue
			}
			pending = innerLists(append(pending, code[i+1:]), s)
			slices.Reverse(pending[top+1:])
			break
		}
	}
}

// Walk visits every statement of f, those of its clauses and uses included.
func (f *Func) Walk(visit func(Stmt)) {
	for _, code := range f.Lists() {
		Walk(code, visit)
	}
}

// WalkRun is Walk without the code inside a Use.
func (f *Func) WalkRun(visit func(Stmt)) {
	for _, code := range f.Lists() {
		WalkRun(code, visit)
	}
}

// Reads lists the operands of s itself, with the values of the expressions it holds.
func Reads(s Stmt) []Operand {
	switch s := s.(type) {
	case *Assign:
		return s.Args
	case *Store:
		reads := []Operand{s.Var, s.Value}
		for _, step := range s.Path {
			if step.Index != nil {
				reads = append(reads, step.Index)
			}
		}
		return reads
	case *Call:
		if s.Closure != nil {
			return append([]Operand{s.Closure}, s.Args...)
		}
		return s.Args
	case *MakeClosure:
		return s.Captures
	case *Apply:
		return s.Args
	case *Effect:
		return s.Args
	case *Fact:
		return []Operand{s.Value}
	case *Old:
		return []Operand{s.Value}
	case *Use:
		return s.Args
	case *Check:
		return []Operand{s.Cond}
	case *Overflow:
		return []Operand{s.Cond}
	case *If:
		return []Operand{s.Cond}
	case *Quantify:
		return []Operand{s.Lo, s.Hi, s.Body.Value}
	case *Loop:
		var reads []Operand
		for _, clause := range s.Invariants {
			reads = append(reads, clause.Value)
		}
		if s.Measure != nil {
			for _, part := range s.Measure.Parts {
				reads = append(reads, part.Value)
			}
		}
		return reads
	}
	return nil
}

// Writes lists the variables that s itself may assign.
func Writes(s Stmt) []*Var { return written(make([]*Var, 0, 2), s) }

func written(writes []*Var, s Stmt) []*Var {
	switch s := s.(type) {
	case *Assign:
		return append(writes, s.Dst)
	case *Store:
		if !s.ThroughArray() {
			return append(writes, s.Var)
		}
	case *Call:
		if writes = append(writes, s.Dst); s.Func != nil {
			for i, param := range s.Func.Params {
				if param.InOut {
					writes = append(writes, s.Args[i].(*Var))
				}
			}
		}
	case *MakeClosure:
		return append(writes, s.Dst)
	case *Apply:
		return append(writes, s.Dst)
	case *Effect:
		return append(append(writes, s.Dst), s.Changes...)
	case *Old:
		return append(writes, s.Dst)
	case *Quantify:
		return append(writes, s.Dst, s.Var)
	}
	return writes
}

// Into is the type of the part that the step selects from a value of type t.
func (s Step) Into(t *Type) *Type {
	if s.Index != nil {
		return t.Elem
	}
	return t.Fields[s.Field].Type
}

// ThroughArray reports whether s writes to an array's shared storage.
func (s *Store) ThroughArray() bool {
	t := s.Var.Type
	for _, step := range s.Path {
		if t.Kind == KindArray {
			return true
		}
		t = step.Into(t)
	}
	return false
}
