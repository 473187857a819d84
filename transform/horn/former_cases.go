package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A splitter lists, by backtracking, the cases in which an assertion is false. A
// case is a conjunction over variables that are existential. A method that takes a
// continuation calls it once for each case, and leaves the splitter as it was. The
// disjunction of those cases is equivalent to what the method was asked for.
type splitter struct {
	*former
	at        sexp
	equations term.Unifier
	atoms     []literal
	selected  []selection
	variables []binder           // by number
	bound     map[*expr]term.Var // the variables in scope
	depth     int
}

// A literal says that an atom is true or that it is false.
type literal struct {
	atom  term.Term
	truth bool
	at    sexp
}

// A selection says that result is a selector's value at operand.
type selection struct {
	*expr
	operand, result term.Term
}

// split adds a clause for each case in which e is false, which rules that case out.
func (s *former) split(at sexp, e *expr) {
	c := &splitter{former: s, at: at, bound: map[*expr]term.Var{}}
	c.formula(e, false, func() { c.resolve(c.selected) })
}

func (c *splitter) enter() {
	c.spend(c.at, 1)
	if c.depth++; c.depth > maxCase {
		c.at.refuse("this assertion is too large: a clause may have %d symbols at most", maxCase)
	}
}

func (c *splitter) leave() { c.depth-- }

// formula lists the cases in which e has the given truth value.
func (c *splitter) formula(e *expr, truth bool, k func()) {
	c.enter()
	defer c.leave()
	switch e.role {
	case predicate:
		c.application(e, func(atom term.Term) { c.assume(literal{atom, truth, e.at}, k) })
	case tester:
		c.value(e.args[0], func(t term.Term) {
			if truth {
				c.construct(e.of, t, k)
				return
			}
			for _, f := range e.args[0].sort.constructors {
				c.spend(c.at, 1)
				if f != e.of {
					c.construct(f, t, k)
				}
			}
		})
	case quantifier:
		c.quantifier(e, truth, k)
	case builtin:
		c.connective(e, truth, k)
	default:
		c.value(e, func(t term.Term) { c.equate(t, boolean(truth), k) })
	}
}

func (c *splitter) quantifier(e *expr, truth bool, k func()) {
	if (e.name == "exists") != truth {
		e.at.refuse(notHorn + "forall may not stand in a premise, nor exists in a conclusion")
	}
	variables, body := e.args[:len(e.args)-1], e.args[len(e.args)-1]
	c.spend(c.at, len(variables))
	for _, v := range variables {
		// Through a let, k may come to this quantifier again.
		defer func(old term.Var) { c.bound[v] = old }(c.bound[v])
		c.bound[v] = c.fresh(v.name, v.sort)
	}
	c.formula(body, truth, k)
	c.release(len(variables))
}

func (c *splitter) connective(e *expr, truth bool, k func()) {
	n := len(e.args)
	switch e.name {
	case "not":
		c.formula(e.args[0], !truth, k)
	case "and":
		c.join(truth, n, func(i int, k func()) { c.formula(e.args[i], truth, k) }, k)
	case "or":
		c.join(!truth, n, func(i int, k func()) { c.formula(e.args[i], truth, k) }, k)
	case "=>": // the last is true, or one of the others is false
		c.join(!truth, n, func(i int, k func()) { c.formula(e.args[i], truth == (i == n-1), k) }, k)
	case "xor":
		c.parity(e.args, truth, k)
	case "ite":
		c.formula(e.args[0], true, func() { c.formula(e.args[1], truth, k) })
		c.formula(e.args[0], false, func() { c.formula(e.args[2], truth, k) })
	case "=":
		c.values(e.args, nil, func(ts []term.Term) {
			c.join(truth, n-1, func(i int, k func()) { c.compare(e, ts[i], ts[i+1], truth, k) }, k)
		})
	case "distinct":
		c.values(e.args, nil, func(ts []term.Term) {
			c.join(truth, n, func(i int, k func()) {
				c.join(truth, i, func(j int, k func()) { c.compare(e, ts[j], ts[i], !truth, k) }, k)
			}, k)
		})
	}
}

// join lists the cases in which all of n parts hold, or else some.
func (c *splitter) join(all bool, n int, part func(i int, k func()), k func()) {
	var from func(i int)
	from = func(i int) {
		if i == n {
			k()
			return
		}
		part(i, func() { from(i + 1) })
	}
	if all {
		from(0)
		return
	}
	for i := range n {
		part(i, k)
	}
}

// parity lists the cases in which an odd number of es are true, or else an even one.
func (c *splitter) parity(es []*expr, odd bool, k func()) {
	if len(es) == 1 {
		c.formula(es[0], odd, k)
		return
	}
	c.formula(es[0], true, func() { c.parity(es[1:], !odd, k) })
	c.formula(es[0], false, func() { c.parity(es[1:], odd, k) })
}

// compare lists the cases in which two operands of e are equal, or else differ.
func (c *splitter) compare(e *expr, a, b term.Term, equal bool, k func()) {
	c.enter()
	defer c.leave()
	if equal {
		c.equate(a, b, k)
		return
	}
	t := e.args[0].sort
	if len(t.constructors) == 2 { // what is not nil is a cons, and what is not true is false
		for i, f := range t.constructors {
			switch other := t.constructors[1-i]; term.Term(f.atom()) {
			case c.equations.Walk(a):
				c.construct(other, b, k)
				return
			case c.equations.Walk(b):
				c.construct(other, a, k)
				return
			}
		}
	}
	c.assume(literal{term.New(c.disequality(t, e.at), a, b), true, e.at}, k)
}

// value lists cases that cover everything, each with the term that e equals there.
func (c *splitter) value(e *expr, k func(term.Term)) {
	c.enter()
	defer c.leave()
	switch {
	case e.role == variable:
		k(c.bound[e])
	case e.role == constructor:
		c.application(e, k)
	case e.role == selector:
		c.value(e.args[0], func(operand term.Term) {
			result := c.fresh("", e.sort)
			c.selected = append(c.selected, selection{e, operand, result})
			if len(e.args[0].sort.constructors) == 1 {
				c.construct(e.of, operand, func() { k(result) })
			} else {
				k(result)
			}
			c.selected = c.selected[:len(c.selected)-1]
			c.release(1)
		})
	case e.is("ite"):
		c.formula(e.args[0], true, func() { c.value(e.args[1], k) })
		c.formula(e.args[0], false, func() { c.value(e.args[2], k) })
	default:
		c.formula(e, true, func() { k(boolean(true)) })
		c.formula(e, false, func() { k(boolean(false)) })
	}
}

func (c *splitter) application(e *expr, k func(term.Term)) {
	c.values(e.args, nil, func(args []term.Term) {
		c.spend(c.at, len(args))
		k(term.New(e.atom(), args...))
	})
}

// values passes on done with the values of es after it.
func (c *splitter) values(es []*expr, done []term.Term, k func([]term.Term)) {
	if len(es) == 0 {
		k(done)
		return
	}
	c.value(es[0], func(t term.Term) { c.values(es[1:], append(done, t), k) })
}

func (c *splitter) fresh(name string, s *sort) term.Var {
	c.variables = append(c.variables, binder{name: name, sort: s})
	return term.Var(len(c.variables) - 1)
}

func (c *splitter) release(n int) { c.variables = c.variables[:len(c.variables)-n] }

func (c *splitter) assume(l literal, k func()) {
	c.atoms = append(c.atoms, l)
	k()
	c.atoms = c.atoms[:len(c.atoms)-1]
}

// equate is exact because constructors are free and values are finite.
func (c *splitter) equate(a, b term.Term, k func()) {
	mark := c.equations.Mark()
	if c.equations.Unify(c.solved(a), c.solved(b)) {
		k()
		c.equations.Undo(mark)
	}
}

// solved applies the equations to t.
func (c *splitter) solved(t term.Term) term.Term {
	t = c.equations.Apply(t)
	c.spend(c.at, term.Size(t))
	return t
}

// construct is the case in which f built t.
func (c *splitter) construct(f *function, t term.Term, k func()) {
	pattern := f.pattern(len(c.variables))
	for _, field := range f.params {
		c.fresh("", field)
	}
	c.equate(t, pattern, k)
	c.release(len(f.params))
}

// resolve finishes a case. SMT-LIB leaves a selector's value open at any
// constructor but its own, so the equations must show that it meets its own.
func (c *splitter) resolve(pending []selection) {
	if len(pending) == 0 {
		c.conclude()
		return
	}
	c.spend(c.at, len(pending))
	for i, s := range pending {
		if t, ok := term.As(c.equations.Walk(s.operand), s.of.atom(), len(s.of.params)); ok {
			c.equate(s.result, t.Arg(s.index), func() { c.resolve(slices.Concat(pending[:i], pending[i+1:])) })
			return
		}
	}
	s := pending[0]
	s.at.refuse("the selector %s has no fixed value unless %s built its argument: add the premise ((_ is %[2]s) ...)", s.name, s.of.name)
}

// conclude adds the clause that rules out the current case.
func (c *splitter) conclude() {
	var head term.Term
	var body []term.Term
	for _, l := range c.atoms {
		switch atom := c.solved(l.atom); {
		case l.truth:
			body = append(body, atom)
		case head == nil || term.Equal(head, atom):
			head = atom
		default:
			l.at.refuse(notHorn + "it has a second conclusion here, or a negated predicate in its premise")
		}
	}
	if head != nil {
		c.add(c.at, head, body...)
	} else {
		c.addQuery(body)
	}
}

func (c *splitter) addQuery(body []term.Term) {
	c.spend(c.at, clauseCost)
	terms, n := slices.Clone(body), len(body)
	for v := range c.variables {
		terms = append(terms, c.solved(term.Var(v)))
	}
	terms, _ = term.Renumber(terms...)
	if c.queries == nil {
		c.claimed = c.at
	}
	c.queries = append(c.queries, query{terms[:n], term.Span(term.List(terms[:n]...)), slices.Clone(c.variables), terms[n:]})
}
