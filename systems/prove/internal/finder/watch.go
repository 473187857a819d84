package finder

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
)

// The bounds on one run of a sample.
const (
	samplePolls   = 3 // of the engine, which polls every few thousand calls
	sampleAnswers = 50
)

// watchText stops a run where an arithmetic goal is about to get an expression for a variable.
// If it is strict, it does so for anything but a number.
const watchText = `
'$watch'(Operands, Strict, Goal) :-
    (   nonvar(Operands), Operands = [X|Xs] -> '$watch'(X, Xs, Strict, Goal) ; true ).
'$watch'(X, Xs, Strict, Goal) :-
    (   nonvar(X), \+ number(X), ( Strict == true ; functor(X, Name, Arity), '$function'(Name, Arity) )
    ->  throw('$stored'(Goal, X))
    ;   '$watch'(Xs, Strict, Goal)
    ).
'$function'(+, 1). '$function'(+, 2). '$function'(-, 1). '$function'(-, 2). '$function'(*, 2). '$function'(/, 2).
'$function'(//, 2). '$function'(div, 2). '$function'(mod, 2). '$function'(rem, 2). '$function'(**, 2). '$function'(^, 2).
'$function'(min, 2). '$function'(max, 2). '$function'(abs, 1).
`

// A watch runs a file on the engine, to find a place where Prolog's arithmetic departs from
// the logical reading, in which a stored N+1 is no number.
type watch struct {
	*engine.Engine
	strict bool // watch only the constraints, but for anything that is no number
	goals  []watched
}

// A watched goal is one of arithmetic.
type watched struct {
	goal term.Term
	text syntax.Clause
}

// newWatch returns nil if the engine cannot load the file, or if it is strict and
// there is nothing to watch.
func (p *Finder) newWatch(ctx context.Context, strict bool) *watch {
	w := &watch{strict: strict}
	clauses := slices.Clone(p.file.Clauses)
	for i, c := range clauses {
		if rule, ok := term.As(c.Term, ":-", 2); ok {
			clauses[i].Term = term.New(":-", rule.Arg(0), w.wrap(rule.Arg(1), c))
		}
	}
	if strict && len(w.goals) == 0 {
		return nil
	}
	w.Engine = engine.New(engine.Options{Memory: stepMemory})
	w.Ops().Adopt(p.file.Ops)
	if w.Load(ctx, clauses) != nil || w.Consult(ctx, syntax.Source{Name: "watch", Data: []byte(watchText)}) != nil {
		w.Close()
		return nil
	}
	return w
}

// wrap puts a check before each arithmetic goal within goal.
func (w *watch) wrap(goal term.Term, text syntax.Clause) term.Term {
	p, args := terms.Functor(goal), term.Args(goal)
	var operands term.Term
	switch fmt.Sprint(string(p.Name), "/", p.Arity) {
	case ",/2", ";/2", "|/2", "->/2", `\+/1`, "not/1", "once/1", "forall/2":
		for i, arg := range args {
			args[i] = w.wrap(arg, text)
		}
		return term.New(p.Name, args...)
	case ":/2":
		return term.New(p.Name, args[0], w.wrap(args[1], text))
	case "findall/3", "aggregate_all/3":
		return term.New(p.Name, args[0], w.wrap(args[1], text), args[2])
	case "{}/1", "#=/2", `#\=/2`, "#</2", "#=</2", "#>/2", "#>=/2":
		operands = variablesOf(goal)
	case "=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2":
		operands = w.unlessStrict(variablesOf(goal))
	case "is/2":
		operands = w.unlessStrict(variablesOf(args[1]))
	case "sum_list/2", "sumlist/2", "max_list/2", "min_list/2":
		operands = w.unlessStrict(args[0])
	}
	if operands == nil {
		return goal
	}
	w.goals = append(w.goals, watched{goal, text})
	check := term.New("$watch", operands, term.Atom(fmt.Sprint(w.strict)), term.Int(len(w.goals)-1))
	return term.New(",", check, goal)
}

func (w *watch) unlessStrict(operands term.Term) term.Term {
	if w.strict {
		return nil
	}
	return operands
}

func variablesOf(t term.Term) term.Term {
	var vars []term.Term
	for v := range term.Vars(t) {
		vars = append(vars, v)
	}
	return term.List(vars...)
}

// runWatched runs a goal for a while. It returns an error only for a difference.
func (p *Finder) runWatched(ctx context.Context, w *watch, goal term.Term) error {
	rows, err := w.Solve(budget.Ration(ctx, samplePolls), goal)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for n := 0; n < sampleAnswers && rows.Next(); n++ {
	}
	thrown, ok := errors.AsType[*engine.Exception](rows.Err())
	if !ok {
		return nil
	}
	ball, ok := term.As(thrown.Ball, "$stored", 2)
	if !ok {
		return nil
	}
	at := w.goals[ball.Arg(0).(term.Int)]
	style := syntax.Style{Ops: p.file.Ops, Names: at.text.Names, Quoted: true, Spaced: true}
	return &syntax.Error{Pos: at.text.Locate(at.goal, 0), Msg: fmt.Sprintf(
		"Prolog and the logical reading differ at %s, which is given %s: to a proof that is no number, so compute the value before it is stored",
		style.Format(at.goal), p.brief(ball.Arg(1)))}
}
