package pattern

import (
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// Automaton returns a draft of a state that, among the terms of p's type,
// accepts those in p.
func (p *Pattern) Automaton() *automaton.State {
	if p == nil {
		return nil
	}
	if p.tally != nil {
		return p.tally.automaton(p)
	}
	if p.kind == seek {
		return p.seeker(p.typ, map[*shape.Type]*automaton.State{})
	}
	s := &automaton.State{Hint: "part"}
	for c, constructor := range p.typ.Constructors {
		r, ok := p.rule(c)
		if !ok {
			continue
		}
		for i, arg := range constructor.Args {
			if p.kind == every && arg == p.typ {
				r.Args[i] = s
			}
		}
		s.Rules = append(s.Rules, r)
	}
	if p.count != nil {
		return p.count.automaton(p.typ, s)
	}
	return s
}

// seeker returns the state that looks for p's target from a node of type t.
func (p *Pattern) seeker(t *shape.Type, made map[*shape.Type]*automaton.State) *automaton.State {
	if s := made[t]; s != nil {
		return s
	}
	s := &automaton.State{Hint: "has"}
	made[t] = s
	var rules []automaton.Rule
	if t == p.target.typ {
		rules = p.target.Automaton().Rules
	}
	letter := p
	if t != p.typ {
		letter = newPattern(t, here)
	}
	for c, constructor := range t.Constructors {
		for i, arg := range constructor.Args {
			if !arg.Within(t) {
				continue
			}
			if r, ok := letter.rule(c); ok {
				r.Args[i] = p.seeker(arg, made)
				rules = append(rules, r)
			}
		}
	}
	s.Rules = rules
	return s
}

// rule compiles p's letter for one constructor, unless nothing can fit it.
func (p *Pattern) rule(c int) (automaton.Rule, bool) {
	constructor := p.typ.Constructors[c]
	r := automaton.Rule{Head: constructor.Head, Args: make([]*automaton.State, len(constructor.Args))}
	if !p.allows(c) {
		return r, false
	}
	for i, arg := range p.args[c] {
		r.Args[i] = arg.Automaton()
		if arg != nil && len(r.Args[i].Rules) == 0 {
			return r, false
		}
	}
	return r, true
}
