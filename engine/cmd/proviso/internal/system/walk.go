package system

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

// A Listing is the programs that a command's arguments stand for.
type Listing struct {
	Inputs  []Input
	Folders []string // that were searched

	exclude Patterns
	seen    map[string]bool // by RealPath
	size    int64
}

// Expand lists the programs that some paths stand for, each once. A folder
// stands for those under it, by name, outside hidden folders and node_modules.
// A link stands for the program that it holds, unless a file has its name.
func Expand(paths []string, exclude Patterns) *Listing {
	l, links := &Listing{exclude: exclude, seen: map[string]bool{}}, 0
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case IsLink(path):
			links++
			l.Inputs = append(l.Inputs, linked(path, links))
		case path != "-" && exclude.match(path):
		case path != "-" && err == nil && info.IsDir():
			l.walk(path)
		default:
			l.add(Input{Path: path})
		}
	}
	return l
}

func (l *Listing) add(in Input) {
	if real := RealPath(in.Path); !l.seen[real] {
		l.seen[real], l.Inputs = true, append(l.Inputs, in)
	}
}

func (l *Listing) walk(root string) {
	var found []Input
	var links []Input // added last, so that a file goes by its own name if the walk meets that
	excluded := false
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			found = append(found, Input{Path: path, Err: fmt.Errorf("can't read the folder: %w", reason(err))})
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return skip(entry)
		case name != "." && (l.exclude.match(path) || l.exclude.match(name)):
			excluded = true
			return skip(entry)
		case entry.IsDir():
			l.Folders = append(l.Folders, path)
		case dialect.OfPath(name) != "":
			in, isFile := l.examine(path, entry)
			if isFile && entry.Type().IsRegular() {
				found = append(found, in)
			} else if isFile {
				links = append(links, in)
			}
			return l.checkLimits(len(found) + len(links))
		}
		return nil
	})
	if err == nil && len(found)+len(links) == 0 && !excluded {
		err = errors.New("the folder holds no .ail, .ig or .calr file")
	}
	if err != nil {
		found, links = []Input{{Path: root, Err: err}}, nil
	}
	for _, in := range slices.Concat(found, links) {
		l.add(in)
	}
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// examine looks at something with a source file's name. A pipe or a link to a folder is no file.
func (l *Listing) examine(path string, entry fs.DirEntry) (in Input, isFile bool) {
	info, err := os.Stat(path)
	switch {
	case err != nil: // a broken link, or a loop of them, which reading will report
		return Input{Path: path}, true
	case !info.Mode().IsRegular():
		return in, false
	case !entry.Type().IsRegular() && !IsSource(path):
		// An error would quote the file, and a repository's links can lead anywhere.
		return Input{Path: path, Err: errors.New("it is a symbolic link to a file that is not a .ail, .ig or .calr file")}, true
	}
	l.size += min(info.Size(), 1<<20)
	return Input{Path: path}, true
}

// IsSource reports whether a path, and any link that it ends in, names a source file.
func IsSource(path string) bool {
	return dialect.OfPath(path) != "" && dialect.OfPath(RealPath(path)) != ""
}

func (l *Listing) checkLimits(found int) error {
	const advice = "name a smaller folder, or leave some out with --exclude"
	if len(l.Inputs)+found > load.MaxFiles {
		return fmt.Errorf("there are more source files than the limit of %d; %s", load.MaxFiles, advice)
	}
	if l.size > load.MaxTotalBytes {
		return fmt.Errorf("the source files are larger than the limit of %d MiB in all; %s", load.MaxTotalBytes>>20, advice)
	}
	return nil
}

// Patterns are the globs of --exclude. One with no slash matches a name at any depth, and one
// that matches a folder matches all under it. It is a pflag.Value.
type Patterns []string

func (p *Patterns) String() string { return strings.Join(*p, ", ") }

// Type names the flag's value in the help.
func (p *Patterns) Type() string { return "glob" }

// Set adds a glob.
func (p *Patterns) Set(glob string) error {
	if glob == "" || !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
		return errors.New("use a glob such as vendor, '*_old.ig' or 'src/**/generated'")
	}
	glob = strings.TrimSuffix(filepath.ToSlash(glob), "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	*p = append(*p, path.Clean(glob)+"/**")
	return nil
}

// match tries a path from the working folder or, for a glob that is absolute, in full.
func (p Patterns) match(file string) bool {
	if len(p) == 0 {
		return false
	}
	here, _ := os.Getwd() // if the folder is gone, so is the file
	full, _ := filepath.Abs(file)
	relative, _ := filepath.Rel(here, full)
	return slices.ContainsFunc(p, func(glob string) bool {
		if filepath.IsAbs(glob) {
			return doublestar.MatchUnvalidated(glob, filepath.ToSlash(full))
		}
		return doublestar.MatchUnvalidated(glob, filepath.ToSlash(relative))
	})
}
