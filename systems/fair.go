package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/buchi"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/transform/statement"
)

// A FairAction says how the loop of a lasso meets one condition of weak_fair or strong_fair.
// The loop takes it, or else the condition is weak, and some state of the loop does not enable it.
type FairAction struct {
	Pattern term.Term // the directive's, with values for its named variables
	Strong  bool
	Enabled []int // the states of the loop that have a transition with such an action, by their index in the run
	Taken   []int // those of them whose step in the run has one
}

// labelledClauses define graph.Config's Labelled.
const labelledClauses = `'$labelled'(S, X, L) :- '$step'(S, A, T), ( X = T, L = 0 ; L = 1, ( ground(A) -> X = A ; '$ground'(A, X) ) ).
` + decide.Ground

// readFairActions checks that a file with fair actions has actions.
func (set *claimSet) readFairActions(file *statement.File) error {
	set.fairness.FairActions = formula.ReadFairActions(file)
	if len(file.FairActions) > 0 && !set.Labelled {
		first := file.FairActions[0]
		return faultAt(first.Pos, fmt.Errorf("%s is about actions, and trans/2 has none: write trans(State, Action, Next)", first.Kind))
	}
	return nil
}

// readFairStates reads the conditions of fair/1, unless that has been done. Their
// predicates are evaluated in every state, so it waits for a claim that needs them.
func (set *claimSet) readFairStates(conditions []statement.Claim) error {
	for i := len(set.fairness.Fair); i < len(conditions); i++ {
		c := conditions[i]
		f, err := set.read(c)
		switch {
		case err != nil:
			return err
		case !f.Local():
			return faultAt(c.Pos, errors.New("a fairness condition is about one state, and has no temporal operator"))
		case i == buchi.MaxSets:
			return faultAt(c.Pos, fmt.Errorf("a file may have %d fairness conditions at most", buchi.MaxSets))
		}
		set.fairness.Fair = append(set.fairness.Fair, f)
	}
	return nil
}

// fairActions returns what a lasso does for the conditions that its loop enables.
func fairActions(found decide.Run) (actions []FairAction) {
	inRun := func(inLoop []int) (indices []int) {
		for _, i := range inLoop {
			indices = append(indices, found.Loop+i)
		}
		return indices
	}
	for _, t := range found.Turns {
		actions = append(actions, FairAction{t.Pattern, t.Strong, inRun(t.Enabled), inRun(t.Taken)})
	}
	return actions
}

// unmatchedActions warns of the fair actions that no transition of a complete graph has.
// That bears on either verdict: a false claim may be true of the paths that were meant.
func (x *exploration) unmatchedActions(c claim, checker *decide.Checker) (warnings []Warning) {
	if len(x.file.FairActions) == 0 || !x.graph.Complete() || !c.temporal.Formula.Has(formula.Op.Fair) {
		return nil
	}
	idle, err := checker.Unmatched()
	if err != nil {
		return []Warning{warning(x.file.FairActions[0].Pos, "a fair action may match no transition; the search for them was cut short: %v", briefly(err))}
	}
	for _, d := range idle {
		if w := x.text.NoFairAction(d.Claim); !slices.Contains(c.doubts, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}
