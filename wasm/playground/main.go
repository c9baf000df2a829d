//go:build js && wasm

// Playground is the engine as the browser's Web Worker loads it. It defines one
// global function, provisoCall(operation, request), which returns JSON text.
// The script that calls it has checked the request's types and filled in every field.
//
// A long "verify" or "verifyFiles" returns a pause instead. The next call must then be "resume" or "stop",
// and gives what "verify" does.
package main

import (
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall/js"

	"github.com/proviso-verify/proviso/engine"
)

// heapGoal makes the collector work harder as the heap nears it. Left to itself,
// the heap grows to twice what a run holds, and a wasm memory never shrinks.
const heapGoal = 320 << 20

// earlyGCPercent, of 4 MB, spares the first verdicts a collection, which is slow until the browser has optimised it.
const earlyGCPercent = 700

func main() {
	debug.SetMemoryLimit(heapGoal)
	usual := debug.SetGCPercent(earlyGCPercent)
	verifier := startVerifier()
	js.Global().Set("provisoCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch operation, r := args[0].String(), (request{args[1]}); operation {
		case "verify", "verifyFiles":
			return verifier.begin(r)
		case "resume", "stop":
			return verifier.resume(operation == "stop")
		default:
			return string(call(operation, r))
		}
	}))

	// The ballast is never touched, but counts as live, so a small heap is collected less often.
	// Making it sets off a collection, so it waits for the first.
	collected := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(done chan struct{}) { close(done) }, collected)
	<-collected
	ballast := make([]byte, 8<<20)
	defer runtime.KeepAlive(ballast)
	debug.SetGCPercent(usual)
	select {}
}

type request struct{ js.Value }

func (r request) text(field string) string { return r.Get(field).String() }

func (r request) number(field string) int { return r.Get(field).Int() }

// seed arrives in decimal, since a JavaScript number can't hold 64 bits.
func (r request) seed() uint64 {
	seed, err := strconv.ParseUint(r.text("seed"), 10, 64)
	if err != nil {
		panic(err)
	}
	return seed
}

func (r request) source() engine.Source {
	return engine.Source{Path: r.text("path"), Text: r.text("source"), Dialect: engine.Dialect(r.text("dialect")), FS: engine.Modules(r.pairs("modules"))}
}

// pairs reads a list of [key, text] pairs, which may be missing.
func (r request) pairs(field string) map[string]string {
	texts := map[string]string{}
	for entries, i := r.Get(field), 0; entries.Truthy() && i < entries.Length(); i++ {
		entry := entries.Index(i)
		texts[entry.Index(0).String()] = entry.Index(1).String()
	}
	return texts
}

func (r request) options() engine.Options {
	return engine.Options{
		Seed:          r.seed(),
		Cases:         r.number("cases"),
		Effort:        r.number("effort"),
		Function:      r.text("function"),
		Explain:       r.Get("explain").Bool(),
		AllSteps:      r.Get("allSteps").Truthy(),
		SkipInference: !r.Get("search").Truthy(),
	}
}

func (r request) runOptions() engine.RunOptions {
	return engine.RunOptions{Seed: r.seed(), Input: r.text("input"), Files: r.pairs("files"), Call: r.text("call"), Tape: r.text("tape")}
}
