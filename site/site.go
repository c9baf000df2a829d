// Package site turns a folder of Markdown into a static site with live examples
// and a playground, and serves it.
//
// A site is made whole in memory, with every example verified and every link
// checked, before any of it is written or served. Its links are relative, so it
// works from any path of any static host.
package site

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/chapters"
	"github.com/proviso-verify/proviso/site/internal/manifest"
)

// BuildOptions says what to build, and where.
type BuildOptions struct {
	Out string // the folder to write; it is made if need be
	// Base is the URL or path at which the site will be published. Only the 404
	// page, which hosts show at any depth, and canonical links depend on it.
	Base string
	Book string               // a folder of Markdown, or "" for the built-in book
	Log  func(message string) // if not nil, is told why a build will be slow
}

// Build writes a site. It replaces what an earlier Build left in the same
// folder, and neither overwrites nor deletes any other file.
func Build(options BuildOptions) error {
	if options.Out == "" {
		return errors.New("no folder is given to write the site to")
	}
	site, err := makeSite(options.Book, options.Base, assetSource(context.Background(), options.Log))
	if err != nil {
		return err
	}
	return site.write(options.Out)
}

// serviceFile tells the page that a static host has no short links, so that
// asking is never a failed request. The service answers in its place.
const serviceFile = "api/service.json"

// files maps each slash-separated path in a site to its contents.
type files map[string][]byte

// A logger is a caller's Log, which may be nil.
type logger func(message string)

func (l logger) printf(format string, args ...any) {
	if l != nil {
		l(fmt.Sprintf(format, args...))
	}
}

// assetSource finds the built assets when they are first needed, since that can be slow.
func assetSource(ctx context.Context, log logger) func() (fs.FS, error) {
	return sync.OnceValues(func() (fs.FS, error) { return builtAssets(ctx, log) })
}

func makeSite(bookFolder, base string, findAssets func() (fs.FS, error)) (files, error) {
	baseURL, err := parseBase(base)
	if err != nil {
		return nil, err
	}
	folder, label, done, err := openBook(bookFolder)
	if err != nil {
		return nil, err
	}
	defer done()
	assets, err := findAssets()
	if err != nil {
		return nil, err
	}
	if _, err := fs.Stat(assets, manifest.BookFolder); err == nil && bookFolder == "" && baseURL.String() == "/" {
		return readBuiltBook(assets)
	}
	site, err := generate(folder, label, assets, baseURL)
	if err != nil {
		return nil, err
	}
	site[serviceFile] = []byte(`{"shares":false}` + "\n")
	return site, nil
}

// openBook gives the files of a book, or of the built-in one, and its name in messages.
func openBook(bookFolder string) (folder fs.FS, label string, done func(), err error) {
	if bookFolder == "" {
		return chapters.Files, "chapters", func() {}, nil
	}
	root, err := os.OpenRoot(bookFolder)
	if err != nil {
		return nil, "", nil, fmt.Errorf("cannot read the book: %w", err)
	}
	return root.FS(), bookFolder, func() { _ = root.Close() }, nil // it was only read
}

func readBuiltBook(assets fs.FS) (files, error) {
	site := files{}
	err := fs.WalkDir(assets, manifest.BookFolder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != ledgerFile {
			site[strings.TrimPrefix(name, manifest.BookFolder+"/")], err = fs.ReadFile(assets, name)
		}
		return err
	})
	return site, err
}

// parseBase gives a URL whose path ends in a slash.
func parseBase(base string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(base, "/") + "/")
	if err == nil && u.RawQuery == "" && u.Fragment == "" {
		isWeb := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
		if isWeb || u.Scheme == "" && u.Host == "" && strings.HasPrefix(u.Path, "/") {
			return u, nil
		}
	}
	return nil, fmt.Errorf("the base %q must be a URL such as https://example.org/book/ or a path such as /book/", base)
}
