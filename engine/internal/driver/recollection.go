package driver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
	"github.com/proviso-verify/proviso/engine/internal/verify/describe"
	"github.com/proviso-verify/proviso/engine/internal/verify/memo"
)

// A memory is what a Session keeps of one group of functions.
type memory struct {
	summaries []verify.Summary
	verdicts  []*keptVerdict // nil for a function that wasn't reported on
}

// A keptVerdict is a description, and where each line that it names was.
type keptVerdict struct {
	describe.Description
	lines    map[fileLine]memo.Spot
	mentions map[source.Span]memo.Spot // those of its Sentences
}

type fileLine struct {
	path string
	line int
}

// A recollection is a verification that reads and fills a Session's store.
type recollection struct {
	*verification
	keys    *memo.Keys[memory]
	entries map[*core.Func]*memo.Entry[memory] // by a group's first function
	byPath  map[string]*source.File
	doing   map[*core.Func]string
}

func newRecollection(v *verification) *recollection {
	r := &recollection{verification: v, entries: map[*core.Func]*memo.Entry[memory]{}, byPath: map[string]*source.File{}}
	r.keys = v.session.store.Keys(v.program, v.units[0].Dialect, v.options)
	for _, file := range v.program.Files.All() {
		r.byPath[file.Path] = file
	}
	return r
}

func (r *recollection) observer() verify.Observer {
	observer := verify.Observer{Recall: r.recall, Settled: r.remember}
	if r.session.Pause != nil {
		r.doing = map[*core.Func]string{}
		observer.Doing = func(was, now verify.Activity) { r.doing[was.Func], r.doing[now.Func] = "", now.What }
		observer.Pause = func() bool {
			r.stopped = r.session.Pause(r.soFar)
			return r.stopped
		}
	}
	return observer
}

func (r *recollection) soFar() report.File {
	u := r.units[0]
	file := r.file(u)
	file.Planned = report.Each(u.Funcs, func(f *core.Func) report.Heading {
		return report.Heading{Name: f.Name, Line: u.File.Line(f.NameSpan.Start), Doing: r.doing[f]}
	})
	return file
}

func (r *recollection) recall(group verify.Group) []verify.Summary {
	entry := r.keys.Of(group.Funcs, slices.Concat(group.Called, group.WantedTotal))
	if r.entries[group.Funcs[0]] = entry; entry.Value == nil {
		return nil
	}
	moved := make([]*describe.Description, len(group.Funcs))
	for i, f := range group.Funcs {
		if u := r.owners[f]; u != nil {
			if moved[i] = r.move(u, entry.Value.verdicts[i]); moved[i] == nil {
				return nil
			}
		}
	}
	for i, f := range group.Funcs {
		r.verdicts[f] = moved[i]
	}
	return entry.Value.summaries
}

// move gives a kept verdict with its lines as they now are, or nil if that can't be done.
func (r *recollection) move(u *compile.Unit, kept *keptVerdict) *describe.Description {
	if kept == nil {
		return nil
	}
	valid := true
	offsetOf := func(spot memo.Spot) int {
		offset, found := r.keys.Offset(spot)
		valid = valid && found
		return offset
	}
	function := report.Mover{
		Line: func(path string, was int) int {
			line := r.program.Files.Line(offsetOf(kept.lines[fileLine{path, was}]))
			valid = valid && (line == was || !kept.Pinned)
			return line
		},
		Text: func(text string) string {
			sentence, namesLines := kept.Sentences[text]
			if !namesLines {
				return text
			}
			return sentence.Render(func(was source.Span) string {
				offset := offsetOf(kept.mentions[was])
				return report.Where(u.Line(source.Span{Start: offset, End: offset + 1}))
			})
		},
	}.Function(kept.Function)
	if !valid {
		return nil
	}
	return &describe.Description{Function: function}
}

func (r *recollection) remember(group verify.Group, results []verify.Result) {
	if r.settle(results); len(group.Funcs) == 0 {
		return
	}
	known := &memory{summaries: group.Summaries, verdicts: make([]*keptVerdict, len(group.Funcs))}
	entry := r.entries[group.Funcs[0]]
	for i, f := range group.Funcs {
		if verdict := r.verdicts[f]; verdict != nil {
			known.verdicts[i] = r.keep(r.owners[f], verdict)
		} else if entry.Value != nil {
			known.verdicts[i] = entry.Value.verdicts[i]
		}
	}
	entry.Value = known
}

func (r *recollection) keep(u *compile.Unit, verdict *describe.Description) *keptVerdict {
	kept := &keptVerdict{Description: *verdict, lines: map[fileLine]memo.Spot{}, mentions: map[source.Span]memo.Spot{}}
	kept.Function = report.Mover{
		Line: func(path string, line int) int {
			file := u.File
			if path != "" {
				file = r.byPath[path]
			}
			kept.lines[fileLine{path, line}] = r.keys.Spot(file.LineStart(line))
			return line
		},
		Text: func(text string) string { return text },
	}.Function(verdict.Function)
	for _, sentence := range verdict.Sentences {
		for span := range sentence.Mentions() {
			kept.mentions[span] = r.keys.Spot(span.Start)
		}
	}
	return kept
}
