package host

import (
	"slices"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// A Progress tells a page how far one verification has got. It gives each verdict
// once, so that following a long file costs no more than its report does.
type Progress struct {
	told  map[engine.Heading]bool // nil until the first news
	doing []engine.Heading
}

// News gives, as JSON, the verdicts in soFar that it hasn't given before, and under "doing" the functions on which
// something slow is being tried. It is nil if neither has changed.
// The first news is never nil: it has the diagnostics too, and under "planned" every function of the file.
func (p *Progress) News(soFar engine.File) []byte {
	news := struct {
		Diagnostics []engine.Diagnostic `json:"diagnostics,omitzero"`
		Planned     []engine.Heading    `json:"planned,omitzero"`
		Functions   []engine.Function   `json:"functions"`
		Doing       []engine.Heading    `json:"doing,omitzero"`
	}{Functions: []engine.Function{}}
	for _, h := range soFar.Planned {
		if h.Doing != "" {
			news.Doing = append(news.Doing, h)
		}
	}
	first := p.told == nil
	if first {
		p.told, news.Diagnostics, news.Planned = map[engine.Heading]bool{}, soFar.Diagnostics, soFar.Planned
	}
	for _, f := range soFar.Functions {
		if h := (engine.Heading{Name: f.Name, Line: f.Line}); !p.told[h] {
			p.told[h], news.Functions = true, append(news.Functions, f)
		}
	}
	if !first && len(news.Functions) == 0 && slices.Equal(news.Doing, p.doing) {
		return nil
	}
	p.doing = news.Doing
	return report.JSON(news)
}
