package exercise

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/host"
)

// The files in testdata hold, for each of the book's exercises, answers that its author didn't write:
//
//	== ID
//	+ EDITS          a right answer
//	- CHECK EDITS    a cheat, which that check is the first to stop
//
// Edits are of the starter, or of the solution if they open with "solved". They are parted by " ;; ".
// "old ~> new" replaces some text, "old +> more" adds after it, and "+> more" adds at the end.
// \n is a line break. The answer to an input exercise is written as it stands.
func answerFrom(t *testing.T, e *Exercise, edits string) string {
	t.Helper()
	if e.Kind == host.InputExercise {
		return edits
	}
	answer := e.Starter
	if rest, found := strings.CutPrefix(edits, "solved "); found {
		answer, edits = e.Solution, rest
	}
	for edit := range strings.SplitSeq(strings.ReplaceAll(edits, `\n`, "\n"), " ;; ") {
		old, replacement, replaces := strings.Cut(edit, " ~>")
		if !replaces {
			old, replacement, _ = strings.Cut(edit, " +>")
			replacement = old + replacement
		}
		if more, appends := strings.CutPrefix(edit, "+> "); appends {
			answer += "\n" + more + "\n"
		} else if strings.Contains(answer, old) {
			answer = strings.Replace(answer, old, strings.TrimPrefix(replacement, " "), 1)
		} else {
			t.Fatalf("%q is not in\n%s", old, answer)
		}
	}
	return answer
}

func TestRightAnswersPassAndCheatsDoNot(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(text), "\n== ")[1:] {
			id, lines, _ := strings.Cut(section, "\n")
			answers[id] = strings.TrimSpace(lines)
		}
	}
	for _, e := range bookExercises(t) {
		t.Run(e.ID, func(t *testing.T) {
			t.Parallel()
			lines := "\n" + answers[e.ID]
			if strings.Count(lines, "\n+ ") < 2 || strings.Count(lines, "\n- ") < 3 {
				t.Fatal("it needs two right answers and three cheats")
			}
			for line := range strings.SplitSeq(answers[e.ID], "\n") {
				tryAnswer(t, e, line)
			}
		})
	}
}

func tryAnswer(t *testing.T, e *Exercise, line string) {
	want, edits := "", line[2:]
	if line[0] == '-' {
		want, edits, _ = strings.Cut(edits, " ")
	}
	graded := host.Grade(e.Exercise, answerFrom(t, e, edits))
	var stopped host.GradeCheck
	// Only where a proof is the task may a cheat be left as unproved, with nothing to show it wrong.
	if i := slices.IndexFunc(graded.Checks, func(c host.GradeCheck) bool {
		return c.Status == host.CheckFailed || c.Status != host.CheckPassed && (want == "" || e.Kind == host.ProveExercise)
	}); i >= 0 {
		stopped = graded.Checks[i]
	}
	if stopped.ID != want || graded.Passed != (want == "") {
		t.Errorf("%s\n\tgets %+v %s", line, stopped, graded.Error)
	}
	t.Log(stopped.Message)
}
