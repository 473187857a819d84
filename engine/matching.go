package engine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A rule Head, Guard => Body is chosen if its head matches the call without binding it, and its guard
// holds. It becomes a clause with tests and a cut. A last clause raises the error that no rule matched.

// matching is what a loader keeps of such rules.
type matching struct {
	open   *syntax.Clause // the last rule, while its predicate still lacks that last clause
	closed map[syntax.Predicate]bool
}

// matchingRule returns the clause that c stands for, which is c unless it is such a rule.
func (l *loader) matchingRule(c syntax.Clause) (syntax.Clause, error) {
	rule, isRule := term.As(c.Term, "=>", 2)
	if isRule = isRule && l.fromText; !isRule && l.matching.open == nil && l.matching.closed == nil || isConditional(c.Term) || !l.isReading() {
		return c, nil
	}
	if isRule {
		l.checkSingletons(c)
		c.Term = committed(term.Flatten(",", rule.Arg(0)), rule.Arg(1), term.Var(term.Span(rule)))
		c.Names = slices.Repeat([]string{"_"}, term.Span(c.Term))
	}
	p := predicateOf(c)
	if open := l.matching.open; isRule && open != nil && predicateOf(*open) == p {
		return c, nil
	}
	if err := l.closeRules(); err != nil {
		return c, err
	}
	if !isRule && !l.matching.closed[p] {
		return c, nil
	}
	d, err := l.machine.Describe(p)
	switch {
	case err != nil:
		return c, err
	case isRule && l.matching.closed[p] && !d.Dynamic && d.Clauses > 0: // its rules are apart
		l.matching.open = new(c)
		return c, l.machine.RemoveLastClause(p)
	case l.matching.closed[p] || d.Home == p && d.Clauses > 0:
		return c, refusal(c.Pos, brief(p.Indicator())+" has => rules, so it can have no other clauses, and if it is dynamic they must be together")
	case p.Name != "" && !syntax.Protected(p.Functor):
		l.matching.open = new(c)
	}
	return c, nil
}

func (l *loader) closeRules() error {
	if l.matching.open == nil {
		return nil
	}
	c, p := *l.matching.open, predicateOf(*l.matching.open)
	if l.matching.open = nil; l.matching.closed == nil {
		l.matching.closed = map[syntax.Predicate]bool{}
	}
	l.matching.closed[p] = true
	head, _ := term.As(c.Term, ":-", 2)
	unmatched := term.New("existence_error", term.Atom("matching_rule"), syntax.Qualified(c.Module, head.Arg(0)))
	c.Term = term.New(":-", head.Arg(0), term.New("throw", term.New("error", unmatched, term.Var(term.Span(c.Term)))))
	return l.machine.AddClause(c)
}

// committed translates a rule, whose left side is its head and the goals of its guard. Its variables are below unused.
func committed(left []term.Term, body term.Term, unused term.Var) term.Term {
	seen := map[term.Var]bool{}
	// general returns a pattern's functor with a new variable for each argument that needs a test, and those tests.
	var general func(pattern term.Term) (term.Term, []term.Term)
	match := func(v, pattern term.Term) []term.Term {
		if _, compound := pattern.(*term.Compound); !compound {
			return []term.Term{term.New("==", v, pattern)}
		}
		shape, inner := general(pattern)
		return append([]term.Term{term.New("nonvar", v), term.New("=", v, shape)}, inner...)
	}
	general = func(pattern term.Term) (_ term.Term, tests []term.Term) {
		f, callable := term.FunctorOf(pattern)
		if !callable {
			return pattern, nil
		}
		args := term.Args(pattern)
		for i, a := range args {
			if v, ok := a.(term.Var); ok && !seen[v] {
				seen[v] = true
				continue
			}
			args[i] = unused
			unused++
			tests = append(tests, match(args[i], a)...)
		}
		return term.New(f.Name, args...), tests
	}
	module, plain := syntax.Unqualified(nil, left[0])
	head, tests := general(plain)
	guard := left[1:]
	for ; len(guard) > 0; guard = guard[1:] { // as in SWI-Prolog, Argument = Pattern at the start of a guard only matches
		equation, ok := term.As(guard[0], "=", 2)
		if !ok {
			break
		}
		v, isVar := equation.Arg(0).(term.Var)
		if _, toVar := equation.Arg(1).(term.Var); !isVar || toVar || !slices.Contains(term.Args(head), term.Term(v)) {
			break
		}
		tests = append(tests, match(v, equation.Arg(1))...)
	}
	if module != nil {
		head = term.New(":", module, head)
	}
	return term.New(":-", head, term.Chain(",", slices.Concat(tests, guard, []term.Term{term.Atom("!")}), body))
}
