package strength

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/report"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/verify"
)

// A trial is the work on one changed program.
type trial struct {
	*Study
	changed  *core.Program
	funcs    []*core.Func // its declared ones, by subject.order
	affected []*subject
}

// try makes a change to sub. It is caught, or survives, or neither.
func (s *Study) try(sub *subject, c change) (caught bool, survivor *report.Survivor) {
	if c.futile {
		return false, nil
	}
	if s.excerpt == nil || s.excerpt.of != sub {
		s.excerpt = s.excerptFor(sub)
	}
	status, witness := s.excerpt.weigh(s.excerpt.subject, s.excerpt.moved(c))
	if !holds(status) {
		return status == verify.Refuted, nil
	}
	before, after := diff(s.Unit.File, c)
	return false, &report.Survivor{
		Kind: string(c.kind), Range: s.Unit.Range(c.Span), Replacement: c.text, Before: before, After: after, Status: status, Difference: *witness,
	}
}

// weigh is the worst status that a change leaves a contract with, and an input that it makes a difference to. It is Unknown if none is found.
func (s *Study) weigh(sub *subject, c change) (verify.Status, *report.Difference) {
	t := s.compile(c)
	if t == nil {
		return verify.Unknown, nil
	}
	t.affected = s.outline.affected(sub)
	entries := s.outline.entries(sub)
	var edit tableEdit
	// Narrowing ends a run at its first pass with another key, so there must be no second.
	once := len(sub.tables) > 0 && s.outline.calledOnce(sub)
	if once || slices.Equal(entries, []*subject{sub}) {
		edit = editOf(sub.tables, t.funcs[sub.order], c.Span)
	}
	if edit.before != nil && len(edit.keys) == 0 {
		return verify.Unknown, nil
	}
	witness, caught := t.compareVersions(entries, edit)
	switch {
	case caught:
		return verify.Refuted, nil
	case witness == nil:
		return verify.Unknown, nil
	}
	// With any other key a run is one of the original's, so that is proved already.
	unproved := func(other *subject) bool { return other.Status != verify.Proved }
	if edit.after != nil && once && !slices.ContainsFunc(t.affected, unproved) {
		restore := edit.after.narrow(edit.keys)
		if status := t.verify(); status == verify.Proved || status == verify.Refuted {
			return status, witness
		}
		restore()
	}
	return t.verify(), witness
}

func (t *trial) compareVersions(entries []*subject, edit tableEdit) (witness *report.Difference, caught bool) {
	if edit.before != nil {
		defer edit.before.narrow(edit.keys)()
		defer edit.after.narrow(edit.keys)()
	}
	if t.failsAsOthersDid() {
		return nil, true
	}
	return t.tellApart(entries)
}

// compile is nil if the change breaks something that compiled.
func (s *Study) compile(c change) *trial {
	unit := s.Unit.Edited(c.applyTo(s.Unit.File.Text))
	if unit.Program == nil || unit.HasErrors() && !s.fragment {
		return nil
	}
	t := &trial{Study: s, changed: unit.Program, funcs: unit.Funcs}
	intact := func(sub *subject, f *core.Func) bool {
		return f.Name == sub.Func.Name && (f.Broken == "") == (sub.Func.Broken == "")
	}
	if !slices.EqualFunc(s.subjects, t.funcs, intact) {
		return nil
	}
	return t
}

// failsAsOthersDid tries the inputs that caught earlier changes, which is far cheaper than a search.
func (t *trial) failsAsOthersDid() bool {
	machine := vm.New(vm.Compile(t.changed))
	return slices.ContainsFunc(t.affected, func(sub *subject) bool {
		fuzzer := fuzz.New(machine, t.funcs[sub.order])
		return slices.ContainsFunc(sub.telling, func(in fuzz.Input) bool { return fuzzer.Run(in).Outcome.End == vm.Failed })
	})
}

// remember keeps an input on which the original returns, and a change failed.
func (sub *subject) remember(in fuzz.Input) {
	const most = 16
	sub.telling = append(sub.telling[max(0, len(sub.telling)+1-most):], in)
}

// tellApart looks for an input of one of entries on which the versions differ.
// It gives up on that if it finds that the change breaks a contract.
func (t *trial) tellApart(entries []*subject) (witness *report.Difference, caught bool) {
	original := t.Unit.Program
	for _, entry := range entries {
		s := &search{comparison: compare(original, t.graph, entry.Func, t.funcs[entry.order]), options: t.options, originals: len(original.Funcs)}
		s.run()
		if s.failure != nil {
			entry.remember(*s.failure)
			return nil, true
		}
		if s.difference != nil {
			return t.spellWitness(s.comparison, s.difference), false
		}
	}
	return nil, false
}

// verify is the worst status, in the changed program, of the contracts that the original met.
func (t *trial) verify() verify.Status {
	// Only declared functions are reported on. The rest are verified just as far as those need.
	subjects := map[*core.Func]*subject{}
	for _, f := range t.funcs {
		f.Role = core.RoleInstance
	}
	for _, sub := range t.affected {
		f := t.funcs[sub.order]
		f.Role, subjects[f] = core.RoleDeclared, sub
	}
	t.changed.Link() // to take back the numbers that a comparison gave its functions

	worstFirst := []verify.Status{verify.Refuted, verify.Unknown, verify.Tested, verify.Proved}
	worst := len(worstFirst) - 1
	for _, verdict := range verify.Program(t.changed, t.verifyOptions()) {
		worst = min(worst, slices.Index(worstFirst, t.judge(subjects[verdict.Func], verdict)))
	}
	return worstFirst[worst]
}

// judge is how a changed function fares on what the original met. It is Unknown
// if it neither holds nor is shown to be broken by the change.
func (t *trial) judge(sub *subject, verdict verify.Result) verify.Status {
	if sub.Status == verify.Refuted {
		return t.judgeClauses(sub, verdict)
	}
	switch {
	case !sub.met():
		return verify.Proved
	case meets(verdict):
		return verdict.Status
	}
	for _, o := range verdict.Obligations {
		if !isRefuted(o) {
			continue
		}
		// An original that was only tested may fail here too.
		end := t.run(sub.Func, o.Counterexample.Input).End
		if end == vm.Returned {
			sub.remember(o.Counterexample.Input)
		}
		if end != vm.Failed {
			return verify.Refuted
		}
	}
	return verify.Unknown
}

// judgeClauses is judge for an original that met only some of its clauses. They
// are matched by their text, which no change touches.
func (t *trial) judgeClauses(sub *subject, verdict verify.Result) verify.Status {
	isClause := func(o verify.Obligation) bool {
		return o.Place.Call == nil && slices.Contains([]core.SiteKind{core.SiteEnsures, core.SiteAssert, core.SiteInvariant}, o.Place.Site.Kind)
	}
	broken := map[string]bool{}
	for _, o := range sub.Obligations {
		if isClause(o) && !holds(o.Status) {
			broken[t.Unit.Excerpt(o.Place.Site.Span)] = true
		}
	}
	status := verify.Proved
	for _, o := range verdict.Obligations {
		switch {
		case !isClause(o) || broken[t.changed.Files.Excerpt(o.Place.Site.Span)] || o.Status == verify.Proved:
		case isRefuted(o):
			return verify.Refuted
		case o.Status == verify.Tested && status == verify.Proved:
			status = verify.Tested
		case o.Status != verify.Tested:
			status = verify.Unknown
		}
	}
	return status
}
