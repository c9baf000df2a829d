package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// edits are those that add a suggested requires, if there is one, and some other things. at is the place that they are for.
func (d describer) edits(at source.Span, requires string, offers ...verify.Offer) (edits []report.Edit) {
	if requires != "" {
		inRequires := slices.ContainsFunc(d.f.Requires, func(c *core.Clause) bool { return c.Site.Span.Contains(at) })
		offers = append([]verify.Offer{{{Kind: "requires", Code: requires, First: inRequires}}}, offers...)
	}
	for _, offer := range offers {
		edits = append(edits, d.edit(offer))
	}
	return edits
}

func (d describer) edit(offer verify.Offer) report.Edit {
	spelling, file := surface.Of(d.Dialect), d.FileAt(d.f.Span)
	var codes []string
	var insertions []surface.Insertion
	placedAll := true
	for _, a := range offer {
		a.Func = cmp.Or(a.Func, d.f)
		if d.tokens[a.Func] == nil {
			d.tokens[a.Func] = spelling.Tokens(file, a.Func.Span)
		}
		insertion, placed := spelling.Insert(file, d.tokens[a.Func], a)
		codes, insertions, placedAll = append(codes, spelling.Write(a)), append(insertions, insertion), placedAll && placed
	}
	edit := report.Edit{Kind: offer[0].Kind, Title: d.title(offer, codes[0]), Code: strings.Join(codes, "\n"), Changes: []report.Change{}}
	if placedAll {
		for _, insertion := range surface.Merged(insertions) {
			edit.Changes = append(edit.Changes, report.Change{Range: d.RangeIn(file, insertion.At), Text: insertion.Text})
		}
	}
	return edit
}

func (d describer) title(offer verify.Offer, firstCode string) string {
	switch first := offer[0]; {
	case len(offer) > 1:
	case first.Kind == "lemma":
		return "Add the lemma `" + first.Code + "`"
	case first.Func != nil && first.Func != d.f:
		return "Add `" + firstCode + "` to `" + first.Func.Name + "`"
	default:
		return "Add `" + firstCode + "`"
	}
	var counts []string
	for rest := offer; len(rest) > 0; {
		kind, n := rest[0].Kind, 0
		for ; len(rest) > 0 && rest[0].Kind == kind; rest = rest[1:] {
			n++
		}
		if n > 1 && !strings.HasSuffix(kind, "s") {
			kind += "s"
		}
		counts = append(counts, fmt.Sprintf("%d %s", n, kind))
	}
	return "Add " + strings.Join(counts, " and ")
}
