package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// Counts say how much was tried.
type Counts struct {
	Programs, Runs int
	// These count obligations. The false ones, at which some run fails, are the chances of a wrong proof.
	Proved, Refuted, Vacuous, Open, False int
}

func (c *Counts) count(status verify.Status, isFalse bool) {
	switch status {
	case verify.Proved:
		c.Proved++
	case verify.Refuted:
		c.Refuted++
	case verify.Vacuous:
		c.Vacuous++
	default:
		c.Open++
	}
	if isFalse {
		c.False++
	}
}

func (c Counts) plus(d Counts) Counts {
	return Counts{c.Programs + d.Programs, c.Runs + d.Runs, c.Proved + d.Proved, c.Refuted + d.Refuted, c.Vacuous + d.Vacuous, c.Open + d.Open, c.False + d.False}
}

// A Tally adds up outcomes. The zero value is empty.
type Tally struct {
	All                Counts
	Dialects, Features map[string]Counts
	Rejected           int // programs that didn't compile, which All leaves out
	Findings           map[string][]uint64
}

// Add counts an outcome.
func (t *Tally) Add(o Outcome) {
	if t.Dialects == nil {
		t.Dialects, t.Features, t.Findings = map[string]Counts{}, map[string]Counts{}, map[string][]uint64{}
	}
	if o.Rejected != nil {
		t.Rejected++
	}
	if o.Finding != nil {
		t.Findings[o.Finding.Kind] = append(t.Findings[o.Finding.Kind], o.Seed)
	}
	t.All, t.Dialects[o.Dialect] = t.All.plus(o.Counts), t.Dialects[o.Dialect].plus(o.Counts)
	for _, name := range o.Features {
		t.Features[name] = t.Features[name].plus(o.Counts)
	}
}

// String is a table of the counts, and the seeds of the findings.
func (t *Tally) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name string, c Counts) {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t\n", name, c.Programs, c.Runs, c.Proved, c.Refuted, c.Vacuous, c.Open, c.False)
	}
	_, _ = fmt.Fprintln(table, "\tprograms\truns\tproved\trefuted\tvacuous\topen\tfalse\t")
	for _, counts := range []map[string]Counts{t.Features, t.Dialects} {
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			row(name, counts[name])
		}
	}
	row("all", t.All)
	_ = table.Flush() // a strings.Builder takes every write
	fmt.Fprintf(&out, "%d more didn't compile\n", t.Rejected)
	for _, kind := range slices.Sorted(maps.Keys(t.Findings)) {
		fmt.Fprintf(&out, "%s: seeds %v\n", kind, t.Findings[kind])
	}
	return out.String()
}
