package grade

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An assertion speaks of locals, so only its text and its place can be compared.
type assertion struct {
	span source.Span
	text string
	// detours counts the ways round it: the branches and loops that it is in, and the earlier exits past it.
	detours int
	isHint  bool
}

func (p *program) assertions(f *core.Func) (found []assertion) {
	var exits []*core.Block
	var visit func(code []core.Stmt, around []*core.Block, branches int, inHint bool)
	visit = func(code []core.Stmt, around []*core.Block, branches int, inHint bool) {
		for _, s := range code {
			inside, depth, hinted := around, branches, inHint
			switch s := s.(type) {
			case *core.Hint:
				hinted = true
			case *core.Block:
				inside = append(slices.Clip(around), s)
			case *core.If, *core.Loop:
				depth++
			case *core.Exit:
				exits = append(exits, s.From)
			case *core.Check:
				if s.Site != nil && s.Site.Kind == core.SiteAssert {
					past := slices.DeleteFunc(slices.Clone(exits), func(b *core.Block) bool { return !slices.Contains(around, b) })
					found = append(found, assertion{s.Site.Span, p.compact(s.Site.Span), branches + len(past), inHint})
				}
			}
			for _, list := range core.Lists(s) {
				visit(list, inside, depth, hinted)
			}
		}
	}
	visit([]core.Stmt{f.Body}, nil, 0, false)
	return found
}

// checkAssertions asks for each assertion that the starter and the solution share, no easier to avoid than in the solution.
func (g *grader) checkAssertions(before, after *core.Func) *Finding {
	p := g.answer
	given, present := g.starter.assertions(before), p.assertions(after)
	for _, needed := range g.solution.assertions(g.solution.named(after.Name)) {
		alike := func(a assertion) bool { return a.text == needed.text }
		text, i := g.solution.Excerpt(needed.span), slices.IndexFunc(present, alike)
		switch {
		case !slices.ContainsFunc(given, alike):
		case i < 0:
			return p.at(after.NameSpan, "The assertion `%s` is part of the contract of `%s`. Put it back.", text, after.Name)
		case present[i].detours > needed.detours:
			return p.at(present[i].span, "The assertion `%s` is part of the contract, and a run now has a new way round it.", text)
		default:
			present = slices.Delete(present, i, i+1)
		}
	}
	return nil
}
