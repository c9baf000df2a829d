package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/library"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// collectionMethods gives the methods of each kind of collection. Those under "" serve all, arrays too.
func collectionMethods() map[string]map[string]method {
	clear := method{0, 0, (*invocation).clear}
	return map[string]map[string]method{
		listName: {
			"Add": {1, 1, (*invocation).push}, "AddRange": {1, 1, (*invocation).addRange}, "Insert": {2, 2, (*invocation).insert},
			"Remove": {1, 1, (*invocation).remove}, "RemoveAt": {1, 1, (*invocation).removeAt}, "Clear": clear,
			"IndexOf": {1, 1, (*invocation).indexOf}, "GetRange": {2, 2, (*invocation).getRange},
			"Reverse": {0, 0, (*invocation).reverse}, "Sort": {0, 0, (*invocation).sort},
		},
		setName: {
			"Add": {1, 1, (*invocation).addKey}, "Remove": {1, 1, (*invocation).removeKey}, "Contains": {1, 1, (*invocation).hasKey}, "Clear": clear,
		},
		dictionaryName: {
			"Add": {2, 2, (*invocation).addEntry}, "TryAdd": {2, 2, (*invocation).tryAdd}, "Remove": {1, 1, (*invocation).removeKey}, "Clear": clear,
			"ContainsKey": {1, 1, (*invocation).hasKey}, "Contains": {1, 1, (*invocation).hasKey}, "ContainsValue": {1, 1, (*invocation).hasValue},
			"TryGetValue": {2, 2, (*invocation).tryGet}, "GetValueOrDefault": {1, 2, (*invocation).getOrDefault},
		},
		queueName: {"Enqueue": {1, 1, (*invocation).push}, "Dequeue": {0, 0, (*invocation).pop}, "Peek": {0, 0, (*invocation).first}, "Clear": clear},
		stackName: {"Push": {1, 1, (*invocation).push}, "Pop": {0, 0, (*invocation).pop}, "Peek": {0, 0, (*invocation).first}, "Clear": clear},
		"": {
			"Contains": {1, 1, (*invocation).contains}, "Count": {0, 0, func(c *invocation) core.Operand { return c.length(c.x, c.span) }},
			"Any": {0, 1, (*invocation).any}, "All": {1, 1, (*invocation).any}, "Exists": {1, 1, (*invocation).any}, "TrueForAll": {1, 1, (*invocation).any},
			"First": {0, 0, (*invocation).first}, "Last": {0, 0, (*invocation).first},
			"Min": {0, 0, (*invocation).extreme}, "Max": {0, 0, (*invocation).extreme}, "Sum": {0, 0, (*invocation).sum},
			"ToArray": {0, 0, (*invocation).toArray}, "ToList": {0, 0, (*invocation).toCollection}, "ToHashSet": {0, 0, (*invocation).toCollection},
		},
	}
}

func (c *invocation) elem() *core.Type {
	if t := c.x.TypeOf(); t.Cell {
		return t.Elem.Elem
	}
	return c.x.TypeOf().Elem
}

// edit is change, for one that an §EACH over the collection would not survive.
func (c *invocation) edit(edit func(contents *core.Var)) core.Operand {
	c.change(c.x, c.span, edit)
	c.noteChange(c.x, core.True)
	return core.UnitValue
}

func (c *invocation) clear() core.Operand {
	c.change(c.x, c.span, func(contents *core.Var) {
		c.b.Move(contents, core.Const{Type: contents.Type}, c.span)
		c.noteChange(c.x, boolConst(c.kindOf(c.x.TypeOf()) != dictionaryName && c.kindOf(c.x.TypeOf()) != setName))
	})
	return core.UnitValue
}

// push adds at the end, or to a stack at the front, which is where .NET lists its top.
func (c *invocation) push() core.Operand {
	x := c.arg(0, c.elem())
	return c.edit(func(xs *core.Var) {
		if c.kindOf(xs.Type) == stackName {
			c.b.Emit(&core.Assign{Dst: xs, Op: core.OpPrepend, Args: []core.Operand{x, xs}, Span: c.span})
		} else {
			c.b.Emit(&core.Assign{Dst: xs, Op: core.OpAppend, Args: []core.Operand{xs, x}, Span: c.span})
		}
	})
}

func (c *invocation) addRange() core.Operand {
	more := c.coerce(c.sequence(c.value(c.args[0], nil), c.args[0].at()), c.sequenceOf(c.elem(), c.span), c.args[0].at())
	return c.edit(func(xs *core.Var) { c.b.Move(xs, c.b.Op(core.OpConcat, xs.Type, c.span, xs, more), c.span) })
}

func (c *invocation) slice(xs, lo, hi core.Operand) core.Operand {
	return c.b.Op(core.OpSlice, xs.TypeOf(), c.span, xs, lo, hi)
}

func (c *invocation) after(i core.Operand) core.Operand {
	return c.b.Op(core.OpAdd, core.I64, nowhere, i, core.IntConst(core.I64, 1))
}

// requireRange fails unless 0 <= lo <= hi <= length, all of I64.
func (f *function) requireRange(lo, hi, length core.Operand, at source.Span, message string) {
	ordered := f.both(f.atMost(zero64, lo), f.atMost(lo, hi))
	f.check(f.both(ordered, f.atMost(hi, length)), &core.Site{Kind: core.SiteIndex, Span: at, Code: faultRange, Message: message})
}

func (c *invocation) place(n int) core.Operand {
	return c.convert(c.arg(n, core.I32), core.I64, nowhere)
}

const outsideList = "the position is outside the list"

func (c *invocation) insert() core.Operand {
	i, x := c.place(0), c.arg(1, c.elem())
	return c.edit(func(xs *core.Var) {
		length := library.Len(c.b, xs)
		c.requireRange(i, i, length, c.span, outsideList)
		front := c.b.Op(core.OpAppend, xs.Type, c.span, c.slice(xs, zero64, i), x)
		c.b.Move(xs, c.b.Op(core.OpConcat, xs.Type, c.span, front, c.slice(xs, i, length)), c.span)
	})
}

func (c *invocation) dropAt(xs *core.Var, i core.Operand) {
	c.b.Move(xs, c.b.Op(core.OpConcat, xs.Type, c.span, c.slice(xs, zero64, i), c.slice(xs, c.after(i), library.Len(c.b, xs))), c.span)
}

func (c *invocation) removeAt() core.Operand {
	i := c.place(0)
	return c.edit(func(xs *core.Var) {
		c.requireRange(i, c.after(i), library.Len(c.b, xs), c.span, outsideList)
		c.dropAt(xs, i)
	})
}

// find is the first position of the argument, as an I64, or -1.
func (c *invocation) find() core.Operand {
	x, xs := c.arg(0, c.elem()), c.sequence(c.x, c.span)
	if poisoned(x) {
		return poison
	}
	return c.library.FirstMatch(c.b, xs, x, c.span, func(b *core.Builder, x, y core.Operand) core.Operand {
		defer func(outer *core.Builder) { c.b = outer }(c.b)
		c.b = b
		return c.equals(x, y, c.span)
	})
}

func (c *invocation) indexOf() core.Operand {
	return c.b.Op(core.OpConvert, core.I32, nowhere, c.find())
}

func (c *invocation) remove() core.Operand {
	i := c.find()
	found := c.atMost(zero64, i)
	c.b.If(found, nowhere, func() { c.edit(func(xs *core.Var) { c.dropAt(xs, i) }) }, nil)
	return found
}

func (c *invocation) getRange() core.Operand {
	from, count, xs := c.place(0), c.place(1), c.items(c.x, c.span)
	to := c.b.Op(core.OpAdd, core.I64, nowhere, from, count)
	c.check(c.both(c.atMost(zero64, from), c.atMost(zero64, count)), &core.Site{Kind: core.SiteIndex, Span: c.span, Code: faultRange, Message: "the position or the count is negative"})
	c.check(c.atMost(to, library.Len(c.b, xs)), &core.Site{Kind: core.SiteIndex, Span: c.span, Code: faultArgument, Message: "the range doesn't fit in the list"})
	return c.b.NewCell(c.compose(listName, c.span, c.elem()), c.slice(xs, from, to), c.span)
}

// rearrange replaces the elements of an array or a list by as many others.
func (c *invocation) rearrange(with func(xs core.Operand) core.Operand) core.Operand {
	if !isArray(c.x.TypeOf()) {
		return c.edit(func(xs *core.Var) { c.b.Move(xs, with(xs), c.span) })
	}
	c.noteStore(c.span)
	c.library.Overwrite(c.b, c.x, with(c.sequence(c.x, c.span)), c.span)
	return core.UnitValue
}

func (c *invocation) reverse() core.Operand {
	return c.rearrange(func(xs core.Operand) core.Operand { return c.library.Reverse(c.b, xs, c.span) })
}

// sort is for integers. .NET sorts strings by culture, and the order that it gives to equal floats and decimals isn't fixed.
func (c *invocation) sort() core.Operand {
	if !isInteger(c.elem()) {
		return nil
	}
	return c.rearrange(func(xs core.Operand) core.Operand { return c.library.SortIntegers(c.b, xs, c.span) })
}

func (c *invocation) addKey() core.Operand {
	isNew := c.key(c.args[0], c.x.TypeOf())
	if key := isNew; !poisoned(key) {
		c.change(c.x, c.span, func(keys *core.Var) {
			isNew = c.library.Add(c.b, keys, key, c.span)
			c.noteChange(c.x, isNew)
		})
	}
	return isNew
}

func (c *invocation) removeKey() core.Operand {
	found := c.key(c.args[0], c.x.TypeOf())
	if key := found; !poisoned(key) {
		c.change(c.x, c.span, func(table *core.Var) {
			found = c.library.Remove(c.b, table, key, c.span)
			c.noteChange(c.x, core.False)
		})
	}
	return found
}

func (c *invocation) hasKey() core.Operand {
	key := c.key(c.args[0], c.x.TypeOf())
	if poisoned(key) {
		return poison
	}
	return c.library.Has(c.b, c.items(c.x, c.span), key, c.span)
}

func (c *invocation) valueType() *core.Type { return c.parts[c.x.TypeOf()].args[1] }

func (c *invocation) addEntry() core.Operand {
	key, value := c.key(c.args[0], c.x.TypeOf()), c.arg(1, c.valueType())
	return c.edit(func(entries *core.Var) { c.function.addEntry(entries, key, value, c.span) })
}

func (c *invocation) tryAdd() core.Operand {
	key, value := c.key(c.args[0], c.x.TypeOf()), c.arg(1, c.valueType())
	if poisoned(key, value) {
		return poison
	}
	isNew := c.negation(c.library.Has(c.b, c.items(c.x, c.span), key, c.span))
	c.b.If(isNew, nowhere, func() { c.put(c.x, key, value, c.span) }, nil)
	return isNew
}

// entryOr gives whether the dictionary has the key, and its value or else the fallback, as a t.
func (c *invocation) entryOr(key core.Operand, t *core.Type, fallback func() core.Operand) (found, value core.Operand) {
	if poisoned(key) || t == invalid {
		return poison, poison
	}
	other := fallback()
	entry := c.library.Lookup(c.b, c.items(c.x, c.span), key, c.span)
	found = c.b.Is(entry, core.Some)
	return found, c.b.Choose(t, found, nowhere, func() core.Operand { return c.coerce(c.b.Payload(entry, core.Some, 0), t, c.span) }, func() core.Operand { return other })
}

func (c *invocation) tryGet() core.Operand {
	key, target := c.key(c.args[0], c.x.TypeOf()), c.outVariable(c.args[1], nil)
	found, value := c.entryOr(key, target.TypeOf(), func() core.Operand { return c.zero(target.TypeOf(), c.args[1].at()) })
	if !poisoned(found) {
		c.b.Move(c.variableOf(target), value, c.span)
	}
	return found
}

func (c *invocation) getOrDefault() core.Operand {
	key, t := c.key(c.args[0], c.x.TypeOf()), c.valueType()
	fallback := func() core.Operand { return c.arg(1, t) }
	if len(c.args) == 1 {
		t, fallback = c.orNull(t, c.span), func() core.Operand { return c.zero(t, c.span) }
	}
	_, value := c.entryOr(key, t, fallback)
	return value
}

func (c *invocation) hasValue() core.Operand {
	x := c.arg(0, c.valueType())
	return c.overItems(c.x, true, c.span, func(entry core.Operand) core.Operand { return c.equals(c.b.Field(entry, 1, c.span), x, c.span) })
}

func (c *invocation) contains() core.Operand {
	x := c.arg(0, c.elem())
	return c.overItems(c.x, true, c.span, func(y core.Operand) core.Operand { return c.equals(y, x, c.span) })
}

func (c *invocation) any() core.Operand {
	if len(c.args) == 0 {
		return c.compare(">", c.length(c.x, c.span), zero32, c.span)
	}
	test := c.arg(0, c.compose(funcName, c.span, c.elem(), core.Bool))
	if poisoned(test) {
		return poison
	}
	return c.overItems(c.x, c.target.text == "Any" || c.target.text == "Exists", c.span, func(x core.Operand) core.Operand { return c.b.CallClosure(test, c.span, x) })
}

func (c *invocation) requireSome(xs core.Operand) {
	c.check(c.b.Op(core.OpLt, core.Bool, c.span, zero64, library.Len(c.b, xs)), &core.Site{Kind: core.SiteFault, Span: c.span, Code: faultState, Message: "the collection is empty"})
}

func (c *invocation) first() core.Operand {
	var i core.Operand = zero64
	xs := c.items(c.x, c.span)
	if c.requireSome(xs); c.target.text == "Last" {
		i = c.b.Op(core.OpSub, core.I64, nowhere, library.Len(c.b, xs), core.IntConst(core.I64, 1))
	}
	return c.b.Index(xs, i, "", nowhere)
}

func (c *invocation) pop() core.Operand {
	x := c.first()
	c.edit(func(xs *core.Var) {
		c.b.Move(xs, c.slice(xs, core.IntConst(core.I64, 1), library.Len(c.b, xs)), c.span)
	})
	return x
}

func (c *invocation) extreme() core.Operand {
	if !isInteger(c.elem()) {
		return nil
	}
	xs, find := c.sequence(c.x, c.span), c.library.Minimum
	if c.requireSome(xs); c.target.text == "Max" {
		find = c.library.Maximum
	}
	return c.b.Payload(find(c.b, xs, c.span), core.Some, 0)
}

// sum throws where it overflows, unlike `+`.
func (c *invocation) sum() core.Operand {
	t := c.elem()
	if t != core.I32 && t != core.I64 && t != core.F64 && t != dec {
		return nil
	}
	xs, total, i := c.items(c.x, c.span), c.b.Copy(c.anyValue(t)), c.b.Copy(zero64)
	c.b.Count(i, library.Len(c.b, xs), nowhere, func(*core.Loop, *core.Block) {
		x := c.b.Index(xs, i, "", nowhere)
		if !isInteger(t) {
			c.b.Move(total, c.arithmetic("+", total, x, c.span), nowhere)
			return
		}
		c.guardFault(faultOverflow, func() core.Operand {
			wrapped := c.b.OpN(core.OpWrapAdd, core.WrapIntended, t, nowhere, total, x)
			return c.compare("==", c.compare("<", wrapped, total, nowhere), c.compare("<", x, zero32, nowhere), nowhere)
		})
		c.b.Move(total, c.b.Op(core.OpAdd, t, c.span, total, x), nowhere)
	})
	return total
}

func (c *invocation) toArray() core.Operand {
	return c.arrayOf(c.b, c.sequence(c.x, c.span), c.compose(arrayName, c.span, c.elem()), c.span)
}

func (c *invocation) toCollection() core.Operand {
	return c.collect(c.compose(c.target.text[len("To"):], c.span, c.elem()), c.sequence(c.x, c.span), c.span)
}
