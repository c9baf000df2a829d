package picture

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// The most that is drawn of a recursive value.
const (
	mostNodes    = 127
	mostLevels   = 8 // of a tree
	mostChildren = 16
	mostLinks    = 100 // of a chain
)

// A shape describes a type that holds values of itself.
type shape struct {
	leads   map[*core.Type]bool // the types inside it that it is inside in turn
	isChain bool
}

// isWrapper reports whether a type only says whether, or of which class, a value is: an Option, a nullable reference or an interface.
func isWrapper(t *core.Type) bool {
	return t.Transparent || len(t.Variants) == 2 && t.Variants[core.None].Name == "None" && len(t.Variants[core.None].Fields) == 0 && len(t.Variants[core.Some].Fields) == 1
}

// unwrap looks inside wrappers, as far as one that holds nothing.
func unwrap(t *core.Type, v value.Value) (*core.Type, value.Value) {
	for i := 0; i < deepest && isWrapper(t) && len(v.Items()) == 1; i++ {
		t, v = t.Item(v, 0), v.Items()[0]
	}
	return t, v
}

// shapeOf is nil unless the values of t are the nodes of a list or a tree.
func (a *Album) shapeOf(t *core.Type) *shape {
	if s, known := a.shapes[t]; known {
		return s
	}
	a.shapes[t] = nil
	if isWrapper(t) || t.Kind != core.KindSum && t.Kind != core.KindRecord && (!t.Cell || t.Elem.Kind != core.KindRecord) {
		return nil
	}
	holders := map[*core.Type][]*core.Type{}
	for queue := []*core.Type{t}; len(queue) > 0; queue = queue[1:] {
		if whole := queue[0]; whole.Abstract == nil && whole.Kind != core.KindFunc && whole.Kind != core.KindChannel {
			for _, part := range whole.Parts() {
				if holders[part] == nil && part != t {
					queue = append(queue, part)
				}
				holders[part] = append(holders[part], whole)
			}
		}
	}
	if holders[t] == nil {
		return nil
	}
	s := &shape{leads: map[*core.Type]bool{}, isChain: true}
	var cycle []*core.Type
	for queue := []*core.Type{t}; len(queue) > 0; queue = queue[1:] {
		if !s.leads[queue[0]] {
			s.leads[queue[0]], cycle, queue = true, append(cycle, queue[0]), append(queue, holders[queue[0]]...)
		}
	}
	s.isChain = !slices.ContainsFunc(cycle, s.branches)
	a.shapes[t] = s
	return s
}

// nodeShape is shapeOf t, or of what it may wrap.
func (a *Album) nodeShape(t *core.Type) *shape {
	for i := 0; i < deepest && isWrapper(t); i++ {
		for _, part := range t.Parts() {
			if t = part; a.shapeOf(t) != nil {
				break
			}
		}
	}
	return a.shapeOf(t)
}

// branches reports whether a value of t can hold more than one node.
func (s *shape) branches(t *core.Type) bool {
	several := func(v core.Variant) bool {
		return len(slices.DeleteFunc(slices.Clone(v.Fields), func(f core.Field) bool { return !s.leads[f.Type] })) > 1
	}
	return isSequence(t) || several(core.Variant{Fields: t.Fields}) || slices.ContainsFunc(t.Variants, several)
}

// A branch is a node that is yet to be drawn.
type branch struct {
	t             *core.Type
	v             value.Value
	slot          slot
	field         string
	parent, level int
}

// A tree is a recursive value as it is being drawn.
type tree struct {
	*Album
	*shape
	nodes    []report.Node
	byObject map[*value.Object]int
	bySlot   map[slot]int
	pending  []branch
	label    []string // of the node in hand
	children int      // likewise
}

func (a *Album) treeOf(t *core.Type, v value.Value) *tree {
	g := &tree{Album: a, shape: a.nodeShape(t), byObject: map[*value.Object]int{}, bySlot: map[slot]int{}, pending: []branch{{t: t, v: v, parent: -1}}}
	for ; len(g.pending) > 0; g.pending = g.pending[1:] {
		g.add(g.pending[0])
	}
	return g
}

func (g *tree) add(b branch) {
	t, v := unwrap(b.t, b.v)
	node, n := report.Node{Kind: "node", Parent: b.parent, Field: b.field}, len(g.nodes)
	same, isDrawn := g.byObject[v.Ref]
	switch {
	case t.Kind == core.KindSum && len(v.Items()) == 0:
		if node.Text = t.Variants[v.N].Name; countVariants(t, false) == 1 {
			node.Kind = "empty"
		}
	case isDrawn && t.Cell && !g.isChain && g.nodes[b.parent].Parent == same:
		return // a link back up
	case isDrawn && t.Cell:
		node.Kind, node.Same = "again", same
	case g.isChain && n >= mostLinks || !g.isChain && (b.level >= mostLevels || n >= mostNodes) || v.Ref == nil:
		node.Kind = "more"
	default:
		if !isDrawn {
			g.byObject[v.Ref] = n
		}
		node.Text = g.open(t, v, branch{parent: n, level: b.level + 1})
	}
	g.bySlot[b.slot], g.nodes = n, append(g.nodes, node)
}

func countVariants(t *core.Type, withFields bool) (count int) {
	for _, v := range t.Variants {
		if len(v.Fields) > 0 == withFields {
			count++
		}
	}
	return count
}

// open queues a node's children, and gives its label: what else it holds, after its variant if that needs saying.
func (g *tree) open(t *core.Type, v value.Value, child branch) string {
	g.label, g.children = nil, 0
	g.gather(t, v, child)
	label := strings.Join(g.label, ", ")
	switch {
	case t.Kind == core.KindSum && (label == "" || countVariants(t, true) > 1):
		label = strings.TrimSpace(t.Variants[v.N].Name + " " + label)
	case label == "":
		label = t.Name
	}
	return clip(label)
}

// gather sorts the items of v into children and labels. Records and sequences on the way to a child are looked through.
func (g *tree) gather(t *core.Type, v value.Value, child branch) {
	for i, item := range v.Items() {
		if child.slot = (slot{v.Ref, i}); t.Kind == core.KindRecord {
			child.field = t.Fields[i].Name
		} else if t.Kind == core.KindSum {
			child.field = t.Variants[v.N].Fields[i].Name
		}
		declared := t.Item(v, i)
		child.t, child.v = unwrap(declared, item)
		switch isInline := declared.Kind == core.KindRecord && t.Elem == nil || t.Cell; {
		case !g.leads[declared] || !g.leads[child.t]:
			g.label = append(g.label, g.text(declared, item))
		case g.children > mostChildren:
			return
		case isInline || g.shapeOf(child.t) == nil && !isWrapper(child.t):
			g.gather(child.t, child.v, child)
		default:
			if g.children++; g.children > mostChildren {
				child.t, child.v = core.Unit, value.Value{}
			}
			g.pending = append(g.pending, child)
		}
	}
}

// find gives the node that a value is, which was read from a slot if that is known.
func (g *tree) find(t *core.Type, v value.Value, from slot) (node int, found bool) {
	t, v = unwrap(t, v)
	if node, found = g.bySlot[from]; found && from.holder != nil && !t.Cell {
		// A field of an object may have been assigned since.
		return node, v.Ref != nil || g.nodes[node].Kind == "empty" || t.Kind == core.KindSum && g.nodes[node].Text == t.Variants[v.N].Name
	}
	node, found = g.byObject[v.Ref]
	return node, found
}
