// Dist writes the release archives, the VS Code extension and their checksums into dist. Its arguments
// are platforms, such as linux/amd64. "make dist" runs it, once the assets are built.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const out = "dist"

var everyPlatform = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release's name (default: by git describe)")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = everyPlatform
	}
	if err := release(cmp.Or(*version, describeCommit(), "dev"), platforms); err != nil {
		log.Fatal(err)
	}
}

// describeCommit is "" outside a git clone.
func describeCommit() string {
	output, _ := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	return strings.TrimSpace(string(output))
}

func release(version string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	publish := func(name string, archive []byte, err error) error {
		if err != nil {
			return err
		}
		log.Print(filepath.Join(out, name))
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		return writeWhole(name, archive)
	}
	for _, platform := range platforms {
		if err := publish(pack(version, platform)); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	if err := publish(packExtension(version)); err != nil {
		return fmt.Errorf("the VS Code extension: %w", err)
	}
	return writeWhole("checksums.txt", checksums)
}

// writeWhole leaves no half of a file in dist, and never writes through a link that is there.
func writeWhole(name string, data []byte) error {
	folder, err := os.MkdirTemp(out, ".draft-")
	if err != nil {
		return err
	}
	if err = os.WriteFile(filepath.Join(folder, name), data, 0o644); err == nil {
		err = os.Rename(filepath.Join(folder, name), filepath.Join(out, name))
	}
	return errors.Join(err, os.RemoveAll(folder))
}

// pack gives one platform's archive, which holds a folder of the same name.
func pack(version, platform string) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(platform, "/")
	name = strings.Join([]string{"proviso", version, system, processor}, "_")
	scratch, err := os.MkdirTemp("", "proviso-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	// Given a folder, go makes it and names the binary, with .exe for Windows.
	folder := filepath.Join(scratch, name) + string(filepath.Separator)
	build := exec.Command("go", "build", "-trimpath", "-tags=assets", "-ldflags=-s -w -X main.version="+version, "-o", folder, "./engine/cmd/proviso")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	if err := addLicenses(folder); err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipOf(os.DirFS(scratch))
		return name + ".zip", archive, err
	}
	archive, err = tarOf(os.DirFS(scratch))
	return name + ".tar.gz", archive, err
}

func zipOf(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}

func tarOf(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	err := errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return archive.Bytes(), err
}
