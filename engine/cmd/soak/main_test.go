package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAResumedSoakCountsWhatOneRunWould(t *testing.T) {
	soak := func(s settings) string {
		var out strings.Builder
		if found, err := run(t.Context(), s, &out); found || err != nil {
			t.Fatal(out.String(), err)
		}
		return out.String()
	}
	file := filepath.Join(t.TempDir(), "state.json")
	soak(settings{programs: 8, seed: 40, file: file})
	if got, want := soak(settings{programs: 20, file: file}), soak(settings{programs: 20, seed: 40}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
