package engine

import (
	"io/fs"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Session verifies a program again and again as it is edited, redoing only the
// functions that an edit can affect. Its reports are the ones that Verify gives, and
// its memory is bounded. The zero value is ready to use, by one goroutine at a time.
type Session struct {
	// Pause, if set, is called after every few milliseconds of work, from any goroutine
	// but never from two at once. During the call, soFar gives the diagnostics and the
	// verdicts already reached: a slow function holds up only those that call it.
	Pause func(soFar func() File) (stop bool)

	session driver.Session
}

// Verify is the package's Verify. If Pause stops it, the report has no functions and
// finished is false, but the verdicts that were reached are kept for next time.
func (s *Session) Verify(src Source, options Options) (file File, finished bool) {
	tree, inputs := src.inputs()
	files, finished := s.verify(tree, inputs, options)
	return files[0], finished
}

// VerifyFiles is the package's VerifyFiles. It compiles only the files that have
// changed, or whose imports have. If Pause stops it, there are no reports.
func (s *Session) VerifyFiles(files fs.FS, paths []string, options Options) (reports []File, finished bool) {
	tree := load.TreeOf(files)
	if reports, finished = s.verify(tree, driver.ReadInputs(tree, paths), options); !finished {
		return nil, false
	}
	return reports, true
}

func (s *Session) verify(tree load.Tree, inputs []driver.Input, options Options) (files []File, finished bool) {
	s.session.Pause, files = s.Pause, []File{}
	// The session keeps each report, and the caller is free to change its own.
	finished = s.session.Verify(tree, inputs, options, func(r driver.Result) { files = append(files, report.Clone(r.Report)) })
	return files, finished
}
