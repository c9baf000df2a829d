package soak

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/flow"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// checkSuggestions pastes each suggested requires in, and sees that it removes what it is said to.
func (t *trial) checkSuggestions(result verify.Result) {
	f := result.Func
	if len(f.Ensures) == 0 {
		return
	}
	for _, o := range result.Obligations {
		if o.Suggestion == "" {
			continue
		}
		before := f.Ensures[0]
		if slices.ContainsFunc(f.Requires, func(c *core.Clause) bool { return c.Site.Span.Contains(flow.SpanOf(o.Place)) }) {
			before = f.Requires[0]
		}
		found, moved := t.withRequires(f, before, o.Suggestion)
		at := spotOf(o.Place)
		if args := found.failures[spot{moved(at.call), moved(at.site), at.kind}]; args != nil {
			t.find(BadSuggestion, "with the suggested %s, %s still fails", o.Suggestion, t.call(f, args))
		}
	}
	for _, w := range result.Warnings {
		if w.Kind != "overflow" || w.Suggestion == "" {
			continue
		}
		if found, _ := t.withRequires(f, f.Ensures[0], w.Suggestion); found.overflow != nil {
			t.find(BadSuggestion, "with the suggested %s, %s still overflows", w.Suggestion, t.call(f, found.overflow))
		}
	}
}

// withRequires runs f with one more requires, on a line before that of a clause. moved says where a span then is.
func (t *trial) withRequires(f *core.Func, before *core.Clause, condition string) (found truth, moved func(source.Span) source.Span) {
	at, line := strings.LastIndex(t.Text[:before.Site.Span.Start], "\n")+1, fmt.Sprintf(t.language.requires, condition)
	return t.truthIn(t.Text[:at]+line+t.Text[at:], f.Name), func(s source.Span) source.Span {
		if s.Start >= at {
			s.Start += len(line)
		}
		if s.End > at {
			s.End += len(line)
		}
		return s
	}
}
