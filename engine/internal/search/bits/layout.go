package bits

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/trusted/bitvector"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	// selecting is the offset of what chooses among cases, such as the count of a shift. It is decided first.
	selecting = 1000
	// narrowest is the most bits that a factor may have, since a product of two wide numbers has no small diagram.
	narrowest = 8
	wordBits  = 64
)

// A layout chooses the inputs of a circuit, their widths and their order.
type layout struct {
	b       *logic.Builder
	bounds  *logic.Bounds
	circuit *bitvector.Circuit
	inputs  []bitvector.Input
	steps   int

	parts     map[term]*part
	words     map[term]bool // the numbers that operations on bits are given, and those that they are compared with
	selectors map[term]bool
}

// A part is what is known of a term and all that it is computed from.
type part struct {
	input     bool // whether the circuit takes it as a variable
	bitwise   bool
	unbounded bool
	leaves    []term // the first few of its inputs
	placed    bool
	offset    int // of its lowest bit, once it is placed
}

func newLayout(b *logic.Builder, conds []term) *layout {
	l := &layout{b: b, bounds: (&logic.Bounds{Running: true}).Given(conds...), circuit: bitvector.New(), parts: map[term]*part{}, words: map[term]bool{}, selectors: map[term]bool{}}
	var compared []term
	logic.Walk(conds, func(t term) {
		switch l.steps += 2; {
		case !t.Closed():
		case IsBitwise(t):
			l.mark(t, l.words)
		case t.Op == logic.OpNonNeg || t.Op == logic.OpZero:
			compared = append(compared, t.Args[0])
		}
	})
	l.findSelectors(compared)
	for _, sum := range compared {
		if sum.Op == logic.OpSum && slices.ContainsFunc(sum.Args, func(arg term) bool { return l.words[arg] }) {
			l.mark(sum, l.words)
		}
	}
	return l
}

// findSelectors marks what is compared with several constants in a row, as the count of a shift is.
func (l *layout) findSelectors(compared []term) {
	const fewestCases = 4
	present := map[term]bool{}
	for _, sum := range compared {
		present[sum] = true
	}
	for _, sum := range compared {
		cases := int64(1)
		for cases < fewestCases && present[l.b.Add(sum, l.b.Int(cases))] {
			cases++
		}
		if cases == fewestCases {
			l.mark(sum, l.selectors)
			l.mark(sum, l.words)
		}
	}
}

// mark adds to a set the number t, and the numbers that it is computed from.
func (l *layout) mark(t term, set map[term]bool) {
	if set[t] || !t.IsInt() || t.Op == logic.OpConst {
		return
	}
	set[t] = true
	for i := 0; i < len(t.Args) && bitvector.Computes(t); i++ {
		l.mark(t.Args[i], set)
	}
}

// IsBitwise reports whether t itself is an operation on bits.
func IsBitwise(t term) bool {
	return t.Op == logic.OpBitAnd || t.Op == logic.OpFloor && bitvector.Computes(t)
}

func (l *layout) part(t term) *part {
	const mostLeaves = 32
	if l.parts[t] != nil {
		return l.parts[t]
	}
	p := &part{input: !bitvector.Computes(t), bitwise: IsBitwise(t)}
	if t.Op == logic.OpMul {
		p.input = min(widthOf(l.bounds.Of(t.Args[0])), widthOf(l.bounds.Of(t.Args[1]))) > narrowest
	}
	for i := 0; i < len(t.Args) && !p.input; i++ {
		arg := l.part(t.Args[i])
		p.bitwise, p.unbounded = p.bitwise || arg.bitwise, p.unbounded || arg.unbounded
		for _, leaf := range arg.leaves {
			if len(p.leaves) < mostLeaves && !slices.Contains(p.leaves, leaf) {
				p.leaves = append(p.leaves, leaf)
			}
		}
	}
	// A comparison of other numbers, or of one with no known width, is left to arithmetic.
	compares := t.Op == logic.OpNonNeg || t.Op == logic.OpZero
	if p.input = p.input || compares && !p.bitwise && (p.unbounded || !slices.ContainsFunc(p.leaves, func(leaf term) bool { return l.words[leaf] })); p.input {
		p.leaves, p.unbounded = []term{t}, t.IsInt() && !l.bounds.Of(t).Finite()
	}
	l.steps += 4 * (1 + len(t.Args))
	l.parts[t] = p
	return p
}

func widthOf(within logic.Interval) int {
	if !within.Finite() {
		return wordBits
	}
	return min(max(num.Max(within.Hi, num.Int{}).BitLen(), num.Max(within.Lo.Neg().Sub(num.Of(1)), num.Int{}).BitLen()), bitvector.MaxWidth)
}

// bearsOn reports whether cond speaks of bits, or of an input.
func (l *layout) bearsOn(cond term) bool {
	p := l.part(cond)
	return p.bitwise || slices.ContainsFunc(p.leaves, func(leaf term) bool { return l.words[leaf] || l.parts[leaf].placed })
}

// place puts the lowest bit of t at an offset, unless it has one, and its arguments to match. It fails if the circuit has no room.
func (l *layout) place(t term, offset int) bool {
	p := l.part(t)
	switch {
	case p.placed:
		return true
	case p.input:
		return l.addInput(t, offset)
	case t.IsBool():
		offset = l.alignment(t, offset)
	}
	// The operands of & must be side by side, and in a sum its coefficient says nothing of where they are.
	for _, early := range []bool{true, false} {
		for i, arg := range t.Args {
			at := offset + shiftOf(t, i)
			if arg.Op == logic.OpBitAnd {
				at = l.alignment(arg, offset)
			}
			if early == (arg.Op == logic.OpBitAnd) && !l.place(arg, at) {
				return false
			}
		}
		offset = l.alignment(t, offset)
	}
	p.placed, p.offset = true, offset
	return true
}

// shiftOf is where the lowest bit of an argument of t lands in t.
func shiftOf(t term, i int) int {
	switch t.Op {
	case logic.OpSum:
		return int(t.Coefs[i].Big().TrailingZeroBits())
	case logic.OpFloor:
		return 1 - t.K.BitLen()
	case logic.OpQuo:
		return 1 - t.Args[1].K.BitLen()
	}
	return 0
}

// alignment is the offset for t that agrees with the first number in it that has one, if there is any.
func (l *layout) alignment(t term, otherwise int) int {
	const deepest = 4
	var find func(t term, depth int) (offset int, found bool)
	find = func(t term, depth int) (int, bool) {
		p := l.part(t)
		if p.placed && t.IsInt() && t.Op != logic.OpConst && !l.selectors[t] {
			return p.offset, true
		}
		for i := 0; i < len(t.Args) && !p.input && depth < deepest; i++ {
			if l.steps++; t.Args[i].IsInt() && (t.Op != logic.OpSum || t.Args[i].Op != logic.OpBitAnd) {
				if offset, found := find(t.Args[i], depth+1); found {
					return offset - shiftOf(t, i), true
				}
			}
		}
		return 0, false
	}
	if offset, found := find(t, 0); found {
		return offset
	}
	return otherwise
}

func (l *layout) addInput(t term, offset int) bool {
	if len(l.inputs) == bitvector.MaxInputs {
		return false
	}
	in := bitvector.Input{Term: t, Offset: max(-selecting/2, min(offset, selecting/2))}
	if t.IsBool() || l.selectors[t] {
		in.Offset = selecting
	}
	if t.IsInt() {
		within := l.bounds.Of(t)
		in.Width, in.Signed = widthOf(within), !within.AtLeast(num.Int{})
	}
	l.circuit.Declare(in)
	l.inputs, l.parts[t].placed, l.parts[t].offset = append(l.inputs, in), true, in.Offset
	return true
}

// inputsOf lists the inputs that conds are computed from.
func (l *layout) inputsOf(conds []term) []bitvector.Input {
	reached := map[term]bool{}
	for pending := slices.Clone(conds); len(pending) > 0; pending = pending[1:] {
		if t := pending[0]; !reached[t] {
			if reached[t] = true; !l.parts[t].input {
				pending = append(pending, t.Args...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(l.inputs), func(in bitvector.Input) bool { return !reached[in.Term] })
}
