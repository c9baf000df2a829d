package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/proviso-verify/proviso/engine"
)

// A shape is a kind of program, whose cost is taken at one size and at a tenth of it.
type shape struct {
	measure, file string // each with a %d for the size
	size          int
	text          func(n int) string
	command       string
	check         func(n int) func(output string) error
	target        float64
	memory        bool // whether peak memory counts, in place of time
}

var shapes = []shape{
	{"a record of %d fields, peak memory", "record_%d.ail", 1000, setters, "verify", reports, 15, true},
	{"a chain of %d functions", "calls_%d.ig", 800, calls, "verify", reports, 15, false},
	{"a chain of %d functions whose ensures say little", "weak_%d.ail", 800, weakCalls, "verify", reports, 15, false},
	{"a chain of %d functions that wrap", "wrapping_%d.calr", 800, wrappingCalls, "verify", reports, 15, false},
	{"a ring of %d functions", "ring_%d.ail", 200, ring, "verify", reports, 15, false},
	{"%d ifs, each with an assert", "ifs_%d.ig", 400, ifs, "verify", oneProof, 15, false},
	{"%d ifs on one variable, each with an assert", "walk_%d.ig", 400, walk, "verify", oneProof, 15, false},
	{"%d loops in a row, with a sum that could wrap", "sums_%d.calr", 300, wrappingLoops, "verify", oneProof, 15, false},
	{"%d loops in a row", "loops_%d.ig", 300, loops, "verify", oneProof, 15, false},
	{"a loop with %d variables that no claim depends on", "bystanders_%d.ig", 300, bystanders, "verify", oneProof, 15, false},
	{"a recursion over %d constructors", "syntax_%d.ail", 100, syntaxTree, "verify", oneProof, 15, false},
	{"%d false ensures", "false_%d.ig", 100, falseEnsures, "verify", counterexamples, 25, false},
	{"a match on a pair of %d variants", "pairs_%d.ail", 500, pairs, "verify", oneProof, 100, false},
	{"strength on %d arms", "arms_%d.ail", 100, arms, "strength", survivors, 15, false},
}

// growth takes the best of three runs, since the small programs are quick enough for noise to flatter a ratio.
func (s *suite) growth() (rows []row, err error) {
	for _, sh := range shapes {
		m, failure := s.largeAndSmall(sh)
		measure, small := fmt.Sprintf(sh.measure, sh.size), fmt.Sprint(sh.size/10, ": ")
		switch {
		case failure != nil:
			err = errors.Join(err, fmt.Errorf("%s: %w", measure, failure))
		case !sh.memory:
			rows = append(rows, row{measure, milliseconds(m[0].time), small + milliseconds(m[1].time), ratio(m[0].time, m[1].time), sh.target, false})
		case m[1].memory > 0:
			rows = append(rows, row{measure, megabytes(m[0]), small + megabytes(m[1]), ratio(m[0].memory, m[1].memory), sh.target, false})
		}
	}
	return rows, err
}

func (s *suite) largeAndSmall(sh shape) ([]sample, error) {
	var trials []trial
	for _, n := range []int{sh.size, sh.size / 10} {
		path, err := s.write(fmt.Sprintf(sh.file, n), sh.text(n))
		if err != nil {
			return nil, err
		}
		trials = append(trials, process(oneCore, sh.check(n), s.proviso, sh.command, "--json", path))
	}
	return ranked(0, min(3, s.rounds), trials...)
}

// numbered repeats a format n times, with %[1]d as the count from 0 and %[2]d as the next number.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func setters(n int) string {
	return "type R = { " + strings.TrimSuffix(numbered(n, "a%[1]d: int, "), ", ") + " }\n" +
		numbered(n, "export func set%[1]d(r: R, v: int) -> R ensures { result.a%[1]d == v } = { r | a%[1]d: v }\n")
}

func calls(n int) string {
	const head = "(x: int) -> int\n    requires 0 <= x && x <= 1000\n    ensures result == x"
	return "fn g0" + head + "\n{\n    return x\n}\n" +
		numbered(n-1, "fn g%[2]d"+head+" + %[2]d\n{\n    return g%[1]d(x) + 1\n}\n")
}

func weakCalls(n int) string {
	const head = "(x: int) -> int requires { x >= 0 } ensures { result >= x } = "
	return "func g0" + head + "x\n" + numbered(n-1, "func g%[2]d"+head+"g%[1]d(x) + 1\n")
}

func wrappingCalls(n int) string {
	const head = "} (i32:x) -> i32\n  §Q (&& (>= x 0) (<= x 1000))\n  §S (>= result x)\n  §R "
	return "§F{g0" + head + "x\n" + numbered(n-1, "§F{g%[2]d"+head+"(+ §C{g%[1]d} §A x §/C 1)\n")
}

func ring(n int) string {
	const head = "(x: int) -> int requires { x >= 0 } ensures { result >= 0 } = if x == 0 then 0 else "
	return fmt.Sprintf("func g0"+head+"g%d(x - 1)\n", n-1) + numbered(n-1, "func g%[2]d"+head+"g%[1]d(x - 1)\n")
}

func walk(n int) string {
	return "fn g0(x: int) -> int\n    requires 0 <= x && x <= 100000\n    ensures result >= 0\n{\n    var t = x\n" +
		numbered(n, "    if t > %[1]d { t -= 1 } else { t += 2 }\n    assert(t >= 0)\n") + "    return t\n}\n"
}

func wrappingLoops(n int) string {
	return "§F{g0} (i32:n) -> i32\n  §Q (&& (>= n 0) (<= n 1000))\n  §S (>= result 0)\n  §B{~t:i32} 0\n  §B{~i:i32} 0\n" +
		strings.Repeat("  §ASSIGN i 0\n  §WH (< i n)\n    §ASSIGN t (+ t 1)\n    §ASSIGN i (+ i 1)\n", n) + "  §R t\n"
}

// pairs has a case for each variant, which must pass over the arms before its own. So it may be quadratic, but must be proved.
func pairs(n int) string {
	return "type E = " + strings.TrimSuffix(numbered(n, "V%[1]d | "), " | ") +
		"\nfunc g0(a: E, b: E) -> bool ensures { result == (a == b) } = match (a, b) {\n" + numbered(n, "  (V%[1]d, V%[1]d) => true,\n") + "  _ => false\n}\n"
}

func ifs(n int) string {
	return fmt.Sprintf("fn g0(xs: [int], x: int) -> int\n    requires xs.len() > %d && x >= 0 && x < 1000\n    ensures result >= x\n{\n    var t = x\n", n) +
		numbered(n, "    if xs[%[1]d] > t && xs[%[1]d] < 100000 { t = xs[%[1]d] }\n    assert(t >= x)\n") + "    return t\n}\n"
}

func loops(n int) string {
	return fmt.Sprintf("fn g0(n: int) -> int\n    requires 0 <= n && n <= 1000\n    ensures result == %d * n\n{\n    var t = 0\n", n) +
		strings.Repeat("    for i in 0..n { t += 1 }\n", n) + "    return t\n}\n"
}

func bystanders(n int) string {
	return "fn g0(n: int) -> int\n    requires 0 <= n && n <= 1000\n    ensures result == 2 * n\n{\n" + numbered(n, "    var v%[1]d = 0\n") +
		"    var t = 0\n    for i in 0..n {\n" + numbered(n, "        v%[1]d = v%[1]d / 2 + i\n") + "        t += 2\n    }\n    return t\n}\n"
}

func syntaxTree(n int) string {
	return "type E = " + numbered(n, "N%[1]d(E, E) | ") + "Leaf\nfunc g0(e: E) -> int ensures { result >= 1 } = match e {\n" +
		numbered(n, "  N%[1]d(a, b) => g0(a) + g0(b) + 1,\n") + "  Leaf => 1\n}\n"
}

func falseEnsures(n int) string {
	return "struct S {\n" + numbered(n, "    a%[1]d: int\n") + "}\nfn needle(s: S) -> S\n" +
		numbered(n, "    ensures result.a%[1]d != %[2]d\n") + "{\n    return s\n}\n"
}

func arms(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "  %d => %d,\n", i, 3*i+1)
	}
	return "export func table(x: int) -> int ensures { result >= 0 } = match x {\n" + text.String() + "  _ => 0\n}\n"
}

func oneProof(int) func(string) error { return reports(1) }

// counterexamples checks that a report refutes n obligations.
func counterexamples(n int) func(string) error {
	return func(output string) error {
		var report engine.Report
		if err := json.Unmarshal([]byte(output), &report); err != nil {
			return err
		}
		seen := 0
		for _, file := range report.Files {
			for _, f := range file.Functions {
				for _, o := range f.Obligations {
					if o.Status == engine.Refuted && o.Counterexample != nil {
						seen++
					}
				}
			}
		}
		if seen != n {
			return fmt.Errorf("%d counterexamples, not %d", seen, n)
		}
		return nil
	}
}

// survivors checks strength's report on n arms: it is finished, and a change to each arm has survived.
func survivors(n int) func(string) error {
	return func(output string) error {
		var report struct {
			Files []struct {
				Total, Done int
				Functions   []struct{ Survivors []struct{ Line int } }
			}
		}
		if err := json.Unmarshal([]byte(output), &report); err != nil {
			return err
		}
		if len(report.Files) != 1 || len(report.Files[0].Functions) != 1 || report.Files[0].Done != report.Files[0].Total {
			return errors.New("the report is unfinished")
		}
		survived := map[int]bool{}
		for _, s := range report.Files[0].Functions[0].Survivors {
			survived[s.Line] = true
		}
		for line := 2; line < n+2; line++ {
			if !survived[line] {
				return fmt.Errorf("no change to line %d survived", line)
			}
		}
		return nil
	}
}
