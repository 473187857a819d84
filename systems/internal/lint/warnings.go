package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/transform/statement"
)

// A Warning is a doubt about a model, at the clause or claim that it concerns.
type Warning = statement.Warning

// Warnings returns, for each of some claims, the doubts about its own text and about
// the clauses that it depends on. Those that concern no claim of the file go to the first.
func (t *Text) Warnings(claims []statement.Claim) [][]Warning {
	found := make([][]Warning, len(claims))
	if words := t.file.Words; words != nil && len(claims) > 0 {
		found[0] = words.Doubts
	}
	if t.translated() || t.ambiguous || len(claims) == 0 {
		return found
	}
	slips := t.clauseSlips()
	fair := t.fairSlips()
	var concerned func(statement.Claim) []Warning
	if len(slips) > 0 {
		concerned, found[0] = t.shareOut(slips, claims)
	}
	if !slices.ContainsFunc(t.file.Claims, t.isFair) {
		found[0] = append(found[0], fair...)
	}
	for _, a := range t.file.Assumptions {
		found[0] = append(found[0], t.theoremSlips(a)...)
	}
	for i, c := range claims {
		if concerned != nil {
			found[i] = append(found[i], concerned(c)...)
		}
		if t.isFair(c) {
			found[i] = append(found[i], fair...)
		}
		if c.Kind == statement.Theorem {
			found[i] = append(found[i], t.theoremSlips(c)...)
		} else {
			found[i] = append(found[i], t.formulaSlips(c)...)
		}
		slices.SortFunc(found[i], func(a, b Warning) int {
			return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column, cmp.Compare(a.Message, b.Message))
		})
		found[i] = slices.Compact(found[i])
	}
	return found
}

// translated reports whether the clauses were made from another language, so that the author never saw them.
func (t *Text) translated() bool { return t.file.Ops == nil }

// shareOut returns a function for the slips in the predicates that a claim depends on,
// and the slips that no claim depends on.
func (t *Text) shareOut(slips map[term.Functor][]Warning, claims []statement.Claim) (concerned func(statement.Claim) []Warning, rest []Warning) {
	used := t.used(claims...)
	callers := map[term.Functor][]term.Functor{}
	for p := range used {
		for _, q := range t.callees(p) {
			callers[q] = append(callers[q], p)
		}
	}
	for p, warnings := range slips {
		if !used[p] {
			rest = append(rest, warnings...)
		}
	}
	// Going only where there is something to find keeps many claims over a large program cheap.
	leads := reach(slices.Collect(maps.Keys(slips)), func(p term.Functor) []term.Functor { return callers[p] })
	return func(c statement.Claim) (found []Warning) {
		for p := range reach(t.roots(c), func(p term.Functor) []term.Functor {
			if !leads[p] {
				return nil
			}
			return t.callees(p)
		}) {
			found = append(found, slips[p]...)
		}
		return found
	}, rest
}

// used returns the predicates that the file's claims, or some others, depend on.
func (t *Text) used(others ...statement.Claim) map[term.Functor]bool {
	var roots []term.Functor
	for _, c := range slices.Concat(t.file.Claims, others) {
		roots = append(roots, t.roots(c)...)
	}
	return reach(roots, t.callees)
}

// system lists the predicates that make the states.
var system = []term.Functor{{Name: "init", Arity: 1}, {Name: "instance", Arity: 2}, {Name: "trans", Arity: 2}, {Name: "trans", Arity: 3}}

// roots returns the predicates that a claim calls itself.
func (t *Text) roots(c statement.Claim) (roots []term.Functor) {
	if c.Kind == statement.Theorem {
		return slices.Collect(t.named(term.New(",", term.Args(c.Term)...)))
	}
	roots = append(t.statePredicates(c), system...)
	if t.isFair(c) {
		for _, condition := range t.file.Fair {
			roots = append(roots, t.statePredicates(condition)...)
		}
	}
	return roots
}

func (t *Text) statePredicates(c statement.Claim) (found []term.Functor) {
	for part, op := range t.subformulas(c.Term) {
		if op == formula.Atom {
			found = slices.AppendSeq(found, t.named(inState(part)))
		}
	}
	return found
}

// isFair reports whether fairness bears on a claim.
func (t *Text) isFair(c statement.Claim) bool {
	for _, op := range t.subformulas(c.Term) {
		if op.Fair() {
			return true
		}
	}
	return false
}
