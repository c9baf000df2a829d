package system

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// An overlay is the disk as a program sees it when its writes go to memory.
type overlay struct {
	files map[string]*strings.Builder // by RealPath
	names []string                    // of those files, as the program spelled them
}

// RealPath gives all spellings of a path one form, though the file need not exist.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd() // empty if the folder is gone, which is then true of every call
		here, _ = filepath.EvalSymlinks(here)
		path = filepath.Join(here, path)
	}
	return path
}

func (o *overlay) file(path string) *strings.Builder {
	if len(o.files) == 0 {
		return nil
	}
	return o.files[RealPath(path)]
}

// read stops just past the memory limit.
func (o *overlay) read(path string) (string, error) {
	if file := o.file(path); file != nil {
		return file.String(), nil
	}
	if path == "-" {
		path = "./-" // to a program it is a name like any other
	}
	return readAtMost(path, vm.RunLimits.Memory+1)
}

func (o *overlay) exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || o.file(path) != nil
}

func (o *overlay) write(path, text string, appending bool) {
	key := RealPath(path)
	file := o.files[key]
	if file == nil {
		if o.files == nil {
			o.files = map[string]*strings.Builder{}
		}
		file = &strings.Builder{}
		if appending {
			earlier, _ := o.read(path) // appending makes a file that is missing
			file.WriteString(earlier)
		}
		o.files[key], o.names = file, append(o.names, path)
	}
	if !appending {
		file.Reset()
	}
	file.WriteString(text)
}

// list gives a folder's sorted names, one a line, with "/" after a folder.
func (o *overlay) list(folder string) string {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return ""
	}
	isDir := map[string]bool{}
	folder = RealPath(folder)
	for path := range o.files {
		if filepath.Dir(path) == folder {
			isDir[filepath.Base(path)] = false
		}
	}
	for _, entry := range entries {
		isDir[entry.Name()] = entry.IsDir()
	}
	var names strings.Builder
	for _, name := range slices.Sorted(maps.Keys(isDir)) {
		if isDir[name] {
			name += "/"
		}
		names.WriteString(name + "\n")
	}
	return names.String()
}
