package vcgen

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// A Program holds what is worked out once about each function. It is safe for concurrent use.
type Program struct {
	Graph   *flow.Graph
	layouts []atomic.Pointer[layout]

	mu     sync.Mutex
	writes map[*core.Func]*writes
}

// NewProgram prepares for the functions of p, whose call graph is given.
func NewProgram(p *core.Program, graph *flow.Graph) *Program {
	return &Program{Graph: graph, layouts: make([]atomic.Pointer[layout], len(p.Funcs)), writes: map[*core.Func]*writes{}}
}

func (p *Program) layoutOf(f *core.Func) *layout {
	if p.layouts[f.Index].Load() == nil {
		p.layouts[f.Index].Store(newLayout(f))
	}
	return p.layouts[f.Index].Load()
}

// Repeats reports whether f itself recurs or has a loop, so that it can't be written out as one term.
func (p *Program) Repeats(f *core.Func) bool { return p.Graph.Recursive(f) || p.layoutOf(f).loops }

// Reported reports whether f is verified in its own right, and so has a Summary.
// Other functions are seen only where they are called.
func Reported(f *core.Func) bool { return f.Role != core.RoleLocal && f.Role != core.RoleLibrary }

// A Generator makes conditions with one builder. Its sorts and function symbols mean the same in all of them.
type Generator struct {
	*Program
	Builder *logic.Builder

	sorts       sorts
	clock       int32
	origins     map[*logic.Symbol]*Origin
	functions   map[any][]function
	meanings    map[*logic.Symbol]*core.Func // of function symbols and closures
	closures    map[*core.Func]*logic.Symbol
	formals     map[*core.Func]*Formals
	charLens    map[term]term
	definitions map[definitionKey]*Definition
}

// NewGenerator makes a generator with a builder of its own.
func (p *Program) NewGenerator() *Generator {
	return &Generator{
		Program: p, Builder: logic.NewBuilder(), sorts: sorts{byType: map[*core.Type]*logic.Sort{}, types: map[*logic.Sort]*core.Type{}},
		origins: map[*logic.Symbol]*Origin{}, functions: map[any][]function{}, meanings: map[*logic.Symbol]*core.Func{},
		closures: map[*core.Func]*logic.Symbol{}, formals: map[*core.Func]*Formals{}, charLens: map[term]term{}, definitions: map[definitionKey]*Definition{},
	}
}

// now makes the origin of an unknown that belongs to this moment of the run.
func (g *Generator) now(gap string, at source.Span) *Origin {
	g.clock++
	return &Origin{Gap: gap, Span: at, born: g.clock}
}

func (g *Generator) symbol(name string, sort *logic.Sort, origin *Origin) *logic.Symbol {
	symbol := &logic.Symbol{Name: name, Sort: sort, Born: origin.born}
	if origin.Gap != "" {
		g.origins[symbol] = origin
	}
	return symbol
}

// Unknown is a new unknown constant, younger than any before it.
func (g *Generator) Unknown(name string, sort *logic.Sort) term {
	return g.Builder.App(g.symbol(name, sort, g.now("", source.Span{})))
}

// GapOf tells what a symbol stands for that the prover couldn't see through, or is nil.
func (g *Generator) GapOf(symbol *logic.Symbol) *Origin { return g.origins[symbol] }

// FuncOf is the function whose results, or whose value, a symbol stands for. It is nil for any other symbol.
func (g *Generator) FuncOf(symbol *logic.Symbol) (f *core.Func, isValue bool) {
	f = g.meanings[symbol]
	return f, f != nil && g.closures[f] == symbol
}

// A function is the symbol for a function or a primitive at one signature.
type function struct {
	signature []*logic.Sort
	symbol    *logic.Symbol
}

// applied is the value at args of the function that key identifies, which means the same at every moment.
func (g *Generator) applied(key any, name string, origin Origin, result *logic.Sort, args ...term) term {
	signature := []*logic.Sort{result}
	for _, arg := range args {
		if signature = append(signature, arg.Sort); arg.IsInt() {
			signature[len(signature)-1] = logic.Int
		}
	}
	i := slices.IndexFunc(g.functions[key], func(f function) bool { return slices.Equal(f.signature, signature) })
	if i < 0 {
		i = len(g.functions[key])
		g.functions[key] = append(g.functions[key], function{signature, g.symbol(name, result, &origin)})
	}
	return g.Builder.App(g.functions[key][i].symbol, args...)
}

// maxWork bounds a whole run, the function's own statements included.
const maxWork = 4_000_000

// Generate runs f on unknown inputs. summary says what may be assumed of each
// callee. The result is nil if f is too large to describe, or can't have the plan's Ranges.
func (g *Generator) Generate(f *core.Func, plan Plan, summary func(*core.Func) Summary) *VC {
	if plan.Ranges != Machine && !g.CanBeTotal(f) {
		return nil
	}
	x := g.newExecutor(f, plan, summary)
	if !g.Builder.Within(maxWork, x.start) {
		return nil
	}
	return x.vc
}
