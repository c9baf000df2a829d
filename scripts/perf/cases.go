package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/proviso-verify/proviso/engine"
)

// A file is given up after this long for each of its expectations.
const patience = 10 * time.Second

// An expectation is a comment such as `expect f: refuted f(0)`.
type expectation struct{ name, label, detail string }

var expectComment = regexp.MustCompile(`(?m)^\s*(?:--|//)\s*expect ([\w.]+): (\w+)[ \t]*(.*?)\s*$`)

func expectations(text string) (all []expectation) {
	for _, m := range expectComment.FindAllStringSubmatch(text, -1) {
		all = append(all, expectation{m[1], m[2], m[3]})
	}
	return all
}

// An outcome is how a report stands to an expectation.
type outcome string

const (
	met    outcome = "met"
	missed outcome = "missed"
	wrong  outcome = "WRONG VERDICT" // a false claim proved, or a true one refuted
)

// outcomes says what each status means for each label. One that isn't here is a miss.
var outcomes = map[string]map[engine.Status]outcome{
	"proved":   {engine.Proved: met, engine.Refuted: wrong},
	"safe":     {engine.Proved: met, engine.Refuted: wrong},
	"holds":    {engine.Proved: met, engine.Tested: met, engine.Refuted: wrong},
	"refuted":  {engine.Refuted: met, engine.Proved: wrong},
	"unproved": {engine.Refuted: met, engine.Tested: met, engine.Unknown: met, engine.Proved: wrong},
	"vacuous":  {engine.Vacuous: met},
}

func metIf(ok bool) outcome {
	if ok {
		return met
	}
	return missed
}

// judge holds a file's report to e, and says what it found there.
func (e expectation) judge(file engine.File) (result outcome, found string) {
	for _, d := range file.Diagnostics {
		if d.Severity == "error" {
			return metIf(e.name == "error" && e.label == strconv.Itoa(d.Line)), fmt.Sprint("an error on line ", d.Line)
		}
	}
	i := slices.IndexFunc(file.Functions, func(f engine.Function) bool { return f.Name == e.name })
	if i < 0 {
		return missed, "no verdict"
	}
	f := file.Functions[i]
	switch {
	case e.label == "warns":
		return metIf(slices.ContainsFunc(f.Warnings, func(w engine.Warning) bool { return w.Kind == e.detail })), "no such warning"
	case e.label == "refuted" && f.Status == engine.Refuted:
		return metIf(slices.ContainsFunc(f.Obligations, func(o engine.Obligation) bool {
			return o.Counterexample != nil && (e.detail == "" || o.Counterexample.Call == e.detail)
		})), "no such counterexample"
	case e.label == "safe":
		f.Status = apartFromTermination(f)
	}
	if result, ok := outcomes[e.label][f.Status]; ok {
		return result, string(f.Status)
	}
	return missed, string(f.Status)
}

// apartFromTermination is the status that f would have if it weren't asked to end.
func apartFromTermination(f engine.Function) engine.Status {
	excused, rest := false, map[engine.Status]bool{}
	for _, o := range f.Obligations {
		if o.Kind != "termination" {
			rest[o.Status] = true
		} else if o.Status != engine.Proved {
			excused = true
		}
	}
	if !excused || f.Status == engine.Vacuous {
		return f.Status
	}
	for _, status := range []engine.Status{engine.Refuted, engine.Unknown, engine.Tested} {
		if rest[status] {
			return status
		}
	}
	return engine.Proved
}

func caseFiles(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		for _, d := range dialects {
			if err == nil && !entry.IsDir() && filepath.Ext(path) == d.extension {
				paths = append(paths, path)
			}
		}
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("there are no programs in %s", folder)
	}
	return paths, err
}

// verifyCase times one file. A run that crashes or passes the limit has an empty report, which meets nothing.
func (s *suite) verifyCase(path string, limit time.Duration) (engine.File, time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.proviso, "verify", "--json", path)
	cmd.Env, cmd.Stderr = append(os.Environ(), oneCore...), os.Stderr
	start := time.Now()
	output, err := cmd.Output()
	took := time.Since(start)
	if cmd.ProcessState == nil {
		return engine.File{}, 0, err
	}
	var report engine.Report
	if json.Unmarshal(output, &report) == nil && len(report.Files) > 0 {
		return report.Files[0], took, nil
	}
	return engine.File{}, took, nil
}

// cases verifies each file under a folder once, and prints the score. A file is solved if it meets all its expectations.
func (s *suite) cases(folder string) ([]row, error) {
	paths, err := caseFiles(folder)
	if err != nil {
		return nil, err
	}
	var times, solved []time.Duration
	total, score := 0, map[outcome]int{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		wanted := expectations(string(text))
		file, took, err := s.verifyCase(path, patience*time.Duration(max(1, len(wanted))))
		if err != nil {
			return nil, err
		}
		before := score[met]
		for _, e := range wanted {
			result, found := e.judge(file)
			score[result]++
			if result != met {
				fmt.Printf("%s: %s: %s: want %s, got %s\n", path, e.name, result, e.label, found)
			}
		}
		total, times = total+len(wanted), append(times, took)
		if len(wanted) > 0 && score[met]-before == len(wanted) {
			solved = append(solved, took)
		}
	}
	fmt.Printf("%s: %d of %d expectations met, %d wrong verdicts; %d of %d files solved", folder, score[met], total, score[wrong], len(solved), len(paths))
	if len(solved) > 0 {
		fmt.Print(", in a median of ", milliseconds(median(solved)))
	}
	fmt.Print("\n\n")
	if score[wrong] > 0 {
		err = errors.New("there are wrong verdicts in " + folder)
	}
	worst := slices.Index(times, slices.Max(times))
	slowest := within("the slowest, "+filepath.Base(paths[worst]), times[worst], 2*time.Second)
	return []row{within(fmt.Sprintf("median of %d cases, one core", len(paths)), median(times), 100*time.Millisecond), slowest}, err
}
