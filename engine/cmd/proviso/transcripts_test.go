package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/chapters"
)

var (
	fence     = regexp.MustCompile("(?ms)^```(\\w+)[^\n]*\n(.*?)^```$")
	namedFile = regexp.MustCompile(`(?s)^title: (\w+\.(?:ail|ig|calr))\n.*?---\n(.*)`)
)

// TestChapterTranscripts runs the commands in each chapter's `console` fences. A live
// example whose title is a file's name is that file, for the commands that follow it.
// So is each file of an example that has several.
func TestChapterTranscripts(t *testing.T) {
	pages, err := fs.Glob(chapters.Files, "*.md")
	if err != nil {
		t.Fatal(err)
	}
	transcripts := 0
	for _, page := range pages {
		text, err := fs.ReadFile(chapters.Files, page)
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
			if block[1] == "console" {
				transcripts++
				checkTranscript(t, page, folder, block[2])
			} else if file := namedFile.FindStringSubmatch(block[2]); file != nil {
				writeExample(t, folder, file[1], file[2])
			} else {
				for _, part := range strings.Split(block[2], "\n--- ")[1:] {
					name, text, _ := strings.Cut(part, "\n")
					writeExample(t, folder, name, text)
				}
			}
		}
	}
	if transcripts == 0 {
		t.Error("no transcript was found")
	}
}

func writeExample(t *testing.T, folder, name, text string) {
	t.Helper()
	file := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func checkTranscript(t *testing.T, page, folder, transcript string) {
	t.Helper()
	status := 0
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(step, "\n")
		command := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", status, line))
		command.Dir = folder
		output, err := command.CombinedOutput()
		if err != nil && !errors.As(err, new(*exec.ExitError)) {
			t.Fatal(err)
		}
		status = command.ProcessState.ExitCode()
		if !abridges(shown, string(output)) {
			t.Errorf("%s shows\n$ %s\n%s\nbut the output is\n%s", page, line, shown, output)
		}
	}
}

// abridges reports whether shown is the output, but for its layout and for cuts marked "…".
func abridges(shown, output string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(shown)), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(output))
}
