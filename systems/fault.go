package systems

import (
	"context"
	"errors"
	"fmt"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/graph"
)

// modellingError names the clause and the state in which the model failed.
func (x *exploration) modellingError(ctx context.Context, failure *graph.StateError) error {
	s, err := x.graph.Term(failure.State)
	if err != nil {
		return err
	}
	return x.faultIn(ctx, s, len(x.graph.PathTo(failure.State))-1, int(failure.State) >= x.graph.Len(), failure.Err)
}

// faultIn places the failure of trans in s, or if labelling is true that of a state predicate.
func (x *exploration) faultIn(ctx context.Context, s term.Term, depth int, labelling bool, failure error) error {
	where := fmt.Sprintf("in the state %s, at depth %d", x.show(s), depth)
	if _, ok := errors.AsType[*engine.Exception](failure); ok {
		return fmt.Errorf("%w\n  %s", failure, where)
	}
	if effect, ok := errors.AsType[*engine.EffectError](failure); ok {
		return x.sideEffect(ctx, effect, labelling, s, where)
	}
	fault := &syntax.Error{Pos: x.clausePos(0), Msg: fmt.Sprintf("%v\n  %s", failure, where)}
	if labelling {
		fault.Pos = x.failingAtom(ctx, s)
		return fault
	}
	answers := 0
	for answer, err := range x.solve(ctx, term.New(fireName, s, term.Var(0), term.Var(1), term.Var(2))) {
		answers++
		if err != nil {
			break
		}
		if constrained := len(answer) > 3; constrained && !term.Ground(answer[1]) {
			return x.openState(x.clausePos(int(answer[2].(term.Int))), "the successor", answer[1], "\n  "+where)
		} else if constrained && len(x.claims.Actions) > 0 && !term.Ground(answer[0]) {
			fault.Msg = fmt.Sprintf("the action %s has constraints, but a claim has a pattern for actions: trans must bind all of it\n  %s", x.show(answer[0]), where)
		} else if !term.Ground(answer[1]) {
			fault.Msg = fmt.Sprintf("the successor %s is not ground: trans must bind all of it\n  %s", x.show(answer[1]), where)
		} else if answers < prolific || !errors.Is(failure, graph.ErrBranching) {
			continue
		}
		fault.Pos = x.clausePos(int(answer[2].(term.Int)))
		break
	}
	return fault
}

const prolific = 100_000 // answers, after which the clause in hand is taken to be the endless one

// failingAtom returns where the state predicate that has no value in s is first used.
func (x *exploration) failingAtom(ctx context.Context, s term.Term) syntax.Pos {
	for k, pos := range x.claims.atomPos {
		for _, err := range x.solve(ctx, term.New(atomsName, s, term.Nil, term.Int(k))) {
			if err != nil {
				return pos
			}
		}
	}
	return x.claims.atomPos[0]
}
