package strength

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/launch"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// diff is the line that a change is on, without and with it. A change over
// several lines is shown on one, and long stretches lose their middles.
func diff(file *source.File, c change) (before, after string) {
	const context, longest = 80, 120 // in code points
	text := file.Text
	head := []rune(text[strings.LastIndexByte(text[:c.Start], '\n')+1 : c.Start])
	if len(head) > context {
		head = append([]rune("…"), head[len(head)-context:]...)
	}
	rest, _, _ := strings.Cut(text[c.End:], "\n")
	tail := []rune(rest)
	if len(tail) > context {
		tail = append(tail[:context], '…')
	}
	line := func(middle string) string {
		if runes := []rune(middle); len(runes) > longest {
			middle = string(runes[:longest/2]) + " … " + string(runes[len(runes)-longest/2:])
		}
		whole := string(head) + middle + string(tail)
		return strings.TrimSpace(source.NewFile("", whole).Excerpt(source.Span{End: len(whole)}))
	}
	return line(file.Excerpt(c.Span)), line(c.text)
}

func (s *Study) spellCall(f *core.Func, in fuzz.Input) string {
	return literal.Call(s.Unit.Program.Notation, f, in.Args)
}

func (s *Study) spellWitness(c *comparison, d *difference) *report.Difference {
	u := s.Unit
	w := &report.Difference{Call: s.spellCall(c.original, d.input), Args: launch.ArgumentsOf(c.original, d.input.Args, u.Literal)}
	w.Events = launch.Events(u, d.input.Tape)
	var spelled [2][]string
	for version, seen := range d.seen {
		for i, field := range c.views[0].Result.Type.Fields {
			text := u.Show(field.Type, seen.Items()[i])
			if i > 0 {
				text = field.Name + " = " + text
			} else if field.Type.Kind == core.KindUnit {
				continue
			}
			spelled[version] = append(spelled[version], text)
		}
	}
	w.Original, w.Changed = strings.Join(spelled[0], ", "), strings.Join(spelled[1], ", ")
	return w
}
