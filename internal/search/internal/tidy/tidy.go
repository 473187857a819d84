// Package tidy restates Horn clauses as a person would have written them.
//
// A verifier's clauses have a predicate for every block of a program, and a guard on every
// variable. A [View] has neither: it unfolds the calls that have one case, and the predicates
// that are called from one place, so that each recursion is one predicate and each query shows its
// atoms. A recursion that only counts is solved (counting.go). A view may also leave out
// the guards that no comparison needs.
//
// The unfoldings are the same with and without guards, so strategies that work on different views can
// divide the queries between them: each shares what it proves, and any concludes once all are settled.
//
// A predicate whose clauses change is copied under a new name. The copy is true wherever the
// original is, so what refutes the view's queries refutes the original ones (certify.go).
// A counterexample to the view is most likely one to the original too, once it is well sorted (refute.go).
package tidy

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// Guards says what becomes of the guards.
type Guards bool

// The choices.
const (
	Keep Guards = false
	Drop Guards = true
)

// A View is some queries, which are clauses with the head false, over tidied predicates.
type View struct {
	// Queries is set by [View.Define]. They are true only if the original ones are.
	Queries []transform.Clause

	meter     *budget.Meter
	recorder  *proof.Recorder
	signature sorts.Signature
	queries   []*tree   // of the original ones
	cases     []*leaf   // for each of Queries
	preds     []*copied // breadth first
	of        map[term.Functor]*copied

	simulated bool
	denials   map[string]*transform.Rule // the kernel's lemmas with the head false
	read      int                        // how many of its lemmas have been looked at
}

// A copied is a predicate of the view.
type copied struct {
	*tree   // of its most general atom
	name    term.Atom
	changed bool
	closed  []transform.Clause // if not nil, they take the place of the leaves
	implied *transform.Rule    // the claim Copy :- Original
}

// Queries returns those of a problem that a reader has made of Horn clauses, and nil for any other.
func Queries(setting strategy.Setting, p *statement.Problem) (queries []transform.Clause) {
	for _, o := range p.Obligations {
		if o.Head != transform.False || p.System != nil || len(setting.Text) > 0 {
			return nil
		}
		queries = append(queries, o.Clause)
	}
	return queries
}

// Suits reports whether the clauses beneath some queries have constructors with fields, and no arrays.
func Suits(p *program.Program, queries []transform.Clause) (found bool) {
	hasFields := func(atom term.Term) bool {
		return !transform.Given(atom) && slices.ContainsFunc(term.Args(atom), func(arg term.Term) bool { return terms.Functor(arg).Arity > 0 })
	}
	for _, pred := range p.Beneath(queries...) {
		if pred.OfArrays() {
			return false
		}
		found = found || slices.ContainsFunc(pred.Clauses, func(c *program.Clause) bool {
			return hasFields(c.Head) || slices.ContainsFunc(c.Body, hasFields)
		})
	}
	return found
}

// New works out the view of some queries.
func New(m *budget.Meter, r *proof.Recorder, queries []transform.Clause, guards Guards) (*View, error) {
	p := program.New(program.FromKernel(r.Kernel()))
	preds := p.Beneath(queries...)
	v := &View{meter: m, recorder: r, denials: map[string]*transform.Rule{}, signature: sorts.Of(preds, queries), of: map[term.Functor]*copied{}}
	u := &unfolder{program: p, meter: m, guards: v.signature.Guards(preds), dropping: guards == Drop, recursions: map[*program.Predicate]bool{}, sites: map[term.Functor]int{}}
	for _, q := range queries {
		u.count(q.Body)
	}
	for _, pred := range preds {
		for _, c := range pred.Clauses {
			u.count(c.Body)
		}
	}
	for _, q := range queries {
		t := u.unfold(q, false)
		v.queries, v.cases = append(v.queries, t), append(v.cases, t.leaves...)
		v.reach(t)
	}
	for i := 0; i < len(v.preds); i++ {
		atom := v.preds[i].root.Head
		v.preds[i].tree = u.unfold(transform.Clause{Head: atom, Body: []term.Term{atom}}, true)
		v.preds[i].closed = u.closedForm(v.preds[i].tree)
		v.preds[i].changed = v.preds[i].closed != nil
		v.reach(v.preds[i].tree)
	}
	for again := true; again; {
		again = false
		for _, c := range v.preds {
			if !c.changed && v.differs(c.tree) {
				c.changed, again = true, true
			}
		}
	}
	return v, m.Err()
}

// reach adds the predicates that the leaves of t call.
func (v *View) reach(t *tree) {
	for _, l := range t.leaves {
		for _, literal := range l.Body {
			if f := terms.Functor(literal); !transform.Given(literal) && v.of[f] == nil {
				v.of[f] = &copied{tree: &tree{root: transform.Clause{Head: terms.MostGeneral(f)}}, name: f.Name}
				v.preds = append(v.preds, v.of[f])
			}
		}
	}
}

// copyOf returns the predicate that takes the place of a literal's, or nil if that stays.
func (v *View) copyOf(literal term.Term) *copied {
	if c := v.of[terms.Functor(literal)]; c != nil && c.changed {
		return c
	}
	return nil
}

func (v *View) differs(t *tree) bool {
	return t.edited || slices.ContainsFunc(t.leaves, func(l *leaf) bool {
		return slices.ContainsFunc(l.Body, func(literal term.Term) bool { return v.copyOf(literal) != nil })
	})
}

// Define gives the kernel the predicates of the view.
func (v *View) Define() error {
	for _, c := range v.preds {
		if c.changed {
			c.name = v.recorder.Fresh(string(c.name), terms.Functor(c.root.Head).Arity).Name
		}
	}
	var clauses []transform.Clause
	for _, c := range v.preds {
		if c.closed != nil {
			for _, clause := range c.closed {
				clauses = append(clauses, v.renameAll(clause))
			}
		} else if c.changed {
			clauses = append(clauses, v.clauses(c.tree)...)
		}
	}
	for _, q := range v.queries {
		v.Queries = append(v.Queries, v.clauses(q)...)
	}
	if len(clauses) == 0 {
		return nil
	}
	return v.recorder.Define(clauses...)
}

func (v *View) clauses(t *tree) (all []transform.Clause) {
	for _, l := range t.leaves {
		all = append(all, v.renameAll(l.Clause))
	}
	return all
}

func (v *View) renameAll(c transform.Clause) transform.Clause {
	renamed := transform.Clause{Head: v.rename(c.Head)}
	for _, literal := range c.Body {
		renamed.Body = append(renamed.Body, v.rename(literal))
	}
	return renamed
}

func (v *View) rename(literal term.Term) term.Term {
	if c := v.copyOf(literal); c != nil {
		return term.New(c.name, term.Args(literal)...)
	}
	return literal
}

// Original returns a formula with the first names of the predicates.
func (v *View) Original(formula term.Term) term.Term {
	f, ok := term.FunctorOf(formula)
	if !ok {
		return formula
	}
	args := term.Args(formula)
	for _, c := range v.preds {
		if source := terms.Functor(c.root.Head); c.name == f.Name && source.Arity == f.Arity {
			return term.New(source.Name, args...)
		}
	}
	for i, arg := range args {
		args[i] = v.Original(arg)
	}
	return term.New(f.Name, args...)
}
