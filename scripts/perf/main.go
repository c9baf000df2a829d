// Perf measures the command line beside its peers, Z3 and compiled Go, and checks every answer.
// It leaves its programs in a folder, for the browser's benchmarks to use too.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
)

// A suite is what the measures share.
type suite struct {
	proviso  string
	out      string
	programs []string // paths, each with a twin that ends in .smt2
	rounds   int
}

// A measure gives the rows that it could take, even with an error.
type measure func() ([]row, error)

// A row is one comparison. Its ratio is to be at least target if faster is set, and else at most.
type row struct {
	measure, ours, peer string
	ratio, target       float64
	faster              bool
}

func main() {
	s := suite{out: filepath.Join("dist", "bench")}
	flag.StringVar(&s.proviso, "proviso", "bin/proviso", "the command to measure")
	flag.IntVar(&s.rounds, "rounds", 5, "how many times to take each measure; the median counts (for growth, the best of at most 3)")
	projects := flag.Bool("projects", false, "measure only projects and the language server")
	growth := flag.Bool("growth", false, "measure only how cost grows with a program's size")
	folder := flag.String("cases", "", "only score and time the programs under this folder, once each, by their expect comments")
	count := flag.Int("count", 90, "how many programs to generate")
	seed := flag.Uint64("seed", 1, "of the generated programs")
	given := flag.String("programs", "", "a folder of programs with SMT-LIB twins, to use in place of generated ones")
	flag.Parse()
	cases := func() ([]row, error) { return s.cases(cmp.Or(*folder, filepath.Join("engine", "testdata", "course"))) }
	generated := func() ([]row, error) {
		if err := s.prepare(*given, *count, *seed); err != nil {
			return nil, err
		}
		return s.generated()
	}
	var measures []measure
	if *growth {
		measures = append(measures, s.growth)
	}
	if *projects {
		measures = append(measures, s.projects)
	}
	if *folder != "" {
		measures = append(measures, cases)
	}
	if measures == nil {
		if _, err := exec.LookPath("z3"); err != nil {
			fail(errors.New("the peer, z3, is not on PATH: install your system's package of it"))
		}
		// A child's peak memory starts from its parent's, so that is measured while this process is small.
		measures = []measure{s.scaling, s.growth, s.projects, cases, generated, s.smallFile, s.machine}
	}
	if s.rounds < 1 || *count < 1 {
		fail(errors.New("-rounds and -count must be positive"))
	}
	if err := s.run(measures); err != nil {
		fail(err)
	}
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "perf:", err)
	os.Exit(1)
}

// run prints the table. A measure that fails doesn't cost the others their rows.
func (s *suite) run(measures []measure) error {
	if err := os.MkdirAll(s.out, 0o755); err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "measure\tproviso\tpeer\tratio\ttarget")
	var failures error
	for _, take := range measures {
		rows, err := take()
		failures = errors.Join(failures, err)
		for _, r := range rows {
			_, _ = fmt.Fprintln(table, r)
		}
	}
	return errors.Join(failures, table.Flush())
}

// prepare fills the folder of programs, with those given or with new ones.
func (s *suite) prepare(given string, count int, seed uint64) error {
	folder := filepath.Join(s.out, "programs")
	if given != "" && isInside(given, folder) {
		return errors.New("-programs can't be in " + folder + ", which this command empties")
	}
	err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755))
	switch {
	case err != nil:
	case given != "":
		err = os.CopyFS(folder, os.DirFS(given))
	default:
		err = generate(folder, count, rand.New(rand.NewPCG(seed, 0)))
	}
	for _, d := range dialects {
		paths, _ := filepath.Glob(filepath.Join(folder, "*"+d.extension))
		s.programs = append(s.programs, paths...)
	}
	if err == nil && len(s.programs) == 0 {
		return fmt.Errorf("there are no programs in %s", given)
	}
	return err
}

// isInside reports whether path is the folder or lies under it, however either is spelled.
func isInside(path, folder string) bool {
	outer, err := os.Stat(folder)
	path, _ = filepath.Abs(path) // a path that can't be resolved can't be read either
	path, _ = filepath.EvalSymlinks(path)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}

func (r row) String() string {
	ratio, target, met := "%.1f times as much", "at most %g", r.ratio <= r.target
	if r.faster {
		ratio, target, met = "%.1f times as fast", "at least %g", r.ratio >= r.target
	}
	if !met {
		target += ": MISSED"
	}
	return fmt.Sprintf("%s\t%s\t%s\t"+ratio+"\t"+target, r.measure, r.ours, r.peer, r.ratio, r.target)
}
