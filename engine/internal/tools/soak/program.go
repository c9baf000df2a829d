// Package soak makes random programs, and holds the prover's verdicts on them against runs.
//
// A program is derived from its dialect's grammar, with its claims left open. It is then run, to see
// what values some expressions take at each of those places, and each claim is fitted to what was
// seen: true with nothing to spare, or false on very few runs. So a fact that wrongly rules out one
// run is likely to prove a claim that this run breaks.
//
// Everything follows from the seed, so a finding can be had again from its number.
package soak

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

// A Program is a random program, with the inputs that it is run on.
type Program struct {
	Seed     uint64
	Dialect  string
	Features []string // those that its text uses
	Text     string

	language *language
	tree     *node
	typeName string  // of most of its numbers
	window   []int64 // the values that a requires may confine `a` and `b` to
	notable  []int64 // others that are worth trying
}

// New derives the program of a seed, which has no Text until it is fitted. If a feature is named, the program is allowed that one.
func New(seed uint64, featureName string) *Program {
	candidates := slices.DeleteFunc(slices.Clone(languages), func(l *language) bool {
		return featureName != "" && l.grammar().feature(featureName) == nil
	})
	l := candidates[seed%uint64(len(candidates))]
	d := &deriver{grammar: l.grammar(), dice: newDice(seed, forText)}
	count := oneOf(d.dice, 1, 1, 1, 1, 2, 2, 2, 3)
	if featureName != "" {
		d.enable(d.feature(featureName))
		count--
	}
	for range count {
		d.enable(weighted(d.dice, d.features, func(f *feature) int { return f.weight }))
	}
	p := &Program{Seed: seed, Dialect: l.name, language: l, typeName: d.derive("type", 0).text(nil)}
	p.chooseNumbers(d)
	p.tree, p.Features = d.derive("program", 0), d.used
	return p
}

// chooseNumbers gives the grammar its kinds t, greatest, low, high and const.
func (p *Program) chooseNumbers(d *deriver) {
	const width, constants = 5, 3
	t := numberTypes[p.typeName]
	least, greatest := t.Min(), int64(t.Max())
	power := func() int64 { return 1 << (2 + d.IntN(t.Bits-3)) }
	low := max(least, oneOf[int64](d.dice, -2, -2, -1, 0, 0))
	pool := []int64{0, 1, 2, 2, 3, 3, 4, 5, 7, 8, 10, 100}
	if t.Signed {
		pool = append(pool, -1, -1, -2, -3)
	}
	if d.derive("numbers", 0).text(nil) == "large" {
		pool = append(pool[:6], least, least+1, greatest, greatest-1, power(), power()-1, power()+1, max(least, -power()))
	}
	if d.derive("window", 0).text(nil) == "far" {
		low = oneOf(d.dice, least, greatest-width+1, power()-2, max(least, -power()-2))
	}
	for n := range int64(width) {
		p.window = append(p.window, low+n)
	}
	bind := func(kind string, n int64) {
		d.scope = append(d.scope, binding{kind: kind, text: p.language.literal(p.typeName, n)})
	}
	d.scope, p.notable = []binding{{kind: "t", text: p.typeName}}, []int64{least, least + 1, greatest, greatest - 1}
	bind("greatest", greatest)
	bind("low", low)
	bind("high", low+width-1)
	for range constants {
		n := oneOf(d.dice, pool...)
		bind("const", n)
		p.notable = append(p.notable, n, wrap(t, n-1), wrap(t, n+1))
	}
}

// wrap is the number of type t that has the low bits of n.
func wrap(t *core.Type, n int64) int64 {
	spare := 64 - t.Bits
	if t.Signed {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}
