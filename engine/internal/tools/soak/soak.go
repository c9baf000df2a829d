package soak

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// An Outcome is what came of one program.
type Outcome struct {
	*Program
	Counts   Counts
	Rejected error    // why it didn't compile
	Finding  *Finding // the first, if it has any
}

// Try fits and checks the program of a seed.
func Try(seed uint64, feature string) Outcome {
	t := &trial{Program: New(seed, feature)}
	o := Outcome{Program: t.Program}
	if o.Rejected = t.guard(t.Fit); o.Rejected == nil && t.findings == nil {
		o.Counts, t.findings, o.Rejected = t.Check()
	}
	if t.findings != nil {
		o.Finding = &t.findings[0]
	}
	return o
}

// TryAll tries so many seeds from the first, on all cores.
func TryAll(first uint64, count int, feature string) []Outcome {
	outcomes := make([]Outcome, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				outcomes[i] = Try(first+uint64(i), feature)
			}
		})
	}
	workers.Wait()
	return outcomes
}

// Shrink makes the program of a finding as small as it can.
func (o *Outcome) Shrink() { o.Finding = new(o.shrink(*o.Finding)) }

// String gives the program, and what was wrong with it.
func (o *Outcome) String() string {
	text := fmt.Sprintf("seed %d, %s %v\n%s\n", o.Seed, o.Dialect, o.Features, o.Text)
	if o.Rejected != nil {
		text += fmt.Sprintf("doesn't compile: %v\n", o.Rejected)
	}
	if o.Finding != nil {
		text += fmt.Sprintf("%s: %s\nverified with %+v\n", o.Finding.Kind, o.Finding.Detail, o.options())
	}
	return text
}
