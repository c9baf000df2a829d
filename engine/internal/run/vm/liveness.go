package vm

import (
	"math/bits"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
)

// A liveSet holds the ownable variables whose present values may yet be read.
type liveSet struct {
	words  []uint64
	number []int       // by Var.Index: its bit, or -1 if it isn't ownable
	vars   []*core.Var // by bit
}

func (l *liveSet) has(v *core.Var) bool {
	n := l.number[v.Index]
	return n >= 0 && l.words[n/64]>>(n%64)&1 != 0
}

func (l *liveSet) add(x core.Operand) {
	if v, ok := ownable(x); ok {
		n := l.number[v.Index]
		l.words[n/64] |= 1 << (n % 64)
	}
}

func (l *liveSet) remove(v *core.Var) {
	if n := l.number[v.Index]; n >= 0 {
		l.words[n/64] &^= 1 << (n % 64)
	}
}

func (l *liveSet) include(other []uint64) {
	for i, word := range other {
		l.words[i] |= word
	}
}

func (l *liveSet) all(yield func(*core.Var) bool) {
	for i, word := range l.words {
		for ; word != 0; word &= word - 1 {
			if !yield(l.vars[i*64+bits.TrailingZeros64(word)]) {
				return
			}
		}
	}
}

// liveness walks a function backward.
type liveness struct {
	live    liveSet
	exits   map[*core.Block][]uint64
	heads   map[core.Stmt][]uint64 // at the top of each loop and quantifier, so far
	changed bool
	shown   []uint64 // the variables that a failure may show, and that are therefore never dead
	visit   func(core.Stmt, *liveSet)
	guard   stack.Guard
}

// visitLiveness shows visit each statement that holds no other, with the
// variables whose values from before it are still needed after it.
func visitLiveness(f *core.Func, showsLocals bool, visit func(s core.Stmt, needed *liveSet)) {
	l := liveness{exits: map[*core.Block][]uint64{}, heads: map[core.Stmt][]uint64{}}
	l.live.number = make([]int, len(f.Vars))
	for i, v := range f.Vars {
		l.live.number[i] = -1
		if _, ok := ownable(v); ok {
			l.live.number[i] = len(l.live.vars)
			l.live.vars = append(l.live.vars, v)
		}
	}
	l.live.words = make([]uint64, len(l.live.vars)/64+1)
	if showsLocals {
		for _, v := range l.live.vars {
			if v.Name != "" {
				l.live.add(v)
			}
		}
		l.shown = slices.Clone(l.live.words)
	}
	for l.changed = true; l.changed; {
		l.changed = false
		l.function(f)
	}
	l.visit = visit
	l.function(f)
}

func (l *liveness) function(f *core.Func) {
	clear(l.live.words)
	l.live.add(f.Result)
	for _, param := range f.Params {
		if param.InOut {
			l.live.add(param)
		}
	}
	l.clauses(f.Ensures)
	l.stmt(f.Body)
	l.measure(f.Measure)
	l.clauses(f.Requires)
}

func (l *liveness) clauses(clauses []*core.Clause) {
	for _, clause := range slices.Backward(clauses) {
		l.code(clause.Code)
	}
}

func (l *liveness) measure(m *core.Measure) {
	if m != nil {
		for _, part := range slices.Backward(m.Parts) {
			l.live.add(part.Value)
			l.code(part.Code)
		}
	}
}

func (l *liveness) code(code []core.Stmt) {
	l.guard.Enter()
	for _, s := range slices.Backward(code) {
		l.stmt(s)
	}
	l.guard.Leave()
}

func (l *liveness) stmt(s core.Stmt) {
	switch s := s.(type) {
	case *core.If:
		after := slices.Clone(l.live.words)
		l.code(s.Then)
		after, l.live.words = l.live.words, after
		l.code(s.Else)
		l.live.include(after)
	case *core.Block:
		l.exits[s] = slices.Clone(l.live.words)
		l.code(s.Body)
		delete(l.exits, s)
	case *core.Exit:
		copy(l.live.words, l.exits[s.From])
	case *core.Loop:
		clear(l.live.words)
		l.repeat(s, s.Invariants, s.Measure, s.Body)
	case *core.Quantify:
		l.repeat(s, nil, nil, s.Body.Code)
	case *core.Fact:
		l.code(s.Code)
	case *core.Hint:
		l.code(s.Body)
	case *core.Old:
		l.live.remove(s.Dst)
		l.live.add(s.Value)
		l.code(s.Code)
	case *core.Use:
	case *core.Nursery:
		l.code(s.Body)
	default:
		l.simple(s)
	}
}

func (l *liveness) repeat(s core.Stmt, invariants []*core.Clause, m *core.Measure, body []core.Stmt) {
	l.live.include(l.heads[s])
	l.code(body)
	l.measure(m)
	l.clauses(invariants)
	if !slices.Equal(l.heads[s], l.live.words) {
		l.heads[s], l.changed = slices.Clone(l.live.words), true
	}
}

func (l *liveness) simple(s core.Stmt) {
	l.live.include(l.shown)
	if spawn, ok := s.(*core.Spawn); ok {
		s = spawn.Call // it assigns nothing, and shares all that it reads
	} else {
		if dst := resultOf(s); dst != nil {
			l.live.remove(dst)
		}
		if l.visit != nil {
			l.visit(s, &l.live)
		}
	}
	for _, x := range core.Reads(s) {
		l.live.add(x)
	}
}
