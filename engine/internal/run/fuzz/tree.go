package fuzz

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A path leads to a part of a plan: an argument's position, or a tape event's
// counted on from the last argument, and then a position among Items at each level.
type path []int

func (p path) child(position int) path { return append(slices.Clip(p), position) }

// get is false where the path leads into an alias.
func (p path) get(roots []value.Value) (value.Value, bool) {
	v := roots[p[0]]
	for _, position := range p[1:] {
		if position >= len(v.Items()) {
			return v, false
		}
		v = v.Items()[position]
	}
	return v, true
}

// replace is a copy of whole with v at the end of p. It shares all that is off the path.
func (p path) replace(whole, v value.Value) value.Value {
	at := &whole
	for _, position := range p {
		at.Ref = &value.Object{Items: slices.Clone(at.Items())}
		at = &at.Ref.Items[position]
	}
	*at = v
	return whole
}

// set is a copy of in with v at p.
func (fz *Fuzzer) set(in Input, p path, v value.Value) Input {
	if event := p[0] - len(in.Args); event >= 0 {
		in.Tape = slices.Clone(in.Tape)
		in.Tape[event].Value = p[1:].replace(in.Tape[event].Value, v)
		return in
	}
	args := slices.Clone(in.Args)
	args[p[0]] = p[1:].replace(args[p[0]], v)
	return Input{args, in.Tape}
}

// A node is one part of an input.
type node struct {
	t        *core.Type
	v        value.Value
	parent   int // -1 for an argument or an event
	position int
	end      int // the index after its last descendant
}

// A tree lists the parts of an input, each before those inside it, which is the
// order in which they count toward simplicity.
type tree struct {
	fz    *Fuzzer
	in    Input
	nodes []node
}

func (fz *Fuzzer) dissect(in Input) *tree {
	tr := &tree{fz: fz, in: in, nodes: make([]node, 0, len(in.Args)+len(in.Tape))}
	for i, t := range fz.params {
		tr.add(t, in.Args[i], -1, i)
	}
	for i, event := range in.Tape {
		if event.Kind != core.EffectForeign {
			tr.add(fz.types.shape(event.Type), event.Value, -1, len(in.Args)+i)
		}
	}
	return tr
}

func (tr *tree) add(t *core.Type, v value.Value, parent, position int) {
	index := len(tr.nodes)
	tr.nodes = append(tr.nodes, node{t: t, v: v, parent: parent, position: position})
	tr.fz.types.guard.Enter()
	for i, item := range v.Items() {
		if part := partType(t, v, i); part != nil {
			tr.add(part, item, index, i)
		}
	}
	tr.fz.types.guard.Leave()
	tr.nodes[index].end = len(tr.nodes)
}

func (tr *tree) path(i int) path {
	var p path
	for ; i >= 0; i = tr.nodes[i].parent {
		p = append(p, tr.nodes[i].position)
	}
	slices.Reverse(p)
	return p
}

// with is the input with v in place of node i.
func (tr *tree) with(i int, v value.Value) Input { return tr.fz.set(tr.in, tr.path(i), v) }

// find lists the first nodes from start on, up to most of them, whose types pass the test.
func (tr *tree) find(start, most int, test func(*core.Type) bool) []int {
	var found []int
	for i := start; i < len(tr.nodes) && len(found) < most; i++ {
		if test(tr.nodes[i].t) {
			found = append(found, i)
		}
	}
	return found
}

// A digest tells inputs apart, and counts their parts as a measure of the work they take.
type digest struct {
	hash  uint64
	parts int64
	guard stack.Guard
}

func (fz *Fuzzer) digest(in Input) (hash uint64, parts int64) {
	var d digest
	for _, arg := range in.Args {
		d.add(arg)
	}
	for _, event := range in.Tape {
		d.mix(uint64(event.Kind))
		d.add(event.Value)
	}
	return d.hash, d.parts
}

func (d *digest) mix(word uint64) {
	h := (d.hash ^ word + 0x9E3779B97F4A7C15) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>32) * 0x94D049BB133111EB
	d.hash = h ^ h>>29
}

func (d *digest) add(v value.Value) {
	text, items := v.Text(), v.Items()
	d.parts += 1 + int64(len(text)/8)
	d.mix(uint64(v.N))
	d.mix(uint64(len(text) + len(items)))
	for i := range len(text) {
		d.mix(uint64(text[i]))
	}
	d.guard.Enter()
	for _, item := range items {
		d.add(item)
	}
	d.guard.Leave()
}
