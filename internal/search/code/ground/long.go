package ground

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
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

// firstRead returns the position of the first read in a quantifier's clause, or -1.
func (c *Certifier) firstRead(d *lower.Definition) int {
	return slices.IndexFunc(d.Clauses[0].Body, func(literal term.Term) bool {
		op := c.lowered.Of(literal)
		return op != nil && op.Kind == lower.Select
	})
}

// elementwise returns the argument of a quantifier that is an array of which it says something of every
// cell, whatever its index. It returns -1 for other quantifiers.
func (c *Certifier) elementwise(d *lower.Definition) int {
	clause, at := d.Clauses[0], c.firstRead(d)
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

// A denied is a quantifier with an array in which it has no counterexample.
type denied struct {
	*lower.Definition
	array *term.Compound
}

// everyCell derives that an atom of a quantifier is false, from the same for the newest cell of its array and for the
// rest. It returns nil if that is not the way.
func (v *deriver) everyCell(d *lower.Definition, atom term.Term) (*fact, error) {
	args := term.Args(atom)
	if !slices.ContainsFunc(args, v.isLong) {
		return nil, nil
	}
	at := v.elementwise(d)
	if at < 0 || !v.isLong(args[at]) || v.everyLemma(d, at) == nil {
		return nil, nil
	}
	array := args[at].(*term.Compound)
	if known := v.denied[denied{d, array}]; known != nil && term.Equal(known.literal, transform.Negate(atom)) {
		return known, nil
	}
	lemma := v.everyLemma(d, at)
	held, err := v.hold(array)
	f, values := &fact{transform.Negate(atom), lemma, []*fact{held}}, make(term.Subst, term.Span(lemma.Head()))
	if err != nil || !values.Match(lemma.Head(), f.literal) {
		return nil, err
	}
	for _, literal := range lemma.Body()[1:] {
		premise, err := v.decide(values.Apply(literal))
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
	rule := c.recorder.Kernel().Clause(d.Functor, 0)
	if lemma, tried := c.held[rule]; tried {
		return lemma
	}
	scope, sort := c.lowered.NewScope(), d.Params[at].Sort
	guarded := func(s *logic.Sort) term.Term { return scope.Value(c.lowered.Builder.Var("value", s.Bare())) }
	var args []term.Term
	for _, e := range d.Params {
		args = append(args, guarded(e.Sort))
	}
	rest, value := args[at], guarded(sort.Elem)
	array := term.New(lower.Cell, rest, guarded(sort.Index), value)
	none := func(array term.Term) term.Term {
		args[at] = array
		return transform.Negate(d.Atom(args...))
	}
	claim := transform.Clause{Head: none(array), Body: append([]term.Term{holder(array), none(term.New(lower.Const, value)), none(rest)}, scope.Body...)}
	c.held[rule] = c.bySolver(claim, func(g *smt.Goal) error {
		// Both premises are needed at the index of the counterexample.
		read, facts := c.firstRead(d), g.Kernel()
		patterns := append(term.Args(rule.Head()), term.Args(rule.Body()[read])[1])
		index := term.Args(facts.Fact(len(claim.Body) + 1 + read))[1]
		for _, premise := range []int{1, 2} {
			var values []*logic.Expr
			for i, t := range append(term.Args(transform.Negate(facts.Fact(premise))), index) {
				sort := d.Params[at].Sort.Index
				if i < len(d.Params) {
					sort = d.Params[i].Sort
				}
				values = append(values, c.lowered.Builder.Var("value", sort.Bare()))
				g.Bind(values[i], t)
			}
			if err := g.Instantiate(rule, patterns, values); err != nil {
				return err
			}
		}
		return nil
	})
	return c.held[rule]
}
