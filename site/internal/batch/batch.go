// Package batch does a build's slow checks on every core, and keeps their results for the next build.
package batch

import (
	"runtime"
	"sync"
)

// Each calls work for each index below n, on every core, and waits for them all.
func Each(n int, work func(i int)) {
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		running.Go(func() {
			work(i)
			<-slots
		})
	}
	running.Wait()
}

// A Cache holds the results of the latest batch, so that rebuilding a book after an edit checks only what has changed.
type Cache[V any] struct {
	mutex   sync.Mutex
	results map[string]func() V
}

// Run gives the result for each key, calling check with its index only if the last batch didn't have that key.
func (c *Cache[V]) Run(keys []string, check func(i int) V) []V {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	current := map[string]func() V{}
	for i, key := range keys {
		if current[key] = c.results[key]; current[key] == nil {
			current[key] = sync.OnceValue(func() V { return check(i) })
		}
	}
	c.results = current
	results := make([]V, len(keys))
	Each(len(keys), func(i int) { results[i] = current[keys[i]]() })
	return results
}
