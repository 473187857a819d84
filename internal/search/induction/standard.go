package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Proofs about numbers, and about collections of them, mostly want lemmas of a few forms. The
// standard lemmas of a predicate are all those of these forms that its samples bear out. A goal
// takes them on trust, and those that its proof turns out to use are then proved (verify.go).

// A standard says how a standard lemma is applied.
type standard struct {
	premise  int                // the position in its body of the atom that a fact is matched with
	onDemand bool               // it is never applied forwards
	anyFact  bool               // the fact may have been unfolded
	about    *program.Predicate // if not nil, it meets only demands for that predicate
	owner    standardKey
}

// A family is a kind of standard lemma.
type family int

const (
	functionality family = iota // the inputs determine the outputs
	basic                       // types, bounds and linear equations of the arguments
	totality                    // that there is an answer
	wide                        // those that bring in another predicate, or products
)

type standardKey struct {
	*program.Predicate
	family
}

// standardTriggers returns those of the standard lemmas of a family that may be used here.
func (d *deriver) standardTriggers(of family, depth int) (all []trigger) {
	if of == wide && depth < wideDepth {
		return nil
	}
	for _, f := range d.goal.facts {
		pred := d.program.Of(f.atom)
		if !pred.Recursive() || pred.Name == transform.Natural || d.isWaypoint(pred) {
			continue
		}
		for _, c := range d.standardLemmas(pred, of) {
			if (!f.spent || c.standard.anyFact) && d.mayTrust(c, f) {
				all = append(all, trigger{claim: c, premise: c.Body[c.standard.premise], fact: f})
			}
		}
	}
	for i, demand := range d.demands {
		pred := d.program.Of(demand)
		if of != wide || slices.ContainsFunc(d.demands[:i], func(other term.Term) bool { return d.program.Of(other) == pred }) {
			continue
		}
		for _, c := range d.standardLemmas(pred, totality) {
			if d.mayTrust(c, fact{}) && !d.known(demand) {
				all = append(all, trigger{claim: c})
			}
		}
	}
	return all
}

// mayTrust reports whether a standard lemma is proved, or still may be, for use on a fact.
func (s *search) mayTrust(c *claim, f fact) bool {
	key := c.conjecture.key
	if proved := s.proved[key]; proved != nil { // the search for definite clauses has claims of its own
		return proved == c && (c.assumes == settled || f.counted && s.top().reach <= c.assumes && c.driver == c.standard.premise)
	}
	failedAt, tried := s.failed[key]
	return !c.refuted && (!tried || failedAt < lemmaDepth(s.top().depth)) && !slices.Contains(s.stack, c)
}

// maxStandardArity bounds the arguments of a predicate that has standard lemmas.
const maxStandardArity = 7

func (s *search) standardLemmas(pred *program.Predicate, of family) []*claim {
	l, key := s.knowledge(), standardKey{pred, of}
	lemmas, ok := l.standard[key]
	if ok || pred.Arity > maxStandardArity {
		return lemmas
	}
	st := s.newStudy(pred)
	st.family = of
	switch of {
	case functionality:
		st.function()
	case basic:
		st.numbers()
	case totality:
		st.total()
	case wide:
		st.products()
		st.monotony()
		st.elements()
		st.properties()
		st.measures()
	}
	l.standard[key] = st.lemmas
	return st.lemmas
}

// A study guesses the standard lemmas of one predicate.
type study struct {
	*search
	pred          *program.Predicate
	atom          term.Term   // its most general one
	data, scalars []term.Term // its arguments that are taken apart, and the others
	next          int         // the first unused variable
	family        family
	lemmas        []*claim
}

func (s *search) newStudy(pred *program.Predicate) *study {
	st := &study{search: s, pred: pred, atom: terms.MostGeneral(pred.Functor), next: pred.Arity}
	for i, sort := range s.sortsOf(pred) {
		if isData(sort) {
			st.data = append(st.data, term.Var(i))
		} else {
			st.scalars = append(st.scalars, term.Var(i))
		}
	}
	return st
}

func (s *search) sortsOf(pred *program.Predicate) []*sorts.Sort {
	return s.knowledge().signature.Of(pred.Functor)
}

func isData(sort *sorts.Sort) bool {
	return slices.ContainsFunc(sort.Constructors(), func(c sorts.Constructor) bool { return c.Arity > 0 })
}

func (st *study) sortOf(arg term.Term) *sorts.Sort { return st.sortsOf(st.pred)[arg.(term.Var)] }

func (st *study) isOutput(arg term.Term) bool {
	v := int(arg.(term.Var))
	return v < st.pred.Arity && st.outputs(st.pred)[v]
}

// inputs returns those of some arguments that are not outputs.
func (st *study) inputs(args []term.Term) []term.Term {
	return slices.DeleteFunc(slices.Clone(args), st.isOutput)
}

func (st *study) fresh() term.Term {
	st.next++
	return term.Var(st.next - 1)
}

// implication drafts left => right, in which a variable that is not on the left is existential.
func implication(left []term.Term, right ...[]term.Term) draft {
	renamed, all := term.Renumber(append(slices.Clip(left), slices.Concat(right...)...)...)
	d := draft{locals: len(terms.Variables(left...)), fresh: len(all)}
	for _, atom := range renamed[:len(left)] {
		d.left = append(d.left, fact{atom: atom})
	}
	renamed = renamed[len(left):]
	for _, atoms := range right {
		d.right, renamed = append(d.right, renamed[:len(atoms)]), renamed[len(atoms):]
	}
	return d
}

// holds reports whether tests bear out left => right.
func (st *study) holds(left []term.Term, right ...[]term.Term) bool {
	return st.test(implication(left, right...)) == trial{}
}

// propose adds the lemma left => right, whose first premise is to match a fact. It reports
// false if that is known to be false.
func (st *study) propose(how standard, left []term.Term, right ...[]term.Term) bool {
	d := implication(left, right...)
	in := d.instance()
	c := st.claimOf(in.conjecture)
	how.premise = slices.IndexFunc(c.Body, func(atom term.Term) bool { return term.Equal(in.values.Apply(atom), d.left[0].atom) })
	how.owner = standardKey{st.pred, st.family}
	if c.standard == nil {
		c.standard = &how
	}
	if c.standard.owner == how.owner && c.clause != nil && !c.refuted && !slices.Contains(st.lemmas, c) {
		st.lemmas = append(st.lemmas, c)
	}
	return !c.refuted
}

// function guesses that the inputs determine the outputs.
func (st *study) function() {
	other := st.atom
	var equations []term.Term
	for i, output := range st.outputs(st.pred) {
		if output {
			other = withArgument(other, i, st.fresh())
			equations = append(equations, term.New("=", term.Var(i), argument(other, i)))
		}
	}
	if len(equations) > 0 {
		st.propose(standard{}, []term.Term{st.atom, other}, equations)
	}
}
