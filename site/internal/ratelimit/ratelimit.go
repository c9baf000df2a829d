// Package ratelimit allows each client so many requests in any minute, and forgets those who have left.
package ratelimit

import (
	"sync"
	"time"
)

// A Limiter keeps the times of each client's requests in the last minute. A token bucket
// would be smaller, but lets a burst and its refill through together: up to twice the limit.
type Limiter struct {
	most int

	mutex sync.Mutex
	// A client that is idle for a minute is as good as a new one.
	// Each minute, the older of these two generations is dropped.
	recent, older map[string][]time.Time
	turnover      time.Time
}

// PerMinute allows each client that many requests, at least one, in any minute.
func PerMinute(requests int) *Limiter { return &Limiter{most: max(requests, 1)} }

// Wait counts a request and gives 0, or else gives the time until one will be allowed.
func (l *Limiter) Wait(client string) time.Duration { return l.waitAt(time.Now(), client) }

func (l *Limiter) waitAt(now time.Time, client string) time.Duration {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !now.Before(l.turnover) {
		l.recent, l.older, l.turnover = map[string][]time.Time{}, l.recent, now.Add(time.Minute)
	}
	times, found := l.recent[client]
	if !found {
		times = l.older[client]
	}
	for len(times) > 0 && now.Sub(times[0]) >= time.Minute {
		times = times[1:]
	}
	if len(times) >= l.most {
		return time.Minute - now.Sub(times[0])
	}
	l.recent[client] = append(times, now)
	return 0
}
