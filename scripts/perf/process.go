package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/engine"
)

// z3Answers is what Z3 says to a twin: the tight bound holds, and the next doesn't.
const z3Answers = "unsat\nsat\n"

// A sample is what one process cost, from its start to its exit.
type sample struct {
	time   time.Duration
	memory int64 // at its peak, in bytes; 0 where that can't be read
}

// A trial does some work once, and fails if its answer is wrong.
type trial func() (sample, error)

func medians(rounds int, trials ...trial) ([]sample, error) {
	return ranked(rounds/2, rounds, trials...)
}

// ranked gives each trial's cost of that rank, where 0 is its best. It runs them in turn, so that a busy moment costs them alike.
func ranked(rank, rounds int, trials ...trial) ([]sample, error) {
	times, memories := make([][]time.Duration, len(trials)), make([][]int64, len(trials))
	for range rounds {
		for i, t := range trials {
			s, err := t()
			if err != nil {
				return nil, err
			}
			times[i], memories[i] = append(times[i], s.time), append(memories[i], s.memory)
		}
	}
	result := make([]sample, len(trials))
	for i := range result {
		slices.Sort(times[i])
		slices.Sort(memories[i])
		result[i] = sample{times[i][rank], memories[i][rank]}
	}
	return result, nil
}

// process is a trial of a command, with env added to its environment. Status 1 is left
// for check to judge, since verify gives it for a counterexample.
func process(env []string, check func(output string) error, name string, args ...string) trial {
	return func() (sample, error) {
		cmd := exec.Command(name, args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
		start := time.Now()
		output, err := cmd.Output()
		took := time.Since(start)
		if exit := (*exec.ExitError)(nil); err == nil || errors.As(err, &exit) && exit.ExitCode() == 1 {
			err = check(string(output))
		}
		if err != nil {
			return sample{}, fmt.Errorf("%s %s: %w", name, args[0], err)
		}
		return sample{took, peakMemory(cmd.ProcessState)}, nil
	}
}

func prints(want string) func(string) error {
	return func(output string) error {
		if output != want {
			return fmt.Errorf("printed %.200q, not %.200q", output, want)
		}
		return nil
	}
}

// reports checks a JSON report: it has count contracts, those named needle… are refuted, and the rest are proved.
func reports(count int) func(string) error {
	return func(output string) error {
		var report engine.Report
		if err := json.Unmarshal([]byte(output), &report); err != nil {
			return err
		}
		return checkVerdicts(report.Files, count)
	}
}

func checkVerdicts(files []engine.File, count int) error {
	seen := 0
	for _, file := range files {
		for _, f := range file.Functions {
			want := engine.Proved
			if strings.HasPrefix(f.Name, "needle") {
				want = engine.Refuted
			}
			if f.Status == want {
				seen++
			} else if f.Status != engine.Uncontracted {
				return fmt.Errorf("%s in %s is %s, not %s", f.Name, file.Path, f.Status, want)
			}
		}
	}
	if seen != count {
		return fmt.Errorf("%d verdicts, not %d", seen, count)
	}
	return nil
}

func askZ3(script string) (string, error) {
	cmd := exec.Command("z3", "-in")
	cmd.Stdin = strings.NewReader(script)
	output, err := cmd.Output()
	return string(output), err
}
