package solver

import (
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core/slab"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/arith"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/search/solver/sat"
	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
	"github.com/proviso-verify/proviso/engine/internal/trusted/proof"
)

// A certifier writes out those clauses and facts of a search that a refutation depends on.
// Its methods that return an int return the index of a step.
type certifier struct {
	*search
	out       *proof.Certificate
	wholes    int // how many of the search's are in out
	clauses   map[*sat.Clause]int
	units     map[sat.Lit]int
	facts     map[*linear.Fact]*inference
	lits      []proof.Lit // by Boolean variable, plus one; 0 until it is written
	forms     linear.Index
	atoms     [][]proof.Lit // by form, and then by rising constant
	monomials []int         // by variable: its index plus one
	equations equationSteps
	stamp     int

	inferences  slab.Of[inference]
	litSlab     slab.Of[proof.Lit]
	stepSlab    slab.Of[int]
	summandSlab slab.Of[proof.Summand]
	factorSlab  slab.Of[num.Int]
}

// An inference is a fact with its conclusion worked out.
type inference struct {
	linear.Expr
	lit   proof.Lit // the conclusion, unless that is a contradiction
	step  int       // that the premises imply it
	unit  int       // that it holds, if it is settled; or unwritten
	stamp int
}

const unwritten = -1

// certify writes out that the conditions which a refutation uses can't all hold.
func (s *search) certify(out *proof.Certificate, refutation *sat.Resolvent) int {
	if s.certifier == nil || s.certifier.out != out {
		s.certifier = &certifier{
			search: s, out: out, clauses: map[*sat.Clause]int{}, units: map[sat.Lit]int{}, facts: make(map[*linear.Fact]*inference, 32),
		}
	}
	c := s.certifier
	c.lits = append(c.lits, make([]proof.Lit, s.sat.Len()-len(c.lits))...)
	c.monomials = append(c.monomials, make([]int, s.arith.Len()-len(c.monomials))...)
	out.Steps, out.Atoms = slices.Grow(out.Steps, 8*len(refutation.From)), slices.Grow(out.Atoms, 4*len(refutation.From))
	out.Whole, c.wholes = append(out.Whole, s.whole[c.wholes:]...), len(s.whole)
	var denied []proof.Lit
	for _, clause := range refutation.From {
		if isCondition(clause) {
			denied = append(denied, c.newAtom(proof.Atom{Term: clause.Origin.(*origin).term}).Not())
		}
	}
	return c.resolve(denied, c.antecedents(refutation.From, refutation.Settled))
}

func isCondition(clause *sat.Clause) bool {
	why, ok := clause.Origin.(*origin)
	return ok && why.rule == 0
}

func (c *certifier) write(step proof.Step) int {
	c.out.Steps = append(c.out.Steps, step)
	return len(c.out.Steps) - 1
}

func (c *certifier) resolve(lits []proof.Lit, from []int) int {
	return c.write(proof.Step{Rule: proof.Resolution, Lits: lits, From: from})
}

func (c *certifier) clause(clause *sat.Clause) int {
	step, written := c.clauses[clause]
	if written {
		return step
	}
	c.guard.Enter()
	switch why := clause.Origin.(type) {
	case *origin:
		if why.consequence.Equation != nil {
			step = c.resolve(c.literals(clause.Lits), c.consequence(why.consequence))
			break
		}
		step = c.write(proof.Step{Rule: why.rule, Lits: c.literals(clause.Lits), Instance: why.instance, Term: why.term, Other: why.other})
	case *linear.Fact:
		step = c.refute(why)
	case *sat.Resolvent:
		step = c.resolve(c.literals(clause.Lits), c.antecedents(why.From, why.Settled))
	}
	c.guard.Leave()
	c.clauses[clause] = step
	return step
}

// antecedents returns the steps for from, each preceded by those that deny its literals among the first settled on the trail.
func (c *certifier) antecedents(from []*sat.Clause, settled int) []int {
	steps := c.stepSlab.Cut(2 * len(from))
	for _, clause := range from {
		for _, l := range clause.Lits {
			if l != sat.False && c.sat.IsTrue(l.Not()) && c.sat.Position(l) < settled {
				steps = append(steps, c.unit(l.Not()))
			}
		}
		if !isCondition(clause) {
			steps = append(steps, c.clause(clause))
		}
	}
	return steps
}

// unit proves a literal of level 0.
func (c *certifier) unit(l sat.Lit) int {
	step, written := c.units[l]
	if !written {
		c.guard.Enter()
		from := c.antecedents([]*sat.Clause{c.sat.Reason(l)}, c.sat.Position(l))
		if step = from[0]; len(from) > 1 {
			step = c.resolve([]proof.Lit{c.literal(l)}, from)
		}
		c.guard.Leave()
		c.units[l] = step
	}
	return step
}

// refute proves that the unsettled leaves of a contradiction don't all hold.
func (c *certifier) refute(f *linear.Fact) int {
	c.guard.Enter()
	defer c.guard.Leave()
	if f.Kind == linear.Split {
		supposed := c.inequality(*f.Expr)
		from := []int{c.refute(f.Premises[0]), c.refute(f.Premises[1])}
		lits := slices.Concat(without(c.out.Steps[from[0]].Lits, supposed.Not()), without(c.out.Steps[from[1]].Lits, supposed))
		slices.Sort(lits)
		return c.resolve(slices.Compact(lits), from)
	}
	c.infer(f)
	c.stamp++
	var lemma proof.Step
	if c.gather(f, &lemma); len(lemma.From) == 1 {
		return lemma.From[0]
	}
	return c.resolve(lemma.Lits, lemma.From)
}

func without(lits []proof.Lit, unwanted proof.Lit) []proof.Lit {
	return slices.DeleteFunc(slices.Clone(lits), func(l proof.Lit) bool { return l == unwanted })
}

// gather adds to lemma the denials of the leaves under f, and the steps that lead from those to f.
func (c *certifier) gather(f *linear.Fact, lemma *proof.Step) {
	known := c.facts[f]
	if f == nil || known.stamp == c.stamp {
		return
	}
	known.stamp = c.stamp
	switch {
	case f.Settled:
		lemma.From = c.stepSlab.Append(lemma.From, 4, known.unit)
	case known.step == unwritten:
		lemma.Lits = c.litSlab.Append(lemma.Lits, 4, known.lit.Not())
	default:
		c.guard.Enter()
		for _, premise := range f.Premises {
			c.gather(premise, lemma)
		}
		c.guard.Leave()
		lemma.From = c.stepSlab.Append(lemma.From, 4, known.step)
	}
}

// infer writes the steps for f and all that it follows from.
func (c *certifier) infer(f *linear.Fact) *inference {
	if known := c.facts[f]; known != nil {
		return known
	}
	c.guard.Enter()
	defer c.guard.Leave()
	known := c.inferences.New()
	known.step, known.unit = unwritten, unwritten
	switch f.Kind {
	case linear.Asserted:
		known.Expr, known.lit = c.arith.Inequality(sat.Lit(f.Lit)), c.literal(sat.Lit(f.Lit))
	case linear.Supposed:
		known.Expr, known.lit = *f.Expr, c.inequality(*f.Expr)
	case linear.Either:
		c.inferEither(f, known)
	default:
		c.inferSum(f, known)
	}
	if c.facts[f] = known; f.Settled {
		known.unit = c.settle(f, known)
	}
	return known
}

func (c *certifier) settle(f *linear.Fact, known *inference) int {
	if f.Kind == linear.Asserted {
		return c.unit(sat.Lit(f.Lit))
	}
	from := c.stepSlab.Cut(len(f.Premises) + 1)
	for _, premise := range f.Premises {
		if premise != nil {
			from = append(from, c.facts[premise].unit)
		}
	}
	return c.resolve([]proof.Lit{known.lit}, append(from, known.step))
}

func (c *certifier) inferSum(f *linear.Fact, known *inference) {
	step := proof.Step{Rule: proof.Sum, Lits: c.litSlab.Cut(len(f.Premises) + 1), Factors: append(c.factorSlab.Cut(len(f.Factors)+1), f.Factors...)}
	entries, k := make([]linear.Entry, 0, 16), num.Int{}
	for i, premise := range f.Premises {
		p := c.infer(premise)
		for _, e := range p.Form {
			entries = append(entries, linear.Entry{Var: e.Var, Coef: e.Coef.Mul(f.Factors[i])})
		}
		k, step.Lits = k.Add(p.K.Mul(f.Factors[i])), append(step.Lits, p.lit.Not())
	}
	if form := linear.Collect(entries); len(form) > 0 {
		total := linear.Expr{Form: append(c.arith.Room(len(form)), form...), K: k}
		known.Expr = total.Tightened()
		known.lit = c.inequality(known.Expr)
		step.Lits, step.Factors = append(step.Lits, known.lit), append(step.Factors, total.Form.GCD(num.Int{}))
	}
	known.step = c.write(step)
}

// inferEither shows that if an ite broke the bound it would equal neither branch.
func (c *certifier) inferEither(f *linear.Fact, known *inference) {
	known.Expr, known.lit = *f.Expr, c.inequality(*f.Expr)
	coef := f.Expr.Form.Coef(f.Ite)
	lits, from := []proof.Lit{known.lit}, make([]int, 0, 4)
	for branch, premise := range f.Premises {
		definition := c.quantities[f.Ite].clauses[2*branch+max(0, -coef.Sign())]
		step := proof.Step{Rule: proof.Sum, Lits: []proof.Lit{c.literal(definition.Lits[1]).Not(), known.lit}, Factors: []num.Int{coef.Abs(), linear.One}}
		if premise != nil {
			denial := c.infer(premise).lit.Not()
			step.Lits, step.Factors, lits = append(step.Lits, denial), append(step.Factors, f.Factors[branch]), append(lits, denial)
		}
		from = append(from, c.write(step), c.clause(definition))
	}
	known.step = c.resolve(lits, from)
}

func (c *certifier) literals(lits []sat.Lit) []proof.Lit {
	out := c.litSlab.Cut(len(lits))
	for _, l := range lits {
		if l != sat.False {
			out = append(out, c.literal(l))
		}
	}
	return out
}

func (c *certifier) literal(l sat.Lit) proof.Lit {
	if l.Negated() {
		return c.literal(l.Not()).Not()
	}
	switch v := l.Var(); {
	case c.lits[v] != 0:
	case c.arith.VarOf(l) == arith.NoVar:
		c.lits[v] = 1 + c.newAtom(proof.Atom{Term: c.gates[v].term})
	default:
		c.lits[v] = 1 + c.inequality(c.arith.Inequality(l))
	}
	return c.lits[l.Var()] - 1
}

func (c *certifier) newAtom(atom proof.Atom) proof.Lit {
	c.out.Atoms = append(c.out.Atoms, atom)
	return proof.LitOf(len(c.out.Atoms) - 1)
}

// inequality returns the literal for e >= 0, whose coefficients are coprime.
func (c *certifier) inequality(e linear.Expr) proof.Lit {
	if e.Form[len(e.Form)-1].Coef.Sign() < 0 {
		return c.inequality(e.Opposite()).Not()
	}
	form, added := c.forms.Number(e.Form)
	if added {
		c.atoms = append(c.atoms, nil)
	}
	i, known := slices.BinarySearchFunc(c.atoms[form], e.K, func(l proof.Lit, k num.Int) int { return c.out.Atoms[l.Atom()].K.Cmp(k) })
	if !known {
		atom := proof.Atom{Summands: c.summandSlab.Cut(len(e.Form)), K: e.K}
		for _, entry := range e.Form {
			atom.Summands = append(atom.Summands, proof.Summand{Coef: entry.Coef, Monomial: c.monomial(entry.Var)})
		}
		c.atoms[form] = c.litSlab.Insert(c.atoms[form], i, c.newAtom(atom))
	}
	return c.atoms[form][i]
}

// monomial returns the index in the certificate of the plain variable v.
func (c *certifier) monomial(v linear.Var) int {
	if c.monomials[v] == 0 {
		var factors []*logic.Term
		for _, power := range c.powersOf(v) {
			factors = append(factors, slices.Repeat([]*logic.Term{c.quantities[power.Var].term}, int(power.Coef.Low64()))...)
		}
		c.out.Monomials = append(c.out.Monomials, factors)
		c.monomials[v] = len(c.out.Monomials)
	}
	return c.monomials[v] - 1
}
