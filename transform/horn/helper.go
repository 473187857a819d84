package horn

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// compound returns the literal for a bare choice or conjunction.
func (c *clause) compound(x signed) term.Term {
	// A predicate must not be negated, nor a quantifier. For a tester, the other constructors say more.
	negatable := !x.has(impure | tests)
	key := x
	if negatable && c.literals[signed{x.expr, !x.truth}] != nil {
		key.truth = !x.truth
	}
	literal := c.literals[key]
	if literal == nil {
		var cases [][]term.Term
		for _, way := range c.alternatives(nil, x) {
			cases = append(cases, c.conjoin(way))
		}
		literal = c.helper(cases, x.has(affirms|denies))
	}
	if c.tooCostly(literal) {
		flag := equation(c.fresh(c.boolean), boolean(true))
		otherwise := []term.Term{negate(flag)}
		if negatable {
			otherwise = append(otherwise, negate(literal))
		}
		c.require(c.helper([][]term.Term{{flag, literal}, otherwise}, x.has(affirms|denies)))
		literal = flag
	}
	if c.literals[key] = literal; key != x {
		return negate(literal)
	}
	return literal
}

func (c *clause) conjoin(way []signed) (body []term.Term) {
	all := conjunction{logic: c.logic}
	for _, x := range way {
		all.add(x)
	}
	for _, x := range all.parts {
		literal := c.literal(x)
		if literal == never {
			return []term.Term{never}
		}
		if literal != always {
			body = append(body, literal)
		}
	}
	return body
}

// helper returns a literal that holds just if one of some conjunctions does. It is an
// atom over their variables, of a predicate that has a clause for each. If those call
// the file's predicates, then so that it is like one of them it gets guards.
func (c *clause) helper(cases [][]term.Term, calls bool) term.Term {
	cases = slices.DeleteFunc(cases, func(body []term.Term) bool { return slices.Contains(body, term.Term(never)) })
	switch {
	case slices.ContainsFunc(cases, func(body []term.Term) bool { return len(body) == 0 }):
		return always
	case len(cases) == 1 && len(cases[0]) == 1:
		return cases[0][0]
	}
	var params []term.Term
	for _, v := range c.occurring(slices.Concat(cases...)) {
		if !c.variables[v].local {
			params = append(params, v)
		}
	}
	const parts = 4
	if len(cases) > 4*parts && len(cases)*len(params) > 10_000 { // each head would repeat all the variables
		var groups [][]term.Term
		for group := range slices.Chunk(cases, len(cases)/parts+1) {
			groups = append(groups, []term.Term{c.helper(group, calls)})
		}
		return c.helper(groups, calls)
	}
	var clauses [][]term.Term // each is the arguments of a head, and a body
	var key []byte
	for _, body := range cases {
		atoms, ok := c.solveData(append([]term.Term{term.New("head", params...)}, body...))
		if !ok {
			continue
		}
		if calls {
			atoms = c.guarded(atoms)
		}
		c.spend(c.at, size(atoms))
		atoms, _ = term.Renumber(atoms...)
		clauses, key = append(clauses, atoms), term.AppendKey(key, term.New("clause", atoms...))
	}
	if clauses == nil {
		return never
	}
	name, known := c.helpers[string(key)]
	if !known {
		name = term.Atom("case|" + strconv.Itoa(len(c.helpers)+1))
		c.helpers[string(key)] = name
		for _, atoms := range clauses {
			c.support = append(c.support, transform.Clause{Head: term.New(name, term.Args(atoms[0])...), Body: atoms[1:]})
		}
	}
	return term.New(name, params...)
}

// solveData solves the equations of a helper's clause, unless they have no solution.
// The test of a Boolean is left, so that it is the same atom wherever it stands.
func (c *clause) solveData(atoms []term.Term) (_ []term.Term, ok bool) {
	defer c.scratch.Undo(0)
	var rest []term.Term
	for _, literal := range atoms {
		eq, isEquation := term.As(literal, "=", 2)
		if !isEquation || eq.Arg(1) == boolean(true) || c.scratch.Mark() >= maxSolved {
			rest = append(rest, literal)
		} else if !c.scratch.Unify(eq.Arg(0), eq.Arg(1)) {
			return nil, false
		}
	}
	if solved := applyWithin(&c.scratch, rest); solved != nil {
		return solved, true
	}
	return atoms, true
}
