package provider

import (
	"errors"
	"os"
)

// An agent's environment holds these, so that proviso knows that it is being
// run from inside a task, by whatever path it is called.
const (
	conditionVariable = "PROVISO_CONDITION"
	logVariable       = "PROVISO_CHECK_LOG"
)

// InsideTask reports whether this process was started by an agent that Command is running.
func InsideTask() bool { return os.Getenv(logVariable) != "" }

// NoteCheck counts a use of the verifier from inside a task, or says why there may be none.
func NoteCheck() error {
	if Condition(os.Getenv(conditionVariable)) != ToolAware {
		return errors.New("the verifier is not available in the baseline condition")
	}
	log, err := os.OpenFile(os.Getenv(logVariable), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = log.WriteString("\n")
	return errors.Join(err, log.Close())
}

// countChecks reads a log, which has a byte for each check.
func countChecks(log string) int {
	info, err := os.Stat(log)
	if err != nil {
		return 0
	}
	return int(info.Size())
}
