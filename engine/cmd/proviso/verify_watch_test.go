//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/proviso-verify/proviso/engine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWatch(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(at(name)), 0o755))
		must(t, os.WriteFile(at(name), []byte(text), 0o644))
	}
	const claim = "fn f(x: int) -> int ensures result == x { return %s }\n"
	write("src/a.ig", fmt.Sprintf(claim, "x"))

	// The deadline only keeps a missed change from hanging the test.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "proviso", "verify", "--watch", "--json", "src")
	command.Dir = folder
	output, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	rounds := bufio.NewScanner(output)
	await := func(want string) {
		t.Helper()
		got := ""
		for got != want && rounds.Scan() {
			var round engine.Report
			must(t, json.Unmarshal(rounds.Bytes(), &round))
			var verdicts []string
			for _, file := range round.Files {
				for _, f := range file.Functions {
					verdicts = append(verdicts, filepath.Base(file.Path)+" "+string(f.Status))
				}
			}
			got = strings.Join(verdicts, ", ")
		}
		if got != want {
			t.Fatalf("the last round had %q, want %q", got, want)
		}
	}
	await("a.ig proved")

	for _, step := range [][2]string{{"0", "refuted"}, {"x", "proved"}} {
		write("src/.a.ig.tmp", fmt.Sprintf(claim, step[0]))
		must(t, os.Rename(at("src/.a.ig.tmp"), at("src/a.ig")))
		await("a.ig " + step[1])
	}
	write("src/new/deep/b.ig", fmt.Sprintf(claim, "0"))
	await("a.ig proved, b.ig refuted")
	must(t, os.RemoveAll(at("src")))
	await("")

	// An import from outside the folder, which is not there at first.
	write("src/a.ig", "import \"../lib/same\" as lib\n"+fmt.Sprintf(claim, "lib.same(x)"))
	await("a.ig unknown")
	write("lib/same.ig", "fn same(x: int) -> int { return x }\n")
	await("a.ig proved")
	write("lib/same.ig", "fn same(x: int) -> int { return 0 }\n")
	await("a.ig refuted")

	must(t, command.Process.Signal(os.Interrupt))
	for rounds.Scan() {
	}
	must(t, command.Wait())
}
