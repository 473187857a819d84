package statement

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// maxProduct bounds the bodies that multiplying out one conjunction may give.
const maxProduct = 16

// A translator makes definite clauses of a file's rules.
type translator struct {
	file        *File
	definitions map[term.Functor]*definition
	order       []term.Functor
	uses        map[string]int          // how often a helper's name was asked for
	slots       map[slot]bool           // the arguments that take closures
	copies      map[string]term.Functor // by the key of the call that each stands for
	reach       term.Functor            // shared by all invariants, so that one is a lemma for the next
	written     int64                   // see maxWritten
	nesting     int                     // of calls to bodies
	suggestions int                     // see maxSuggestions
	spend       func(steps int) error
	stopped     error // the first that spend returned
}

// A definition is a predicate's definite clauses, or why it has none.
type definition struct {
	clauses []transform.Clause
	origins []syntax.Pos // of the clauses, if they come from rules
	err     error
}

// A site is where a goal was written, and for which predicate or claim.
type site struct {
	pos   syntax.Pos
	owner string
}

func (t *translator) add(p term.Functor) *definition {
	d := &definition{}
	t.definitions[p], t.order = d, append(t.order, p)
	return d
}

// helper adds a predicate whose name no file can define, and no other helper has.
func (t *translator) helper(name string, arity int) (term.Functor, *definition) {
	p := term.Functor{Name: term.Atom("$" + name), Arity: arity}
	for t.definitions[p] != nil {
		t.uses[name]++
		p.Name = term.Atom(fmt.Sprintf("$%s%d", name, t.uses[name]+1))
	}
	return p, t.add(p)
}

// extend adds the clause head :- body for each body.
func (d *definition) extend(head term.Term, bodies ...[]term.Term) {
	for _, body := range bodies {
		atoms, _ := term.Renumber(append([]term.Term{head}, body...)...)
		d.clauses = append(d.clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
	}
}

// translate gives d the meaning of the rules, or the reason why it cannot.
func (t *translator) translate(d *definition, p term.Functor, rules []rule) {
	for _, r := range rules {
		if r.size() > maxClauseSize {
			d.err = tooLarge(r.pos, "clause of "+indicator(p))
			return
		}
		at := site{r.pos, indicator(p)}
		bodies, err := t.bodies(r.body, at)
		if err == nil {
			err = t.admit(r.head, bodies, at)
		}
		if err != nil {
			d.err = err
			return
		}
		d.extend(r.head, bodies...)
		d.origins = append(d.origins, slices.Repeat([]syntax.Pos{r.pos}, len(bodies))...)
	}
}

// bodies returns conjunctions of atoms whose disjunction is equivalent to goal.
func (t *translator) bodies(goal term.Term, at site) ([][]term.Term, error) {
	t.nesting++
	defer func() { t.nesting-- }()
	p, ok := term.FunctorOf(goal)
	switch {
	case t.work(1) != nil:
		return nil, t.stopped
	case t.nesting > maxNesting:
		return nil, errorAt(at.pos, "goals and closures nest deeper here than the limit of %d", maxNesting)
	case isVar(goal):
		return nil, unknownClosure(at)
	case !ok:
		return nil, errorAt(at.pos, "%s is not a goal", syntax.Format(goal))
	case p == term.Functor{Name: "true"}:
		return [][]term.Term{nil}, nil
	case p == term.Functor{Name: "fail"}, p == term.Functor{Name: "false"}:
		return [][]term.Term{{transform.False}}, nil
	case p == term.Functor{Name: "=", Arity: 2}:
		return [][]term.Term{{goal}}, nil
	case p == term.Functor{Name: ",", Arity: 2}:
		return t.conjunction(term.Flatten(",", goal), at)
	case p == term.Functor{Name: ";", Arity: 2}, p == term.Functor{Name: "|", Arity: 2}:
		var all [][]term.Term
		for _, branch := range term.Flatten(p.Name, goal) {
			some, err := t.bodies(branch, at)
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
		return all, nil
	case p.Name == "call" && p.Arity > 0:
		args := term.Args(goal)
		closure, ok := term.FunctorOf(args[0])
		if !ok {
			return t.bodies(args[0], at) // says why it cannot be called
		}
		if err := t.charge(int64(closure.Arity), at); err != nil {
			return nil, err
		}
		return t.bodies(term.New(closure.Name, append(term.Args(args[0]), args[1:]...)...), at)
	}
	atom, err := t.atom(goal, p, at)
	return [][]term.Term{{atom}}, err
}

// conjunction multiplies out while the product is small. Beyond that it gives a
// disjunction a predicate of its own, which keeps the result linear in the text.
func (t *translator) conjunction(goals []term.Term, at site) ([][]term.Term, error) {
	product := [][]term.Term{nil}
	for _, goal := range goals {
		factor, err := t.bodies(goal, at)
		if err != nil {
			return nil, err
		}
		if len(factor) > 1 && len(product)*len(factor) > maxProduct {
			named, err := t.name("or("+at.owner+")", variables(goal), factor, at)
			if err != nil {
				return nil, err
			}
			factor = [][]term.Term{{named}}
		}
		var next [][]term.Term
		for _, front := range product {
			if len(factor) > 1 {
				front = slices.Clip(front) // so that each append copies it
			}
			for _, back := range factor {
				next = append(next, append(front, back...))
			}
		}
		product = next
	}
	return product, nil
}

// name defines a helper that holds of args when one of the bodies does, and
// returns its head.
func (t *translator) name(name string, args []term.Term, bodies [][]term.Term, at site) (term.Term, error) {
	if err := t.admit(term.New(term.Atom(name), args...), bodies, at); err != nil {
		return nil, err
	}
	p, d := t.helper(name, len(args))
	head := term.New(p.Name, args...)
	d.extend(head, bodies...)
	return head, nil
}

// atom returns the first-order atom for a call to p, which is no control construct.
func (t *translator) atom(goal term.Term, p term.Functor, at site) (term.Term, error) {
	called := t.file.predicates[p]
	if called == nil {
		called = library().predicates[p]
	}
	if called == nil {
		if advice := remedy(p); advice != "" {
			return nil, errorAt(at.pos, "%s uses %s, which is not pure: %s", at.owner, indicator(p), advice)
		}
		return nil, errorAt(at.pos, "%s calls %s, which has no clause and is not in the pure library%s", at.owner, indicator(p), t.suggest(p))
	}
	if called.impure != nil {
		return nil, called.impure
	}
	return t.specialise(goal, p, called.rules, at)
}

// variables returns the distinct variables of t, in order of first occurrence.
func variables(t term.Term) []term.Term {
	_, old := term.Renumber(t)
	vars := make([]term.Term, len(old))
	for i, v := range old {
		vars[i] = v
	}
	return vars
}
