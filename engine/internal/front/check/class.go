package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A class is a set of values that the patterns of a column treat alike, as far
// as their outermost constructor goes.
type class struct {
	key   any // equal to the keyOf the patterns that ask for it
	arity int
	names []string // of a record's parts
	spell func(parts []string) string
}

type (
	variantKey int
	integerKey int64 // a bool's too
	textKey    string
	recordKey  struct{}
	emptyKey   bool // whether a list is empty
	// otherKey is for "any other value". Go's wasm runtime hashes nil wrongly as the key of a large map.
	otherKey struct{}
)

func keyOf(p Pattern) any {
	switch p := p.(type) {
	case Variant:
		return variantKey(p.Index)
	case List:
		return emptyKey(len(p.Items) == 0)
	case Literal:
		if p.Type.Kind == core.KindString {
			return textKey(p.Value.Text())
		}
		return integerKey(p.Value.N)
	}
	return recordKey{}
}

func atom(key any, text string) class {
	return class{key: key, spell: func([]string) string { return text }}
}

// classes splits the column's values. Where the class of all other values is
// given alone, the rest are left out because they match at least its rows.
func (c *column) classes() []class {
	other := []class{atom(otherKey{}, "_")}
	if len(c.heads) == 0 {
		return other
	}
	var scalar *core.Type
	switch first := c.heads[0].(type) {
	case Variant:
		return c.variantClasses(first.Family)
	case Record:
		return []class{c.recordClass(first)}
	case List:
		return []class{atom(emptyKey(true), "[]"), {key: emptyKey(false), arity: 2, spell: spellCons}}
	case Literal:
		scalar = first.Type
	case Relation:
		scalar = first.Bound.Type
	}
	switch {
	case scalar.Kind == core.KindUnit:
		return []class{atom(integerKey(0), "()")}
	case scalar.Kind == core.KindBool:
		return []class{atom(integerKey(0), "false"), atom(integerKey(1), "true")}
	case scalar.Kind == core.KindInt && c.tests:
		return c.integerClasses(scalar)
	}
	return other
}

// variantClasses has the variants that the column names, and one to stand for the rest.
func (c *column) variantClasses(family []Case) []class {
	var named []int
	for _, head := range c.heads {
		if p, isVariant := head.(Variant); isVariant {
			named = append(named, p.Index)
		}
	}
	slices.Sort(named)
	named = slices.Compact(named)
	other := 0
	for other < len(named) && named[other] == other {
		other++
	}
	switch {
	case other == len(family):
	case c.tests:
		named = slices.Insert(named, other, other)
	default:
		named = []int{other}
	}
	classes := make([]class, len(named))
	for i, index := range named {
		constructor := family[index]
		classes[i] = class{key: variantKey(index), arity: constructor.Arity, spell: func(parts []string) string {
			if len(parts) == 0 {
				return constructor.Name
			}
			return constructor.Name + "(" + strings.Join(parts, ", ") + ")"
		}}
	}
	return classes
}

func (c *column) recordClass(first Record) class {
	record := class{key: recordKey{}}
	seen := map[string]bool{}
	for _, head := range c.heads {
		p, _ := head.(Record)
		for _, name := range p.Names {
			if !seen[name] {
				seen[name] = true
				record.names = append(record.names, name)
			}
		}
	}
	record.arity = max(len(record.names), len(first.Fields))
	record.spell = func(parts []string) string {
		if record.names == nil {
			return "(" + strings.Join(parts, ", ") + ")"
		}
		for i, name := range record.names {
			parts[i] = name + ": " + parts[i]
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return record
}

// integerClasses has one value from each stretch between the column's constants.
func (c *column) integerClasses(t *core.Type) []class {
	var points []int64
	for _, head := range c.heads {
		var n int64
		switch p := head.(type) {
		case Literal:
			n = p.Value.N
		case Relation:
			n = p.Bound.Value.N
		}
		points = append(points, n)
		if n != t.Min() {
			points = append(points, n-1)
		}
		if uint64(n) != t.Max() {
			points = append(points, n+1)
		}
	}
	slices.Sort(points)
	var classes []class
	for _, n := range slices.Compact(points) {
		text := strconv.FormatInt(n, 10)
		if !t.Signed {
			text = strconv.FormatUint(uint64(n), 10)
		}
		classes = append(classes, atom(integerKey(n), text))
	}
	return classes
}

// admits reports whether the integer n stands in the relation.
func (r Relation) admits(n int64) bool {
	order := cmp.Compare(n, r.Bound.Value.N)
	if !r.Bound.Type.Signed {
		order = cmp.Compare(uint64(n), uint64(r.Bound.Value.N))
	}
	if order == 0 {
		return r.OrEqual
	}
	return r.Greater == (order > 0)
}

// parts lists what p, which asks for the class, asks of each part of the value.
func (c class) parts(p Pattern) []Pattern {
	switch p := p.(type) {
	case Variant:
		return p.Payload
	case List:
		if len(p.Items) > 0 {
			return []Pattern{p.Items[0], List{p.Items[1:], p.Rest}}
		}
	case Record:
		if p.Names == nil && len(p.Fields) == c.arity {
			return p.Fields
		}
		parts := wildcards(c.arity)
		for i, name := range p.Names {
			parts[slices.Index(c.names, name)] = p.Fields[i]
		}
		return parts
	}
	return nil
}

func spellCons(parts []string) string {
	head, tail := parts[0], parts[1]
	switch tail {
	case "[]":
		return "[" + head + "]"
	case "_":
		return "[" + head + ", ...rest]"
	}
	return "[" + head + ", " + tail[1:]
}
