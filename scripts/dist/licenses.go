package main

import (
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// addLicenses puts beside the binary in a folder its own licence, and those of
// the code inside it, which ask to be passed on with every copy.
func addLicenses(folder string) error {
	binaries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	parts, err := goParts(filepath.Join(folder, binaries[0].Name()))
	if err != nil {
		return err
	}
	if err := addNPMParts(parts, "site/web"); err != nil {
		return err
	}
	return writeLicenses(folder, parts)
}

// writeLicenses writes our licence, and those of some parts: their folders, by name.
func writeLicenses(folder string, parts map[string]string) error {
	var notices []byte
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		text, err := licenseIn(parts[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		notices = fmt.Appendf(notices, "=== %s ===\n\n%s", name, text)
	}
	own, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "LICENSE"), own, 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES"), notices, 0o644)
}

// goParts maps Go itself, and each module in a binary, to its folder.
func goParts(binary string) (map[string]string, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-m", "-f={{.Path}} {{.Dir}}"}
	for _, module := range info.Deps {
		args = append(args, module.Path)
	}
	modules, err := exec.Command("go", args...).Output()
	if err != nil {
		return nil, err
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	parts := map[string]string{"Go": strings.TrimSpace(string(root))}
	for line := range strings.Lines(string(modules)) {
		path, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		parts[path] = folder
	}
	return parts, err
}

// addNPMParts adds the packages that an npm project's bundles are made from.
func addNPMParts(parts map[string]string, project string) error {
	text, err := os.ReadFile(filepath.Join(project, "package-lock.json"))
	if err != nil {
		return err
	}
	var lock struct{ Packages map[string]struct{ Dev bool } }
	err = json.Unmarshal(text, &lock)
	for path, pkg := range lock.Packages {
		if name, isInstalled := strings.CutPrefix(path, "node_modules/"); isInstalled && !pkg.Dev {
			parts[name] = filepath.Join(project, path)
		}
	}
	return err
}

func licenseIn(folder string) (texts []byte, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
		name, _, _ = strings.Cut(name, "-") // as in LICENSE-MIT
		if !entry.IsDir() && slices.Contains([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, name) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			texts = fmt.Appendf(texts, "%s\n", text)
		}
	}
	if texts == nil {
		return nil, fmt.Errorf("%s has no licence file", folder)
	}
	return texts, nil
}
