package strength

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// An excerpt is the study of a file without the functions that have no bearing on one subject.
// Each change costs a compilation, so trying them on the whole of a long file would be quadratic.
type excerpt struct {
	*Study
	of, subject *subject // in the whole file, and here
	shift       int      // how much earlier its text is here
}

// excerptFor is the whole file if little could be left out of it, or if the rest doesn't stand by itself.
func (s *Study) excerptFor(sub *subject) *excerpt {
	const leastDropped = 1000 // bytes
	whole, needed, text := &excerpt{s, sub, sub, 0}, s.neededBy(sub), s.Unit.File.Text
	var rest strings.Builder
	var kept []*subject
	from, shift := 0, 0
	for _, other := range s.subjects {
		at := other.Func.Span
		if other == sub {
			shift = from - rest.Len()
		}
		// A change can call for a function that the original doesn't, as when min becomes max.
		if _, swappedIn := swaps[other.Func.Name]; needed[other] || swappedIn || at.Start < from || at.End > len(text) {
			kept = append(kept, other)
			continue
		}
		// Lines keep their numbers.
		rest.WriteString(text[from:at.Start] + strings.Repeat("\n", strings.Count(text[at.Start:at.End], "\n")))
		from = at.End
	}
	if rest.WriteString(text[from:]); s.fragment || len(text)-rest.Len() < leastDropped {
		return whole
	}
	part := &Study{Unit: s.Unit.Edited(rest.String()), options: s.options}
	if part.Unit.Program == nil || part.Unit.HasErrors() {
		return whole
	}
	part.survey(verify.Program(part.Unit.Program, s.verifyOptions()))
	if !slices.EqualFunc(kept, part.subjects, func(a, b *subject) bool { return a.Func.Name == b.Func.Name && a.Status == b.Status }) {
		return whole
	}
	moved := part.subjects[slices.Index(kept, sub)]
	if moved.Func.Span.Start != sub.Func.Span.Start-shift {
		return whole
	}
	return &excerpt{part, sub, moved, shift}
}

// neededBy marks sub, the contracts that a change to it can reach, and all that these depend on.
func (s *Study) neededBy(sub *subject) map[*subject]bool {
	needed, seen := map[*subject]bool{}, map[*core.Func]bool{}
	var pending []*core.Func
	for _, root := range append(s.outline.affected(sub), sub) {
		pending = append(pending, root.Func)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !seen[f] {
			seen[f], pending = true, append(pending, s.graph.Dependencies(f)...)
			if owner := s.outline.subjects[f]; owner != nil {
				needed[owner], pending = true, append(pending, owner.Func)
			}
		}
	}
	return needed
}

// moved is a change to the whole file, as one to the excerpt.
func (e *excerpt) moved(c change) change {
	c.Span = source.Span{Start: c.Start - e.shift, End: c.End - e.shift}
	return c
}
