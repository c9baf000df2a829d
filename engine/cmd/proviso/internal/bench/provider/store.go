package provider

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/output"
)

// A Store keeps what has been paid for, a file for each, so that a run that
// is cut short can go on where it was.
type Store struct {
	Dir string

	refresh Key          // the entry that lists fresh, during a refresh
	fresh   map[Key]bool // what that refresh has bought so far
}

// A Key names an entry by everything that it depends on.
type Key string

// KeyOf makes a key. The version is that of the stored forms.
func KeyOf(parts ...string) Key {
	return Key(fmt.Sprintf("v1-%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))))
}

// An entry's name is a hash that only a Store would choose, so whatever has that name is one.
var entry = output.Kind{Name: "cache entry", Matches: func(io.Reader) bool { return true }}

func (s Store) path(key Key) string { return filepath.Join(s.Dir, string(key)+".json") }

// Prepare makes the folder and tries it, so that nothing is bought that can't be kept.
func (s Store) Prepare() error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return fmt.Errorf("can't make the cache folder: %w", err)
	}
	probe := KeyOf(fmt.Sprint(os.Getpid()))
	if err := entry.Write(s.path(probe), nil); err != nil {
		return err
	}
	return s.Drop(probe)
}

// Refreshing is the Store without its entries, but for those of an earlier
// refresh of the same run that never reached EndRefresh. So that resumes too.
func (s Store) Refreshing(run Key) Store {
	var fresh map[Key]bool
	if json.Unmarshal(s.Get(run), &fresh) != nil || fresh == nil {
		fresh = map[Key]bool{}
	}
	return Store{s.Dir, run, fresh}
}

// EndRefresh lets the next refresh start from nothing.
func (s Store) EndRefresh() error {
	if s.refresh == "" {
		return nil
	}
	return s.Drop(s.refresh)
}

// Get is an entry, or nil.
func (s Store) Get(key Key) []byte {
	data, err := os.ReadFile(s.path(key))
	if err != nil || s.refresh != "" && !s.fresh[key] {
		return nil
	}
	return data
}

// Put keeps an entry.
func (s Store) Put(key Key, data []byte) error {
	if err := entry.Write(s.path(key), data); err != nil || s.refresh == "" {
		return err
	}
	s.fresh[key] = true
	list, err := json.Marshal(s.fresh)
	if err != nil {
		return err
	}
	return entry.Write(s.path(s.refresh), list)
}

// Drop forgets an entry.
func (s Store) Drop(key Key) error {
	if err := os.Remove(s.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
