package verify

import (
	"runtime"
	"slices"
	"sync"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A Group is some functions that can call each other, and so are verified together.
type Group struct {
	Funcs       []*core.Func
	Called      []bool    // whether a function that is being verified calls each
	WantedTotal []bool    // whether any proof could use its being total
	Summaries   []Summary // once they are verified
}

// An Observer follows a verification. Its functions are called one at a time, from any goroutine.
type Observer struct {
	// Recall, if set, sees every group before any is verified, callees first. By
	// giving a group's summaries, it says that it has the verdicts too.
	Recall func(Group) []Summary
	// Settled is given each group that is verified. Broken functions come in an empty one.
	Settled func(Group, []Result)
	// Pause, if set, is called after every few milliseconds of work. With it, slow
	// groups take turns with the rest, so that they hold up only their callers.
	Pause func() (stop bool)
	// Doing, if set, is told before a Pause that a worker has gone on to another activity. Either may be zero.
	Doing func(was, now Activity)
}

// An Activity is a costly step of a function's verification, in words.
type Activity struct {
	Func *core.Func
	What string
}

// doing notes the start of an activity, and gives what notes its end.
func (a *analysis) doing(what string) (done func()) {
	outer := a.activity
	a.activity = Activity{a.f, what}
	return func() { a.activity = outer }
}

const (
	beatSteps  = 100_000 // between looks at the schedule
	groupSteps = 5_000   // what any group costs, besides its questions and runs
	maxAside   = 8       // slow groups that may run beside the rest
)

// A schedule hands each group to a worker once its callees are done. It starts with
// one worker and adds others as time passes, so a small program pays for none.
type schedule struct {
	*shared
	observer Observer
	running  sync.WaitGroup

	mu            sync.Mutex
	waitingFor    []int   // by group: the calls to groups that aren't done
	callers       [][]int // by group, once for each such call
	ready         []int
	workers, slow int
	halt          any // why all work must end: stopped, or a worker's panic
}

// stopped is the panic that unwinds a worker whose verdict is no longer wanted.
type stopped struct{}

func newSchedule(program *core.Program, options Options, observer Observer) *schedule {
	s := &schedule{shared: newShared(program, options), observer: observer}
	s.waitingFor, s.callers = make([]int, len(s.graph.Groups)), make([][]int, len(s.graph.Groups))
	recalled := make([]bool, len(s.graph.Groups))
	for i, funcs := range s.graph.Groups {
		for _, f := range funcs {
			for _, callee := range s.graph.Dependencies(f) {
				if j := s.graph.GroupOf(callee); j != i && !recalled[j] {
					s.waitingFor[i], s.callers[j] = s.waitingFor[i]+1, append(s.callers[j], i)
				}
			}
		}
		var summaries []Summary
		if observer.Recall != nil {
			summaries = observer.Recall(s.describe(funcs))
		}
		switch {
		case s.waitingFor[i] > 0: // even if it is known, since its callers read its callees' summaries too
		case summaries == nil:
			s.ready = append(s.ready, i)
		default:
			for n, f := range funcs {
				s.summaries[f.Index], recalled[i] = summaries[n], true
			}
		}
	}
	return s
}

func (s *schedule) describe(funcs []*core.Func) Group {
	g := Group{Funcs: funcs}
	for _, f := range funcs {
		g.Called, g.Summaries = append(g.Called, s.called[f.Index]), append(g.Summaries, s.summaries[f.Index])
		g.WantedTotal = append(g.WantedTotal, s.wantedTotal[f.Index])
	}
	return g
}

func (s *schedule) run() (finished bool) {
	var broken []Result
	for _, f := range s.program.Funcs {
		if s.wanted(f) && f.Broken != "" {
			broken = append(broken, brokenResult(f))
		}
	}
	s.observer.Settled(Group{}, broken)
	s.workers = 1
	s.work()
	if s.running.Wait(); s.halt != nil && s.halt != (stopped{}) {
		panic(s.halt)
	}
	return s.halt == nil
}

// A worker verifies groups until none is ready.
type worker struct {
	*schedule
	steps int // since its last beat
	beats int // in its present group
	now   *Activity
	told  Activity
}

func (s *schedule) work() {
	defer func() {
		if cause := recover(); cause != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.halt == nil {
				s.halt = cause
			}
		}
	}()
	w := &worker{schedule: s}
	v := &verifier{shared: s.shared, machine: vm.New(s.compiled), pulse: w.pulse}
	w.now = &v.activity
	for group, ok := w.take(); ok; group, ok = w.take() {
		var results []Result
		if funcs := s.graph.Groups[group]; slices.ContainsFunc(funcs, s.needed) {
			w.pulse(groupSteps)
			results = v.results(funcs)
		}
		w.settle(group, results)
	}
	// While every core is busy the collector waits for a turn, and its write barrier stays on.
	runtime.Gosched()
}

func (w *worker) take() (group int, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.ready) == 0 || w.halt != nil {
		w.workers--
		return 0, false
	}
	group, w.ready = w.ready[0], w.ready[1:]
	return group, true
}

func (w *worker) settle(group int, results []Result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.beats > 1 {
		w.slow--
	}
	w.beats = 0
	w.observer.Settled(w.describe(w.graph.Groups[group]), results)
	for _, caller := range w.callers[group] {
		if w.waitingFor[caller]--; w.waitingFor[caller] == 0 {
			w.ready = append(w.ready, caller)
		}
	}
}

func (w *worker) pulse(steps int) {
	if w.steps += steps; w.steps < beatSteps {
		return
	}
	if w.steps = 0; !w.beat() {
		panic(stopped{})
	}
	// A browser has one thread, and doesn't preempt.
	runtime.Gosched()
}

// beat lets the observer in, and takes on workers if there is room. It reports whether to go on.
func (w *worker) beat() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.beats++; w.beats == 2 {
		w.slow++
	}
	if w.observer.Doing != nil && w.told != *w.now {
		w.observer.Doing(w.told, *w.now)
		w.told = *w.now
	}
	room := runtime.GOMAXPROCS(0)
	if w.observer.Pause != nil && w.halt == nil {
		if room += min(w.slow, maxAside); w.observer.Pause() {
			w.halt = stopped{}
		}
	}
	for range min(len(w.ready), room-w.workers) {
		w.workers++
		w.running.Go(w.work)
	}
	return w.halt == nil
}
