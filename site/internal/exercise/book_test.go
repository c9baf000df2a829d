package exercise

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/chapters"
	"github.com/proviso-verify/proviso/engine/host"
)

func bookExercises(tb testing.TB) []*Exercise {
	tb.Helper()
	list, err := Load(chapters.Files, "exercises")
	if err != nil {
		tb.Fatal(err)
	}
	return list
}

// Building the book checks each starter and solution.
func TestTheBookHasEveryKindWithHelp(t *testing.T) {
	kinds := map[host.ExerciseKind]int{}
	for _, e := range bookExercises(t) {
		kinds[e.Kind]++
		if len(e.Hints) < 2 || e.Explanation.Markdown == "" {
			t.Errorf("%s needs at least two hints, and an explanation", e.ID)
		}
	}
	for _, kind := range []host.ExerciseKind{host.FixExercise, host.ContractExercise, host.InputExercise, host.ProveExercise} {
		if kinds[kind] < 5 {
			t.Errorf("only %d exercises are of kind %s", kinds[kind], kind)
		}
	}
}

func BenchmarkGrade(b *testing.B) {
	for _, e := range bookExercises(b) {
		for _, answer := range [][2]string{{"starter", e.Starter}, {"solution", e.Solution}} {
			b.Run(e.ID+"/"+answer[0], func(b *testing.B) {
				for b.Loop() {
					host.Grade(e.Exercise, answer[1])
				}
			})
		}
	}
}

func TestTheManualsExerciseCanBeSet(t *testing.T) {
	page, err := fs.ReadFile(chapters.Files, "reference/exercises.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	text, _, _ := strings.Cut(rest, "```")
	e, err := Parse([]byte(text), Origin{File: "the manual"}, "change-due")
	if err == nil {
		err = CheckAll([]*Exercise{e})
	}
	if err != nil {
		t.Error(err)
	}
}
