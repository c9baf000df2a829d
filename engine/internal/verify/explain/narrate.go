package explain

import (
	"strings"
	"unicode/utf8"

	"github.com/proviso-verify/proviso/engine/internal/core/stack"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
	"github.com/proviso-verify/proviso/engine/internal/verify/phrase"
)

// narrate tells a certificate forwards. It follows each resolution step as it forces one literal after
// another, and supposes something only where a step can't be followed without. If that doesn't fit
// the length, it gives no lines. Either way it counts the steps.
func narrate(of *node, length Length) (lines []Line, steps int) {
	p := of.proof
	n := &narrator{
		Certificate: p, Printer: of.printer(),
		known: make([]bool, 2*len(p.Atoms)), told: make([]bool, len(p.Steps)),
	}
	n.follow(len(p.Steps) - 1)
	if len(n.drafts) > length.lines {
		return nil, len(n.drafts)
	}
	for _, d := range n.drafts {
		n.Room = length.terms
		text := d.text()
		if n.Room < 0 || utf8.RuneCountInString(text) > length.width {
			return nil, len(n.drafts)
		}
		lines = append(lines, Line{Depth: d.depth, Text: text})
	}
	// Some steps have no words, and one of them may be the last.
	if len(lines) == 0 || !strings.Contains(lines[len(lines)-1].Text, "impossible") {
		lines = append(lines, Line{Text: "With the facts above, that is impossible"})
	}
	return lines, len(lines)
}

// A draft is a line whose text is written only if it is shown.
type draft struct {
	depth int
	text  func() string
}

type narrator struct {
	*proof.Certificate
	*phrase.Printer
	guard  stack.Guard
	drafts []draft
	depth  int
	known  []bool      // by literal
	trail  []proof.Lit // the known literals, in order
	told   []bool      // by step: whether a resolution has been gone through

	lastSum   inequality // the result of the latest elimination
	lastSumAt int        // the number of drafts just after it
}

func (n *narrator) say(text func() string) { n.drafts = append(n.drafts, draft{n.depth, text}) }

func (n *narrator) learn(l proof.Lit) {
	n.known[l], n.trail = true, append(n.trail, l)
}

func (n *narrator) forgetSince(mark int) {
	for _, l := range n.trail[mark:] {
		n.known[l] = false
	}
	n.trail = n.trail[:mark]
}

// An effect is what a clause does, given the known literals.
type effect uint8

const (
	nothing effect = iota
	forces
	contradicts
)

const noLit proof.Lit = -1

func (n *narrator) effectOf(step int) (effect, proof.Lit) {
	open := noLit
	for _, l := range n.Steps[step].Lits {
		switch {
		case n.known[l.Not()] || l == open:
		case n.known[l] || open != noLit:
			return nothing, noLit
		default:
			open = l
		}
	}
	if open == noLit {
		return contradicts, noLit
	}
	return forces, open
}

// follow tells what a step does, and reports whether that is a contradiction.
func (n *narrator) follow(index int) bool {
	effect, forced := n.effectOf(index)
	switch step := &n.Steps[index]; {
	case effect == nothing:
		return false
	case step.Rule != proof.Resolution:
		n.tell(step, forced)
	case n.told[index]:
		n.repeat(forced)
	default:
		before := len(n.drafts)
		contradiction := n.followResolution(step, forced)
		if n.told[index] = len(n.drafts) > before; contradiction {
			return true
		}
	}
	if effect == forces && !n.known[forced] {
		n.learn(forced)
	}
	return effect == contradicts
}

func (n *narrator) followResolution(step *proof.Step, forced proof.Lit) bool {
	n.guard.Enter()
	defer n.guard.Leave()
	if forced == noLit || n.reaches(step.From, forced) {
		for _, from := range step.From {
			if forced != noLit && n.known[forced] {
				break
			}
			if n.follow(from) {
				return true
			}
		}
		return false
	}
	n.say(func() string { return "Try " + n.literal(forced.Not()) + ":" })
	mark := len(n.trail)
	n.depth++
	n.learn(forced.Not())
	n.followResolution(step, noLit)
	n.depth--
	n.forgetSince(mark)
	n.say(func() string { return "So " + n.literal(forced) })
	return false
}

// reaches reports whether following steps leads to goal, or to a contradiction, with nothing supposed.
func (n *narrator) reaches(steps []int, goal proof.Lit) bool {
	defer n.forgetSince(len(n.trail))
	for _, step := range steps {
		effect, forced := n.effectOf(step)
		if effect == contradicts || forced == goal {
			return true
		}
		if effect == forces {
			n.learn(forced)
		}
	}
	return false
}

func (n *narrator) repeat(forced proof.Lit) {
	n.say(func() string {
		if forced == noLit {
			return "In the same way as above, that is impossible"
		}
		return "In the same way as above, " + n.literal(forced)
	})
}
