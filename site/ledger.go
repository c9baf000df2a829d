package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

const (
	ledgerFile    = ".proviso-site.json"
	ledgerVersion = 2
)

// A ledger records what builds have made in a folder, so that the next one can tell that from anyone else's files.
type ledger struct {
	Version int `json:"version"`
	// Files has the digest of each, by path. It has two while a build is replacing that file.
	Files   map[string][]string `json:"files"`
	Folders []string            `json:"folders"`
}

func readLedger(out *os.Root) (*ledger, error) {
	record := &ledger{Version: ledgerVersion, Files: map[string][]string{}}
	text, err := out.ReadFile(ledgerFile)
	var first map[string]string
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record, nil
	case err != nil:
	case json.Unmarshal(text, &first) == nil:
		record.migrate(out, first)
	default:
		record.Version = 0
		if err = json.Unmarshal(text, record); err == nil && (record.Version != ledgerVersion || record.Files == nil) {
			err = errors.New("this version of proviso didn't write it")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, the list of what was last built in %s: %w", ledgerFile, out.Name(), err)
	}
	return record, nil
}

var generatedName = lazyRegexp(`^(assets/[\w-]+-([0-9A-Z]{8}|[0-9A-F]{10}|[0-9a-f]{10})\.\w+|(sw|embed|proviso)\.js|font-licenses\.txt|api/service\.json)$`)

// migrate reads the first layout: a digest for each path. That also listed an author's own
// file if it matched the book's, so only what a generator must have made is taken over.
func (l *ledger) migrate(out *os.Root, first map[string]string) {
	for name, written := range first {
		if contents, err := out.ReadFile(name); err == nil && (generatedName().MatchString(name) || isGeneratedPage(contents)) {
			l.Files[name] = []string{written}
		}
	}
}

func (l *ledger) save(out *os.Root) error {
	text, err := json.MarshalIndent(l, "", " ")
	if err != nil {
		return err
	}
	return writeWhole(out, ledgerFile, text)
}

// owns reports whether a file is just as a build wrote it.
func (l *ledger) owns(out *os.Root, name string) bool {
	if info, err := out.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	contents, err := out.ReadFile(name)
	return err == nil && slices.Contains(l.Files[name], digest(contents))
}

// expect notes a file that is about to be written, and the folders that will be made for it.
func (l *ledger) expect(out *os.Root, name string, contents []byte) {
	l.Files[name] = append(l.Files[name], digest(contents))
	for folder := path.Dir(name); folder != "." && !slices.Contains(l.Folders, folder); folder = path.Dir(folder) {
		if _, err := out.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
			l.Folders = append(l.Folders, folder)
		}
	}
}

// settle removes the ledger's files that the site no longer has, and its folders that are then empty.
// A file that someone has changed becomes theirs.
func (l *ledger) settle(out *os.Root, site files) error {
	for name := range l.Files {
		contents, wanted := site[name]
		switch owned := l.owns(out, name); {
		case owned && wanted:
			l.Files[name] = []string{digest(contents)}
			continue
		case owned:
			if err := out.Remove(name); err != nil {
				return err
			}
		}
		delete(l.Files, name)
	}
	slices.Sort(l.Folders)
	slices.Reverse(l.Folders) // inner ones first
	l.Folders = slices.DeleteFunc(l.Folders, func(folder string) bool {
		info, err := out.Lstat(folder)
		return err != nil || !info.IsDir() || out.Remove(folder) == nil
	})
	return nil
}
