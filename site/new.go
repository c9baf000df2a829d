package site

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed starter
var starter embed.FS

// NewBook writes a small book in a folder, which is made if need be. If any of its files is there already, it writes none.
func NewBook(folder string) error {
	book, err := fs.Sub(starter, "starter")
	if err != nil {
		return err
	}
	err = fs.WalkDir(book, ".", func(name string, entry fs.DirEntry, _ error) error {
		place := filepath.Join(folder, name)
		if info, err := os.Stat(place); err == nil && info.IsDir() && entry.IsDir() {
			return nil
		}
		if _, err := os.Lstat(place); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nothing was written, since %s is in the way; choose another folder", place)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.CopyFS(folder, book) // which overwrites nothing either
}
