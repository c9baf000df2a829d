package infer

import (
	"cmp"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/search/eval"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
)

// withinTables restates claims so that a key is found only inside its table. That is so of every
// search, but no fact says it of one that the program doesn't make, as in the empty table before a loop.
func withinTables(b *logic.Builder, claims []term) []term {
	restated := map[term]term{}
	each := func(terms []term) []term {
		results := slices.Clone(terms)
		for i, t := range terms {
			results[i] = cmp.Or(restated[t], t)
		}
		return results
	}
	walk(claims, func(t term) {
		if args := each(t.Args); t.Op == logic.OpNonNeg && vcgen.IsSearch(args[0]) {
			restated[t] = b.Inside(args[0].Args[0], args[0])
		} else if !slices.Equal(args, t.Args) {
			restated[t] = b.Rebuild(t, args)
		}
	})
	return each(claims)
}

// withoutRepeats makes a table of a list, by dropping each entry whose key came before.
func withoutRepeats(e *eval.Evaluator, sort *logic.Sort, list eval.Value) eval.Value {
	var entries []eval.Value
	for _, entry := range e.Object(list).Items {
		if !slices.ContainsFunc(entries, func(other eval.Value) bool { return e.KeyOf(sort, other).Equal(e.KeyOf(sort, entry)) }) {
			entries = append(entries, entry)
		}
	}
	return e.Make(nil, entries)
}
