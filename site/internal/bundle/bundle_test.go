package bundle

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/proviso-verify/proviso/site/internal/manifest"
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

// The quality is that at which proviso serve sends it. Z3's module is 4.5 MB at the best quality.
func TestEngineIsASmallerDownloadThanZ3(t *testing.T) {
	const limit, quality = 4_500_000, manifest.EngineBrotliLevel
	t.Logf("it has %d packages", len(enginePackages(t)))
	wasm, err := compileEngine(module)
	if err != nil {
		t.Fatal(err)
	}
	var compressed bytes.Buffer
	writer := brotli.NewWriterOptions(&compressed, brotli.WriterOptions{Quality: quality, LGWin: 24})
	_, err = writer.Write(wasm)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	if t.Logf("the module is %d bytes, and %d with brotli", len(wasm), compressed.Len()); compressed.Len() > limit {
		t.Errorf("that is over the limit of %d", limit)
	}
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
