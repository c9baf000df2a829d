package calor

import (
	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// oldValue lowers `(old e)`. An array or a collection gives its contents.
func (f *function) oldValue(o *operation) core.Operand {
	e := o.operands[0]
	switch {
	case !f.readsGhosts:
		return f.fail(withHint(problemf(source.CodeContract, o.op.span, "`old` is allowed only in a specification"), "in code, copy the value to a local first"))
	case f.old != outsideOld:
		return f.value(e, nil)
	}
	defer func() { f.old = outsideOld }()
	var x core.Operand
	f.old, f.sawItem = insideOld, false
	code := f.b.Code(func() { x = f.onEntry(e.at(), func() core.Operand { return f.value(e, nil) }) })
	if !f.sawItem {
		f.emit(code)
		return x
	}
	// The core's old can't see an element that was chosen from the present state.
	f.old = besideOld
	return f.value(e, nil)
}

func (f *function) onEntry(at source.Span, lower func() core.Operand) core.Operand {
	return f.b.Old(func() core.Operand {
		x := lower()
		kept := f.contentsOf(x, at)
		if holdsReference(kept.TypeOf()) {
			return f.fail(withHint(problemf(source.CodeContract, at, "`old` can't keep %s, which is or holds a reference", typeName(x.TypeOf())),
				"put the part that you mean inside it, as in `(old account.balance)` or `(old rows{i})`"))
		}
		return kept
	})
}

// localInOld reads a variable inside `old`.
func (f *function) localInOld(l *local, n name) core.Operand {
	switch {
	case l.isParam, l.inOld:
		return l.Var
	case l.derive != nil:
		again := f.b.Temp(l.Type)
		l.derive(again)
		return again
	case l.isItem && !holdsReference(l.Type):
		f.sawItem = true
		return l.Var
	case l.isItem:
		return f.fail(withHint(problemf(source.CodeContract, n.span, "`old` can't follow `%s`, which is a reference taken from a collection", n.text), "quantify over the positions instead"))
	}
	return f.fail(withHint(problemf(source.CodeContract, n.span, "`%s` had no value on entry, so `old` can't read it", n.text), "`old` sees the parameters and a quantifier's variables"))
}

// warnOfAssignment is for a postcondition that reads a parameter which the body changes.
func (f *function) warnOfAssignment(l *local, n name) {
	if f.contract == core.SiteEnsures && f.old == outsideOld && l.isParam && l.assigned && !l.InOut && !f.missing[n.text] {
		f.missing[n.text] = true
		f.diags.Warnf(source.CodeContract, n.span, "the body assigns `%s`, so this is its value on return, not the caller's", n.text).
			Hint = "for the value that was passed, write `(old " + n.text + ")` in a `//@ §S` line, or assign to a copy"
	}
}
