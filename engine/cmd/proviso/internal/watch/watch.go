// Package watch tells when any of some files changes, or any source file in some folders.
//
// It watches folders and not files, because many editors save by renaming a new
// file over the old one, which would end a watch on the file itself.
package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
)

const (
	// quietTime ends a burst of events, such as an editor makes in saving.
	quietTime = 60 * time.Millisecond
	// longestBurst ends one that goes on, as it does while a tool writes many files.
	longestBurst = time.Second
)

// A Watcher follows a set of folders that may change from one run to the next.
type Watcher struct {
	// Changed has a value after each burst of changes. Those that the reader is too busy for become one.
	Changed chan struct{}

	events   *fsnotify.Watcher
	mu       sync.Mutex
	searched map[string]bool // the folders in which any source file or new folder matters
	named    map[string]bool // the other paths that matter
}

// New starts a watcher with nothing to watch. Close it.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("can't watch for changes: %w", err)
	}
	w := &Watcher{Changed: make(chan struct{}, 1), events: events}
	go w.listen()
	return w, nil
}

// Close ends the watch.
func (w *Watcher) Close() error { return w.events.Close() }

// Follow watches just these folders and files, which need not exist. It reports whether it
// added a folder: what was read from one before now may already be out of date.
func (w *Watcher) Follow(folders, files []string) (added bool, err error) {
	wanted, searched, named := map[string]bool{}, map[string]bool{}, map[string]bool{}
	follow := func(path string) {
		folder, next := nearestFolder(path)
		wanted[folder], named[filepath.Join(folder, next)] = true, true
	}
	for _, folder := range folders {
		real := system.RealPath(folder)
		if searched[real] = true; isFolder(real) {
			wanted[real] = true
		}
		follow(folder)
	}
	for _, file := range files {
		follow(file)
		follow(system.RealPath(file))
	}
	w.mu.Lock()
	w.searched, w.named = searched, named
	w.mu.Unlock()
	// The system's own list leaves out a folder that was deleted, and has been made again.
	watched := map[string]bool{}
	for _, folder := range w.events.WatchList() {
		if watched[folder] = true; !wanted[folder] {
			_ = w.events.Remove(folder) // it may have just gone
		}
	}
	for folder := range wanted {
		if watched[folder] {
			continue
		}
		switch err := w.events.Add(folder); {
		case errors.Is(err, os.ErrPermission): // reading it fails too, which is reported
		case err == nil, errors.Is(err, os.ErrNotExist):
			added = true
		default:
			return added, fmt.Errorf("can't watch %s: %w; leave out some folders with --exclude", folder, err)
		}
	}
	return added, nil
}

// nearestFolder is the real name of the nearest folder above a path that exists, and the next name on the way down.
func nearestFolder(path string) (folder, next string) {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	for !isFolder(filepath.Dir(path)) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return system.RealPath(filepath.Dir(path)), filepath.Base(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch name := filepath.Base(event.Name); {
	case w.named[event.Name]:
		return true
	case !w.searched[filepath.Dir(event.Name)], strings.HasPrefix(name, "."): // such as an editor's lock file
		return false
	default:
		return dialect.OfPath(name) != "" || event.Has(fsnotify.Create) && isFolder(event.Name)
	}
}

func (w *Watcher) listen() {
	var quiet, overdue <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.matters(event) {
				if quiet = time.After(quietTime); overdue == nil {
					overdue = time.After(longestBurst)
				}
			}
			continue
		case err := <-w.events.Errors:
			// After an overflow, anything may have changed.
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				continue
			}
		case <-quiet:
		case <-overdue:
		}
		quiet, overdue = nil, nil
		select {
		case w.Changed <- struct{}{}:
		default:
		}
	}
}
