package soak

import (
	"math"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
)

var (
	someFloats = []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 2.5, 3, 0.1, -1.5, 1 << 24, 1<<24 + 1, 1 << 53, 1 << 63, -(1 << 63), 1e-30,
		math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	someTexts = []string{"", "", "a", "a", "b", "ab", "ba", "aa", "aba", " a", "a ", "a,b", "A", "1", "-7", "é", "é1", "ßa", "😀", "İ"}
)

// inputs lists the arguments that f is run on: every pair of the window for `a` and `b`, and then some
// notable ones. Each pair comes twice if there are other parameters, with small values drawn for those.
func (p *Program) inputs(f *core.Func) [][]value.Value {
	const notablePairs = 12
	d := drawer{dice: newDice(p.Seed, forInputs), program: p}
	width := len(p.window)
	count := width * width
	if len(f.Params) > 2 {
		count *= 2
	}
	all := make([][]value.Value, count+notablePairs)
	for n := range all {
		all[n], d.arrays = make([]value.Value, len(f.Params)), d.arrays[:0]
		for i, param := range f.Params {
			switch which := slices.Index([]string{"b", "a"}, param.Name); {
			case which < 0:
				all[n][i] = d.value(param.Type, 0)
			case n >= count && d.chance(65):
				all[n][i] = value.Int(oneOf(d.dice, p.notable...))
			default:
				all[n][i] = value.Int(p.window[[]int{n, n / width}[which]%width])
			}
		}
	}
	return all
}

// A drawer draws small values.
type drawer struct {
	dice
	program *Program
	arrays  []typedValue // in this input, which another part of it may share
}

type typedValue struct {
	*core.Type
	value.Value
}

func (d *drawer) value(t *core.Type, depth int) value.Value {
	switch t.Kind {
	case core.KindBool:
		return value.Bool(d.chance(50))
	case core.KindInt:
		if d.chance(6) {
			return value.Int(wrap(t, oneOf(d.dice, d.program.notable...)))
		}
		return value.Int(max(t.Min(), d.Int64N(5)-1))
	case core.KindOpaque:
		return value.Int(oneOf[int64](d.dice, 0, 0, 1, 1, 2, value.OpaqueNaN, value.OpaqueNegativeZero))
	case core.KindFloat:
		return core.FloatConst(t, oneOf(d.dice, someFloats...)).Value
	case core.KindString:
		return t.Encode(oneOf(d.dice, someTexts...))
	case core.KindSeq:
		return d.sequence(t, depth)
	case core.KindArray:
		return d.array(t, depth)
	case core.KindRecord:
		return value.Of(d.fields(t.Fields, depth)...)
	case core.KindSum:
		const deepest = 3
		i := 0 // the grammars' recursive types start with a variant that isn't
		if depth < deepest {
			i = max(d.IntN(len(t.Variants)), d.IntN(len(t.Variants)))
		}
		return value.Variant(i, d.fields(t.Variants[i].Fields, depth+1)...)
	case core.KindFunc:
		if core.SameType(t.Params[0], t.Result) && d.chance(60) {
			return value.Int(value.ConstantFunc - 1) // gives its first argument
		}
		return value.Value{N: value.ConstantFunc, Ref: &value.Object{Items: []value.Value{d.value(t.Result, depth)}}}
	}
	return value.Value{}
}

func (d *drawer) fields(fields []core.Field, depth int) []value.Value {
	values := make([]value.Value, len(fields))
	for i, field := range fields {
		values[i] = d.value(field.Type, depth)
	}
	return values
}

func (d *drawer) sequence(t *core.Type, depth int) value.Value {
	length := oneOf(d.dice, 0, 1, 2, 2, 3, 3, 4)
	if t.Cell {
		length = 1
	}
	return value.Of(d.fields(slices.Repeat([]core.Field{{Type: t.Elem}}, length), depth)...)
}

func (d *drawer) array(t *core.Type, depth int) value.Value {
	for _, earlier := range d.arrays {
		if core.SameType(earlier.Type, t) && d.chance(30) {
			return earlier.Value
		}
	}
	v := d.sequence(t, depth)
	d.arrays = append(d.arrays, typedValue{t, v})
	return v
}

// A world answers the effects of one run, often from the very ends of their ranges.
type world struct {
	dice
	clock float64
}

// Perform makes world a tape.Host.
func (w *world) Perform(r tape.Request) (value.Value, error) {
	switch r.Kind {
	case core.EffectRandom:
		return value.Float(oneOf(w.dice, 0, 0.25, 0.5, math.Nextafter(1, 0))), nil
	case core.EffectRandomInt:
		return oneOf(w.dice, r.Args[0], r.Args[1], value.Int(min(max(0, r.Args[0].N), r.Args[1].N))), nil
	case core.EffectClock:
		w.clock += oneOf(w.dice, 0, 0.5, 2)
		return value.Float(w.clock), nil
	case core.EffectNow:
		return value.Int(oneOf[int64](w.dice, 0, 1, 3, math.MaxInt64)), nil
	case core.EffectReadLine:
		return r.AnswerOption(oneOf(w.dice, someTexts...), true), nil
	case core.EffectEnv:
		return r.AnswerOption(r.Text(0), true), nil
	case core.EffectForeign:
		return r.AnswerForeign(), nil
	}
	if tape.Recorded(r.Kind) {
		return value.Value{}, r.NotPerformed()
	}
	return value.Value{}, nil
}
