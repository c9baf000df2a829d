package bundle

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

const module = "../../.."

// enginePackages lists what the browser's module is made of. It also reads their
// folders, or go test would not know to run again when one of them changes.
func enginePackages(t *testing.T) []string {
	output, err := goForWasm(module, "list", "-deps", "-f", "{{.ImportPath}} {{.Dir}}", enginePackage)
	if err != nil {
		t.Fatal(err)
	}
	var packages []string
	for line := range strings.SplitSeq(output, "\n") {
		name, folder, _ := strings.Cut(line, " ")
		if _, err := os.ReadDir(folder); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, name)
	}
	return packages
}

func TestEngineIsASmallDownload(t *testing.T) {
	const limit = 3_000_000
	t.Logf("it has %d packages", len(enginePackages(t)))
	wasm, err := compileEngine(module)
	if err != nil {
		t.Fatal(err)
	}
	// The best level takes a minute, so it is tried only when the quicker ones aren't enough.
	for _, level := range []int{5, 9, brotli.BestCompression} {
		var compressed bytes.Buffer
		writer := brotli.NewWriterOptions(&compressed, brotli.WriterOptions{Quality: level, LGWin: 24})
		_, err := writer.Write(wasm)
		if err := errors.Join(err, writer.Close()); err != nil {
			t.Fatal(err)
		}
		t.Logf("the module is %d bytes, and %d with brotli at level %d", len(wasm), compressed.Len(), level)
		if compressed.Len() < limit {
			return
		}
	}
	t.Errorf("that is over the limit of %d", limit)
}

// net/http alone would add 1.3 MB of brotli.
func TestEngineLeavesOutHTTP(t *testing.T) {
	packages := enginePackages(t)
	if !slices.Contains(packages, "syscall/js") {
		t.Fatalf("this is not the browser's module: %v", packages)
	}
	if slices.Contains(packages, "net/http") {
		t.Error("the browser's module imports net/http")
	}
}
