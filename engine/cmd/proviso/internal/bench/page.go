package bench

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/stats"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
)

// A page is text for a terminal.
type page struct{ strings.Builder }

// line escapes what it writes, so that no solution or manifest can forge a line.
func (p *page) line(format string, args ...any) {
	p.WriteString(terminal.Escape(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) verdict(name string, r Result) {
	if r.Passed {
		p.line("pass  %s", name)
	} else {
		p.line("FAIL  %s: %s", name, r.Reason)
	}
}

// table sets the first column to the left and the rest to the right.
func (p *page) table(rows [][]any) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(fmt.Sprint(cell)))
		}
	}
	for _, row := range rows {
		text := fmt.Sprintf("%-*v", widths[0], row[0])
		for i, cell := range row[1:] {
			text += fmt.Sprintf("  %*v", widths[i+1], cell)
		}
		p.line("%s", text)
	}
}

func (p *page) share(label string, s stats.Share) {
	p.line("%s: %d/%d, %.1f%% (95%% confidence interval %.1f%% to %.1f%%)", label, s.Count, s.Total, 100*s.Rate, 100*s.Low, 100*s.High)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func share[T any](items []T, counts func(T) bool) stats.Share {
	return stats.Wilson(len(filter(items, counts)), len(items))
}
