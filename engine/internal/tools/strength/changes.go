package strength

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/literal"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/surface"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// A Kind is a sort of change, spelled as reports spell it.
type Kind string

// The kinds.
const (
	KindResult     Kind = "result"     // a constant for a whole body, or for one return
	KindGuard      Kind = "guard"      // a condition made always false, or always true
	KindOperand    Kind = "operand"    // one side of && or || dropped
	KindComparison Kind = "comparison" // one comparison for another
	KindOperator   Kind = "operator"   // one operator for another, or a negation dropped
	KindConstant   Kind = "constant"   // a constant's neighbour, or zero
)

// kinds is the order of changes within a function: the broadest, which say most about a contract, first.
var kinds = []Kind{KindResult, KindGuard, KindOperand, KindComparison, KindOperator, KindConstant}

// A change replaces the text at a span.
type change struct {
	source.Span
	text   string
	kind   Kind
	futile bool // it is known not to compile
}

func (c change) applyTo(text string) string { return text[:c.Start] + c.text + text[c.End:] }

// swaps gives what may stand for a token.
var swaps = map[string]struct {
	kind   Kind
	others string
}{
	"<": {KindComparison, "<= >"}, "<=": {KindComparison, "< >="}, ">": {KindComparison, ">= <"}, ">=": {KindComparison, "> <="},
	"==": {KindComparison, "!="}, "!=": {KindComparison, "=="},
	"+": {KindOperator, "- *"}, "-": {KindOperator, "+"}, "*": {KindOperator, "+ /"}, "/": {KindOperator, "* %"}, "%": {KindOperator, "/"},
	"+=": {KindOperator, "-= ="}, "-=": {KindOperator, "+= ="}, "*=": {KindOperator, "+="}, "/=": {KindOperator, "*="}, "%=": {KindOperator, "/="},
	"&&": {KindOperator, "||"}, "||": {KindOperator, "&&"},
	"&": {KindOperator, "|"}, "|": {KindOperator, "&"}, "^": {KindOperator, "|"}, "<<": {KindOperator, ">>"}, ">>": {KindOperator, "<<"},
	"min": {KindOperator, "max"}, "max": {KindOperator, "min"}, "Min": {KindOperator, "Max"}, "Max": {KindOperator, "Min"},
	"true": {KindConstant, "false"}, "false": {KindConstant, "true"},
}

// An editor proposes the changes to one function.
type editor struct {
	body
	f        *core.Func
	notation *core.Notation
	changes  []change
}

// changesTo lists the changes to f's body that touch no clause.
func (s *Study) changesTo(f *core.Func) []change {
	p, clauses := s.Unit.Program, s.outline.clauses
	spelling := surface.Of(s.Unit.Dialect)
	e := &editor{body: body{spelling, p.File.Text, spelling.Body(p.File, f), p.Notation.Prefix}, f: f, notation: p.Notation}
	if len(e.tokens) == 0 {
		return nil
	}
	e.constantResults()
	e.dropGuards(p)
	for i, t := range e.tokens {
		switch symbol := e.symbol(i); {
		case symbol == "&&" || symbol == "||":
			e.dropOperands(i)
			e.swap(i)
		case symbol == "!" || symbol == "-" && e.isUnary(i):
			e.dropNegation(i)
		case '0' <= t.Text[0] && t.Text[0] <= '9':
			e.neighbours(i)
		case s.constants[t.Text]:
			// The use is changed and not the declaration, which clauses may share.
			for _, nudge := range []string{" + 1)", " - 1)", " + 1.0)", " - 1.0)"} {
				e.propose(KindConstant, t.Span, "("+t.Text+nudge)
			}
		case t.Text[0] == '"':
			e.propose(KindConstant, t.Span, `""`)
		default:
			e.swap(i)
		}
	}
	slices.SortStableFunc(e.changes, func(a, b change) int { return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind) })
	seen := map[change]bool{}
	return slices.DeleteFunc(e.changes, func(c change) bool {
		key := e.essence(c)
		repeat := seen[key]
		seen[key] = true
		return repeat || clauses.overlaps(c.Span)
	})
}

// essence is c without the text at its start that stays, so that one edit made two ways is seen as one.
func (e *editor) essence(c change) change {
	for c.Start < c.End && c.text != "" && e.text[c.Start] == c.text[0] {
		c.Start, c.text = c.Start+1, c.text[1:]
	}
	return change{Span: c.Span, text: c.text}
}

func (e *editor) propose(kind Kind, at source.Span, texts ...string) {
	for _, text := range texts {
		// Joined to what comes before, a sign could open a comment.
		if at.Start > 0 && e.text[at.Start-1] == '-' && strings.HasPrefix(text, "-") {
			text = " " + text
		}
		if text != e.text[at.Start:at.End] {
			e.changes = append(e.changes, change{at, text, kind, kind == KindGuard && e.isPattern(at)})
		}
	}
}

func (e *editor) swap(i int) {
	swap := swaps[e.symbol(i)]
	e.propose(swap.kind, e.tokens[i].Span, strings.Fields(swap.others)...)
}

// constantResults makes the whole body, and then each return, give a constant.
func (e *editor) constantResults() {
	constants := e.likelyResults()
	if e.Returns != "" {
		for i := range constants {
			constants[i] = e.Returns + " " + constants[i]
		}
	}
	var returns []source.Span
	for i, t := range e.tokens {
		if t.Text == e.Returns {
			returns = append(returns, e.span(i, e.endOf(i+1)))
		}
	}
	// A body with one return is made constant by changing just that.
	if len(returns) != 1 || returns[0].End != e.tokens[len(e.tokens)-1].End {
		e.propose(KindResult, e.span(0, len(e.tokens)), constants...)
	}
	for _, at := range returns {
		e.propose(KindResult, at, constants...)
	}
}

// likelyResults spells the simplest values of the result's type, and the bounds that the ensures names.
func (e *editor) likelyResults() []string {
	const most = 4
	t := e.f.Result.Type
	simplest, exists := fuzz.Simplest(t)
	if !exists || t.Kind == core.KindUnit {
		return nil
	}
	var texts []string
	add := func(v value.Value) {
		if text := literal.Format(e.notation, t, v); len(texts) < most && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	add(simplest)
	if t.Kind == core.KindBool || t.Kind == core.KindInt {
		add(value.Int(1))
	}
	for _, clause := range e.f.Ensures {
		core.Walk(clause.Code, func(s core.Stmt) {
			reads := core.Reads(s)
			for _, operand := range reads {
				if k, constant := operand.(core.Const); constant && core.Identical(k.Type, t) && slices.Contains(reads, core.Operand(e.f.Result)) {
					add(k.Value)
				}
			}
		})
	}
	return texts
}

// dropGuards fixes each condition of the function and of the lambdas in it.
func (e *editor) dropGuards(p *core.Program) {
	whole := e.span(0, len(e.tokens))
	for _, f := range p.Funcs {
		if f != e.f && (f.Role != core.RoleLocal || f.Broken != "" || !inside(f.Span, whole)) {
			continue
		}
		core.Walk(f.Body.Body, func(s core.Stmt) {
			if branch, ok := s.(*core.If); ok && inside(branch.Span, whole) {
				e.propose(KindGuard, e.conditionAt(branch.Span), "false", "true")
			}
		})
	}
}

func inside(inner, outer source.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// conditionAt is a branch's span or, if that is a pattern with a guard, the guard's.
func (e *editor) conditionAt(at source.Span) source.Span {
	next := e.tokenFrom(at.End)
	if next < len(e.tokens) && e.tokens[next].Text == e.Guard {
		if end := e.endOf(next+1, "{"); end > next+1 {
			return e.span(next+1, end)
		}
	}
	return at
}

// isPattern reports whether a branch's span is the pattern of an arm, and no boolean could stand for it.
func (e *editor) isPattern(at source.Span) bool {
	first, next := e.tokenFrom(at.Start), e.tokenFrom(at.End)
	if text := e.text[at.Start:at.End]; first == 0 || next == len(e.tokens) || strings.Contains(text, "true") || strings.Contains(text, "false") {
		return false
	}
	return e.tokens[first-1].Text == "§K" || e.tokens[next].Text == "=>" && next == first+1 && e.tokens[first-1].Text != e.Guard
}

// tokenFrom is the index of the first token that doesn't start before an offset.
func (e *editor) tokenFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(e.tokens, offset, func(t surface.Token, offset int) int { return t.Start - offset })
	return i
}

// dropOperands drops each side of the && or || at i.
func (e *editor) dropOperands(i int) {
	if e.prefix {
		operands := e.operandsOf(i)
		for n, operand := range operands {
			if len(operands) == 2 {
				e.replaceForm(KindOperand, i, operands[1-n])
			} else if n > 0 {
				e.propose(KindOperand, source.Span{Start: operands[n-1].End, End: operand.End}, "")
			} else {
				e.propose(KindOperand, source.Span{Start: e.tokens[i].End, End: operand.End}, "")
			}
		}
		return
	}
	symbol := e.symbol(i)
	start, end := e.startOf(i, "||", symbol, "}"), e.endOf(i+1, "||", symbol, "{")
	if start == i || end == i+1 {
		return
	}
	// Further along a chain, the left side is the right side of the operator before.
	if start == 0 || e.symbol(start-1) != symbol {
		e.propose(KindOperand, source.Span{Start: e.tokens[start].Start, End: e.tokens[i+1].Start}, "")
	}
	e.propose(KindOperand, source.Span{Start: e.tokens[i-1].End, End: e.tokens[end-1].End}, "")
}

// replaceForm puts an operand in place of the prefix form whose operator is at i.
func (e *editor) replaceForm(kind Kind, i int, operand source.Span) {
	e.propose(kind, e.span(i-1, e.tokens[i-1].Partner+1), e.text[operand.Start:operand.End])
}

func (e *editor) dropNegation(i int) {
	if operands := e.operandsOf(i); len(operands) == 1 {
		e.replaceForm(KindOperator, i, operands[0])
	} else if i+1 < len(e.tokens) {
		e.propose(KindOperator, source.Span{Start: e.tokens[i].Start, End: e.tokens[i+1].Start}, "")
	}
}

// neighbours moves the number at i up and down by one, and to zero.
func (e *editor) neighbours(i int) {
	t := e.tokens[i]
	text := strings.ReplaceAll(t.Text, "_", "")
	digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
	suffix := text[len(digits):]
	if n, err := strconv.ParseUint(text, 0, 64); err == nil && suffix != "" {
		digits, suffix = strconv.FormatUint(n, 10), "" // it was in another base
	}
	if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
		below := "-1"
		if n > 0 {
			below = strconv.FormatUint(n-1, 10)
		}
		e.propose(KindConstant, t.Span, strconv.FormatUint(n+1, 10)+suffix, below+suffix, "0"+suffix)
	} else if x, err := strconv.ParseFloat(digits, 64); err == nil {
		decimals := len(digits) - strings.IndexByte(digits, '.') - 1
		spell := func(x float64) string { return strconv.FormatFloat(x, 'f', decimals, 64) + suffix }
		e.propose(KindConstant, t.Span, spell(x+1), spell(x-1), spell(0))
	}
}
