package driver

import (
	"maps"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/verify/memo"
)

// A Session verifies files again and again as they are edited. It compiles only the files
// that an edit can affect, and in those redoes only the functions that it can affect.
// The zero value is ready to use, by one goroutine at a time.
type Session struct {
	// Pause, if set, is called after every few milliseconds of work, from any goroutine
	// but never from two at once. During the call, soFar gives the diagnostics and the
	// verdicts already reached on the first of the files under way.
	Pause func(soFar func() report.File) (stop bool)

	store memo.Store[memory]
	// The files of the latest call, and of the calls before it, as far back as mostIdleBytes allows.
	files map[fileKey]*fileMemory
	calls int
}

// A fileKey is all that a report depends on, besides what was read.
type fileKey struct {
	path, name string
	dialect    dialect.Name
	options    Options
	sole       bool // whether it was the only input, which matters to Options.Function
}

type fileMemory struct {
	Result
	call int // the last that used it
}

// mostIdleBytes bounds the source of the files that are remembered though no longer asked about.
const mostIdleBytes = 1 << 20

// Verify is the package's Verify, with the same results. If Pause stops it, some inputs
// get no result, or one with no functions, and finished is false; but the verdicts that
// were reached are kept for next time. A result may be given again by a later call, so
// the caller must not change it.
func (s *Session) Verify(tree load.Tree, inputs []Input, options Options, emit func(Result)) (finished bool) {
	if s.files == nil {
		s.files = map[fileKey]*fileMemory{}
	}
	s.calls++
	s.store.Age()
	defer s.forgetIdleFiles()
	return newPipeline(tree, inputs, options, s, emit).run()
}

func (s *Session) forgetIdleFiles() {
	const entryBytes = 1 << 10 // what even an empty file costs
	idle := 0
	for _, m := range s.files {
		if m.call < s.calls {
			idle += entryBytes + len(m.Text.Text)
		}
	}
	if idle > mostIdleBytes {
		maps.DeleteFunc(s.files, func(_ fileKey, m *fileMemory) bool { return m.call < s.calls })
	}
}

func (p *pipeline) fileKey(i int) fileKey {
	return fileKey{p.inputs[i].Path, p.names[i], p.units[i].Dialect, p.options, len(p.inputs) == 1 && p.options.Function != ""}
}

// recallUnchangedFiles reports on the inputs of which nothing has changed, imports included.
func (p *pipeline) recallUnchangedFiles() {
	if p.session == nil {
		return
	}
	known, bases := make([]*fileMemory, len(p.units)), []*load.Basis(nil)
	for i, u := range p.units {
		if m := p.session.files[p.fileKey(i)]; m != nil && !u.HasErrors() && m.Text.Text == u.File.Text {
			known[i], bases = m, append(bases, m.Basis)
		}
	}
	outdated := p.reader.Outdated(bases)
	for i, m := range known {
		if m != nil && !outdated[m.Basis] {
			m.call, p.claimed[i] = p.session.calls, true
			p.deliver(i, m.Result)
		}
	}
}

func (p *pipeline) rememberFile(i int, result Result) {
	if p.session != nil && result.Basis != nil {
		p.session.files[p.fileKey(i)] = &fileMemory{result, p.session.calls}
	}
}
