package site

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/site/internal/batch"
	"github.com/proviso-verify/proviso/site/internal/exercise"
)

// The limits on marking one answer. An honest one is far within both.
const (
	mostAnswerBytes = 32 << 10
	markingPatience = 20 * time.Second
)

// MarkOptions says whose answers to mark, and to what.
type MarkOptions struct {
	Book      string   // a folder of Markdown, or "" for the built-in book
	Exercises []string // the ids of those to mark, or none for all
	Exports   []string // files that the page's Export made
}

// An Outcome is how one answer fared.
type Outcome string

// The outcomes.
const (
	Unanswered Outcome = ""
	Solved     Outcome = "solved"
	Unproved   Outcome = "unproved" // nothing shows it to be wrong
	Failed     Outcome = "failed"
	Unmarked   Outcome = "unmarked" // it is past a limit, or the grader has a fault
)

// A Mark is the outcome of one exercise for one reader.
type Mark struct {
	Outcome        Outcome
	Answer, Reason string
}

// A Marksheet is the marks of one export.
type Marksheet struct {
	Export  string
	Problem error  // why the file couldn't be read
	Marks   []Mark // in the order of the exercises
}

// MarkExports grades readers' answers afresh. It gives the ids of the exercises, in the book's order, and a sheet for each export.
func MarkExports(options MarkOptions) (ids []string, sheets []Marksheet, err error) {
	m := &marker{grade: host.Grade, patience: markingPatience}
	if m.exercises, err = exercisesOf(options.Book, options.Exercises); err != nil {
		return nil, nil, err
	}
	for _, e := range m.exercises {
		ids = append(ids, e.ID)
	}
	return ids, m.markAll(options.Exports), nil
}

func exercisesOf(bookFolder string, wanted []string) ([]*exercise.Exercise, error) {
	folder, label, done, err := openBook(bookFolder)
	if err != nil {
		return nil, err
	}
	defer done()
	b, err := readBook(folder, label)
	if err != nil {
		return nil, err
	}
	if b.findExercises(); len(b.problems) > 0 {
		return nil, errors.Join(b.problems...)
	}
	var all, list []*exercise.Exercise
	for _, p := range b.pagesInOrder() {
		for _, placed := range p.exercises {
			all = append(all, placed.Exercise)
		}
	}
	for _, e := range append(all, b.exercises...) {
		if !slices.Contains(list, e) && (wanted == nil || slices.Contains(wanted, e.ID)) {
			list = append(list, e)
		}
	}
	for _, id := range wanted {
		if !slices.ContainsFunc(list, func(e *exercise.Exercise) bool { return e.ID == id }) {
			return nil, fmt.Errorf("%s has no exercise %q", label, id)
		}
	}
	if list == nil {
		return nil, fmt.Errorf("%s has no exercises", label)
	}
	b.exerciseProblems(exercise.CheckAll(list))
	return list, errors.Join(b.problems...)
}

type marker struct {
	exercises []*exercise.Exercise
	grade     func(host.Exercise, string) host.Grading
	patience  time.Duration
	known     sync.Map // from an exercise's id and an answer's key, to a func() Mark. A class writes many answers alike.
}

func (m *marker) markAll(exports []string) []Marksheet {
	sheets := make([]Marksheet, len(exports))
	batch.Each(len(exports), func(i int) { sheets[i] = m.markExport(exports[i]) })
	return sheets
}

func (m *marker) markExport(name string) Marksheet {
	sheet := Marksheet{Export: name, Marks: make([]Mark, len(m.exercises))}
	var saved map[string]exercise.Work
	saved, sheet.Problem = exercise.ReadExport(name)
	overruns := 0
	for i, e := range m.exercises {
		work := saved[e.ID]
		// A reader may have gone on typing after an answer passed. That it passed is not taken on trust.
		solved, _ := work.Solved.(string)
		for _, answer := range []string{solved, work.Answer} {
			if text := strings.TrimSpace(answer); text == "" || text == e.Starter || sheet.Marks[i].Outcome == Solved {
				continue
			}
			if overruns > 1 {
				sheet.Marks[i] = Mark{Unmarked, answer, "Two other answers in this file took too long."}
			} else if sheet.Marks[i] = m.mark(e, answer); sheet.Marks[i].Reason == tookTooLong {
				overruns++
			}
		}
	}
	return sheet
}

var lineNumber = regexp.MustCompile(` \(line \d+\)`)

const tookTooLong = "It took too long to grade."

func (m *marker) mark(e *exercise.Exercise, answer string) Mark {
	if len(answer) > mostAnswerBytes {
		return Mark{Unmarked, "", fmt.Sprintf("It is longer than the limit of %d KiB.", mostAnswerBytes>>10)}
	}
	known, _ := m.known.LoadOrStore([2]string{e.ID, host.AnswerKey(e.Exercise, answer)}, sync.OnceValue(func() Mark {
		// Grading can't be interrupted, but its budgets end it in time, and nothing waits for that.
		graded := make(chan host.Grading, 1)
		go func() { graded <- m.grade(e.Exercise, answer) }()
		select {
		case grading := <-graded:
			return markOf(grading, answer)
		case <-time.After(m.patience):
			return Mark{Unmarked, answer, tookTooLong}
		}
	}))
	// The mark may be that of an answer with other lines.
	mark := known.(func() Mark)()
	return Mark{mark.Outcome, answer, lineNumber.ReplaceAllString(mark.Reason, "")}
}

func markOf(grading host.Grading, answer string) Mark {
	if grading.Passed {
		return Mark{Solved, answer, ""}
	}
	mark := Mark{Unmarked, answer, grading.Error}
	for _, check := range grading.Checks {
		switch check.Status {
		case host.CheckFailed:
			return Mark{Failed, answer, check.Message}
		case host.CheckUnproved:
			mark.Outcome, mark.Reason = Unproved, cmp.Or(mark.Reason, check.Message)
		}
	}
	return mark
}
