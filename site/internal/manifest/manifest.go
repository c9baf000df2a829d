// Package manifest describes a folder of built assets: the bundler writes one,
// and the generator reads it.
package manifest

// File is the name of the JSON form of a Manifest, at the top of the folder.
const File = "manifest.json"

// Hashed is the subfolder in which every file's name depends on its contents,
// so that it can be cached for ever.
const Hashed = "assets"

// ServiceWorker is the script that keeps a site for offline use. It stands at the
// root, which is its scope, and the generator puts the list of files in front of it.
const ServiceWorker = "sw.js"

// TeXConverter is the script that the generator runs to make MathML. It is no part of a site.
const TeXConverter = "tex.js"

// EngineSuffix ends the name of the browser's module. It is stored with gzip, which
// the page can undo, so it travels compressed from a host that compresses nothing.
const EngineSuffix = ".wasm.gz"

// EngineBrotliLevel is that at which a server sends the module. It takes a few seconds, and the best level a minute.
const EngineBrotliLevel = 7

// A Manifest gives the paths, from the site's root, of the assets that pages name.
type Manifest struct {
	Style     string // of every page
	MathStyle string // of a page with a formula
	Theme     string // a classic script that applies the reader's theme before the first paint
	Early     string // the module that starts the engine, in a page that opens with a workspace
	Frame     string // the module of search, the contents and offline use
	Page      string // the module of the book's pages
	Live      string // the module that Page loads for a live example
	Play      string // the module of the playground
	Embed     string // the module of the page that other sites put in a frame
	Wasm      string // the engine, which ends in EngineSuffix
	Icon      string
	Fonts     []string // the upright ones
	// WasmDigest is the SHA-256 of the engine once it is unzipped.
	WasmDigest string
	// Imports lists, for each module, those that it imports statically.
	Imports map[string][]string
}

// BookFolder, if the assets have it, is the built-in book as a finished site with no base.
const BookFolder = "book"
