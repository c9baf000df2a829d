package terminal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/tools/tests"
)

// TestResults renders a file's properties and the tests that didn't pass, or all of its tests.
func (p *Printer) TestResults(path string, results []tests.Result, all bool) {
	results = slices.DeleteFunc(slices.Clone(results), func(r tests.Result) bool { return r.Status == tests.Passed && !all })
	if len(results) == 0 {
		return
	}
	p.say(bold, "%s", path).end()
	for _, r := range results {
		p.testResult(path, r)
	}
	p.end()
}

func (p *Printer) testResult(path string, r tests.Result) {
	mark, s, words, reason := "✓", green, strings.ToUpper(string(r.Status)), r.Reason
	switch r.Status {
	case tests.Failed:
		mark, s = "✗", red
	case tests.Unknown:
		mark, s = "?", yellow
	case tests.Tested:
		mark, s, words = "~", yellow, words+" ("+count(r.Cases, "case")+")"
	case tests.Proved:
		words, reason = strings.TrimSpace(words+" "+reason), ""
	}
	p.say(plain, "  ").say(s, "%s", mark).say(plain, " %s  ", r.Name).say(s, "%s", words).say(dim, "  (%s:%d)", path, r.Line).end()
	p.detail(detailIndent, "with", report.Pairs(r.Args))
	p.detail(detailIndent, "because", reason)
	if v := r.Violation; v != nil {
		p.label(detailIndent, dim, "at").say(plain, "%s", v.Condition).say(dim, "  (%s:%d:%d)", cmp.Or(v.File, path), v.Line, v.Column).end()
		p.detail(detailIndent, "arguments", report.Pairs(v.Args))
		p.detail(detailIndent, "result", v.Result)
		if len(v.Route) > 1 {
			p.detail(detailIndent, "route", report.Chain(v.Route))
		}
	}
	for line := range strings.Lines(r.Output) {
		p.detail(detailIndent, "printed", strings.TrimSuffix(line, "\n"))
	}
}

// TestSummary renders the last line of a run of tests.
func (p *Printer) TestSummary(results []tests.Result) {
	if len(results) == 0 {
		p.say(bold, "no test was found").end()
		return
	}
	counts := map[tests.Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}
	tallies := report.Each([]tests.Status{tests.Passed, tests.Proved, tests.Tested, tests.Failed, tests.Unknown}, func(s tests.Status) tally { return tally{counts[s], string(s)} })
	p.say(bold, "%s: %s", count(len(results), "test"), strings.Join(nonZero(tallies), ", ")).end()
}
