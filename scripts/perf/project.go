package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/engine"
)

// A project is a folder of AILANG modules. Module i imports the four from 4i+1 on, so the
// first rests on them all, and the last imports nothing.
type project struct {
	folder string
	paths  []string
}

// Each module has this many contracts. One is false.
const moduleContracts = 5

// module is the text of one of n modules. Each edit gives another, with the same verdicts.
func module(i, n, edit int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "module m%d\n", i)
	sum := fmt.Sprintf("x %% %d", 7+edit)
	for child := 4*i + 1; child < min(4*i+5, n); child++ {
		fmt.Fprintf(&text, "import m%d (total%[1]d)\n", child)
		sum += fmt.Sprintf(" + total%d(x)", child)
	}
	function := func(name string, most int, body string) {
		fmt.Fprintf(&text, "\nexport func %s%d(x: int) -> int\nrequires { x >= 0, x <= 1000 }\nensures { result >= 0, result <= %d }\n= %s\n", name, i, most, body)
	}
	function("gather", 5000, sum)
	function("scale", 1000, fmt.Sprintf("(x * %d) / 100", 50+i%40))
	function("clamp", 1000, fmt.Sprintf("if x > %d then %[1]d else scale%d(x)", 100+i, i))
	function("total", 1000, fmt.Sprintf("clamp%d(gather%[1]d(x) / 5)", i))
	function("needle", 999, fmt.Sprintf("if x == %d then 1000 else x / 2", i))
	return text.String()
}

func (s *suite) project(n int) (project, error) {
	folder, err := filepath.Abs(filepath.Join(s.out, fmt.Sprint("project_", n)))
	p := project{folder: folder}
	err = errors.Join(err, os.MkdirAll(folder, 0o755))
	for i := 0; i < n && err == nil; i++ {
		p.paths = append(p.paths, fmt.Sprintf("m%d.ail", i))
		err = p.save(i, module(i, n, 0))
	}
	return p, err
}

func (p project) save(i int, text string) error {
	return os.WriteFile(filepath.Join(p.folder, p.paths[i]), []byte(text), 0o644)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func within(measure string, took, limit time.Duration) row {
	return row{measure, milliseconds(took), "limit: " + milliseconds(limit), ratio(took, limit), 1, false}
}

func (s *suite) projects() ([]row, error) {
	large, largeErr := s.project(500)
	small, smallErr := s.project(50)
	if err := errors.Join(largeErr, smallErr); err != nil {
		return nil, err
	}
	// A child's peak memory starts from its parent's, and the large project makes this process large.
	served, err := s.languageServer(small)
	if err != nil {
		return nil, err
	}
	whole := func(p project) trial {
		return process(oneCore, reports(moduleContracts*len(p.paths)), s.proviso, "verify", "--json", p.folder)
	}
	m, err := medians(s.rounds, whole(large), whole(small))
	if err != nil {
		return nil, err
	}
	rows := []row{{"a project of 500 files", seconds(m[0].time), "50: " + seconds(m[1].time), ratio(m[0].time, m[1].time), 12, false}}
	edited, err := s.editLeaves(large)
	return slices.Concat(rows, edited, served), err
}

// editLeaves times a Session's report on a whole project after an edit to each kind of leaf.
func (s *suite) editLeaves(p project) (rows []row, err error) {
	n := len(p.paths)
	// A module past the project's end imports one of its own, and nothing imports it.
	p.paths = append(slices.Clone(p.paths), "client.ail")
	client := func(edit int) string {
		return fmt.Sprintf("module client\nimport m%d (total%[1]d)\nfunc use(x: int) -> int requires { x >= 0, x <= 9 } ensures { result >= 0 } = total%[1]d(x) + %d\n", n/10, edit)
	}
	defer func() { err = errors.Join(err, os.Remove(filepath.Join(p.folder, p.paths[n]))) }()
	var session engine.Session
	edit := func(i int, text string) (time.Duration, error) {
		if err := p.save(i, text); err != nil {
			return 0, err
		}
		start := time.Now()
		files, _ := session.VerifyFiles(os.DirFS(p.folder), p.paths, engine.Options{})
		return time.Since(start), checkVerdicts(files, moduleContracts*n+1)
	}
	if _, err := edit(n, client(0)); err != nil {
		return nil, err
	}
	for _, leaf := range []struct {
		measure string
		index   int
		text    func(edit int) string
	}{
		{"an edit to a file that none imports", n, client},
		{"an edit to a file that imports none", n - 1, func(edit int) string { return module(n-1, n, edit) }},
	} {
		times := make([]time.Duration, 4*s.rounds)
		for i := range times {
			if times[i], err = edit(leaf.index, leaf.text(i+1)); err != nil {
				return nil, err
			}
		}
		rows = append(rows, within(leaf.measure, median(times), 100*time.Millisecond))
	}
	return rows, nil
}
