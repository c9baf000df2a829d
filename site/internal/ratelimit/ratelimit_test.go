package ratelimit

import (
	"testing"
	"time"
)

func TestARequestCountsForAMinute(t *testing.T) {
	limiter, start := PerMinute(2), time.Now()
	for i, step := range []struct {
		second int
		client string
		wait   int
	}{
		{0, "a", 0}, {20, "a", 0}, {20, "a", 40},
		{20, "b", 0},
		{50, "a", 10},               // a refusal costs nothing
		{60, "a", 0}, {60, "a", 20}, // a new generation remembers the old
	} {
		got := limiter.waitAt(start.Add(time.Duration(step.second)*time.Second), step.client).Round(time.Millisecond)
		if want := time.Duration(step.wait) * time.Second; got != want {
			t.Errorf("step %d: got %v, want %v", i, got, want)
		}
	}
}

func TestNoMinuteHasMoreThanTheLimit(t *testing.T) {
	limiter, start := PerMinute(120), time.Now()
	var allowed []time.Time
	for now := start; now.Sub(start) < 5*time.Minute; now = now.Add(70 * time.Millisecond) {
		if limiter.waitAt(now, "a") == 0 {
			allowed = append(allowed, now)
		}
	}
	if len(allowed) != 5*120 {
		t.Fatalf("%d requests were allowed in five minutes", len(allowed))
	}
	for i, last := range allowed[120:] {
		if span := last.Sub(allowed[i]); span < time.Minute {
			t.Fatalf("121 requests were allowed in %v", span)
		}
	}
}

func TestIdleClientsAreForgotten(t *testing.T) {
	limiter, start := PerMinute(2), time.Now()
	limiter.waitAt(start, "gone")
	limiter.waitAt(start.Add(time.Minute), "here")
	limiter.waitAt(start.Add(2*time.Minute), "here")
	if limiter.recent["gone"] != nil || limiter.older["gone"] != nil {
		t.Error("a client is kept after two idle minutes")
	}
}
