// Package output writes the files that commands produce. Each is written whole
// or not at all, and replaces only an earlier file of its own kind.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Kind is one sort of file that proviso writes.
type Kind struct {
	Name string // for messages, such as "tape"
	// Matches reports whether an existing file, which is not empty, is of this kind.
	Matches func(contents io.Reader) bool
	// Private files can be read by their owner alone.
	Private bool
}

// Check reports why Write would refuse path, so that a command can stop before doing its work.
func (k Kind) Check(path string) error {
	_, err := k.resolve(path)
	return k.describe(path, err)
}

// Write puts data at path. If it fails, or the process is killed, an earlier file is left as it was.
func (k Kind) Write(path string, data []byte) error {
	to, err := k.resolve(path)
	switch {
	case err != nil:
	case to.stream:
		err = appendTo(to.path, data)
	default:
		err = k.replace(to, data)
	}
	return k.describe(path, err)
}

// A destination is where a path leads.
type destination struct {
	path     string
	existing fs.FileInfo // nil for a new file
	stream   bool        // a device, a pipe or one of our own standard streams: written to, never replaced
}

func (k Kind) resolve(path string) (destination, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		path = followLinks(path)
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return destination{}, fmt.Errorf("there is no folder %s", filepath.Dir(path))
		}
		return destination{path: path}, nil
	case err != nil:
		return destination{}, err
	case info.IsDir():
		return destination{}, errors.New("it is a folder")
	case info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0, isStandardStream(path, info):
		return destination{path: path, stream: true}, nil
	case !info.Mode().IsRegular():
		return destination{}, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return destination{}, errors.New("it is read-only")
	case info.Size() > 0:
		err = k.checkContents(path)
	}
	return destination{path: followLinks(path), existing: info}, err
}

func (k Kind) checkContents(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	if !k.Matches(file) {
		return fmt.Errorf("that would overwrite a file which is not a %s; choose another name, or delete it first", k.Name)
	}
	return nil
}

// isStandardStream is true of a link such as /dev/stdout that the shell has pointed at a file.
func isStandardStream(path string, info fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return followLinks(path) != path
		}
	}
	return false
}

// followLinks is the name at the end of a chain of symbolic links, which need not exist yet.
// Renaming onto a link would replace the link itself. The caller's Stat has ruled out a loop.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return followLinks(target)
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// replace writes a new file beside the destination, and renames it into place.
func (k Kind) replace(to destination, data []byte) error {
	mode := fs.FileMode(0o666)
	if k.Private {
		mode = 0o600
	} else if to.existing != nil {
		mode = to.existing.Mode().Perm()
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(to.path), ".proviso-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), to.path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first failure is the one to report
	}
	return err
}

func (k Kind) describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("can't write the %s to %s: %w", k.Name, path, err)
}
