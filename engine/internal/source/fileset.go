package source

import (
	"fmt"
	"sort"
)

// A FileSet gives each of its files a range of offsets of its own, as go/token
// does, so that a Span alone tells which file it is in. The zero value is empty.
type FileSet struct{ files []*File }

// Add makes a file of text, after the others.
func (s *FileSet) Add(path, text string) *File {
	f := NewFile(path, text)
	if n := len(s.files); n > 0 {
		// The gap keeps the end of one file apart from the start of the next.
		f.Base = s.files[n-1].Span().End + 1
	}
	s.files = append(s.files, f)
	return f
}

// All lists the files in the order in which they were added.
func (s *FileSet) All() []*File { return s.files }

// File is the file that holds offset. The set must not be empty.
func (s *FileSet) File(offset int) *File {
	after := sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > offset })
	return s.files[max(after, 1)-1]
}

// Slice is the text of a span.
func (s *FileSet) Slice(span Span) string { return s.File(span.Start).Slice(span) }

// Excerpt is the text of a span on one line.
func (s *FileSet) Excerpt(span Span) string { return s.File(span.Start).Excerpt(span) }

// Line is the number of the line that holds offset, in its own file.
func (s *FileSet) Line(offset int) int { return s.File(offset).Line(offset) }

// Position is the line and column of offset, in its own file.
func (s *FileSet) Position(offset int) Position { return s.File(offset).Position(offset) }

// Where names the line of a span to a reader of the file from: "line 3", or
// "line 3 of lib/x.ig" if it is in another.
func (s *FileSet) Where(at Span, from *File) string {
	f := s.File(at.Start)
	if f == from || f.Path == "" {
		return fmt.Sprintf("line %d", f.Line(at.Start))
	}
	return fmt.Sprintf("line %d of %s", f.Line(at.Start), f.Path)
}
