package systems

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// sideEffect is the error for an effect of trans, or of a state predicate, in the state s.
func (x *exploration) sideEffect(ctx context.Context, effect *engine.EffectError, labelling bool, s term.Term, where string) error {
	culprit, pos := "trans", effect.Pos
	if labelling {
		culprit = "a state predicate"
	}
	if pos.Line == 0 && culprit == "trans" { // it came in a clause's last call
		pos = x.failingClause(ctx, s)
	} else if pos.Line == 0 {
		pos = x.failingAtom(ctx, s)
	}
	remedy := "keep what changes in the state, and remember answers with `:- table`"
	if effect.Effect == engine.Chance {
		remedy = "give each outcome as an answer, as between/3 and member/2 do"
	}
	return &syntax.Error{Pos: pos, Msg: fmt.Sprintf("%s %s, but must depend on the state alone: %s\n  %s", culprit, effect.What, remedy, where)}
}

// failingClause returns the position of the first clause of trans that gives an error in s.
func (m *model) failingClause(ctx context.Context, s term.Term) syntax.Pos {
	for k := range m.clauses {
		for _, err := range m.solve(ctx, term.New(fireName, s, term.Var(0), term.Var(1), term.Int(k))) {
			if err != nil {
				return m.clausePos(k)
			}
		}
	}
	return m.clausePos(0)
}

// lateChange is the error for a change that comes after the first initial state.
func (m *model) lateChange(effect *engine.EffectError) error {
	message := fmt.Sprintf("the model %s after giving an initial state, but all the states share one program: "+
		"store it before the first answer, or keep it in the state", effect.What)
	if effect.Pos.Line == 0 {
		return m.initialFault(message)
	}
	return &syntax.Error{Pos: effect.Pos, Msg: message}
}

// checkOneTrans refuses a model that has asserted clauses for the trans that is not explored.
// The text need not show that. As there, trans/2 may be trans/3 without its action.
func (m *model) checkOneTrans(ctx context.Context) error {
	const both = `(%t ; \+ \+ clause(trans(_, _, _), _)), clause(trans(S, T), Body), \+ (S-T-Body =@= A-B-trans(A, _, B))`
	goal, err := syntax.Parse(syntax.Pos{}, fmt.Sprintf(both, m.labelled()), nil)
	if err != nil {
		return err
	}
	for _, err := range m.solve(ctx, goal.Term) {
		return cmp.Or[error](err, &syntax.Error{Pos: m.clausePos(0), Msg: "both trans/2 and trans/3 have clauses once the model has run: give every transition an action, or none"})
	}
	return nil
}
