package picture

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// The most that is drawn of an array, and of an array of arrays.
const (
	mostCells   = 100
	mostRows    = 12
	mostColumns = 24
)

// contents looks through a reference to a sequence.
func contents(t *core.Type, v value.Value) (elem *core.Type, items []value.Value) {
	if t.Cell && len(v.Items()) == 1 {
		return t.Elem.Elem, v.Items()[0].Items()
	} else if t.Cell {
		return t.Elem.Elem, nil
	}
	return t.Elem, v.Items()
}

func isGrid(t *core.Type) bool {
	row, _ := contents(t, value.Value{})
	return isSequence(row) || row.Cell && isSequence(row.Elem)
}

// row gives the cells of one row of a grid, or of any other figure's only one.
func (k *sketch) row(n int) []value.Value {
	elem, items := contents(k.t, k.value)
	if !isGrid(k.t) {
		return items
	}
	if n < 0 || n >= len(items) {
		return nil
	}
	_, items = contents(elem, items[n])
	return items
}

// fill gives a figure its cells: of a long row, those near the ends and near whatever is pointed out.
func (s *scene) fill(k *sketch) {
	var rows, columns []int
	for _, m := range k.Marks {
		rows, columns = append(rows, m.Row), append(columns, m.At)
	}
	for _, p := range k.Pointers {
		if p.IsRow {
			rows = append(rows, p.At)
		} else {
			columns = append(columns, p.At)
		}
	}
	for _, claim := range k.Claims {
		for _, stretch := range claim.Stretches {
			columns = append(columns, stretch.From, stretch.To-1)
		}
	}
	elem, items := contents(k.t, k.value)
	most := mostCells
	if isGrid(k.t) {
		k.Kind, k.Height, rows, most = "grid", len(items), near(rows, len(items), mostRows), mostColumns
		elem, _ = contents(elem, value.Value{})
	} else if k.Kind, rows = "array", []int{0}; s.isList(k.t) {
		k.Kind = "list"
	}
	width := 0
	for _, n := range rows {
		width = max(width, len(k.row(n)))
	}
	columns = near(columns, width, most)
	for _, n := range rows {
		cells := k.row(n)
		row := report.Row{At: n, Length: len(cells), Cells: []report.Cell{}}
		for _, at := range columns {
			if at < len(cells) {
				row.Cells = append(row.Cells, report.Cell{At: at, Text: s.text(elem, cells[at])})
			}
		}
		k.Rows = append(k.Rows, row)
	}
}

// near chooses at most so many of the positions below a length: those wanted, the two ends, and then their neighbours.
func near(wanted []int, length, most int) (chosen []int) {
	wanted = append(wanted, 0, length-1)
	seen := map[int]bool{}
	for distance := 0; len(chosen) < min(length, most); distance++ {
		for _, at := range wanted {
			for _, at := range [...]int{at - distance, at + distance} {
				if 0 <= at && at < length && !seen[at] && len(chosen) < most {
					seen[at], chosen = true, append(chosen, at)
				}
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}

// markChanges marks the cells that differ from those last drawn, as they do once a callee or the library has written to them.
func markChanges(figures, before []report.Figure) {
	for i := range figures {
		f := &figures[i]
		j := slices.IndexFunc(before, func(old report.Figure) bool { return old.Name == f.Name })
		if j < 0 || f.Kind == "list" {
			continue
		}
		for _, row := range f.Rows {
			n := slices.IndexFunc(before[j].Rows, func(old report.Row) bool { return old.At == row.At })
			if n < 0 {
				continue
			}
			old := before[j].Rows[n]
			for _, cell := range row.Cells {
				at, wasDrawn := slices.BinarySearchFunc(old.Cells, cell.At, func(c report.Cell, at int) int { return c.At - at })
				if wasDrawn && old.Cells[at] != cell || cell.At >= old.Length {
					addMark(f, report.Mark{Kind: written, Row: row.At, At: cell.At})
				}
			}
		}
	}
}
