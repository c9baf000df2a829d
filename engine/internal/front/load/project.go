// Package load finds the files of a program. A front end says which file an
// import means; this package reads it, once, and reads nothing but source files
// and manifests, within stated limits.
//
// A name is a file's or folder's place in a Tree, as io/fs spells it. A path is
// what reports show: the way there from the tree's working folder.
package load

import (
	"fmt"
	"path"
	"slices"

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
	Roots  []*source.File
	Files  *source.FileSet
	Names  *source.Names // nil unless an editor asks what names mean
	Reader *Reader
	// Check, if set, may refuse the text of an imported source file.
	Check func(text string) error
	// Alone hides every source file but the roots. Asking for one then sets WantsMore, as does ShareWithRoots.
	Alone, WantsMore bool

	bases   map[*source.File]*Basis
	opened  map[string]*Basis // by each spelling of a name
	folders map[string]*Basis
	size    int // of the imported text
}

// NewProject is a project with no roots yet, whose imports come from tree.
func NewProject(tree Tree) *Project { return NewReader(tree).NewProject() }

// NewProject is a project with no roots yet, whose imports r reads.
func (r *Reader) NewProject() *Project {
	return &Project{
		Files: &source.FileSet{}, Reader: r,
		bases: map[*source.File]*Basis{}, opened: map[string]*Basis{}, folders: map[string]*Basis{},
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
	file, name := p.Files.Add(path, text), p.Reader.Name(path)
	b := &Basis{Name: name, content: content{name: name, text: text}, file: file}
	p.Roots, p.bases[file], p.opened[name] = append(p.Roots, file), b, b
	return file
}

// Program is the project's program, with no functions yet.
func (p *Project) Program(notation *core.Notation) *core.Program {
	return &core.Program{Files: p.Files, Roots: p.Roots, File: p.Roots[0], Notation: notation}
}

// Name is a file's name, with symbolic links resolved. Its folder is path.Dir of
// that, and "." is the top of the tree.
func (p *Project) Name(file *source.File) string { return p.bases[file].Name }

// IsManifest reports whether a file is a manifest, and not a source file.
func (p *Project) IsManifest(file *source.File) bool { return path.Base(p.Name(file)) == ManifestName }

// Path is how reports show a name.
func (p *Project) Path(name string) string { return p.Reader.tree.Path(name) }

// Import opens the file at a slash-separated path from the folder of another.
func (p *Project) Import(from *source.File, relative string) (*source.File, error) {
	return p.Open(from, path.Join(path.Dir(p.Name(from)), relative))
}

// Open gives the source file or manifest of a name, and notes that from depends on it.
// All spellings of a name give one *File. The error is fs.ErrNotExist, to errors.Is, if
// there is no such file; any error reads as a diagnostic's message.
func (p *Project) Open(from *source.File, name string) (*source.File, error) {
	b := p.open(path.Clean(name))
	p.depend(from, b)
	if b.content.err != nil {
		return nil, fmt.Errorf("can't read `%s`: %w", p.Path(b.Name), b.content.err)
	}
	return b.file, nil
}

func (p *Project) open(name string) *Basis {
	b := p.opened[name]
	if b != nil {
		return b
	}
	b = &Basis{Name: name, content: p.Reader.content(name)}
	p.opened[name] = b
	c := &b.content
	if c.err == nil && p.Check != nil && path.Base(name) != ManifestName {
		c.err = p.Check(c.text)
	}
	switch {
	case c.err != nil:
	case c.name != name:
		target := p.open(c.name)
		b.needs, b.file, c.err = []*Basis{target}, target.file, target.content.err
	case p.Alone && path.Base(name) != ManifestName:
		p.WantsMore, c.err = true, missingError{}
	case len(p.bases)-len(p.Roots) >= MaxFiles:
		c.err = fmt.Errorf("the program imports more than the limit of %d files", MaxFiles)
	case p.size+len(c.text) > MaxTotalBytes:
		c.err = fmt.Errorf("the program imports more than the limit of %d MiB", MaxTotalBytes>>20)
	default:
		b.file = p.Files.Add(p.Path(name), c.text)
		p.bases[b.file], p.size = b, p.size+len(c.text)
	}
	return b
}

func (p *Project) depend(from *source.File, on *Basis) {
	if b := p.bases[from]; b != nil && (len(b.needs) == 0 || b.needs[len(b.needs)-1] != on) {
		b.needs = append(b.needs, on)
	}
}

// ShareWithRoots notes that what a file means can change with any other root, which it needn't
// import. So it is never compiled alone, and nothing that depends on it is ever up to date.
func (p *Project) ShareWithRoots(file *source.File) {
	if b := p.bases[file]; b != nil {
		b.shared, p.WantsMore = true, p.WantsMore || p.Alone
	}
}

// Siblings names the files of one dialect in from's folder, in order, with from among
// them if the tree has it. It notes that from depends on them all, and opens none.
func (p *Project) Siblings(from *source.File, of dialect.Name) []string {
	folder := path.Dir(p.Name(from))
	b := p.folders[folder]
	if b == nil {
		b = &Basis{Name: folder, folder: true, listing: p.Reader.list(folder)}
		p.folders[folder] = b
	}
	p.depend(from, b)
	names := slices.DeleteFunc(slices.Clone(b.listing), func(name string) bool { return dialect.OfPath(name) != of })
	if p.Alone {
		p.WantsMore = p.WantsMore || slices.ContainsFunc(names, func(name string) bool { return name != p.Name(from) })
		return nil
	}
	return names
}
