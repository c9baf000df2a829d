//go:build install

// These tests install proviso in each way that the manual gives, from a copy of
// the working tree. "make test-install" runs them.

package main

import (
	"archive/zip"
	"bufio"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	module  = "github.com/proviso-verify/proviso"
	command = module + "/engine/cmd/proviso"
	named   = "v0.1.2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("%q is not in:\n%.2000s", want, got)
	}
}

// A shell is a folder and an environment to run commands in.
type shell struct {
	folder string
	env    []string
}

func (s shell) with(env ...string) shell { return shell{s.folder, slices.Concat(s.env, env)} }

func (s shell) command(t *testing.T, program string, args ...string) *exec.Cmd {
	c := exec.CommandContext(t.Context(), program, args...)
	c.Dir, c.Env = s.folder, s.env
	return c
}

// run gives all that a command prints, and checks its exit status.
func (s shell) run(t *testing.T, status int, program string, args ...string) string {
	t.Helper()
	c := s.command(t, program, args...)
	output, err := c.CombinedOutput()
	if c.ProcessState.ExitCode() != status {
		t.Fatalf("%s: %v, want status %d\n%s", c, err, status, output)
	}
	return string(output)
}

// bareShell is a new user's, with an empty home and no Go or Node.
func bareShell(t *testing.T) shell {
	home := t.TempDir()
	return shell{home, []string{"HOME=" + home, "PATH=" + t.TempDir()}}
}

// freshClone has the working tree's files, and nothing that has been built.
func freshClone(t *testing.T) shell {
	root, clone := filepath.Join("..", ".."), filepath.Join(t.TempDir(), "a clone")
	names := shell{root, os.Environ()}.run(t, 0, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(names, "\x00") {
		if info, err := os.Lstat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() {
			contents, err := os.ReadFile(filepath.Join(root, name))
			must(t, err)
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(clone, name)), 0o755))
			must(t, os.WriteFile(filepath.Join(clone, name), contents, info.Mode()))
		}
	}
	return shell{clone, os.Environ()}
}

func TestBinariesOutliveTheirClone(t *testing.T) {
	clone, prefix, releases := freshClone(t), filepath.Join(t.TempDir(), "a prefix"), shell{t.TempDir(), os.Environ()}
	here := runtime.GOOS + "/" + runtime.GOARCH
	platforms := slices.Compact(slices.Sorted(slices.Values([]string{here, "darwin/arm64", "windows/amd64"})))
	clone.run(t, 0, "make", "install", "dist", "PREFIX="+prefix, "VERSION="+named, "PLATFORMS="+strings.Join(platforms, " "))
	must(t, os.CopyFS(releases.folder, os.DirFS(filepath.Join(clone.folder, "dist"))))
	must(t, os.RemoveAll(clone.folder))

	t.Run("make install", func(t *testing.T) {
		binary := filepath.Join(prefix, "bin", "proviso")
		wantVerifier(t, bareShell(t), binary)
		wantSites(t, bareShell(t), binary)
		for _, name := range []string{"bash-completion/completions/proviso", "zsh/site-functions/_proviso", "fish/vendor_completions.d/proviso.fish"} {
			wantIn(t, read(t, prefix, "share", name), "__complete")
		}
	})
	t.Run("the VS Code extension", func(t *testing.T) {
		archive, folder := "proviso_"+named+".vsix", t.TempDir()
		files, err := zip.OpenReader(filepath.Join(releases.folder, archive))
		must(t, err)
		must(t, os.CopyFS(folder, files))
		must(t, files.Close())
		wantIn(t, read(t, releases.folder, "checksums.txt"), archive)
		wantIn(t, read(t, folder, "extension.vsixmanifest"), `Version="`+named[1:]+`"`)
		wantIn(t, read(t, folder, "extension", "out", "extension.js"), "proviso/verdicts")
		wantIn(t, read(t, folder, "extension", "syntaxes", "calor.json"), "source.calor")
		wantIn(t, read(t, folder, "extension", "THIRD-PARTY-LICENSES"), "=== vscode-languageclient ===")
	})
	for _, platform := range platforms {
		t.Run("make dist "+platform, func(t *testing.T) {
			binary := unpack(t, releases, platform)
			wantIn(t, read(t, filepath.Dir(binary), "LICENSE"), "MIT")
			for _, part := range []string{"Go", "go.etcd.io/bbolt", "@codemirror/view"} {
				wantIn(t, read(t, filepath.Dir(binary), "THIRD-PARTY-LICENSES"), "=== "+part+" ===")
			}
			info, err := buildinfo.ReadFile(binary)
			must(t, err)
			system, processor, _ := strings.Cut(platform, "/")
			for _, setting := range []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0", "-tags=assets"} {
				wantIn(t, info.String(), setting)
			}
			if platform == here {
				wantVerifier(t, bareShell(t), binary)
				wantSites(t, bareShell(t), binary)
			}
		})
	}
}

// unpack checks a platform's archive against the checksums, and gives its binary.
func unpack(t *testing.T, releases shell, platform string) string {
	name := "proviso_" + named + "_" + strings.ReplaceAll(platform, "/", "_")
	archive, binary := name+".tar.gz", "proviso"
	if strings.HasPrefix(platform, "windows/") {
		archive, binary = name+".zip", "proviso.exe"
		files, err := zip.OpenReader(filepath.Join(releases.folder, archive))
		must(t, err)
		must(t, os.CopyFS(releases.folder, files))
		must(t, files.Close())
	} else {
		releases.run(t, 0, "tar", "-xzf", archive)
	}
	sum := sha256.Sum256([]byte(read(t, releases.folder, archive)))
	wantIn(t, read(t, releases.folder, "checksums.txt"), fmt.Sprintf("%x  %s\n", sum, archive))
	return filepath.Join(releases.folder, name, binary)
}

func TestGoInstallMakesItsAssetsOnFirstUse(t *testing.T) {
	clone, bin, cache := freshClone(t), t.TempDir(), t.TempDir()
	clone.run(t, 0, "go", "mod", "download")
	downloads := filepath.Join(strings.TrimSpace(clone.run(t, 0, "go", "env", "GOMODCACHE")), "cache", "download")
	goEnv := func(name string) string { return name + "=" + strings.TrimSpace(clone.run(t, 0, "go", "env", name)) }
	// The made-up version stays out of the real module cache. With -trimpath, the build cache still serves.
	user := shell{t.TempDir(), os.Environ()}.with("GOPROXY=file://"+publish(t, clone.folder)+",file://"+downloads+","+strings.TrimPrefix(goEnv("GOPROXY"), "GOPROXY="),
		"GONOSUMDB="+module, "GOFLAGS=-trimpath", "CGO_ENABLED=0", "GOMODCACHE="+t.TempDir(), "GOBIN="+bin, goEnv("GOCACHE"), "XDG_CACHE_HOME="+cache, "XDG_DATA_HOME="+t.TempDir())
	t.Cleanup(func() {
		clean := exec.Command("go", "clean", "-modcache") // its files are read-only
		clean.Env = user.env
		must(t, clean.Run())
	})
	must(t, os.RemoveAll(clone.folder))
	user.run(t, 0, "go", "install", command+"@"+named)
	binary, noTools := filepath.Join(bin, "proviso"), user.with("PATH="+t.TempDir())

	wantVerifier(t, noTools, binary)
	wantIn(t, noTools.run(t, 2, binary, "build", "--out", "first"), "go and npm are not on PATH")
	wantIn(t, user.run(t, 0, binary, "build", "--out", "first"), "this happens once")
	if kept, _ := os.ReadDir(filepath.Join(cache, "proviso")); runtime.GOOS == "linux" && (len(kept) != 1 || !strings.HasPrefix(kept[0].Name(), "assets-")) {
		t.Errorf("the cache holds %v", kept)
	}
	wantSites(t, noTools, binary)
}

// publish gives the folder of a module proxy that has one version of the clone.
func publish(t *testing.T, clone string) string {
	proxy := t.TempDir()
	versions := filepath.Join(proxy, module, "@v")
	must(t, os.MkdirAll(versions, 0o755))
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	must(t, fs.WalkDir(os.DirFS(clone), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := writer.Create(module + "@" + named + "/" + name)
		if err == nil {
			_, err = io.WriteString(file, read(t, clone, name))
		}
		return err
	}))
	must(t, writer.Close())
	for name, contents := range map[string]string{
		"list": named, named + ".info": `{"Version": "` + named + `"}`, named + ".mod": read(t, clone, "go.mod"), named + ".zip": archive.String(),
	} {
		must(t, os.WriteFile(filepath.Join(versions, name), []byte(contents), 0o644))
	}
	return proxy
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(contents)
}

const program = "fn dbl(x: int) -> int\n    ensures result > x\n{\n    return x + x\n}\n"

func wantVerifier(t *testing.T, user shell, binary string) {
	wantIn(t, user.run(t, 0, binary, "--version"), "proviso version "+named)
	must(t, os.WriteFile(filepath.Join(user.folder, "dbl.ig"), []byte(program), 0o644))
	link := strings.TrimSpace(user.run(t, 0, binary, "share", "dbl.ig"))
	wantIn(t, user.run(t, 1, binary, "verify", link), "dbl(0)")
}

// wantSites builds a book of the user's own, and serves the built-in one.
func wantSites(t *testing.T, user shell, binary string) {
	must(t, os.Mkdir(filepath.Join(user.folder, "notes"), 0o755))
	page := "# Notes\n\n```ingle live\nexpect:\n  dbl: refuted\n---\n" + program + "```\n"
	must(t, os.WriteFile(filepath.Join(user.folder, "notes", "index.md"), []byte(page), 0o644))
	user.run(t, 0, binary, "build", "--out", "site", "notes")
	wantIn(t, read(t, user.folder, "site", "index.html"), `data-function="dbl" data-status="refuted"`)
	engines, _ := fs.Glob(os.DirFS(filepath.Join(user.folder, "site")), "assets/*.wasm.gz")
	if len(engines) == 0 {
		t.Fatal("the site has no wasm")
	}

	server := user.command(t, binary, "serve", "--addr", "127.0.0.1:0")
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	root := regexp.MustCompile(`http://\S+`).FindString(line)
	body := func(response *http.Response, err error) string {
		must(t, err)
		text, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		return string(text)
	}
	wantIn(t, body(http.Get(root+"reference/command-line/")), "<title>The command line")
	wantIn(t, body(http.Get(root + engines[0]))[:4], "\x00asm")
	wantIn(t, body(http.Post(root+"api/shares", "application/json", strings.NewReader(`{"source":"","dialect":"ingle"}`))), root+"s/")
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
}
