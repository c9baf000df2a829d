package exercise

import (
	"errors"
	"strings"

	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/site/internal/batch"
)

var trials batch.Cache[trial]

// A trial is how an exercise's own two answers fare.
type trial struct{ solved, started host.Grading }

// CheckAll grades each solution, which must pass, and each starter, which must not. It fills in Goals.
func CheckAll(list []*Exercise) error {
	keys := make([]string, len(list))
	for i, e := range list {
		keys[i] = string(host.JSON(e.Exercise))
	}
	var faults []error
	for i, t := range trials.Run(keys, func(i int) trial {
		task := list[i].Exercise
		return trial{host.Grade(task, task.Solution), host.Grade(task, task.Starter)}
	}) {
		faults = append(faults, list[i].judge(t))
	}
	return errors.Join(faults...)
}

func (e *Exercise) judge(t trial) error {
	if t.solved.Error != "" {
		return e.origin.errorf(e.lineOfFlaw(t.solved.Error), "%s", t.solved.Error)
	}
	e.Goals = nil
	for _, check := range t.solved.Checks {
		if e.Goals = append(e.Goals, check.Title); check.Status != host.CheckPassed {
			return e.origin.errorf(e.lines["solution"], "the solution doesn't pass %q: %s", check.Title, check.Message)
		}
	}
	switch {
	case t.started.Error != "":
		return e.origin.errorf(e.lines["starter"], "%s", t.started.Error)
	case t.started.Passed:
		return e.origin.errorf(e.lines["starter"], "the starter passes as it stands")
	}
	return nil
}

// lineOfFlaw is the line of the field that the grader's complaint is about.
func (e *Exercise) lineOfFlaw(complaint string) int {
	for _, part := range []struct{ words, field string }{
		{"the wrong version", "wrong"}, {"the case", "cases"}, {"the starter doesn't", "starter"}, {"the program doesn't", "program"},
	} {
		if strings.Contains(complaint, part.words) {
			return e.lines[part.field]
		}
	}
	return e.lines["solution"]
}
