package system

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Verifying makes much garbage and keeps little, so the collector would run every few milliseconds.
const (
	// ballastBytes count as live, which is what the collector paces itself by, but are never touched.
	ballastBytes = 20 << 20
	gcPercent    = 200
	// hugeBytes of the heap may have huge pages: enough for a small job's garbage. More would fail under `ulimit -v`.
	hugeBytes = 3 * ballastBytes
)

// PrepareHeap suits the heap to verifying. It is called once, at the start, and the caller keeps the ballast alive.
func PrepareHeap() (ballast []byte) {
	percent := debug.SetGCPercent(-1)
	if os.Getenv("GOGC") == "" {
		percent = gcPercent
	}
	// Touching fresh memory a small page at a time is a fifth of a short run.
	// Once this is collected, it is where the next allocations go.
	preferHugePages(make([]byte, hugeBytes))
	ballast = make([]byte, ballastBytes)
	runtime.GC()
	debug.SetGCPercent(percent)
	return ballast
}
