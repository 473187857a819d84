package induction

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/induction/internal/fit"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The standard lemmas here relate the lengths, sums, heights or counts of the arguments of a
// predicate. With an accumulator for a parameter they also say what that adds to a result.

// A measure is a recursive function from a term, or from a number that it counts by, to a number.
type measure struct {
	pred            *program.Predicate
	subject, result int // positions; the other arguments are parameters
}

// Bounds on the lemmas about measures.
const (
	maxMeasured    = 4 // arguments
	maxAssignments = 9 // of a measure to each
)

// measureOf sees pred as a measure, if it is one.
func (s *search) measureOf(pred *program.Predicate) (m measure, ok bool) {
	st := s.newStudy(pred)
	_, results := s.flowOf(st.atom)
	if len(results) != 1 || len(st.data) > 1 || !among(numeric(st.scalars, s.solutionsOf(st.atom)), results[0]) {
		return m, false
	}
	m = measure{pred, st.counter(), int(results[0].(term.Var))}
	if len(st.data) == 1 {
		m.subject = int(st.data[0].(term.Var))
	}
	return m, m.subject >= 0
}

// monotony guesses that a function of a number does not fall as that grows.
func (st *study) monotony() {
	m, ok := st.measureOf(st.pred)
	if !ok || len(st.data) > 0 {
		return
	}
	n, result, later, laterResult := term.Var(m.subject), term.Var(m.result), st.fresh(), st.fresh()
	left := []term.Term{st.atom, withArgument(withArgument(st.atom, m.subject, later), m.result, laterResult), atMost(n, later)}
	for _, parameter := range st.inputs(st.scalars) {
		if parameter != n {
			left = append(left, atMost(term.Int(1), parameter))
		}
	}
	if st.always(st.solutionsOf(left...), []term.Term{atMost(result, laterResult)}) {
		st.proposeComparison(left, atMost(result, laterResult))
	}
}

// counter returns the first input that the recursion changes, or -1.
func (st *study) counter() int {
	for _, input := range st.inputs(st.scalars) {
		if at := int(input.(term.Var)); !passesOn(st.pred, at) {
			return at
		}
	}
	return -1
}

// passesOn reports whether every call that pred makes of itself has an argument unchanged.
func passesOn(pred *program.Predicate, at int) bool {
	return !slices.ContainsFunc(pred.Clauses, func(c *program.Clause) bool {
		return slices.ContainsFunc(c.Calls, func(call program.Atom) bool {
			return call.Pred == pred && !term.Equal(argument(call.Term, at), argument(c.Head, at))
		})
	})
}

// measuresOf returns those of the statement that apply to an argument.
func (st *study) measuresOf(arg term.Term) (all []measure) {
	for _, pred := range slices.Concat(st.vocabulary(2), st.vocabulary(3), st.vocabulary(4)) {
		m, ok := st.measureOf(pred)
		if !ok || pred == st.pred {
			continue
		}
		if sort := st.sortsOf(pred)[m.subject]; sort == st.sortOf(arg) || !isData(sort) && !isData(st.sortOf(arg)) {
			all = append(all, m)
		}
	}
	return all
}

// measures guesses relations between the measures of the arguments: the same measure for all
// that it applies to, or with two arguments any pair.
func (st *study) measures() {
	subjects := st.data
	if len(subjects) == 0 && st.counter() >= 0 {
		subjects = []term.Term{term.Var(st.counter())}
	}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(arg term.Term) bool { return len(st.measuresOf(arg)) == 0 })
	if len(subjects) == 0 || len(subjects) > maxMeasured {
		return
	}
	assignments := [][]measure{nil}
	for i, subject := range subjects {
		var longer [][]measure
		for _, chosen := range assignments {
			like := slices.IndexFunc(subjects[:i], func(other term.Term) bool { return st.sortOf(other) == st.sortOf(subject) })
			for _, m := range st.measuresOf(subject) {
				if like < 0 || chosen[like] == m || len(subjects) == 2 {
					longer = append(longer, append(slices.Clip(chosen), m))
				}
			}
		}
		assignments = longer[:min(len(longer), maxAssignments)]
	}
	for _, chosen := range assignments {
		st.relate(st.measured(subjects, chosen))
	}
}

// A measurement is the atoms that measure some arguments.
type measurement struct {
	atoms, results []term.Term
	parameters     []term.Term
	extras         []extra
}

// An extra is a number that an equation may need: the measure of a scalar, as if it were
// the only element of a term, or that of the successor of a number.
type extra struct {
	result term.Term
	atoms  []term.Term
}

// measured applies a measure to each subject. A parameter that is only passed on is the same for all.
func (st *study) measured(subjects []term.Term, chosen []measure) (all measurement) {
	var shared term.Term
	for _, scalar := range st.inputs(st.scalars) {
		if len(st.data) == 0 && passesOn(st.pred, int(scalar.(term.Var))) {
			shared = scalar
		}
	}
	for i, m := range chosen {
		args := make([]term.Term, m.pred.Arity)
		for at := range args {
			switch {
			case at == m.subject:
				args[at] = subjects[i]
			case at == m.result:
				args[at] = st.fresh()
				all.results = append(all.results, args[at])
			case passesOn(m.pred, at) && shared != nil:
				args[at] = shared
			default:
				args[at] = st.fresh()
				all.parameters = append(all.parameters, args[at])
				if passesOn(m.pred, at) {
					shared = args[at]
				}
			}
		}
		all.atoms = append(all.atoms, term.New(m.pred.Name, args...))
	}
	m, sort := chosen[0], st.sortOf(subjects[0])
	if len(st.data) == 0 && slices.ContainsFunc(m.pred.Clauses, forks) { // its next value needs two earlier ones
		next, result := st.fresh(), st.fresh()
		all.extras = append(all.extras, extra{result, []term.Term{
			integer(next), term.New(transform.SameValue, next, term.New("+", subjects[0], term.Int(1))),
			withArgument(withArgument(all.atoms[0], m.subject, next), m.result, result),
		}})
	}
	for _, scalar := range st.scalars {
		if single := singleton(sort, st.sortOf(scalar), scalar); single != nil && among(all.parameters, shared) && len(subjects) > 1 {
			result := st.fresh()
			all.extras = append(all.extras, extra{result, []term.Term{withArgument(withArgument(all.atoms[0], m.subject, single), m.result, result)}})
		}
	}
	return all
}

// singleton returns the term of a sort that has just one element, or nil.
func singleton(sort, of *sorts.Sort, element term.Term) term.Term {
	constructors := sort.Constructors()
	empty := slices.IndexFunc(constructors, func(c sorts.Constructor) bool { return c.Arity == 0 })
	for _, c := range constructors {
		if empty < 0 || !slices.Contains(c.Args, of) || slices.ContainsFunc(c.Args, func(arg *sorts.Sort) bool { return arg != sort && arg != of }) {
			continue
		}
		args := slices.Repeat([]term.Term{constructors[empty].Name}, c.Arity)
		args[slices.Index(c.Args, of)] = element
		return term.New(c.Name, args...)
	}
	return nil
}

// relate guesses the equations and inequalities of a measurement, and when its results exist.
func (st *study) relate(all measurement) {
	left := slices.Concat([]term.Term{st.atom}, all.atoms)
	sampled, columns := slices.Clip(left), []term.Term(nil)
	for _, e := range all.extras {
		sampled, columns = append(sampled, e.atoms...), append(columns, e.result)
	}
	solutions := st.solutionsOf(sampled...)
	if len(solutions) < probeSolutions/8 {
		return
	}
	scalars := numeric(slices.Concat(st.scalars, all.parameters), solutions)
	results := numeric(all.results, solutions)
	equations, free := fit.NewTable(slices.Concat(columns, scalars, results), solutions).Equations()
	equations = slices.DeleteFunc(equations, func(e term.Term) bool { return !sharesVariable(e, term.List(results...)) })
	var named []term.Term
	for _, e := range all.extras {
		if sharesVariable(e.result, term.List(equations...)) {
			named = append(named, e.atoms...)
		}
	}
	guards := st.guards(slices.DeleteFunc(slices.Clone(scalars), func(v term.Term) bool { return !sharesVariable(v, term.List(equations...)) })...)
	forwards := st.existence(all, guards, slices.Concat(named, equations))
	if !forwards && len(equations) > 0 {
		st.propose(standard{}, slices.Concat(left, guards), slices.Concat(named, equations))
	}
	for i, result := range results {
		if len(equations) > 0 && !among(free, result) {
			continue
		}
		measuring := func(results ...term.Term) []term.Term {
			return slices.DeleteFunc(slices.Clone(left), func(atom term.Term) bool {
				return atom != st.atom && !sharesVariable(atom, term.List(results...))
			})
		}
		for _, other := range slices.Concat(numeric(st.scalars, solutions), results[:i]) {
			st.order(measuring(result, other), solutions, result, other)
		}
	}
	if len(equations) == 0 && len(results) == 3 {
		st.triangle(left, solutions, results)
	}
	if len(equations) == 0 {
		st.extreme(left, solutions, slices.Concat(scalars, results))
	}
}

// extreme guesses that one of three numbers is always one of the others, as their maximum is.
func (st *study) extreme(left []term.Term, solutions []term.Subst, numbers []term.Term) {
	if len(numbers) != 3 {
		return
	}
	left = slices.Concat(left, st.guards(numbers...))
	for i, n := range numbers {
		others := without(numbers, i)
		either := disjunction{{term.New(transform.SameValue, n, others[0])}, {term.New(transform.SameValue, n, others[1])}}
		if st.always(satisfying(solutions, st.guards(numbers...)...), either...) {
			st.propose(standard{}, left, either...)
		}
	}
}

// triangle guesses how one of three results compares with the sum of the others.
func (st *study) triangle(left []term.Term, solutions []term.Subst, results []term.Term) {
	table := fit.NewTable(results, solutions)
	for i := range results {
		one, two := results[i:i+1], without(results, i)
		for _, comparison := range []term.Term{table.AtMost(one, two), table.AtMost(two, one)} {
			if comparison != nil {
				st.proposeComparison(left, comparison)
			}
		}
	}
}

// existence guesses that if some of the measures exist, as few as can be, the others do too and
// satisfy a relation. It reports whether one such lemma is applied forwards.
func (st *study) existence(all measurement, guards, relation []term.Term) (forwards bool) {
	_, isMeasure := st.measureOf(st.pred)
	var found []uint
	sets := make([]uint, 1<<len(all.atoms)-1)
	for i := range sets {
		sets[i] = uint(i)
	}
	slices.SortStableFunc(sets, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	for _, given := range sets {
		if slices.ContainsFunc(found, func(smaller uint) bool { return given&smaller == smaller }) {
			continue
		}
		left, right := []term.Term{st.atom}, []term.Term(nil)
		for i, atom := range all.atoms {
			if given>>i&1 == 1 {
				left = append(left, atom)
			} else {
				right = append(right, atom)
			}
		}
		free := slices.DeleteFunc(slices.Clone(all.parameters), func(v term.Term) bool { return terms.Contains(term.List(left...), v) })
		if len(all.atoms) > 1 && slices.ContainsFunc(free, func(v term.Term) bool { return !sharesVariable(v, term.List(guards...)) }) {
			continue // some measure should be given, to say what is counted
		}
		left = append(left, guards...)
		for _, guard := range st.guards(free...) {
			if !among(left, guard) {
				left = append(left, guard)
			}
		}
		right = append(right, relation...)
		if st.holds(left, right) {
			how := standard{onDemand: isMeasure || len(free) > 0 || len(relation) == 0}
			st.propose(how, left, right)
			found, forwards = append(found, given), forwards || !how.onDemand
		}
	}
	return forwards
}
