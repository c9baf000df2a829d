//go:build unix

package output

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
)

var note = Kind{Name: "note", Matches: func(contents io.Reader) bool {
	text, _ := io.ReadAll(contents)
	return strings.HasPrefix(string(text), "note ")
}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func furnish(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o755))
	for name, text := range map[string]string{"mine.ig": "fn main() {}", "old": "note 1", "folder/linked": "note 1", "empty": ""} {
		must(t, os.WriteFile(name, []byte(text), 0o640))
	}
	must(t, os.WriteFile("locked", []byte("note 1"), 0o444))
	must(t, os.Link("mine.ig", "hard"))
	for link, target := range map[string]string{"to-mine": "mine.ig", "to-note": "folder/linked", "folder/dangling": "../made", "loop": "loop"} {
		must(t, os.Symlink(target, link))
	}
}

func snapshot(t *testing.T) string {
	var all strings.Builder
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		text, _ := os.ReadFile(name)
		all.WriteString(name + " " + entry.Type().String() + " " + string(text) + "\n")
		return err
	}))
	return all.String()
}

func TestWhatIsInTheWayIsLeftAlone(t *testing.T) {
	furnish(t)
	before := snapshot(t)
	for path, want := range map[string]string{
		"mine.ig": "is not a note", "to-mine": "is not a note", "hard": "is not a note", "folder": "it is a folder",
		"locked": "read-only", "no/such": "there is no folder no", "loop": "symbolic links", "mine.ig/x": "not a directory",
	} {
		for _, err := range []error{note.Check(path), note.Write(path, []byte("note 2"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
	if after := snapshot(t); after != before {
		t.Errorf("the folder was\n%s\nand is\n%s", before, after)
	}
}

func TestItsOwnKindIsReplaced(t *testing.T) {
	furnish(t)
	for path, written := range map[string]string{"new": "new", "old": "old", "empty": "empty", "to-note": "folder/linked", "folder/dangling": "made"} {
		must(t, note.Write(path, []byte("note 2")))
		if text, _ := os.ReadFile(written); string(text) != "note 2" {
			t.Errorf("after writing %s, %s holds %q", path, written, text)
		}
	}
	must(t, note.Write(os.DevNull, []byte("note 2")))
	if after := snapshot(t); strings.Contains(after, ".proviso-") || !strings.Contains(after, "to-note L") {
		t.Errorf("a draft was left, or a link replaced:\n%s", after)
	}
}

func TestPermissions(t *testing.T) {
	furnish(t)
	private := note
	private.Private = true
	for _, c := range []struct {
		kind Kind
		open fs.FileMode // the bits that must not be set
	}{{note, 0o027}, {private, 0o077}} {
		must(t, c.kind.Write("old", []byte("note 2")))
		if info, err := os.Stat("old"); err != nil || info.Mode()&c.open != 0 {
			t.Errorf("got %v, %v", info.Mode(), err)
		}
	}
}
