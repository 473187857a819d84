package ground

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// Lemmas keep the proof about a long array linear. A trace spells out the head of a fold unless the
// premises determine it, so these lemmas take the array from a premise A = A, its holder. And what
// is true of all the cells of an array is shown only for those that are new.

// longArray is the number of symbols from which that pays.
const longArray = 100

// isLong reports whether a term is a long array or a part of one, and lemmas can be proved now.
func (v *deriver) isLong(t term.Term) bool {
	array, ok := term.As(t, lower.Cell, 3)
	return ok && !v.inBlock && (term.Size(t) >= longArray || v.holders[array] != nil)
}

func holder(array term.Term) term.Term { return term.New("=", array, array) }

// hold returns the holder of an array, and lets that of the array beneath its newest cell follow from it.
func (v *deriver) hold(array *term.Compound) (*fact, error) {
	if v.holders[array] == nil {
		v.holders[array] = &fact{literal: holder(array)}
	}
	rest, ok := term.As(array.Arg(0), lower.Cell, 3)
	if !ok || v.holders[rest] != nil {
		return v.holders[array], nil
	}
	peel, err := v.withHolder(v.recorder.Kernel().Clause(terms.Equals, 0), term.New(lower.Cell, term.Var(0), term.Var(1), term.Var(2)))
	v.holders[rest] = &fact{holder(rest), peel, []*fact{v.holders[array]}}
	return v.holders[array], err
}

// withHolder returns a clause as a lemma whose last premise is a holder.
func (c *Certifier) withHolder(rule *transform.Rule, array term.Term) (_ *transform.Rule, err error) {
	if c.held[rule] == nil {
		claim := transform.Clause{Head: rule.Head(), Body: append(rule.Body(), holder(array))}
		c.held[rule], err = c.block(claim, func(g *proof.Goal) error {
			on := make([]int, g.Len()-1)
			for i := range on {
				on[i] = i
			}
			_, err := g.Fold(rule, on, g.Head())
			return cmp.Or(err, g.Close())
		})
	}
	return c.held[rule], err
}

// elementwise returns the argument of a quantifier that is an array of which it says something of every
// cell, whatever its index. It returns -1 for other quantifiers.
func (c *Certifier) elementwise(d *lower.Definition) int {
	clause := d.Clauses[0]
	at := slices.IndexFunc(clause.Body, func(literal term.Term) bool {
		op := c.lowered.Of(literal)
		return op != nil && op.Kind == lower.Select
	})
	if at < 0 {
		return -1
	}
	read := term.Args(clause.Body[at])
	others := slices.DeleteFunc(without(clause.Body, at), func(literal term.Term) bool { return terms.Functor(literal).Name == transform.Integer })
	private := append(terms.Variables(read[1]), read[0])
	if slices.ContainsFunc(terms.Variables(others...), func(x term.Term) bool { return slices.Contains(private, x) }) {
		return -1
	}
	return slices.Index(term.Args(clause.Head), read[0])
}

// A denied is a quantifier and its array.
type denied struct {
	*lower.Definition
	array *term.Compound
}

// everyCell derives that an atom of a quantifier is false, from the same for the newest cell of its array and for the
// rest. It returns nil if that is not the way.
func (v *deriver) everyCell(d *lower.Definition, atom term.Term) (*fact, error) {
	args := term.Args(atom)
	at := slices.IndexFunc(args, v.isLong)
	if at < 0 || v.everyLemma(d, at) == nil {
		return nil, nil
	}
	array := args[at].(*term.Compound)
	if known := v.denied[denied{d, array}]; known != nil && term.Equal(known.literal, transform.Negate(atom)) {
		return known, nil
	}
	held, err := v.hold(array)
	f := &fact{transform.Negate(atom), v.everyLemma(d, at), []*fact{held}}
	for _, part := range []term.Term{term.New(lower.Const, array.Arg(2)), array.Arg(0)} {
		var premise *fact
		if args[at] = part; err == nil {
			premise, err = v.decide(transform.Negate(d.Atom(args...)))
		}
		if premise == nil {
			return nil, err
		}
		f.premises = append(f.premises, premise)
	}
	v.denied[denied{d, array}] = f
	return f, nil
}

// everyLemma returns the lemma that everyCell folds with, for the array at an argument, or nil.
func (c *Certifier) everyLemma(d *lower.Definition, at int) *transform.Rule {
	if c.elementwise(d) != at {
		return nil
	}
	rule := c.recorder.Kernel().Clause(d.Functor, 0)
	if lemma, tried := c.held[rule]; tried {
		return lemma
	}
	args, n := term.Args(d.Clauses[0].Head), term.Var(c.clause(d, 0).span)
	none := func(array term.Term) term.Term {
		args[at] = array
		return transform.Negate(d.Atom(args...))
	}
	array := term.New(lower.Cell, n, n+1, n+2)
	c.held[rule] = c.bySolver(transform.Clause{Head: none(array), Body: []term.Term{holder(array), none(term.New(lower.Const, n+2)), none(n)}})
	return c.held[rule]
}
