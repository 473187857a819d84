package induction

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A disjunction is a right side: a list of conjunctions of atoms.
type disjunction = [][]term.Term

// A conjecture is left => right in a normal form, so that the same one met twice
// is tested and proved once. Its first variables are universal; the others are
// existential, each within its own disjunct.
type conjecture struct {
	left       []term.Term
	right      disjunction
	universals int
	key        string
}

// A draft is a conjecture in the making, over the variables of a goal.
type draft struct {
	left  []fact
	right disjunction
	// The variables in [locals, fresh) are existential. Those from fresh up are
	// universal again, and stand for terms of the goal.
	locals, fresh int
	stand         []term.Term
}

// An instance is a conjecture together with the way in which it fits a goal.
type instance struct {
	conjecture *conjecture
	values     term.Subst // of the universal variables
	lemma      bool       // it starts from what a hypothesis gave
	guessed    bool       // it is a guess, no smaller than what it is for, and so not to be proved from another
	counted    []bool     // whether the goal counts each left atom
}

func newDraft(g *goal, right disjunction) draft {
	return draft{left: g.live(), right: right, locals: g.span, fresh: max(g.span, terms.Span(slices.Concat(right...)))}
}

func (d draft) isLocal(v term.Var) bool { return d.locals <= int(v) && int(v) < d.fresh }

// value returns the goal's term for a universal variable.
func (d draft) value(v term.Var) term.Term {
	if int(v) < d.fresh {
		return v
	}
	return term.Map(d.stand[int(v)-d.fresh], d.value)
}

// skeleton is a sort key that ignores the names of variables.
func skeleton(atoms ...term.Term) string {
	return terms.Key(mapTerms(atoms, func(atom term.Term) term.Term { return term.Map(atom, whatever) })...)
}

// instance puts d in normal form.
func (d draft) instance() instance {
	left, right := slices.Clone(d.left), slices.Clone(d.right)
	slices.SortStableFunc(left, func(a, b fact) int { return cmp.Compare(skeleton(a.atom), skeleton(b.atom)) })
	slices.SortStableFunc(right, func(a, b []term.Term) int { return cmp.Compare(skeleton(a...), skeleton(b...)) })

	in := instance{conjecture: new(conjecture)}
	k, names := in.conjecture, map[term.Var]term.Term{}
	universal := func(v term.Var) term.Term {
		if names[v] == nil && !d.isLocal(v) {
			names[v] = term.Var(len(in.values))
			in.values = append(in.values, d.value(v))
		}
		return names[v]
	}
	for _, f := range left {
		k.left = append(k.left, term.Map(f.atom, universal))
		in.lemma = in.lemma || f.derived
		in.counted = append(in.counted, f.counted)
	}
	for _, atom := range slices.Concat(right...) {
		for v := range term.Vars(atom) {
			universal(v)
		}
	}
	k.universals = len(in.values)
	k.key = fmt.Sprint(k.universals, terms.Key(term.List(k.left...)))
	for _, atoms := range right {
		var locals []term.Var
		atoms = mapTerms(atoms, func(atom term.Term) term.Term {
			return term.Map(atom, func(v term.Var) term.Term {
				if !d.isLocal(v) {
					return names[v]
				}
				if !slices.Contains(locals, v) {
					locals = append(locals, v)
				}
				return term.Var(k.universals + slices.Index(locals, v))
			})
		})
		k.right = append(k.right, atoms)
		k.key += terms.Key(term.List(atoms...))
	}
	return in
}

// premise returns the position in the conjecture's left side of the atom that
// body atom i of c matches: itself, or the atom whose shape it is.
func (in instance) premise(c *claim, i int) int {
	if left := in.conjecture.left; i >= len(left) {
		return slices.IndexFunc(left, func(atom term.Term) bool {
			return terms.Functor(atom) == terms.Functor(c.Body[i]) &&
				term.Equal(shapeOf(atom, c.clause.Calls[i].Pred, in.conjecture.universals), c.Body[i])
		})
	}
	return i
}

// counts reports whether the goal counts the driver of c, a claim of the conjecture.
func (in instance) counts(c *claim) bool {
	return c.driver >= 0 && in.counted[in.premise(c, c.driver)]
}

// fold applies c, a claim of the conjecture, to the goal.
func (in instance) fold(c *claim) eval.Fold {
	f := eval.Fold{Clause: c.clause, Head: in.values.Apply(c.Head)}
	for i := range c.Body {
		f.Premises = append(f.Premises, in.values.Apply(c.Body[in.premise(c, i)]))
	}
	return f
}

// statable reports whether k is free of the predicates that a file cannot name:
// those that the search invents, and the helpers of package statement.
func (k *conjecture) statable() bool {
	return !slices.ContainsFunc(k.literals(), func(atom term.Term) bool {
		name := string(terms.Callee(atom).Name)
		return strings.HasPrefix(name, "$") || strings.HasPrefix(name, string(rigid))
	})
}

// theorem returns k as a user would state it.
func (k *conjecture) theorem() term.Term {
	join := func(name term.Atom, parts []term.Term, none term.Atom) term.Term {
		if len(parts) == 0 {
			return none
		}
		return term.Chain(name, parts[:len(parts)-1], parts[len(parts)-1])
	}
	left := slices.Clone(k.left)
	for v := terms.Span(k.left); v < k.universals; v++ { // only on the right, it would be existential
		left = append(left, term.New("=", term.Var(v), term.Var(v)))
	}
	var right []term.Term
	for _, atoms := range k.right {
		right = append(right, join(",", atoms, "true"))
	}
	return term.New("=>", join(",", left, "true"), join(";", right, transform.False))
}

func (d draft) size() int {
	n := sizeOf(slices.Concat(d.right...))
	for _, f := range d.left {
		n += term.Size(f.atom)
	}
	return n
}

func (k *conjecture) size() int { return sizeOf(k.left) + sizeOf(slices.Concat(k.right...)) }

// literals returns those of both sides of k.
func (k *conjecture) literals() []term.Term { return slices.Concat(k.left, slices.Concat(k.right...)) }
