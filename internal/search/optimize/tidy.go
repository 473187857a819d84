package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxCompared bounds the predicates whose clauses are compared in pairs.
const maxCompared = 200

// tidy removes the clauses that cannot succeed or add nothing, and the new
// predicates that are not worth a call.
func (d *derivation) tidy() error {
	if !d.ordered { // a call with no answer may still have an effect
		if err := d.dropBarren(); err != nil {
			return err
		}
	}
	for _, p := range slices.Backward(d.live()) {
		d.inline(p)
	}
	if d.file != nil { // a goal may tell an answer from its instances
		return nil
	}
	for _, p := range d.live() {
		d.dropSubsumed(p)
	}
	return nil
}

func (d *derivation) clauses(p term.Functor) []*transform.Rule { return d.recorder.Kernel().Clauses(p) }

// live returns the new and the rewritten predicates that the root still depends on.
func (d *derivation) live() (predicates []term.Functor) {
	for _, pred := range program.Reachable(program.Current(d.recorder.Kernel(), d.root)) {
		if d.invented[pred.Functor] || d.kept[pred.Functor] {
			predicates = append(predicates, pred.Functor)
		}
	}
	return predicates
}

// dropBarren drops each clause that calls a recursion with no base case.
func (d *derivation) dropBarren() error {
	barren := program.Barren(program.Current(d.recorder.Kernel(), d.root))
	lemmas := map[term.Functor]*transform.Rule{}
	for _, p := range d.live() {
		if barren[p] && p != d.root {
			continue // nothing will call it
		}
		for _, c := range d.clauses(p) {
			at := barren.In(c.Body())
			if at < 0 {
				continue
			}
			d.dropped = true
			err := d.meter.Spend(stepCost)
			switch q := terms.Functor(c.Body()[at]); {
			case err != nil:
			case len(d.clauses(q)) == 0:
				_, err = d.recorder.UnfoldClause(c, at)
			default:
				if lemmas[q] == nil {
					lemmas[q], err = d.recorder.Empty(q)
				}
				if err == nil {
					err = d.recorder.Drop(c, lemmas[q], []int{at})
				}
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A use is a call in a clause.
type use struct {
	clause *transform.Rule
	at     int
}

func (d *derivation) uses(p term.Functor) (uses []use) {
	for _, q := range d.live() {
		for _, c := range d.clauses(q) {
			for at, atom := range c.Body() {
				if terms.Functor(atom) == p {
					uses = append(uses, use{c, at})
				}
			}
		}
	}
	return uses
}

// disturbs reports whether unfolding u could change what an earlier atom sees, or keep it from running.
func (d *derivation) disturbs(u use) bool {
	shields := func(atom term.Term) bool {
		shielded, defined := d.shielded[terms.Functor(atom)]
		return shielded || !defined && d.shields(atom)
	}
	if !slices.ContainsFunc(u.clause.Body()[:u.at], shields) {
		return false
	}
	call := u.clause.Body()[u.at]
	clauses := d.clauses(terms.Functor(call))
	return len(clauses) != 1 || !make(term.Subst, term.Span(clauses[0].Head())).Match(clauses[0].Head(), call)
}

// inline unfolds the calls to a new predicate, if that copies no work, next to no
// code, and leaves the callers' heads as easy to index as they were.
func (d *derivation) inline(p term.Functor) {
	const small = 24 // symbols
	if !d.invented[p] || d.tabled[p] != untabled || d.meter.Spend(stepCost) != nil {
		return
	}
	clauses, uses := d.clauses(p), d.uses(p)
	if len(uses) == 0 || slices.ContainsFunc(uses, func(u use) bool { return terms.Functor(u.clause.Head()) == p }) {
		return
	}
	if slices.ContainsFunc(uses, func(u use) bool { return size(u.clause.Clause()) > maxSymbols }) ||
		slices.ContainsFunc(clauses, func(c *transform.Rule) bool { return size(c.Clause()) > maxSymbols }) {
		return // each call that is unfolded can double a term
	}
	caller := uses[0].clause
	forwards := len(caller.Body()) == 1 && !slices.ContainsFunc(term.Args(caller.Head()), func(arg term.Term) bool { return !terms.IsVar(arg) })
	short := len(clauses) == 1 && len(clauses[0].Body()) <= 1 && size(clauses[0].Clause()) <= small
	if !short && (len(uses) > 1 || len(clauses) > 1 && !forwards) {
		return
	}
	for ; len(uses) > 0 && d.meter.Spend(stepCost) == nil; uses = d.uses(p) {
		call := uses[0].clause.Body()[uses[0].at]
		if d.disturbs(uses[0]) || slices.ContainsFunc(clauses, func(c *transform.Rule) bool { return makesCycle(term.Shift(call, term.Span(c.Head())), c.Head()) }) {
			return
		}
		if _, err := d.recorder.UnfoldClause(uses[0].clause, uses[0].at); err != nil {
			return // the result would pass the kernel's limit on size, so the call stays
		}
	}
}

func (d *derivation) dropSubsumed(p term.Functor) {
	clauses := d.clauses(p)
	for i := len(clauses) - 1; i >= 0 && len(clauses) <= maxCompared && d.meter.Spend(stepCost) == nil; i-- {
		for j, other := range clauses {
			if j != i && d.meter.Spend(stepCost) == nil && d.recorder.DropIfSubsumed(clauses[i], other) {
				clauses, d.dropped = d.clauses(p), true
				break
			}
		}
	}
}
