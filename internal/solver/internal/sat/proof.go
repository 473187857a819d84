package sat

import (
	"encoding/binary"
	"slices"
)

// A Step is a clause in a proof. It is an input, a lemma of the theory, or follows from
// earlier steps by propagation: if its literals are all false, each of its premises in turn
// has one literal left, and the last has none.
type Step struct {
	Clause   []Lit
	Origin   int // of an input; 0 for the theory's
	Premises []*Step
}

type proof struct {
	steps      []*Step
	lemmas     map[string]int // the theory's, by their literals
	units      []*Step        // for each literal of level 0, by its position
	refutation *Step
}

func newProof() *proof {
	return &proof{lemmas: map[string]int{}, units: []*Step{nil}} // True needs no proof
}

// Refutation returns the empty clause, after a search with no assumptions has failed.
func (s *Solver) Refutation() *Step { return s.proof.refutation }

func (p *proof) add(step *Step) int {
	p.steps = append(p.steps, step)
	return len(p.steps) - 1
}

func (p *proof) input(origin int, clause []Lit) int {
	if p == nil {
		return 0
	}
	return p.add(&Step{Clause: slices.Clone(clause), Origin: origin})
}

// stepOf returns the step of a clause that is kept at c, or is the theory's.
func (p *proof) stepOf(s *Solver, clause []Lit, c clauseRef) int {
	switch {
	case p == nil:
		return 0
	case c != implied:
		return int(s.arena[c-stepWord])
	}
	clause = slices.Compact(slices.Sorted(slices.Values(clause)))
	key := make([]byte, 0, 4*len(clause))
	for _, l := range clause {
		key = binary.LittleEndian.AppendUint32(key, uint32(l))
	}
	step, known := p.lemmas[string(key)]
	if !known {
		step = p.add(&Step{Clause: clause})
		p.lemmas[string(key)] = step
	}
	return step
}

// reasonStep returns the step that made l true.
func (s *Solver) reasonStep(l Lit) int {
	c := s.vars[l.Var()].reason
	if c != implied {
		return s.proof.stepOf(s, nil, c)
	}
	return s.proof.stepOf(s, s.theory.Explain(l, []Lit{l}), c)
}

// proveUnits gives each literal of level 0 a step of its own, so that its reason can go.
func (s *Solver) proveUnits() {
	p := s.proof
	for p != nil && len(p.units) < len(s.trail) && s.IsSettled(s.trail[len(p.units)]) {
		l := s.trail[len(p.units)]
		unit := p.steps[s.reasonStep(l)]
		if len(unit.Clause) > 1 {
			unit = &Step{Clause: []Lit{l}, Premises: s.premises([]Lit{l}, unit)}
		}
		p.units = append(p.units, unit)
	}
}

// derive returns the step for a clause that is learned from a conflict.
func (s *Solver) derive(learned []Lit, conflict int) int {
	if s.proof == nil {
		return 0
	}
	s.proveUnits()
	return s.proof.add(&Step{Clause: slices.Clone(learned), Premises: s.premises(learned, s.proof.steps[conflict])})
}

func (s *Solver) refute(conflict int) {
	if s.proof != nil && !s.refuted {
		step := s.derive(nil, conflict)
		s.proof.refutation = s.proof.steps[step]
	}
	s.refuted = true
}

// premises returns the steps that lead from the negation of a clause to a conflict.
func (s *Solver) premises(clause []Lit, conflict *Step) []*Step {
	type link struct {
		position int32
		step     *Step
	}
	s.marked = append(s.marked[:0], True)
	s.marked = append(s.marked, clause...)
	for _, l := range s.marked {
		s.vars[l.Var()].mark = seen
	}
	chain := []link{{int32(len(s.trail)), conflict}}
	for i := 0; i < len(chain); i++ {
		s.work += 100
		for _, l := range chain[i].step.Clause {
			v := &s.vars[l.Var()]
			if v.mark != unmarked {
				continue
			}
			v.mark, s.marked = seen, append(s.marked, l)
			if v.level == 0 {
				chain = append(chain, link{v.position, s.proof.units[v.position]})
			} else {
				step := s.reasonStep(l.Not())
				chain = append(chain, link{v.position, s.proof.steps[step]})
			}
		}
	}
	s.clearMarks(s.marked)
	slices.SortFunc(chain, func(a, b link) int { return int(a.position - b.position) })
	steps := make([]*Step, len(chain))
	for i, link := range chain {
		steps[i] = link.step
	}
	return steps
}
