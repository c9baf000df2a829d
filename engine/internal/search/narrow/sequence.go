package narrow

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// longest is the most items that are looked at in one list.
const longest = 1 << 10

// sequence is compute, for the operators on lists.
func (m *machine) sequence(n *node) (value, bool) {
	switch n.step.Op {
	case logic.OpList:
		return m.prepend(n.args(), &node{state: known}).value, true
	case logic.OpCons:
		return value{parts: n.args()}, true
	case logic.OpLen:
		length, isKnown := m.length(n, n.arg(0), longest)
		return value{number: length}, isKnown && length < longest
	case logic.OpTail:
		if count, rest := m.skip(n, n.arg(0), 1, nil); count == 1 {
			return m.read(n, rest)
		}
	case logic.OpAt:
		if index, isKnown := m.read(n, n.arg(1)); isKnown && 0 <= index.number && index.number < longest {
			var item *node
			if count, _ := m.skip(n, n.arg(0), index.number+1, func(last *node) { item = last }); count > index.number {
				return m.read(n, item)
			}
		}
	case logic.OpConcat:
		if items, rest := m.items(n, n.arg(0), longest); rest != nil && len(items) < longest {
			return m.read(n, m.prepend(items, n.arg(1)))
		}
	case logic.OpSlice:
		lo, loKnown := m.read(n, n.arg(1))
		hi, hiKnown := m.read(n, n.arg(2))
		if loKnown && hiKnown && 0 <= lo.number && lo.number <= hi.number && hi.number < longest {
			if items, _ := m.items(n, n.arg(0), hi.number); int64(len(items)) == hi.number {
				return m.prepend(items[lo.number:], &node{state: known}).value, true
			}
		}
	}
	return value{}, false
}

// skip passes up to so many items of a list, and gives what is left of it. That is nil if the list is blocked first.
func (m *machine) skip(n, list *node, most int64, visit func(item *node)) (count int64, rest *node) {
	for ; count < most; count++ {
		v, isKnown := m.read(n, list)
		if !isKnown {
			return count, nil
		}
		if v.parts == nil {
			break
		}
		if list = v.parts[1]; visit != nil {
			visit(v.parts[0])
		}
	}
	m.steps += int(count / 2)
	return count, list
}

// length is that of a list, or most if that is less.
func (m *machine) length(n, list *node, most int64) (length int64, isKnown bool) {
	length, rest := m.skip(n, list, most, nil)
	return length, rest != nil
}

func (m *machine) items(n, list *node, most int64) (items []*node, rest *node) {
	_, rest = m.skip(n, list, most, func(item *node) { items = append(items, item) })
	return items, rest
}

func (m *machine) prepend(items []*node, list *node) *node {
	m.steps += 2 * len(items)
	for _, item := range slices.Backward(items) {
		list = &node{state: known, value: value{parts: []*node{item, list}}}
	}
	return list
}
