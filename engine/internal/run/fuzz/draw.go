package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A scale is how large the values of one input are.
type scale struct {
	bits   int // of an integer's magnitude
	length int // of a list or string
}

var scales = [...]scale{{2, 3}, {4, 6}, {7, 12}, {10, 24}, {16, 8}, {31, 40}, {64, 5}}

// A drawer makes random values.
type drawer struct {
	*rand.Rand
	fz *Fuzzer

	// These hold for one input. Keeping to one scale and one sign throughout makes
	// it far likelier that all its parts meet a condition at once.
	scale scale
	floor int64 // if not negative, no integer drawn afresh is below it
	fuel  int   // how many more parts it may have
	// Swarm testing: an input that leaves out some variants, or has only the first
	// few numbers, is far likelier to hold many of the rest, and to repeat them.
	omitted  uint64 // a bit for each variant, at a place that depends on its type
	few      int64  // if not zero, how many integers there are, from 0 up
	sharing  bool   // whether arrays may be aliases
	arrays   int
	integers []int64
	floats   []float64
	texts    []string
}

func (fz *Fuzzer) newDrawer(seed uint64) *drawer {
	return &drawer{Rand: rand.New(rand.NewPCG(seed, 0x70726F7669736F)), fz: fz}
}

// begin starts on a new input.
func (d *drawer) begin(s scale) {
	d.scale, d.floor, d.fuel = s, d.Int64N(4)-2, 8*s.length
	d.omitted, d.few = 0, 0
	if d.chance(2) {
		d.omitted = d.Uint64()
	}
	if s.bits <= scales[1].bits && d.chance(2) {
		d.few = 2 + d.Int64N(int64(s.length))
	}
	d.sharing, d.arrays = d.fz.planned && d.chance(4), 0
	d.integers, d.floats, d.texts = d.integers[:0], d.floats[:0], d.texts[:0]
}

// chance is true one time in n.
func (d *drawer) chance(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d *drawer, list []T) T { return list[d.IntN(len(list))] }

func (d *drawer) input() Input {
	params := d.fz.params
	args := make([]value.Value, len(params))
	for i, t := range params {
		d.fuel = max(d.fuel, 4*d.scale.length)
		args[i] = d.value(t)
		if i == 0 {
			continue
		}
		// A later argument is sometimes a copy of an earlier one.
		if earlier := d.IntN(i); d.chance(8) && core.SameType(params[earlier], t) {
			args[i] = args[earlier]
		}
	}
	return Input{Args: args}
}

// alias stands for one of the first few arrays of its type.
func (d *drawer) alias() value.Value { return aliasOf(d.IntN(1 + d.IntN(8))) }

// value draws a value of the inhabited type t.
func (d *drawer) value(t *core.Type) value.Value {
	d.fuel--
	d.fz.types.guard.Enter()
	v := d.unrefined(t)
	if t.Refinement != nil {
		v = d.refined(t, v)
	}
	d.fz.types.guard.Leave()
	d.note(t, v)
	return v
}

// note remembers v, so that later parts of the input can be drawn near it.
func (d *drawer) note(t *core.Type, v value.Value) {
	switch {
	case isInteger(t):
		d.integers = append(d.integers, v.N)
	case isList(t):
		d.integers = append(d.integers, int64(len(v.Items())))
	case t.Kind == core.KindFloat:
		d.floats = append(d.floats, v.Float())
	case t.Kind == core.KindString:
		d.texts = append(d.texts, t.Decode(v))
		d.integers = append(d.integers, int64(value.CharLen(v.Text())))
	}
}

// refined tries a few times for a value that meets t's refinement, starting from v.
func (d *drawer) refined(t *core.Type, v value.Value) value.Value {
	const tries, costly = 8, 1000
	for range tries {
		v = d.repair(d.fz.types.refinement(t), []value.Value{v}, nil)[0]
		if unmet, steps := d.fz.unmet(t, d.fz.types.build(t, v)); unmet == nil || steps > costly {
			break
		}
		v = d.unrefined(t)
	}
	return v
}

func (d *drawer) unrefined(t *core.Type) value.Value {
	switch t.Kind {
	case core.KindBool:
		return value.Bool(d.chance(2))
	case core.KindInt:
		return d.integer(t)
	case core.KindOpaque:
		if d.chance(24) {
			return pick(d, opaqueFloats)
		}
		return d.integer(t)
	case core.KindFloat:
		return floatValue(t, d.float(t))
	case core.KindString:
		return t.Encode(d.text())
	case core.KindSeq:
		return value.Of(d.list(t.Elem)...)
	case core.KindArray:
		return d.array(t)
	case core.KindRecord:
		return value.Of(d.fields(t.Fields)...)
	case core.KindSum:
		i := d.variant(t)
		return value.Variant(i, d.fields(t.Variants[i].Fields)...)
	case core.KindFunc:
		if choices := projections(t); len(choices) > 0 && d.chance(3) {
			return pick(d, choices)
		}
		return constantFunc(d.value(t.Result))
	case core.KindChannel:
		return value.Of() // the machine makes it an empty channel
	}
	return value.Value{}
}

var opaqueFloats = []value.Value{value.Int(value.OpaqueNegativeZero), value.Int(value.OpaqueNaN)}

func (d *drawer) array(t *core.Type) value.Value {
	switch d.arrays++; {
	case d.arrays > 1 && d.sharing && d.chance(3):
		return d.alias()
	case t.Cell:
		return value.Of(d.value(t.Elem))
	}
	return value.Of(d.list(t.Elem)...)
}

// fields shares the fuel out, so that a tree doesn't grow on its left alone.
func (d *drawer) fields(fields []core.Field) []value.Value {
	items := make([]value.Value, len(fields))
	for i, field := range fields {
		reserve := 0
		if d.fuel > 0 && slices.ContainsFunc(fields[i+1:], func(later core.Field) bool { return d.fz.types.recursive(later.Type) }) {
			reserve = d.IntN(d.fuel)
		}
		d.fuel -= reserve
		items[i] = d.value(field.Type)
		d.fuel += reserve
	}
	return items
}

// anyVariant is rarely one of those that this input leaves out.
func (d *drawer) anyVariant(t *core.Type) (i int) {
	const tries = 8
	for range tries {
		if i = d.IntN(len(t.Variants)); d.omitted>>((i+11*len(t.Variants)+7*len(t.Name))%64)&1 == 0 {
			break
		}
	}
	return i
}

func (d *drawer) variant(t *core.Type) int {
	ts, i := d.fz.types, d.anyVariant(t)
	if ts.recursive(t) {
		if d.fuel <= 0 {
			for range len(t.Variants) {
				if i = d.anyVariant(t); ts.isBase(t, i) {
					return i
				}
			}
			return ts.firstVariant(t)
		}
		if ts.isBase(t, i) && d.fuel > 4 {
			i = d.anyVariant(t) // or half of all lists would be empty
		}
	}
	for !ts.possible(t, i) {
		i = (i + 1) % len(t.Variants)
	}
	return i
}

func (d *drawer) length() int {
	const longestConstant = 300
	if d.chance(6) {
		if n := d.near(pick(d, d.fz.constants.ints) * (1 + d.Int64N(4)/3)); n >= 0 && n <= longestConstant {
			return int(n)
		}
	}
	if d.chance(8) && len(d.integers) > 0 {
		if n := d.integers[len(d.integers)-1]; n >= 0 && n <= longestConstant {
			return int(n) // often the length of the list before
		}
	}
	return d.IntN(d.scale.length + 1)
}

// list draws elements that are unrelated, or alike in a way that contracts often ask for.
func (d *drawer) list(elem *core.Type) []value.Value {
	if d.fuel < 0 || !d.fz.types.inhabited(elem) {
		return nil
	}
	items, style := make([]value.Value, d.length()), d.IntN(10)
	if d.fz.types.size(elem) > 1 || isList(elem) {
		items = items[:min(len(items), 1+4*d.scale.length/d.fz.types.size(elem))]
	}
	a, b := d.near(pick(d, d.fz.constants.ints)), d.near(pick(d, d.fz.constants.ints))
	for i := range items {
		switch plainInteger := isInteger(elem) && elem.Refinement == nil && d.few == 0; {
		case i > 0 && style == 0 && d.fuel > 0:
			d.fuel -= d.fz.types.size(elem)
			items[i] = items[0]
		case i > 0 && style == 1 && plainInteger:
			items[i] = wrap(elem, items[i-1].N+1+d.Int64N(3))
		case i > 0 && style == 4 && plainInteger:
			items[i] = wrap(elem, items[i-1].N-1)
		case style <= 3 && plainInteger:
			items[i] = wrap(elem, d.anywhereIn(interval{min(a, b), max(a, b)}))
		default:
			items[i] = d.value(elem)
		}
	}
	if d.chance(4) {
		d.sort(elem, items)
	}
	return items
}

// sort puts items in rising order or, less often, falling order.
func (d *drawer) sort(elem *core.Type, items []value.Value) {
	slices.SortStableFunc(items, func(a, b value.Value) int { return d.fz.types.natural(elem, a, b) })
	if d.chance(4) {
		slices.Reverse(items)
	}
}

// repair moves args toward one of dom's regions, keeping the part at first if it can.
func (d *drawer) repair(dom *domain, args []value.Value, first path) []value.Value {
	if len(dom.regions) == 0 {
		return args
	}
	order := dom.order(first)
	if first == nil {
		d.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	// With lengths settled first, a large index is brought in rather than a list stretched out.
	dom.advance(order, func(a atom) bool { return a.op != core.OpMove })
	return dom.repair(args, pick(d, dom.regions), order, d.into)
}

// into is the repairer that draws a new value.
func (d *drawer) into(a atom, v value.Value, allowed interval) value.Value {
	var n int64
	switch {
	case a.isLength():
		n = allowed.lo + int64(d.upTo(min(allowed.span(), uint64(d.scale.length))))
	case a.t.Kind == core.KindFloat:
		n = allowed.clamp(value.Ordinal(d.floatIn(a.t, fromOrdinal(allowed.lo), fromOrdinal(allowed.hi))))
	default:
		n = d.integerIn(allowed)
	}
	return d.fz.types.withMeasure(a, v, n, d.value)
}
