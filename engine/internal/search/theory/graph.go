package theory

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/model"
	"github.com/proviso-verify/proviso/engine/internal/search/solver"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// A graph is the congruence closure of the equations that are true at a point, with a proof
// forest as in Nieuwenhuis and Oliveras. Two numbers count as equal if the point gives them one value.
type graph struct {
	point   *solver.Point
	terms   []term // all that matter but arithmetic, oldest first
	nodes   map[term]*node
	classes []*node         // the roots
	byName  map[int64]*node // likewise
	byHead  map[head][]term // see alike
	unequal []term          // the false equations
	foralls [2][]term       // the quantifiers: false, then true
	clashes [][2]term       // pairs of numbers that congruence says are equal, and the point doesn't
	equated map[*node]bool  // the classes that an equation of the hypotheses speaks of
	first   map[signature]term
}

type node struct {
	term      term
	root      *node
	next      *node // in the proof forest
	congruent bool  // whether next is equal by congruence, and not by an equation

	// Of a root:
	members     []term
	constructor term   // the member that says most plainly what the value is, if any
	users       []term // the terms that have a member as an argument
}

// A head is what two applications of one function have in common.
type head struct {
	op     logic.Op
	symbol *logic.Symbol
	sort   *logic.Sort
}

func headOf(t term) head { return head{t.Op, t.Symbol, t.Sort} }

type signature struct {
	head
	args uint64 // a hash
}

func newGraph(p *solver.Point) *graph {
	g := &graph{point: p, terms: p.Terms()}
	if slices.ContainsFunc(g.terms, func(t term) bool { return !t.IsInt() }) {
		g.nodes, g.equated = map[term]*node{}, map[*node]bool{}
	}
	slices.SortFunc(g.terms, func(a, b term) int { return a.ID - b.ID })
	for _, t := range g.terms {
		if !t.IsInt() {
			n := &node{term: t, members: []term{t}}
			g.nodes[t], n.root = n, n
		}
	}
	p.Spend(2*len(g.terms) + 8*len(g.nodes))
	var equations []term
	for atom, holds := range p.Atoms() {
		switch {
		case atom.Op == logic.OpForall:
			g.foralls[model.Truth(holds).Sign()] = append(g.foralls[model.Truth(holds).Sign()], atom)
		case atom.Op != logic.OpEq:
		case holds:
			equations = append(equations, atom)
			g.merge(atom.Args[0], atom.Args[1], false)
		default:
			g.unequal = append(g.unequal, atom)
		}
	}
	if len(g.nodes) > 0 {
		for g.close() {
		}
		g.survey(slices.Concat(equations, g.unequal))
	}
	return g
}

// alike lists the terms that apply the same function as t.
func (g *graph) alike(t term) []term {
	if g.byHead == nil {
		g.byHead = map[head][]term{}
		for _, t := range g.terms {
			if len(model.Arguments(t)) > 0 && t.Op != logic.OpIte {
				g.byHead[headOf(t)] = append(g.byHead[headOf(t)], t)
			}
		}
	}
	return g.byHead[headOf(t)]
}

// close merges the applications whose arguments are equal, and reports whether there were any.
func (g *graph) close() (merged bool) {
	g.first, g.clashes = make(map[signature]term, len(g.terms)), g.clashes[:0]
	for _, t := range g.terms {
		if len(model.Arguments(t)) == 0 || t.Op == logic.OpIte || t.IsArithmetic() {
			continue
		}
		g.point.Spend(3 + len(t.Args))
		key := signature{head: headOf(t)}
		for _, arg := range t.Args {
			key.args = key.args*0x9e3779b97f4a7c15 + g.valueOf(arg).Hash()
		}
		other := g.first[key]
		switch {
		case other == nil:
			g.first[key] = t
		case !slices.EqualFunc(t.Args, other.Args, g.equal) || g.equal(t, other):
		case t.IsInt():
			g.clashes = append(g.clashes, [2]term{t, other})
		default:
			g.merge(t, other, true)
			merged = true
		}
	}
	return merged
}

// classOf is the root of the class of t. A term that the point doesn't read is alone in one.
func (g *graph) classOf(t term) *node {
	if n := g.nodes[t]; n != nil {
		return n.root
	}
	return &node{term: t, members: []term{t}}
}

// name numbers the class of a term that is no number.
func (g *graph) name(t term) num.Int { return num.Of(int64(g.classOf(t).term.ID)) }

func (g *graph) valueOf(t term) num.Int {
	if t.IsInt() {
		return g.point.Value(t)
	}
	return g.name(t)
}

func (g *graph) equal(x, y term) bool {
	return x == y || x.IsInt() == y.IsInt() && g.valueOf(x).Equal(g.valueOf(y))
}

func (g *graph) merge(x, y term, congruent bool) {
	from, to := g.nodes[x], g.nodes[y]
	if from.root == to.root {
		return
	}
	if len(from.root.members) > len(to.root.members) {
		from, to = to, from
	}
	joining := from.root.members
	to.root.members = append(to.root.members, joining...)
	// Turn the smaller tree round, so that it hangs from the new edge.
	for n, next := from, to; n != nil; {
		after, wasCongruent := n.next, n.congruent
		n.next, n.congruent = next, congruent
		n, next, congruent = after, n, wasCongruent
	}
	for _, member := range joining {
		g.nodes[member].root = to.root
	}
}

func isConstructor(t term) bool {
	return t.Op == logic.OpConstruct || t.Op == logic.OpCons || t.Op == logic.OpList || t.Op == logic.OpApp && t.Symbol.Allocated
}

// survey fills in what the roots keep about their classes.
func (g *graph) survey(equations []term) {
	g.byName = map[int64]*node{}
	for _, t := range g.terms {
		if n := g.nodes[t]; n != nil {
			if n.root == n {
				g.classes, g.byName[int64(t.ID)] = append(g.classes, n), n
				slices.SortFunc(n.members, func(a, b term) int { return a.ID - b.ID })
			}
			if known := n.root.constructor; isConstructor(t) && (known == nil || expanded(known) != nil && expanded(t) == nil) {
				n.root.constructor = t
			}
		}
		for _, arg := range model.Arguments(t) {
			if n := g.nodes[arg]; n != nil && t.Op != logic.OpIte {
				n.root.users = append(n.root.users, t)
			}
		}
	}
	for _, equation := range equations {
		if x, y := equation.Args[0], equation.Args[1]; !isBranch(x, y) && !isBranch(y, x) {
			g.equated[g.classOf(x)], g.equated[g.classOf(y)] = true, true
		}
	}
}

func isBranch(choice, t term) bool {
	return choice.Op == logic.OpIte && slices.Contains(choice.Args, t)
}

// expanded is the value that a constructor only puts together again from its own parts, if it does.
func expanded(made term) term {
	switch {
	case made.Op == logic.OpCons && made.Args[1].Op == logic.OpTail:
		whole, item := made.Args[1].Args[0], made.Args[0]
		for base := whole; item.Op == logic.OpAt; base = base.Args[0] {
			if item.Args[0] == base {
				return whole
			} else if base.Op != logic.OpTail {
				break
			}
		}
	case made.Op == logic.OpConstruct && len(made.Args) > 0:
		first := made.Args[0]
		if !slices.ContainsFunc(made.Args, func(field term) bool { return field.Op != logic.OpSelect || field.Args[0] != first.Args[0] }) {
			return first.Args[0]
		}
	}
	return nil
}

// isShape reports whether the builder can read the parts of t off the way that it is written.
func isShape(t term) bool {
	return t.Op != logic.OpIte && t.IsBuilt() || t.Op == logic.OpConstruct || t.Op == logic.OpStore
}

// shapes gives, by the name of each class, the member that shows how its value is put together.
func (g *graph) shapes() map[int64]term {
	if len(g.classes) == 0 {
		return nil
	}
	shapes := map[int64]term{}
	for _, class := range g.classes {
		shape := class.constructor
		if i := slices.IndexFunc(class.members, func(t term) bool { return isShape(t) && t.Op != logic.OpTail }); shape == nil && i >= 0 {
			shape = class.members[i]
		}
		if shape != nil && isShape(shape) && expanded(shape) == nil {
			shapes[int64(class.term.ID)] = shape
		}
	}
	return shapes
}

// path lists the nodes from x to y in the proof forest.
func (g *graph) path(x, y term) []*node {
	var up, down []*node
	for n := g.nodes[x]; n != nil; n = n.next {
		up = append(up, n)
	}
	for n := g.nodes[y]; ; n = n.next {
		if i := slices.Index(up, n); i >= 0 {
			slices.Reverse(down)
			return append(up[:i+1], down...)
		}
		down = append(down, n)
	}
}
