package ailang

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// loading is what loading a module has found out.
type loading struct {
	done       bool
	intoCycle  *importDecl // its first import that leads into a cycle
	firstError *source.Diagnostic
}

// load parses a file, and the files that it imports.
func (c *compilation) load(file *source.File) *module {
	if m := c.files[file]; m != nil {
		return m
	}
	c.guard.Enter()
	defer c.guard.Leave()
	mark := c.diags.Len()
	m := c.newModule(file, parse(c, lex(file, c.diags)))
	m.noteErrors(mark)
	c.files[file] = m
	for _, d := range m.tree.imports {
		if d.target = c.standard(d.path.text); d.target != nil {
			continue
		}
		if found := m.find(d); found != nil {
			c.names.Use(d.path.span, found.Start())
			if d.target = c.load(found); m.intoCycle == nil && (!d.target.done || d.target.intoCycle != nil) {
				m.intoCycle = d
			}
		}
	}
	m.done, c.modules = true, append(c.modules, m)
	return m
}

func (m *module) noteErrors(mark int) {
	for _, d := range m.diags.Since(mark) {
		if !d.Warning && (m.firstError == nil || d.Span.Start < m.firstError.Span.Start) {
			m.firstError = d
		}
	}
}

// checkTarget tells the importer of a cycle, or of errors in the module that it imports.
func (m *module) checkTarget(d *importDecl) {
	switch target := d.target; {
	case target == nil || target.isLibrary():
	case target.intoCycle != nil:
		problem := m.diags.Errorf(source.CodeImport, d.path.span, "this import leads into a cycle: %s", describeCycle(d))
		problem.Hint = "move what the modules share into one that imports neither"
		d.cyclic, d.target, d.failure = target, nil, m.reasonOf(problem)
	case target.firstError != nil:
		m.diags.Warnf(source.CodeImport, d.path.span, "`%s` has an error, on %s: %s", d.path.text, m.project.Files.Where(target.firstError.Span, m.file), target.firstError.Message).
			Hint = "only what depends on the faulty part is left unverified"
	}
}

func describeCycle(d *importDecl) string {
	const mostNamed = 6
	var names []string
	var seen []*module
	for ; len(seen) < mostNamed; d = seen[len(seen)-1].intoCycle {
		target := cmp.Or(d.target, d.cyclic)
		if names = append(names, "`"+d.path.text+"`"); slices.Contains(seen, target) {
			return names[0] + " imports " + strings.Join(names[1:], ", which imports ")
		}
		seen = append(seen, target)
	}
	return names[0] + " imports " + strings.Join(names[1:], ", which imports ") + ", and so on"
}

// find opens the file that an import means. If there is none, it says why.
func (m *module) find(d *importDecl) *source.File {
	s := &search{module: m}
	file, err := s.resolve(d.path.text)
	switch {
	case err != nil:
		d.failure = m.reasonOf(m.diags.Errorf(source.CodeImport, d.path.span, "%v", err))
	case file != nil:
		return file
	case strings.HasPrefix(d.path.text, "std/"):
		m.diags.Warnf(source.CodeMissingImport, d.path.span, "proviso doesn't have the module `%s`", d.path.text).
			Hint = cmp.Or(m.didYouMean(d.path.text, standardPaths), missingModule)
	default:
		m.diags.Warnf(source.CodeMissingImport, d.path.span, "can't find the module `%s`", d.path.text).
			Hint = cmp.Or(m.didYouMean(d.path.text, standardPaths), s.hint, missingModule)
	}
	return nil
}

const missingModule = "a call into it gives any value; where the type of that isn't settled, the caller is left unverified"

// A search looks for the file of one import. Each step gives no file and no error if it finds nothing.
type search struct {
	*module
	hint string // where it looked first, or why it couldn't
}

func (s *search) resolve(name string) (*source.File, error) {
	folder := path.Dir(s.project.Name(s.file))
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return s.first(path.Join(folder, name))
	}
	own, err := s.packageAround(folder)
	if err != nil {
		return nil, err
	}
	if rest, ok := strings.CutPrefix(name, "pkg/"); ok {
		if file, err := s.inPackages(own, rest); file != nil || err != nil {
			return file, err
		}
	} else if file, err := s.plainlyInPackages(own, name); file != nil || err != nil {
		return file, err
	}
	// The root is the file's path less its module path. Failing that, any enclosing folder may be.
	var candidates []string
	if root, ok := strings.CutSuffix("/"+s.project.Name(s.file), "/"+s.tree.path+".ail"); ok {
		candidates = append(candidates, path.Join(".", root, name))
	}
	for enclosing := range enclosingFolders(folder) {
		candidates = append(candidates, path.Join(enclosing, name))
	}
	return s.first(candidates...)
}

// enclosingFolders yields a folder and those around it, the nearest first.
func enclosingFolders(folder string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for yield(folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
}

// first opens the first of the modules that exists. Their names lack the extension.
func (s *search) first(names ...string) (*source.File, error) {
	for _, name := range names {
		name = strings.TrimSuffix(name, ".ail") + ".ail"
		if file, err := s.project.Open(s.file, name); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
		s.hint = cmp.Or(s.hint, "there is no "+s.project.Path(name)+"; only what depends on it is left unverified")
	}
	return nil, nil
}

// inPackages finds vendor/name/rest in the importer's own package, or in one that it depends on.
func (s *search) inPackages(own *manifest, name string) (*source.File, error) {
	parts := strings.SplitN(name, "/", 3)
	wanted, rest := path.Join(parts[:min(2, len(parts))]...), strings.Join(parts[min(2, len(parts)):], "/")
	if own == nil {
		s.hint = "no `ailang.toml` around this file says where `" + wanted + "` is"
		return nil, nil
	}
	if own.name == wanted {
		return s.inPackage(own, rest)
	}
	other, err := s.dependency(own, wanted)
	if other == nil {
		return nil, err
	}
	return s.exportedBy(other, rest)
}

// plainlyInPackages finds a module that is named without `pkg/`: by the name of the importer's package, or by a module_prefix.
func (s *search) plainlyInPackages(own *manifest, name string) (*source.File, error) {
	if own == nil {
		return nil, nil
	}
	for _, prefix := range []string{own.name, own.prefix} {
		if rest, ok := strings.CutPrefix(name, prefix+"/"); ok && prefix != "" {
			return s.inPackage(own, rest)
		}
	}
	for _, dependency := range own.dependencyNames {
		// A faulty dependency concerns only those who import it by name.
		if other, _ := (&search{module: s.module}).dependency(own, dependency); other != nil && other.prefix != "" {
			if rest, ok := strings.CutPrefix(name, other.prefix+"/"); ok {
				return s.exportedBy(other, rest)
			}
		}
	}
	return nil, nil
}

func (s *search) inPackage(p *manifest, rest string) (*source.File, error) {
	rest = cmp.Or(rest, "core")
	names := []string{path.Join(p.folder, "src", rest), path.Join(p.folder, rest), path.Join(p.folder, p.name, rest)}
	if p.prefix != "" {
		names = append(names, path.Join(p.folder, "src", p.prefix, rest), path.Join(p.folder, p.prefix, rest))
	}
	s.hint = cmp.Or(s.hint, "the package in "+s.project.Path(p.folder)+" has no "+rest+".ail")
	return s.first(names...)
}

func (s *search) exportedBy(p *manifest, rest string) (*source.File, error) {
	file, err := s.inPackage(p, rest)
	if file != nil && !p.exportsModule(rest) {
		return nil, fmt.Errorf("the package `%s` doesn't export `%s`: it is not under [exports] in %s", p.name, path.Join(p.name, rest), p.file.Path)
	}
	return file, err
}
