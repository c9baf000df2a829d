package ailang

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A manifest is what we need of a package's ailang.toml.
type manifest struct {
	file            *source.File
	folder          string
	name, prefix    string
	exports         []string
	dependencies    map[string]any // a table with a path, or something that is downloaded
	dependencyNames []string
	err             error
}

func readManifest(file *source.File, folder string) *manifest {
	var written struct {
		Package struct {
			Name   string
			Prefix string `toml:"module_prefix"`
		}
		Exports      struct{ Modules []string }
		Dependencies map[string]any
	}
	if err := toml.Unmarshal([]byte(file.Text), &written); err != nil {
		where := file.Path
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := placed.Position()
			where = fmt.Sprintf("line %d of %s", line, file.Path)
		}
		return &manifest{err: fmt.Errorf("the manifest has an error, on %s: %s", where, strings.TrimPrefix(err.Error(), "toml: "))}
	}
	return &manifest{
		file: file, folder: folder, name: written.Package.Name, prefix: written.Package.Prefix, exports: written.Exports.Modules,
		dependencies: written.Dependencies, dependencyNames: slices.Sorted(maps.Keys(written.Dependencies)),
	}
}

func (p *manifest) exportsModule(rest string) bool {
	return len(p.exports) == 0 || slices.ContainsFunc(p.exports, func(listed string) bool {
		return listed == path.Join(p.name, rest) || listed == path.Join(p.prefix, rest) || rest == "" && listed == p.name+"/core"
	})
}

// packageIn is the manifest in a folder, or nil if it has none.
func (s *search) packageIn(folder string) (*manifest, error) {
	file, err := s.project.Open(s.file, path.Join(folder, load.ManifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	p := s.manifests[file]
	if p == nil {
		p = readManifest(file, path.Dir(s.project.Name(file)))
		s.manifests[file] = p
	}
	if p.err != nil {
		return nil, p.err
	}
	return p, nil
}

// packageAround is the nearest package that holds a folder, or nil.
func (s *search) packageAround(folder string) (*manifest, error) {
	for enclosing := range enclosingFolders(folder) {
		if p, err := s.packageIn(enclosing); p != nil || err != nil {
			return p, err
		}
	}
	return nil, nil
}

// dependency is the package of that name which own depends on, or nil. Lock files
// hold their author's own paths, so it follows the manifest.
func (s *search) dependency(own *manifest, name string) (*manifest, error) {
	entry, listed := own.dependencies[name]
	table, _ := entry.(map[string]any)
	relative, _ := table["path"].(string)
	switch {
	case !listed:
		s.hint = "add `" + name + "` to [dependencies] in " + own.file.Path
		return nil, nil
	case relative == "":
		s.hint = "proviso downloads nothing; give `" + name + "` a `path` in " + own.file.Path
		return nil, nil
	}
	folder := path.Join(own.folder, relative)
	if path.IsAbs(relative) {
		folder = path.Join(".", relative)
	}
	p, err := s.packageIn(folder)
	if p == nil {
		s.hint = "there is no " + s.project.Path(path.Join(folder, load.ManifestName)) + ", where " + own.file.Path + " says that `" + name + "` is"
	}
	return p, err
}
