package lsp

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

// A workspace is the editor's folders. The engine knows a file by its path from the
// first of them, with symbolic links resolved, so that one file has one path.
type workspace struct {
	folders        []string
	root, realRoot string
	tree           load.Tree
}

// Bounds on the search for a workspace's files.
const (
	mostFiles   = 2000
	mostEntries = 100_000
)

func newWorkspace(folders []uri.URI) *workspace {
	w := &workspace{}
	for _, folder := range folders {
		if folder.IsFile() {
			w.folders = append(w.folders, folder.FsPath())
		}
	}
	if w.root, _ = os.Getwd(); len(w.folders) > 0 {
		w.root = w.folders[0]
	}
	w.realRoot = w.root
	if resolved, err := filepath.EvalSymlinks(w.root); err == nil {
		w.realRoot = resolved
	}
	w.tree = system.DiskFrom(w.realRoot)
	return w
}

func (w *workspace) path(of uri.URI) string {
	if !of.IsFile() {
		return url.PathEscape(string(of))
	}
	return w.tree.Path(w.tree.Name(of.FsPath()))
}

func (w *workspace) uri(path string) uri.URI {
	if filepath.IsLocal(path) {
		return uri.File(filepath.Join(w.root, path))
	}
	return uri.File(filepath.Join(w.realRoot, path))
}

// sources lists the paths of the source files in the folders. It reports false if there are too many.
func (w *workspace) sources() (paths []string, whole bool) {
	entries := 0
	for _, folder := range w.folders {
		// A folder that can't be read has no files to offer.
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			switch entries++; {
			case entries > mostEntries || len(paths) > mostFiles:
				return fs.SkipAll
			case err != nil || name == ".":
			case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.Type().IsRegular() && dialect.OfPath(name) != "":
				paths = append(paths, w.tree.Path(w.tree.Name(filepath.Join(folder, name))))
			}
			return nil
		})
	}
	return paths, entries <= mostEntries && len(paths) <= mostFiles
}
