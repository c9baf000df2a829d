// Package bundle builds the site's assets: the engine as wasm, and the scripts,
// styles and fonts of site/web, whose npm packages must be installed.
package bundle

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

var fonts = []string{"inter", "jetbrains-mono", "source-serif-4"}

// Build makes the assets of the Go module rooted at the given folder. The keys
// of the result are paths from the site's root.
func Build(module string) (map[string][]byte, error) {
	module, err := filepath.Abs(module)
	if err != nil {
		return nil, err
	}
	b := &bundler{module: module, web: filepath.Join(module, "site", "web"), files: map[string][]byte{}}
	b.manifest.Imports = map[string][]string{}
	for _, step := range []func() error{b.addEngine, b.addClassicScripts, b.addRootScripts, b.addModules, b.addPublicModule, b.addFontLicenses} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.files[manifest.File], err = json.Marshal(b.manifest)
	return b.files, err
}

type bundler struct {
	module, web string
	files       map[string][]byte
	manifest    manifest.Manifest
	worker      string // a path in files
}

func (b *bundler) addEngine() error {
	wasm, err := compileEngine(b.module)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(wasm)
	b.manifest.Wasm = fmt.Sprintf("%s/engine-%X%s", manifest.Hashed, sum[:5], manifest.EngineSuffix)
	b.manifest.WasmDigest = fmt.Sprintf("%x", sum)
	b.files[b.manifest.Wasm], err = gzipped(wasm)
	return err
}

func (b *bundler) addClassicScripts() error {
	goRoot, err := goForWasm(b.module, "env", "GOROOT")
	if err != nil {
		return err
	}
	built, err := b.esbuild(api.BuildOptions{
		EntryPoints: []string{"src/engine/worker.ts", "src/theme.ts"},
		Format:      api.FormatIIFE,
		// Go's glue must come from the toolchain that compiled the module.
		Alias: map[string]string{"go-wasm-exec": filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")},
	})
	b.worker, b.manifest.Theme = built["worker.js"], built["theme.js"]
	return err
}

// addRootScripts builds the scripts whose addresses must never change.
func (b *bundler) addRootScripts() error {
	built, err := b.esbuild(api.BuildOptions{
		EntryPoints: []string{"src/embed/element.ts", "src/offline/service.ts", "src/tex.ts"},
		Format:      api.FormatIIFE,
	})
	for name, hashed := range map[string]string{
		"embed.js": built["element.js"], manifest.ServiceWorker: built["service.js"], manifest.TeXConverter: built["tex.js"],
	} {
		b.files[name] = b.files[hashed]
		delete(b.files, hashed)
	}
	return err
}

func (b *bundler) addModules() error {
	built, err := b.esbuild(api.BuildOptions{
		EntryPoints: []string{
			"src/engine/early.ts", "src/frame.ts", "src/page.ts", "src/play.ts", "src/embedded.ts",
			"styles/site.css", "styles/math.css", "styles/icon.svg",
		},
		Format:    api.FormatESModule,
		Splitting: true,
		Alias:     map[string]string{"style-mod": "./src/style-mod.ts"},
		Loader:    map[string]api.Loader{".woff2": api.LoaderFile, ".svg": api.LoaderCopy},
		Define:    engineFiles(path.Base(b.manifest.Wasm), path.Base(b.worker)),
	})
	b.manifest.Frame, b.manifest.Page, b.manifest.Live = built["frame.js"], built["page.js"], built["live.js"]
	b.manifest.Play, b.manifest.Embed, b.manifest.Early = built["play.js"], built["embedded.js"], built["early.js"]
	b.manifest.Style, b.manifest.MathStyle, b.manifest.Icon = built["site.css"], built["math.css"], built["icon.svg"]
	for _, font := range fonts {
		b.manifest.Fonts = append(b.manifest.Fonts, built[font+"-latin-wght-normal.woff2"])
	}
	return err
}

// addPublicModule builds proviso.js in one piece, since each import would put off the wasm by a round trip.
func (b *bundler) addPublicModule() error {
	built, err := b.esbuild(api.BuildOptions{
		EntryPoints: []string{"src/proviso.ts"},
		Format:      api.FormatESModule,
		Define:      engineFiles(b.manifest.Wasm, b.worker),
	})
	b.files["proviso.js"] = b.files[built["proviso.js"]]
	delete(b.files, built["proviso.js"])
	return err
}

func engineFiles(wasm, worker string) map[string]string {
	return map[string]string{"WASM_FILE": strconv.Quote(wasm), "WORKER_FILE": strconv.Quote(worker)}
}

// addFontLicenses ships the fonts' licence with them, as it requires.
func (b *bundler) addFontLicenses() error {
	var all []byte
	for _, name := range append([]string{"temml"}, fonts...) {
		folder := filepath.Join(b.web, "node_modules", name)
		if slices.Contains(fonts, name) {
			folder = filepath.Join(b.web, "node_modules", "@fontsource-variable", name)
		}
		license, err := os.ReadFile(filepath.Join(folder, "LICENSE"))
		if err != nil {
			return err
		}
		all = fmt.Appendf(all, "=== %s ===\n\n%s\n", name, license)
	}
	b.files["font-licenses.txt"] = all
	return nil
}

// esbuild adds what it builds to b.files, and maps each output's name without
// its hash to its path.
func (b *bundler) esbuild(options api.BuildOptions) (map[string]string, error) {
	options.AbsWorkingDir = b.web
	options.Outdir = manifest.Hashed // only a name: nothing is written
	options.EntryNames, options.ChunkNames, options.AssetNames = "[name]-[hash]", "[name]-[hash]", "[name]-[hash]"
	options.Bundle, options.Metafile = true, true
	options.Target = api.ES2022
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
	result := api.Build(options)
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
	}
	paths := map[string]string{}
	for _, output := range result.OutputFiles {
		name := filepath.Base(output.Path)
		plain := name[:strings.LastIndexByte(name, '-')] + path.Ext(name)
		paths[plain] = path.Join(manifest.Hashed, name)
		b.files[paths[plain]] = output.Contents
	}
	return paths, b.recordImports(result.Metafile)
}

func (b *bundler) recordImports(metafile string) error {
	var built struct {
		Outputs map[string]struct{ Imports []struct{ Path, Kind string } }
	}
	if err := json.Unmarshal([]byte(metafile), &built); err != nil {
		return err
	}
	for name, output := range built.Outputs {
		for _, imported := range output.Imports {
			if imported.Kind == "import-statement" {
				b.manifest.Imports[name] = append(b.manifest.Imports[name], imported.Path)
			}
		}
	}
	return nil
}
