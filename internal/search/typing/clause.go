package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A clause is one of the program's, with its literals sorted by what types can make of them.
type clause struct {
	*program.Clause
	guards      []term.Term // integer(X) and '$rational'(X)
	calls       []call
	denials     []denial
	comparisons []comparison
	numeric     []term.Var             // the variables of the comparisons
	deductions  map[string][]deduction // by the kinds of number that those are
}

type call struct {
	pred      *program.Predicate
	atom      term.Term
	args      []term.Term
	variables []term.Var // with repetitions
}

// A denial is a negated atom that may rule out cases of a variable's type, or the whole clause.
type denial struct {
	pred     *program.Predicate
	atom     term.Term
	variable term.Term // its only one, or nil
}

// A comparison is a literal that holds once its variables are numbers.
type comparison struct {
	literal term.Term
	// If the literal comes from the else branch of a test, helper is the clause that is
	// negated, with its guards and the test, and as this clause has it.
	helper   *program.Predicate
	instance transform.Clause
}

func variablesOf(ts ...term.Term) []term.Var {
	_, variables := term.Renumber(ts...)
	return variables
}

// guardOf returns the term and the kind of number that a type test is about.
func guardOf(literal term.Term) (term.Term, types.Number) {
	if test, ok := term.As(literal, transform.Integer, 1); ok {
		return test.Arg(0), types.Integer
	}
	if test, ok := term.As(literal, transform.Rational, 1); ok {
		return test.Arg(0), types.Rational
	}
	return nil, types.NoNumber
}

func isComparison(p *program.Predicate) bool {
	return p.Mentioned().Given == program.AtMost || p.Mentioned().Given == program.SameValue
}

func (a *analysis) clause(source *program.Clause) *clause {
	if a.clauses[source] != nil {
		return a.clauses[source]
	}
	c := &clause{Clause: source, deductions: map[string][]deduction{}}
	a.clauses[source] = c
	for _, literal := range source.Calls {
		atom, negated := transform.AtomOf(literal.Term)
		pred := literal.Pred.Mentioned()
		switch _, kind := guardOf(literal.Term); {
		case kind != types.NoNumber:
			c.guards = append(c.guards, atom)
		case isComparison(pred):
			c.comparisons = append(c.comparisons, comparison{literal: literal.Term})
		case negated:
			c.addDenial(pred, atom)
		case pred.Given == program.Ordinary:
			c.calls = append(c.calls, call{pred, atom, term.Args(atom), slices.Collect(term.Vars(atom))})
		}
	}
	for _, test := range c.comparisons {
		c.numeric = append(c.numeric, variablesOf(test.literal)...)
	}
	slices.Sort(c.numeric)
	c.numeric = slices.Compact(c.numeric)
	return c
}

func (c *clause) addDenial(pred *program.Predicate, atom term.Term) {
	if variables := variablesOf(atom); len(variables) == 1 {
		c.denials = append(c.denials, denial{pred, atom, variables[0]})
	} else if plainlyTrue(pred, atom) != nil {
		c.denials = append(c.denials, denial{pred, atom, nil})
	}
	if pred.Functor == terms.Equals && term.Size(atom) == 3 {
		c.comparisons = append(c.comparisons, comparison{literal: transform.Negate(atom)})
	}
	if len(pred.Clauses) != 1 {
		return
	}
	tests := slices.DeleteFunc(slices.Clone(pred.Clauses[0].Calls), func(a program.Atom) bool {
		return a.Pred.Given == program.Integer || a.Pred.Given == program.Rational
	})
	instance, s := instanceAt(pred.Clauses[0], atom)
	if len(tests) == 1 && isComparison(tests[0].Pred) && s != nil && !slices.Contains(s, nil) {
		c.comparisons = append(c.comparisons, comparison{transform.Negate(s.Apply(tests[0].Term)), pred, instance})
	}
}

// instanceAt returns the instance of c whose head is atom, with the substitution, which is nil if there is none.
func instanceAt(c *program.Clause, atom term.Term) (transform.Clause, term.Subst) {
	s := make(term.Subst, c.Span)
	if !s.Match(c.Head, atom) {
		return transform.Clause{}, nil
	}
	instance := transform.Clause{Head: atom}
	for _, literal := range c.Body {
		instance.Body = append(instance.Body, s.Apply(literal))
	}
	return instance, s
}

// plainlyTrue returns a clause with nothing but equations by which atom holds, whatever its variables are.
func plainlyTrue(pred *program.Predicate, atom term.Term) *program.Clause {
	for _, c := range pred.Clauses {
		if len(c.Calls) == 0 && make(term.Subst, c.Span).Match(c.Head, atom) {
			return c
		}
	}
	return nil
}

// at returns the denied atom with x for its variable.
func (d denial) at(x term.Term) term.Term {
	return term.Map(d.atom, func(term.Var) term.Term { return x })
}

// excludes reports whether the denial rules out all the numbers of a kind.
func (d denial) excludes(n types.Number) bool {
	tested, kind := guardOf(d.atom)
	return tested == d.variable && n <= kind
}

// narrow returns t without the cases that the denial rules out.
func (a *analysis) narrow(t *types.Type, d denial) *types.Type {
	if t == a.Any {
		return t
	}
	n := t.Number
	if d.excludes(n) {
		n = types.NoNumber
	}
	a.Work += len(t.Cases)
	kept := slices.DeleteFunc(slices.Clone(t.Cases), func(c types.Case) bool { return plainlyTrue(d.pred, d.at(c.Symbol.Pattern())) != nil })
	if n == t.Number && len(kept) == len(t.Cases) {
		return t
	}
	return a.Make(n, kept...)
}
