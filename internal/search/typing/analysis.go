package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/internal/terms"
)

// workSteps is about the nanoseconds of a unit of [types.Store.Work].
const workSteps = 300

// maxNested is how many calls of one predicate may be open, each with other types, before they are joined.
const maxNested = 6

// An analysis is a table of calls and their answers, filled on demand by Le Charlier and
// Van Hentenryck's top-down solver. Between two questions from outside, what a stable entry
// has looked up is stable too. So walking its clauses again gives the same facts.
type analysis struct {
	*types.Store
	meter   *budget.Meter
	noted   map[*program.Predicate]bool
	clauses map[*program.Clause]*clause
	table   map[callKey]*entry
	stack   []*entry // those being solved
}

type callKey struct {
	pred   *program.Predicate
	inputs string
}

// An entry says that the answers of a predicate whose arguments have some types have others.
type entry struct {
	pred            *program.Predicate
	inputs, outputs []*types.Type
	succeeds        bool // if not, there are no outputs
	stable, solving bool
	readers         []*entry // those whose outputs rest on these
}

func newAnalysis(p types.Precision) *analysis {
	return &analysis{
		Store: types.NewStore(p), noted: map[*program.Predicate]bool{},
		clauses: map[*program.Clause]*clause{}, table: map[callKey]*entry{},
	}
}

// goesOn charges for the work so far, and reports whether more may be done.
func (a *analysis) goesOn() bool {
	steps := (a.Work + 1) * workSteps
	a.Work = 0
	return a.meter.Spend(steps) == nil
}

// rulesOut reports whether the types show that the body of a claim has no answer.
func (a *analysis) rulesOut(claim *program.Clause) bool {
	for _, call := range claim.Calls {
		for _, pred := range program.ReachableWithin(func(p *program.Predicate) bool { return !a.noted[p] }, call.Pred) {
			a.noted[pred] = true
			for _, c := range pred.Clauses {
				for _, atom := range terms.Atoms(c.Clause) {
					for _, arg := range term.Args(atom) {
						a.Note(arg)
					}
				}
			}
		}
	}
	possible := false
	a.newWalk(a.clause(claim)).eachAnswer(func(*walk) { possible = true })
	return !possible
}

func keyOf(pred *program.Predicate, inputs []*types.Type) callKey {
	key := make([]byte, 0, 32)
	for _, t := range inputs {
		key = t.AppendKey(key)
	}
	return callKey{pred, string(key)}
}

// lookUp returns the entry that covers a call, solved as far as it can be for now.
func (a *analysis) lookUp(pred *program.Predicate, inputs []*types.Type) *entry {
	widened := make([]*types.Type, len(inputs))
	for i, t := range inputs {
		widened[i] = a.Widen(t)
	}
	key := keyOf(pred, widened)
	if a.table[key] == nil {
		a.table[key] = a.newEntry(pred, widened)
	}
	e := a.table[key]
	a.solve(e)
	if n := len(a.stack); n > 0 && !slices.Contains(e.readers, a.stack[n-1]) {
		e.readers = append(e.readers, a.stack[n-1])
	}
	return e
}

// newEntry generalises a call that a recursion keeps making at new types, as with an accumulator.
func (a *analysis) newEntry(pred *program.Predicate, inputs []*types.Type) *entry {
	open := slices.DeleteFunc(slices.Clone(a.stack), func(e *entry) bool { return e.pred != pred })
	if len(open) >= maxNested {
		for i, t := range open[len(open)-1].inputs {
			inputs[i] = a.Widen(a.Join(t, inputs[i]))
		}
	}
	key := keyOf(pred, inputs)
	if a.table[key] == nil {
		a.table[key] = &entry{pred: pred, inputs: inputs}
	}
	return a.table[key]
}

func (a *analysis) solve(e *entry) {
	if e.solving {
		return
	}
	e.solving, a.stack = true, append(a.stack, e)
	for !e.stable && a.goesOn() {
		e.stable, a.Work = true, a.Work+len(e.pred.Clauses)/4
		for _, c := range e.pred.Clauses {
			if a.mayMatch(c.Head, e.inputs) {
				a.enter(c, e.inputs).eachAnswer(e.addAnswer)
			}
		}
	}
	e.solving, a.stack = false, a.stack[:len(a.stack)-1]
}

// mayMatch is a quick test that spares most clauses of a table their walk.
func (a *analysis) mayMatch(head term.Term, inputs []*types.Type) bool {
	for i, t := range inputs {
		if arg := head.(*term.Compound).Arg(i); !terms.IsVar(arg) && !a.admits(t, arg) {
			return false
		}
	}
	return true
}

// enter starts on a clause whose head's arguments have some types.
func (a *analysis) enter(c *program.Clause, inputs []*types.Type) *walk {
	w := a.newWalk(a.clause(c))
	for i, arg := range term.Args(c.Head) {
		w.add(fact{term: arg, typ: inputs[i]})
	}
	return w
}

func (e *entry) addAnswer(w *walk) {
	args := term.Args(w.clause.Head)
	changed := !e.succeeds
	if !e.succeeds {
		e.succeeds, e.outputs = true, slices.Repeat([]*types.Type{w.Empty}, len(args))
	}
	for i, arg := range args {
		if t := w.typeOf(arg, len(w.facts)); !w.Within(t, e.outputs[i]) {
			e.outputs[i], changed = w.Widen(w.Join(e.outputs[i], t)), true
		}
	}
	if changed {
		e.unsettleReaders()
	}
}

func (e *entry) unsettleReaders() {
	readers := e.readers
	e.readers = nil
	for _, r := range readers {
		r.stable = false
		r.unsettleReaders()
	}
}
