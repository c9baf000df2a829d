package eval

import (
	"encoding/binary"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// An Object is a value that is no number: a constructor or a function value with what it holds,
// a sequence's elements, a heap's references and contents in turn, or an opaque value's serial number.
type Object struct {
	Symbol *logic.Symbol
	Items  []Value
}

// Objects holds each object once. The zero value is empty.
type Objects struct {
	list    []Object
	indexes map[string]int
	symbols map[*logic.Symbol]uint64
	scratch []byte
}

// Object is what v stands for.
func (o *Objects) Object(v Value) Object { return o.list[v.Low64()] }

func (o *Objects) key(symbol *logic.Symbol, items []Value) string {
	return string(o.spell(symbol, items))
}

func (o *Objects) spell(symbol *logic.Symbol, items []Value) []byte {
	if o.symbols == nil {
		o.symbols, o.indexes = map[*logic.Symbol]uint64{}, map[string]int{}
	}
	if o.symbols[symbol] == 0 {
		o.symbols[symbol] = uint64(len(o.symbols) + 1)
	}
	key := binary.AppendUvarint(o.scratch[:0], o.symbols[symbol])
	for _, item := range items {
		if n, small := item.Int64(); small && n != -1<<63 {
			key = binary.AppendVarint(key, n)
		} else {
			key = append(append(binary.AppendVarint(key, -1<<63), item.String()...), ',')
		}
	}
	o.scratch = key
	return key
}

// Make is the value of an object. It keeps items.
func (o *Objects) Make(symbol *logic.Symbol, items []Value) Value {
	require(len(items) <= maxLength)
	key := o.spell(symbol, items)
	index, known := o.indexes[string(key)]
	if !known {
		index, o.list = len(o.list), append(o.list, Object{symbol, items})
		o.indexes[string(key)] = index
	}
	return num.Of(int64(index))
}

// position is v if it lies from 0 to last, and otherwise -1.
func position(v Value, last int) int {
	if n, small := v.Int64(); small && n >= 0 && n <= int64(last) {
		return int(n)
	}
	return -1
}

// structure is the value of an operator on sequences, data or heaps.
func (e *Evaluator) structure(t term, args []Value) Value {
	switch t.Op {
	case logic.OpDefault:
		return e.Draw(t.Sort, nil, 0)
	case logic.OpConstruct, logic.OpList:
		return e.Make(t.Symbol, slices.Clone(args))
	case logic.OpCons:
		return e.Make(nil, slices.Concat(args[:1], e.Object(args[1]).Items))
	case logic.OpFill:
		require(args[0].Cmp(num.Of(maxLength)) <= 0)
		return e.Make(nil, slices.Repeat(args[1:], max(0, position(args[0], maxLength))))
	}
	whole := e.Object(args[0])
	e.Steps += len(whole.Items) / 8
	switch items := whole.Items; t.Op {
	case logic.OpTag:
		return num.Of(int64(whole.Symbol.Index))
	case logic.OpSelect:
		if whole.Symbol == t.Symbol.Of {
			return items[t.Symbol.Index]
		}
	case logic.OpSize:
		return num.Of(e.size(t.Args[0].Sort, args[0]))
	case logic.OpLoad, logic.OpStore:
		return e.heap(t, items, args)
	case logic.OpLen:
		return num.Of(int64(len(items)))
	case logic.OpAt:
		if i := position(args[1], len(items)-1); i >= 0 {
			return items[i]
		}
	case logic.OpCount:
		return num.Of(int64(len(items) - len(slices.DeleteFunc(slices.Clone(items), args[1].Equal))))
	default:
		return e.Make(nil, e.rearranged(t.Op, items, args))
	}
	return e.Draw(t.Sort, nil, 0)
}

func (e *Evaluator) rearranged(op logic.Op, items, args []Value) []Value {
	switch op {
	case logic.OpConcat:
		return slices.Concat(items, e.Object(args[1]).Items)
	case logic.OpTail:
		return items[min(1, len(items)):]
	case logic.OpUpdate:
		if i := position(args[1], len(items)-1); i >= 0 {
			items = slices.Clone(items)
			items[i] = args[2]
		}
		return items
	}
	if lo, hi := position(args[1], len(items)), position(args[2], len(items)); 0 <= lo && lo <= hi {
		return items[lo:hi]
	}
	return nil
}

func (e *Evaluator) heap(t term, cells, args []Value) Value {
	i := 0
	for i < len(cells) && cells[i].Cmp(args[1]) < 0 {
		i += 2
	}
	end := i
	if i < len(cells) && cells[i].Equal(args[1]) {
		end += 2
	}
	switch {
	case t.Op == logic.OpStore:
		return e.Make(nil, slices.Concat(cells[:i], args[1:], cells[end:]))
	case end > i:
		return cells[i+1]
	}
	return e.Draw(t.Sort, nil, 0)
}

func (e *Evaluator) size(sort *logic.Sort, v Value) (size int64) {
	held := func(sort *logic.Sort, v Value) int64 {
		switch {
		case sort.Values != nil:
			return 1
		case sort.Kind == logic.KindData || sort.Kind == logic.KindSeq && !sort.Text:
			return e.size(sort, v)
		}
		return 0
	}
	object := e.Object(v)
	for i, item := range object.Items {
		if sort.Kind == logic.KindSeq {
			size += 1 + held(sort.Elem, item)
		} else {
			size += held(object.Symbol.Fields[i].Sort, item)
		}
	}
	if sort.Kind == logic.KindData && !sort.Record {
		size++
	}
	return size
}

// KeyOf is the key of an entry of a map or a set, if keys are no records.
func (e *Evaluator) KeyOf(table *logic.Sort, entry Value) Value {
	if table.Elem.Record && len(e.Object(entry).Items) > 0 {
		return e.Object(entry).Items[0]
	}
	return entry
}

// search is where a table holds a key, or -1.
func (e *Evaluator) search(sort *logic.Sort, table, key Value) Value {
	return num.Of(int64(slices.IndexFunc(e.Object(table).Items, func(entry Value) bool { return e.KeyOf(sort, entry).Equal(key) })))
}
