package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Clauses do not say which arguments are inputs, so that is found out by testing.

// inOrderOfFlow puts each atom after those that compute its inputs. Of the others, one that
// only tests a term comes first, since it can make one that passes, and a search in a term last.
func (s *search) inOrderOfFlow(literals []term.Term) (ordered []term.Term) {
	var todo, negations []term.Term
	for _, literal := range literals {
		switch {
		case isConstraint(literal):
			ordered = append(ordered, literal)
		case transform.Given(literal):
			negations = append(negations, literal)
		default:
			todo = append(todo, literal)
		}
	}
	rank := func(i int) (rank int) {
		inputs, outputs := s.flowOf(todo[i])
		for _, other := range without(todo, i) {
			if _, computed := s.flowOf(other); sharesVariable(term.List(computed...), term.List(inputs...)) {
				rank = 4
			}
		}
		switch {
		case len(outputs) > 0:
			return rank + 1
		case len(inputs) > 1:
			return rank + 2
		}
		return rank
	}
	for len(todo) > 0 {
		best := 0
		for i := range todo {
			if rank(i) < rank(best) {
				best = i
			}
		}
		ordered, todo = append(ordered, todo[best]), without(todo, best)
	}
	return append(ordered, negations...)
}

// flowOf returns the arguments of an atom that are inputs, and those that they determine.
func (s *search) flowOf(atom term.Term) (inputs, outputs []term.Term) {
	for i, output := range s.outputs(s.program.Of(atom)) {
		if output {
			outputs = append(outputs, argument(atom, i))
		} else {
			inputs = append(inputs, argument(atom, i))
		}
	}
	return inputs, outputs
}

// outputs says which arguments of pred the others seem to determine, as many of the last as can be.
func (s *search) outputs(pred *program.Predicate) []bool {
	l := s.knowledge()
	if outputs, ok := l.outputs[pred]; ok {
		return outputs
	}
	outputs := make([]bool, pred.Arity)
	l.outputs[pred] = outputs
	if pred.Arity < 2 {
		return outputs
	}
	atom := terms.MostGeneral(pred.Functor)
	solutions := s.solutionsOf(atom)
	for i := pred.Arity - 1; i > 0 || i == 0 && !slices.Contains(outputs, true); i-- {
		outputs[i] = true
		outputs[i] = len(solutions) > 0 && s.determined(atom, solutions, outputs)
	}
	if slices.Contains(outputs, true) && s.loops(pred) && slices.ContainsFunc(pred.Clauses, forks) {
		l.prober.Tabled[pred] = outputs
	}
	return outputs
}

// tabulate has the prober remember the results of the functions that call themselves twice over.
func (s *search) tabulate() {
	for _, pred := range s.scope().recursive {
		if pred.Loops() && slices.ContainsFunc(pred.Clauses, forks) {
			s.outputs(pred)
		}
	}
}

// forks reports whether a clause calls its own predicate more than once.
func forks(c *program.Clause) bool {
	calls := slices.DeleteFunc(slices.Clone(c.Calls), func(a program.Atom) bool { return terms.Functor(a.Term) != terms.Functor(c.Head) })
	return len(calls) > 1
}

// loops reports whether some recursive call of pred shrinks no input, as one on numbers does.
func (s *search) loops(pred *program.Predicate) bool {
	l := s.knowledge()
	loops, ok := l.loops[pred]
	if ok || !pred.Recursive() {
		return loops
	}
	loops = pred.Loops()
	for _, c := range pred.Clauses {
		for _, call := range c.Calls {
			loops = loops || call.Pred == pred && !s.shrinks(c.Head, call.Term)
		}
	}
	l.loops[pred] = loops
	return loops
}

func (s *search) shrinks(head, call term.Term) bool {
	wholes, _ := s.flowOf(head)
	parts, _ := s.flowOf(call)
	for i, whole := range wholes {
		if term.Size(parts[i]) < term.Size(whole) && terms.Contains(whole, parts[i]) {
			return true
		}
	}
	return false
}

// determined reports whether a second probe for the outputs of each solution finds the same.
func (s *search) determined(atom term.Term, solutions []term.Subst, outputs []bool) bool {
	for seed, values := range solutions {
		inputs := slices.Clone(values)
		for i, output := range outputs {
			if output {
				inputs[i] = nil
			}
		}
		scale := scales[(seed+1)%len(scales)]
		scale.Steps = stepsPerProbe
		again := s.lore.prober.Solution([]term.Term{inputs.Apply(atom)}, len(values), scale, uint64(maxProbes+seed))
		for i, output := range outputs {
			if output && again != nil && !term.Equal(again[i], values[i]) {
				return false
			}
		}
	}
	return true
}
