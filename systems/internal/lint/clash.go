package lint

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

func connective(f term.Functor, inPath bool) bool { return formula.Operator(f, inPath) != formula.Atom }

// subformulas iterates over the parts of a formula, outermost first, each with its operator.
// The range of a quantifier counts as a state predicate.
func (t *Text) subformulas(f term.Term) iter.Seq2[term.Term, formula.Op] {
	return func(yield func(term.Term, formula.Op) bool) {
		var walk func(f term.Term, inPath bool) bool
		walk = func(f term.Term, inPath bool) bool {
			name, callable := term.FunctorOf(f)
			op, args := formula.Operator(name, inPath), term.Args(f)
			switch {
			case !callable:
				return true
			case op == formula.Atom:
				args = nil
			case op == formula.Mu, op == formula.Nu, op == formula.Box, op == formula.Dia:
				args = args[1:]
			}
			return yield(f, op) && !slices.ContainsFunc(args, func(arg term.Term) bool { return !walk(arg, op.InPath(inPath)) })
		}
		f := f
		for op := formula.Outermost(t.file, f); op.Quantifier(); op = formula.Outermost(t.file, f) {
			args := term.Args(f)
			if _, callable := term.FunctorOf(args[0]); !yield(f, op) || callable && !yield(args[0], formula.Atom) {
				return
			}
			f = args[1]
		}
		walk(f, false)
	}
}

// Ambiguity returns an error if one of the claims, or a fairness condition, has
// an operator that could as well be a state predicate of the file.
func (t *Text) Ambiguity(claims []statement.Claim) error {
	return t.ambiguity(claims, func(part term.Term, own term.Functor) bool { return t.defines(own) && t.mayMeanOwn(part) })
}

// LateAmbiguity is [Text.Ambiguity] for the predicates that a model has once it
// has run, and that its text does not show.
func (t *Text) LateAmbiguity(claims []statement.Claim, has func(term.Functor) bool) error {
	return t.ambiguity(claims, func(_ term.Term, own term.Functor) bool { return !t.defines(own) && has(own) })
}

// MayAssert stands in for a run of the model: it reports whether the text asserts
// a clause that it does not show in the call, and has a term that could be one of p.
func (t *Text) MayAssert(p term.Functor) bool {
	return t.assertsUnknown && slices.ContainsFunc(t.file.Clauses, func(c syntax.Clause) bool {
		return slices.ContainsFunc(slices.Collect(written.Parts(c.Term)), func(part term.Term) bool { return functor(part) == p })
	})
}

func (t *Text) ambiguity(claims []statement.Claim, mayMean func(part term.Term, own term.Functor) bool) error {
	for _, c := range slices.Concat(claims, t.file.Fair) {
		if c.Kind == statement.Theorem {
			continue
		}
		for part, op := range t.subformulas(c.Term) {
			own := functor(inState(part))
			if op == formula.Atom || !mayMean(part, own) {
				continue
			}
			where := ""
			if clauses := t.clauses[own]; clauses != nil {
				where = " (" + clauses[0].Pos.String() + ")"
			}
			return &syntax.Error{Pos: c.Pos, Msg: fmt.Sprintf("%s could be the formula of that name or the file's own %s%s: rename the predicate",
				t.format(c.Clause, part), indicator(own), where)}
		}
	}
	return nil
}

// mayMeanOwn tells a state predicate that has the name of an operator from a helper
// that has nothing to do with the operator's arguments.
func (t *Text) mayMeanOwn(part term.Term) bool {
	goal := inState(part)
	own := functor(goal)
	if own.Arity == 1 || t.open[own] {
		return true
	}
	knows := func(vocabulary map[term.Functor]int) bool {
		return slices.ContainsFunc(term.Args(part), func(arg term.Term) bool {
			f, ok := term.FunctorOf(arg)
			return !ok || vocabulary[f] > 0
		})
	}
	below := reach([]term.Functor{own}, t.callees)
	if !t.called(own) { // so it is there for a claim, if for anything
		return t.mayHold(goal) || knows(t.vocabulary(below))
	}
	return t.mayHold(goal) && (t.callsClosures(below) || knows(t.vocabulary(t.predicates())))
}

func (t *Text) predicates() map[term.Functor]bool {
	all := map[term.Functor]bool{}
	for p := range t.clauses {
		all[p] = true
	}
	return all
}

// called reports whether a directive, or the body of another predicate's clause, names p.
func (t *Text) called(p term.Functor) bool {
	if t.inBodies == nil {
		t.inBodies = map[term.Functor]bool{}
		for _, c := range t.file.Clauses {
			_, body := written.Split(c)
			if d, ok := term.As(c.Term, ":-", 1); ok && !slices.Contains(declarations, functor(d.Arg(0)).Name) {
				body = d.Arg(0)
			}
			for q := range t.named(body) {
				t.inBodies[q] = t.inBodies[q] || q != written.Predicate(c)
			}
		}
	}
	return t.inBodies[p]
}

// declarations are directives that name predicates, and are no goals.
var declarations = []term.Atom{"property", "fair", "weak_fair", "strong_fair", "table", "discontiguous", "module", "export"}

// callsClosures reports whether some of the predicates may call a term that they are given.
func (t *Text) callsClosures(predicates map[term.Functor]bool) bool {
	higher := []term.Atom{"", "call", "apply", "=..", "maplist", "foldl", "include", "exclude", "partition", "findall", "aggregate_all"}
	return slices.ContainsFunc(slices.Collect(maps.Keys(predicates)), func(p term.Functor) bool {
		return slices.ContainsFunc(t.clauses[p], func(c *syntax.Clause) bool {
			return slices.ContainsFunc(goals(c), func(g term.Term) bool { return slices.Contains(higher, functor(g).Name) })
		})
	})
}
