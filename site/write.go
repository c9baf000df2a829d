package site

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

func digest(contents []byte) string { return fmt.Sprintf("%x", sha256.Sum256(contents)) }

// write puts the site in a folder. It replaces and removes only what the ledger says that a build wrote there.
func (site files) write(folder string) (err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	out, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	record, err := readLedger(out)
	if err != nil {
		return err
	}
	changed, err := site.changes(out, record)
	if err != nil {
		return fmt.Errorf("nothing was written to %s: %w", folder, err)
	}
	// The ledger goes first, so that the build after an interrupted one still knows its own files.
	for _, name := range changed {
		record.expect(out, name, site[name])
	}
	if err := record.save(out); err != nil {
		return err
	}
	for _, name := range changed {
		if err := writeWhole(out, name, site[name]); err != nil {
			return err
		}
	}
	return errors.Join(record.settle(out, site), record.save(out))
}

// changes lists the files to write. Someone else's file that has the right contents is left alone, and stays theirs.
func (site files) changes(out *os.Root, record *ledger) (changed []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(site)) {
		present, err := out.ReadFile(name)
		if _, missing := out.Lstat(name); errors.Is(missing, fs.ErrNotExist) {
			changed = append(changed, name)
		} else if err != nil {
			return nil, fmt.Errorf("something is in the way of %s: %w", name, err)
		} else if bytes.Equal(present, site[name]) {
			continue
		} else if record.owns(out, name) {
			changed = append(changed, name)
		} else {
			return nil, fmt.Errorf("%s is in the way, and is not as a build left it; move it, or choose another folder", name)
		}
	}
	return changed, nil
}

// writeWhole never leaves a part of a file, and never writes through a link.
func writeWhole(out *os.Root, name string, contents []byte) error {
	if err := out.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	scratch := path.Join(path.Dir(name), ".proviso-"+rand.Text())
	err := out.WriteFile(scratch, contents, 0o644)
	if err == nil {
		err = out.Rename(scratch, name)
	}
	if err != nil {
		_ = out.Remove(scratch) // it may never have been made
	}
	return err
}
