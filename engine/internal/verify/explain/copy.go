package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// A copier brings the prover's terms into a builder of the explanation's own, so that explaining
// can't change what the prover does next. Different things get different names on the way.
type copier struct {
	style  phrase.Style // of the copies
	b      *logic.Builder
	copies map[*logic.Term]*logic.Term
	labels phrase.Names
}

// newCopier copies roots. It goes from the oldest term on, so that sums keep their order.
func newCopier(from phrase.Style, inputs phrase.Names, roots []*logic.Term) *copier {
	c := &copier{style: from, b: logic.NewBuilder(), copies: map[*logic.Term]*logic.Term{}, labels: phrase.Names{}}
	c.style.Builder = c.b
	names := NamesFor(from, inputs, roots...)
	for _, t := range oldestFirst(roots) {
		args := make([]*logic.Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = c.copies[arg]
		}
		copied := c.b.Rebuild(t, args)
		if c.copies[t] = copied; t.Op == logic.OpForall && copied.Op == logic.OpForall {
			c.b.Label(copied, from.Builder.LabelOf(t))
		} else if names[t] != "" && copied.Op != logic.OpConst {
			c.labels[copied] = names[t]
		}
	}
	return c
}

// copy returns the copy of t, which is under one of the roots.
func (c *copier) copy(t *logic.Term) *logic.Term { return c.copies[t] }

func oldestFirst(roots []*logic.Term) (terms []*logic.Term) {
	logic.Walk(roots, func(t *logic.Term) { terms = append(terms, t) })
	slices.SortFunc(terms, func(x, y *logic.Term) int { return x.ID - y.ID })
	return terms
}

// NamesFor names the values under some terms of a run, given the names of the function's inputs.
// Where one variable has several values, that on entry is old(x), the next is x, and then come later(x), later2(x) and so on.
func NamesFor(style phrase.Style, inputs phrase.Names, roots ...*logic.Term) phrase.Names {
	b, names := style.Builder, phrase.Names{}
	var arguments []*logic.Term
	logic.Walk(roots, func(t *logic.Term) {
		if label := b.LabelOf(t); label.Call {
			arguments = append(arguments, slices.DeleteFunc(slices.Clone(label.Args), func(arg *logic.Term) bool { return arg == nil })...)
		}
	})
	terms, changed := oldestFirst(slices.Concat(roots, arguments)), map[string]bool{}
	for _, t := range terms {
		if inputs[t] == "" && t.Sort != logic.Ref {
			changed[variableOf(b, t)] = true
		}
	}
	uses := map[string]int{}
	for _, t := range terms {
		name := cmp.Or(inputs[t], variableOf(b, t))
		if label := b.LabelOf(t); label.Call && name == "" {
			name = callText(style, names, label)
		}
		switch {
		case name == "":
		case t.Sort == logic.Ref, inputs[t] != "" && !changed[name]:
			names[t] = name
		case inputs[t] != "":
			names[t] = style.Old(name)
		default:
			names[t] = later(name, uses[name])
			uses[name]++
		}
	}
	return names
}

// variableOf is the variable that t is one value of, or "".
func variableOf(b *logic.Builder, t *logic.Term) string {
	switch label := b.LabelOf(t); {
	case t.Op == logic.OpLoad && t.Args[0].IsUnknown() && t.Args[1].IsUnknown():
		return t.Args[1].Symbol.Name
	case label.Call || t.Op == logic.OpForall:
		return ""
	case t.IsUnknown() && t.Symbol.Born > 0 || t.IsUnknown() && !strings.HasSuffix(t.Symbol.Name, "()"):
		return t.Symbol.Name
	default:
		return label.Name
	}
}

func later(name string, earlier int) string {
	switch earlier {
	case 0:
		return name
	case 1:
		return "later(" + name + ")"
	}
	return "later" + strconv.Itoa(earlier) + "(" + name + ")"
}

func callText(style phrase.Style, names phrase.Names, label logic.Label) string {
	const longest = 24
	texts := make([]string, len(label.Args))
	for i, arg := range label.Args {
		if texts[i] = "…"; arg == nil {
			continue
		}
		if text, _ := style.Write(names, arg); len(text) <= longest {
			texts[i] = text
		}
	}
	return label.Name + "(" + strings.Join(texts, ", ") + ")"
}
