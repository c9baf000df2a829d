package engine

import (
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/trusted/vcgen"
	"github.com/proviso-verify/proviso/engine/internal/verify"
	"github.com/proviso-verify/proviso/engine/internal/verify/memo"
)

// A Session verifies a program again and again as it is edited, redoing only the
// functions that an edit can affect. Its reports are the ones that Verify gives, and
// its memory is bounded. The zero value is ready to use, by one goroutine at a time.
type Session struct {
	// Pause, if set, is called after every few milliseconds of work, from any goroutine
	// but never from two at once. During the call, soFar gives the diagnostics and the
	// verdicts already reached: a slow function holds up only those that call it.
	Pause func(soFar func() File) (stop bool)

	store memo.Store[memory]
}

// A memory is what a Session keeps of one group of functions.
type memory struct {
	summaries []vcgen.Summary
	verdicts  []*Function // nil for a function with no report
	spots     map[int]memo.Spot
	pinned    bool // whether its lines are mentioned in text that can't be rewritten
}

// Verify is the package's Verify. If Pause stops it, the report has no functions and
// finished is false, but the verdicts that were reached are kept for next time.
func (s *Session) Verify(src Source, options Options) (file File, finished bool) {
	r := &recollection{verification: newVerification(src, options), store: &s.store, entries: map[*core.Func]*memo.Entry[memory]{}}
	observer, stopped := verify.Observer{Recall: r.recall, Settled: r.remember}, false
	if s.Pause != nil {
		observer.Pause = func() bool {
			stopped = s.Pause(r.file)
			return stopped
		}
	}
	file = r.run(observer)
	return file, !stopped
}

// A recollection is a verification that reads and fills a Session's store.
type recollection struct {
	*verification
	store   *memo.Store[memory]
	keys    *memo.Keys[memory]
	entries map[*core.Func]*memo.Entry[memory] // by a group's first function
	quoted  bool                               // whether the program's own text could pass for a line number
}

func (r *recollection) recall(group verify.Group) []vcgen.Summary {
	if r.keys == nil {
		o := r.options
		r.quoted = strings.Contains(r.File.Text, lineMention)
		r.keys = r.store.Keys(r.Program, fmt.Sprintf("%q %s %q %d %d %t %t", r.File.Path, r.Dialect, o.Function, o.Seed, o.Cases, o.Explain, o.AllSteps))
	}
	entry := r.keys.Of(group.Funcs, group.Called)
	if r.entries[group.Funcs[0]] = entry; entry.Value == nil {
		return nil
	}
	known, lines := entry.Value, map[int]int{}
	for was, spot := range known.spots {
		line, found := r.keys.Line(spot)
		if lines[was] = line; !found || known.pinned && line != was {
			return nil
		}
	}
	for i, verdict := range known.verdicts {
		if verdict != nil {
			r.verdicts[group.Funcs[i].Index] = mover{func(was int) int { return lines[was] }, !known.pinned}.function(*verdict)
		}
	}
	return known.summaries
}

func (r *recollection) remember(group verify.Group, results []verify.Result) {
	if r.settle(results); len(group.Funcs) == 0 {
		return
	}
	known := &memory{summaries: group.Summaries, spots: map[int]memo.Spot{}, pinned: r.quoted}
	note := mover{func(line int) int {
		known.spots[line] = r.keys.Spot(line)
		return line
	}, true}
	for _, f := range group.Funcs {
		verdict := r.verdicts[f.Index]
		if verdict != nil {
			known.pinned = known.pinned || hasTape(verdict)
			verdict = note.function(*verdict)
		}
		known.verdicts = append(known.verdicts, verdict)
	}
	r.entries[group.Funcs[0]].Value = known
}

func hasTape(f *Function) bool {
	for _, o := range f.Obligations {
		if o.Counterexample != nil && o.Counterexample.Tape != "" {
			return true
		}
	}
	return false
}
