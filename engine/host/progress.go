package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Progress tells a page how far one verification has got. It gives each verdict
// once, so that following a long file costs no more than its report does.
type Progress struct {
	told map[engine.Heading]bool // nil until the first news
}

// News gives, as JSON, the verdicts in soFar that it hasn't given before, or nil if there are none.
// The first news is never nil: it has the diagnostics too, and under "planned" every function of the file.
func (p *Progress) News(soFar engine.File) []byte {
	news := struct {
		Diagnostics []engine.Diagnostic `json:"diagnostics,omitzero"`
		Planned     []engine.Heading    `json:"planned,omitzero"`
		Functions   []engine.Function   `json:"functions"`
	}{Functions: []engine.Function{}}
	first := p.told == nil
	if first {
		p.told, news.Diagnostics, news.Planned = map[engine.Heading]bool{}, soFar.Diagnostics, soFar.Planned
	}
	for _, f := range soFar.Functions {
		if h := (engine.Heading{Name: f.Name, Line: f.Line}); !p.told[h] {
			p.told[h], news.Functions = true, append(news.Functions, f)
		}
	}
	if !first && len(news.Functions) == 0 {
		return nil
	}
	return report.JSON(news)
}
