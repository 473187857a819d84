package tupling

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/transform"
)

// Define gives predicates to s and to the states beneath it. If s has none yet,
// it is named after hint.
func (e *Emitter) Define(s *automaton.State, hint string) error {
	var fresh []*automaton.State
	var name func(s *automaton.State, hint string)
	name = func(s *automaton.State, hint string) {
		if _, named := e.states[s]; named {
			return
		}
		arity := 1
		if s.Counts != nil {
			arity++
		}
		e.states[s] = e.rec.Fresh(hint, arity)
		fresh = append(fresh, s)
		for _, c := range s.Definition() {
			for _, t := range c.Body {
				name(t.State, t.State.Hint)
			}
		}
	}
	name(s, hint)
	if len(fresh) == 0 {
		return nil
	}
	var clauses []transform.Clause
	for _, s := range fresh {
		for _, c := range s.Definition() {
			clause := transform.Clause{Head: e.atom(automaton.Test{State: s, Arg: c.Arg, Bound: c.Bound})}
			for _, t := range c.Body {
				clause.Body = append(clause.Body, e.atom(t))
			}
			clauses = append(clauses, clause)
		}
	}
	err := e.rec.Define(clauses...)
	if err != nil { // a later claim must not take them for defined
		for _, s := range fresh {
			delete(e.states, s)
		}
	}
	return err
}

// Atom returns the atom that says that s, which has been defined, accepts t.
func (e *Emitter) Atom(s *automaton.State, t term.Term) term.Term {
	return term.New(e.states[s].Name, t)
}

func (e *Emitter) atom(t automaton.Test) term.Term {
	if t.Bound == nil {
		return e.Atom(t.State, t.Arg)
	}
	return term.New(e.states[t.State].Name, t.Arg, t.Bound)
}

// choice returns an atom that holds when one of the disjuncts does.
func (e *Emitter) choice(disjuncts []Literal) (term.Term, error) {
	var args, params, bodies []term.Term
	for _, l := range disjuncts {
		bodies = append(bodies, e.atom(l.test()))
	}
	bodies, vars := term.Renumber(bodies...)
	for i, v := range vars {
		args, params = append(args, v), append(params, term.Var(i))
	}
	key := term.AppendKey(nil, term.List(bodies...))
	name, ok := e.choices[string(key)]
	if !ok {
		name = e.rec.Fresh("either", len(args)).Name
		clauses := make([]transform.Clause, len(bodies))
		for i := range bodies {
			clauses[i] = transform.Clause{Head: term.New(name, params...), Body: bodies[i : i+1]}
		}
		if err := e.rec.Define(clauses...); err != nil {
			return nil, err
		}
		e.choices[string(key)] = name
	}
	return term.New(name, args...), nil
}
