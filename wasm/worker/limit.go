//go:build js && wasm

package main

import (
	"syscall/js"
	"time"

	"github.com/syumai/workers/cloudflare"

	"github.com/proviso-verify/proviso/site/shares"
)

const limitBinding = "SHARE_LIMIT"

// wait asks Cloudflare's rate limiter, which counts across a location's machines.
// Where that is absent, as under a bare workerd, or fails, this isolate counts alone.
func wait(client string) time.Duration {
	if limiter := cloudflare.GetBinding(limitBinding); limiter.Truthy() {
		outcome, answered := await(limiter.Call("limit", map[string]any{"key": client}))
		switch {
		case !answered:
			log("the rate limiter failed: " + js.Global().Call("String", outcome).String())
		case outcome.Get("success").Truthy():
			return 0
		default:
			return time.Minute
		}
	}
	return countInIsolate(client)
}

// countInIsolate keeps the last minute's requests, oldest first, in JavaScript, whose globals outlive a request.
func countInIsolate(client string) time.Duration {
	const global = "provisoShares"
	now, requests := time.Now(), js.Global().Get(global)
	if !requests.Truthy() {
		requests = js.ValueOf([]any{})
		js.Global().Set(global, requests)
	}
	left := func(i int) time.Duration {
		return time.Minute - now.Sub(time.UnixMilli(int64(requests.Index(i).Get("at").Float())))
	}
	for requests.Length() > 0 && left(0) <= 0 {
		requests.Call("shift")
	}
	for i, count := requests.Length()-1, 0; i >= 0; i-- {
		if requests.Index(i).Get("client").String() != client {
			continue
		}
		if count++; count == shares.PerMinute {
			return left(i)
		}
	}
	requests.Call("push", map[string]any{"client": client, "at": now.UnixMilli()})
	return 0
}

// await gives a promise's value and true, or why it was rejected and false.
func await(promise js.Value) (outcome js.Value, fulfilled bool) {
	settled := make(chan bool, 1)
	settle := func(how bool) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			outcome = args[0]
			settled <- how
			return nil
		})
	}
	onValue, onError := settle(true), settle(false)
	defer onValue.Release()
	defer onError.Release()
	promise.Call("then", onValue, onError)
	fulfilled = <-settled
	return outcome, fulfilled
}
