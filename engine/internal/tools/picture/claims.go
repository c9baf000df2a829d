package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A clause's range is the cells that checking it read, by a quantifier's variable or in a function that it
// called. Where a quantifier was decided early, the range goes on over the cells that it would have read.

// The kinds of mark.
const (
	read    = "read"
	written = "written"
	witness = "witness"
	breaks  = "breaks"
	outside = "outside"
)

const (
	mostTouches   = 16
	mostStretches = 128
)

// A touch is a cell, or else a node, that is to be marked.
type touch struct {
	spot
	node *value.Object
	kind string
	stmt core.Stmt
}

// A stretch is the cells from a spot up to an end, which is left out.
type stretch struct {
	spot
	end  int
	name string
}

// A check is one evaluation of a clause.
type check struct {
	*clause
	stretches    []stretch
	sights       []sight // in the turns that decided its quantifiers, and of its own outside any
	quantifiers  int     // that are under way
	holds, stale bool
}

// A sight is a cell that a check read.
type sight struct {
	touch
	ranges bool           // whether it is part of the range
	by     *core.Quantify // whose variable gave the index
	slope  int            // 1 or -1 if the index goes up or down with that variable
}

// checks are what a call knows of clauses.
type checks struct {
	standing []*check // of its own, those worth showing
	open     *check
	asker    *check                 // that it was called for
	turns    map[*core.Quantify]int // where the sights of each one's present turn start
	// denied is the innermost part of a list or a tree that a function was false of, if its last callee was false.
	denied *touch
}

// checking gives the check that the call's present statement is part of, if any.
func (c *call) checking() *check {
	own := c.owners[c.Stmt()]
	if own == nil {
		return c.asker
	}
	if c.open == nil || c.open.clause != own {
		c.open, c.denied = &check{clause: own}, nil
	}
	return c.open
}

func position(t *core.Type, v value.Value) int {
	if v.N < 0 && !t.Signed {
		return math.MaxInt
	}
	return int(v.N)
}

func (w watcher) Reaching(s core.Stmt, in *vm.Activation) {
	c := callOf(in)
	k := c.checking()
	if q, ok := s.(*core.Quantify); ok {
		c.turn(k, q)
		return
	}
	t := touch{kind: read, stmt: s}
	var row, index core.Operand
	c.eachIndex(s, func(array place, r, i core.Operand) {
		t.spot, row, index = c.spotIn(array, r, position(i.TypeOf(), c.Read(i))), r, i
	})
	if store, ok := s.(*core.Store); ok {
		if t.kind = written; store.Var.Type.Cell {
			t.node = c.Read(store.Var).Ref
		}
	}
	c.latest = t
	if i, _ := index.(*core.Var); c.owners[s] == nil && c.varies[i] == nil && len(c.touched) < mostTouches {
		c.touched = append(c.touched, t)
	}
	if k == nil || t.kind != read {
		return
	}
	list := s.(*core.Assign).Args[0]
	if from, offset := w.listOf(c, list, c.Read(list)); from != list {
		t.spot = c.spotOf(from, t.at+offset)
	}
	if t.spot = c.asked(t.spot); t.root != nil {
		c.see(k, t, row, index)
	}
}

func (c *call) turn(k *check, q *core.Quantify) {
	switch {
	case k == nil:
	case c.Read(q.Var).N != c.Read(q.Lo).N:
		k.sights = k.sights[:min(c.turns[q], len(k.sights))]
	default:
		if c.turns == nil {
			c.turns = map[*core.Quantify]int{}
		}
		c.turns[q] = len(k.sights)
		k.quantifiers++
	}
}

func (c *call) see(k *check, t touch, row, index core.Operand) {
	r, _ := row.(*core.Var)
	i, _ := index.(*core.Var)
	s := sight{touch: t, by: cmp.Or(c.varies[i], c.varies[r])}
	if s.ranges = s.by != nil || k != c.open; s.ranges {
		k.cover(s.stretch(t.at, t.at+1))
	}
	if c.varies[i] != nil {
		for _, part := range c.terms(nil, i, 1, 0, func(v *core.Var) bool { return c.varies[v] != nil }) {
			if part.root == s.by.Var && math.Abs(part.times) == 1 {
				s.slope = int(part.times)
			}
		}
	}
	if len(k.sights) < mostStretches && (k.quantifiers > 0 || !s.ranges) {
		k.sights = append(k.sights, s)
	}
}

func (s sight) stretch(from, end int) stretch {
	made := stretch{spot: spot{s.place, s.row, from}, end: end}
	if s.by != nil && vm.WitnessOf(s.by) != nil {
		made.name = vm.WitnessOf(s.by).Name
	}
	return made
}

func (k *check) cover(more stretch) {
	for i := len(k.stretches) - 1; i >= 0; i-- {
		if s := &k.stretches[i]; s.place == more.place && s.row == more.row && s.name == more.name && s.at <= more.end && more.at <= s.end {
			s.at, s.end = min(s.at, more.at), max(s.end, more.end)
			return
		}
	}
	if len(k.stretches) < mostStretches {
		k.stretches = append(k.stretches, more)
	}
}

func (w watcher) Quantified(q *core.Quantify, in *vm.Activation) {
	const far = 1 << 40 // past the end of any array
	c := callOf(in)
	k, at, end := c.checking(), c.Read(q.Var).N, c.Read(q.Hi).N
	if k == nil {
		return
	}
	if k.quantifiers--; at >= end {
		return
	}
	left := int(min(uint64(end-at-1), far))
	for i := c.turns[q]; i < len(k.sights); i++ {
		s := &k.sights[i]
		if s.by == q && s.slope != 0 {
			k.cover(s.stretch(s.at+min(s.slope*left, 0), s.at+1+max(s.slope*left, 0)))
		}
		if s.ranges && s.kind == read && (s.by == q || s.by == nil || !q.Exists) {
			if s.kind = breaks; q.Exists {
				s.kind = witness
			}
		}
	}
}

// judge brings a call's checks up to date with one of its steps.
func (w watcher) judge(c *call, step *vm.Step) {
	switch step.Kind {
	case vm.StepReturn:
		w.answer(c, step.Values[0])
	case vm.StepTurn:
		c.open = nil // a check that was passed over
	}
	inClause := step.Kind == vm.StepClause || step.Kind == vm.StepReturn || c.owners[c.Stmt()] != nil
	c.standing = slices.DeleteFunc(c.standing, func(k *check) bool {
		if k.site.Kind != core.SiteInvariant {
			return !inClause || k.site == step.Site
		}
		return !c.isIn(c.loops[k.site]) || k.site == step.Site
	})
	for _, k := range c.standing {
		k.stale = k.stale || step.Kind == vm.StepAssign && slices.Contains(k.reads, step.Values[0].Var)
	}
	if step.Kind == vm.StepClause && c.clauses[step.Site] != nil {
		w.close(c, c.clauses[step.Site], step.Holds)
	}
}

func (w watcher) close(c *call, own *clause, holds bool) {
	k := c.open
	if c.open = nil; k == nil || k.clause != own {
		k, c.denied = &check{clause: own}, nil
	}
	k.holds = holds
	for _, s := range k.stretches {
		if !slices.Contains(w.subjects[k.site], s.place) {
			w.subjects[k.site] = append(w.subjects[k.site], s.place)
		}
	}
	if len(w.subjects[k.site]) > 0 {
		c.standing = append(c.standing, k)
	}
	isBroken := false
	for _, s := range k.sights {
		if s.kind == witness || !holds && (s.kind == breaks || !s.ranges) {
			c.touched, isBroken = append(c.touched, s.touch), isBroken || s.kind == breaks
		}
	}
	if !holds && !isBroken && c.denied != nil {
		c.touched = append(c.touched, *c.denied)
	}
}

// answer tells a caller where, in a list or a tree, a function that a clause asked first said no.
func (w watcher) answer(c *call, result vm.Datum) {
	if c.asker == nil || c.Caller == nil || result.Type.Kind != core.KindBool {
		return
	}
	caller := callOf(c.Caller)
	if caller.denied = c.denied; result.Value.Bool() {
		caller.denied = nil
		return
	}
	for _, param := range c.f.Params {
		switch given := c.wholes[param]; {
		case caller.denied != nil || given == nil || !c.callsItself:
		case w.nodeShape(param.Type) != nil:
			_, node := unwrap(param.Type, c.Read(param))
			caller.denied = &touch{spot: given.asked, node: node.Ref, kind: breaks}
		case w.isList(param.Type):
			caller.denied = &touch{spot: given.asked, kind: breaks}
		}
	}
}
