// Package heap suits the heap to verifying, which makes much garbage and keeps little. Importing it is enough.
//
// It imports next to nothing, so that Go initialises it ahead of the libraries. Their tables then
// get huge pages too, and the collection here has nothing to trace. Only speed depends on that.
package heap

import "runtime"

const (
	// ballastBytes count as live, which is what the collector paces itself by, but are never touched.
	ballastBytes = 20 << 20
	// hugeBytes of the heap may have huge pages: enough for a small job's garbage. More would fail under `ulimit -v`.
	hugeBytes = 3 * ballastBytes
)

var ballast []byte

func init() {
	// Touching fresh memory a small page at a time is a fifth of a short run.
	// Once this is collected, it is where the next allocations go.
	room := make([]byte, hugeBytes)
	ballast = make([]byte, ballastBytes)
	preferHugePages(room)
	runtime.GC()
	runtime.KeepAlive(ballast)
}
