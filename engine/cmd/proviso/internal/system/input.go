// Package system is the command line's contact with the real machine: finding
// and reading programs, and the world that "run" and "replay" give them.
package system

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/site/permalink"
)

// An Input is a program yet to be read.
type Input struct {
	Path string          // "-" is standard input
	Link *permalink.Link // that holds the program, if one does
	Err  error           // why a folder or a link gave no program
}

// One is the input for a file or a link.
func One(path string) Input {
	if IsLink(path) {
		return linked(path, 1)
	}
	return Input{Path: path}
}

// Tree is where the input's imports come from. A link has only its own modules.
func (in Input) Tree() load.Tree {
	if in.Link != nil {
		return load.Modules(in.Link.Modules)
	}
	return Disk()
}

// ByTree cuts a list of inputs into runs that share a tree.
func ByTree(inputs []Input) (groups [][]Input) {
	for i, in := range inputs {
		if i == 0 || in.Link != nil || inputs[i-1].Link != nil {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], in)
	}
	return groups
}

// Source reads the input for the engine. Any dialect that is asked for overrides a link's.
func (in Input) Source(asked dialect.Name) driver.Input {
	raw, err := in.Read()
	if in.Link != nil && asked == "" {
		asked = dialect.Named(in.Link.Dialect)
	}
	return driver.Input{Path: in.Name(), Raw: raw, Dialect: asked, Err: err}
}

// Name is what reports call the input.
func (in Input) Name() string {
	if in.Path == "-" {
		return "<stdin>"
	}
	return in.Path
}

// Read gives the input's bytes. It stops just past the limit on source, which
// is enough for the engine to refuse it.
func (in Input) Read() (string, error) {
	if in.Err != nil {
		return "", in.Err
	}
	if in.Link != nil {
		return in.Link.Source, nil
	}
	raw, err := readAtMost(in.Path, source.MaxBytes+1)
	if err != nil {
		return "", fmt.Errorf("can't read the file: %w", reason(err))
	}
	return raw, nil
}

func readAtMost(path string, limit int64) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }() // it was only read
	}
	raw, err := io.ReadAll(io.LimitReader(file, limit))
	return string(raw), err
}

// reason is an error without the path, which the message around it already has.
func reason(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
