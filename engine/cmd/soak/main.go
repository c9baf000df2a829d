// Command soak holds proviso's verdicts on random programs against running them. It prints each bug that it
// finds, shrunk, and then its counts. The exit status is 1 if it found any. See chapters/reference/trust.md.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/proviso-verify/proviso/engine/internal/tools/soak"
)

// A state is how far a soak has got.
type state struct {
	Next uint64
	soak.Tally
}

type settings struct {
	programs      int
	seed          uint64
	feature, file string
	show, first   bool
}

func main() {
	var s settings
	flag.IntVar(&s.programs, "programs", 10_000, "stop when this many have been checked, counting those in the state file")
	flag.Uint64Var(&s.seed, "seed", 0, "the first seed, unless the state file has a later one")
	flag.StringVar(&s.file, "state", "", "a `file` that keeps the next seed and the counts, to resume from")
	flag.StringVar(&s.feature, "feature", "", "allow every program this one of: "+strings.Join(soak.Features(), ", "))
	flag.BoolVar(&s.show, "show", false, "print every program")
	flag.BoolVar(&s.first, "first", false, "stop at the first finding, and don't shrink it")
	flag.Parse()
	if flag.NArg() > 0 || s.feature != "" && !slices.Contains(soak.Features(), s.feature) {
		flag.Usage()
		os.Exit(2)
	}
	// Little outlives a program, so collect seldom.
	debug.SetGCPercent(600)
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupted, stop) // so that a second signal ends it at once
	found, err := run(interrupted, s, os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(2)
	}
	if found {
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings, out io.Writer) (found bool, err error) {
	const perCore = 100 // seeds between saves
	at, err := load(s.file)
	at.Next = max(at.Next, s.seed)
	for err == nil && ctx.Err() == nil && at.All.Programs < s.programs && (!found || !s.first) {
		for _, o := range soak.TryAll(at.Next, min(perCore*runtime.GOMAXPROCS(0), s.programs-at.All.Programs), s.feature) {
			at.Next++
			at.Add(o)
			if o.Finding != nil && !s.first {
				o.Shrink()
			}
			if found = found || o.Finding != nil; o.Finding != nil || s.show {
				_, _ = fmt.Fprintln(out, &o)
			}
		}
		err = save(s.file, at)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "%sthe next seed is %d\n", &at.Tally, at.Next)
	}
	return found, err
}

func load(file string) (at state, err error) {
	text, err := os.ReadFile(file)
	if file == "" || errors.Is(err, fs.ErrNotExist) {
		return at, nil
	}
	if err == nil {
		if err = json.Unmarshal(text, &at); err != nil {
			err = fmt.Errorf("%s is no state file: %w", file, err)
		}
	}
	return at, err
}

// save replaces the file in one step, so that being killed loses no more than the latest seeds.
func save(file string, at state) error {
	if file == "" {
		return nil
	}
	text, err := json.Marshal(at)
	if err == nil {
		err = os.WriteFile(file+".new", text, 0o600)
	}
	if err == nil {
		err = os.Rename(file+".new", file)
	}
	return err
}
