package vm

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
)

// A survey counts how a function uses each variable.
type survey struct {
	fn             *core.Func
	reads, writes  []int          // by Var.Index
	definition     []*core.Assign // the first write, if it is an Assign
	given          []bool         // a parameter or a capture
	lists          [][]core.Stmt  // every statement list
	widestCall     int
	spareRegisters int // at least as many as the compiler will ask for
	counters       int // the loops and quantifiers, each of which takes a register when inspecting
	hasGhosts      bool
	aged           map[*core.Var]bool // the variables that an Old reads
	inHint         []bool             // by Var.Index: whether only specifications that run as hints assign it
}

func surveyOf(f *core.Func) *survey {
	n := len(f.Vars)
	counts, marks := make([]int, 2*n), make([]bool, 2*n)
	s := &survey{fn: f, reads: counts[:n], writes: counts[n:], definition: make([]*core.Assign, n), given: marks[:n], inHint: marks[n:], lists: make([][]core.Stmt, 0, 8+n/2)}
	for _, vars := range [][]*core.Var{f.Params, f.Captures} {
		for _, v := range vars {
			s.given[v.Index] = true
		}
	}
	s.lists = append(s.lists, f.Body.Body)
	for _, clauses := range [][]*core.Clause{f.Requires, f.Ensures} {
		for _, clause := range clauses {
			s.lists = append(s.lists, clause.Code)
			s.noteRead(clause.Value)
		}
	}
	if f.Measure != nil {
		for _, part := range f.Measure.Parts {
			s.lists = append(s.lists, part.Code)
			s.noteRead(part.Value)
		}
	}
	s.noteHints(slices.Concat(f.Requires, f.Ensures), f.Measure)
	for _, v := range f.Vars {
		if v.Ghost {
			s.hasGhosts = true
			s.spareRegisters++
		}
	}
	f.Walk(s.note)
	return s
}

func (s *survey) note(stmt core.Stmt) {
	for _, x := range core.Reads(stmt) {
		s.noteRead(x)
	}
	for _, v := range core.Writes(stmt) {
		if assign, ok := stmt.(*core.Assign); ok && s.writes[v.Index] == 0 {
			s.definition[v.Index] = assign
		}
		s.writes[v.Index]++
	}
	switch stmt := stmt.(type) {
	case *core.Call:
		s.widestCall = max(s.widestCall, len(stmt.Args))
	case *core.Hint:
		s.noteHint(stmt.Body)
	case *core.Loop:
		s.noteHints(stmt.Invariants, stmt.Measure)
		s.counters++
	case *core.Quantify:
		s.counters++
	case *core.Old:
		if s.aged == nil {
			s.aged = map[*core.Var]bool{}
			s.spareRegisters += 1 + len(s.fn.Params)
		}
		for _, v := range flow.Read(stmt) {
			s.aged[v] = true
		}
	}
	s.lists = append(s.lists, core.Lists(stmt)...)
}

func (s *survey) noteHints(clauses []*core.Clause, m *core.Measure) {
	for _, clause := range clauses {
		if clause.Hint {
			s.noteHint(clause.Code)
		}
	}
	if m != nil {
		s.spareRegisters += 1 + 2*len(m.Parts)
		for _, part := range m.Parts {
			s.noteHint(part.Code)
		}
	}
}

func (s *survey) noteHint(code []core.Stmt) {
	core.Walk(code, func(stmt core.Stmt) {
		for _, v := range core.Writes(stmt) {
			s.inHint[v.Index] = true
		}
	})
}

func (s *survey) noteRead(x core.Operand) {
	if v, ok := x.(*core.Var); ok {
		s.reads[v.Index]++
	}
}

// fleeting reports whether v is a temporary that is written once and read once.
func (s *survey) fleeting(v *core.Var) bool {
	return v.Name == "" && s.reads[v.Index] == 1 && s.writes[v.Index] == 1 && !s.given[v.Index] && v != s.fn.Result
}

// shadowed reports whether a parameter works on a copy, which leaves the
// argument as it was passed for a Stop to show.
func (s *survey) shadowed(param *core.Var) bool {
	return s.writes[param.Index] > 0 && (!param.InOut || classOf(param.Type) != classOwnable)
}

// scratchRegisters is the most constants that one instruction needs loaded.
const scratchRegisters = 3

// A layout gives each variable its register.
type layout struct {
	slots    []slot
	state    []slot // see function.state
	spare    int32
	scratch  int32
	outgoing int32 // where the arguments of a call go
}

// A destination is where a fleeting temporary is about to be copied: a
// variable, or else an argument, counted from 1. Computing it there saves the copy.
type destination struct {
	variable *core.Var
	argument int32
}

func layOut(s *survey, mode mode) layout {
	f := s.fn
	destinations := make([]destination, len(f.Vars))
	for _, list := range s.lists {
		s.findDestinations(list, destinations)
	}
	l := layout{slots: make([]slot, len(f.Vars)), state: make([]slot, 0, len(f.Vars))}
	next := int32(len(f.Params) + len(f.Captures))
	for i, v := range f.Vars {
		if l.slots[i].class = classOf(v.Type); mode&demanding != 0 && l.slots[i].class == classScalar {
			l.slots[i].class = classShared // so that it keeps its mark
		}
		if destinations[i] == (destination{}) && (!s.given[i] || s.shadowed(v)) {
			l.slots[i].reg = next
			next++
		}
	}
	for i, v := range f.Params {
		if !s.shadowed(v) {
			l.slots[v.Index].reg = int32(i)
		}
	}
	for i, v := range f.Captures {
		l.slots[v.Index].reg = int32(len(f.Params) + i)
	}
	l.spare, l.scratch = next, next+int32(s.spareRegisters)
	if mode&inspecting != 0 {
		l.scratch += int32(s.counters)
	}
	l.outgoing = l.scratch + scratchRegisters
	for i, d := range destinations {
		if d.variable != nil {
			l.slots[i].reg = l.slots[d.variable.Index].reg
		} else if d.argument > 0 {
			l.slots[i].reg = l.outgoing + d.argument - 1
		} else if !s.inHint[i] && l.slots[i].class != classUnit {
			l.state = append(l.state, slot{l.slots[i].reg, classOf(f.Vars[i].Type)})
		}
	}
	return l
}

// findDestinations goes backward, so that a chain of copies ends in one place.
func (s *survey) findDestinations(list []core.Stmt, destinations []destination) {
	for i := len(list) - 1; i > 0; i-- {
		switch stmt := list[i].(type) {
		case *core.Assign:
			if v := resultOf(list[i-1]); stmt.Op == core.OpMove && v != nil && stmt.Args[0] == v && s.fleeting(v) {
				destinations[v.Index] = destinations[stmt.Dst.Index]
				if destinations[v.Index] == (destination{}) {
					destinations[v.Index].variable = stmt.Dst
				}
			}
		case *core.Call:
			s.findArguments(stmt, list[:i], destinations)
		}
	}
}

// findArguments looks at the assignments just before a call, since no other call comes between.
func (s *survey) findArguments(call *core.Call, before []core.Stmt, destinations []destination) {
	const lookBack = 16
	for i := len(before) - 1; i >= max(0, len(before)-lookBack); i-- {
		assign, ok := before[i].(*core.Assign)
		if !ok {
			return
		}
		for position, arg := range call.Args {
			if arg == assign.Dst && s.fleeting(assign.Dst) {
				destinations[assign.Dst.Index].argument = int32(position + 1)
			}
		}
	}
}

// resultOf is the variable that s computes, or nil.
func resultOf(s core.Stmt) *core.Var {
	switch s := s.(type) {
	case *core.Assign:
		return s.Dst
	case *core.Call:
		return s.Dst
	case *core.Apply:
		return s.Dst
	case *core.MakeClosure:
		return s.Dst
	case *core.Effect:
		return s.Dst
	}
	return nil
}
