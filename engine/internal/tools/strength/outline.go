package strength

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/source"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A subject is a declared function of the original, with its verdict.
type subject struct {
	verify.Result
	order int // among the declared functions, which no change moves
	// telling holds the inputs that caught earlier changes. They are likely to catch the next.
	telling []fuzz.Input
	tables  []*table
}

func declared(p *core.Program) []*core.Func {
	return slices.DeleteFunc(slices.Clone(p.Funcs), func(f *core.Func) bool { return !f.Reported() })
}

func isMain(f *core.Func) bool { return strings.EqualFold(f.Name, "main") }

func isRefuted(o verify.Obligation) bool { return o.Status == verify.Refuted }

func holds(status verify.Status) bool { return status == verify.Proved || status == verify.Tested }

// meets reports whether a verdict says that a contract holds, of runs that do happen.
func meets(r verify.Result) bool {
	return holds(r.Status) && !slices.ContainsFunc(r.Warnings, func(w verify.Warning) bool { return w.Kind == "noreturn" })
}

func (s *subject) met() bool { return meets(s.Result) }

// An outline says which text of the original is contract, and what depends on what.
type outline struct {
	files    *source.FileSet
	clauses  spanSet
	subjects map[*core.Func]*subject // a generic function's instances lead to it too
	copies   map[*subject][]*core.Func
	// users are the functions that refer to one anywhere, and callers those that do outside their clauses.
	users, callers map[*core.Func][]*core.Func
}

func newOutline(p *core.Program, subjects []*subject) *outline {
	o := &outline{
		files: p.Files, clauses: clauseSpans(p), subjects: map[*core.Func]*subject{}, copies: map[*subject][]*core.Func{},
		users: map[*core.Func][]*core.Func{}, callers: map[*core.Func][]*core.Func{},
	}
	named := map[source.Span]*subject{}
	for _, sub := range subjects {
		named[sub.Func.NameSpan] = sub
	}
	for _, f := range p.Funcs {
		if f.Broken != "" {
			continue
		}
		if sub := named[f.NameSpan]; sub != nil && (f == sub.Func || f.Role == core.RoleInstance) {
			o.subjects[f], o.copies[sub] = sub, append(o.copies[sub], f)
		}
		o.noteUses(f)
	}
	return o
}

func (o *outline) noteUses(f *core.Func) {
	note := func(g *core.Func, inClause bool) {
		if g == nil {
			return
		}
		if o.users[g] = append(o.users[g], f); !inClause {
			o.callers[g] = append(o.callers[g], f)
		}
	}
	f.Walk(func(s core.Stmt) {
		switch s := s.(type) {
		case *core.Call:
			note(s.Func, o.clauses.overlaps(s.Span))
		case *core.MakeClosure:
			note(s.Func, o.clauses.overlaps(s.Span))
		}
	})
	for _, param := range f.Params {
		param.Type.Contains(func(t *core.Type) bool {
			note(t.Refinement, true)
			return false
		})
	}
}

// affected lists the contracted functions that a change to sub can reach, nearest first.
func (o *outline) affected(sub *subject) []*subject {
	var found []*subject
	o.climb(sub, o.users, func(at, _ *subject) bool {
		if at.Func.HasContract && !slices.Contains(found, at) {
			found = append(found, at)
		}
		return true
	})
	return found
}

// entries lists the functions whose results show whether a change to sub matters.
// That is sub itself if it has a contract, else its nearest callers that have:
// what a helper does on inputs that they never pass is nobody's promise. A lemma's
// result shows nothing, so the function that it speaks of stands in for it.
func (o *outline) entries(sub *subject) []*subject {
	const most = 8
	var found []*subject
	o.climb(sub, o.callers, func(at, below *subject) bool {
		if !at.Func.HasContract {
			return true
		}
		if entry := at; at.met() {
			if o.isLemma(at.Func) {
				entry = below
			}
			if len(found) < most && !slices.Contains(found, entry) {
				found = append(found, entry)
			}
		}
		return false
	})
	return found
}

// climb visits sub and then those that lead to it by the given edges, going on
// where visit says to. below is the declared function by which one was reached.
func (o *outline) climb(sub *subject, edges map[*core.Func][]*core.Func, visit func(at, below *subject) bool) {
	type step struct {
		f     *core.Func
		below *subject
	}
	var queue []step
	seen := map[*core.Func]bool{}
	add := func(funcs []*core.Func, below *subject) {
		for _, f := range funcs {
			if !seen[f] {
				seen[f], queue = true, append(queue, step{f, below})
			}
		}
	}
	for add(o.copies[sub], sub); len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if at := o.subjects[here.f]; at == nil || visit(at, here.below) {
			add(edges[here.f], cmp.Or(at, here.below))
		}
	}
}

// calledOnce reports whether no run of a function with a contract can call sub twice.
func (o *outline) calledOnce(sub *subject) bool {
	seen := map[*core.Func]bool{sub.Func: true}
	for pending := []*core.Func{sub.Func}; len(pending) > 0; pending = pending[1:] {
		for _, user := range o.users[pending[0]] {
			if !user.HasContract && len(o.users[user]) == 0 && o.subjects[user] != nil {
				continue
			}
			if seen[user] || o.subjects[user] == nil || mayRepeat(user) {
				return false
			}
			seen[user], pending = true, append(pending, user)
		}
	}
	return true
}

// mayRepeat reports whether one call of f can run some of its code twice, or hand out a function.
func mayRepeat(f *core.Func) (repeats bool) {
	f.Walk(func(s core.Stmt) {
		switch s.(type) {
		case *core.Loop, *core.Quantify, *core.MakeClosure:
			repeats = true
		}
	})
	return repeats
}

// isLemma reports whether f gives the same answer whenever it meets its contract:
// it returns nothing, or promises to return true.
func (o *outline) isLemma(f *core.Func) bool {
	if f.Result.Type.Kind == core.KindUnit {
		return !slices.ContainsFunc(f.Params, isWritable)
	}
	return slices.ContainsFunc(f.Ensures, func(clause *core.Clause) bool {
		words := strings.FieldsFunc(o.files.Excerpt(clause.Site.Span), func(r rune) bool { return unicode.IsSpace(r) || r == '(' || r == ')' })
		return slices.Contains([]string{"result", "result==true", "true==result", "==resulttrue"}, strings.Join(words, ""))
	})
}

// A spanSet is spans in order, none of which overlap.
type spanSet []source.Span

func (set spanSet) overlaps(s source.Span) bool {
	i, _ := slices.BinarySearchFunc(set, s.Start+1, func(member source.Span, end int) int { return member.End - end })
	return i < len(set) && set[i].Start < s.End
}

// clauseSpans is the text of every requires, ensures, assert, invariant and measure.
func clauseSpans(p *core.Program) spanSet {
	var spans []source.Span
	add := func(measure *core.Measure, clauses ...*core.Clause) {
		if measure != nil {
			spans = append(spans, measure.Site.Span)
		}
		for _, clause := range clauses {
			spans = append(spans, clause.Site.Keyword, clause.Site.Span)
		}
	}
	for _, f := range p.Funcs {
		if f.Broken != "" {
			continue
		}
		add(f.Measure, slices.Concat(f.Requires, f.Ensures)...)
		f.Walk(func(s core.Stmt) {
			switch s := s.(type) {
			case *core.Loop:
				add(s.Measure, s.Invariants...)
			case *core.Check:
				if s.Site.Kind == core.SiteAssert {
					spans = append(spans, s.Site.Keyword, s.Site.Span)
				}
			}
		})
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	var set spanSet
	for _, s := range spans {
		if last := len(set) - 1; last >= 0 && s.Start <= set[last].End {
			set[last].End = max(set[last].End, s.End)
		} else if !s.IsZero() {
			set = append(set, s)
		}
	}
	return set
}
