package bundle

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/site/internal/shrink"
)

// enginePackage is the browser's entry to the engine.
const enginePackage = "./wasm/playground"

// hotPackages are the only ones of ours compiled with inlining, which makes wasm a good
// deal larger. They hold the loops in which a check spends its time.
var hotPackages = []string{
	"./engine/internal/core/value", "./engine/internal/run/vm", "./engine/internal/trusted/num", "./engine/internal/search/solver/...",
}

// goForWasm runs the go command in a module, with the browser as its target.
func goForWasm(module string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.Command("go", args...)
	command.Dir = module
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, complaints.String())
	}
	return strings.TrimSpace(string(output)), nil
}

// compileEngine gives the module as it is served.
func compileEngine(module string) ([]byte, error) {
	version, err := goForWasm(module, "env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	if !shrink.Knows(version) {
		log.Printf("the engine will be a larger download, since what %s builds can't be shrunk", version)
		return goBuild(module, []string{"-trimpath", "-ldflags=-s -w"})
	}
	wasm, err := goBuild(module, shrink.BuildFlags(hotPackages...))
	if err != nil {
		return nil, err
	}
	return shrink.Module(wasm)
}

func goBuild(module string, flags []string) (wasm []byte, err error) {
	scratch, err := os.MkdirTemp("", "proviso-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	out := filepath.Join(scratch, "engine.wasm")
	// Without a commit stamp, the module keeps its name, and its place in caches, until the engine changes.
	args := slices.Concat([]string{"build", "-o", out, "-buildvcs=false"}, flags, []string{enginePackage})
	if _, err := goForWasm(module, args...); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}
