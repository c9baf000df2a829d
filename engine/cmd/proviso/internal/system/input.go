// Package system is the command line's contact with the real machine: finding
// and reading programs, and the world that "run" and "replay" give them.
package system

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An Input is a program yet to be read.
type Input struct {
	Path string // "-" is standard input
	// A link brings its own dialect, settings for the fuzzer, and text.
	Dialect dialect.Name
	Seed    uint64
	Cases   int
	text    *string
	err     error // why a folder or a link gave no program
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
	if in.err != nil {
		return "", in.err
	}
	if in.text != nil {
		return *in.text, nil
	}
	raw, err := readAtMost(in.Path, source.MaxBytes+1)
	if err != nil && isLink(in.Path) {
		return "", errors.New("this command takes a file; only `verify` takes a link")
	}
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

// Expand lists the programs that some paths stand for, each once. A folder
// stands for those under it, by name, outside hidden folders and node_modules.
// A link stands for the program that it holds, unless a file has its name.
func Expand(paths []string) []Input {
	var inputs []Input
	links := 0
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case path != "-" && err == nil && info.IsDir():
			inputs = append(inputs, walk(path)...)
		case err != nil && isLink(path):
			links++
			inputs = append(inputs, linked(path, links))
		default:
			inputs = append(inputs, Input{Path: path})
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(inputs, func(in Input) bool {
		path := filepath.Clean(in.Path)
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

func walk(root string) []Input {
	var inputs []Input
	// The visitor keeps each error as an input of its own, so the walk has none.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			inputs = append(inputs, Input{Path: path, err: fmt.Errorf("can't read the folder: %w", reason(err))})
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case dialect.OfPath(entry.Name()) != "" && isFile(path):
			inputs = append(inputs, Input{Path: path})
		}
		return nil
	})
	if len(inputs) == 0 {
		return []Input{{Path: root, err: errors.New("the folder holds no .ail, .ig or .calr file")}}
	}
	return inputs
}

// isFile is false for a folder or a pipe, and true for a broken link so that it is reported.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// InOrder does work on the items, at most workers at a time, and yields the
// results in the items' order, each as soon as it can.
func InOrder[T, R any](items []T, workers int, work func(T) R) iter.Seq[R] {
	return func(yield func(R) bool) {
		pending, results := make(chan int, len(items)), make([]chan R, len(items))
		for i := range items {
			pending <- i
			results[i] = make(chan R, 1)
		}
		close(pending)
		for range min(workers, len(items)) {
			go func() {
				for i := range pending {
					results[i] <- work(items[i])
				}
			}()
		}
		for _, result := range results {
			if !yield(<-result) {
				return
			}
		}
	}
}
