package system

import (
	"runtime"
	"runtime/debug"
)

// garbageBytes is about how much garbage is made between two collections of a small heap.
const garbageBytes = 40 << 20

// Verifying makes much garbage and keeps little, so the collector would run every few
// milliseconds. It paces itself by the live heap; ballast counts as that, but is never touched.
var ballast []byte

// PrepareHeap suits the heap to verifying. It is called once, at the start.
func PrepareHeap() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Touching fresh memory a small page at a time is a fifth of a short run.
	// Once this is collected, it is where the next allocations go.
	preferHugePages(make([]byte, garbageBytes*3/2))
	ballast = make([]byte, garbageBytes)
	runtime.GC()
}
