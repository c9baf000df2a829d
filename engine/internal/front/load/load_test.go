package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

func text(s string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(s)} }

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

// A countingFS counts how often each file is opened.
type countingFS struct {
	fstest.MapFS
	opened map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.MapFS.Open(name)
}

func TestAllSpellingsOfAFileGiveOne(t *testing.T) {
	files := countingFS{fstest.MapFS{"app/lib/x.ig": text("\ufeffa\r\nb"), "app/main.ig": text("saved"), "app/again": link("."), "app/y.ig": link("lib/x.ig")}, map[string]int{}}
	reader := NewReader(Tree{FS: files, Dir: "app"})
	for range 2 {
		p := reader.NewProject()
		root := p.AddRoot("main.ig", "root")
		first, err := p.Import(root, "lib/x.ig")
		if err != nil || first.Path != "lib/x.ig" || first.Text != "a\nb" || p.Files.Where(source.Span{Start: first.Base + 2}, root) != "line 2 of lib/x.ig" {
			t.Fatalf("got %+v, %v", first, err)
		}
		for spelling, want := range map[string]*source.File{"./lib/../lib/x.ig": first, "../app/lib/x.ig": first, "again/again/lib/x.ig": first, "y.ig": first, "again/main.ig": root} {
			if got, err := p.Import(root, spelling); got != want {
				t.Errorf("%s gave %+v, %v", spelling, got, err)
			}
		}
	}
	if n := files.opened["app/lib/x.ig"]; n != 1 {
		t.Errorf("the file was read %d times", n)
	}
}

func TestWhatCannotBeImported(t *testing.T) {
	p := NewProject(Tree{FS: fstest.MapFS{
		"notes.txt": text("private"), "disguised.ig": link("notes.txt"), "loop.ig": link("loop.ig"), "folder.ig/x": text(""),
		"large.ig": text(strings.Repeat(" ", source.MaxBytes+1)), "binary.ig": text("a\x00b"), "pipe.ig": {Mode: fs.ModeNamedPipe},
	}})
	root := p.AddRoot("main.ig", "")
	for name, want := range map[string]string{
		"notes.txt": "only source files", "disguised.ig": "only source files", "loop.ig": "form a loop", "folder.ig": "not a regular file",
		"pipe.ig": "not a regular file", "large.ig": "limit of 1 MiB", "binary.ig": "not a text file", "absent.ig": "no such file", "../outside.ig": "no such file",
	} {
		_, err := p.Import(root, name)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) || errors.Is(err, fs.ErrNotExist) != (want == "no such file") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestLimitsOnAllImports(t *testing.T) {
	for _, c := range []struct {
		each, allowed int
		want          string
	}{{0, MaxFiles, "limit of 10000 files"}, {source.MaxBytes, MaxTotalBytes / source.MaxBytes, "limit of 64 MiB"}} {
		p := NewProject(Tree{})
		root, content := p.AddRoot("main.ig", ""), strings.Repeat(" ", c.each)
		for i := range c.allowed + 1 {
			name := fmt.Sprint(i, ".ig")
			p.Reader.Supply(name, content)
			if _, err := p.Import(root, name); (err != nil) != (i == c.allowed) || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Fatalf("file %d gave %v", i, err)
			}
		}
	}
}

func TestModulesMayLieAboveTheSource(t *testing.T) {
	p := NewProject(Modules(map[string]string{"../lib/x.ig": "x", "./y.ig": "y"}))
	root := p.AddRoot("", "")
	for path, want := range map[string]string{"../lib/x.ig": "x", "y.ig": "y"} {
		if file, err := p.Import(root, path); err != nil || file.Text != want || file.Path != path {
			t.Errorf("%s gave %+v, %v", path, file, err)
		}
	}
}

func TestABasisIsOutdatedByAnythingItRead(t *testing.T) {
	for change, want := range map[string]string{
		"other.ig": "", "a.ig": "a", "lib/b.ig": "a", "lib/c.ig": "a", "lib/absent.ig": "a", "set/new.calr": "s", "set/t.calr": "s", "set/notes.txt": "",
	} {
		folder := t.TempDir()
		save := func(name, text string) {
			name = filepath.Join(folder, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range []string{"a.ig", "lib/b.ig", "lib/c.ig", "set/s.calr", "set/t.calr"} {
			save(name, "")
		}
		tree := Tree{FS: os.DirFS(folder)}
		p := NewProject(tree)
		a, s := p.AddRoot("a.ig", ""), p.AddRoot("set/s.calr", "")
		b, _ := p.Import(a, "lib/b.ig")
		c, _ := p.Import(b, "c.ig")
		_, _ = p.Import(c, "b.ig")
		_, _ = p.Import(c, "absent.ig")
		_, _ = p.Open(nil, p.Siblings(s, dialect.Calor)[1])
		p.Seal()

		save(change, "changed")
		outdated := NewReader(tree).Outdated([]*Basis{p.Basis(a), p.Basis(s)})
		if outdated[p.Basis(a)] != (want == "a") || outdated[p.Basis(s)] != (want == "s") {
			t.Errorf("after a change to %s: a is %t and s is %t", change, outdated[p.Basis(a)], outdated[p.Basis(s)])
		}
	}
}
