package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"
)

const extensionFolder = "scripts/editors/vscode"

// VS Code knows no other form of version. Any other release keeps the one in package.json.
var extensionVersion = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)$`)

// packExtension gives the VS Code extension. It is put together in a scratch folder, so the source stays clean.
func packExtension(version string) (name string, archive []byte, err error) {
	from, err := filepath.Abs(extensionFolder)
	if err != nil {
		return "", nil, err
	}
	scratch, err := os.MkdirTemp("", "proviso-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := assembleExtension(from, scratch); err != nil {
		return "", nil, err
	}
	name = "proviso_" + version + ".vsix"
	vsce := exec.Command(filepath.Join(from, "node_modules", ".bin", "vsce"), "package", "--no-dependencies", "--out", name)
	if number := extensionVersion.FindStringSubmatch(version); number != nil {
		vsce.Args = append(vsce.Args, "--no-update-package-json", number[1])
	}
	vsce.Dir = scratch
	if output, err := vsce.CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("vsce: %w\n%s", err, output)
	}
	archive, err = os.ReadFile(filepath.Join(scratch, name))
	return name, archive, err
}

func assembleExtension(from, to string) (err error) {
	bundle := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(from, "src", "extension.ts")}, Outfile: filepath.Join(to, "out", "extension.js"),
		Bundle: true, Platform: api.PlatformNode, Format: api.FormatCommonJS, Target: api.ES2022, External: []string{"vscode"},
		MinifyWhitespace: true, MinifySyntax: true, Write: true, LogLevel: api.LogLevelWarning,
	})
	if len(bundle.Errors) > 0 {
		return errors.New("the extension doesn't compile")
	}
	for _, folder := range []string{"icons", "languages", "syntaxes"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(to, folder), os.DirFS(filepath.Join(from, folder))))
	}
	for _, file := range []string{"package.json", "README.md"} {
		text, readErr := os.ReadFile(filepath.Join(from, file))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(to, file), text, 0o644))
	}
	parts := map[string]string{}
	return errors.Join(err, addNPMParts(parts, from), writeLicenses(to, parts))
}
