package engine_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// layers are the folders of engine/internal. A package may import its own layer and those after it.
var layers = []string{"driver", "tools", "verify", "search", "trusted", "run", "front", "core", "report", "source"}

// layerOf is the layer of a path under engine/internal.
func layerOf(path string) string {
	layer, _, _ := strings.Cut(path, "/")
	return layer
}

func importFault(layer, imported string) string {
	inner, isInternal := strings.CutPrefix(imported, "github.com/proviso-verify/proviso/engine/internal/")
	switch {
	case isInternal && slices.Index(layers, layerOf(inner)) < slices.Index(layers, layer):
		return "imports must point down the list of layers"
	case isInternal && layer == "trusted" && layerOf(inner) == "front":
		return "what is trusted must not know of a dialect"
	case isInternal, strings.HasPrefix(imported, "golang.org/x/text/"), strings.Contains(imported, "/go-toml/"):
	case strings.Contains(layerOf(imported), "."):
		return "the engine's only outside imports are x/text and a TOML parser"
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	err := fs.WalkDir(os.DirFS("internal"), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		layer := layerOf(path)
		if !slices.Contains(layers, layer) {
			t.Errorf("%s is in no layer", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "internal/"+path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if fault := importFault(layer, strings.Trim(spec.Path.Value, `"`)); fault != "" {
				t.Errorf("%s imports %s: %s", path, spec.Path.Value, fault)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
