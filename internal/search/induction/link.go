package induction

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxAlternatives bounds the clauses of a predicate that is read for links and types.
const maxAlternatives = 16

// A link relates an old value to a new one by way of a parameter. The two are meant
// to be equal when the parameter is the unit that the link was made for.
type link struct {
	atoms  []term.Term // over the variables below; the first has both values
	middle term.Term   // the value of linkMiddle at the unit
	other  term.Term   // the value of linkOther, a variable of the conjecture
}

const (
	linkOld term.Var = iota
	linkNew
	linkParameter
	linkMiddle // what a second atom makes of the parameter
	linkOther  // an argument that is only passed along, such as an environment
)

func (l link) instance(old, changed, parameter, middle term.Term) []term.Term {
	return mapTerms(l.atoms, term.Subst{old, changed, parameter, middle, l.other}.Apply)
}

// others returns the values to try for linkOther, among the variables below span.
func (l link) others(span int) []term.Term {
	if terms.Contains(l.atoms[0], linkOther) {
		return identity(span)
	}
	return []term.Term{term.Nil}
}

// links returns the operations with their arguments in every order, and the facts
// of the program that pass a value through and have unit in them.
func (s *search) links(unit term.Term) (links []link) {
	var atoms []term.Term
	for _, op := range s.operations() {
		atoms = append(atoms, atomsOver(op, []term.Term{linkOld, linkParameter, linkNew})...)
	}
	for _, pred := range slices.Concat(s.vocabulary(3), s.vocabulary(4)) {
		for _, c := range pred.Clauses[:min(len(pred.Clauses), maxAlternatives)] {
			if len(c.Calls) == 0 {
				atoms = append(atoms, passages(c.Head, unit)...)
			}
		}
	}
	for i, atom := range atoms {
		if !among(atoms[:i], atom) {
			links = append(links, link{atoms: []term.Term{atom}, middle: unit})
		}
	}
	return links
}

// passages reads a fact with a repeated variable as a link, once for each argument that is unit.
func passages(head, unit term.Term) (atoms []term.Term) {
	vars := terms.Variables(head)
	for _, v := range vars {
		n := 0
		atom := replace(head, func(t term.Term) term.Term {
			if _, ok := t.(term.Var); !ok {
				return nil
			}
			if t != v {
				return linkOther
			}
			n++
			return term.Var(min(n-1, int(linkNew)))
		})
		for at, arg := range term.Args(atom) {
			if n == 2 && len(vars) <= 2 && term.Equal(arg, unit) {
				atoms = append(atoms, withArgument(atom, at, linkParameter))
			}
		}
	}
	return atoms
}

// indirectLinks returns links that first put the parameter through a function, as
// when an accumulator is to be reversed or measured.
func (s *search) indirectLinks(unit term.Term) (links []link) {
	for _, pred := range s.vocabulary(2) {
		for _, function := range atomsOver(pred, []term.Term{linkParameter, linkMiddle}) {
			v := &eval.Solver{Meter: s.whole}
			v.Reset(int(linkOther), sampleSteps)
			if v.Decide(s.program.Atoms(term.Subst{nil, nil, unit, linkMiddle}.Apply(function))) != eval.True {
				continue
			}
			middle := v.Apply(linkMiddle)
			for _, op := range s.operations() {
				for _, atom := range atomsOver(op, []term.Term{linkOld, linkMiddle, linkNew}) {
					if term.Ground(middle) {
						links = append(links, link{atoms: []term.Term{atom, function}, middle: middle})
					}
				}
			}
		}
	}
	return links
}

// extends reports whether l gives a new value for any old one and parameter of the type of unit.
func (s *search) extends(l link, unit term.Term) bool {
	t := s.typeOf(unit)
	if t == nil || terms.Contains(l.atoms[0], linkOther) {
		return false
	}
	return s.plausible(draft{
		left:  []fact{{atom: term.New(t.Name, term.Var(0))}, {atom: term.New(t.Name, term.Var(1))}},
		right: disjunction{l.instance(term.Var(0), term.Var(2), term.Var(1), nil)}, locals: 2, fresh: 3,
	})
}

// operations returns the statement's predicates of three arguments, and the
// concatenations that none of them is.
func (s *search) operations() []*program.Predicate {
	ops, vars := s.vocabulary(3), identity(3)
	implies := func(a, b term.Term) bool {
		return s.test(draft{left: []fact{{atom: a}}, right: disjunction{{b}}, locals: 3, fresh: 3}) == trial{}
	}
	for _, op := range s.concatenations() {
		invented := term.New(op.Name, vars...)
		if !slices.ContainsFunc(ops, func(own *program.Predicate) bool {
			return slices.ContainsFunc(atomsOver(own, vars), func(atom term.Term) bool { return implies(invented, atom) && implies(atom, invented) })
		}) {
			ops = append(ops, op)
		}
	}
	return ops
}

// dataTypes returns the types of the terms that the statement's predicates take
// apart, the simplest first.
func (s *search) dataTypes() []*program.Predicate {
	sc := s.scope()
	if sc.types != nil {
		return sc.types
	}
	sc.types = []*program.Predicate{}
	for _, pred := range slices.Concat(s.vocabulary(1), s.vocabulary(2), s.vocabulary(3), s.vocabulary(4)) {
		for at := range pred.Arity {
			if !pred.DescendsOn(at) || len(pred.Clauses) > maxAlternatives {
				continue
			}
			t := s.skeletonOf(pred, at)
			if t.Recursive() && baseOf(t) != nil && !slices.Contains(sc.types, t) {
				sc.types = append(sc.types, t)
			}
		}
	}
	size := func(t *program.Predicate) (n int) {
		for _, c := range t.Clauses {
			n += term.Size(c.Head)
		}
		return n
	}
	slices.SortStableFunc(sc.types, func(a, b *program.Predicate) int { return cmp.Compare(size(a), size(b)) })
	return sc.types
}

// baseOf returns the first constant of a type, or nil.
func baseOf(t *program.Predicate) term.Term {
	for _, c := range t.Clauses {
		if term.Ground(c.Head) {
			return argument(c.Head, 0)
		}
	}
	return nil
}

// units returns the constants at which the data types end.
func (s *search) units() (units []term.Term) {
	for _, t := range s.dataTypes() {
		if !among(units, baseOf(t)) {
			units = append(units, baseOf(t))
		}
	}
	return units
}

// typeOf returns the simplest data type of a ground term, or nil.
func (s *search) typeOf(value term.Term) *program.Predicate {
	for _, t := range s.dataTypes() {
		if s.holdsIn(sample{nil}, term.New(t.Name, value)) {
			return t
		}
	}
	return nil
}

// concatenations invents, for each type that is a chain like numbers or lists, the
// operation that puts one chain at the end of another: addition, or append.
func (s *search) concatenations() (ops []*program.Predicate) {
	for _, unit := range s.units() {
		t := s.typeOf(unit)
		if t == nil || slices.ContainsFunc(t.Clauses, func(c *program.Clause) bool { return len(c.Calls) > 1 }) {
			continue
		}
		op := s.invent("concatenation"+terms.Key(t.Name), 3, func(name term.Atom) (clauses []transform.Clause) {
			for _, c := range t.Clauses {
				pattern, end, rest := argument(c.Head, 0), term.Var(c.Span), term.Var(c.Span+1)
				if len(c.Calls) == 0 {
					clauses = append(clauses, transform.Clause{Head: term.New(name, pattern, end, end)})
					continue
				}
				tail := argument(c.Calls[0].Term, 0)
				longer := replace(pattern, func(part term.Term) term.Term {
					if term.Equal(part, tail) {
						return rest
					}
					return nil
				})
				clauses = append(clauses, transform.Clause{Head: term.New(name, pattern, end, longer), Body: []term.Term{term.New(name, tail, end, rest)}})
			}
			return clauses
		})
		ops = append(ops, op)
	}
	return ops
}
