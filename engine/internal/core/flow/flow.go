// Package flow answers the questions about a program that need no solver: which
// functions call each other, and what each can do.
package flow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// Traits are things that a function can do, itself or through what it calls by name.
type Traits uint16

// The traits.
const (
	Fails          Traits = 1 << iota // other than by its own false requires
	Impure                            // its result can depend on more than its arguments
	WritesArrays                      // by-reference ones
	ComparesArrays                    // by identity
	Repeats                           // has a loop, or recursion
	Overflows
	CallsValue // calls a function value, which could do any of the above
)

// A Graph is the call graph of a program's unbroken functions.
type Graph struct {
	// Groups are the sets of functions that can reach each other, each after its dependencies.
	Groups [][]*core.Func
	funcs  []funcInfo
}

type funcInfo struct {
	refs      []*core.Func
	needs     []*core.Func
	group     int
	recursive bool
	traits    Traits
	made      Traits // of the function values that it makes
}

// Analyze builds the graph of p.
func Analyze(p *core.Program) *Graph {
	g := &Graph{funcs: make([]funcInfo, len(p.Funcs))}
	for _, f := range p.Funcs {
		if f.Broken == "" {
			refs := f.References()
			g.funcs[f.Index].refs, g.funcs[f.Index].needs = refs, append(slices.Clip(refs), f.Lemmas...)
		}
	}
	g.findGroups(p.Funcs)
	for _, group := range g.Groups {
		g.findTraits(group)
		g.findMade(group)
	}
	return g
}

// References lists the functions that f calls or makes a value of.
func (g *Graph) References(f *core.Func) []*core.Func { return g.funcs[f.Index].refs }

// Dependencies lists the functions that must be verified before f, or with it: its references and its lemmas.
func (g *Graph) Dependencies(f *core.Func) []*core.Func { return g.funcs[f.Index].needs }

// GroupOf is the index in Groups of f's group.
func (g *Graph) GroupOf(f *core.Func) int { return g.funcs[f.Index].group }

// Recursive reports whether f can reach itself.
func (g *Graph) Recursive(f *core.Func) bool { return g.funcs[f.Index].recursive }

// Has reports whether f has any of the given traits.
func (g *Graph) Has(f *core.Func, traits Traits) bool { return g.funcs[f.Index].traits&traits != 0 }

// Makes reports whether f, or what it refers to, makes a function value with any of the given traits.
func (g *Graph) Makes(f *core.Func, traits Traits) bool { return g.funcs[f.Index].made&traits != 0 }

// CodeHas reports whether running s has any of the given traits.
func (g *Graph) CodeHas(s core.Stmt, traits Traits) bool {
	var found Traits
	core.WalkRun([]core.Stmt{s}, func(s core.Stmt) { found |= g.traitsOf(s) })
	return found&traits != 0
}

func (g *Graph) findTraits(group []*core.Func) {
	recursive := len(group) > 1
	var traits Traits
	for _, f := range group {
		for _, callee := range g.References(f) {
			recursive = recursive || callee == f
		}
		if len(f.Ensures) > 0 || f.Measure != nil {
			traits |= Fails
		}
		f.WalkRun(func(s core.Stmt) { traits |= g.traitsOf(s) })
	}
	if recursive {
		traits |= Repeats
	}
	for _, f := range group {
		g.funcs[f.Index].traits, g.funcs[f.Index].recursive = traits, recursive
	}
}

func (g *Graph) findMade(group []*core.Func) {
	var made Traits
	for _, f := range group {
		if len(g.References(f)) == 0 {
			continue
		}
		for _, callee := range g.References(f) {
			made |= g.funcs[callee.Index].made
		}
		f.Walk(func(s core.Stmt) {
			if closure, ok := s.(*core.MakeClosure); ok {
				made |= g.funcs[closure.Func.Index].traits
			}
		})
	}
	for _, f := range group {
		g.funcs[f.Index].made = made
	}
}

func (g *Graph) traitsOf(s core.Stmt) Traits {
	var traits Traits
	if len(Sites(s)) > 0 {
		traits = Fails
	}
	switch s := s.(type) {
	case *core.Call:
		if s.Func == nil && s.Closure.TypeOf().Pure {
			return Fails | CallsValue
		} else if s.Func == nil {
			return Fails | Impure | WritesArrays | CallsValue
		}
		if len(s.Func.Requires) > 0 {
			traits |= Fails
		}
		traits |= g.funcs[s.Func.Index].traits
	case *core.Assign:
		if s.Op >= core.OpAdd && s.Op <= core.OpWrapConvert || s.Op == core.OpToInt {
			traits |= Overflows
		}
		if (s.Op == core.OpEq || s.Op == core.OpNe) && s.Args[0].TypeOf().Contains(isArray) {
			traits |= ComparesArrays
		}
	case *core.Overflow:
		traits |= Overflows
	case *core.Store:
		if s.ThroughArray() {
			traits |= WritesArrays
		}
	case *core.Loop:
		traits |= Repeats
	case *core.Effect:
		if s.Dst.Type.Kind != core.KindUnit {
			traits |= Impure
		}
		if s.Kind == core.EffectUnknown && !s.Skippable() {
			traits |= Impure | WritesArrays
		}
	}
	return traits
}

func isArray(t *core.Type) bool { return t.Kind == core.KindArray }

// findGroups is Tarjan's algorithm, with its own stack: a chain of calls can be
// as long as the file.
func (g *Graph) findGroups(funcs []*core.Func) {
	type visit struct {
		f    *core.Func
		next int // the reference to follow next
	}
	order, low := make([]int, len(funcs)), make([]int, len(funcs))
	grouped := make([]bool, len(funcs))
	var open []*core.Func
	var trail []visit
	count := 0
	enter := func(f *core.Func) {
		count++
		order[f.Index], low[f.Index] = count, count
		open, trail = append(open, f), append(trail, visit{f: f})
	}
	for _, root := range funcs {
		if root.Broken == "" && order[root.Index] == 0 {
			enter(root)
		}
		for len(trail) > 0 {
			top := &trail[len(trail)-1]
			f, refs := top.f, g.Dependencies(top.f)
			if top.next < len(refs) {
				callee := refs[top.next]
				if order[callee.Index] == 0 {
					enter(callee)
					continue
				}
				if top.next++; !grouped[callee.Index] {
					low[f.Index] = min(low[f.Index], low[callee.Index])
				}
				continue
			}
			trail = trail[:len(trail)-1]
			if low[f.Index] == order[f.Index] {
				open = g.closeGroup(open, f, grouped)
			}
		}
	}
}

// closeGroup makes a group of head and the functions opened after it.
func (g *Graph) closeGroup(open []*core.Func, head *core.Func, grouped []bool) []*core.Func {
	first := len(open) - 1
	for open[first] != head {
		first--
	}
	for _, f := range open[first:] {
		grouped[f.Index], g.funcs[f.Index].group = true, len(g.Groups)
	}
	g.Groups = append(g.Groups, append([]*core.Func(nil), open[first:]...))
	return open[:first]
}
