package library

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Equal is the core's OpEq at type t.
func Equal(t *core.Type, x, y value.Value) bool {
	switch t.Kind { // as most keys are
	case core.KindInt:
		return x.N == y.N
	case core.KindString:
		return x.Text() == y.Text()
	}
	return equalParts(t, x, y)
}

func equalParts(t *core.Type, x, y value.Value) bool {
	type pairing struct {
		t    *core.Type
		x, y value.Value
	}
	pending := append(make([]pairing, 0, 8), pairing{t, x, y})
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch xs, ys := p.x.Items(), p.y.Items(); p.t.Kind {
		case core.KindFloat:
			if p.x.Float() != p.y.Float() {
				return false
			}
		case core.KindOpaque:
			if !value.OpaqueEqual(p.x, p.y) {
				return false
			}
		case core.KindArray, core.KindChannel:
			if p.x.Ref != p.y.Ref {
				return false
			}
		default:
			tagged := p.t.Kind != core.KindString && p.t.Kind != core.KindSeq && p.t.Kind != core.KindRecord
			if tagged && p.x.N != p.y.N || p.x.Text() != p.y.Text() || len(xs) != len(ys) {
				return false
			}
			for i := range xs {
				pending = append(pending, pairing{p.t.Item(p.x, i), xs[i], ys[i]})
			}
		}
	}
	return true
}
