package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGivenProgramsAreNeverDeleted(t *testing.T) {
	s := suite{out: t.TempDir()}
	mine := filepath.Join(s.out, "programs", "mine")
	if err := os.MkdirAll(mine, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(mine)
	for _, given := range []string{mine, ".", ".."} {
		err := s.prepare(given, 1, 1)
		if _, lost := os.Stat(mine); err == nil || lost != nil {
			t.Fatalf("with -programs %s: %v, %v", given, err, lost)
		}
	}
}
