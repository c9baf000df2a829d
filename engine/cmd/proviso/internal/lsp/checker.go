package lsp

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

const (
	// patience is how long a slow function may hold up its file's other diagnostics.
	patience = 100 * time.Millisecond
	// lull is how long the editor must be still before the files that aren't open are looked at.
	lull = 300 * time.Millisecond
)

// startCheckers starts two, so that an open document never waits for the rest of the workspace.
func (s *server) startCheckers() {
	go s.follow(s.checkOpen)
	go s.follow(s.checkClosed)
}

// follow checks the latest snapshot, again and again. A check stops soon after its snapshot is replaced.
func (s *server) follow(check func(*snapshot, *driver.Session)) {
	session := &driver.Session{}
	for s.life.Err() == nil {
		current := s.latest()
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					session = &driver.Session{}
					s.log(fmt.Sprint("proviso has a bug: ", cause))
					current.giveUp()
				}
			}()
			check(current, session)
		}()
		<-current.life.Done()
	}
}

func (s *server) checkOpen(current *snapshot, session *driver.Session) {
	var inputs []driver.Input
	for _, d := range current.documents {
		if d.isProgram() && current.open(d.path) == d {
			inputs = append(inputs, d.input())
		}
	}
	due := time.Now().Add(patience)
	session.Pause = func(soFar func() report.File) bool {
		if time.Now().After(due) {
			s.publish(current, soFar())
			due = time.Now().Add(patience)
		}
		return current.life.Err() != nil
	}
	lensesChanged := false
	show := func(r driver.Result) {
		if current.life.Err() == nil {
			current.settle(r.Report.Path, r)
			// An editor asks again by itself for the lenses of the text that was edited.
			lensesChanged = s.publish(current, r.Report) && r.Report.Path != inputs[0].Path || lensesChanged
		}
	}
	// The text that was edited doesn't wait for those that import it.
	if len(inputs) < 2 || session.Verify(current.files(), inputs[:1], driver.Options{}, show) {
		session.Verify(current.files(), inputs, driver.Options{}, show)
	}
	if w := s.capabilities.Workspace; lensesChanged && w != nil && w.CodeLens != nil && w.CodeLens.RefreshSupport != nil && *w.CodeLens.RefreshSupport {
		go func() { _ = s.client.CodeLensRefresh(s.life) }() // stale lenses are all that a refusal costs
	}
}

func (s *server) checkClosed(current *snapshot, session *driver.Session) {
	select {
	case <-current.life.Done():
		return
	case <-time.After(lull):
	}
	paths, whole := current.sources()
	if !whole {
		paths = nil
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return current.open(path) != nil })
	s.withdraw(current, paths)
	session.Pause = func(func() report.File) bool { return current.life.Err() != nil }
	session.Verify(current.files(), driver.ReadInputs(current.tree, paths), driver.Options{}, func(r driver.Result) { s.publish(current, r.Report) })
}

// settle gives a result to the requests that wait for it, unless they have had one.
func (s *snapshot) settle(path string, result driver.Result) {
	pending := s.results[path]
	select {
	case <-pending.ready:
	default:
		pending.Result = result
		close(pending.ready)
	}
}

func (s *snapshot) giveUp() {
	for path := range s.results {
		s.settle(path, driver.Result{})
	}
}

// A publication is what the editor was last told of a file.
type publication struct {
	diagnostics protocol.PublishDiagnosticsParams
	verdicts    verdictsParams
}

// verdictsParams are those of proviso/verdicts, from which the VS Code extension marks its gutter.
type verdictsParams struct {
	URI      uri.URI   `json:"uri"`
	Version  int32     `json:"version"`
	Verdicts []verdict `json:"verdicts"`
}

type verdict struct {
	Name   string        `json:"name"`
	Line   int           `json:"line"` // from 0
	Status report.Status `json:"status"`
	Label  string        `json:"label"`
}

// publish tells the editor of a file's report, if that is news and still true. It reports whether it did.
func (s *server) publish(current *snapshot, file report.File) bool {
	at, d := current.uriOf(file.Path), current.open(file.Path)
	news := publication{diagnostics: protocol.PublishDiagnosticsParams{URI: at, Diagnostics: current.view(file.Path).diagnostics(file)}}
	if d != nil {
		news.diagnostics.Version = protocol.NewOptional(d.version)
		news.verdicts = verdictsParams{at, d.version, report.Each(file.Functions, func(f report.Function) verdict {
			return verdict{f.Name, f.Line - 1, f.Status, report.Verdict(f)}
		})}
	}
	s.publishing.Lock()
	defer s.publishing.Unlock()
	old, told := s.published[at]
	if current.life.Err() != nil || reflect.DeepEqual(old, news) || !told && d == nil && len(news.diagnostics.Diagnostics) == 0 {
		return false
	}
	s.published[at] = news
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, &news.diagnostics)
	if d != nil {
		s.notify("proviso/verdicts", &news.verdicts)
	}
	return true
}

// withdraw clears the diagnostics of each file that is neither open nor among some others.
func (s *server) withdraw(current *snapshot, others []string) {
	kept := map[uri.URI]bool{}
	for _, path := range others {
		kept[current.uri(path)] = true
	}
	for _, d := range current.documents {
		kept[d.uri] = true
	}
	s.publishing.Lock()
	defer s.publishing.Unlock()
	for at := range s.published {
		if !kept[at] && current.life.Err() == nil {
			delete(s.published, at)
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: at, Diagnostics: []protocol.Diagnostic{}})
		}
	}
}
