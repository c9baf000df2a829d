package picture

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

const (
	mostFigures  = 8
	mostPointers = 12 // of one figure
	// How many calls out the whole is looked for, so that the part in hand is among the nodes drawn.
	treeContext  = 5
	chainContext = mostLinks / 2
)

// A scene is the figures of one call, as they are being drawn.
type scene struct {
	*Album
	*call
	sketches []*sketch
	placed   map[place]placing
	trees    map[place]*sketch
	integers map[place]int
	inScope  map[*core.Var]bool
}

// A sketch is a figure with what it is of.
type sketch struct {
	report.Figure
	t     *core.Type
	value value.Value
	tree  *tree
}

// A placing says where in a figure a place starts.
type placing struct {
	*sketch
	offset int
}

func (a *Album) figuresOf(c *call) (figures []report.Figure) {
	s := &scene{Album: a, call: c, placed: map[place]placing{}, trees: map[place]*sketch{}, integers: map[place]int{}, inScope: map[*core.Var]bool{}}
	var places []place
	for _, b := range c.Scope() {
		// The core keeps a counter in scope after its loop.
		if loop := c.counted[b.Var]; loop != nil && !c.isIn(loop) {
			continue
		}
		s.inScope[b.Var] = true
		s.visit(place{root: b.Var}, b.Var.Type, b.Value, 0, &places)
	}
	for _, k := range c.standing {
		for _, read := range k.stretches {
			if at := (place{root: read.root, old: true}); read.old && !slices.Contains(places, at) {
				then, _ := c.OnEntry(at.root)
				s.visit(at, at.root.Type, then, 0, &places)
			}
		}
	}
	for _, at := range places {
		s.addIndexes(at)
	}
	s.addMarks()
	s.addClaims()
	for _, k := range s.sketches {
		if k.tree == nil {
			s.fill(k)
		}
		figures = append(figures, k.Figure)
	}
	return figures
}

// visit finds the figures and the integers in a value, and adds the places that it passes to a list.
func (s *scene) visit(at place, t *core.Type, v value.Value, depth int, places *[]place) {
	const mostDepth, mostPlaces = 4, 512
	if depth > mostDepth || len(*places) > mostPlaces || t.Abstract != nil {
		return
	}
	*places = append(*places, at)
	switch items := v.Items(); {
	case t.Kind == core.KindInt:
		s.integers[at] = position(t, v)
	case s.nodeShape(t) != nil:
		s.trees[at] = s.addNodes(at, t, v)
	case isSequence(t) || t.Cell && isSequence(t.Elem):
		s.addSequence(at, t, v)
	case t.Cell && len(items) == 1:
		s.visit(at, t.Elem, items[0], depth, places)
	case t.Kind == core.KindRecord:
		for i, item := range items {
			s.visit(at.with(fieldStep(t, t.Fields, i)), t.Fields[i].Type, item, depth+1, places)
		}
	case t.Kind == core.KindSum:
		for i, item := range items {
			s.visit(at.with(fieldStep(t, t.Variants[v.N].Fields, i)), t.Item(v, i), item, depth+1, places)
		}
	}
}

// begin starts a figure, unless there are enough.
func (s *scene) begin(of *call, at place, t *core.Type, v value.Value) *sketch {
	k := &sketch{Figure: report.Figure{Name: clip(at.String()), Function: of.f.Name, Outer: of != s.call}, t: t, value: v}
	if len(s.sketches) < mostFigures {
		s.sketches = append(s.sketches, k)
	}
	return k
}

func (k *sketch) point(name string, at int, isRow bool) {
	if p := (report.Pointer{Name: clip(name), At: at, IsRow: isRow}); len(k.Pointers) < mostPointers && !slices.Contains(k.Pointers, p) {
		k.Pointers = append(k.Pointers, p)
	}
}

// wholeOf is what the parameter at a place was given a part of, unless it has been assigned since.
func (s *scene) wholeOf(at place) *whole {
	if at.path != "" || at.old || s.assigned[at.root] {
		return nil
	}
	return s.wholes[at.root]
}

func (s *scene) addSequence(at place, t *core.Type, v value.Value) {
	for _, k := range s.sketches {
		if t.Kind == core.KindArray && v.Ref != nil && k.value.Ref == v.Ref {
			k.Aliases, s.placed[at] = append(k.Aliases, clip(at.String())), placing{k, 0}
			return
		}
	}
	var in placing
	if w := s.wholeOf(at); w != nil && w.offset > 0 {
		// Two parameters may be parts of one list.
		if i := slices.IndexFunc(s.sketches, func(k *sketch) bool { return k.value == w.value }); i >= 0 {
			in = placing{s.sketches[i], w.offset}
		} else {
			in = placing{s.begin(w.of, w.place, t, w.value), w.offset}
		}
	} else if at.path == "" && !at.old && !s.InOld() {
		list, offset := s.listOf(s.call, at.root, v)
		from, _ := s.placeOf(list, 0)
		in = s.placed[from]
		in.offset += offset
	}
	if in.sketch == nil {
		in = placing{s.begin(s.call, at, t, v), 0}
	} else {
		in.point(at.String(), in.offset, isGrid(t))
	}
	s.placed[at] = in
}

// addNodes draws a recursive value, or points to it in one that it is a part of.
func (s *scene) addNodes(at place, t *core.Type, v value.Value) *sketch {
	var from slot
	if at.path == "" && !s.assigned[at.root] && !s.InOld() {
		from = s.slotOf(at.root)
	}
	for _, k := range s.sketches {
		if k.tree == nil {
			continue
		}
		if node, found := k.tree.find(t, v, from); found {
			k.point(at.String(), node, false)
			return k
		}
	}
	if w := s.wholeOf(at); w != nil {
		most := treeContext
		if s.nodeShape(t).isChain {
			most = chainContext
		}
		for ; w.outer != nil && most > 1; most-- {
			w = w.outer
		}
		if s.nodeShape(w.t) != nil {
			g := s.treeOf(w.t, w.value)
			if node, found := g.find(t, v, from); found && node > 0 {
				k := s.begin(w.of, w.place, w.t, w.value).show(g)
				k.point(at.String(), node, false)
				return k
			}
		}
	}
	return s.begin(s.call, at, t, v).show(s.treeOf(t, v))
}

func (k *sketch) show(g *tree) *sketch {
	if k.tree, k.Nodes, k.Kind = g, g.nodes, "tree"; g.isChain {
		k.Kind = "chain"
	}
	return k
}

// locate finds the figure that has a place: as its one row, or as the rows of a grid.
func (s *scene) locate(at place) (in placing, isGridRow bool) {
	at.path, isGridRow = strings.CutSuffix(at.path, anyElement)
	if in = s.placed[at]; in.sketch != nil && isGridRow != isGrid(in.t) {
		return placing{}, false
	}
	return in, isGridRow
}

func (s *scene) addIndexes(array place) {
	in := s.placed[array]
	if in.sketch == nil {
		return
	}
	add := func(indexed place, offset int, isRow bool) {
		for _, at := range s.positions(s.plan, indexed, 0) {
			if n, inScope := s.integers[at]; inScope {
				in.point(at.String(), n+offset, isRow)
			} else if item := s.cursors[at.root]; item != nil && s.inScope[item] {
				in.point(item.Name, position(at.root.Type, s.Read(at.root))+offset, isRow)
			}
		}
	}
	if add(array, in.offset, isGrid(in.t)); isGrid(in.t) {
		add(array.with(anyElement), 0, false)
	}
}

// cellAt gives a spot's figure, and its row and position in that.
func (s *scene) cellAt(at spot) (k *sketch, row, cell int) {
	in, isGridRow := s.locate(at.place)
	if isGridRow {
		return in.sketch, at.row + in.offset, at.at
	}
	return in.sketch, 0, at.at + in.offset
}

func (s *scene) addMarks() {
	for _, t := range s.touched {
		if k, row, at := s.cellAt(t.spot); k != nil {
			// Only the index that stopped the run is outside, and it is another kind of fault if none is.
			if (at < 0 || at >= len(k.row(row))) == (t.kind == outside) {
				addMark(&k.Figure, report.Mark{Kind: t.kind, Row: row, At: at})
			}
			continue
		}
		if grid := s.placed[t.place]; grid.sketch != nil && t.kind == outside {
			addMark(&grid.Figure, report.Mark{Kind: outside, Row: t.at + grid.offset})
		}
		for _, k := range s.sketches {
			// Two values may share a node, and only one of them break a clause.
			if k.tree == nil || t.kind == breaks && k != s.trees[t.place] {
				continue
			}
			if node, found := k.tree.byObject[t.node]; found && t.kind != outside {
				addMark(&k.Figure, report.Mark{Kind: t.kind, At: node})
			}
		}
	}
}

func addMark(f *report.Figure, m report.Mark) {
	if !slices.Contains(f.Marks, m) {
		f.Marks = append(f.Marks, m)
	}
}

func (s *scene) addClaims() {
	slices.SortFunc(s.standing, func(x, y *check) int { return x.rank - y.rank })
	for _, c := range s.standing {
		for _, k := range s.sketches {
			if !slices.ContainsFunc(s.subjects[c.site], func(at place) bool { in, _ := s.locate(at); return in.sketch == k }) {
				continue
			}
			const longest = 200
			claim := report.CellClaim{Kind: string(c.site.Kind), Code: compile.Clip(s.unit.Excerpt(c.site.Span), longest), Place: c.rank, Holds: c.holds, Stale: c.stale}
			for _, read := range c.stretches {
				if in, row, from := s.cellAt(read.spot); in == k {
					if from, to := max(from, 0), min(from+read.end-read.at, len(k.row(row))); from < to {
						claim.Stretches = append(claim.Stretches, report.Stretch{Name: clip(read.name), Row: row, From: from, To: to})
					}
				}
			}
			k.Claims = append(k.Claims, claim)
		}
	}
}

// longestText bounds, in bytes, a name or a value in a figure.
const longestText = 40

func clip(text string) string { return compile.Clip(text, longestText) }

// text spells a value, in a time that doesn't depend on its size.
func (a *Album) text(t *core.Type, v value.Value) string {
	if t.Kind == core.KindString && len(v.Text()) > 2*longestText {
		v = value.String(v.Text()[:2*longestText])
	}
	if room := 8 * longestText; !fits(v, &room) {
		return "…"
	}
	return clip(literal.Format(a.unit.Program.Notation, t, v))
}

func fits(v value.Value, room *int) bool {
	*room -= len(v.Text()) + 4*len(v.Items())
	return *room >= 0 && !slices.ContainsFunc(v.Items(), func(item value.Value) bool { return !fits(item, room) })
}
