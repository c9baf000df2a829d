package site

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/proviso-verify/proviso/engine/host"
)

func TestTheFirstExportStillOpens(t *testing.T) {
	ids, sheets, err := MarkExports(MarkOptions{Exercises: []string{"free-lunch"}, Exports: []string{"web/test/fixtures/exercises-v1.json"}})
	if err != nil || len(ids) != 1 || sheets[0].Problem != nil || sheets[0].Marks[0].Outcome != Solved {
		t.Errorf("got %v, %+v, %v", ids, sheets, err)
	}
}

func TestASlowOrHugeFileCostsOnlyItsOwnRow(t *testing.T) {
	folder := t.TempDir()
	must(t, NewBook(folder))
	exercises, err := exercisesOf(folder, nil)
	must(t, err)
	export := func(name string, answer func(solution string) string) string {
		work := map[string]any{}
		for _, e := range exercises {
			work[e.ID] = map[string]string{"answer": answer(e.Solution)}
		}
		text, err := json.Marshal(map[string]any{"format": "proviso-exercises", "version": 1, "exercises": work})
		must(t, err)
		put(t, folder, name, "\ufeff"+string(text))
		return filepath.Join(folder, name)
	}
	stuck := make(chan struct{})
	defer close(stuck)
	m := &marker{exercises: exercises, patience: 500 * time.Millisecond, grade: func(_ host.Exercise, answer string) host.Grading {
		if answer == "stuck" {
			<-stuck
		}
		return host.Grading{Passed: true}
	}}
	sheets := m.markAll([]string{
		export("stuck", func(string) string { return "stuck" }),
		export("huge", func(string) string { return strings.Repeat("x", mostAnswerBytes+1) }),
		os.DevNull,
		export("good", func(solution string) string { return solution }),
	})
	for i, want := range []Outcome{Unmarked, Unmarked, Unanswered, Solved} {
		for _, mark := range sheets[i].Marks {
			if mark.Outcome != want || (sheets[i].Problem != nil) != (want == Unanswered) {
				t.Errorf("%+v, want %q", sheets[i], want)
			}
		}
	}
}
