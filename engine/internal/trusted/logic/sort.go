package logic

import "github.com/proviso-verify/proviso/engine/internal/trusted/num"

// A Kind is the shape of a sort.
type Kind uint8

// The kinds.
const (
	KindInt    Kind = iota // the integers in Range
	KindBool               // conditions. No function takes or gives one; see Box
	KindSeq                // finite sequences of Elem
	KindData               // finite trees of Constructors
	KindHeap               // total maps from references to Elem
	KindOpaque             // infinitely many values, of which nothing is known
)

// A Sort is a set of values, never empty. Its identity is the pointer.
type Sort struct {
	Kind         Kind
	Name         string
	Range        Interval
	Elem         *Sort
	Constructors []*Symbol

	// Machine is the values of an integer, or the lengths of a sequence, that a run can hold. It is no axiom; see Bounds.
	Machine Interval

	Values []string // of an enumeration: the names of 0, 1, 2 and so on
	Record bool     // whether a data sort is only a bundle of fields, which adds nothing to a Size
	Text   bool     // whether a sequence is a string, which adds nothing to the Size of what holds it
}

// The sorts that every program has.
var (
	Int     = &Sort{}
	Natural = &Sort{Range: Interval{HasLo: true}}
	Flag    = &Sort{Range: Between(num.Int{}, one), Name: "bool"}
	Bool    = &Sort{Kind: KindBool}
	Ref     = &Sort{Kind: KindOpaque, Name: "array"}
)

// Has reports whether t plainly stands for a value of s.
func (s *Sort) Has(t *Term) bool {
	if s.Kind == KindInt {
		return t.Sort.Kind == KindInt && s.Range.Contains(t.span)
	}
	return t.Sort == s
}

// A Symbol is an unknown constant or function, a constructor, or a field. Its identity is the pointer.
type Symbol struct {
	Name string
	Sort *Sort // of its result

	// Born orders unknowns by the moment in a run that they belong to. It is 0
	// for a function that means the same at every moment.
	Born int32
	// Allocated marks a reference made at the moment Born, which no older value holds.
	Allocated bool

	Index  int       // of a constructor in its sort, or of a field in its constructor
	Fields []*Symbol // of a constructor
	Of     *Symbol   // the constructor of a field
}

// An IllSorted is the panic of a builder that is asked for a term with no meaning.
type IllSorted string

func (e IllSorted) Error() string { return "ill-sorted term: " + string(e) }

func need(ok bool, what IllSorted) {
	if !ok {
		panic(what)
	}
}

func needInts(terms ...*Term) {
	for _, t := range terms {
		need(t.IsInt(), "a number is wanted")
	}
}
