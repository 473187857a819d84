package optimize

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// A query that raises no error in the source must raise none in the result. Unfolding keeps
// that: arithmetic that found its values finds the same when more is bound. But an atom
// that moves to the left runs where those it passes might have failed, or given it a value.
// So it must be sure to raise no error there, or they must be sure to do neither.
//
// What is sure is found by abstract interpretation, from the goals that have succeeded
// before and from what every call gives a definition ([plan.admit]).

// A value is what is known of a term.
type value byte

const (
	unbound value = iota // a variable that nothing else has seen
	unknown
	number  // it evaluates, so it can be compared; but to compute with a float may overflow
	integer // it evaluates to an integer
)

// meet returns what holds of both.
func meet(a, b value) value {
	if a == b {
		return a
	}
	return max(unknown, min(a, b))
}

// facts holds the values of a clause's variables at some point of its body.
type facts map[term.Var]value

// entering returns the facts once a head has been unified with arguments of which something may be given.
func entering(head term.Term, given []value) facts {
	known, counts := facts{}, occurrences(head)
	known.see(head)
	for i, its := range given {
		if v, ok := term.Args(head)[i].(term.Var); ok && its == unbound && counts[v] == 1 {
			known[v] = unbound
		} else if ok {
			known.learn(v, its)
		}
	}
	return known
}

func (known facts) learn(t term.Term, its value) {
	if v, ok := t.(term.Var); ok {
		known[v] = max(known[v], its)
	}
}

// see notes that the variables of t may be bound or shared.
func (known facts) see(t term.Term) {
	for v := range term.Vars(t) {
		known.learn(v, unknown)
	}
}

// An operation says what an arithmetic function needs of its operands.
type operation int

const (
	other    operation = iota
	total              // it takes any integers to an integer
	division           // it takes only integers, and no divisor of 0
)

func operationOf(t term.Term) operation {
	switch p := terms.Functor(t); {
	case p.Arity == 2 && slices.Contains([]term.Atom{"+", "-", "*", "min", "max"}, p.Name), p.Arity == 1 && (p.Name == "-" || p.Name == "abs"):
		return total
	case p.Arity == 2 && slices.Contains([]term.Atom{"//", "mod", "rem", "div"}, p.Name):
		return division
	}
	return other
}

// of returns the value of a term, which is above unknown only if to evaluate it raises no error.
func (known facts) of(t term.Term) value {
	switch t := t.(type) {
	case term.Var:
		return max(unknown, known[t])
	case term.Int, term.Big:
		return integer
	case term.Float:
		return number
	}
	op := operationOf(t)
	if op == other || slices.ContainsFunc(term.Args(t), func(arg term.Term) bool { return known.of(arg) != integer }) {
		return unknown
	}
	if op == division {
		if divisor, _ := term.Args(t)[1].(term.Int); divisor == 0 {
			return unknown
		}
	}
	return integer
}

// ofArgs returns the values of the arguments of a call.
func (known facts) ofArgs(args []term.Term) []value {
	values, counts := make([]value, len(args)), occurrences(args...)
	for i, arg := range args {
		if v, ok := arg.(term.Var); !ok || known[v] != unbound || counts[v] > 1 {
			values[i] = known.of(arg)
		}
	}
	return values
}

// evaluated notes that an expression has given a result that is at least some value, and returns the result's.
func (known facts) evaluated(expression term.Term, least value) value {
	op, result := operationOf(expression), integer
	if op == other {
		known.learn(expression, least)
		return max(least, known.of(expression))
	}
	operand := number
	if op == division {
		operand = integer
	}
	for _, arg := range term.Args(expression) {
		result = min(result, known.evaluated(arg, operand))
	}
	return max(least, result)
}

// after returns the facts once some more atoms have succeeded, and whether those are sure to raise no error.
func (s *source) after(known facts, atoms ...term.Term) (_ facts, safe bool) {
	known, safe = maps.Clone(known), true
	for _, atom := range atoms {
		safe = s.run(known, atom) && safe
	}
	return known, safe
}

// run adds what is known once an atom has succeeded, and reports whether it is sure to raise no error.
func (s *source) run(known facts, atom term.Term) (safe bool) {
	if s.file == nil {
		return true
	}
	known.see(atom)
	switch args := term.Args(atom); {
	case isGoal(atom):
		return s.runGoal(known, args[0])
	case terms.Functor(atom) == terms.Equals:
		known.learn(args[0], known.of(args[1]))
		known.learn(args[1], known.of(args[0]))
		return true
	case s.of(atom).large:
		return s.nature(atom) == verbatim.Pure
	default:
		b := s.behaviourOf(s.of(atom), known.ofArgs(args))
		for i, arg := range args {
			known.learn(arg, b.answers[i])
		}
		return b.safe
	}
}

func (s *source) runGoal(known facts, goal term.Term) (safe bool) {
	p, args := terms.Functor(goal), term.Args(goal)
	if s.predicates[p] != nil { // the file has its own
		return false
	}
	switch {
	case p.Arity == 2 && p.Name == "is":
		safe = known.of(args[1]) > unknown
		known.learn(args[0], known.evaluated(args[1], number))
		return safe
	case verbatim.IsComparison(goal):
		safe = min(known.of(args[0]), known.of(args[1])) > unknown
		known.evaluated(args[0], number)
		known.evaluated(args[1], number)
		return safe
	case p.Arity == 2 && p.Name == ",":
		safe = s.runGoal(known, args[0])
		return s.runGoal(known, args[1]) && safe
	case p.Arity == 1 && p.Name == "once", p.Arity == 1 && p.Name == transform.Not && verbatim.IsComparison(args[0]):
		return s.runGoal(known, args[0])
	case p.Arity == 1 && p.Name == transform.Not:
		return s.runGoal(maps.Clone(known), args[0])
	case p.Arity == 1 && p.Name == "number":
		known.learn(args[0], number)
	case p.Arity == 1 && p.Name == "integer", p.Arity == 2 && p.Name == "length", p.Arity == 3 && p.Name == "between":
		known.learn(args[p.Arity-1], integer)
	}
	return p == term.Functor{Name: "dif", Arity: 2}
}

// cannotFail reports whether each atom only gives a value to an unbound variable, unless it raises an error.
func cannotFail(known facts, atoms []term.Term) bool {
	known = maps.Clone(known)
	return !slices.ContainsFunc(atoms, func(atom term.Term) bool {
		defer known.see(atom)
		is, ok := term.As(verbatim.Unwrapped(atom), "is", 2)
		return !ok || known.ofArgs(term.Args(is))[0] != unbound
	})
}

// A behaviour is what a predicate does when it is called with some values.
type behaviour struct {
	own            *predicate
	given, answers []value
	safe           bool // it raises no error
}

type callPattern struct {
	own   *predicate
	given string
}

// behaviourOf finds the behaviours that a call leads to as a greatest fixpoint. That is sound
// by induction on the derivation of an answer, or of an error.
func (s *source) behaviourOf(own *predicate, given []value) *behaviour {
	key := callPattern{own, string(given)}
	if known := s.behaviours[key]; known != nil {
		return known
	}
	b := &behaviour{own, given, slices.Repeat([]value{integer}, len(given)), true}
	s.behaviours[key], s.unsettled = b, append(s.unsettled, b)
	if len(s.unsettled) > 1 { // the loop below is under way
		return b
	}
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(s.unsettled); i++ {
			changed = s.weakenBehaviour(s.unsettled[i]) || changed
		}
	}
	s.unsettled = nil
	return b
}

// weakenBehaviour withdraws what a clause does not bear out, and reports any change.
func (s *source) weakenBehaviour(b *behaviour) bool {
	answers, safe := slices.Clone(b.answers), b.safe
	if slices.ContainsFunc(b.own.Clauses, func(c *program.Clause) bool { return s.interpreting.Spend(c.Size) != nil }) {
		b.answers, b.safe = slices.Repeat([]value{unknown}, len(answers)), false
	} else {
		for _, c := range b.own.Clauses {
			known, ok := s.after(entering(c.Head, b.given), c.Body...)
			b.safe = b.safe && ok
			for i, arg := range term.Args(c.Head) {
				b.answers[i] = min(b.answers[i], known.of(arg))
			}
		}
	}
	return b.safe != safe || !slices.Equal(b.answers, answers)
}

// admit weakens what each definition that a leaf calls is given, until that holds of the call.
func (p *plan) admit(n *node, known facts) {
	known = maps.Clone(known)
	for _, c := range n.calls {
		if d := c.definition; d != nil && !d.isRoot && p.assumes {
			given := known.ofArgs(c.args)
			for i, old := range p.given[d.key] {
				given[i] = meet(given[i], old)
			}
			p.misled = p.misled || d.tree != nil && !slices.Equal(given, p.given[d.key])
			p.given[d.key] = given
		}
		for _, at := range c.places {
			p.run(known, n.Body[at])
		}
	}
}
