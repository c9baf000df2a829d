package system

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

// Disk is the tree that imports come from: the working folder's whole volume.
// It is empty if there is no working folder.
func Disk() load.Tree {
	dir, err := os.Getwd()
	if err != nil {
		return load.Tree{}
	}
	return DiskFrom(dir)
}

// DiskFrom is Disk for another working folder, given by its absolute path.
func DiskFrom(dir string) load.Tree {
	top := filepath.VolumeName(dir) + string(filepath.Separator)
	return load.Tree{FS: os.DirFS(top), Dir: filepath.ToSlash(strings.TrimPrefix(dir, top))}
}
