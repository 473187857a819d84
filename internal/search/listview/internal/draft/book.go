// Package draft writes proofs without the kernel, and hands over only those that are wanted.
//
// A [Goal] takes the kernel's steps, numbers its facts and variables just as the kernel
// will, and keeps the steps as a script. A [Book] holds the definitions and lemmas that
// the scripts use. Since nothing is open in the kernel meanwhile, a lemma can be proved
// in the middle of another proof, and a failed attempt leaves nothing in the trace.
// [Book.Commit] replays a lemma's script, after those of the lemmas that it uses.
//
// lemma.go states lemmas and proves them by induction, and conclude.go derives a goal's head.
package draft

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Book has the predicates and lemmas that drafts add to a program.
type Book struct {
	// Program has the source's predicates and the book's own.
	Program *program.Program

	name    func(hint string, arity int) term.Functor
	meter   *budget.Meter
	own     map[term.Functor]*definition
	named   map[string]term.Functor // by their clauses
	lemmas  map[string]*Rule        // by their statements; nil if the proof failed
	clauses map[*program.Clause]*Rule
	deep    map[*program.Predicate]bool
}

// A definition is some predicates that the kernel must get together.
type definition struct {
	clauses   []transform.Clause
	committed bool
	adopted   bool // they are to be read as the source's are
}

// NewBook returns an empty book. name must give a new predicate at each call.
func NewBook(source program.Source, name func(hint string, arity int) term.Functor) *Book {
	b := &Book{
		name: name, meter: budget.NewMeter(context.Background()), own: map[term.Functor]*definition{}, named: map[string]term.Functor{},
		lemmas: map[string]*Rule{}, clauses: map[*program.Clause]*Rule{}, deep: map[*program.Predicate]bool{},
	}
	b.Program = program.New(func(p term.Functor) []transform.Clause {
		d := b.own[p]
		if d == nil {
			return source(p)
		}
		return slices.DeleteFunc(slices.Clone(d.clauses), func(c transform.Clause) bool { return terms.Functor(c.Head) != p })
	})
	return b
}

// An interruption ends the work of [Book.Within]. It is a panic, so that nothing half done is remembered.
type interruption struct{ err error }

// Within does some work on the book, which spends from m and stops when that ends.
// Any other work on it has no limit.
func (b *Book) Within(m *budget.Meter, work func()) (err error) {
	outer := b.meter
	b.meter = m
	defer func() {
		b.meter = outer
		switch r := recover().(type) {
		case nil:
		case interruption:
			err = r.err
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

// Check ends the work of [Book.Within] if there is an error.
func (b *Book) Check(err error) {
	if err != nil {
		panic(interruption{err})
	}
}

// Spend counts steps of the work.
func (b *Book) Spend(steps int) { b.Check(b.meter.Spend(steps)) }

// Fresh returns a predicate that is yet to be defined.
// Its atoms are deep until then.
func (b *Book) Fresh(hint string, arity int) term.Functor {
	p := b.name(hint, arity)
	b.own[p] = new(definition)
	return p
}

// Define adds all the clauses of some fresh predicates.
func (b *Book) Define(clauses ...transform.Clause) {
	d := new(definition)
	for _, c := range clauses {
		d.clauses, b.own[terms.Functor(c.Head)] = append(d.clauses, terms.Renumbered(c)), d
	}
}

// Adopt is [Book.Define] for predicates that the book is not said to own.
func (b *Book) Adopt(clauses ...transform.Clause) {
	b.Define(clauses...)
	b.own[terms.Functor(clauses[0].Head)].adopted = true
}

// Name returns an atom, of the given arguments, that is true if one of the bodies is.
// Their equations are solved. The same bodies always get the same predicate.
func (b *Book) Name(hint string, args []term.Term, bodies ...[]term.Term) term.Term {
	var clauses []transform.Clause
	key := fmt.Sprint(len(args))
	for _, body := range bodies {
		if c, ok := Solved(transform.Clause{Head: term.New("", args...), Body: body}); ok {
			c = terms.Renumbered(c)
			clauses, key = append(clauses, c), key+terms.Key(term.List(terms.Atoms(c)...))
		}
	}
	if len(clauses) == 0 {
		return transform.False
	}
	p, known := b.named[key]
	if !known {
		p = b.Fresh(hint, len(args))
		for i, c := range clauses {
			clauses[i].Head = term.New(p.Name, term.Args(c.Head)...)
		}
		b.named[key] = p
		b.Define(clauses...)
	}
	return term.New(p.Name, args...)
}

// Owns reports whether the book defines the predicate of a literal.
func (b *Book) Owns(literal term.Term) bool {
	d := b.own[terms.Callee(literal)]
	return d != nil && !d.adopted
}

// Solved returns c without its equations, or false if they have no solution.
func Solved(c transform.Clause) (transform.Clause, bool) {
	var u term.Unifier
	var rest []term.Term
	for _, literal := range c.Body {
		if eq, ok := term.As(literal, "=", 2); !ok {
			rest = append(rest, literal)
		} else if !u.Unify(eq.Arg(0), eq.Arg(1)) {
			return c, false
		}
	}
	for i := range rest {
		rest[i] = u.Apply(rest[i])
	}
	return transform.Clause{Head: u.Apply(c.Head), Body: rest}, true
}

// Deep reports whether a literal leads to a recursion that unfolding does not use up.
// The solver knows the meaning of all the others, which are called flat.
func (b *Book) Deep(literal term.Term) bool {
	atom, _ := transform.AtomOf(literal)
	if transform.Given(atom) {
		return false
	}
	d := b.own[terms.Functor(atom)]
	if d != nil && d.clauses == nil {
		return true
	}
	p := b.Program.Of(atom)
	if p.Recursive() && (d != nil || !p.Exhausts(atom)) {
		return true
	}
	deep, known := b.deep[p]
	if !known {
		deep = slices.ContainsFunc(p.Clauses, func(c *program.Clause) bool {
			return slices.ContainsFunc(c.Calls, func(a program.Atom) bool { return a.Pred != p && b.Deep(a.Term) })
		})
		b.deep[p] = deep
	}
	return deep
}

// Unfoldable reports whether a literal is an atom that unfolding uses up.
func (b *Book) Unfoldable(literal term.Term) bool {
	if transform.Given(literal) {
		return false
	}
	p := b.Program.Of(literal)
	return !p.Recursive() || !b.Owns(literal) && p.Exhausts(literal)
}

// Valid reports whether some flat literals imply another.
func (b *Book) Valid(head term.Term, body ...term.Term) bool {
	valid, err := solver.Valid(b.meter, transform.Clause{Head: head, Body: body}, solver.Options{Program: b.Program})
	b.Check(err)
	return valid
}

// Solver returns a new solver for flat literals.
func (b *Book) Solver() *solver.Solver {
	return solver.New(b.meter, solver.Options{Program: b.Program})
}

// Vars makes new variables, from its own value on.
type Vars int

// Beyond returns the variables that follow those of some terms.
func Beyond(ts ...term.Term) *Vars { return new(Vars(terms.Span(ts))) }

// New returns the next variable.
func (v *Vars) New() term.Term {
	*v++
	return term.Var(*v - 1)
}

// Many returns the next n variables.
func (v *Vars) Many(n int) []term.Term {
	vars := make([]term.Term, n)
	for i := range vars {
		vars[i] = v.New()
	}
	return vars
}

// Mentions reports whether v is a variable of one of ts.
func Mentions(v term.Term, ts ...term.Term) bool {
	x, ok := v.(term.Var)
	return ok && slices.ContainsFunc(ts, func(t term.Term) bool {
		if term.Span(t) <= int(x) {
			return false
		}
		for y := range term.Vars(t) {
			if y == x {
				return true
			}
		}
		return false
	})
}
