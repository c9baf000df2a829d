package soak

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A grammar file has a line for each production, and sections for features. The lines before
// the first section are for every program. An indented line continues the one before, as \n does.
//
//	[name 5 other]   a feature, how often it is picked, and any that it needs
//	kind = text      a production, for where there is depth left
//	kind := text     a leaf: a production for any depth
//	kind += text     a part: the kind is all the parts of the program's features, joined
//	kind*3 = text    a production that is picked three times as often
//
// In the text:
//
//	$x               a name that only this use of the production has
//	<kind>           a hole, with one less depth
//	<kind:2>         a hole with that depth
//	<kind|var:$x>    a hole inside which $x is a leaf of the kind var
//	<kind|-var>      a hole inside which var has no such leaves
//	<claim:70>       a condition on what `observations` gives here, true of every run 70 times in 100
//	<again:70>       another, on the same observations as the last
//
// A kind with no production has only such leaves, and where there is none, no production that
// needs one is used. So an empty leaf, as in <bool|post:>, marks a place where more may be said.

//go:embed grammars
var grammarFiles embed.FS

type grammar struct {
	features    []*feature
	productions map[string][]*production
}

type feature struct {
	name   string
	weight int
	needs  []string
}

type production struct {
	feature      *feature // nil if every program may use it
	weight       int
	leaf, joined bool
	texts        []string // around and between the holes
	holes        []hole
}

type hole struct {
	kind     string
	depth    int // negative for one less than that of the hole around it
	bindings []binding
}

// A binding adds a leaf to a kind, or hides those that it has.
type binding struct {
	kind, text string
	hides      bool
}

var (
	featureLine    = regexp.MustCompile(`^\[(\S+) (\d+)(.*)\]$`)
	productionLine = regexp.MustCompile(`(?s)^(\w+)(?:\*(\d+))? ([:+]?)=(?: (.*))?$`)
	holePattern    = regexp.MustCompile(`<([a-z]\w*)(?::(\d+))?((?:\|[^|>]*)*)>`)
	continuation   = regexp.MustCompile(`\n +`)
)

func readGrammar(name string) *grammar {
	text, err := grammarFiles.ReadFile("grammars/" + name + ".grammar")
	if err != nil {
		panic(err)
	}
	g := &grammar{productions: map[string][]*production{}}
	var section *feature
	for line := range strings.SplitSeq(continuation.ReplaceAllString(string(text), `\n`), "\n") {
		if m := featureLine.FindStringSubmatch(line); m != nil {
			section = &feature{m[1], number(m[2], 0), strings.Fields(m[3])}
			g.features = append(g.features, section)
		} else if m := productionLine.FindStringSubmatch(line); m != nil {
			p := readProduction(strings.ReplaceAll(m[4], `\n`, "\n"))
			p.feature, p.weight, p.leaf, p.joined = section, number(m[2], 1), m[3] == ":", m[3] == "+"
			g.productions[m[1]] = append(g.productions[m[1]], p)
		} else if line != "" && line[0] != '#' {
			panic(fmt.Sprintf("soak: bad line in the grammar of %s: %s", name, line))
		}
	}
	return g
}

func readProduction(text string) *production {
	p := &production{texts: holePattern.Split(text, -1)}
	for _, m := range holePattern.FindAllStringSubmatch(text, -1) {
		h := hole{kind: m[1], depth: number(m[2], -1)}
		for _, bound := range strings.Split(m[3], "|")[1:] {
			kind, text, _ := strings.Cut(bound, ":")
			kind, hides := strings.CutPrefix(kind, "-")
			h.bindings = append(h.bindings, binding{kind, text, hides})
		}
		p.holes = append(p.holes, h)
	}
	return p
}

func number(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

func (g *grammar) feature(name string) *feature {
	if i := slices.IndexFunc(g.features, func(f *feature) bool { return f.name == name }); i >= 0 {
		return g.features[i]
	}
	return nil
}
