package fuzz

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// An enumerator lists all the values of small types, simplest first.
// Each method is false if there are too many.
type enumerator struct {
	fz   *Fuzzer
	most int
}

// allArgs lists argument lists, simplest first, among which is every valid one.
// It is false if that would take more than most.
func (fz *Fuzzer) allArgs(most int) ([][]value.Value, bool) {
	params := make([]core.Field, len(fz.f.Params))
	for i, t := range fz.params {
		params[i].Type = t
	}
	return enumerator{fz, most}.tuples(params, path{})
}

// tuples lists the combinations of the fields of the part at p. The requires
// clauses are known to bound only arguments and their fields; elsewhere p is nil.
func (e enumerator) tuples(fields []core.Field, p path) ([][]value.Value, bool) {
	choices, count := make([][]value.Value, len(fields)), 1
	for i, field := range fields {
		var at path
		if p != nil {
			at = p.child(i)
		}
		var few bool
		choices[i], few = e.values(field.Type, at)
		if count *= len(choices[i]); !few || count > e.most {
			return nil, false
		}
	}
	tuples := make([][]value.Value, count)
	for n := range tuples {
		tuples[n] = make([]value.Value, len(fields))
		rest := n
		for i, options := range slices.Backward(choices) {
			tuples[n][i], rest = options[rest%len(options)], rest/len(options)
		}
	}
	return tuples, true
}

func (e enumerator) values(t *core.Type, p path) ([]value.Value, bool) {
	e.fz.types.guard.Enter()
	defer e.fz.types.guard.Leave()
	switch {
	case e.fz.types.recursive(t), !e.fz.types.inhabited(t):
	case t.Kind == core.KindUnit:
		return []value.Value{{}}, true
	case t.Kind == core.KindBool, t.Kind == core.KindInt:
		return e.numbers(e.fz.bounds(scalarAt(p, t)))
	case t.Kind == core.KindRecord:
		return e.extend(nil, 0, t.Fields, p)
	case t.Kind == core.KindSum:
		return e.variants(t)
	case t.Kind == core.KindSeq:
		return e.sequences(t, e.fz.bounds(atom{path: p, t: t, op: core.OpLen}))
	}
	return nil, false
}

// bounds is a range that holds a in every valid input.
func (fz *Fuzzer) bounds(a atom) interval {
	r := fz.domain.bounds(a)
	if a.t.Refinement != nil {
		own := fz.types.refinement(a.t).bounds(atom{path: path{0}, t: a.t, op: a.op})
		r = interval{max(r.lo, own.lo), min(r.hi, own.hi)}
	}
	return r
}

func (e enumerator) numbers(r interval) (all []value.Value, few bool) {
	// The top of int64 also stands for the larger half of a u64.
	if r.lo <= r.hi && (r.span() >= uint64(e.most) || r.hi == math.MaxInt64) {
		return nil, false
	}
	for n := range r.simplestFirst(e.most) {
		all = append(all, value.Int(n))
	}
	return all, true
}

// extend adds to all each combination of the fields, as the given variant.
func (e enumerator) extend(all []value.Value, variant int, fields []core.Field, p path) ([]value.Value, bool) {
	tuples, few := e.tuples(fields, p)
	for _, items := range tuples {
		all = append(all, value.Variant(variant, items...))
	}
	return all, few && len(all) <= e.most
}

func (e enumerator) variants(t *core.Type) (all []value.Value, few bool) {
	few = true
	for i := 0; few && i < len(t.Variants); i++ {
		all, few = e.extend(all, i, t.Variants[i].Fields, nil)
	}
	return all, few
}

func (e enumerator) sequences(t *core.Type, lengths interval) (all []value.Value, few bool) {
	const longest = 12
	few = lengths.hi <= longest
	for n := lengths.lo; few && n <= lengths.hi; n++ {
		all, few = e.extend(all, 0, slices.Repeat([]core.Field{{Type: t.Elem}}, int(n)), nil)
	}
	return all, few
}
