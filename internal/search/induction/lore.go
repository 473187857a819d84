package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/induction/internal/probe"
	"github.com/pleat/pleat/internal/search/induction/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Lore is what a search has found out about a program with given literals, by reading and by testing.
type lore struct {
	prober    *probe.Prober
	signature sorts.Signature
	guard     term.Atom // what the program says of a number before it computes with it
	outputs   map[*program.Predicate][]bool
	loops     map[*program.Predicate]bool
	solutions map[string][]term.Subst
	standard  map[standardKey][]*claim
	claims    map[string]*claim     // by the key of the conjecture
	computed  map[string]int        // the steps in which a ground atom was not derived
	suspects  map[string]term.Subst // by obligation, the counterexample that a stuck goal has shown
	offered   map[string]bool       // the counterexamples that have gone to the kernel, and so have failed there
	probes    int                   // made for counterexamples
}

// maxLandmarks bounds the program's numbers near which tests look.
const maxLandmarks = 32

func (s *search) knowledge() *lore {
	if s.lore != nil {
		return s.lore
	}
	l := &lore{
		prober: &probe.Prober{Program: s.program, Meter: s.whole, Tabled: map[*program.Predicate][]bool{}}, guard: transform.Integer,
		outputs: map[*program.Predicate][]bool{}, loops: map[*program.Predicate]bool{}, solutions: map[string][]term.Subst{},
		standard: map[standardKey][]*claim{}, claims: map[string]*claim{}, computed: map[string]int{}, suspects: map[string]term.Subst{}, offered: map[string]bool{},
	}
	var clauses []transform.Clause
	for _, o := range s.obligations {
		clauses = append(clauses, o.Clause)
	}
	for _, pred := range s.scope().all {
		for _, c := range pred.Clauses[:min(len(pred.Clauses), manyCases)] {
			clauses = append(clauses, c.Clause)
		}
	}
	for _, c := range clauses {
		for _, literal := range terms.Atoms(c) {
			l.read(literal)
		}
	}
	l.signature, s.lore = sorts.Infer(clauses), l
	return l
}

// read notes the numbers in a literal, and whether it speaks of fractions.
func (l *lore) read(literal term.Term) {
	if terms.Functor(literal).Name == transform.Rational {
		l.guard = transform.Rational
	}
	eachSubterm(literal, func(t term.Term) {
		n, ok := linear.NumberOf(t)
		if marks := l.prober.Landmarks; ok && len(marks) < maxLandmarks && !slices.ContainsFunc(marks, n.Equal) {
			l.prober.Landmarks = append(marks, n)
		}
	})
}

// scales are those of the probes for a test, in turn. A narrow range makes numbers coincide.
var scales = []probe.Scale{
	{Depth: 3, Low: -2, High: 5, Eager: true},
	{Depth: 4, Low: 0, High: 2},
	{Depth: 1, Low: 0, High: 3, Open: true},
	{Depth: 4, Low: -6, High: 9},
	{Depth: 2, Low: -1, High: 3},
	{Depth: 5, Low: 0, High: 9, Eager: true},
	{Depth: 3, Low: -3, High: 3, Open: true, Eager: true},
	{Depth: 2, Low: -9, High: 20, Eager: true},
	{Depth: 2, Low: 0, High: 1, Eager: true},
	{Depth: 2, Low: 0, High: 2, Open: true},
}

// The effort of testing with probes.
const (
	probeSolutions = 64
	maxProbes      = 160
	stepsPerProbe  = 300 // and some for each literal
	decideSteps    = 2000
)

// eachSolution visits random solutions of some literals, until visit returns true.
func (s *search) eachSolution(literals []term.Term, visit func(term.Subst) bool) {
	l, span := s.knowledge(), terms.Span(literals)
	if len(literals) > 1 {
		literals = s.inOrderOfFlow(literals)
	}
	seen, end := map[string]bool{}, s.whole.Steps()+maxProbes*stepsPerProbe/4
	for seed := 0; seed < maxProbes && len(seen) < probeSolutions && !s.stopped(); seed++ {
		if seed >= maxProbes/4 && (len(seen) == 0 || s.whole.Steps() > end) {
			return
		}
		scale := scales[seed%len(scales)]
		scale.Steps = stepsPerProbe + 30*len(literals)
		if values := l.prober.Solution(literals, span, scale, uint64(seed)); values != nil && !seen[terms.Key(values...)] {
			seen[terms.Key(values...)] = true
			if visit(values) {
				return
			}
		}
	}
}

// solutionsOf returns random solutions of some literals.
func (s *search) solutionsOf(literals ...term.Term) []term.Subst {
	l, key := s.knowledge(), terms.Key(literals...)
	found, ok := l.solutions[key]
	if !ok {
		s.eachSolution(literals, func(values term.Subst) bool {
			found = append(found, values)
			return false
		})
		l.solutions[key] = found
	}
	return found
}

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

// decideAny says whether some disjunct has a solution, once some variables have values.
func (s *search) decideAny(right disjunction, values term.Subst, steps int) eval.Truth {
	truth := eval.False
	for _, atoms := range right {
		_, verdict := s.knowledge().prober.Decide(mapTerms(atoms, values.Apply), terms.Span(atoms), steps)
		if verdict == eval.True {
			return verdict
		}
		if verdict == eval.Undecided {
			truth = verdict
		}
	}
	return truth
}

// probeTrial is [search.test] for a conjecture with given literals.
func (s *search) probeTrial(k *conjecture) (t trial) {
	// A variable that is only on the right gets its value as the argument of an equation.
	left := slices.Clone(k.left)
	for v := terms.Span(left); v < k.universals; v++ {
		left = append(left, term.New("=", term.Var(v), term.Var(v)))
	}
	doubts, passed := 0, 0
	s.eachSolution(left, func(values term.Subst) bool {
		switch s.decideAny(k.right, values, decideSteps) {
		case eval.False:
			t.refuted = true
		case eval.Undecided:
			doubts++
		default:
			passed++
		}
		return t.refuted || doubts > passed+trialDoubts
	})
	if doubts > passed/4 {
		t.doubts = doubts
	}
	return t
}
