// Package exercise reads exercises in the form that authors write them, and
// checks that each can be set: its starter fails, and its solution passes.
package exercise

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/proviso-verify/proviso/engine/host"
)

// An Exercise is a task for the reader.
type Exercise struct {
	// ID is what the reader's saved work is kept under.
	ID                  string
	Title               string
	Prompt, Explanation Text
	Hints               []Text // from slight to plain
	// Exercise is what host.Grade takes. Every edit has been applied.
	host.Exercise
	// Goals holds the titles of the checks on an answer, once CheckAll has run.
	Goals []string

	origin Origin
	lines  map[string]int // of each field
}

// File is where the exercise is written.
func (e *Exercise) File() string { return e.origin.File }

// A Text is some Markdown, and the line of its file on which it starts.
type Text struct {
	Markdown string
	Line     int
}

// An Origin says where an exercise's text is, for errors.
type Origin struct {
	File string
	// Before is the number of the file's lines that come before the text: zero for a whole file.
	Before int
}

// An Error is a fault in an exercise, at a line of its file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

func (o Origin) errorf(line int, format string, args ...any) error {
	return &Error{o.File, o.Before + max(line, 1), fmt.Sprintf(format, args...)}
}

// Load reads every .yaml or .yml file in a folder, in order of name. The folder need not exist.
func Load(files fs.FS, folder string) ([]*Exercise, error) {
	names, err := fs.Glob(files, path.Join(folder, "*.y*ml"))
	problems := []error{err}
	var list []*Exercise
	for _, name := range names {
		if strings.HasPrefix(path.Base(name), ".") || path.Ext(name) != ".yaml" && path.Ext(name) != ".yml" {
			continue
		}
		var e *Exercise
		text, err := fs.ReadFile(files, name)
		if err == nil {
			e, err = Parse(text, Origin{File: name}, strings.TrimSuffix(path.Base(name), path.Ext(name)))
		}
		if err == nil {
			list, err = Add(list, e)
		}
		problems = append(problems, err)
	}
	return list, errors.Join(problems...)
}

// Add appends e, unless its id is taken.
func Add(list []*Exercise, e *Exercise) ([]*Exercise, error) {
	for _, other := range list {
		if other.ID == e.ID {
			return list, e.origin.errorf(e.lines["id"], "the id %q is also that of an exercise in %s", e.ID, other.File())
		}
	}
	return append(list, e), nil
}
