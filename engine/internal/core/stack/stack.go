// Package stack lets a recursive pass go deeper than a browser's stack allows.
//
// In wasm every Go frame is also a frame of the host, which gives out after a
// few thousand. Yielding to the scheduler unwinds the host's frames and keeps
// Go's, so a pass that yields every so often is bounded by memory alone.
package stack

import "runtime"

// yieldEvery leaves room for a dozen Go frames per guarded level.
const yieldEvery = 96

// A Guard counts the levels of one recursion. The zero value is ready to use.
type Guard struct {
	depth   int
	unwound int // the depth at which the host's stack was last empty
}

// Enter notes one more level. Pair it with Leave.
func (g *Guard) Enter() {
	g.depth++
	if g.depth-g.unwound >= yieldEvery {
		g.unwound = g.depth
		runtime.Gosched()
	}
}

// Leave notes the end of a level.
func (g *Guard) Leave() {
	g.depth--
	g.unwound = min(g.unwound, g.depth)
}

// Depth is the number of levels entered and not left.
func (g *Guard) Depth() int { return g.depth }
