package site

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"strings"
	"sync"

	"github.com/proviso-verify/proviso/examples"
	"github.com/proviso-verify/proviso/site/internal/exercise"
	"github.com/proviso-verify/proviso/site/internal/manifest"
)

const (
	indexFile    = "index.html"
	notFoundFile = "404.html"
)

// contentSecurityPolicy is in every page, since a static host may send no
// headers. It allows no inline script or style, and nothing from another host.
const contentSecurityPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; " +
	"connect-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'"

// isGeneratedPage tells one of the site's own pages from an author's file.
func isGeneratedPage(contents []byte) bool {
	return bytes.Contains(contents, []byte(`content="default-src &#39;none&#39;; script-src &#39;self&#39; &#39;wasm-unsafe-eval&#39;;`))
}

//go:embed templates/*.html
var templateFiles embed.FS

// templates are parsed on first use, as most commands never need them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"verdictLabel": verdictLabel,
		"quoted":       quoted,
		"trimEnd":      func(code string) string { return strings.TrimSuffix(code, "\n") },
		"isOdd":        func(n int) bool { return n%2 == 1 },
		"policy":       func() string { return contentSecurityPolicy },
	}).ParseFS(templateFiles, "templates/*.html"))
})

// A view is what a page's template is given.
type view struct {
	Layout         string // the template's name
	Book           *book
	Assets         manifest.Manifest
	SearchIndex    string // its path from the site's root
	Root           string // the site's root, seen from this page
	Canonical      string
	FormulaStyles  []string // from the site's root
	Page           *page
	Section        *section
	Previous, Next *page
	Body           template.HTML
	Workspace      liveExample      // the playground's, or the empty one of the page for embedding
	Examples       []checkedExample // those that it can open
}

type generator struct {
	book        *book
	assets      manifest.Manifest
	base        *url.URL
	site        files
	searchIndex string
}

// generate makes the site of the book in a folder, called label in messages.
func generate(folder fs.FS, label string, assets fs.FS, base *url.URL) (files, error) {
	b, err := readBook(folder, label)
	if err != nil {
		return nil, err
	}
	if err := b.loadExamples(); err != nil {
		return nil, err
	}
	b.checkInlineExamples()
	b.findExercises()
	b.exerciseProblems(exercise.CheckAll(b.exercises))
	g := &generator{book: b, base: base, site: files{}}
	if err := g.addAssets(assets); err != nil {
		return nil, err
	}
	if err := g.addSearchIndex(); err != nil {
		return nil, err
	}
	err = errors.Join(g.addHome(), g.addChapters(), g.addPlayground(), g.addEmbeddedExercises(), g.addEmbedPage(),
		g.addPage(view{Layout: "contents", Page: &page{Title: "Contents", URL: contentsURL}}),
		g.addFile(notFoundFile, view{Layout: "missing", Root: base.EscapedPath(), Page: &page{Title: "Page not found"}}))
	for name, contents := range b.linked {
		if g.site[name] != nil {
			b.problemf(name, 1, "the site has a file of its own with this name")
		}
		g.site[name] = contents
	}
	if len(b.problems) > 0 {
		return nil, errors.Join(b.problems...)
	}
	return g.site, errors.Join(err, g.listOfflineFiles())
}

func (g *generator) addAssets(assets fs.FS) error {
	err := fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == manifest.BookFolder {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			g.site[name], err = fs.ReadFile(assets, name)
		}
		return err
	})
	if err == nil {
		err = json.Unmarshal(g.site[manifest.File], &g.assets)
	}
	if err != nil {
		return fmt.Errorf("the site's built assets are damaged: %w", err)
	}
	g.book.tex.Script = g.site[manifest.TeXConverter]
	delete(g.site, manifest.TeXConverter)
	delete(g.site, manifest.File)
	return nil
}

func (g *generator) addHome() error {
	if g.book.home == nil {
		return g.addPage(view{Layout: "contents", Page: &page{Title: g.book.Title}})
	}
	return g.addPage(view{Layout: "home", Page: g.book.home})
}

func (g *generator) addChapters() error {
	var views []view
	for _, s := range g.book.Sections {
		for _, p := range s.Pages {
			views = append(views, view{Layout: "chapter", Page: p, Section: s})
		}
	}
	for i, v := range views {
		if i > 0 {
			v.Previous = views[i-1].Page
		}
		if i+1 < len(views) {
			v.Next = views[i+1].Page
		}
		if err := g.addPage(v); err != nil {
			return err
		}
	}
	return nil
}

func (g *generator) addPlayground() error {
	first := g.book.examples[0]
	workspace, err := first.startingWith("")
	if err != nil {
		return fmt.Errorf("%s: %w", first.File, err)
	}
	workspace.Play = true
	return g.addPage(view{Layout: "play", Page: &page{Title: "Playground", URL: playURL}, Workspace: workspace, Examples: g.book.examples})
}

// addEmbedPage writes the page that embed.js puts in a frame. Its workspace has every
// button that a live example can have, and no program until the host sends one.
func (g *generator) addEmbedPage() error {
	workspace := liveExample{Example: examples.Example{Title: "Example", Action: "replay"}, Root: rootFrom(embedURL)}
	return g.addPage(view{Layout: "embed", Page: &page{Title: "Live example", URL: embedURL}, Workspace: workspace, Examples: g.book.examples})
}

func (g *generator) addPage(v view) (err error) {
	v.Root = rootFrom(v.Page.URL)
	if g.base.IsAbs() {
		v.Canonical = g.base.JoinPath(v.Page.Href()).String()
	}
	if v.Page.document != nil {
		if v.Body, err = g.book.render(v.Page); err != nil {
			return err
		}
	}
	return g.addFile(v.Page.URL+indexFile, v)
}

func (g *generator) addFile(name string, v view) error {
	v.Book, v.Assets, v.SearchIndex = g.book, g.assets, g.searchIndex
	v.FormulaStyles = g.formulaStyles()
	var text bytes.Buffer
	err := templates().ExecuteTemplate(&text, v.Layout, v)
	g.site[name] = text.Bytes()
	return err
}
