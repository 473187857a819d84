package statement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Runnable is the kernel's clauses, written as Prolog.
type Runnable struct {
	Rules   []Rule
	Library term.Atom // clpfd or clpq, if the rules need one
}

// A Rule is a clause whose body has goals for literals. It keeps the clause's variables.
type Rule struct {
	transform.Clause
	Source int // the position of that clause, or -1 if it stands for none
}

// A Use is what a file's text shows of how a predicate is run.
type Use struct {
	callings []calling
	test     *site // of a type test that it leads to; if nil, each in the clauses is a guard of arithmetic
}

// A calling says which arguments of a call are ground.
type calling []bool

// maxOpenArity is the arity up to which [File.UseOf] tries every way of calling.
const maxOpenArity = 8

// UseOf finds the ways of calling p that pass the groundness check, and fails if a ground
// call does not, or could compute with a stored float or expression.
// Of a predicate with many arguments, it leaves only the last few open.
func (f *File) UseOf(p term.Functor) (Use, error) {
	t := f.translator(nil)
	t.translatePredicates()
	call := calling(slices.Repeat([]bool{true}, p.Arity)).entry(p)
	t.suspect = t.exposure([]entry{call})
	j, use := t.judge(), Use{}
	for _, v := range j.check(call) {
		for _, h := range v.hazards {
			if h.callee == nil && t.suspect[h.step.at] != nil {
				return Use{}, t.storedError(*h.step.at, t.suspect[h.step.at])
			}
		}
	}
	for open := range 1 << min(p.Arity, maxOpenArity) {
		way := make(calling, p.Arity)
		for i := range way {
			way[i] = open>>(p.Arity-1-i)&1 == 0
		}
		if err := j.called(p, way); err == nil {
			use.callings = append(use.callings, way)
		} else if open == 0 {
			return Use{}, err
		}
	}
	for _, v := range j.check(call) {
		use.test = cmp.Or(use.test, v.test)
	}
	return use, nil
}

// called returns a fault that the groundness check finds with a call, or nil.
func (j judge) called(p term.Functor, way calling) error {
	return cmp.Or(j.unground(&Problem{entries: []entry{way.entry(p)}}, syntax.Pos{})...)
}

func (way calling) entry(p term.Functor) entry {
	args, given := distinctVariables(p.Arity), []term.Term(nil)
	for i, ground := range way {
		if ground {
			given = append(given, args[i])
		}
	}
	call := body{{role: calls, term: term.New(p.Name, args...)}}
	return entry{name: syntax.Format(term.List(given...)), given: term.List(given...), ground: true, bodies: []body{call}}
}

// Write returns Prolog whose logical reading is that of some clauses for p, and which
// passes the groundness check for a ground call and for each way of its use. It uses is/2
// and the comparisons if that can be done, and otherwise constraints.
func Write(p term.Functor, clauses []transform.Clause, use Use) (r Runnable, err error) {
	w := writer{defined: map[term.Functor]bool{}, guard: transform.Integer, untested: use.test == nil}
	definite := true
	for _, c := range clauses {
		w.defined[predicateOf(c.Head)] = true
		for _, literal := range c.Body {
			w.defined[predicateOf(literal)] = true
			definite = definite && !transform.Given(literal)
			if predicateOf(literal).Name == transform.Rational {
				w.guard = transform.Rational
			}
		}
	}
	if definite {
		return Runnable{Rules: w.rules(p, clauses)}, nil
	}
	for _, q := range mentions(clauses...) {
		if name := indicator(q); slices.Contains(writtenGoals, name) {
			return Runnable{}, fmt.Errorf("%s has a meaning of its own in Prolog: define it under another name", name)
		}
	}
	callings := append(slices.Clip(use.callings), slices.Repeat(calling{true}, p.Arity))
	for _, w.constraints = range []bool{false, true} {
		r = Runnable{Rules: w.rules(p, clauses)}
		if w.constraints {
			r.Library = map[term.Atom]term.Atom{transform.Integer: "clpfd", transform.Rational: "clpq"}[w.guard]
		}
		if err = r.check(p, callings); err == nil {
			return r, nil
		}
	}
	if use.test != nil {
		if _, fault := Write(p, clauses, Use{callings: use.callings}); fault == nil {
			err = use.test.errorf("this type test cannot be told from the guards of between/3 and of constraints, so the result "+
				"would need values that %s does not: test the type in its caller", indicator(p))
		}
	}
	return Runnable{}, err
}

// check reads the rules again, as a file.
func (r Runnable) check(p term.Functor, callings []calling) error {
	var plain func(goal term.Term) term.Term // with no $, which is for the helpers of that reading
	plain = func(goal term.Term) term.Term {
		if atom, negated := transform.AtomOf(goal); negated {
			return transform.Negate(plain(atom))
		}
		return term.New(term.Atom(strings.ReplaceAll(string(predicateOf(goal).Name), "$", " $")), term.Args(goal)...)
	}
	var text []syntax.Clause
	for _, rule := range r.Rules {
		var goals []term.Term
		for _, goal := range rule.Body {
			goals = append(goals, plain(goal))
		}
		text = append(text, syntax.Clause{Term: term.New(":-", plain(rule.Head), term.Chain(",", goals, term.Atom("true")))})
	}
	f, err := New("", text, nil)
	if err != nil {
		return err
	}
	t := f.translator(nil)
	t.translatePredicates()
	j := t.judge()
	if cause, refused := j.refused[p]; refused {
		return j.definitions[cause].err
	}
	for _, way := range callings {
		if err := j.called(p, way); err != nil {
			return err
		}
	}
	return nil
}
