package main

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/site/permalink"
)

// filesRead gives the text of each file that was read to compile a unit, by its name in the tree.
func filesRead(unit *driver.Unit) map[string]string {
	texts := map[string]string{}
	unit.Project.Basis(unit.File).Walk(func(b *load.Basis) {
		if text, read := b.Text(); read {
			texts[b.Name] = text
		}
	})
	return texts
}

// packModules puts into a link the files that a unit imports, and lists them. Their paths start
// from the nearest folder that gives the same program, so that the link tells no more of the disk.
func packModules(unit *driver.Unit, link *permalink.Link) (packed []string, err error) {
	texts, own := filesRead(unit), unit.Project.Name(unit.File)
	if delete(texts, own); len(texts) == 0 {
		return nil, nil
	}
	names := slices.Sorted(maps.Keys(texts))
	for top := path.Dir(own); ; top = path.Dir(top) {
		prefix := strings.TrimPrefix(top+"/", "./")
		link.Path, link.Modules = strings.TrimPrefix(own, prefix), map[string]string{}
		for _, name := range names {
			if inside, found := strings.CutPrefix(name, prefix); found {
				link.Modules[inside] = texts[name]
			}
		}
		if len(link.Modules) == len(texts) && opensAlike(unit, link) {
			break
		}
		if top == path.Dir(top) {
			return nil, errors.New("the program's imports depend on symbolic links, which a link can't hold")
		}
	}
	packed = []string{unit.File.Path}
	for _, name := range names {
		packed = append(packed, unit.Project.Path(name))
	}
	return packed, nil
}

// opensAlike reports whether a link's program finds all that the unit found.
func opensAlike(unit *driver.Unit, link *permalink.Link) bool {
	opened := driver.LoadIn(load.Modules(link.Modules), driver.Input{Path: link.Path, Raw: link.Source, Dialect: unit.Dialect})
	return opened.Project != nil && len(filesRead(opened)) == len(filesRead(unit)) && len(opened.Diagnostics()) == len(unit.Diagnostics())
}
