package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Reader reads and decodes each file of a tree once, however many projects ask.
// So it shows the tree at one moment. Any number of goroutines may use it.
type Reader struct {
	tree    Tree
	unsaved map[string]string // by name
	mu      sync.Mutex
	texts   map[string]content  // by each spelling of a name
	folders map[string][]string // the source files in each
}

// A content is what a name leads to.
type content struct {
	name string // with symbolic links resolved
	text string
	err  error
}

// NewReader starts on a tree.
func NewReader(tree Tree) *Reader {
	r := &Reader{tree: tree.resolved(), unsaved: map[string]string{}, texts: map[string]content{}, folders: map[string][]string{}}
	for file, text := range tree.Unsaved {
		r.unsaved[r.Name(file)] = text
	}
	return r
}

// Name is the name of the file at a path.
func (r *Reader) Name(file string) string { return r.tree.Name(file) }

// Supply makes a decoded text stand in for the tree's file of that name.
func (r *Reader) Supply(name, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.texts[name] = content{name: name, text: text}
}

func (r *Reader) content(spelled string) content {
	r.mu.Lock()
	defer r.mu.Unlock()
	c, known := r.texts[spelled]
	if !known {
		c = r.find(spelled)
		r.texts[spelled] = c
	}
	return c
}

func (r *Reader) find(spelled string) content {
	name, err := r.tree.resolve(spelled)
	if err != nil {
		return content{err: err}
	}
	if c, known := r.texts[name]; known {
		return c
	}
	if !isReadable(spelled) || !isReadable(name) {
		return content{err: errors.New("only source files and " + ManifestName + " can be imported")}
	}
	raw, isUnsaved := r.unsaved[name]
	if !isUnsaved {
		if raw, err = r.tree.read(name); err != nil {
			return content{err: err}
		}
	}
	if len(raw) > source.MaxBytes {
		return content{err: fmt.Errorf("it is larger than the limit of 1 MiB (%d bytes)", source.MaxBytes)}
	}
	text, isText := source.Decode(raw)
	if !isText {
		return content{err: errors.New("it is not a text file in UTF-8; save it as one")}
	}
	if path.Base(name) != ManifestName {
		text, _ = dialect.Unfence(text)
	}
	r.texts[name] = content{name: name, text: text}
	return r.texts[name]
}

func isReadable(name string) bool {
	return dialect.OfPath(name) != "" || path.Base(name) == ManifestName
}

// list names the source files in a folder, in order. One that can't be listed has none.
func (r *Reader) list(folder string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	names, known := r.folders[folder]
	if !known && r.tree.FS != nil {
		entries, _ := fs.ReadDir(r.tree.FS, folder)
		for _, entry := range entries {
			if !entry.IsDir() && dialect.OfPath(entry.Name()) != "" {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
		for name := range r.unsaved {
			if path.Dir(name) == folder && dialect.OfPath(name) != "" {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		names = slices.Compact(names)
		r.folders[folder] = names
	}
	return names
}
