package fuzz

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// This file changes an input so that a comparison which its run made may come out
// the other way. Nothing tracks where an operand came from: it is looked for in
// the input, as a number, a length, a character or a numeral, and replaced by the
// other operand. Failing that, some such part is moved by their difference.

// A comparison is one that a run made, at its closest to one side.
type comparison struct {
	decision *vm.Decision
	side     int
	x, y     value.Value
}

// comparisonFor is the goal's own comparison half the time, if it has one. Late ones are likelier than early ones.
func (s *seed) comparisonFor(t *goal, d *drawer) comparison {
	own := slices.IndexFunc(s.comparisons, func(c comparison) bool { return c.decision == t.decision && c.side == t.side })
	if own >= 0 && d.chance(2) {
		return s.comparisons[own]
	}
	return s.comparisons[max(d.IntN(len(s.comparisons)), d.IntN(len(s.comparisons)))]
}

// satisfy is false if the input has nothing that could be the comparison's operand.
func (d *drawer) satisfy(tr *tree, c comparison) (Input, bool) {
	t, have, want := c.decision.Operands(), c.x, c.y
	_, secondIsConstant := c.decision.Stmt.(*core.Assign).Args[1].(core.Const)
	_, firstIsConstant := c.decision.Stmt.(*core.Assign).Args[0].(core.Const)
	if firstIsConstant || !secondIsConstant && d.chance(2) {
		have, want = want, have
	}
	var edit func(node, bool) (value.Value, bool)
	switch {
	case isInteger(t):
		target := d.near(want.N)
		edit = func(n node, exact bool) (value.Value, bool) { return d.moveInteger(n, have.N, target, exact) }
		if d.chance(4) {
			if in, found := d.editOne(tr, func(n node, _ bool) (value.Value, bool) { return d.moveAll(n, have, want) }, true); found {
				return in, true
			}
		}
	case t.Kind == core.KindFloat:
		edit = func(n node, exact bool) (value.Value, bool) { return d.moveFloat(n, have.Float(), want.Float(), exact) }
	case t.Kind == core.KindString:
		edit = func(n node, exact bool) (value.Value, bool) {
			return d.replaceText(n, t.Decode(have), t.Decode(want), exact)
		}
	case d.fz.types.needsPlan(t):
		return tr.in, false
	default:
		edit = func(n node, exact bool) (value.Value, bool) {
			return want, core.SameType(n.t, t) && (!exact || d.fz.types.compare(t, n.v, have, true) == 0)
		}
	}
	if in, found := d.editOne(tr, edit, true); found && !d.chance(4) {
		return in, true
	}
	return d.editOne(tr, edit, false)
}

// editOne applies edit to the first node that it fits, going round from a random one or from the start.
func (d *drawer) editOne(tr *tree, edit func(node, bool) (value.Value, bool), exact bool) (Input, bool) {
	const mostVisited = 512
	if len(tr.nodes) == 0 {
		return tr.in, false
	}
	start := d.IntN(len(tr.nodes))
	if len(tr.nodes) > mostVisited && d.chance(2) {
		start = d.IntN(2)
	}
	for k := range min(len(tr.nodes), mostVisited) {
		i := (start + k) % len(tr.nodes)
		if v, fits := edit(tr.nodes[i], exact); fits {
			return tr.with(i, v), true
		}
	}
	return tr.in, false
}

// shift is how far to move a part that an operand is guessed to be a multiple of.
func (d *drawer) shift(have, want int64) int64 {
	factor := int64(1)
	switch d.IntN(6) {
	case 0:
		factor = -1
	case 1, 2:
		factor = max(pick(d, d.fz.constants.ints), 1)
	}
	shift := (want - have) / factor
	if shift == 0 {
		return interval{-1, 1}.clamp(want - have)
	}
	return shift
}

func (d *drawer) moveInteger(n node, have, want int64, exact bool) (value.Value, bool) {
	move := func(old int64) (int64, bool) {
		if exact {
			return want, old == have
		}
		return old + d.shift(have, want), true
	}
	switch {
	case isInteger(n.t):
		moved, fits := move(n.v.N)
		return wrap(n.t, moved), fits
	case isList(n.t) && !isAlias(n.t, n.v):
		length, fits := move(int64(len(n.v.Items())))
		if fits && length >= 0 && length <= longestRepaired && (exact || length < 2*int64(len(n.v.Items()))+8 && d.chance(4)) {
			return d.fz.types.withMeasure(atom{t: n.t, op: core.OpLen}, n.v, length, d.value), true
		}
	case n.t.Kind == core.KindString:
		text, fits := d.moveInText(n.t.Decode(n.v), move)
		return n.t.Encode(text), fits
	}
	return n.v, false
}

// moveAll takes what is asked of one integer in a list to be asked of all: that
// they differ, if it was found equal to something, or else that they are on the other side of it.
func (d *drawer) moveAll(n node, have, want value.Value) (value.Value, bool) {
	if !isList(n.t) || !isInteger(n.t.Elem) || !slices.Contains(n.v.Items(), have) {
		return n.v, false
	}
	items := slices.Clone(n.v.Items())
	byValue := func(a, b value.Value) int { return cmp.Compare(a.N, b.N) }
	furthest := slices.MinFunc(items, byValue)
	if have.N > want.N {
		furthest = slices.MaxFunc(items, byValue)
	}
	shift, step := d.near(want.N)-furthest.N, 1-2*d.Int64N(2)
	for i := range items {
		if have == want && i > 0 {
			items[i] = wrap(n.t.Elem, items[i-1].N+step)
		} else {
			items[i] = wrap(n.t.Elem, items[i].N+shift)
		}
	}
	return value.Of(items...), true
}

// moveInText applies move to one of the numbers in a text: its length, a numeral or a character's code.
func (d *drawer) moveInText(text string, move func(int64) (int64, bool)) (string, bool) {
	const longest = 300
	letters, parts := []rune(text), tokens(text)
	for _, way := range d.Perm(3) {
		switch way {
		case 0:
			if length, fits := move(int64(len(letters))); fits && length >= 0 && length <= longest {
				padding := strings.Repeat(pick(d, []string{"0", "1", "a"}), max(0, int(length)-len(letters)))
				return string(letters[:min(int(length), len(letters))]) + padding, true
			}
		case 1:
			for _, i := range d.Perm(min(len(parts), longest)) {
				old, err := strconv.ParseInt(parts[i], 10, 64)
				if n, fits := move(old); err == nil && fits {
					parts[i] = pick(d, []string{sameWidth(parts[i], n), strconv.FormatInt(n, 10)})
					return strings.Join(parts, ""), true
				}
			}
		default:
			for _, i := range d.Perm(min(len(letters), longest)) {
				if code, fits := move(int64(letters[i])); fits && code > 0 && code <= utf8.MaxRune && utf8.ValidRune(rune(code)) {
					letters[i] = rune(code)
					return string(letters), true
				}
			}
		}
	}
	return text, false
}

func (d *drawer) moveFloat(n node, have, want float64, exact bool) (value.Value, bool) {
	switch {
	case n.t.Kind == core.KindFloat && exact:
		return floatValue(n.t, d.nearFloat(n.t, want)), n.v.Float() == have
	case n.t.Kind == core.KindFloat:
		return floatValue(n.t, n.v.Float()+float64((want-have)/pick(d, floatDivisors))), true
	case math.Abs(have) < hugeFloat && math.Abs(want) < hugeFloat:
		return d.moveInteger(n, int64(have), d.near(int64(want)), exact)
	}
	return n.v, false
}

func (d *drawer) replaceText(n node, have, want string, exact bool) (value.Value, bool) {
	if n.t.Kind != core.KindString {
		return n.v, false
	}
	text := n.t.Decode(n.v)
	if !exact {
		parts := tokens(text)
		parts[d.IntN(len(parts))] = want
		return n.t.Encode(pick(d, []string{want, strings.Join(parts, "")})), true
	}
	var places []int
	for at := range text + " " {
		if strings.HasPrefix(text[at:], have) {
			places = append(places, at)
		}
	}
	if len(places) == 0 {
		return n.v, false
	}
	at := pick(d, places)
	return n.t.Encode(text[:at] + want + text[at+len(have):]), true
}
