package explain

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// prime tells apart two values that the program calls by one name.
const prime = "′"

// Legend explains the prime to a reader.
const Legend = "A mark (" + prime + ") tells apart different values that have the same name"

// Primed reports whether text needs the Legend.
func Primed(text string) bool { return strings.Contains(text, prime) }

// A copier brings the prover's terms into a builder of the explanation's own, so that explaining
// can't change what the prover does next. Different things get different names on the way.
type copier struct {
	from, b *logic.Builder
	guard   stack.Guard
	copies  map[*logic.Term]*logic.Term
	symbols map[*logic.Symbol]*logic.Symbol
	labels  labels
	uses    map[string]int // of each name
}

func newCopier(from *logic.Builder) *copier {
	return &copier{
		from: from, b: logic.NewBuilder(), labels: labels{}, uses: map[string]int{},
		copies: map[*logic.Term]*logic.Term{}, symbols: map[*logic.Symbol]*logic.Symbol{},
	}
}

// copy returns the copy of t.
func (c *copier) copy(t *logic.Term) *logic.Term {
	c.copyAll([]*logic.Term{t})
	return c.copies[t]
}

// copyAll goes from the oldest term on: sums keep their order, and the later of two namesakes gets the prime.
func (c *copier) copyAll(roots []*logic.Term) {
	c.guard.Enter()
	defer c.guard.Leave()
	var terms []*logic.Term
	logic.Walk(roots, func(t *logic.Term) { terms = append(terms, t) })
	slices.SortFunc(terms, func(x, y *logic.Term) int { return x.ID - y.ID })
	for _, t := range terms {
		if c.copies[t] != nil {
			continue
		}
		args := make([]*logic.Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = c.copies[arg]
		}
		if t.Op == logic.OpApp {
			c.copies[t] = c.b.App(c.symbol(t.Symbol), args...)
		} else {
			c.copies[t] = c.b.Rebuild(t, args)
		}
		if label := c.from.LabelOf(t); t.Op == logic.OpForall && len(label.Args) == len(t.Args)-1 {
			for i, unknown := range label.Args {
				c.labels[c.copies[t.Args[1+i]]] = unknown.Symbol.Name
			}
		} else if label.Name != "" && c.copies[t].Op != logic.OpConst && !label.Alias {
			c.labels[c.copies[t]] = c.distinct(c.labelText(label))
		}
	}
}

func (c *copier) symbol(s *logic.Symbol) *logic.Symbol {
	if c.symbols[s] == nil {
		renamed := *s
		renamed.Name = c.distinct(s.Name)
		c.symbols[s] = &renamed
	}
	return c.symbols[s]
}

func (c *copier) distinct(name string) string {
	c.uses[name]++
	primes := strings.Repeat(prime, c.uses[name]-1)
	if base, rest, isElement := strings.Cut(name, "[]"); isElement {
		return base + primes + "[]" + rest
	}
	return name + primes
}

func (c *copier) labelText(label logic.Label) string {
	const longest = 24
	if !label.Call {
		return label.Name
	}
	texts := make([]string, len(label.Args))
	for i, arg := range label.Args {
		if texts[i] = "…"; arg == nil {
			continue
		}
		if text := c.labels.printer().term(c.copy(arg), ofChoice); len(text) <= longest {
			texts[i] = text
		}
	}
	return label.Name + "(" + strings.Join(texts, ", ") + ")"
}
