package soak

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

type dice struct{ *rand.Rand }

// newDice gives each use of a seed its own stream, so that changing one use leaves the others as they were.
func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

// The streams.
const (
	forText = iota
	forInputs
	forOptions
	forClaims // and those after it
)

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// weighted picks one of options, of which there is at least one.
func weighted[T any](d dice, options []T, weight func(T) int) T {
	total := 0
	for _, option := range options {
		total += weight(option)
	}
	roll := d.IntN(total)
	return options[slices.IndexFunc(options, func(option T) bool {
		roll -= weight(option)
		return roll < 0
	})]
}

// A node is a piece of a program's text, and the pieces in its holes. A claim's pieces are its observations.
type node struct {
	kind    string
	texts   []string
	parts   []*node
	honesty int // of a claim
}

func textNode(kind, text string) *node { return &node{kind: kind, texts: []string{text}} }

func (n *node) isClaim() bool { return n.kind == "claim" || n.kind == "again" }

// write spells n out. claim, which may be nil if n has none, spells each claim in turn.
func (n *node) write(out *strings.Builder, claim func(*node) string) {
	if n.isClaim() {
		out.WriteString(claim(n))
		return
	}
	for i, text := range n.texts {
		if out.WriteString(text); i < len(n.parts) {
			n.parts[i].write(out, claim)
		}
	}
}

func (n *node) text(claim func(*node) string) string {
	var out strings.Builder
	n.write(&out, claim)
	return out.String()
}

// A deriver fills holes at random. It uses only a few features, which then meet far more
// often than they would among all (Groce et al., "Swarm testing", 2012).
type deriver struct {
	*grammar
	dice
	enabled []*feature
	used    []string
	scope   []binding
	names   int
}

func (d *deriver) enable(f *feature) {
	if !slices.Contains(d.enabled, f) {
		d.enabled = append(d.enabled, f)
		for _, name := range f.needs {
			d.enable(d.feature(name))
		}
	}
}

func (d *deriver) allows(p *production) bool {
	return (p.feature == nil || slices.Contains(d.enabled, p.feature)) && !slices.ContainsFunc(p.holes, func(h hole) bool {
		return d.productions[h.kind] == nil && h.kind != "claim" && h.kind != "again" && d.bound(h.kind) == nil
	})
}

// bound lists the leaves that the holes around this one give to a kind, innermost first.
func (d *deriver) bound(kind string) (texts []string) {
	for _, b := range slices.Backward(d.scope) {
		if b.kind == kind && b.hides {
			break
		} else if b.kind == kind {
			texts = append(texts, b.text)
		}
	}
	return texts
}

func (d *deriver) derive(kind string, depth int) *node {
	const boundWeight, stopsEarly = 4, 15
	var leaves, others []*production
	joined := &node{kind: kind, texts: []string{""}}
	for _, p := range d.productions[kind] {
		switch {
		case !d.allows(p):
		case p.joined:
			joined.parts, joined.texts = append(joined.parts, d.expand("", p, depth)), append(joined.texts, "")
		case p.leaf:
			leaves = append(leaves, p)
		default:
			others = append(others, p)
		}
	}
	for _, text := range d.bound(kind) {
		leaves = append(leaves, &production{weight: boundWeight, texts: []string{text}})
	}
	if leaves == nil && others == nil {
		return joined
	}
	if others == nil || leaves != nil && (depth <= 0 || d.chance(stopsEarly)) {
		others = leaves
	}
	p := weighted(d.dice, others, func(p *production) int { return p.weight })
	if p.feature != nil && !slices.Contains(d.used, p.feature.name) {
		d.used = append(d.used, p.feature.name)
	}
	return d.expand(kind, p, depth)
}

func (d *deriver) expand(kind string, p *production, depth int) *node {
	d.names++
	prefix := d.names
	name := func(text string) string {
		if !strings.Contains(text, "$") {
			return text
		}
		return strings.ReplaceAll(text, "$", "v"+strconv.Itoa(prefix))
	}
	n := &node{kind: kind, texts: make([]string, len(p.texts)), parts: make([]*node, len(p.holes))}
	for i, text := range p.texts {
		n.texts[i] = name(text)
	}
	for i, h := range p.holes {
		outer := len(d.scope)
		for _, b := range h.bindings {
			d.scope = append(d.scope, binding{b.kind, name(b.text), b.hides})
		}
		switch {
		case h.kind == "claim":
			n.parts[i] = &node{kind: h.kind, honesty: h.depth, parts: d.derive("observations", 0).parts}
		case h.kind == "again":
			n.parts[i] = &node{kind: h.kind, honesty: h.depth}
		case h.depth < 0:
			n.parts[i] = d.derive(h.kind, depth-1)
		default:
			n.parts[i] = d.derive(h.kind, h.depth)
		}
		d.scope = d.scope[:outer]
	}
	return n
}
