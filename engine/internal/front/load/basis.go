package load

import (
	"fmt"
	"path"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Basis is what was read for one file, or folder, of a project. It outlives the
// project, and tells whether compiling the file again could give another result.
type Basis struct {
	Name    string // as it was asked for
	folder  bool
	content content  // of a file
	listing []string // of a folder
	shared  bool     // see ShareWithRoots
	needs   []*Basis
	file    *source.File // nil once the project is sealed
}

// Basis is the basis of one of the project's files.
func (p *Project) Basis(file *source.File) *Basis { return p.bases[file] }

// Seal ends the reading, so that a Basis keeps no more of the project alive than its texts.
func (p *Project) Seal() {
	for _, b := range p.opened {
		if folder := p.folders[path.Dir(b.Name)]; folder != nil {
			folder.needs = append(folder.needs, b)
		}
		b.file = nil
	}
	for _, b := range p.bases {
		b.file = nil
	}
}

// Walk visits b and all that it depends on, each once.
func (b *Basis) Walk(visit func(*Basis)) { b.walk(map[*Basis]bool{}, visit) }

// WalkAll is Walk from each of some bases, of which any may be nil.
func WalkAll(bases []*Basis, visit func(*Basis)) {
	seen := map[*Basis]bool{nil: true}
	for _, b := range bases {
		b.walk(seen, visit)
	}
}

func (b *Basis) walk(seen map[*Basis]bool, visit func(*Basis)) {
	for pending := []*Basis{b}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next], pending = true, append(pending, next.needs...)
			visit(next)
		}
	}
}

// IsFolder reports whether b is a folder's listing.
func (b *Basis) IsFolder() bool { return b.folder }

// Text is the decoded text of a file, if it could be read.
func (b *Basis) Text() (text string, read bool) {
	return b.content.text, !b.folder && b.content.err == nil
}

// Outdated gives those of some bases that depend on anything that now reads differently.
func (r *Reader) Outdated(bases []*Basis) map[*Basis]bool {
	var changed []*Basis
	seen, users := map[*Basis]bool{}, map[*Basis][]*Basis{}
	for _, root := range bases {
		root.walk(seen, func(b *Basis) {
			for _, need := range b.needs {
				users[need] = append(users[need], b)
			}
			if b.shared || r.differs(b) {
				changed = append(changed, b)
			}
		})
	}
	outdated := map[*Basis]bool{}
	for ; len(changed) > 0; changed = changed[1:] {
		if b := changed[0]; !outdated[b] {
			outdated[b], changed = true, append(changed, users[b]...)
		}
	}
	return outdated
}

func (r *Reader) differs(b *Basis) bool {
	if b.folder {
		return !slices.Equal(r.list(b.Name), b.listing)
	}
	was, now := b.content, r.content(b.Name)
	return now.name != was.name || now.text != was.text || (now.err != nil || was.err != nil) && fmt.Sprint(now.err) != fmt.Sprint(was.err)
}
