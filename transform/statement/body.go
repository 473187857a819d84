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

// A translator makes the kernel's clauses of a file's rules. Its methods return an
// error only for a limit. Any other fault becomes a call to a predicate that is refused.
type translator struct {
	file        *File
	definitions map[term.Functor]*definition
	order       []term.Functor
	uses        map[string]int             // how often a helper's name was asked for
	slots       map[slot]bool              // the arguments that take closures
	copies      map[string]term.Functor    // by the key of the call that each stands for
	borrowed    map[term.Functor]term.Atom // the names of the library predicates that have been added
	reach       term.Functor               // shared by all invariants, so that one is a lemma for the next
	numbers     func() numbers
	suspect     map[*site]term.Term // see [translator.exposure]
	definite    bool                // this is the first pass: see definite.go
	constrains  bool                // the file has a constraint
	negates     bool                // some predicate has been negated
	written     int64               // see maxWritten
	widest      int                 // the greatest arity of the file's predicates
	nesting     int                 // of calls to bodies
	suggestions int                 // see maxSuggestions
	spend       func(steps int) error
	stopped     error // the first that spend returned
}

// A definition is a predicate's clauses, and why the kernel cannot have them, if it cannot.
type definition struct {
	clauses []transform.Clause
	runs    []run        // the same clauses, with their notes
	origins []syntax.Pos // of the clauses, if they come from rules
	err     error
}

// A run is a clause as Prolog runs it.
type run struct {
	head term.Term
	body body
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
func (d *definition) extend(head term.Term, bodies ...body) {
	for _, b := range bodies {
		atoms, _ := term.Renumber(append([]term.Term{head}, b.literals()...)...)
		d.clauses = append(d.clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
		d.runs = append(d.runs, run{head, b})
	}
}

// translate gives d the meaning of the rules, or the reason why it cannot.
func (t *translator) translate(d *definition, p term.Functor, rules []rule) {
	for _, r := range rules {
		if r.size() > maxClauseSize {
			d.err = tooLarge(r.at.text.Pos, "clause of "+indicator(p))
			return
		}
		at := r.at.opening(r.head, r.body)
		at.owner = indicator(p)
		bodies, err := t.bodies(r.body, at)
		if err == nil {
			err = t.admit(r.head, bodies, at)
		}
		if err != nil {
			d.err = err
			return
		}
		d.extend(r.head, bodies...)
		d.origins = append(d.origins, slices.Repeat([]syntax.Pos{at.text.Pos}, len(bodies))...)
	}
}

// refuse stands for a goal that has no translation. It lets the rest be translated, so
// that one run finds every such goal.
func (t *translator) refuse(at site, format string, args ...any) []body {
	p, d := t.helper("refused", 1)
	t.work(len(at.text.Text))
	d.err = at.errorf("%s %s", at.owner, fmt.Sprintf(format, args...))
	return []body{{literal(p.Name, term.List(variables(at.goal)...))}}
}

// bodies returns conjunctions whose disjunction is equivalent to goal.
func (t *translator) bodies(goal term.Term, at site) ([]body, error) {
	t.nesting++
	defer func() { t.nesting-- }()
	p, ok := term.FunctorOf(goal)
	at = at.cite(goal)
	switch {
	case t.work(1) != nil:
		return nil, t.stopped
	case t.nesting > maxNesting:
		return nil, at.errorf("goals and closures nest deeper here than the limit of %d", maxNesting)
	case at.tests > maxTests:
		return nil, at.errorf("negations, conditions and else branches nest deeper here than the limit of %d: split the clause", maxTests)
	case !ok && t.definite:
		return nil, errIndefinite
	case isVar(goal):
		return t.refuse(at, unknownClosure), nil
	case !ok:
		return t.refuse(at, "has the goal %s, which cannot be called", syntax.Format(goal)), nil
	case p.Name == "call" && p.Arity > 0:
		return t.call(term.Args(goal), at)
	case p == term.Functor{Name: ":", Arity: 2}:
		return t.qualified(goal, at)
	}
	switch own := t.own(p, at); {
	case own != nil:
		return t.ownCall(own, goal, at)
	case t.definite:
		return t.definiteCall(goal, p, at)
	}
	return t.builtIn(goal, p, at)
}

// own returns the file's own predicate p, if there is one and it is in force.
func (t *translator) own(p term.Functor, at site) *predicate {
	if at.library {
		return nil
	}
	return t.file.find(at.module, p, at.inClaim)
}

// call translates call/N.
func (t *translator) call(args []term.Term, at site) ([]body, error) {
	at.built = true
	closure, ok := term.FunctorOf(args[0])
	if !ok {
		return t.bodies(args[0], at) // says why it cannot be called
	}
	if q, ok := term.As(args[0], ":", 2); ok {
		return t.qualified(term.New(":", q.Arg(0), term.New("call", append([]term.Term{q.Arg(1)}, args[1:]...)...)), at)
	}
	if err := t.charge(int64(closure.Arity), at); err != nil {
		return nil, err
	}
	return t.bodies(term.New(closure.Name, append(term.Args(args[0]), args[1:]...)...), at)
}

// conjunction multiplies out while the product is small. Beyond that it gives a
// disjunction a predicate of its own, which keeps the result linear in the text.
func (t *translator) conjunction(goals []term.Term, at site) ([]body, error) {
	product := []body{nil}
	for _, goal := range goals {
		factor, err := t.bodies(goal, at)
		if err == nil {
			product, err = t.multiply(product, factor, goal, at)
		}
		if err != nil {
			return nil, err
		}
		if len(factor) == 1 {
			at = at.past(factor[0])
		}
	}
	return product, nil
}

// multiply follows each body of product by each of factor, the translation of goal.
func (t *translator) multiply(product, factor []body, goal term.Term, at site) (next []body, err error) {
	if len(factor) > 1 && len(product)*len(factor) > maxProduct {
		named, err := t.name("or("+at.owner+")", t.shared(goal, at), factor, at)
		if err != nil {
			return nil, err
		}
		factor = []body{{{role: calls, term: named}}}
	}
	for _, front := range product {
		if len(factor) > 1 {
			front = slices.Clip(front) // so that each append copies it
		}
		for _, back := range factor {
			next = append(next, append(front, back...))
		}
	}
	return next, nil
}

// after puts some steps before each of the bodies.
func after(bodies []body, first ...step) (longer []body) {
	for _, b := range bodies {
		longer = append(longer, slices.Concat(first, b))
	}
	return longer
}

// name defines a helper that holds of args when one of the bodies does, and
// returns its head.
func (t *translator) name(name string, args []term.Term, bodies []body, at site) (term.Term, error) {
	if err := t.admit(term.New(term.Atom(name), args...), bodies, at); err != nil {
		return nil, err
	}
	p, d := t.helper(name, len(args))
	head := term.New(p.Name, args...)
	d.extend(head, bodies...)
	return head, nil
}
