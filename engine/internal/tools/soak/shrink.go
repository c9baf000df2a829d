package soak

import "slices"

// shrink cuts the program down while it still has a finding of the given kind, and gives that finding.
// It replaces a piece by a smaller one of its kind, and fits the claims afresh.
func (p *Program) shrink(finding Finding) Finding {
	const mostTried = 600
	tried := 0
	for progress := true; progress; {
		progress = false
		for pending := []*node{p.tree}; len(pending) > 0 && tried < mostTried; pending = pending[1:] {
			n := pending[0]
			original, text := *n, p.Text
			for _, smaller := range p.smallerThan(n) {
				*n = *smaller
				tried++
				if again, found := p.refind(finding.Kind); found {
					finding, progress = again, true
					break
				}
				*n, p.Text = original, text
			}
			pending = append(pending, n.parts...)
		}
	}
	return finding
}

// smallerThan lists the first plain leaf of a node's kind, and the nearest pieces of that kind inside it.
func (p *Program) smallerThan(n *node) (smaller []*node) {
	if len(n.parts) == 0 || n.kind == "" || n.isClaim() {
		return nil
	}
	productions := p.language.grammar().productions[n.kind]
	if i := slices.IndexFunc(productions, func(p *production) bool { return p.leaf && p.holes == nil }); i >= 0 {
		smaller = append(smaller, textNode(n.kind, productions[i].texts[0]))
	}
	for pending := slices.Clone(n.parts); len(pending) > 0; pending = pending[1:] {
		if pending[0].kind == n.kind {
			smaller = append(smaller, pending[0])
		} else {
			pending = append(pending, pending[0].parts...)
		}
	}
	return smaller
}

// refind tries a few sets of claims for a finding of the given kind.
func (p *Program) refind(kind string) (finding Finding, found bool) {
	const attempts = 6
	defer func() { found = recover() == nil && found }()
	tables, err := p.observe()
	for attempt := uint64(0); attempt < attempts && err == nil; attempt++ {
		p.fit(tables, attempt)
		_, findings, _ := p.Check()
		if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Kind == kind }); i >= 0 {
			return findings[i], true
		}
	}
	return finding, false
}
