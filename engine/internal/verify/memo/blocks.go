package memo

import (
	"slices"
	"sort"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A block is the whole lines that one function takes up, or several that share a line.
type block struct {
	source.Span
	first, last int // lines
	id          int // of its text
}

// A Spot names a line in a way that survives edits to other blocks.
type Spot struct {
	block int // the id of the one that holds the line, or 0
	line  int // counted from the block's first, or else the line itself
	// Code from no file is reported at line 1, so that line may not be the block's at all.
	top bool
}

// A Layout is where the blocks of one program are.
type Layout struct {
	file      *source.File
	blocks    []block
	firstLine map[int]int // by id
}

func newLayout(program *core.Program, identify func(text string) int) *Layout {
	l := &Layout{file: program.File, firstLine: map[int]int{}}
	text := program.File.Text
	var spans []source.Span
	for _, f := range program.Funcs {
		if !f.Span.IsZero() {
			spans = append(spans, f.Span)
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	for _, span := range spans {
		first, last := l.file.Line(span.Start), l.file.Line(max(span.Start, span.End-1))
		if n := len(l.blocks) - 1; n >= 0 && first <= l.blocks[n].last {
			l.blocks[n].last = max(l.blocks[n].last, last)
		} else {
			l.blocks = append(l.blocks, block{first: first, last: last})
		}
	}
	distinct := l.blocks[:0]
	for _, b := range l.blocks {
		b.Span = source.Span{Start: l.file.LineStart(b.first), End: l.file.LineStart(b.last + 1)}
		// A second block with the same text would make its id mean two places.
		if b.id = identify(text[b.Start:b.End]); l.firstLine[b.id] == 0 {
			l.firstLine[b.id], distinct = b.first, append(distinct, b)
		}
	}
	l.blocks = distinct
	return l
}

// holder is the block that offset is in, or nil.
func (l *Layout) holder(offset int) *block {
	i := sort.Search(len(l.blocks), func(i int) bool { return l.blocks[i].End > offset })
	if i == len(l.blocks) || l.blocks[i].Start > offset {
		return nil
	}
	return &l.blocks[i]
}

// rest is the text outside every block, without its blank lines.
func (l *Layout) rest() string {
	var rest strings.Builder
	from, end := 0, source.Span{Start: len(l.file.Text)}
	for _, b := range append(slices.Clip(l.blocks), block{Span: end}) {
		for line := range strings.Lines(l.file.Text[from:b.Start]) {
			if strings.TrimSpace(line) != "" {
				rest.WriteString(line)
			}
		}
		from = b.End
	}
	return rest.String()
}

// Spot names a line.
func (l *Layout) Spot(line int) Spot {
	if line > 0 {
		if b := l.holder(l.file.LineStart(line)); b != nil {
			return Spot{b.id, line - b.first, line == 1}
		}
	}
	return Spot{line: line}
}

// Line finds a spot of an earlier program in this one.
func (l *Layout) Line(s Spot) (line int, found bool) {
	first, found := l.firstLine[s.block]
	return first + s.line, s.block == 0 || found && (!s.top || first == 1)
}
