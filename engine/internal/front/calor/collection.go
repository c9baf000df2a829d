package calor

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A collection is a cell that holds a sequence: of elements, or for a dictionary of entries.
// The sequence alone is what `old` gives, and can be read in the same ways.

// isCollection reports whether t is an array, a collection, or the contents of one.
func (tt *typeTable) isCollection(t *core.Type) bool {
	return isArray(t) || t.Kind == core.KindSeq || t.Cell && t.Elem.Kind == core.KindSeq
}

// items is x in a form that OpLen and OpIndex take.
func (f *function) items(x core.Operand, at source.Span) core.Operand {
	if x.TypeOf().Cell {
		return f.b.Load(x, at)
	}
	return x
}

// sequenceOf is the type of the contents of a list of elem.
func (f *function) sequenceOf(elem *core.Type, at source.Span) *core.Type {
	if list := f.compose(listName, at, elem); list != invalid {
		return list.Elem
	}
	return invalid
}

// contentsOf is what an array or a collection holds now. Anything else is unchanged.
func (f *function) contentsOf(x core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case isArray(t):
		return f.b.Op(core.OpElements, f.sequenceOf(t.Elem, at), at, x)
	case f.isCollection(t), t == stringBuilder:
		return f.items(x, at)
	case isOption(t) && f.isCollection(payloadOf(t, core.Some)):
		return f.contentsOf(f.dereference(x, at), at)
	}
	return x
}

// sequence is the elements of an array or a collection, as the contents of a list.
func (f *function) sequence(x core.Operand, at source.Span) core.Operand {
	if x = f.contentsOf(x, at); x.TypeOf().Kind != core.KindSeq {
		return f.notACollection(x, at)
	}
	if t := f.sequenceOf(x.TypeOf().Elem, at); t != x.TypeOf() {
		return f.b.Op(core.OpMove, t, at, x)
	}
	return x
}

func (f *function) notACollection(x core.Operand, at source.Span) core.Operand {
	if poisoned(x) {
		return poison
	}
	return f.failf(source.CodeType, at, "expected an array or a collection, found %s", typeName(x.TypeOf()))
}

// arrayOf is a new array of type t with the elements of a sequence.
func (f *function) arrayOf(b *core.Builder, xs core.Operand, t *core.Type, at source.Span) core.Operand {
	if poisoned(xs) || t == invalid {
		return poison
	}
	return f.library.ToArray(b, xs, t, at)
}

// view is a dictionary's keys or values.
func (f *function) view(x core.Operand, keys bool, at source.Span) core.Operand {
	column := f.library.Values
	if keys {
		column = f.library.Keys
	}
	listed := f.sequence(column(f.b, f.items(x, at), at), at)
	f.views[listed] = x.TypeOf().Cell
	return listed
}

// change replaces a collection's contents by what edit makes of the variable that holds them.
func (f *function) change(x core.Operand, at source.Span, edit func(contents *core.Var)) {
	if !x.TypeOf().Cell {
		f.failf(source.CodeImmutable, at, "an array's length, an old value and a dictionary's keys and values can't be changed")
		return
	}
	f.noteStore(at)
	contents := f.b.Load(x, at)
	edit(contents)
	f.b.Emit(&core.Store{Var: f.variableOf(x), Path: []core.Step{core.Content}, Value: contents, Span: at})
}

func (f *function) newCollection(c *newCollection) core.Operand {
	t := f.builtInType(builtInGenerics[c.typ.text], c.typ.text, c.typ)
	if t == invalid {
		return f.skipArguments(&call{args: c.items})
	}
	if c.typ.text == listName {
		items := make([]core.Operand, len(c.items))
		for i, item := range c.items {
			items[i] = f.typed(item, t.Elem.Elem)
		}
		return f.b.NewCell(t, f.b.Op(core.OpMakeSeq, t.Elem, c.span, items...), c.span)
	}
	contents, args := f.b.Copy(core.Const{Type: t.Elem}), f.parts[t].args
	for item := range slices.Chunk(c.items, len(args)) {
		key := f.key(item[0], t)
		if c.typ.text == setName && !poisoned(key) {
			f.library.Add(f.b, contents, key, item[0].at())
		} else if c.typ.text == dictionaryName {
			f.addEntry(contents, key, f.typed(item[1], args[1]), item[0].at())
		}
	}
	return f.b.NewCell(t, contents, c.span)
}

// newCollectionFrom lowers §NEW of a collection, which may be given a capacity or another's elements.
func (f *function) newCollectionFrom(t *core.Type, c *call) core.Operand {
	if len(c.args) == 0 {
		return f.anyValue(t)
	}
	c = f.withArgumentsLowered(c)
	from, kind := valueOf(c.args[0]), f.kindOf(t)
	switch {
	case from != nil && len(c.args) == 1 && isInteger(from.TypeOf()):
		f.check(f.compare(">=", from, zero32, c.span), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultRange, Message: "the capacity is negative"})
		return f.anyValue(t)
	case from == nil || len(c.args) > 1 || !f.isCollection(from.TypeOf()):
		return f.fail(refusal(c.span, "collections with a comparer of their own"))
	case kind == dictionaryName:
		return f.b.NewCell(t, f.coerce(f.contentsOf(from, c.span), t.Elem, c.span), c.span)
	}
	return f.collect(t, f.coerce(f.sequence(from, c.span), f.sequenceOf(t.Elem.Elem, c.span), c.span), c.span)
}

// collect is a new collection of type t, other than a dictionary, that the elements of a sequence are added to.
func (f *function) collect(t *core.Type, xs core.Operand, at source.Span) core.Operand {
	switch kind := f.kindOf(t); {
	case poisoned(xs) || t == invalid || kind == setName && !f.suitsAsKey(t.Elem.Elem, at):
		return poison
	case kind == setName:
		xs = f.library.Distinct(f.b, xs, t.Elem, at)
	case kind == stackName:
		xs = f.library.Reverse(f.b, xs, at)
	}
	return f.b.NewCell(t, xs, at)
}

// key lowers a key of the dictionary or set of type t.
func (f *function) key(e expr, t *core.Type) core.Operand {
	want := f.parts[t].args[0]
	if x := f.typed(e, want); f.suitsAsKey(want, e.at()) {
		return x
	}
	return poison
}

func (f *function) suitsAsKey(t *core.Type, at source.Span) bool {
	if !f.equalsPlainly(t) {
		f.fail(refusal(at, "keys of type "+typeName(t)))
	}
	return f.equalsPlainly(t)
}

// equalsPlainly reports whether .NET's Equals at type t is the core's equality.
func (tt *typeTable) equalsPlainly(t *core.Type) bool {
	seen := map[*core.Type]bool{t: true}
	for pending := []*core.Type{t}; len(pending) > 0; pending = pending[1:] {
		t, k := pending[0], tt.classOf[pending[0]]
		if isFloat(t) || t == dec || t == exception || t.Kind == core.KindFunc || tt.isExternal(t) || k != nil && k.methodsNamed("Equals") != nil {
			return false
		}
		for _, part := range t.Parts() {
			if t.Kind != core.KindArray && !seen[part] {
				seen[part], pending = true, append(pending, part)
			}
		}
	}
	return true
}

// equals is .NET's Equals, by which NaN equals itself and 1.0m equals 1.00m.
func (f *function) equals(x, y core.Operand, at source.Span) core.Operand {
	switch t := x.TypeOf(); {
	case poisoned(x, y):
		return poison
	case f.equalsPlainly(t), t == dec:
		return f.compare("==", x, y, at)
	case isFloat(t):
		return f.b.Op(core.OpOr, core.Bool, at, f.compare("==", x, y, at), f.both(f.compare("!=", x, x, at), f.compare("!=", y, y, at)))
	case t.Kind == core.KindRecord && t != exception && !f.isExternal(t) && (f.classOf[t] == nil || f.classOf[t].methodsNamed("Equals") == nil):
		return f.equalFields(x, y, at, f.equals)
	}
	return f.fail(refusal(at, "comparisons of "+typeName(x.TypeOf())+" by `Equals`"))
}

func (f *function) equalFields(x, y core.Operand, at source.Span, equal func(x, y core.Operand, at source.Span) core.Operand) core.Operand {
	const mostFields = 1000 // records that share their parts can have exponentially many
	var all core.Operand = core.True
	for i := range x.TypeOf().Fields {
		if f.comparedFields++; f.comparedFields > mostFields {
			return f.failf(source.CodeLimit, at, "this function compares more than the limit of %d fields", mostFields)
		}
		all = f.both(all, equal(f.b.Field(x, i, at), f.b.Field(y, i, at), at))
	}
	return all
}

func (f *function) addEntry(contents *core.Var, key, value core.Operand, at source.Span) {
	if poisoned(key, value) {
		return
	}
	f.check(f.negation(f.library.Has(f.b, contents, key, at)), &core.Site{Kind: core.SiteFault, Span: at, Code: faultArgument, Message: "the dictionary already has this key"})
	f.library.Put(f.b, contents, key, value, at)
}

// position lowers an index into x, which may count from its end.
func (f *function) position(x core.Operand, e expr) core.Operand {
	if o, isOperation := e.(*operation); isOperation && o.op.text == opFromEnd {
		return f.binary("-", f.length(x, o.span), f.typed(o.operands[0], core.I32), o.span)
	}
	return f.integer(e)
}

// indexSite is where an index into xs fails, after throwing the fault if that is caught.
func (f *function) indexSite(xs, i core.Operand, at source.Span) *core.Site {
	site := &core.Site{Kind: core.SiteIndex, Span: at, Code: faultRange}
	if isArray(xs.TypeOf()) {
		site.Code = faultIndex
	}
	f.guardFault(site.Code, func() core.Operand {
		return f.inRange(f.convert(i, core.I64, nowhere), core.IntConst(core.I64, 0), library.Len(f.b, xs))
	})
	return site
}

func (f *function) index(o *operation) core.Operand {
	x := f.dereference(f.value(o.operands[0], nil), o.operands[0].at())
	switch t := x.TypeOf(); {
	case t == invalid:
		return f.skipArguments(&call{args: o.operands[1:]})
	case f.isExternal(t):
		return f.unknown(spell(t)+"[]", nil, o.span, x, f.value(o.operands[1], nil))
	case f.kindOf(t) == dictionaryName:
		return f.lookUp(x, f.key(o.operands[1], t), o.span)
	case t == str || t == stringBuilder:
		i := f.coerce(f.position(x, o.operands[1]), core.I32, o.operands[1].at())
		return f.charAt(f.items(x, o.span), i, o.span)
	case !isArray(t) && f.kindOf(t) != listName:
		return f.failf(source.CodeType, o.operands[0].at(), "expected an array, a list or a dictionary, found %s", typeName(t))
	}
	i := f.position(x, o.operands[1])
	if poisoned(i) {
		return poison
	}
	xs := f.items(x, o.span)
	return f.b.Index(xs, i, f.indexSite(xs, i, o.span).Code, o.span)
}

func (f *function) lookUp(x, key core.Operand, at source.Span) core.Operand {
	if poisoned(key) {
		return poison
	}
	entries := f.items(x, at)
	i := f.library.Position(f.b, entries, key, at)
	f.check(f.atMost(core.IntConst(core.I64, 0), i), &core.Site{Kind: core.SiteIndex, Span: at, Code: faultKey, Message: "the dictionary has no such key"})
	return f.b.Field(f.b.Index(entries, i, "", nowhere), 1, at)
}

// store lowers an assignment to an element, or to a dictionary's entry.
func (f *function) store(target *operation, value expr, at source.Span) {
	x := f.dereference(f.value(target.operands[0], nil), target.operands[0].at())
	switch t := x.TypeOf(); {
	case f.isExternal(t):
		f.unknownCall(spell(t)+"[]", &call{node: node{at}, args: []expr{target.operands[1], value}}, core.Unit, x)
	case t.Cell && f.kindOf(t) == dictionaryName:
		f.put(x, f.key(target.operands[1], t), f.typed(value, f.parts[t].args[1]), at)
	case t.Cell && f.kindOf(t) == listName:
		i, element := f.position(x, target.operands[1]), f.typed(value, t.Elem.Elem)
		f.noteStore(at)
		step := core.Step{Index: i, Site: f.indexSite(f.items(x, at), i, target.span)}
		f.noteChange(x, core.True)
		f.b.Emit(&core.Store{Var: f.variableOf(x), Path: []core.Step{core.Content, step}, Value: element, Span: at})
	case isArray(t):
		i, element := f.position(x, target.operands[1]), f.typed(value, t.Elem)
		f.noteStore(at)
		f.b.Emit(&core.Store{Var: f.variableOf(x), Path: []core.Step{{Index: i, Site: f.indexSite(x, i, target.span)}}, Value: element, Span: at})
	default:
		if t != invalid {
			f.failf(source.CodeType, target.operands[0].at(), "expected an array, a list or a dictionary that can be changed, found %s", typeName(t))
		}
		f.value(value, invalid)
	}
}

func (f *function) put(x, key, value core.Operand, at source.Span) {
	if poisoned(key, value) {
		return
	}
	f.change(x, at, func(entries *core.Var) {
		if f.isIterating(x.TypeOf()) {
			f.noteChange(x, f.negation(f.library.Has(f.b, entries, key, at)))
		}
		f.library.Put(f.b, entries, key, value, at)
	})
}
