package proof

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// recordProgramStep keeps a step on the program. Each needs the one before,
// because clauses are numbered in the order in which they are made.
func (r *Recorder) recordProgramStep(e *entry, used ...*transform.Rule) {
	e.need(r.program)
	for _, rule := range used {
		r.needRule(e, rule)
	}
	r.entries = append(r.entries, e)
	r.program = e
}

// UnfoldClause unfolds a clause of the program at one body atom, and returns the
// clauses that replace it.
func (r *Recorder) UnfoldClause(c *transform.Rule, at int) ([]*transform.Rule, error) {
	results, err := r.kernel.Unfold(c, at)
	if err != nil {
		return nil, err
	}
	r.remember(results...)
	r.recordProgramStep(&entry{unfolds: 1, write: func(w *writer) { w.unfoldClause(c, at) }}, c)
	return results, nil
}

// maxFolded bounds the clauses of one fold, which takes quadratic time to pair them.
const maxFolded = 10_000

// FoldClauses replaces the clauses folded by result. Unfolding a body atom of
// result with using[i] must give back folded[i]. It takes the earliest definition
// that has the clauses using and with which the kernel accepts the step.
func (r *Recorder) FoldClauses(result transform.Clause, folded, using []*transform.Rule) (*transform.Rule, error) {
	return r.foldClauses(&matcher{distinct: true}, result, folded, using)
}

// foldClauses charges all its attempts to m.
func (r *Recorder) foldClauses(m *matcher, result transform.Clause, folded, using []*transform.Rule) (*transform.Rule, error) {
	if len(folded) == 0 || len(folded) != len(using) {
		return nil, refuse("fold", "%d clauses cannot be paired with %d", len(folded), len(using))
	}
	if len(folded) > maxFolded {
		return nil, refuse("fold", "one step may fold %d clauses at most", maxFolded)
	}
	p := using[0].ID().Predicate
	var first error
	for version := range r.kernel.Versions(p) {
		all := r.kernel.Definition(p, version)
		definition, ok := pick(all, using)
		for at := 0; ok && at < len(result.Body); at++ {
			if terms.Functor(result.Body[at]) != p {
				continue
			}
			pairs := pairUp(m, result, at, folded, definition)
			if m.exhausted() {
				return nil, refuse("fold", "pairing the clauses and their atoms takes too many tries")
			}
			m.work += int64(len(all) + len(folded)*len(folded)) // for the kernel
			c, err := r.kernel.Fold(result, at, version, pairs)
			if err == nil {
				r.remember(c)
				folded := slices.Clone(folded)
				write := func(w *writer) { w.foldClauses(c, folded, definition) }
				r.recordProgramStep(&entry{folds: 1, write: write}, c, using[0])
				return c, nil
			}
			first = cmp.Or(first, err)
		}
	}
	return nil, cmp.Or(first, refuse("fold", "the clauses used were never together the definition of an atom of the result"))
}

// pick returns the clauses of a definition that have the names of wanted.
func pick(definition, wanted []*transform.Rule) ([]*transform.Rule, bool) {
	named := make(map[transform.ClauseID]*transform.Rule, len(definition))
	for _, d := range definition {
		named[d.ID()] = d
	}
	found := make([]*transform.Rule, len(wanted))
	for i, w := range wanted {
		found[i] = named[w.ID()]
		if found[i] == nil {
			return nil, false
		}
	}
	return found, true
}

// pairUp works out how the unfoldings of result permute the bodies of folded. It
// unfolds by itself, as the kernel shows no resolvent of a step that it has not taken.
// Where it finds no way it leaves the order empty, for the kernel to refuse.
func pairUp(m *matcher, result transform.Clause, at int, folded, using []*transform.Rule) []transform.Pair {
	span, size := terms.Span(terms.Atoms(result)), term.Size(term.List(terms.Atoms(result)...))
	pairs := make([]transform.Pair, len(folded))
	for i, d := range using {
		pairs[i] = transform.Pair{Folded: folded[i], Using: d}
		var u term.Unifier
		m.work += int64(size)
		if m.exhausted() || !u.Unify(result.Body[at], term.Shift(d.Head(), span)) {
			continue
		}
		body := d.Body()
		for j, atom := range body {
			body[j] = term.Shift(atom, span)
		}
		body = slices.Concat(result.Body[:at], body, result.Body[at+1:])
		for j, atom := range body {
			body[j] = u.Apply(atom)
		}
		for on, s := range m.instances(transform.Clause{Head: u.Apply(result.Head), Body: body}, folded[i].Head(), folded[i].Body()) {
			if renames(s) {
				pairs[i].Order = on
				break
			}
		}
	}
	return pairs
}

// renames reports whether s gives distinct variables to the variables that it binds.
func renames(s term.Subst) bool {
	seen := map[term.Var]bool{}
	for _, value := range s {
		v, isVar := value.(term.Var)
		if value != nil && (!isVar || seen[v]) {
			return false
		}
		if isVar {
			seen[v] = true
		}
	}
	return true
}

// Drop removes the clause c, because of a current clause that subsumes it or a
// lemma false :- Body. Body atom i of the reason is matched with body atom on[i] of c.
func (r *Recorder) Drop(c, reason *transform.Rule, on []int) error {
	if reason.ID().Number > 0 {
		lowered, err := r.kernel.DropSubsumed(c, reason, on)
		if err != nil {
			return err
		}
		r.remember(lowered)
	} else if err := r.kernel.DropImpossible(c, reason, on); err != nil {
		return err
	}
	on = slices.Clone(on)
	r.recordProgramStep(&entry{write: func(w *writer) { w.drop(c, reason, on) }}, c, reason)
	return nil
}

// Restate adds a given literal to the clause c as body atom at, or removes that atom
// if added is nil. Body atom i of the lemma is matched with on[i] of the other atoms.
func (r *Recorder) Restate(c *transform.Rule, at int, added term.Term, lemma *transform.Rule, on []int) (*transform.Rule, error) {
	on = slices.Clone(on)
	result, err := r.kernel.Restate(c, at, added, transform.Instance{Lemma: lemma, On: on})
	if err != nil {
		return nil, err
	}
	r.remember(result)
	r.recordProgramStep(&entry{write: func(w *writer) { w.restate(c, lemma, on, result.Clause()) }}, c, lemma)
	return result, nil
}
