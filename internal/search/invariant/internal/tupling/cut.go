package tupling

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// A recursion that goes through its own results, such as
//
//	flat(L, A), flat(R, B), append(A, B, Xs)
//
// leaves more atoms at each step, and never folds. So such a part is cut into
// stages, which are linked only by literals on the variables that they share. One
// stage proves a disjunction of such literals, and from each of them another stage
// proves what is wanted.

// A cut is a part, its stages, and the states that their literals may have.
type cut struct {
	*leaf
	whole  *part
	stages [][]int // as from [flow.Stages]
	states []*automaton.State
}

// A stage is some atoms of a cut part, as a part of their own.
type stage struct {
	part
	vars []term.Var // of the whole, by its own
}

// byStages returns an argument for p, or else a witness, which is a solution of
// each stage but perhaps not of all together.
func (l *leaf) byStages(p *part, stages [][]int) (*argument, witness) {
	c := cut{leaf: l, whole: p, stages: stages}
	c.findStates()
	w := make(witness, p.span)
	for _, atoms := range stages[1:] {
		if a := c.try(c.stage(atoms), w); a != nil {
			return a, nil
		}
	}
	for _, atoms := range stages[1:] {
		if a := c.handOn(atoms, stages[:1], w); a != nil {
			return a, nil
		}
	}
	if a := c.handOn(stages[0], stages[1:], w); a != nil || l.err != nil {
		return a, nil
	}
	// There is no proof. To make the witness more likely a solution of the whole, solve
	// each later stage again, with as many as it allows of the literals that hold of
	// its results in the first stage's counterexample.
	for _, atoms := range stages[1:] {
		alike := slices.DeleteFunc(c.literals(atoms, stages[0]), func(l Literal) bool { return !w.satisfies(c.meter, l) })
		var told []Literal
		for _, l := range alike {
			if c.err == nil && c.try(c.stage(atoms, append(told, l)...), w) == nil {
				told = append(told, l)
			}
		}
		if told == nil {
			c.try(c.stage(atoms), w)
		}
	}
	return nil, w
}

// findStates collects the recursive states under the literals of the first stage.
// If that only tests one result, it is made a state itself.
func (c *cut) findStates() {
	first := c.stage(c.stages[0])
	var all []*automaton.State
	for _, l := range slices.Concat(first.given, first.wanted) {
		all = append(all, l.State)
	}
	if shared := c.shared(c.stages[0], slices.Concat(c.stages[1:]...)); len(all) == 0 && len(shared) == 1 {
		state, err := c.compile(c.meter, term.Var(slices.Index(first.vars, shared[0])), first.atoms...)
		all, c.err = append(all, state), cmp.Or(c.err, err)
	}
	roots := len(all)
	seen := map[*automaton.State]bool{nil: true}
	for i := 0; i < len(all) && c.spend(1); i++ {
		if seen[all[i]] {
			continue
		}
		seen[all[i]] = true
		if i < roots || all[i].Recursive {
			c.states = append(c.states, all[i])
		}
		for _, r := range all[i].Rules {
			all = append(all, r.Args...)
		}
	}
}

// shared returns the variables that two stages have in common.
func (c *cut) shared(one, other []int) []term.Var {
	vars := c.stage(other).vars
	return slices.DeleteFunc(c.stage(one).vars, func(v term.Var) bool { return !slices.Contains(vars, v) })
}

// literals returns every literal on the variables that two stages share.
func (c *cut) literals(one, other []int) (found []Literal) {
	for _, v := range c.shared(one, other) {
		for _, s := range c.states {
			found = append(found, Literal{State: s, Var: v})
		}
	}
	return found
}

// stage returns some atoms of the whole with their literals. Those in told are given too.
func (c *cut) stage(atoms []int, told ...Literal) *stage {
	s, whole := new(stage), c.whole
	terms := make([]term.Term, len(atoms))
	for i, a := range atoms {
		terms[i] = whole.atoms[a].Term
	}
	terms, s.vars = term.Renumber(terms...)
	own := make([]flow.Atom, len(atoms))
	for i, a := range atoms {
		own[i], s.sources = flow.Atom{Pred: whole.atoms[a].Pred, Term: terms[i]}, append(s.sources, whole.sources[a])
	}
	from := map[Literal]source{}
	for _, l := range told {
		if l, ok := s.local(l); ok {
			from[l] = source{fact: derived}
		}
	}
	for i, l := range whole.given {
		if l, ok := s.local(l); ok {
			from[l] = whole.sources[len(whole.atoms)+i]
		}
	}
	given := slices.SortedFunc(maps.Keys(from), compareLiterals)
	for _, l := range given {
		s.sources = append(s.sources, from[l])
	}
	for i, l := range whole.wanted {
		if l, ok := s.local(l); ok {
			s.wanted, s.reasons = append(s.wanted, l), append(s.reasons, whole.reasons[i])
		}
	}
	s.premise = c.premise(own, given, len(s.vars))
	return s
}

// local returns l over the variables of s, unless it is about another, or is a count.
func (s *stage) local(l Literal) (Literal, bool) {
	i := slices.Index(s.vars, l.Var)
	return Literal{State: l.State, Var: term.Var(i)}, i >= 0 && l.State.Counts == nil
}

// try returns an argument for s, or else writes its witness into that of the whole.
func (c *cut) try(s *stage, whole witness) *argument {
	g, w := c.prove(s.premise, s.wanted)
	if g != nil {
		return c.fold(&s.part, g)
	}
	for i, v := range w {
		whole[s.vars[i]] = value{term: v.term}
	}
	return nil
}

// handOn tries the stage from with more wanted literals: each literal on a shared
// variable that, once given, lets one of the stages in to prove the whole.
func (c *cut) handOn(from []int, to [][]int, w witness) *argument {
	s := c.stage(from)
	onward := map[Literal]*argument{}
	for _, other := range to {
		for _, told := range c.literals(from, other) {
			l, _ := s.local(told)
			if c.err != nil || slices.Contains(s.wanted, l) {
				continue
			}
			if a := c.try(c.stage(other, told), slices.Clone(w)); a != nil {
				s.wanted, s.reasons, onward[l] = append(s.wanted, l), append(s.reasons, 0), a
			}
		}
	}
	a := c.try(s, w)
	if a != nil {
		a.onward = map[int]*argument{}
		for _, i := range a.goal.core {
			a.onward[i] = onward[a.goal.wanted[i]]
		}
	}
	return a
}
