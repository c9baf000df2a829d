package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/output"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

// keepCounterexamples verifies some files, and adds to each a test for each of its counterexamples.
func (a *app) keepCounterexamples(inputs []system.Input, f *testFlags) (err error) {
	sources := a.read(inputs)
	units, suite, next := driver.LoadAll(system.Disk(), sources), tests.NewSuite(f.Options), 0
	driver.Verify(system.Disk(), sources, driver.Options{Seed: f.Seed, Cases: f.Cases}, func(result driver.Result) {
		unit := units[next].Unit
		err = errors.Join(err, a.keepIn(sources[next], unit, keepers(result.Report, suite.Run(unit))))
		next++
	})
	return err
}

func (a *app) keepIn(in driver.Input, unit *compile.Unit, keepers []keeper) (err error) {
	raw := in.Raw
	if unit.HasErrors() {
		return nil // running its tests will show them
	}
	var titles []string
	for _, keep := range keepers {
		edit, problem := keep(unit)
		if problem != nil {
			if !errors.Is(problem, tests.ErrKept) {
				err = errors.Join(err, fmt.Errorf("%s: %w", in.Path, problem))
			}
			continue
		}
		change := edit.Changes[0]
		raw, unit = appendToLine(raw, change), unit.Edited(appendToLine(unit.File.Text, change))
		titles = append(titles, strings.Replace(edit.Title, "Keep", "kept", 1))
	}
	if len(titles) == 0 {
		return err
	}
	if compile.Read(in.Path, raw, unit.Dialect).File.Text != unit.File.Text {
		return fmt.Errorf("can't add tests to %s; save it as UTF-8", in.Path)
	}
	unchanged := output.Kind{Name: "copy of the program just verified", Matches: func(contents io.Reader) bool {
		now, err := io.ReadAll(contents)
		return err == nil && string(now) == in.Raw
	}}
	if problem := unchanged.Write(in.Path, []byte(raw)); problem != nil {
		return errors.Join(err, problem)
	}
	for _, title := range titles {
		a.log(in.Path + ": " + title)
	}
	return err
}

// A keeper makes the edit for one counterexample, on the file as earlier edits have left it.
type keeper func(*compile.Unit) (report.Edit, error)

func keepers(file report.File, results []tests.Result) (all []keeper) {
	for _, f := range file.Functions {
		for _, o := range f.Obligations {
			if c := o.Counterexample; c != nil {
				all = append(all, func(u *compile.Unit) (report.Edit, error) { return tests.Keep(u, c.Call, c.Tape) })
			}
		}
	}
	for _, result := range results {
		if len(result.Args) > 0 {
			all = append(all, func(u *compile.Unit) (report.Edit, error) { return tests.KeepProperty(u, result) })
		}
	}
	return all
}

var lineEnd = regexp.MustCompile(`\r*\n|\r`)

// appendToLine makes a change that is at the end of a line. It keeps every byte of text, and follows its line ends.
func appendToLine(text string, change report.Change) string {
	at, ending := len(text), "\n"
	ends := lineEnd.FindAllStringIndex(text, change.Line)
	if len(ends) > 0 {
		ending = text[ends[0][0]:ends[0][1]]
	}
	if len(ends) == change.Line {
		at = ends[change.Line-1][0]
	}
	return text[:at] + strings.ReplaceAll(change.Text, "\n", ending) + text[at:]
}
