//go:build js && wasm

// Worker is the short-link service as a Cloudflare Worker. Each request starts
// the program anew. wrangler.jsonc has the bindings that it is given.
package main

import (
	"syscall/js"

	"github.com/syumai/workers"
	"github.com/syumai/workers/cloudflare/kv"

	"github.com/proviso-verify/proviso/site/shares"
)

func main() {
	workers.Serve(shares.Service{Store: store{}, Wait: wait, Log: log, Lags: true})
}

func log(message string) { js.Global().Get("console").Call("error", message) }

const storeBinding = "SHARES"

// A store keeps shares in KV.
type store struct{}

// Put doesn't read first, since KV would cache the miss and hide the new share.
func (s store) Put(id, fragment string) error {
	namespace, err := kv.NewNamespace(storeBinding)
	if err != nil {
		return err
	}
	if err = namespace.PutString(id, fragment, nil); err != nil {
		// KV refuses a second write to a key within a second, but a repeat needs none.
		if kept, _ := s.Get(id); kept != "" {
			return nil
		}
	}
	return err
}

func (store) Get(id string) (string, error) {
	namespace, err := kv.NewNamespace(storeBinding)
	if err != nil {
		return "", err
	}
	fragment, err := namespace.GetString(id, nil)
	if fragment == "<null>" { // the library's spelling of a miss, which no fragment has
		return "", nil
	}
	return fragment, err
}
