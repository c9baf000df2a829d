package site

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, folder, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
}

// wantFolder compares all that a folder holds, but its ledger. A subfolder's text is "".
func wantFolder(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if name != "." && name != ledgerFile {
			text, _ := os.ReadFile(filepath.Join(folder, name))
			got[name] = string(text)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRebuildingRemovesOnlyItsOwnFiles(t *testing.T) {
	out := filepath.Join(t.TempDir(), "new", "site")
	one := []byte("1")
	must(t, files{"index.html": one, "gone/deep/a": one, "shared/a": one, "edited": one}.write(out))
	put(t, out, "CNAME", "theirs")
	put(t, out, "shared/b", "theirs")
	put(t, out, "edited", "theirs")
	must(t, files{"index.html": []byte("2")}.write(out))
	wantFolder(t, out, map[string]string{"index.html": "2", "CNAME": "theirs", "shared": "", "shared/b": "theirs", "edited": "theirs"})
}

func TestAFileInTheWayStopsTheBuild(t *testing.T) {
	out := t.TempDir()
	put(t, out, "index.html", "theirs")
	err := files{"a.html": nil, "index.html": []byte("ours")}.write(out)
	if err == nil || !strings.Contains(err.Error(), "index.html is in the way") {
		t.Errorf("got %v", err)
	}
	wantFolder(t, out, map[string]string{"index.html": "theirs"})
}

func TestALedgerCannotReachOutsideItsFolder(t *testing.T) {
	parent := t.TempDir()
	out := filepath.Join(parent, "out")
	must(t, os.Mkdir(out, 0o755))
	put(t, parent, "outside", "theirs")
	put(t, out, ledgerFile, `{"../outside": "`+digest([]byte("theirs"))+`"}`)
	must(t, files{}.write(out))
	_, err := os.Stat(filepath.Join(parent, "outside"))
	must(t, err)
}

// This is what `build --out . .` does to a book's own images.
func TestAnEqualFileStaysItsOwners(t *testing.T) {
	out := t.TempDir()
	put(t, out, "plot.png", "pixels")
	for range 2 {
		must(t, files{"plot.png": []byte("pixels")}.write(out))
	}
	if err := (files{"plot.png": []byte("redrawn")}).write(out); err == nil {
		t.Error("it was replaced")
	}
	must(t, files{}.write(out))
	wantFolder(t, out, map[string]string{"plot.png": "pixels"})
}

func TestFoldersAndLinksInTheWayAreKept(t *testing.T) {
	out := t.TempDir()
	must(t, os.Mkdir(filepath.Join(out, "theirs"), 0o755))
	must(t, files{"theirs/a": []byte("1"), "page": []byte("1")}.write(out))
	put(t, out, "notes", "1")
	must(t, os.Remove(filepath.Join(out, "page")))
	if err := os.Symlink("notes", filepath.Join(out, "page")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"page", "theirs", "notes/index.html"} {
		if err := (files{name: []byte("2")}).write(out); err == nil || !strings.Contains(err.Error(), "in the way") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	must(t, files{}.write(out))
	wantFolder(t, out, map[string]string{"theirs": "", "notes": "1", "page": "1"})
}

func TestAnInterruptedBuildIsFinishedByTheNext(t *testing.T) {
	out := t.TempDir()
	must(t, files{"a": []byte("1"), "z": []byte("1")}.write(out))
	// The file "m" stops the folder "m" from being made, after "a" is written and before "z".
	if err := (files{"a": []byte("2"), "m": nil, "m/n": nil, "z": []byte("2")}).write(out); err == nil {
		t.Fatal("the build was not interrupted")
	}
	must(t, files{"a": []byte("3"), "z": []byte("3")}.write(out))
	wantFolder(t, out, map[string]string{"a": "3", "z": "3"})
}

func TestTheFirstLedgerGivesUpWhatMayBeAnAuthors(t *testing.T) {
	out, page := t.TempDir(), string(mustGenerate(t, folderOf("a.md", "# A"), "")[indexFile])
	put(t, out, "plot.png", "pixels")
	put(t, out, "sw.js", "old")
	put(t, out, "gone.html", page)
	put(t, out, ledgerFile, fmt.Sprintf(`{"plot.png": %q, "sw.js": %q, "gone.html": %q}`,
		digest([]byte("pixels")), digest([]byte("old")), digest([]byte(page))))
	must(t, files{"sw.js": []byte("new")}.write(out))
	wantFolder(t, out, map[string]string{"plot.png": "pixels", "sw.js": "new"})
}
