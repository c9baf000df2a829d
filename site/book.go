package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/proviso-verify/proviso/examples"
	"github.com/proviso-verify/proviso/site/internal/exercise"
	"github.com/proviso-verify/proviso/site/internal/manifest"
	"github.com/proviso-verify/proviso/site/internal/tex"
)

const (
	examplesFolder = "examples"
	playURL        = "play/"
	contentsURL    = "contents/"
	embedURL       = "embed/"
)

// A book is a folder of Markdown, parsed.
type book struct {
	settings
	folder   fs.FS
	label    string           // the folder's name in messages
	pages    map[string]*page // by file
	home     *page            // nil if the book has none
	Sections []*section
	chapters int                    // how many pages have a number
	examples []checkedExample       // the book's own, then the built-in ones
	inline   map[string]inlineCheck // by a fence's dialect and body
	linked   files                  // the other files that pages refer to
	problems []error
	tex      tex.Converter

	exercises         []*exercise.Exercise
	EmbeddedExercises string // the path, from the site's root, of their markup for the embed page
}

// settings is what a book says of itself in its book.yaml.
type settings struct {
	Title       string            `yaml:"title"`
	Description string            `yaml:"description"`
	Language    string            `yaml:"language"`  // of the pages' text, as a tag such as "pt-BR"
	Order       []string          `yaml:"order"`     // files to list first in their sections
	Parts       map[string]string `yaml:"parts"`     // the title of the section that starts at a file
	Summaries   map[string]string `yaml:"summaries"` // by file
}

// A section is the pages of one top-level folder, or those of none, or one part of either.
type section struct {
	Title string
	Pages []*page

	folderTitle string
}

// A page is one Markdown file.
type page struct {
	Title    string
	URL      string // from the site's root: "" or ending in a slash
	Number   int    // its place among the numbered chapters, or 0
	Summary  string // from the book's settings, or else its first sentence
	Headings []heading
	file     string
	source   []byte
	document ast.Node
	anchors  map[string]ast.Node // by id
	idPrefix string              // for a text that is set within another page

	exercises []placement
}

// Href is the page's URL as a link writes it.
func (p *page) Href() string { return (&url.URL{Path: p.URL}).String() }

// A heading is one of a page's second-level headings.
type heading struct{ Title, ID string }

func readBook(folder fs.FS, label string) (*book, error) {
	b := &book{folder: folder, label: label, pages: map[string]*page{}, linked: files{}}
	settingsFile := "book.yaml"
	if _, err := fs.Stat(folder, settingsFile); err != nil {
		settingsFile = "book.yml"
	}
	text, err := fs.ReadFile(folder, settingsFile)
	if err == nil {
		err = examples.Decode(text, &b.settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.yamlProblem(settingsFile, 0, err)
		return nil, errors.Join(b.problems...)
	}
	names, err := b.markdownFiles()
	if err != nil {
		return nil, err
	}
	mustBePages := func(field string, files []string) {
		for _, name := range files {
			if !slices.Contains(names, name) {
				before, _, _ := bytes.Cut(text, []byte(name))
				b.problemf(settingsFile, 1+bytes.Count(before, []byte("\n")), "`%s` names %s, which is not a page", field, name)
			}
		}
	}
	mustBePages("order", b.Order)
	mustBePages("summaries", slices.Sorted(maps.Keys(b.Summaries)))
	mustBePages("parts", slices.Sorted(maps.Keys(b.Parts)))
	owners := map[string]string{
		playURL: "the playground", contentsURL: "the contents", embedURL: "the page for embedding",
		manifest.Hashed + "/": "the site's scripts",
	}
	for _, name := range names {
		p, err := b.readPage(name)
		if err != nil {
			return nil, err
		}
		if owner, taken := owners[p.URL]; taken {
			b.problemf(name, 1, "its address /%s is taken by %s", p.URL, owner)
		}
		owners[p.URL] = name
		b.add(p)
	}
	if b.home != nil {
		b.Title = cmp.Or(b.Title, b.home.Title)
	}
	b.Title = cmp.Or(b.Title, "A book of contracts")
	return b, nil
}

// markdownFiles lists the pages in reading order.
func (b *book) markdownFiles() ([]string, error) {
	var names []string
	err := fs.WalkDir(b.folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && path.Ext(name) == ".md":
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the book in %s: %w", b.label, err)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no Markdown files", b.label)
	}
	rank := func(name string) uint { return uint(slices.Index(b.Order, name)) } // those not listed come last
	place := map[string]string{}
	for _, name := range names {
		if place[name] = naturalKey(name); b.isIndex(name) {
			place[name] = strings.TrimSuffix(place[name], path.Base(name)) // before the rest of its folder
		}
	}
	slices.SortFunc(names, func(x, y string) int {
		return cmp.Or(cmp.Compare(naturalKey(topFolder(x)), naturalKey(topFolder(y))), cmp.Compare(topFolder(x), topFolder(y)),
			cmp.Compare(rank(x), rank(y)), cmp.Compare(place[x], place[y]))
	})
	return names, nil
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey sorts 2-loops.md before 10-replay.md.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%09s", number) })
}

func topFolder(name string) string {
	if folder, _, nested := strings.Cut(name, "/"); nested {
		return folder
	}
	return ""
}

func (b *book) readPage(name string) (*page, error) {
	source, err := fs.ReadFile(b.folder, name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the book in %s: %w", b.label, err)
	}
	source, line, err := decodePage(source)
	if err != nil {
		b.problemf(name, line, "%v", err)
	}
	p := &page{file: name, URL: b.pageURL(name), source: source, Summary: b.Summaries[name]}
	if p.parse(); p.Title == "" {
		b.problemf(name, 1, "a page needs a title, as in `# Title`")
	}
	return p, nil
}

var (
	orderPrefix = regexp.MustCompile(`^\d+[-_](.)`)
	yearPrefix  = regexp.MustCompile(`^(19|20)\d\d\D`)
)

// withoutOrder drops the numbers that put files in order. They are left out of
// addresses, so that renumbering chapters breaks no link. A date is part of a name.
func withoutOrder(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		if !yearPrefix.MatchString(part) {
			parts[i] = orderPrefix.ReplaceAllString(part, "$1")
		}
	}
	return strings.Join(parts, "/")
}

func (b *book) pageURL(file string) string {
	if b.isIndex(file) {
		return withoutOrder(strings.TrimSuffix(file, path.Base(file)))
	}
	return withoutOrder(strings.TrimSuffix(file, ".md")) + "/"
}

// indexOf names the file that stands for a folder, whether or not there is one.
func (b *book) indexOf(folder string) string {
	index := path.Join(folder, "index.md")
	if _, err := fs.Stat(b.folder, index); err != nil {
		return path.Join(folder, "README.md")
	}
	return index
}

func (b *book) isIndex(file string) bool { return file == b.indexOf(path.Dir(file)) }

func (b *book) add(p *page) {
	b.pages[p.file] = p
	if p.URL == "" {
		b.home = p
		return
	}
	title := "Chapters"
	if topFolder(p.file) != "" {
		words := []rune(strings.ReplaceAll(topFolder(p.URL), "-", " "))
		title = strings.ToUpper(string(words[:1])) + string(words[1:])
	}
	if n := len(b.Sections); n == 0 || b.Sections[n-1].folderTitle != title || b.Parts[p.file] != "" {
		b.Sections = append(b.Sections, &section{Title: cmp.Or(b.Parts[p.file], title), folderTitle: title})
	}
	last := b.Sections[len(b.Sections)-1]
	if topFolder(p.file) == "" && withoutOrder(p.file) != p.file {
		b.chapters++
		p.Number = b.chapters
	}
	last.Pages = append(last.Pages, p)
}

func (b *book) pagesInOrder() (pages []*page) {
	if b.home != nil {
		pages = append(pages, b.home)
	}
	for _, s := range b.Sections {
		pages = append(pages, s.Pages...)
	}
	return pages
}
