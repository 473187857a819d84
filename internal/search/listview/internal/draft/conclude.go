package draft

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Limits on the search for derivations.
const (
	maxRecursions = 3 // clauses of recursive predicates, one beneath another
	maxAttempts   = 64
	maxTries      = 20_000
)

// A derivation gives a literal by a rule from its premises. With no rule, the
// literal is a condition: it has to be a fact by the time that the derivation is made.
type derivation struct {
	literal    term.Term
	rule       *Rule
	premises   []*derivation
	recursions int
}

// An attempt is a derivation of the head that holds in those cases in which its conditions do.
type attempt struct {
	root       *derivation
	equations  []term.Term // between the goal's own variables
	conditions []term.Term
	values     []value
}

// A value is the expression for which an unknown of a derivation stands.
type value struct {
	unknown term.Var
	is      term.Term
}

// A deriver searches backwards from the head. Its unknowns are the variables from the goal's span on.
type deriver struct {
	*Goal
	rules  []*Rule
	lists  map[term.Var]bool // the goal's variables that are never to be equated with anything
	u      term.Unifier
	next   int
	tries  int
	root   *derivation
	values []value
	found  []attempt
}

// Conclude closes g, or reports that it cannot. A flat head is left to the solver. Any other is
// derived by clauses and the given rules from the deep facts. Such a derivation has flat
// conditions, so several may be needed, and the solver shows that they cover all cases.
func (g *Goal) Conclude(rules ...*Rule) bool {
	if g.Clash(0) {
		return true
	}
	if g.Find(g.Head) >= 0 {
		g.Close()
		return true
	}
	if g.Head == transform.False {
		return g.Refute()
	}
	if !g.Book.Deep(g.Head) && !g.Book.hasLocals(g.Head) {
		if !g.Entails(g.Head) {
			return false
		}
		g.solve()
		return true
	}
	d := &deriver{Goal: g, rules: rules, lists: g.listVariables(), next: g.span, root: &derivation{literal: g.Head}}
	d.derive([]*derivation{d.root}, nil)
	slices.SortStableFunc(d.found, func(a, b attempt) int { return len(a.equations) - len(b.equations) })
	span := g.span
	return slices.ContainsFunc(d.found, func(a attempt) bool { return g.settles(a, span) }) || g.Refute()
}

// hasLocals reports whether a literal is an atom of the book with a variable that is only in a body.
func (b *Book) hasLocals(literal term.Term) bool {
	if transform.Given(literal) || !b.Owns(literal) {
		return false
	}
	for _, c := range b.Program.Of(literal).Clauses {
		if term.Span(c.Head) < c.Span {
			return true
		}
	}
	return false
}

func (g *Goal) listVariables() map[term.Var]bool {
	lists := map[term.Var]bool{}
	for i, fact := range g.Facts {
		if g.Flat(i) || transform.Given(fact) {
			continue
		}
		p := g.Book.Program.Of(fact)
		for j, arg := range term.Args(fact) {
			_, tail := term.Items(arg)
			if v, ok := tail.(term.Var); ok && (tail != arg || p.DescendsOn(j)) {
				lists[v] = true
			}
		}
	}
	return lists
}

func (d *deriver) spent() bool {
	d.Book.Spend(4 * factSteps)
	d.tries++
	return d.tries > maxTries || len(d.found) >= maxAttempts
}

// derive goes on with the literals to do. It leaves the flat ones for last, as conditions.
func (d *deriver) derive(todo, conditions []*derivation) {
	if d.spent() {
		return
	}
	if len(todo) == 0 {
		d.determine(conditions)
		return
	}
	n, rest := todo[0], todo[1:]
	n.rule, n.premises = nil, nil
	literal := d.u.Apply(n.literal)
	if n != d.root && !d.Book.Deep(literal) && terms.Functor(literal) != terms.Equals && !d.Book.Program.Of(literal).Recursive() {
		d.derive(rest, append(slices.Clip(conditions), n))
		return
	}
	d.byFact(literal, func() { d.derive(rest, conditions) })
	if transform.Given(literal) {
		return
	}
	p := d.Book.Program.Of(literal)
	if p.Recursive() && n.recursions >= maxRecursions {
		return
	}
	for _, r := range d.rules {
		d.byRule(n, r, rest, conditions)
	}
	for _, c := range p.Clauses {
		d.byRule(n, d.Book.rule(c), rest, conditions)
	}
}

func (d *deriver) byFact(literal term.Term, then func()) {
	mark := d.u.Mark()
	for _, fact := range d.Facts {
		if terms.Callee(fact) == terms.Callee(literal) && d.unify(literal, fact) {
			then()
		}
		d.u.Undo(mark)
	}
}

func (d *deriver) byRule(n *derivation, r *Rule, rest, conditions []*derivation) {
	mark, base := d.u.Mark(), d.next
	defer func() { d.u.Undo(mark); d.next, n.rule, n.premises = base, nil, nil }()
	if terms.Functor(r.Head) != terms.Functor(n.literal) || !d.unify(n.literal, term.Shift(r.Head, base)) {
		return
	}
	d.next, n.rule = base+r.span, r
	recursions := n.recursions
	if d.Book.Program.Of(n.literal).Recursive() {
		recursions++
	}
	for _, literal := range r.Body {
		n.premises = append(n.premises, &derivation{literal: term.Shift(literal, base), recursions: recursions})
	}
	if r.block != d.block {
		d.derive(slices.Concat(n.premises, rest), conditions)
		return
	}
	for i, fact := range d.Facts { // a hypothesis needs a counted atom
		inner := d.u.Mark()
		if d.Counted(i) && d.unify(n.premises[0].literal, fact) {
			d.derive(slices.Concat(n.premises[1:], rest), conditions)
		}
		d.u.Undo(inner)
	}
}

// unify may equate the goal's variables with other terms, but none of its lists.
func (d *deriver) unify(a, b term.Term) bool {
	if !d.u.Unify(a, b) {
		return false
	}
	for v := range d.lists {
		if d.u.Walk(v) != term.Term(v) {
			return false
		}
	}
	return true
}

// unknowns returns the variables of t that have no value yet.
func (d *deriver) unknowns(t term.Term) []term.Term {
	return slices.DeleteFunc(terms.Variables(d.u.Apply(t)), func(x term.Term) bool {
		return int(x.(term.Var)) < d.span || slices.ContainsFunc(d.values, func(v value) bool { return v.unknown == x })
	})
}

// determine finds values for the unknowns of the conditions: from an equation if it can, and otherwise from facts or clauses.
func (d *deriver) determine(conditions []*derivation) {
	if d.spent() {
		return
	}
	var open *derivation
	for _, n := range conditions {
		unknowns := d.unknowns(n.literal)
		if len(unknowns) == 0 {
			continue
		}
		if e := solveFor(unknowns[0], d.u.Apply(n.literal)); len(unknowns) == 1 && e != nil {
			d.values = append(d.values, value{unknowns[0].(term.Var), e})
			d.determine(conditions)
			d.values = d.values[:len(d.values)-1]
			return
		}
		if open == nil || telling(n.literal) > telling(open.literal) {
			open = n
		}
	}
	if open == nil {
		d.note()
		return
	}
	before := len(d.found)
	for _, exact := range []bool{true, false} { // equating the goal's variables is the last resort
		bound := d.boundVariables()
		if len(d.found) == before {
			d.byFact(open.literal, func() {
				if exact == (d.boundVariables() == bound) {
					d.determine(conditions)
				}
			})
		}
	}
	if len(d.found) > before || transform.Given(open.literal) {
		return
	}
	others := slices.DeleteFunc(slices.Clone(conditions), func(n *derivation) bool { return n == open })
	for _, c := range d.Book.Program.Of(open.literal).Clauses {
		d.byRule(open, d.Book.rule(c), nil, others)
	}
}

// boundVariables counts the goal's variables that have been equated with something.
func (d *deriver) boundVariables() (n int) {
	for v := range term.Var(d.span) {
		if d.u.Walk(v) != term.Term(v) {
			n++
		}
	}
	return n
}

// telling ranks literals by how few facts they are likely to match.
func telling(literal term.Term) int {
	switch atom, _ := transform.AtomOf(literal); {
	case !transform.Given(atom):
		return 2
	case len(term.Args(atom)) == 2:
		return 1
	}
	return 0
}

// solveFor returns the expression that a linear equation gives for x, or nil.
func solveFor(x, literal term.Term) term.Term {
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
	c, ok := reader.Constraint(literal)
	v := linear.Var(x.(term.Var))
	if !ok || c.Relation != linear.Zero || c.Coefficient(v).IsZero() {
		return nil
	}
	e := linear.Variable(v).AddScaled(linear.Int(-1).Div(c.Coefficient(v)), c.Expr)
	return e.Term(func(v linear.Var) term.Term { return term.Var(v) })
}

// note keeps the derivation as it stands.
func (d *deriver) note() {
	var a attempt
	for v := range term.Var(d.span) {
		if t := d.u.Apply(v); t != term.Term(v) {
			if len(d.unknowns(t)) > 0 {
				return
			}
			a.equations = append(a.equations, term.New("=", v, t))
		}
	}
	for _, v := range d.values {
		if d.u.Walk(v.unknown) != term.Term(v.unknown) {
			return
		}
		a.values = append(a.values, value{v.unknown, d.u.Apply(v.is)})
	}
	var keep func(n *derivation) *derivation
	keep = func(n *derivation) *derivation {
		kept := &derivation{literal: d.u.Apply(n.literal), rule: n.rule}
		if n.rule == nil && !d.Book.Deep(kept.literal) {
			a.conditions = append(a.conditions, kept.literal)
		}
		for _, premise := range n.premises {
			kept.premises = append(kept.premises, keep(premise))
		}
		return kept
	}
	a.root = keep(d.root)
	d.found = append(d.found, a)
}

// settles closes the cases of g in which an attempt succeeds, and reports whether none is left.
func (g *Goal) settles(a attempt, span int) bool {
	apart := func(t term.Term) term.Term {
		return term.Map(t, func(v term.Var) term.Term {
			if int(v) < span {
				return v
			}
			return v + term.Var(g.span-span)
		})
	}
	trial := g.At(g.Known())
	for _, literal := range slices.Concat(a.equations, a.conditions) {
		if g.Find(apart(literal)) < 0 {
			trial = append(trial, apart(literal))
		}
	}
	if g.Book.Valid(transform.False, trial...) {
		return false
	}
	values := map[term.Var]term.Term{}
	fill := func(t term.Term) term.Term {
		return term.Map(t, func(v term.Var) term.Term {
			if int(v) < span {
				return v
			}
			if values[v] == nil { // any value will do
				return term.Int(0)
			}
			return values[v]
		})
	}
	for _, v := range a.values {
		if !g.makeReadable(fill(v.is)) {
			return false
		}
		values[v.unknown] = g.Let(fill(v.is))
	}
	var wanted []term.Term
	for _, literal := range slices.Concat(a.equations, a.conditions) {
		literal = fill(literal)
		truth, decided := transform.Evaluate(literal)
		if decided && !truth {
			return false
		}
		if !decided && g.Find(literal) < 0 && !slices.ContainsFunc(wanted, func(t term.Term) bool { return term.Equal(t, literal) }) {
			wanted = append(wanted, literal)
		}
	}
	if len(wanted) == 0 {
		g.build(a, fill)
		return true
	}
	g.suppose(wanted).build(a, fill)
	return g.Refute()
}

// makeReadable makes it a fact that each variable of an expression is a number.
func (g *Goal) makeReadable(e term.Term) bool {
	return !slices.ContainsFunc(terms.Variables(e), func(v term.Term) bool {
		_, ok := g.Establish(term.New(transform.Integer, v))
		if !ok {
			_, ok = g.Establish(term.New(transform.Rational, v))
		}
		return !ok
	})
}

// suppose returns a goal that has some literals, which are consistent, as facts. g goes on with their denial.
func (g *Goal) suppose(literals []term.Term) *Goal {
	if len(literals) == 1 {
		return g.Split(literals[0])
	}
	p := g.Book.Fresh("case", len(terms.Variables(literals...)))
	atom := term.New(p.Name, terms.Variables(literals...)...)
	g.Book.Define(transform.Clause{Head: atom, Body: literals})
	side := g.Split(atom)
	return side.Unfold(side.Last())[0]
}

// build closes g by an attempt whose equations and conditions are facts, or plainly true.
func (g *Goal) build(a attempt, fill func(term.Term) term.Term) {
	var equations []int
	for _, e := range a.equations {
		equations = append(equations, g.Find(fill(e)))
	}
	for _, at := range equations {
		next, before := g.Unfold(at)[0], fill
		g, fill = next, func(t term.Term) term.Term { return next.Carry(before(t)) }
	}
	var fold func(n *derivation) int
	fold = func(n *derivation) int {
		if n.rule == nil {
			at, _ := g.Establish(fill(n.literal))
			return at
		}
		on := make([]int, len(n.premises))
		for i, premise := range n.premises {
			on[i] = fold(premise)
		}
		return g.FoldGiving(fill(n.literal), n.rule, on...)
	}
	fold(a.root)
	g.Close()
}
