package exercise

import (
	"encoding/json"
	"errors"
	"runtime"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/engine/host"
)

// gradings holds the work of the latest CheckAll by task, so that rebuilding a
// book after an edit grades only the exercises that have changed.
var gradings struct {
	sync.Mutex
	byTask map[string]func() trial
}

// A trial is how an exercise's own two answers fare.
type trial struct{ solved, started host.Grading }

// CheckAll grades each solution, which must pass, and each starter, which must not. It fills in Goals.
func CheckAll(list []*Exercise) error {
	gradings.Lock()
	defer gradings.Unlock()
	earlier := gradings.byTask
	gradings.byTask = map[string]func() trial{}
	faults := make([]error, len(list))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, e := range list {
		key, _ := json.Marshal(e.Exercise) // it holds only strings
		try := earlier[string(key)]
		if task := e.Exercise; try == nil {
			try = sync.OnceValue(func() trial { return trial{host.Grade(task, task.Solution), host.Grade(task, task.Starter)} })
		}
		gradings.byTask[string(key)] = try
		slots <- struct{}{}
		running.Go(func() {
			faults[i] = e.judge(try())
			<-slots
		})
	}
	running.Wait()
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
