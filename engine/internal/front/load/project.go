// Package load finds the files of a program. A front end says which file an
// import means; this package reads it, once, and reads nothing but source files
// and manifests, within stated limits.
//
// A name is a file's or folder's place in a Tree, as io/fs spells it. A path is
// what reports show: the way there from the tree's working folder.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Limits on what imports may bring into one program.
const (
	MaxFiles      = 10_000
	MaxTotalBytes = 64 << 20
)

// ManifestName is the one file that may be read besides source files.
const ManifestName = "ailang.toml"

// A Project is the files of one compilation: its roots, which are reported on,
// and those that they turn out to need. It belongs to one goroutine.
type Project struct {
	Roots []*source.File
	Files *source.FileSet
	Names *source.Names // nil unless an editor asks what names mean

	tree    Tree
	names   map[*source.File]string
	opened  map[string]opened // by each spelling of a name
	folders map[string][]string
	needs   map[*source.File][]Need
	count   int // of imported files
	size    int // of their text
}

type opened struct {
	file *source.File
	err  error
}

// A Need is something that a file's meaning depends on.
type Need struct {
	Name   string       // of a file, which may not exist, or of a folder
	File   *source.File // nil if it couldn't be read, and for a folder
	Folder bool         // whether every source file of that folder counts
}

// NewProject is a project with no roots yet, whose imports come from tree.
func NewProject(tree Tree) *Project {
	return &Project{
		Files: &source.FileSet{}, tree: tree.resolved(), names: map[*source.File]string{},
		opened: map[string]opened{}, folders: map[string][]string{}, needs: map[*source.File][]Need{},
	}
}

// Text is the project of one decoded text, with nothing to import.
func Text(path, text string) *Project {
	p := NewProject(Tree{})
	p.AddRoot(path, text)
	return p
}

// AddRoot adds a decoded text to report on. It stands in for the tree's file at that path.
func (p *Project) AddRoot(path, text string) *source.File {
	file, name := p.Files.Add(path, text), p.tree.Name(path)
	p.Roots, p.names[file], p.opened[name] = append(p.Roots, file), name, opened{file: file}
	return file
}

// Program is the project's program, with no functions yet.
func (p *Project) Program(notation *core.Notation) *core.Program {
	return &core.Program{Files: p.Files, Roots: p.Roots, File: p.Roots[0], Notation: notation}
}

// Name is a file's name, with symbolic links resolved. Its folder is path.Dir of
// that, and "." is the top of the tree.
func (p *Project) Name(file *source.File) string { return p.names[file] }

// Path is how reports show a name.
func (p *Project) Path(name string) string { return p.tree.Path(name) }

// Import opens the file at a slash-separated path from the folder of another.
func (p *Project) Import(from *source.File, relative string) (*source.File, error) {
	return p.Open(from, path.Join(path.Dir(p.names[from]), relative))
}

// Open gives the source file or manifest of a name, and notes that from depends on it.
// All spellings of a name give one *File. The error is fs.ErrNotExist, to errors.Is, if
// there is no such file; any error reads as a diagnostic's message.
func (p *Project) Open(from *source.File, name string) (*source.File, error) {
	name = path.Clean(name)
	o, known := p.opened[name]
	if !known {
		o.file, o.err = p.open(name)
		if o.err != nil {
			o.err = fmt.Errorf("can't read `%s`: %w", p.Path(name), o.err)
		}
		p.opened[name] = o
	}
	p.needs[from] = append(p.needs[from], Need{Name: name, File: o.file})
	return o.file, o.err
}

func (p *Project) open(spelled string) (*source.File, error) {
	name, err := p.tree.resolve(spelled)
	if err != nil {
		return nil, err
	}
	if o, known := p.opened[name]; known {
		return o.file, errors.Unwrap(o.err)
	}
	if !isReadable(spelled) || !isReadable(name) {
		return nil, errors.New("only source files and " + ManifestName + " can be imported")
	}
	if p.count >= MaxFiles {
		return nil, fmt.Errorf("the program imports more than the limit of %d files", MaxFiles)
	}
	raw, err := p.tree.read(name)
	if err != nil {
		return nil, err
	}
	if p.size+len(raw) > MaxTotalBytes {
		return nil, fmt.Errorf("the program imports more than the limit of %d MiB", MaxTotalBytes>>20)
	}
	text, isText := source.Decode(raw)
	if !isText {
		return nil, errors.New("it is not a text file in UTF-8")
	}
	if path.Base(name) != ManifestName {
		text, _ = dialect.Unfence(text)
	}
	file := p.Files.Add(p.Path(name), text)
	p.count, p.size = p.count+1, p.size+len(raw)
	p.names[file], p.opened[name] = name, opened{file: file}
	return file, nil
}

func isReadable(name string) bool {
	return dialect.OfPath(name) != "" || path.Base(name) == ManifestName
}

// Siblings names the files of one dialect in from's folder, in order, with from among
// them if the tree has it. It notes that from depends on them all, and opens none.
func (p *Project) Siblings(from *source.File, of dialect.Name) []string {
	folder := path.Dir(p.names[from])
	p.needs[from] = append(p.needs[from], Need{Name: folder, Folder: true})
	key := string(of) + ":" + folder
	names, known := p.folders[key]
	if !known && p.tree.FS != nil {
		entries, _ := fs.ReadDir(p.tree.FS, folder) // a folder that can't be listed has no more to offer
		for _, entry := range entries {
			if !entry.IsDir() && dialect.OfPath(entry.Name()) == of {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
		p.folders[key] = names
	}
	return names
}

// Needs lists what was asked for on a file's behalf, in order.
func (p *Project) Needs(file *source.File) []Need { return p.needs[file] }
