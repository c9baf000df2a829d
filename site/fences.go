package site

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/examples"
)

// A fence is a block of code in a page.
type fence struct {
	page *page
	line int      // of its opening
	info []string // the words after its opening
	body string
}

// A fenceKind makes something other than a listing out of a fence.
type fenceKind struct {
	template string                          // in templates/
	read     func(*book, fence) (any, error) // gives the template's data; an error fails the build at the fence's line
	search   func(*book, fence) string       // gives the text by which a reader can find it; may be nil
}

// fenceKinds is keyed by a fence's first word. One that needs a script is also among the widgets of page.ts.
var fenceKinds = map[string]fenceKind{
	"example": liveFence,
	"shadow":  eliminationFence,
	"chart":   chartFence,
	"suite":   suiteFence,
}

var listingFence = fenceKind{
	template: "code",
	read: func(_ *book, f fence) (any, error) {
		return struct{ Language, Code string }{f.word(), f.body}, nil
	},
	search: func(_ *book, f fence) string { return f.body },
}

func (f fence) word() string {
	if len(f.info) == 0 {
		return ""
	}
	return f.info[0]
}

func (f fence) kind() fenceKind {
	if kind, found := fenceKinds[f.word()]; found {
		return kind
	}
	if isLive(f.info) {
		return liveFence
	}
	return listingFence
}

// root is the site's root, seen from the fence's page.
func (f fence) root() string { return rootFrom(f.page.URL) }

// decode reads a body that is YAML, and refuses fields that the value lacks.
func (f fence) decode(into any) error {
	if err := examples.Decode([]byte(f.body), into); err != nil {
		return yamlError{err}
	}
	return nil
}

// renderFence writes a fence, or records its fault in the book.
func (b *book) renderFence(w io.Writer, f fence) error {
	for _, name := range slices.Sorted(maps.Keys(fenceKinds)) {
		if _, known := fenceKinds[f.word()]; !known && isSlipFor(strings.ToLower(f.word()), name) {
			b.problemf(f.page.file, f.line, "there is no fence `%s`; did you mean `%s`?", f.word(), name)
		}
	}
	kind := f.kind()
	data, err := kind.read(b, f)
	switch {
	case errors.As(err, new(yamlError)):
		b.yamlProblem(f.page.file, f.line, err)
	case err != nil:
		b.problemf(f.page.file, f.line, "%v", err)
	default:
		return templates().ExecuteTemplate(w, kind.template, data)
	}
	return nil
}

// isSlipFor reports whether at most one letter is wrong, missing or extra, or two are swapped.
func isSlipFor(typed, meant string) bool {
	for typed != "" && meant != "" && typed[0] == meant[0] {
		typed, meant = typed[1:], meant[1:]
	}
	for typed != "" && meant != "" && typed[len(typed)-1] == meant[len(meant)-1] {
		typed, meant = typed[:len(typed)-1], meant[:len(meant)-1]
	}
	isSwap := len(typed) == 2 && meant == typed[1:]+typed[:1]
	return isSwap || len(typed) <= 1 && len(meant) <= 1
}
