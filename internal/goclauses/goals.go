package goclauses

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// The predicates that give a variable each value in turn.
const (
	anyInteger term.Atom = "any_integer"
	anyTerm    term.Atom = "any_term"
)

// goal returns a literal as Prolog has it.
func (c *claim) goal(literal term.Term) term.Term {
	atom, negated := transform.AtomOf(literal)
	p, args := terms.Functor(atom), term.Args(atom)
	either := func(positive, negative term.Atom) term.Term {
		if negated {
			return term.New(negative, args...)
		}
		return term.New(positive, args...)
	}
	switch {
	case p == terms.Equals:
		return either("=", "dif")
	case p.Name == transform.AtMost && p.Arity == 2:
		return either("#=<", "#>")
	case p.Name == transform.SameValue && p.Arity == 2:
		return either("#=", `#\=`)
	case !transform.Given(atom) && atom != transform.False:
		atom = term.New(c.name(p), args...)
	}
	if negated {
		return transform.Negate(atom)
	}
	return atom
}

func isComparison(literal term.Term) bool {
	p := terms.Callee(literal)
	return p.Arity == 2 && (p.Name == transform.AtMost || p.Name == transform.SameValue)
}

// constraints writes the literals of a theory, without the guards that a constraint implies.
func (c *claim) constraints(literals []term.Term) (goals []term.Term) {
	for _, literal := range literals {
		guard, ok := term.As(literal, transform.Integer, 1)
		if !ok || !slices.ContainsFunc(literals, func(l term.Term) bool { return isComparison(l) && terms.Contains(l, guard.Arg(0)) }) {
			goals = append(goals, c.goal(literal))
		}
	}
	return goals
}

// inputs returns the arguments that are ground when an atom of d is called.
func inputs(d *lower.Definition, atom term.Term) []term.Term {
	args := term.Args(atom)
	switch {
	case d.Kind == lower.Run:
		return args[:1+len(d.Proc.In)]
	case d.Kind >= lower.Truth:
		return args[:len(d.In)]
	case d.Kind == lower.Formula || len(d.Clauses) == 1:
		return args
	}
	return args[:len(args)-1] // a Boolean, or what is found in an array
}

// nameSums gives each sum that is passed to a comparison a variable, since `prove` takes no stored expression for a number.
func (c *claim) nameSums(clause transform.Clause) transform.Clause {
	named, next := transform.Clause{Head: clause.Head}, term.Var(terms.Span(terms.Atoms(clause)))
	for _, literal := range clause.Body {
		if d := c.lowered.Of(literal); d != nil && d.Kind == lower.Truth && isComparison(d.Clauses[0].Body[0]) {
			args := term.Args(literal)
			for i, arg := range args {
				if _, isSum := arg.(*term.Compound); isSum {
					named.Body = append(named.Body, term.New(transform.Integer, next), term.New(transform.SameValue, next, arg))
					args[i], next = next, next+1
				}
			}
			literal = d.Atom(args...)
		}
		named.Body = append(named.Body, literal)
	}
	return named
}

// body writes that of a clause of d.
func (c *claim) body(d *lower.Definition, clause transform.Clause) (goals []term.Term) {
	ground := map[term.Term]bool{}
	learn := func(ts ...term.Term) {
		for _, v := range terms.Variables(ts...) {
			ground[v] = true
		}
	}
	generate := func(generator term.Atom, ts ...term.Term) {
		for _, v := range terms.Variables(ts...) {
			if !ground[v] {
				goals, c.anyTerm = append(goals, term.New(generator, v)), c.anyTerm || generator == anyTerm
			}
		}
		learn(ts...)
	}
	learn(inputs(d, clause.Head)...)
	if quotient := divides(d, clause); quotient != nil {
		goals = append(goals, quotient...)
		learn(clause.Head)
	}
	for i, literal := range clause.Body {
		guard, isGuard := term.As(literal, transform.Integer, 1)
		switch callee := c.lowered.Of(literal); {
		case isGuard && !term.Ground(guard) && !ground[guard.Arg(0)]:
			if i+1 == len(clause.Body) || !computes(clause.Body[i+1], guard.Arg(0)) {
				generate(anyInteger, guard)
			}
			learn(guard)
			continue
		case callee != nil && terms.Functor(literal) == callee.Functor:
			generate(anyTerm, inputs(callee, literal)...)
		default:
			generate(anyTerm, literal)
		}
		goals = append(goals, c.goal(literal))
		learn(literal)
	}
	generate(anyTerm, clause.Head)
	return goals
}

// computes reports whether a literal gives v the value of a sum.
func computes(literal, v term.Term) bool {
	equation, ok := term.As(literal, transform.SameValue, 2)
	return ok && equation.Arg(0) == v && !terms.Contains(equation.Arg(1), v)
}

// divides returns goals that compute the results of a clause which only says what they must meet.
func divides(d *lower.Definition, clause transform.Clause) []term.Term {
	args := term.Args(clause.Head)
	is := func(v term.Term, operator term.Atom, a, b term.Term) term.Term {
		return term.New("#=", v, term.New(operator, a, b))
	}
	switch {
	case d.Kind == lower.Divide && terms.IsVar(args[2]):
		return []term.Term{term.New("#>", args[1], term.Int(0)), is(args[2], "div", args[0], args[1]), is(args[3], "mod", args[0], args[1])}
	case d.Kind == lower.Wrap:
		bounds := d.Out[0].Range
		size := new(big.Int).Sub(bounds.Hi, bounds.Lo)
		size.Add(size, big.NewInt(1))
		return []term.Term{
			is(args[2], "div", term.New("-", args[0], term.Integer(bounds.Lo)), term.Integer(size)),
			is(args[1], "-", args[0], term.New("*", term.Integer(size), args[2])),
		}
	}
	return nil
}

func (f *file) noteConstructors(literal term.Term) {
	var note func(t term.Term)
	note = func(t term.Term) {
		if p, ok := term.FunctorOf(t); ok && !slices.Contains(f.constructors, p) {
			f.constructors = append(f.constructors, p)
		}
		for _, arg := range term.Args(t) {
			note(arg)
		}
	}
	if atom, _ := transform.AtomOf(literal); !transform.Given(atom) {
		for _, arg := range term.Args(atom) {
			note(arg)
		}
	}
}

// addGenerators defines them. The clauses cannot tell apart the constructors that they do not
// mention, so the numbered constants other(N) stand for all of those.
func (f *file) addGenerators() {
	x, n := term.Var(0), term.Var(1)
	f.text.WriteByte('\n')
	natural := term.New("between", term.Int(0), term.Atom("inf"), n)
	f.write(term.New(anyInteger, x), natural, term.New(";", term.New("#=", x, n), term.New("#=", x, term.New("-", term.Int(-1), n))))
	if !f.anyTerm {
		return
	}
	f.text.WriteByte('\n')
	for _, p := range f.constructors {
		var parts []term.Term
		for _, arg := range term.Args(terms.MostGeneral(p)) {
			parts = append(parts, term.New(anyTerm, arg))
		}
		f.write(term.New(anyTerm, terms.MostGeneral(p)), parts...)
	}
	f.write(term.New(anyTerm, x), term.New(anyInteger, x))
	f.write(term.New(anyTerm, term.New("other", x)), term.New(anyInteger, x))
}
