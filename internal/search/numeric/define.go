package numeric

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A definer writes invariants as predicates of the kernel:
//
//	invariant(lock(N, P)) :- integer(N), one_of(P), \+ excluded(lock(N, P)).
//	one_of(idle).
//	one_of(waiting(T)) :- integer(T).
//	excluded(lock(N, waiting(T))) :- N =< T.
type definer struct {
	recorder *proof.Recorder
	sets     map[string]term.Atom // the predicates one_of, by their clauses
	err      error
}

// define gives a fresh name to some clauses, whose heads have any name.
func (d *definer) define(hint string, clauses []transform.Clause) term.Atom {
	name := d.recorder.Fresh(hint, terms.Functor(clauses[0].Head).Arity).Name
	for i, c := range clauses {
		atoms, _ := term.Renumber(slices.Concat([]term.Term{term.New(name, term.Args(c.Head)...)}, c.Body)...)
		clauses[i] = transform.Clause{Head: atoms[0], Body: atoms[1:]}
	}
	if d.err == nil {
		d.err = d.recorder.Define(clauses...)
	}
	return name
}

// claim returns the clause that the atoms of p have its shape, and obey some lemmas.
func (d *definer) claim(p *step.Predicate, lemmas []*step.Lemma) transform.Clause {
	atom := terms.MostGeneral(p.Source.Functor)
	if p.Root == nil {
		return transform.Clause{Head: transform.False, Body: []term.Term{atom}}
	}
	var b body
	head := d.typed(&b, p.Shape)
	if len(lemmas) > 0 {
		var cubes []transform.Clause
		for _, l := range lemmas {
			cubes = append(cubes, d.excluded(l))
		}
		b.literals = append(b.literals, transform.Negate(term.New(d.define("excluded", cubes), term.Args(head)...)))
	}
	name := d.define("invariant", []transform.Clause{{Head: head, Body: b.literals}})
	return transform.Clause{Head: term.New(name, term.Args(atom)...), Body: []term.Term{atom}}
}

// A body is that of a clause in the making.
type body struct {
	literals []term.Term
	next     term.Var
}

func (b *body) fresh() term.Var {
	b.next++
	return b.next - 1
}

// typed returns the skeleton of s, and adds the literals that give its variables their shapes.
func (d *definer) typed(b *body, s *shape.Shape) term.Term {
	if s.Options() == 1 && len(s.Cases) == 1 {
		return s.Cases[0].Term(func(i int) term.Term { return d.typed(b, s.Cases[0].Args[i]) })
	}
	v := b.fresh()
	if !s.Other {
		b.literals = append(b.literals, d.among(v, s, 1<<s.Options()-1, d.typed))
	}
	return v
}

// among returns the literal that v takes one of some options of s, whose arguments arg writes.
func (d *definer) among(v term.Var, s *shape.Shape, options uint64, arg func(*body, *shape.Shape) term.Term) term.Term {
	if options == 1<<len(s.Cases) {
		return s.Number.Guard(v)
	}
	var clauses []transform.Clause
	var all []term.Term
	for i := range s.Options() {
		var b body
		var t term.Term
		switch {
		case options>>i&1 == 0:
			continue
		case i < len(s.Cases):
			t = s.Cases[i].Term(func(j int) term.Term { return arg(&b, s.Cases[i].Args[j]) })
		default:
			t = b.fresh()
			b.literals = []term.Term{s.Number.Guard(t)}
		}
		clauses, all = append(clauses, transform.Clause{Head: term.New("one_of", t), Body: b.literals}), append(all, term.List(t, term.List(b.literals...)))
	}
	key := terms.Key(all...)
	if d.sets[key] == "" && options != 0 {
		d.sets[key] = d.define("one_of", clauses)
	}
	if options == 0 {
		return transform.False
	}
	return term.New(d.sets[key], v)
}

// excluded returns the cube of a lemma as a clause.
func (d *definer) excluded(l *step.Lemma) transform.Clause {
	p := newPattern(l)
	c := transform.Clause{Head: p.atom, Body: p.features}
	for _, choice := range p.choices {
		c.Body = append(c.Body, d.restriction(choice))
	}
	for _, k := range l.Cube {
		var definition []term.Term
		var test term.Term
		switch {
		case k.IsChoice():
			continue
		case k.Relation == linear.Divisible:
			definition, test = step.Quotient(k.Constraint, p.name, p.fresh())
		default:
			test = k.Literal(p.name)
		}
		if k.Negated {
			test = transform.Negate(test)
		}
		c.Body = append(append(c.Body, definition...), test)
	}
	return c
}

// restriction returns the literal for a choice, which names the options that it leaves out if they are fewer.
func (d *definer) restriction(c choice) term.Term {
	anything := func(b *body, _ *shape.Shape) term.Term { return b.fresh() }
	n := c.node.Options()
	others := (1<<n - 1) &^ c.among
	negative := bits.OnesCount64(others) < bits.OnesCount64(c.among)
	if c.node.Other {
		negative = c.among>>(n-1) != 0
	}
	if !negative {
		return d.among(c.Var, c.node.Shape, c.among, anything)
	}
	if i := bits.TrailingZeros64(others); others == 1<<i && i < len(c.node.Cases) && len(c.node.Cases[i].Args) == 0 {
		return transform.Negate(term.New("=", c.Var, c.node.Cases[i].Symbol))
	}
	return transform.Negate(d.among(c.Var, c.node.Shape, others, anything))
}
