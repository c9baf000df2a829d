package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var oneCore = []string{"GOMAXPROCS=1"}

func milliseconds(d time.Duration) string {
	if d.Round(time.Millisecond) >= time.Second {
		return seconds(d)
	}
	return fmt.Sprintf("%.3g ms", float64(d)/float64(time.Millisecond))
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3g s", d.Seconds()) }

func megabytes(s sample) string { return fmt.Sprintf("%d MB", s.memory/1e6) }

func ratio[T time.Duration | int64](a, b T) float64 { return float64(a) / float64(b) }

func (s *suite) write(name, text string) (path string, err error) {
	path = filepath.Join(s.out, name)
	return path, os.WriteFile(path, []byte(text), 0o644)
}

// generated gives each side all the programs in one process.
func (s *suite) generated() ([]row, error) {
	var twins strings.Builder
	for _, path := range s.programs {
		twin, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".smt2")
		if err != nil {
			return nil, err
		}
		// Z3 is quicker with a scope for each program than with a reset.
		twins.WriteString("(push)\n" + string(twin) + "(pop)\n")
	}
	script, err := s.write("all.smt2", twins.String())
	if err != nil {
		return nil, err
	}
	n := len(s.programs)
	m, err := medians(s.rounds,
		process(oneCore, reports(2*n), s.proviso, append([]string{"verify", "--json"}, s.programs...)...),
		process(nil, prints(strings.Repeat(z3Answers, n)), "z3", script))
	if err != nil {
		return nil, err
	}
	ours, theirs := m[0].time/time.Duration(n), m[1].time/time.Duration(n)
	return []row{{fmt.Sprintf("each of %d programs, one core", n), milliseconds(ours), "Z3: " + milliseconds(theirs), ratio(theirs, ours), 10, true}}, nil
}

const safeSubTwin = `(declare-const a Int)(declare-const b Int)
(assert (and (>= a 0) (>= b 0)))
(assert (not (>= (ite (>= a b) (- a b) 0) 0)))
(check-sat)
`

func (s *suite) smallFile() ([]row, error) {
	const moreRounds = 20
	script, err := s.write("safe_subtract.smt2", safeSubTwin)
	if err != nil {
		return nil, err
	}
	m, err := medians(moreRounds*s.rounds,
		process(nil, reports(1), s.proviso, "verify", "--json", "examples/safe_subtract.ail"),
		process(nil, prints("unsat\n"), "z3", script))
	if err != nil {
		return nil, err
	}
	return []row{{"whole process, safe_subtract.ail", milliseconds(m[0].time), "Z3: " + milliseconds(m[1].time), ratio(m[1].time, m[0].time), 2, true}}, nil
}

const workloads = `fn fib(n: int) -> int {
    if n < 2 { return n }
    return fib(n - 1) + fib(n - 2)
}

fn churn(turns: int) -> int {
    var s = 0
    for i in 0..turns { s = (s + i * 3) % 1000003 }
    return s
}
`

func fib(n int64) int64 {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func churn(turns int64) (s int64) {
	for i := range turns {
		s = (s + i*3) % 1000003
	}
	return s
}

// machine times the whole of `run` against just the call in Go.
func (s *suite) machine() (rows []row, err error) {
	path, err := s.write("workloads.ig", workloads)
	if err != nil {
		return nil, err
	}
	for _, w := range []struct {
		name   string
		inGo   func(int64) int64
		n      int64
		target float64
	}{{"fib", fib, 34, 7}, {"churn", churn, 50_000_000, 15}} {
		call, want := fmt.Sprintf("%s(%d)", w.name, w.n), w.inGo(w.n)
		m, err := medians(s.rounds, process(nil, prints(fmt.Sprintln(want)), s.proviso, "run", "--call", call, path), func() (sample, error) {
			start := time.Now()
			if w.inGo(w.n) != want {
				return sample{}, errors.New(call + " gave two answers in Go")
			}
			return sample{time: time.Since(start)}, nil
		})
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{"run " + call, seconds(m[0].time), "Go: " + seconds(m[1].time), ratio(m[0].time, m[1].time), w.target, false})
	}
	return rows, nil
}

// chainOf is n functions, each calling the one before. Every tenth has a false contract, and no caller.
func chainOf(n int) string {
	var text strings.Builder
	callee := "x"
	for i := range n {
		name, most := fmt.Sprint("step", i), 1000
		if i%10 == 9 {
			name, most = fmt.Sprint("needle", i), 999
		}
		fmt.Fprintf(&text, "func %s(x: int) -> int\nrequires { x >= 0, x <= 1000 }\nensures { result >= 0, result <= %d }\n", name, most)
		fmt.Fprintf(&text, "= if x == %d then 1000 else (%s * %d) / 100 + x %% 7\n\n", i%1000, callee, 50+i%40)
		if most == 1000 {
			callee = name + "(x)"
		}
	}
	return text.String()
}

func (s *suite) scaling() ([]row, error) {
	var trials []trial
	for _, n := range []int{1000, 100} {
		path, err := s.write(fmt.Sprintf("chain_%d.ail", n), chainOf(n))
		if err != nil {
			return nil, err
		}
		trials = append(trials, process(oneCore, reports(n), s.proviso, "verify", "--json", path))
	}
	m, err := medians(s.rounds, trials...)
	if err != nil {
		return nil, err
	}
	rows := []row{{"1,000 functions, time", seconds(m[0].time), "100: " + seconds(m[1].time), ratio(m[0].time, m[1].time), 12, false}}
	if m[1].memory > 0 {
		rows = append(rows, row{"1,000 functions, peak memory", megabytes(m[0]), "100: " + megabytes(m[1]), ratio(m[0].memory, m[1].memory), 12, false})
	}
	return rows, nil
}
