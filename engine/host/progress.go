package host

import (
	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/dialect"
)

// A Progress tells a page how far one verification has got. It gives each verdict
// once, so that following a long file costs no more than its report does.
type Progress struct {
	Source engine.Source
	told   map[heading]bool // nil until the first news
}

// A heading tells one function of a file from the others.
type heading struct {
	name string
	line int
}

// News gives, as JSON, the verdicts in soFar that it hasn't given before, or nil if there are none.
// The first news is never nil: it has the diagnostics too, and under "planned" every function of the file.
func (p *Progress) News(soFar engine.File) []byte {
	first := p.told == nil
	if first {
		p.told = map[heading]bool{}
	}
	var fresh []engine.Function
	for _, f := range soFar.Functions {
		if h := (heading{f.Name, f.Line}); !p.told[h] {
			p.told[h], fresh = true, append(fresh, f)
		}
	}
	if !first && len(fresh) == 0 {
		return nil
	}
	var e encoder
	e.object(func() {
		if first {
			list(&e, "diagnostics", soFar.Diagnostics, e.diagnostic)
			list(&e, "planned", headings(p.Source), e.heading)
		}
		list(&e, "functions", fresh, e.function)
	})
	return e.bytes
}

func headings(src engine.Source) (all []heading) {
	unit := driver.Load(src.Path, src.Text, dialect.Name(src.Dialect))
	if unit.Program == nil {
		return nil
	}
	for _, f := range unit.Program.Funcs {
		if f.Role == core.RoleDeclared {
			all = append(all, heading{f.Name, unit.File.Line(f.NameSpan.Start)})
		}
	}
	return all
}

func (e *encoder) heading(h heading) {
	e.object(func() {
		e.text("name", h.name)
		e.number("line", h.line)
	})
}
