package calor

import (
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// call = §C{target} { §A argument } [ §/C ] | §C{target} expr [ §/C ] .
func (p *parser) call(tag *token) expr {
	requireFields(tag, 1, 1, "§C{Name} §A argument §/C")
	c := within(p, tag.fields[0], (*parser).target)
	if p.peek().isTag("A") {
		p.calls++
		c.args = p.argumentList()
		p.calls--
		p.acceptTag("/C")
	} else {
		p.soleArgument(c)
	}
	c.node = p.since(tag.span)
	return c
}

// target = ( name | expr "." name ) [ "<" type { "," type } ">" ] .
func (p *parser) target() *call {
	c, first := &call{}, p.peek()
	switch e := p.expr().(type) {
	case *name:
		c.target = *e
	case *selection:
		c.receiver, c.target = e.owner(), e.path.last()
	default:
		panic(problemf(source.CodeSyntax, first.span, "expected a name, found %s", first))
	}
	if p.acceptSymbol("<") {
		c.types = p.typeList(">")
	}
	return c
}

// cutLast parts a dotted name at its last dot.
func cutLast(dotted string) (before, last string, found bool) {
	dot := strings.LastIndexByte(dotted, '.')
	return dotted[:max(dot, 0)], dotted[dot+1:], dot >= 0
}

// argumentList = { §A [ "[" name "]" ] [ {ref|out} ] expr } .
func (p *parser) argumentList() (args []expr) {
	for p.peek().isTag("A") {
		tag, a := p.next(), &argument{}
		if a.mode = p.firstField(tag); p.acceptSymbol("[") {
			a.label = p.name()
			p.expectSymbol("]")
		}
		a.value = p.expr()
		a.node = node{a.value.at()}
		switch n, isName := a.value.(*name); {
		case a.mode == "ref" || a.mode == "out":
			if isName && p.usage != nil {
				p.usage.assigned[n.text], p.usage.passedOut[n.text] = true, true
			}
		case a.mode != "" && a.mode != "in":
			panic(problemf(source.CodeSyntax, tag.span, "`§A` takes `{ref}`, `{out}` or `{in}`"))
		case a.label.text == "":
			args = append(args, a.value)
			continue
		default:
			a.mode = ""
		}
		args = append(args, a)
	}
	return args
}

func (p *parser) soleArgument(c *call) {
	if !p.peek().first && p.startsExpr() {
		c.args = []expr{p.expr()}
		if t := p.peek(); !t.first && p.startsExpr() && (t.kind != tokenTag || !p.closed) && t.problem == nil {
			panic(withHint(problemf(source.CodeSyntax, t.span, "a call without `§A` takes one argument"), "write `§C{"+c.target.text+"} §A first §A second §/C`"))
		}
	}
	if p.peek().isTag("/C") && p.closerToSpare() {
		p.next()
	}
}

// closerToSpare reports whether the open calls with §A can all be closed without the next §/C.
func (p *parser) closerToSpare() bool {
	closers, brackets := 0, 0
	for i := 0; closers <= p.calls; i++ {
		switch t := p.ahead(i); {
		case t.isSymbol("("):
			brackets++
		case t.kind == tokenEnd, t.isSymbol(")") && brackets == 0:
			return false
		case t.isSymbol(")"):
			brackets--
		case brackets > 0 || t.kind != tokenTag:
		case t.isTag("/C"):
			closers++
		case t.isTag("C") && p.ahead(i+1).isTag("A"):
			closers--
		case t.isTag("A"):
			if closers == p.calls {
				return true // or else this argument would have no call
			}
		case !valueTags[t.text], t.first && !p.ahead(i-1).isTag("A"):
			return false
		}
	}
	return true
}
