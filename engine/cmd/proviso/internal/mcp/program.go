package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/compile"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Program is how every tool is told what to work on.
type Program struct {
	Source  string            `json:"source,omitempty" jsonschema:"The program's text. Give this or path."`
	Dialect string            `json:"dialect,omitempty" jsonschema:"ailang, ingle or calor. By default it is told from the extension or the text."`
	Path    string            `json:"path,omitempty" jsonschema:"A file inside the folder where the server started. Its imports are found there too."`
	Modules map[string]string `json:"modules,omitempty" jsonschema:"With source: the text of each file that it imports, by path."`
}

// inputs reads the files that a program stands for, and gives the tree of their imports.
func (s *server) inputs(p Program) (load.Tree, []driver.Input, error) {
	asked := dialect.Named(p.Dialect)
	switch {
	case asked == "" && p.Dialect != "":
		return load.Tree{}, nil, fmt.Errorf("there is no dialect %q; use ailang, ingle or calor", p.Dialect)
	case (p.Source == "") == (p.Path == ""):
		return load.Tree{}, nil, errors.New("give either source, the program's text, or path, the name of its file")
	case p.Source != "":
		return load.Modules(p.Modules), []driver.Input{{Path: "<source>", Raw: p.Source, Dialect: asked}}, nil
	case len(p.Modules) > 0:
		return load.Tree{}, nil, errors.New("modules go with source; the imports of a path are read from its folder")
	}
	path, err := s.local(p.Path)
	if err != nil {
		return load.Tree{}, nil, err
	}
	tree := load.Tree{FS: s.root.FS()}
	return tree, report.Each(system.Expand([]string{path}, nil).Inputs, func(found system.Input) driver.Input {
		in := driver.Input{Path: filepath.ToSlash(found.Path), Dialect: asked, Err: found.Err}
		if in.Err == nil {
			in.Raw, in.Err = tree.ReadFile(in.Path)
		}
		return in
	}), nil
}

// local is the way from the root to a source file or a folder inside it.
func (s *server) local(given string) (string, error) {
	path := filepath.Clean(given)
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(system.RealPath("."), system.RealPath(path)) // empty if there is no way
	}
	if !filepath.IsLocal(path) {
		return "", fmt.Errorf("%s is outside the folder where the server started; give its text as source", given)
	}
	info, err := s.root.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no %s in %s", given, system.RealPath("."))
	case err != nil:
		return "", fmt.Errorf("can't read %s: %w", given, errors.Unwrap(err))
	case !info.IsDir() && !system.IsSource(path):
		return "", fmt.Errorf("%s is not a .ail, .ig or .calr file", given)
	}
	return path, nil
}

// input is inputs, for a tool that takes one file.
func (s *server) input(p Program) (load.Tree, driver.Input, error) {
	tree, inputs, err := s.inputs(p)
	if err == nil && len(inputs) != 1 {
		err = fmt.Errorf("this tool takes one file, and %s holds %d", p.Path, len(inputs))
	}
	if err != nil {
		return tree, driver.Input{}, err
	}
	return tree, inputs[0], nil
}

// Bounds that keep an answer short.
const (
	mostErrors = 20
	mostItems  = 40   // functions, or survivors
	mostText   = 8000 // bytes of a program's output
	mostValue  = 2000 // bytes of a value or a message
)

// A Problem is an error or a warning about a program's text.
type Problem struct {
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Message  string `json:"message"`
	Hint     string `json:"hint,omitempty"`
}

func problems(path string, diagnostics []report.Diagnostic) []Problem {
	return report.Each(first(diagnostics, mostErrors), func(d report.Diagnostic) Problem {
		return Problem{d.Severity, cmp.Or(d.File, path), d.Line, d.Column, compile.Clip(d.Message, mostValue), d.Hint}
	})
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

const mendErrors = "Mend the errors, starting with the first, and call again. The reference tool has each dialect's syntax."
