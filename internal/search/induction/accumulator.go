package induction

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// Induction fails on a conjecture that fixes an argument which the recursion
// changes, such as an accumulator's initial value. A variable can take its place
// only if another argument changes with it. So an argument is sent through an
// operation with its unit, which changes nothing, and then the unit is generalised:
//
//	sum(Xs, S)               => total(Xs, 0, S)
//	sum(Xs, S), add(0, S, T) => total(Xs, 0, T)
//	sum(Xs, S), add(A, S, T) => total(Xs, A, T)
//
// The same step relates compiled code to the code that follows it. Done twice, with
// one variable for both units, it extends a list at each of its ends.

// A place is an argument of an atom of a conjecture.
type place struct {
	right    bool
	atom, at int
}

// A generaliser looks for the generalisations of one conjecture, which has one disjunct.
type generaliser struct {
	*search
	start      draft
	solutions  sample
	places     []place
	candidates []candidate
}

// A candidate is a generalisation that has not been tested.
type candidate struct {
	draft
	parameter term.Var // for the unit
	weight    int
}

const (
	spareLocals = 8 // room for the existential variables that links bring
	maxVaried   = 3 // occurrences of a unit that become one variable
)

// newGeneraliser returns nil if the recursion changes no argument of k.
func (s *search) newGeneraliser(k *conjecture) *generaliser {
	if len(k.right) != 1 {
		return nil
	}
	e := &generaliser{search: s, start: k.draft(spareLocals)}
	for i, atom := range slices.Concat(k.left, k.right[0]) {
		for at, arg := range term.Args(atom) {
			p := place{false, i, at}
			if i >= len(k.left) {
				p = place{true, i - len(k.left), at}
			}
			if term.Span(arg) <= k.universals {
				e.places = append(e.places, p)
			}
		}
	}
	if !slices.ContainsFunc(e.places, e.isChanged) {
		return nil
	}
	return e
}

// accumulations guesses lemmas that have a variable for an initial value in k.
func (s *search) accumulations(k *conjecture, links func(unit term.Term) []link) []guess {
	e := s.newGeneraliser(k)
	if e == nil {
		return nil
	}
	initial := e.initialValues()
	if len(initial) == 0 {
		return nil
	}
	e.solutions = s.sampleOf(k)
	for _, unit := range initial {
		e.linkOnce(unit, links(unit))
	}
	return e.best()
}

// initialValues returns the largest ground terms in the arguments that the recursion changes.
func (e *generaliser) initialValues() (values []term.Term) {
	for _, p := range e.places {
		if !e.isChanged(p) {
			continue
		}
		replace(term.New("argument", e.start.at(p)), func(t term.Term) term.Term {
			if !term.Ground(t) {
				return nil
			}
			if !among(values, t) {
				values = append(values, t)
			}
			return t
		})
	}
	return values
}

// correspondences guesses lemmas in which two accumulators of k are variables, and a
// predicate that holds of their initial values keeps them in step.
func (s *search) correspondences(k *conjecture) (guesses []guess) {
	e := s.newGeneraliser(k)
	if e == nil {
		return nil
	}
	fixed := slices.DeleteFunc(slices.Clone(e.places), func(p place) bool { return !e.isChanged(p) || !term.Ground(e.start.at(p)) })
	for i, a := range fixed {
		for _, b := range fixed[:i] {
			d, x := e.start.vary(a)
			d, y := d.vary(b)
			for _, pred := range s.vocabulary(2) {
				for _, atom := range atomsOver(pred, []term.Term{x, y}) {
					related := d
					related.left = append(slices.Clip(d.left), fact{atom: atom})
					if s.holdsIn(sample{nil}, term.Map(atom, d.value)) && s.plausible(related) && !s.isFixed(related, x) {
						guesses = append(guesses, guess{draft: s.generalise(related)})
					}
				}
			}
		}
	}
	return smallestFirst(guesses)
}

// extensions guesses lemmas in which two occurrences of a term of k grow in different ways.
func (s *search) extensions(k *conjecture) []guess {
	e := s.newGeneraliser(k)
	if e == nil {
		return nil
	}
	e.solutions = s.sampleOf(k)
	for _, unit := range s.units() {
		e.linkTwice(unit, slices.DeleteFunc(s.links(unit), func(l link) bool { return !s.extends(l, unit) }))
	}
	return e.best()
}

func (d draft) atomAt(p place) term.Term {
	if p.right {
		return d.right[0][p.atom]
	}
	return d.left[p.atom].atom
}

func (d draft) at(p place) term.Term { return argument(d.atomAt(p), p.at) }

func (e *generaliser) isChanged(p place) bool {
	return changes(e.program.Of(e.start.atomAt(p)), p.at)
}

// An insertion is a link at a place, where its unit changes nothing.
type insertion struct {
	place
	link
}

func (e *generaliser) insertions(unit term.Term, links []link) (fitting []insertion) {
	for _, p := range e.places {
		arg := e.start.at(p)
		if term.Ground(arg) || e.exhausted() {
			continue
		}
		for _, l := range links {
			for _, other := range l.others(e.start.locals) {
				l.other = other
				if e.holdsIn(e.solutions, l.instance(arg, arg, unit, l.middle)[0]) {
					fitting = append(fitting, insertion{p, l})
				}
			}
		}
	}
	return fitting
}

// linkOnce tries each link with a variable for some of the occurrences of its unit.
func (e *generaliser) linkOnce(unit term.Term, links []link) {
	occurrences := 0
	e.start.rewrite(func(t term.Term) term.Term {
		if term.Equal(t, unit) {
			occurrences++
		}
		return nil
	})
	parameter := e.start.nextVariable()
	for _, in := range e.insertions(unit, links) {
		for chosen := uint(1); chosen < 1<<min(occurrences, maxOccurrences) && !e.exhausted(); chosen++ {
			if bits.OnesCount(chosen) > maxVaried {
				continue
			}
			general := e.start.abstract(unit, chosen)
			e.propose(general.insert(in, parameter, true), parameter)
			if d := general.insert(in, parameter, false); !e.constrains(d, parameter) {
				e.propose(d, parameter)
			}
		}
	}
}

// constrains reports whether the link among the premises of d has the result of a
// premise that has the parameter. Such a link restricts the parameter, and so
// leaves a hypothesis that cannot be applied.
func (e *generaliser) constrains(d draft, parameter term.Var) bool {
	own, added := d.left[:len(e.start.left)], d.left[len(e.start.left)].atom
	for _, f := range own {
		for at, arg := range term.Args(f.atom) {
			if arg != parameter && among(term.Args(added), arg) && terms.Contains(f.atom, parameter) && !e.program.Of(f.atom).DescendsOn(at) {
				return true
			}
		}
	}
	return false
}

// linkTwice tries each pair of links, of which one is at an argument that the recursion changes.
func (e *generaliser) linkTwice(unit term.Term, links []link) {
	d, parameter := e.start.standIn(unit)
	insertions := e.insertions(unit, links)
	for _, a := range insertions {
		if !e.isChanged(a.place) {
			continue
		}
		for _, b := range insertions {
			if e.exhausted() || a.place == b.place || !term.Equal(d.at(a.place), d.at(b.place)) {
				continue
			}
			// The two must grow apart. The second link is a conclusion only in place of an
			// equation, since elsewhere it would have to be shown total.
			half := d.insert(a, parameter, false)
			both := half.insert(b, parameter, false)
			both.right = disjunction{{term.New("=", d.nextVariable(), half.nextVariable())}}
			if e.test(both).refuted {
				e.propose(half.insert(b, parameter, isEquation(d.atomAt(b.place))), parameter)
			}
		}
	}
}

func (d draft) nextVariable() term.Var { return term.Var(d.fresh + len(d.stand)) }

// standIn returns a new universal variable that stands for t.
func (d draft) standIn(t term.Term) (draft, term.Var) {
	v := d.nextVariable()
	d.stand = append(slices.Clip(d.stand), t)
	return d, v
}

// vary puts a new universal variable at a place.
func (d draft) vary(p place) (draft, term.Var) {
	d, v := d.standIn(d.at(p))
	atom := withArgument(d.atomAt(p), p.at, v)
	d.left, d.right = slices.Clone(d.left), disjunction{slices.Clone(d.right[0])}
	if p.right {
		d.right[0][p.atom] = atom
	} else {
		d.left[p.atom].atom = atom
	}
	return d, v
}

// insert puts a new variable at a place, and adds the link from the old argument
// to it, as a conclusion or as a premise. What a conclusion alone mentions is existential.
func (d draft) insert(in insertion, parameter term.Var, conclusion bool) draft {
	old := d.at(in.place)
	d, changed := d.vary(in.place)
	d, middle := d.standIn(in.middle)
	atoms := in.instance(old, changed, parameter, middle)
	if !conclusion {
		for _, atom := range atoms {
			d.left = append(d.left, fact{atom: atom})
		}
		return d
	}
	d.right[0] = append(d.right[0], atoms...)
	free := term.Var(d.fresh - spareLocals)
	for _, v := range terms.Variables(old, changed, middle) {
		if v == parameter || int(free) == d.fresh || d.assumes(v) {
			continue
		}
		var value term.Term = free
		free++
		for i, atom := range d.right[0] { // an equation may say what it is
			if eq, ok := equation(atom); ok && among(term.Args(eq), v) {
				value = without(term.Args(eq), slices.Index(term.Args(eq), v))[0]
				d.right[0] = without(d.right[0], i)
				break
			}
		}
		d = d.substitute(v, value)
	}
	return d
}

func (e *generaliser) propose(d draft, parameter term.Var) {
	if e.whole.Spend(d.size()) == nil && len(d.right[0]) > 0 {
		e.candidates = append(e.candidates, candidate{d, parameter, d.weight()})
	}
}

// best returns the lightest candidates that pass their tests, if need be with a
// type for the parameter.
func (e *generaliser) best() (guesses []guess) {
	slices.SortStableFunc(e.candidates, func(a, b candidate) int { return cmp.Compare(a.weight, b.weight) })
	for _, c := range e.candidates {
		typed := c.draft
		if t := e.typeOf(c.value(c.parameter)); t != nil {
			typed.left = append(slices.Clip(c.left), fact{atom: term.New(t.Name, c.parameter)})
		}
		if !e.plausible(typed) || e.isFixed(typed, c.parameter) {
			continue
		}
		if !e.plausible(c.draft) {
			c.draft = typed
		}
		guesses = smallestFirst(append(guesses, guess{draft: e.generalise(c.draft)}))
		if len(guesses) == maxGuessed {
			break
		}
	}
	return guesses
}

// changes reports whether a recursive call can have, as argument i, something
// other than a part of the head's.
func changes(pred *program.Predicate, i int) bool {
	for _, c := range pred.Clauses {
		for _, call := range c.Calls {
			if call.Pred.Component == pred.Component && (call.Pred != pred || !terms.Contains(argument(c.Head, i), argument(call.Term, i))) {
				return true
			}
		}
	}
	return false
}
