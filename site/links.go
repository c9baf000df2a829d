package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

// rootFrom is the relative URL of the site's root, seen from a page.
func rootFrom(pageURL string) string {
	return cmp.Or(strings.Repeat("../", strings.Count(pageURL, "/")), "./")
}

// resolveLinks points a page's links and images at their places in the site.
func (b *book) resolveLinks(p *page) {
	eachNode(p.document, func(node ast.Node) {
		var destination *[]byte
		switch node := node.(type) {
		case *ast.Link:
			destination = &node.Destination
		case *ast.Image:
			destination = &node.Destination
		default:
			return
		}
		resolved, err := b.resolve(p, string(*destination), node.Kind() == ast.KindImage)
		if err != nil {
			b.problemf(p.file, p.line(node), "broken link to %s: %v", *destination, err)
		}
		*destination = []byte(resolved)
	})
}

// resolve takes a link as its author wrote it: to a file, from the page's own
// folder or, after a slash, from the book's; or to /play/ or /contents/.
func (b *book) resolve(from *page, link string, isImage bool) (string, error) {
	u, err := url.Parse(link)
	if err != nil {
		return "", errors.New("it is not a URL")
	}
	if u.Scheme != "" || u.Host != "" {
		if isImage && u.Scheme != "data" {
			return "", errors.New("a page may load no image from another host, so put it in the book's folder")
		}
		if html.IsDangerousURL([]byte(link)) {
			return "", fmt.Errorf("a page may not link to a %s: address", u.Scheme)
		}
		return link, nil
	}
	name, fromRoot := strings.CutPrefix(u.Path, "/")
	if u.Path == "" {
		name = from.file
	} else if !fromRoot {
		name = path.Join(path.Dir(from.file), name)
	}
	name = path.Clean(name)
	if index := b.indexOf(name); b.pages[index] != nil {
		name = index
	}
	switch {
	case name == ".":
		u.Path = ""
	case name+"/" == playURL:
		u.Path, err = playURL, b.checkPlayFragment(u.Fragment)
	case name+"/" == contentsURL:
		u.Path = contentsURL
	case b.pages[name] != nil:
		if u.Path = b.pages[name].URL; u.Fragment != "" && b.pages[name].anchors[u.Fragment] == nil {
			err = fmt.Errorf("%s has no heading with the id %q", name, u.Fragment)
		}
	default:
		if u.Path, err = b.publish(name); err == nil && isImage {
			u.RawQuery = versionQuery(b.linked[name])
		}
	}
	return rootFrom(from.URL) + u.String(), err
}

func (b *book) checkPlayFragment(fragment string) error {
	file, namesExample := strings.CutPrefix(fragment, "example=")
	if !namesExample {
		return nil
	}
	_, err := b.example(file)
	return err
}

// publish copies one of the book's files into the site, and gives the path to link to.
// Only files that a page refers to are published.
func (b *book) publish(name string) (string, error) {
	if !fs.ValidPath(name) {
		return name, errors.New("it leads out of the book's folder")
	}
	contents, err := fs.ReadFile(b.folder, name)
	if err != nil {
		return name, fmt.Errorf("the book has no file %s", name)
	}
	b.linked[name] = contents
	if topFolder(name) == manifest.Hashed {
		// All in that folder is cached for ever, so a link there must change with its file.
		name = strings.TrimSuffix(name, path.Ext(name)) + "-" + digest(contents)[:10] + path.Ext(name)
		b.linked[name] = contents
	}
	return name, nil
}
