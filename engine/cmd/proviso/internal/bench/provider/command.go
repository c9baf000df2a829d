package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// promptFile is the file in the scratch folder that holds the prompt.
const promptFile = "TASK.md"

// A Command runs a shell command for each assignment, in a scratch folder.
type Command struct {
	Line    string
	Limit   time.Duration // for one assignment
	Proviso string        // the executable that the agent finds on its PATH
	Store   Store

	kept []Key
}

type keptAnswer struct {
	Source  []byte `json:"source"` // not always UTF-8
	Failure string `json:"failure"`
	Checks  int    `json:"checks"`
}

// Solve implements Provider.
func (c *Command) Solve(ctx context.Context, a Assignment) (Answer, error) {
	a.Prompt += instructions(a)
	key := KeyOf("command", withFullPath(c.Line), c.Limit.String(), a.ID, string(a.Condition), a.Prompt)
	c.kept = append(c.kept, key)
	var earlier keptAnswer
	if json.Unmarshal(c.Store.Get(key), &earlier) == nil {
		return Answer{Source: string(earlier.Source), Failure: earlier.Failure, Checks: earlier.Checks, Resumed: true}, nil
	}
	answer, err := c.attempt(ctx, a)
	if err != nil {
		return Answer{}, err
	}
	data, err := json.Marshal(keptAnswer{[]byte(answer.Source), answer.Failure, answer.Checks})
	if err != nil {
		return Answer{}, err
	}
	return answer, c.Store.Put(key, data)
}

// withFullPath spells in full a program named from the current folder, such as
// ./agent.sh, which the shell wouldn't find from the scratch folder.
func withFullPath(line string) string {
	program, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	if filepath.IsAbs(program) || filepath.Base(program) == program {
		return line
	}
	full, err := filepath.Abs(program)
	if _, missing := os.Stat(full); err != nil || missing != nil {
		return line
	}
	return quote(full) + " " + rest
}

func instructions(a Assignment) string {
	text := fmt.Sprintf("\nWrite the program to `%[1]s` in the current folder. `proviso run %[1]s` runs it.\n", a.FileName())
	if a.Condition == ToolAware {
		text += fmt.Sprintf("Verify its contracts with `proviso ai-check %s`, and fix what that finds.\n", a.FileName())
	}
	return text
}

// Forget drops the answers of a run that is complete. The same command line
// may stand for another agent next time.
func (c *Command) Forget() error {
	var err error
	for _, key := range c.kept {
		err = errors.Join(err, c.Store.Drop(key))
	}
	return err
}

func (c *Command) attempt(ctx context.Context, a Assignment) (Answer, error) {
	root, err := os.MkdirTemp("", "proviso-bench-")
	if err != nil {
		return Answer{}, fmt.Errorf("can't make a scratch folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(root) }() // litter is no reason to lose an answer
	if root, err = filepath.Abs(root); err != nil {
		return Answer{}, err
	}
	s := scratch{work: filepath.Join(root, "work"), tools: filepath.Join(root, "tools")}
	if err := s.fill(a, c.Proviso); err != nil {
		return Answer{}, fmt.Errorf("can't fill the scratch folder: %w", err)
	}

	limited, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	stdout, stderr := &tail{most: source.MaxBytes}, &tail{most: 300}
	process := shell(limited, withFullPath(c.Line))
	process.Dir, process.Stdin, process.Stdout, process.Stderr = s.work, strings.NewReader(a.Prompt), stdout, stderr
	process.Env = append(process.Environ(), s.environment(a)...)
	timedOut, err := runToEnd(limited, process)
	switch {
	case timedOut && ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case err != nil:
		return Answer{}, fmt.Errorf("can't start the command: %w", err)
	}

	answer, written := readSolution(filepath.Join(s.work, a.FileName()))
	switch {
	case timedOut:
		answer = Answer{Failure: fmt.Sprintf("the command was stopped at its time limit of %s", c.Limit)}
	case written:
	case !process.ProcessState.Success():
		answer.Failure = strings.TrimSuffix(fmt.Sprintf("the command failed (%s): %s", process.ProcessState, stderr.trimmed()), ": ")
	case stdout.trimmed() == "":
		answer.Failure = "the command wrote no " + a.FileName() + ", and printed nothing"
	default:
		answer.Source = a.Program(string(stdout.text))
	}
	answer.Checks = countChecks(s.log())
	return answer, nil
}

// runToEnd runs a process, and leaves none of its children running.
func runToEnd(ctx context.Context, process *exec.Cmd) (cutShort bool, err error) {
	process.Cancel = func() error {
		cutShort = true
		return killTree(process.Process)
	}
	process.WaitDelay = time.Second // a child left running may hold the pipes open
	if err := process.Start(); ctx.Err() != nil && err != nil {
		return true, nil
	} else if err != nil {
		return false, err
	}
	_ = process.Wait() // ProcessState tells how it ended
	killLeftovers(process.Process)
	return cutShort, nil
}

// A scratch is the two folders of one attempt: the agent's own, and one for its PATH.
type scratch struct{ work, tools string }

func (s scratch) log() string { return filepath.Join(s.tools, "checks") }

func (s scratch) fill(a Assignment, proviso string) error {
	err := errors.Join(
		os.Mkdir(s.work, 0o700), os.Mkdir(s.tools, 0o700),
		os.WriteFile(filepath.Join(s.work, promptFile), []byte(a.Prompt), 0o600),
		writeLauncher(filepath.Join(s.tools, "proviso"), proviso, ""),
	)
	if a.Condition == ToolAware {
		err = errors.Join(err, writeLauncher(filepath.Join(s.tools, "ai-check"), proviso, "ai-check"))
	}
	return err
}

func (s scratch) environment(a Assignment) []string {
	start, _ := os.Getwd() // empty if the folder is gone, and then of no use
	return []string{
		"PROVISO_START=" + start,
		"PATH=" + s.tools + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PROVISO_TASK=" + a.ID,
		"PROVISO_PROMPT=" + filepath.Join(s.work, promptFile),
		"PROVISO_SOLUTION=" + filepath.Join(s.work, a.FileName()),
		conditionVariable + "=" + string(a.Condition),
		logVariable + "=" + s.log(),
	}
}

// A tail keeps the end of what is written to it.
type tail struct {
	most int
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-t.most):]
	return len(p), nil
}

func (t *tail) trimmed() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.text), "")) }
