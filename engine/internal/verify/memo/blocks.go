package memo

import (
	"slices"
	"sort"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A block is the whole lines that one function takes up, or several that share a line.
// Its span ends before its last line break.
type block struct {
	source.Span
	id int // of its file's path and its text
}

// A Spot names an offset in a way that survives edits to other blocks.
type Spot struct {
	block  int // the id of the one that holds the offset, or else of its whole file
	offset int // from the start of that
	// Code from no file is reported at line 1, so a spot on that line may not be the block's at all.
	top bool
}

// A Layout is where the blocks of one program are.
type Layout struct {
	files    *source.FileSet
	identify func(text string) int
	blocks   []block
	starts   map[int]int // by id
	rests    map[*source.File]int
	wholes   map[*source.File]int // the ids of whole files; nil until one is needed
}

func newLayout(program *core.Program, identify func(text string) int) *Layout {
	l := &Layout{files: program.Files, identify: identify, starts: map[int]int{}, rests: map[*source.File]int{}}
	var spans []source.Span
	for _, f := range program.Funcs {
		if file := program.FileOf(f); file != nil {
			last := file.Line(max(f.Span.Start, f.Span.End-1))
			spans = append(spans, source.Span{Start: file.LineStart(file.Line(f.Span.Start)), End: file.LineStart(last) + len(file.LineText(last))})
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	for i := 0; i < len(spans); {
		b := block{Span: spans[i]}
		for i++; i < len(spans) && spans[i].Start <= b.End; i++ {
			b.End = max(b.End, spans[i].End)
		}
		b.id = l.id(b.Span)
		// A second block with the same text would make its id mean two places.
		if _, taken := l.starts[b.id]; !taken {
			l.starts[b.id], l.blocks = b.Start, append(l.blocks, b)
		}
	}
	return l
}

func (l *Layout) id(s source.Span) int {
	file := l.files.File(s.Start)
	return l.identify(file.Path + "\x00" + file.Slice(s))
}

// holder is the block that offset is in, or nil.
func (l *Layout) holder(offset int) *block {
	if i := l.search(offset); i < len(l.blocks) && l.blocks[i].Start <= offset {
		return &l.blocks[i]
	}
	return nil
}

// search is the index of the first block that doesn't end before offset.
func (l *Layout) search(offset int) int {
	return sort.Search(len(l.blocks), func(i int) bool { return l.blocks[i].End >= offset })
}

// restID identifies a file's text outside every block, without its blank lines.
func (l *Layout) restID(file *source.File) int {
	if l.rests[file] == 0 {
		var rest strings.Builder
		whole := file.Span()
		keep := func(end int) {
			for line := range strings.Lines(file.Slice(source.Span{Start: whole.Start, End: end})) {
				if strings.TrimSpace(line) != "" {
					rest.WriteString(line)
				}
			}
		}
		for i := l.search(whole.Start); i < len(l.blocks) && l.blocks[i].End <= whole.End; i++ {
			keep(l.blocks[i].Start)
			whole.Start = l.blocks[i].End
		}
		keep(whole.End)
		l.rests[file] = l.identify(rest.String())
	}
	return l.rests[file]
}

// wholeID identifies a file's path and all its text.
func (l *Layout) wholeID(file *source.File) int {
	if l.wholes == nil {
		l.wholes = map[*source.File]int{}
		for _, f := range l.files.All() {
			l.wholes[f] = l.id(f.Span())
			l.starts[l.wholes[f]] = f.Base
		}
	}
	return l.wholes[file]
}

// Spot names an offset. One outside every block can be found only while its file is unchanged.
func (l *Layout) Spot(offset int) Spot {
	file := l.files.File(offset)
	if b := l.holder(offset); b != nil {
		return Spot{b.id, offset - b.Start, file.Line(offset) == 1}
	}
	return Spot{block: l.wholeID(file), offset: offset - file.Base}
}

// Offset finds a spot of an earlier program in this one.
func (l *Layout) Offset(s Spot) (offset int, found bool) {
	start, found := l.starts[s.block]
	if !found {
		l.wholeID(nil)
		start, found = l.starts[s.block]
	}
	return start + s.offset, found && (!s.top || l.files.Line(start) == 1)
}
