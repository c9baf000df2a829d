package fuzz

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// A prober leaves the likeliest inputs to no chance. It takes the scalars among
// the arguments and their fields in turn, and gives each its boundaries and, for an
// integer, the simplest values in its bounds.
type prober struct {
	fz       *Fuzzer
	simplest Input
	targets  []target
	turn     int
}

type target struct {
	path    path
	values  []value.Value // still to try
	limited int
}

func newProber(fz *Fuzzer, simplest Input) *prober {
	const mostTargets, counted = 16, 256
	p, tr := &prober{fz: fz, simplest: simplest}, fz.dissect(simplest)
	var found []int
	for i := 0; i < len(tr.nodes) && len(found) < mostTargets; i++ {
		if n := tr.nodes[i]; n.t.Kind != core.KindRecord && !n.t.Cell {
			found, i = append(found, i), n.end-1
		}
	}
	for _, i := range found {
		t, at := tr.nodes[i].t, tr.path(i)
		values := fz.boundaries(t)
		if isInteger(t) {
			for n := range fz.bounds(scalarAt(at, t)).simplestFirst(counted / len(found)) {
				values = append(values, value.Int(n))
			}
		}
		p.targets = append(p.targets, target{path: at, values: values})
	}
	return p
}

// next puts the next value into one of the valid inputs, and says where.
func (p *prober) next(d *drawer, valid []Input) (in Input, changed path, more bool) {
	for range p.targets {
		p.turn = (p.turn + 1) % len(p.targets)
		if t := &p.targets[p.turn]; len(t.values) > 0 {
			base, v := p.simplest, t.values[0]
			if len(valid) > 0 {
				base = pick(d, valid)
			}
			t.values = t.values[1:]
			if _, present := t.path.get(base.Args); !present {
				base = p.simplest
			}
			return p.fz.set(base, t.path, v), t.path, true
		}
	}
	return Input{}, nil, false
}

// charge notes that the last probe ran out of steps so many times. A target where many do is dropped.
func (p *prober) charge(limited int) {
	const mostLimited = 12
	t := &p.targets[p.turn]
	if t.limited += limited; t.limited >= mostLimited {
		t.values = nil
	}
}
