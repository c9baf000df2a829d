// Package check holds what the three front ends share: patterns with their
// exhaustiveness and lowering, lexical scopes, and whether code can reach its end.
package check

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Pattern is one of the types below, already checked against its subject's
// type. It carries all that Cover needs, so a generic function can be checked
// before its core types exist.
type Pattern interface{ isPattern() }

// Wildcard matches anything.
type Wildcard struct{}

// Bind matches anything and names it. Under Or and Not it names nothing.
type Bind struct {
	Name string
	Span source.Span
	Key  any // the front end's own, such as the symbol that it declares
}

// Literal matches a scalar or string equal to the constant, which has the subject's type.
type Literal core.Const

// Relation matches a number that compares so with Bound, which has the subject's type.
type Relation struct {
	Greater, OrEqual bool
	Bound            core.Const
}

// Variant matches one case of a sum.
type Variant struct {
	Family  []Case // every case, in the order of the core type's Variants
	Index   int
	Payload []Pattern // one for each field
}

// A Case is one constructor of a sum, named as a hint should spell it.
type Case struct {
	Name  string
	Arity int
}

// Record matches any subset of a record's fields by their Names or, if Names
// is nil, every field in order, as of a tuple.
type Record struct {
	Names  []string
	Fields []Pattern
}

// List matches a sequence that starts with Items. Rest matches what follows;
// if it is nil, nothing may follow. So `a :: b :: t` is one List of two items.
type List struct {
	Items []Pattern
	Rest  Pattern
}

// Or matches if any of its patterns does.
type Or []Pattern

// And matches if all of its patterns do.
type And []Pattern

// Not matches if its pattern doesn't.
type Not struct{ Pattern Pattern }

func (Wildcard) isPattern() {}
func (Bind) isPattern()     {}
func (Literal) isPattern()  {}
func (Relation) isPattern() {}
func (Variant) isPattern()  {}
func (Record) isPattern()   {}
func (List) isPattern()     {}
func (Or) isPattern()       {}
func (And) isPattern()      {}
func (Not) isPattern()      {}

// FamilyOf lists the cases of a sum type, with prefix before each name.
func FamilyOf(sum *core.Type, prefix string) []Case {
	family := make([]Case, len(sum.Variants))
	for i, v := range sum.Variants {
		family[i] = Case{prefix + v.Name, len(v.Fields)}
	}
	return family
}

// flat merges a Rest that is itself a List into the items.
func (l List) flat() List {
	if _, nested := l.Rest.(List); !nested {
		return l
	}
	var items []Pattern
	for {
		items = append(items, l.Items...)
		rest, nested := l.Rest.(List)
		if !nested {
			return List{items, l.Rest}
		}
		l = rest
	}
}

func matchesAnything(p Pattern) bool {
	switch p.(type) {
	case Wildcard, Bind:
		return true
	}
	return false
}
