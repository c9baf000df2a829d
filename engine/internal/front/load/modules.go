package load

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// Modules is the tree of some texts, by their paths from the working folder. A
// path may start with "../". Of two spellings of one path, the later in order wins.
func Modules(texts map[string]string) Tree {
	if len(texts) == 0 {
		return Tree{}
	}
	// The working folder lies deep enough for every path to stay in the tree.
	depth := 0
	for file := range texts {
		depth = max(depth, strings.Count("/"+cleanModule(file), "/.."))
	}
	files, dir := fstest.MapFS{}, path.Clean(strings.Repeat("-/", depth))
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		files[path.Join(dir, cleanModule(file))] = &fstest.MapFile{Data: []byte(texts[file])}
	}
	return Tree{FS: files, Dir: dir}
}

func cleanModule(file string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(file, `\`, "/"), "/"))
}
