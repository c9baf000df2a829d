package site

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestANewBookBuildsAndHasEveryKindOfExercise(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my", "course")
	must(t, NewBook(folder))
	page := string(mustGenerate(t, os.DirFS(folder), "")["exercises/index.html"])
	for _, name := range exerciseKindNames {
		if !strings.Contains(page, name) {
			t.Errorf("there is no exercise of the kind %q", name)
		}
	}
}

func TestANewBookOverwritesNothing(t *testing.T) {
	for _, name := range []string{"index.md", "exercises"} {
		folder := t.TempDir()
		put(t, folder, name, "theirs")
		if err := NewBook(folder); err == nil || !strings.Contains(err.Error(), name+" is in the way") {
			t.Errorf("got %v", err)
		}
		wantFolder(t, folder, map[string]string{name: "theirs"})
	}
}
