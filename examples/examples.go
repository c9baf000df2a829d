// Package examples holds the programs that the book, the playground's picker
// and the tests all load, with their traps and the verdicts declared for each.
package examples

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/proviso-verify/proviso/engine"
)

// CatalogFile is the name of the list of examples in a folder of them.
const CatalogFile = "catalog.yaml"

//go:embed catalog.yaml *.ail *.ig *.calr
var builtin embed.FS

var dialects = map[string]engine.Dialect{".ail": engine.AILANG, ".ig": engine.Ingle, ".calr": engine.Calor}

// An Example is a program, what is declared about it, and its traps. The JSON
// form is what a page needs of it.
type Example struct {
	File    string            `yaml:"file" json:"file"`
	Title   string            `yaml:"title" json:"title"`
	Summary string            `yaml:"summary" json:"summary"`
	Action  string            `yaml:"action" json:"action,omitempty"` // "run" or "replay", to do on opening as well as verifying
	Expect  Verdicts          `yaml:"expect" json:"-"`
	Error   string            `yaml:"error" json:"-"`                 // the code of the first error, if it is meant not to compile
	Output  *string           `yaml:"output" json:"-"`                // what running it prints, if that is declared
	Search  *bool             `yaml:"search" json:"search,omitempty"` // false to leave invariants and lemmas to the reader
	Step    string            `yaml:"step" json:"step,omitempty"`     // a call to open the stepper on
	At      int               `yaml:"at" json:"at,omitempty"`         // the step of it to open on, counted from 1
	Traps   []Trap            `yaml:"traps" json:"traps,omitempty"`
	Imports []string          `yaml:"modules" json:"-"`           // in a catalog: the program's other files, beside the catalog
	Modules map[string]string `yaml:"-" json:"modules,omitempty"` // their texts by path: all that it can import
	Path    string            `yaml:"-" json:"path,omitempty"`    // of Source, among Modules
	Dialect engine.Dialect    `yaml:"-" json:"dialect"`
	Source  string            `yaml:"-" json:"source"`
	Line    int               `yaml:"-" json:"-"` // of its entry in the catalog
}

// SkipsSearch reports whether the example is verified with only the hints that are written in it.
func (e Example) SkipsSearch() bool { return e.Search != nil && !*e.Search }

// A Trap is a small change that a reader can switch in and out.
type Trap struct {
	Name   string   `yaml:"name" json:"name"`
	Title  string   `yaml:"title" json:"title"`
	Note   string   `yaml:"note" json:"note"`
	Edits  []Edit   `yaml:"edits" json:"edits"`
	Expect Verdicts `yaml:"expect" json:"-"` // those that differ from the example's own
}

// An Edit replaces one piece of text with another.
type Edit struct {
	Find    string `yaml:"find" json:"find"`
	Replace string `yaml:"replace" json:"replace"`
}

// Builtin lists proviso's own examples.
func Builtin() ([]Example, error) { return Load(builtin) }

// Load lists the examples that a folder's catalog names.
func Load(folder fs.FS) ([]Example, error) {
	catalog, err := fs.ReadFile(folder, CatalogFile)
	if err != nil {
		return nil, err
	}
	var list []Example
	var entries []yaml.Node
	if err := errors.Join(Decode(catalog, &list), yaml.Unmarshal(catalog, &entries)); err != nil {
		return nil, fmt.Errorf("%s: %w", CatalogFile, err)
	}
	if len(entries) != len(list) {
		return nil, fmt.Errorf("%s: an entry is empty", CatalogFile)
	}
	for i := range list {
		example := &list[i]
		example.Line = entries[i].Line
		if err := example.read(folder); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", CatalogFile, example.Line, err)
		}
	}
	return list, nil
}

// Decode reads YAML into a value. A field that the value lacks is an error, so
// that a misspelt declaration is never taken to hold.
func Decode(text []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (e *Example) read(folder fs.FS) error {
	if e.File == "" || e.Title == "" {
		return errors.New("an example needs a `file` and a `title`")
	}
	var err error
	if e.Source, err = readText(folder, e.File); err != nil {
		return err
	}
	if e.Dialect = dialects[path.Ext(e.File)]; e.Dialect == "" {
		return fmt.Errorf("%s must end in .ail, .ig or .calr", e.File)
	}
	for _, name := range e.Imports {
		e.Path = e.File
		text, err := readText(folder, path.Clean(name))
		if err == nil {
			err = e.AddModule(name, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readText(folder fs.FS, name string) (string, error) {
	raw, err := fs.ReadFile(folder, name)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// IsProgramFile reports whether a path is that of a source file or a package's manifest.
func IsProgramFile(name string) bool {
	return dialects[path.Ext(name)] != "" || path.Base(name) == "ailang.toml"
}

// AddModule gives the program another file.
func (e *Example) AddModule(name, text string) error {
	name = path.Clean(name)
	if !IsProgramFile(name) || !fs.ValidPath(name) {
		return fmt.Errorf("%s must be a source file or an ailang.toml, by a path that stays in the program's folder", name)
	}
	if _, taken := e.Modules[name]; taken || name == e.Path {
		return fmt.Errorf("the program has two files called %s", name)
	}
	if e.Modules == nil {
		e.Modules = map[string]string{}
	}
	e.Modules[name] = text
	return nil
}

// Apply gives source with the trap switched in. The page tells from the text
// alone whether a trap is on, so each edit must be unambiguous both ways.
func (t Trap) Apply(source string) (string, error) {
	if t.Name == "" || t.Title == "" || len(t.Edits) == 0 {
		return "", errors.New("a trap needs a `name`, a `title` and `edits`")
	}
	changed := source
	for _, edit := range t.Edits {
		changed = strings.Replace(changed, edit.Find, edit.Replace, 1)
	}
	for _, edit := range t.Edits {
		if strings.Count(source, edit.Find) != 1 || strings.Contains(changed, edit.Find) {
			return "", fmt.Errorf("%q must occur once without the trap, and not with it", edit.Find)
		}
		if strings.Count(changed, edit.Replace) != 1 || strings.Contains(source, edit.Replace) {
			return "", fmt.Errorf("%q must occur once with the trap, and not without it", edit.Replace)
		}
	}
	return changed, nil
}
