package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An iteration is an §EACH over a collection, which .NET stops with an exception if the collection is changed under it.
type iteration struct {
	over    core.Operand
	changed *core.Var // whether this pass has changed it so
	written bool      // whether the body writes to a collection of its type
	handed  bool      // whether the body hands one to a call
}

func (f *function) isIterating(t *core.Type) bool {
	return slices.ContainsFunc(f.iterations, func(it *iteration) bool { return it.over.TypeOf() == t })
}

// noteChange tells the loops around that x is written to, and whether in a way that ends one over it.
func (f *function) noteChange(x, ends core.Operand) {
	for _, it := range f.iterations {
		if it.over.TypeOf() == x.TypeOf() && f.pure == 0 {
			it.written = true
			hit := f.both(ends, f.b.Op(core.OpEq, core.Bool, nowhere, x, it.over))
			f.b.Move(it.changed, f.b.Op(core.OpOr, core.Bool, nowhere, it.changed, hit), nowhere)
		}
	}
}

func (f *function) noteHandedOver(args []core.Operand) {
	for _, it := range f.iterations {
		it.handed = it.handed || f.pure == 0 && slices.ContainsFunc(args, func(x core.Operand) bool {
			return x.TypeOf().Contains(func(t *core.Type) bool { return t == it.over.TypeOf() })
		})
	}
}

// iterated lowers what an §EACH goes over. Of a dictionary's keys or values it gives the dictionary, and which field of an entry is meant.
func (f *function) iterated(e expr) (x core.Operand, column int) {
	if n, isName := e.(*name); isName {
		owner, dotted := n.qualifier()
		if column = slices.Index([]string{"Keys", "Values"}, n.last().text); column >= 0 && dotted && f.startsWithValue(n.parts()[0]) {
			x = f.dereference(f.variable(&owner, nil), n.span)
			if f.kindOf(x.TypeOf()) == dictionaryName {
				return x, column
			}
			return f.dereference(f.property(x, n.last(), nil, n.span), n.span), -1
		}
	}
	return f.dereference(f.value(e, nil), e.at()), -1
}

func (f *function) each(s *each) {
	x, column := f.iterated(s.items)
	switch t := x.TypeOf(); {
	case f.isExternal(t):
		x = f.enumerateUnknown(x, s)
	case s.key.text != "" && f.kindOf(t) != dictionaryName && t != invalid:
		x = f.failf(source.CodeType, s.items.at(), "expected a dictionary, found %s", typeName(t))
	case t != str && !f.isCollection(t):
		x = f.notACollection(x, s.items.at())
	}
	it := &iteration{over: f.fixedValue(x)}
	f.scopes.Push()
	defer f.scopes.Pop()
	// An index that the body assigns no longer counts the passes.
	i, index := f.b.Temp(core.I32), (*local)(nil)
	if s.index.text != "" {
		if index = f.declare(s.index, core.I32); !f.decl.assigned[s.index.text] {
			i = index.Var
		} else {
			f.b.Move(index.Var, zero32, s.span)
		}
	}
	f.b.Move(i, zero32, s.span)
	start := f.items(it.over, s.span)
	f.b.Count(i, f.length(start, s.span), s.span, func(loop *core.Loop, done *core.Block) {
		f.loopHints(&s.loopHead, loop)
		f.pass(s, it, start, i, column, done)
		if index != nil && index.Var != i {
			f.b.Move(index.Var, f.binary("+", index.Var, core.IntConst(core.I32, 1), s.span), nowhere)
		}
	})
}

// enumerateUnknown is the elements that a .NET object gives, of which nothing is known.
func (f *function) enumerateUnknown(x core.Operand, s *each) core.Operand {
	elem := f.external(unknownName, nil)
	if s.variable.typ != nil {
		elem = f.resolveValue(s.variable.typ)
	} else if s.key.text != "" {
		elem = f.compose(tupleName, s.span, elem, elem)
	}
	return f.unknown("enumeration of "+spell(x.TypeOf()), f.sequenceOf(elem, s.span), s.items.at(), x)
}

// pass emits one pass of an §EACH, whose collection held start when the loop began.
func (f *function) pass(s *each, it *iteration, start, i core.Operand, column int, done *core.Block) {
	t := it.over.TypeOf()
	isTable := f.kindOf(t) == dictionaryName || f.kindOf(t) == setName
	if t.Cell {
		it.changed, f.iterations = f.b.Temp(core.Bool), append(f.iterations, it)
		defer func() { f.iterations = f.iterations[:len(f.iterations)-1] }()
	}
	item := f.b.Temp(itemType(start.TypeOf()))
	body := f.b.Code(func() {
		f.bindItem(s, item, column)
		f.loopBody(s.body, done)
	})
	if !it.written && !it.handed {
		f.b.Move(item, f.itemAt(start, i), nowhere)
		f.emit(body)
		return
	}
	f.b.Move(it.changed, core.False, nowhere)
	before := f.items(it.over, nowhere)
	if isTable {
		f.whileStillThere(before, f.itemAt(start, i), item, body)
	} else {
		f.b.Move(item, f.itemAt(start, i), nowhere)
		f.emit(body)
	}
	intact := f.negation(it.changed)
	if it.handed {
		intact = f.both(intact, f.survives(before, f.items(it.over, nowhere), isTable))
	}
	f.check(intact, &core.Site{Kind: core.SiteFault, Span: s.span, Code: faultState, Message: "the collection was changed while this loop went over it"})
}

// whileStillThere runs body on the present entry for a key of a dictionary or a set, which may lose keys as it is gone over.
func (f *function) whileStillThere(table, entry core.Operand, item *core.Var, body []core.Stmt) {
	if f.kindOf(table.TypeOf()) == dictionaryName {
		entry = f.b.Field(entry, 0, nowhere)
	}
	place := f.library.Position(f.b, table, entry, nowhere)
	f.b.If(f.atMost(zero64, place), nowhere, func() {
		f.b.Move(item, f.itemAt(table, place), nowhere)
		f.emit(body)
	}, nil)
}

// survives is whether a loop may go on over a collection, as far as its contents before and after a pass can tell.
func (f *function) survives(before, after core.Operand, isTable bool) core.Operand {
	switch {
	case isTable:
		return f.compare("<=", f.length(after, nowhere), f.length(before, nowhere), nowhere)
	case f.equalsPlainly(before.TypeOf()):
		return f.b.Op(core.OpEq, core.Bool, nowhere, before, after)
	}
	return f.compare("==", f.length(after, nowhere), f.length(before, nowhere), nowhere)
}

func (f *function) bindItem(s *each, item core.Operand, column int) {
	switch {
	case s.key.text != "" && poisoned(item):
		f.declare(s.key, invalid)
	case s.key.text != "":
		key := f.b.Field(item, 0, s.span)
		f.b.Move(f.declare(s.key, key.Type).Var, key, s.span)
		item = f.b.Field(item, 1, s.span)
	case column >= 0:
		item = f.b.Field(item, column, s.span)
	}
	t := item.TypeOf()
	if s.variable.typ != nil {
		t = f.declaredFor(f.resolveValue(s.variable.typ), item)
	}
	item = f.coerce(item, t, s.variable.name.span)
	f.b.Move(f.declare(s.variable.name, t).Var, item, s.span)
}

// itemType is that of the elements of a string, an array or a sequence.
func itemType(t *core.Type) *core.Type {
	switch t {
	case invalid:
		return invalid
	case str:
		return char
	}
	return t.Elem
}

// itemAt is an element of a string, an array or a sequence, at a position that is in range.
func (f *function) itemAt(xs, i core.Operand) core.Operand {
	switch xs.TypeOf() {
	case invalid:
		return poison
	case str:
		return f.b.Apply(unitAt, char, nowhere, xs, i)
	}
	return f.b.Index(xs, i, "", nowhere)
}

// overItems is whether some element of a string, an array or a collection passes a test, or every one does.
func (f *function) overItems(x core.Operand, exists bool, at source.Span, passes func(item core.Operand) core.Operand) core.Operand {
	xs := f.items(x, at)
	q := &core.Quantify{Dst: f.b.Temp(core.Bool), Exists: exists, Var: f.b.Temp(core.I64), Lo: zero64, Span: at}
	if xs.TypeOf() == str {
		q.Hi = f.b.Op(core.OpCharLen, core.I64, nowhere, xs)
	} else {
		q.Hi = f.b.Op(core.OpLen, core.I64, nowhere, xs)
	}
	f.pure++
	q.Body = f.b.Expr(func() core.Operand { return passes(f.itemAt(xs, q.Var)) })
	f.pure--
	f.b.Emit(q)
	return q.Dst
}
