package ingle

import (
	"regexp"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
)

// Ingle's own compiler sees none of the comments, so a program that runs with them must run alike without.
func TestDeletingCommentsChangesNoRun(t *testing.T) {
	chunks, err := casefile.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	comment, tried := regexp.MustCompile(`//@ .*`), 0
	for _, chunk := range chunks {
		if !chunk.Runs || !strings.Contains(chunk.Text, "//@ ") || chunk.Stop != nil {
			continue
		}
		chunk.Text = comment.ReplaceAllString(chunk.Text, "")
		for _, fault := range chunk.Check(Compile) {
			t.Error(fault)
		}
		tried++
	}
	if tried < 4 {
		t.Errorf("only %d programs were tried", tried)
	}
}
