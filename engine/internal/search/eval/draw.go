package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

// NewDice gives the same numbers for the same seed, everywhere.
func NewDice(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)) }

func hashOf(text string) (hash uint64) {
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 0x100000001b3
	}
	return hash
}

// Draw is a value of a sort, of about the given size. With no dice it is the simplest.
func (e *Evaluator) Draw(sort *logic.Sort, dice *rand.Rand, size int) Value {
	// Size alone doesn't bound a tree whose records each hold several lists of trees.
	const mostParts, freeParts, stepsPerPart = 400, 32, 8
	e.partsLeft = mostParts
	v := e.draw(sort, dice, size)
	e.Steps += stepsPerPart * max(0, mostParts-e.partsLeft-freeParts)
	return v
}

func (e *Evaluator) draw(sort *logic.Sort, dice *rand.Rand, size int) Value {
	if e.partsLeft--; e.partsLeft < 0 {
		dice = nil
	}
	below := func(n int) int {
		if dice == nil {
			return 0
		}
		return dice.IntN(n)
	}
	switch sort.Kind {
	case logic.KindBool:
		return num.Of(int64(below(2)))
	case logic.KindInt:
		if width, small := sort.Range.Hi.Sub(sort.Range.Lo).Int64(); sort.Range.Finite() && small && width < 64 {
			return sort.Range.Lo.Add(num.Of(int64(below(int(width) + 1))))
		}
		n := below(size + 2)
		if below(6) == 5 {
			n = -n
		}
		return sort.Range.Clamp(num.Of(int64(n)))
	case logic.KindSeq:
		items := make([]Value, below(size+1))
		for i := range items {
			items[i] = e.draw(sort.Elem, dice, (size+1)/2)
		}
		// Claims about sorted lists would otherwise hardly be tested.
		if below(3) == 2 && (sort.Elem.Kind == logic.KindInt || sort.Elem.Kind == logic.KindData) {
			slices.SortStableFunc(items, func(a, b Value) int { return e.magnitude(sort.Elem, a).Cmp(e.magnitude(sort.Elem, b)) })
		}
		return e.Make(nil, items)
	case logic.KindData:
		return e.drawTree(sort, dice, size, below)
	case logic.KindHeap:
		return e.Make(nil, nil)
	}
	return e.Make(nil, []Value{num.Of(int64(below(size + 2)))})
}

func (e *Evaluator) magnitude(sort *logic.Sort, v Value) num.Int {
	if sort.Kind == logic.KindInt {
		return v
	}
	return num.Of(e.size(sort, v))
}

func (e *Evaluator) drawTree(sort *logic.Sort, dice *rand.Rand, size int, below func(int) int) Value {
	constructor := sort.Constructors[below(len(sort.Constructors))]
	if size <= 0 && subtrees(constructor) > 0 || dice == nil {
		constructor = shallowest(sort)
	} else if subtrees(constructor) == 0 && below(size+1) > 0 {
		constructor = sort.Constructors[below(len(sort.Constructors))]
	}
	fields := make([]Value, len(constructor.Fields))
	for i, field := range constructor.Fields {
		within := size
		if field.Sort.Kind != logic.KindInt && !sort.Record {
			within = (size - 1) * 2 / (1 + max(1, subtrees(constructor)))
		}
		fields[i] = e.draw(field.Sort, dice, max(0, within))
	}
	return e.Make(constructor, fields)
}

func subtrees(constructor *logic.Symbol) (count int) {
	for _, field := range constructor.Fields {
		if field.Sort.Kind == logic.KindData {
			count++
		}
	}
	return count
}

// shallowest is the constructor of the least deep value of a sort.
func shallowest(sort *logic.Sort) *logic.Symbol {
	var within func(c *logic.Symbol, depth int) bool
	within = func(c *logic.Symbol, depth int) bool {
		return !slices.ContainsFunc(c.Fields, func(field *logic.Symbol) bool {
			return field.Sort.Kind == logic.KindData &&
				(depth == 0 || !slices.ContainsFunc(field.Sort.Constructors, func(inner *logic.Symbol) bool { return within(inner, depth-1) }))
		})
	}
	const deepest = 8
	for depth := range deepest {
		if i := slices.IndexFunc(sort.Constructors, func(c *logic.Symbol) bool { return within(c, depth) }); i >= 0 {
			return sort.Constructors[i]
		}
	}
	panic(undefined{})
}
