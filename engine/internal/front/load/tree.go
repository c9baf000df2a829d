package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Tree is where imports come from. The zero Tree is empty.
type Tree struct {
	FS fs.FS
	// Dir is the name of the folder that relative paths start from; empty for the top.
	// An absolute path starts from the top.
	Dir string
	// Unsaved holds texts, by path, that stand in for the files there, or are not yet in FS.
	Unsaved map[string]string

	links *sync.Map // if the tree is seen at one moment: the targets of the names looked up so far
}

// Open makes a *Tree an fs.FS, in which names start from the working folder.
func (t *Tree) Open(name string) (fs.File, error) {
	if t.FS == nil || !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return t.FS.Open(path.Join(t.Dir, name))
}

// TreeOf is the tree of a file system, which may be nil or a *Tree.
func TreeOf(files fs.FS) Tree {
	if t, isTree := files.(*Tree); isTree {
		return *t
	}
	return Tree{FS: files}
}

// missingError is fs.ErrNotExist in a diagnostic's words.
type missingError struct{}

func (missingError) Error() string        { return "there is no such file" }
func (missingError) Is(target error) bool { return target == fs.ErrNotExist }

// resolved is the tree as it is at this moment, with no link in its working folder.
func (t Tree) resolved() Tree {
	t.Dir, t.links = cmp.Or(t.Dir, "."), new(sync.Map)
	if dir, err := t.resolve(t.Dir); err == nil {
		t.Dir = dir
	}
	return t
}

// Name is the name of the file at a path, with symbolic links resolved.
func (t Tree) Name(file string) string {
	// A text with no path is in the working folder, under a name that no import can mean.
	name := filepath.ToSlash(cmp.Or(strings.TrimPrefix(file, filepath.VolumeName(file)), "-"))
	if path.IsAbs(name) {
		name = path.Clean(name)[1:]
	} else {
		name = path.Join(t.Dir, name)
	}
	if resolved, err := t.resolve(name); err == nil {
		return resolved
	}
	return name
}

// Path is the way to a name from the working folder.
func (t Tree) Path(name string) string {
	if relative, err := filepath.Rel(cmp.Or(t.Dir, "."), name); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}

// resolve follows the symbolic links in a name, so that one file has one name.
func (t Tree) resolve(name string) (string, error) {
	const mostLinks = 40
	links, hasLinks := t.FS.(fs.ReadLinkFS)
	if !hasLinks || !fs.ValidPath(name) {
		return name, nil
	}
	done, rest := ".", name
	for followed := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, part)
		target := t.link(links, next)
		if target == "" { // no link, or nothing at all, which reading will report
			done = next
			continue
		}
		if followed++; followed > mostLinks {
			return "", fmt.Errorf("its symbolic links form a loop, or are more than the limit of %d", mostLinks)
		}
		if target = filepath.ToSlash(target); path.IsAbs(target) {
			done = "."
		}
		rest = target + "/" + rest
	}
	return done, nil
}

// link is where a symbolic link leads, or "".
func (t Tree) link(links fs.ReadLinkFS, name string) string {
	seen := cmp.Or(t.links, new(sync.Map))
	if target, known := seen.Load(name); known {
		return target.(string)
	}
	target, _ := links.ReadLink(name)
	seen.Store(name, target)
	return target
}

// ReadFile gives the bytes of the file at a path.
func (t Tree) ReadFile(file string) (string, error) { return t.read(t.Name(file)) }

// read gives a regular file's bytes, without reading far past the limit on size.
func (t Tree) read(name string) (string, error) {
	if t.FS == nil || !fs.ValidPath(name) {
		return "", missingError{}
	}
	// Opening a named pipe would wait for a writer.
	info, err := fs.Stat(t.FS, name)
	if err != nil {
		return "", plain(err)
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := t.FS.Open(name)
	if err != nil {
		return "", plain(err)
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, source.MaxBytes+1))
	if err != nil {
		return "", plain(err)
	}
	return string(raw), nil
}

// plain drops the operation and the name from an error of a file system.
func plain(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return missingError{}
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
