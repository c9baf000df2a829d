package picture

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A whole is a caller's value that a parameter is, or is a part of. A recursion over a list or a tree is drawn as a walk through the whole.
type whole struct {
	of    *call
	place place
	t     *core.Type
	value value.Value

	offset int  // of the parameter in a list
	slot   slot // of the parameter in a tree
	// outer is the whole that this one is a part of in turn. That of a list is the outermost at once.
	outer *whole
	// asked is where the parameter is in the call whose clause is being checked, if one is.
	asked spot
}

// A spot is a cell of an array or a list.
type spot struct {
	place
	row, at int
}

// A slot is a field of an object. It tells a leaf that holds nothing from the others.
type slot struct {
	holder *value.Object
	field  int
}

// origin follows x back, through variables that are assigned once and by the steps that follows allows, to the furthest that has a place.
func (c *call) origin(x core.Operand, follows func(*core.Assign) bool) core.Operand {
	furthest := x
	for range deepest {
		v, _ := x.(*core.Var)
		s, ok := c.defs[v].(*core.Assign)
		if !ok || !follows(s) {
			break
		}
		if x = s.Args[0]; s.Op == core.OpPrepend {
			x = s.Args[1]
		}
		if at, _ := c.placeOf(x, 0); at.root != nil && at.root.Name != "" {
			furthest = x
		}
	}
	return furthest
}

// listOf finds the list that x, which holds v, is the end of, and how far in it starts. An array is only ever itself.
func (a *Album) listOf(c *call, x core.Operand, v value.Value) (list core.Operand, offset int) {
	if !a.isList(x.TypeOf()) {
		return x, 0
	}
	list = c.origin(x, func(s *core.Assign) bool {
		return s.Op == core.OpMove || s.Op == core.OpSlice || s.Op == core.OpPrepend
	})
	if list == x {
		return x, 0
	}
	all, own := c.Read(list).Items(), v.Items()
	offset = len(all) - len(own)
	for i := range min(len(own), mostCells) {
		if offset < 0 || all[offset+i] != own[i] {
			return x, 0
		}
	}
	return list, offset
}

func (a *Album) isList(t *core.Type) bool { return isSequence(t) && a.unit.Program.Notation.Lists }

// slotOf finds the field that x was read from, if any.
func (c *call) slotOf(x core.Operand) slot {
	for range deepest {
		v, _ := x.(*core.Var)
		if w := c.wholes[v]; w != nil && !c.assigned[v] {
			return w.slot
		}
		s, ok := c.defs[v].(*core.Assign)
		switch {
		case !ok || !selects(s):
			return slot{}
		case s.Op == core.OpField:
			return slot{c.Read(s.Args[0]).Ref, s.N}
		case s.Op == core.OpPayload && !isWrapper(s.Args[0].TypeOf()):
			return slot{c.Read(s.Args[0]).Ref, int(s.Args[1].(core.Const).Value.N)}
		}
		x = s.Args[0]
	}
	return slot{}
}

// lend notes what of its caller's a parameter has been given.
func (a *Album) lend(caller *call, arg core.Operand, c *call, param *core.Var) {
	if param.Type.Kind < core.KindSeq {
		return
	}
	w := &whole{of: caller, t: param.Type, value: c.Read(param)}
	from := arg
	if a.nodeShape(param.Type) != nil {
		w.slot = caller.slotOf(arg)
		from = caller.origin(arg, func(s *core.Assign) bool {
			return selects(s) && (a.nodeShape(s.Args[0].TypeOf()) != nil || s.Args[0].TypeOf().Kind == core.KindRecord)
		})
	} else {
		from, w.offset = a.listOf(caller, arg, w.value)
	}
	w.asked = caller.spotOf(from, w.offset)
	if w.place = w.asked.place; w.place.root == nil || w.place.root.Name == "" {
		return
	}
	if from != arg {
		w.t, w.value = from.TypeOf(), caller.Read(from)
	}
	w.asked, w.outer = caller.asked(w.asked), caller.wholes[w.place.root]
	if outer := w.outer; outer != nil && (w.place.path != "" || caller.assigned[w.place.root]) {
		w.outer = nil
	} else if outer != nil && a.isList(w.t) {
		w.of, w.place, w.value, w.offset, w.outer = outer.of, outer.place, outer.value, outer.offset+w.offset, nil
	}
	if c.wholes == nil {
		c.wholes = map[*core.Var]*whole{}
	}
	c.wholes[param] = w
}

func (c *call) spotOf(x core.Operand, at int) spot {
	array, row := c.placeOf(x, 0)
	return c.spotIn(array, row, at)
}

func (c *call) spotIn(array place, row core.Operand, at int) spot {
	s := spot{place: array, at: at}
	if row != nil {
		s.row = position(row.TypeOf(), c.Read(row))
	}
	if s.root != nil && (s.old || c.InOld()) {
		_, s.old = c.OnEntry(s.root)
	}
	return s
}

// asked gives one of c's spots as the call whose clause is being checked knows it. It has no root if that one doesn't.
func (c *call) asked(s spot) spot {
	if c.owners[c.Stmt()] != nil {
		return s
	}
	w := c.wholes[s.root]
	if w == nil {
		return spot{}
	}
	if s.path == "" {
		return spot{w.asked.place, w.asked.row, w.asked.at + s.at}
	}
	return spot{w.asked.with(s.path), s.row + w.asked.at, s.at}
}
