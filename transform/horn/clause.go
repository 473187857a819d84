package horn

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// maxSolved is how many variables of one clause are replaced by their values. Each costs
// an occurs check. Further equations stay in the body.
const maxSolved = 4096

// A clause is a rule or a query in the making.
type clause struct {
	*logic
	variables []binder // by number
	body      []term.Term
	equations []term.Term // those that are solved
	solution  term.Unifier
	scratch   term.Unifier
	failed    bool // the body is plainly false

	values   map[*expr]term.Term
	literals map[signed]term.Term
	results  map[string]term.Term // of the functions that need a variable, by their arguments
	repeated int                  // symbols written more than once, less an allowance for each use
	marks    []int                // for each variable, the last walk that met it
	walks    int
}

// A binder is a variable's name in the file, if it has one, and its sort.
type binder struct {
	name  string
	sort  *sort
	local bool // a helper does not take it as an argument
}

// A product is a finished clause. For a query it has the file's variables, in terms of the clause's and of others.
type product struct {
	transform.Clause
	shown  []binder
	values []term.Term
}

func (l *logic) newClause() *clause {
	return &clause{logic: l, values: map[*expr]term.Term{}, literals: map[signed]term.Term{}, results: map[string]term.Term{}}
}

// build makes the clause which says that some formulas do not all hold, unless that is plain.
func (c *clause) build(formulas []signed, variables []*expr) (_ product, ok bool) {
	all := conjunction{logic: c.logic, seen: map[signed]bool{}}
	for _, x := range formulas {
		all.add(x)
	}
	var solvable, others, conclusions []signed
	for _, x := range all.parts {
		switch {
		case x.concludes():
			conclusions = append(conclusions, x)
		case c.isSolvable(x):
			solvable = append(solvable, x)
		default:
			others = append(others, x)
		}
	}
	if conclusions == nil {
		for _, v := range variables {
			c.value(v)
		}
	}
	// The small ones come first, so that a selector finds the constructor that a tester asks for.
	slices.SortStableFunc(solvable, func(x, y signed) int { return cmp.Compare(x.height, y.height) })
	for _, x := range solvable {
		switch {
		case x.role == tester:
			c.solve(c.built(x.of, c.value(x.args[0]), false))
		case x.is("="):
			c.solve(equation(c.argument(x.args[0]), c.argument(x.args[1])))
		default:
			c.solve(equation(c.value(x.expr), boolean(x.truth)))
		}
	}
	for _, x := range others {
		if !c.failed {
			c.solve(c.literal(x))
		}
	}
	var head term.Term = transform.False
	for i, x := range conclusions {
		if c.failed {
			break
		}
		atom := c.application(x.expr)
		if i > 0 && !term.Equal(head, atom) {
			x.at.refuse(notHorn + "it has a second conclusion here, or a negated predicate in its premise")
		}
		head = atom
	}
	return c.finish(head)
}

// isSolvable reports whether x says that two values are the same, with no arithmetic or logic on top.
func (c *clause) isSolvable(x signed) bool {
	isValue := func(e *expr) bool {
		if e.sort == c.boolean {
			return e.role == variable || e.role == constructor || e.role == selector || e.is("select")
		}
		return len(e.args) == 0 || e.is("-") && len(e.args) == 1 && e.args[0].role == number || !e.is("+") && !e.is("-") && !e.is("*") && !e.is("/")
	}
	if x.is("=") {
		return x.truth && isValue(x.args[0]) && isValue(x.args[1])
	}
	return x.role == tester && x.truth || isValue(x.expr)
}

func (c *clause) fresh(t *sort) term.Term {
	c.variables = append(c.variables, binder{sort: t})
	return term.Var(len(c.variables) - 1)
}

// require adds a literal to the body.
func (c *clause) require(literal term.Term) {
	if literal != always {
		c.body, c.failed = append(c.body, literal), c.failed || literal == never
	}
}

// solve requires a literal, and solves it if it is an equation. Each value is one term, so unification is exact.
func (c *clause) solve(literal term.Term) {
	eq, ok := term.As(literal, "=", 2)
	if !ok || c.solution.Mark() >= maxSolved {
		c.require(literal)
		return
	}
	c.spend(c.at, term.Size(literal))
	c.meter.Count(c.solution.Mark() / 16)
	for v := range term.Vars(literal) {
		c.variables[v].local = false
	}
	c.equations = append(c.equations, literal)
	if !c.solution.Unify(eq.Arg(0), eq.Arg(1)) {
		c.failed = true
	}
}

func (c *clause) finish(head term.Term) (made product, ok bool) {
	for v, b := range c.variables {
		if head == transform.False && b.name != "" {
			made.shown, made.values = append(made.shown, b), append(made.values, term.Var(v))
		}
		if b.sort.test != transform.Integer {
			continue
		}
		// An equation may have given an Int the value of a Real.
		switch value := c.solution.Walk(term.Var(v)).(type) {
		case term.Var:
			c.variables[value].sort = b.sort
		case term.Fraction:
			c.failed = true
		}
	}
	if c.failed {
		return made, false
	}
	terms := applyWithin(&c.solution, slices.Concat([]term.Term{head}, c.body, made.values))
	if terms == nil {
		terms = slices.Concat([]term.Term{head}, c.equations, c.body, made.values)
	}
	n := len(terms) - len(made.values)
	atoms := c.guarded(terms[:n])
	terms = append(atoms, terms[n:]...)
	c.spend(c.at, size(terms))
	terms, _ = term.Renumber(terms...)
	made.Head, made.Body, made.values = terms[0], slices.Clip(terms[1:len(atoms)]), terms[len(atoms):]
	return made, true
}

// applyWithin applies a solution to some terms. It returns nil if that makes them much
// larger, as a few equations can.
func applyWithin(u *term.Unifier, terms []term.Term) (solved []term.Term) {
	room := 10_000 + 4*size(terms)
	for _, t := range terms {
		t = u.Apply(t)
		if room -= term.Size(t); room < 0 {
			return nil
		}
		solved = append(solved, t)
	}
	return solved
}

func size(terms []term.Term) (symbols int) {
	for _, t := range terms {
		symbols += term.Size(t)
	}
	return symbols
}

// occurring returns the variables of some terms, in the order in which they first occur.
func (c *clause) occurring(terms []term.Term) (found []term.Var) {
	c.walks++
	c.marks = append(c.marks, make([]int, len(c.variables)-len(c.marks))...)
	for _, t := range terms {
		for v := range term.Vars(t) {
			if c.marks[v] != c.walks {
				c.marks[v], found = c.walks, append(found, v)
			}
		}
	}
	return found
}

// tooCostly is told that t is about to be written once more. It reports whether a new variable
// should stand for t from now on. That keeps the clause's size linear in that of the
// text, and yet leaves all but the largest clauses as they were written.
func (c *clause) tooCostly(t term.Term) bool {
	const allowance, small, patience = 16, 32, 50_000
	c.repeated += term.Size(t) - allowance
	return c.repeated > patience && term.Size(t) > small
}
