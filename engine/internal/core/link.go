package core

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// Link completes p once its front end is done. It adds the functions that the
// listed ones refer to, numbers them all, and marks as broken each function that
// depends on a broken one.
func (p *Program) Link() {
	l := linker{program: p, listed: map[*Func]bool{}, users: map[*Func][]*Func{}, refinements: map[*Type][]*Func{}}
	roots := append(p.Funcs, p.Main, p.Finish)
	for _, test := range p.Tests {
		roots = append(roots, test.Run)
	}
	for _, claim := range p.Claims {
		roots = append(roots, claim.Run)
	}
	p.Funcs, p.Refinements = nil, nil
	for _, f := range roots {
		l.list(f)
	}
	for i := 0; i < len(p.Funcs); i++ {
		l.scan(p.Funcs[i])
	}
	l.spreadBreakage()
	l.markImported()
}

// FileOf is the file that f is written in, or nil for library code.
func (p *Program) FileOf(f *Func) *source.File {
	if p.Files == nil || f.Span.IsZero() {
		return nil
	}
	return p.Files.File(f.Span.Start)
}

type linker struct {
	program     *Program
	listed      map[*Func]bool
	users       map[*Func][]*Func
	refinements map[*Type][]*Func
}

func (l *linker) list(f *Func) {
	if f != nil && !l.listed[f] {
		l.listed[f] = true
		f.Index = len(l.program.Funcs)
		l.program.Funcs = append(l.program.Funcs, f)
	}
}

func (l *linker) scan(f *Func) {
	if f.Broken != "" {
		return
	}
	f.markEndless()
	used := f.References()
	for _, v := range f.Vars {
		used = append(used, l.refinementsIn(v.Type)...)
	}
	for _, g := range used {
		l.list(g)
		l.users[g] = append(l.users[g], f)
	}
}

// markEndless gives f and its loops the sites at which an endless run fails.
func (f *Func) markEndless() {
	mark := func(site **Site, m *Measure, at source.Span) {
		if m != nil {
			*site = m.Site
		} else if *site == nil && !at.IsZero() {
			*site = &Site{Kind: SiteTermination, Span: at}
		}
	}
	mark(&f.Endless, f.Measure, cmp.Or(f.NameSpan, f.Span))
	f.Walk(func(s Stmt) {
		if loop, ok := s.(*Loop); ok {
			mark(&loop.Endless, loop.Measure, loop.Span)
		}
	})
}

func (l *linker) refinementsIn(t *Type) []*Func {
	found, known := l.refinements[t]
	if !known {
		t.Contains(func(part *Type) bool {
			if part.Refinement != nil {
				found = append(found, part.Refinement)
				if !slices.Contains(l.program.Refinements, part.Refinement) {
					l.program.Refinements = append(l.program.Refinements, part.Refinement)
				}
			}
			return false
		})
		l.refinements[t] = found
	}
	return found
}

func (l *linker) markImported() {
	isRoot := map[*source.File]bool{}
	for _, root := range l.program.Roots {
		isRoot[root] = true
	}
	for _, f := range l.program.Funcs {
		file := l.program.FileOf(f)
		f.Imported = file != nil && !isRoot[file]
	}
}

func (l *linker) spreadBreakage() {
	type breakage struct{ at, cause *Func }
	var queue []breakage
	for _, f := range l.program.Funcs {
		if f.Broken != "" {
			queue = append(queue, breakage{f, f})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		cause := queue[0].cause
		for _, user := range l.users[queue[0].at] {
			if user.Broken == "" {
				where := ""
				if file := l.program.FileOf(cause); file != nil && file != l.program.FileOf(user) {
					where = " in " + file.Path
				}
				user.Broken = fmt.Sprintf("depends on `%s`%s: %s", cause.Name, where, cause.Broken)
				queue = append(queue, breakage{user, cause})
			}
		}
	}
}

// References lists the functions that f calls, uses or makes a value of, each once.
func (f *Func) References() []*Func {
	var found []*Func
	seen := map[*Func]bool{}
	f.Walk(func(s Stmt) {
		var g *Func
		switch s := s.(type) {
		case *Call:
			g = s.Func
		case *MakeClosure:
			g = s.Func
		case *Use:
			g = s.Func
		}
		if g != nil && !seen[g] {
			seen[g] = true
			found = append(found, g)
		}
	})
	return found
}
