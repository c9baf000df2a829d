package bundle

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// enginePackage is the browser's entry to the engine.
const enginePackage = "./wasm/playground"

// hotPackages are the only ones compiled with inlining: the runtime, and the machine's loop with what it calls.
// Elsewhere it makes the wasm larger, and the browser takes as much longer to compile a function as it saves in running it.
var hotPackages = []string{"runtime", "internal/...", "math", "math/bits", "./engine/internal/core/value", "./engine/internal/run/vm"}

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

// compileEngine gives the browser's module, as Go's linker writes it.
func compileEngine(module string) (wasm []byte, err error) {
	scratch, err := os.MkdirTemp("", "proviso-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	out := filepath.Join(scratch, "engine.wasm")
	// Without a commit stamp, the module keeps its name, and its place in caches, until the engine changes.
	args := []string{"build", "-o", out, "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-gcflags=all=-l"}
	for _, pattern := range hotPackages {
		args = append(args, "-gcflags="+pattern+"=")
	}
	if _, err := goForWasm(module, append(args, enginePackage)...); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

func gzipped(contents []byte) ([]byte, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(contents)
	err = errors.Join(err, writer.Close())
	return compressed.Bytes(), err
}
