package vcgen

import (
	"maps"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
)

// A footprint is the parts of one value that some code may write. The nil one is none.
type footprint struct {
	whole bool
	parts map[int]*footprint // by field, or under elements for those of a sequence
}

const elements = -1

func pathFootprint(path []core.Step) *footprint {
	if len(path) == 0 {
		return &footprint{whole: true}
	}
	key := path[0].Field
	if path[0].Index != nil {
		key = elements
	}
	return &footprint{parts: map[int]*footprint{key: pathFootprint(path[1:])}}
}

// union shares parts with both footprints, and is f itself if g adds nothing.
func (f *footprint) union(g *footprint) *footprint {
	switch {
	case g == nil || f != nil && f.whole:
		return f
	case f == nil || g.whole:
		return g
	}
	both := f
	for key, part := range g.parts {
		if wider := f.parts[key].union(part); wider != f.parts[key] {
			both = &footprint{parts: maps.Clone(both.parts)}
			both.parts[key] = wider
		}
	}
	return both
}

// writes are all that some code may write.
type writes struct {
	vars   map[*core.Var]*footprint
	arrays map[*core.Var]*footprint // of the arrays that these variables hold before the code runs
	types  []*core.Type             // any array of these
	all    bool                     // any array at all
	growth int
}

func newWrites() *writes {
	return &writes{vars: map[*core.Var]*footprint{}, arrays: map[*core.Var]*footprint{}}
}

func (w *writes) add(table map[*core.Var]*footprint, v *core.Var, part *footprint) {
	if wider := table[v].union(part); wider != table[v] {
		table[v] = wider
		w.growth++
	}
}

func (w *writes) addType(t *core.Type) {
	if !slices.ContainsFunc(w.types, func(u *core.Type) bool { return core.Identical(t, u) }) {
		w.types = append(w.types, t)
		w.growth++
	}
}

// writesOf is what the body of f may write, in terms of its parameters.
func (p *Program) writesOf(f *core.Func) *writes {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writesOfLocked(f, &stack.Guard{})
}

func (p *Program) writesOfLocked(f *core.Func, guard *stack.Guard) *writes {
	if p.writes[f] != nil {
		return p.writes[f]
	}
	guard.Enter()
	defer guard.Leave()
	group := p.Graph.Groups[p.Graph.GroupOf(f)]
	for _, member := range group {
		p.writes[member] = newWrites()
	}
	for grown := true; grown; {
		grown = false
		for _, member := range group {
			w := p.writes[member]
			growth, all := w.growth, w.all
			p.gather(w, member.Body, func(v *core.Var) bool {
				return slices.Contains(member.Params, v) || slices.Contains(member.Captures, v)
			}, guard)
			grown = grown || p.Graph.Recursive(f) && (w.growth != growth || w.all != all)
		}
	}
	return p.writes[f]
}

// writesIn is what a statement may write. live tells the variables that have a value before it.
func (p *Program) writesIn(s core.Stmt, live func(*core.Var) bool) *writes {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := newWrites()
	p.gather(w, s, live, &stack.Guard{})
	return w
}

func (p *Program) gather(w *writes, code core.Stmt, live func(*core.Var) bool, guard *stack.Guard) {
	through := newWrites() // by the variable that is written through, whatever it holds then
	sources := map[*core.Var][]core.Stmt{}
	core.WalkRun([]core.Stmt{code}, func(s core.Stmt) {
		written := core.Writes(s)
		switch s := s.(type) {
		case *core.Store:
			written = nil
			w.gatherStore(s, through)
		case *core.Call:
			written = []*core.Var{s.Dst}
			p.gatherCall(w, s, through, guard)
			for i, arg := range s.Args {
				if s.Func != nil && s.Func.Params[i].InOut {
					sources[arg.(*core.Var)] = append(sources[arg.(*core.Var)], s)
				}
			}
		case *core.Effect:
			w.all = w.all || s.Kind == core.EffectUnknown && !s.Skippable()
		}
		for _, v := range written {
			if sources[v] = append(sources[v], s); v != nil {
				w.add(w.vars, v, &footprint{whole: true})
			}
		}
	})
	for _, v := range sortedVars(through.arrays) {
		w.resolve(v, through.arrays[v], sources, live, 0)
	}
}

func sortedVars(table map[*core.Var]*footprint) []*core.Var {
	return slices.SortedFunc(maps.Keys(table), func(a, b *core.Var) int { return a.Index - b.Index })
}

func (w *writes) gatherStore(s *core.Store, through *writes) {
	t, last := s.Var.Type, -1
	var array *core.Type
	for i, step := range s.Path {
		if t.Kind == core.KindArray {
			array, last = t, i
		}
		t = step.Into(t)
	}
	switch last {
	case -1:
		w.add(w.vars, s.Var, pathFootprint(s.Path))
	case 0:
		through.add(through.arrays, s.Var, pathFootprint(s.Path))
	default:
		w.addType(array)
	}
}

func (p *Program) gatherCall(w *writes, s *core.Call, through *writes, guard *stack.Guard) {
	if s.Func == nil {
		w.all = w.all || !s.Closure.TypeOf().Pure
		return
	}
	if !p.Graph.Has(s.Func, flow.WritesArrays) && !slices.ContainsFunc(s.Func.Params, func(v *core.Var) bool { return v.InOut }) {
		return
	}
	callee := p.writesOfLocked(s.Func, guard)
	for i, param := range s.Func.Params {
		arg, _ := s.Args[i].(*core.Var)
		if param.InOut {
			w.add(w.vars, arg, callee.vars[param])
		}
		if callee.arrays[param] != nil {
			through.add(through.arrays, arg, callee.arrays[param])
		}
	}
	for _, t := range callee.types {
		w.addType(t)
	}
	w.all = w.all || callee.all
}

// resolve works out which arrays v can hold, given the statements that assign each variable.
func (w *writes) resolve(v *core.Var, part *footprint, sources map[*core.Var][]core.Stmt, live func(*core.Var) bool, depth int) {
	const deepest = 4
	if live(v) {
		w.add(w.arrays, v, part)
	}
	for _, s := range sources[v] {
		assign, _ := s.(*core.Assign)
		switch {
		case live(v):
			// It may hold an array from an earlier turn, which a guess could speak of.
			w.addType(v.Type)
		case assign != nil && (assign.Op == core.OpMakeSeq || assign.Op == core.OpFill):
			// Nothing is known of an array that is made out of sight.
		case assign != nil && assign.Op == core.OpMove && depth < deepest:
			w.resolve(assign.Args[0].(*core.Var), part, sources, live, depth+1)
		default:
			w.addType(v.Type)
		}
	}
}
