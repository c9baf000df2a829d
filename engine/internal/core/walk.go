package core

// Lists gives the statement lists directly inside s, in the order they run.
func Lists(s Stmt) [][]Stmt {
	switch s := s.(type) {
	case *If:
		return [][]Stmt{s.Then, s.Else}
	case *Block:
		return [][]Stmt{s.Body}
	case *Loop:
		return append(measureLists(clauseLists(nil, s.Invariants), s.Measure), s.Body)
	case *Hint:
		return [][]Stmt{s.Body}
	case *Use:
		return [][]Stmt{s.Code}
	case *Old:
		return [][]Stmt{s.Code}
	case *Quantify:
		return [][]Stmt{s.Body.Code}
	case *Fact:
		return [][]Stmt{s.Code}
	case *Nursery:
		return [][]Stmt{s.Body}
	case *Spawn:
		return [][]Stmt{{s.Call}}
	}
	return nil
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
func (f *Func) Lists() [][]Stmt {
	lists := useLists(measureLists(clauseLists(nil, f.Requires), f.Measure), f.EntryUses)
	return clauseLists(useLists(append(lists, f.Body.Body), f.ExitUses), f.Ensures)
}

// Walk visits every statement of code, each before those inside it.
func Walk(code []Stmt, visit func(Stmt)) { walk(code, visit, true) }

// WalkRun is Walk without the code inside a Use, which is never run.
func WalkRun(code []Stmt, visit func(Stmt)) { walk(code, visit, false) }

func walk(code []Stmt, visit func(Stmt), intoUses bool) {
	pending := [][]Stmt{code}
	for len(pending) > 0 {
		top := len(pending) - 1
		if len(pending[top]) == 0 {
			pending = pending[:top]
			continue
		}
		s := pending[top][0]
		pending[top] = pending[top][1:]
		visit(s)
		if _, isUse := s.(*Use); isUse && !intoUses {
			continue
		}
		lists := Lists(s)
		for i := len(lists) - 1; i >= 0; i-- {
			pending = append(pending, lists[i])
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
func Writes(s Stmt) []*Var {
	switch s := s.(type) {
	case *Assign:
		return []*Var{s.Dst}
	case *Store:
		if s.ThroughArray() {
			return nil
		}
		return []*Var{s.Var}
	case *Call:
		writes := []*Var{s.Dst}
		if s.Func != nil {
			for i, param := range s.Func.Params {
				if param.InOut {
					writes = append(writes, s.Args[i].(*Var))
				}
			}
		}
		return writes
	case *MakeClosure:
		return []*Var{s.Dst}
	case *Apply:
		return []*Var{s.Dst}
	case *Effect:
		return append([]*Var{s.Dst}, s.Changes...)
	case *Old:
		return []*Var{s.Dst}
	case *Quantify:
		return []*Var{s.Dst, s.Var}
	}
	return nil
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
