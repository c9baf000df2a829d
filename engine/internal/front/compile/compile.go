package compile

import (
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/ailang"
	"github.com/proviso-verify/proviso/engine/internal/front/calor"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/ingle"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var frontEnds = map[dialect.Name]func(*load.Project, *source.Diagnostics) *core.Program{
	dialect.AILANG: ailang.Compile,
	dialect.Ingle:  ingle.Compile,
	dialect.Calor:  calor.Compile,
}

// Load reads a file's bytes and compiles them, with nothing to import.
func Load(path, raw string, asked dialect.Name) *Unit { return LoadIn(load.Tree{}, path, raw, asked) }

// LoadIn is Load, with imports from a tree.
func LoadIn(tree load.Tree, path, raw string, asked dialect.Name) *Unit {
	u := Read(path, raw, asked)
	if !u.HasErrors() {
		Together(load.NewProject(tree), u)
	}
	return u
}

// Edited compiles a compiled unit's file again with another text, and the same imports.
func (u *Unit) Edited(text string) *Unit {
	edited := &Unit{File: source.NewFile(u.File.Path, text), Dialect: u.Dialect}
	Together(u.Project.Reader.NewProject(), edited)
	return edited
}

// Fresh is a unit of the same text, as Read left it.
func (u *Unit) Fresh() *Unit {
	return &Unit{File: source.NewFile(u.File.Path, u.File.Text), Dialect: u.Dialect}
}

// Together compiles units of one dialect, which were read without error, as the roots
// of an empty project. They then share one program. It reports false, and records
// that in each, if proviso has a bug.
func Together(project *load.Project, units ...*Unit) bool {
	byFile := map[*source.File]*Unit{}
	for _, u := range units {
		u.File, u.Project = project.AddRoot(u.File.Path, u.File.Text), project
		byFile[u.File] = u
	}
	project.Check = units[0].checkImport
	var diags source.Diagnostics
	var program *core.Program
	finished := Guard(units, func() {
		defer project.Seal()
		compiled := frontEnds[units[0].Dialect](project, &diags)
		// A verdict on a malformed core would mean nothing.
		if err := core.Validate(compiled); err != nil {
			panic(err)
		}
		program = compiled
	})
	for _, d := range diags.Since(0) {
		if u := byFile[project.Files.File(d.Span.Start)]; u != nil {
			u.diags.Add(d)
		}
	}
	if finished {
		for _, f := range program.Funcs {
			if u := byFile[program.FileOf(f)]; u != nil && f.Reported() {
				u.Funcs = append(u.Funcs, f)
			}
		}
		for _, u := range units {
			u.Program = program
			u.suspectDialect()
		}
	}
	return finished
}

// suspectDialect replaces the errors that come of reading one language as
// another with one that says so.
func (u *Unit) suspectDialect() {
	if !u.HasErrors() || slices.ContainsFunc(u.Funcs, func(f *core.Func) bool { return f.Broken == "" }) {
		return
	}
	likely := dialect.Detect(u.File.Text)
	if likely == "" || likely == u.Dialect {
		return
	}
	// A front end that names each feature it lacks has recognised its own language.
	if !slices.ContainsFunc(u.Diagnostics(), func(d source.Diagnostic) bool { return d.Code != source.CodeUnsupported }) {
		return
	}
	first := u.Diagnostics()[0]
	u.Program, u.Funcs, u.diags = nil, nil, source.Diagnostics{}
	u.diags.Errorf(source.CodeDialect, first.Span, "this looks like %s, but it is being read as %s", likely.Title(), u.Dialect.Title()).
		Hint = fmt.Sprintf("choose the dialect %s, or change the file's extension", likely)
}
