package engine

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Expand returns the clauses and directives that a text stands for once term_expansion and goal_expansion have
// run, without the clauses of those, for [Engine.Load]. To do so it loads the text, but for its initialization/1.
// A hook may not change the program, since that would be lost, and the text may not call expand_term/2 or expand_goal/2.
func Expand(ctx context.Context, src syntax.Source, memory int64) (clauses []syntax.Clause, ops *syntax.Ops, err error) {
	e := New(Options{Memory: memory, Rewrite: func(c syntax.Clause) []syntax.Clause {
		if !syntax.IsHook(predicateOf(c).Functor) {
			clauses = append(clauses, c)
		}
		return []syntax.Clause{c}
	}})
	defer e.Close()
	err = e.loading(ctx, func(l *loader) error {
		l.pure = true
		return l.consult(src)
	})
	for _, c := range clauses {
		for _, name := range []term.Atom{"expand_term", "expand_goal"} {
			if err == nil && mention(c.Term, term.Functor{Name: name, Arity: 2}) != nil {
				err = refusal(c.Pos, string(name)+"/2 would run here without the file's hooks: write out what it would give")
			}
		}
	}
	return clauses, e.Ops(), err
}

// hooks remembers whether a module's clauses are to be expanded, so that a program without hooks does not ask at each.
type hooks struct {
	askedFor term.Atom // the module, or "" once a directive or a clause may have changed the answer
	present  bool
}

func (l *loader) hasHooks(module term.Atom) (bool, error) {
	if l.hooks.askedFor == module {
		return l.hooks.present, nil
	}
	l.hooks = hooks{askedFor: module}
	for _, name := range []term.Atom{"term_expansion", "goal_expansion"} {
		for _, arity := range []int{2, 4} {
			d, err := l.machine.Describe(syntax.Predicate{Module: module, Functor: term.Functor{Name: name, Arity: arity}})
			if err != nil {
				return false, err
			}
			l.hooks.present = l.hooks.present || d.Own && (d.Clauses > 0 || l.fromText && l.ops.Divided()) // one without clauses may hide user's
		}
	}
	return l.hooks.present, nil
}

// expand is [syntax.Hooks.Expand]. It notes the faults of a clause, and returns only an error that must end the load.
func (l *loader) expand(c syntax.Clause) (clauses []syntax.Clause, changed bool, err error) {
	if present, err := l.hasHooks(c.In()); !present || isConditional(c.Term) {
		return nil, false, err
	}
	l.hooks.askedFor = "" // a hook may assert another
	expanded, err := l.expansionOf(c)
	switch fault := err.(type) {
	case *machine.Stopped:
		fault.Pos = c.Pos
	case *machine.Forbidden:
		err = refusal(c.Pos, "the expansion of this clause "+fault.What+", which only a query can follow: make it give clauses instead")
	}
	if err != nil {
		return nil, true, l.note(c.Pos, err)
	}
	if same, _ := term.Renumber(expanded); term.Equal(same[0], c.Term) {
		return nil, false, nil
	}
	l.checkSingletons(c)
	terms, tail := term.Items(expanded)
	if tail != term.Nil {
		terms = []term.Term{expanded}
	}
	for _, t := range terms {
		renamed, vars := term.Renumber(t)
		c.Term, c.Names = renamed[0], slices.Repeat([]string{"_"}, len(vars))
		clauses = append(clauses, c)
	}
	return clauses, true, nil
}

func (l *loader) expansionOf(c syntax.Clause) (term.Term, error) {
	if err := l.enter(c); err != nil {
		return nil, err
	}
	if l.pure {
		defer l.machine.Allow(machine.Changes)
		l.machine.Forbid(machine.Changes)
	}
	result := term.Var(term.Span(c.Term))
	if err := l.machine.Start(term.New(":", syntax.System, term.New("expand_term", c.Term, result)), []term.Term{result}); err != nil {
		return nil, err
	}
	if found, err := l.machine.Next(); !found {
		return c.Term, err
	}
	answer, err := l.machine.Answer()
	if err != nil {
		return nil, err
	}
	if answer.Undefined || len(answer.Constraints) > 0 {
		return nil, refusal(c.Pos, "the expansion of this clause is undefined, or has constraints: write them as goals of its body")
	}
	return answer.Values[0], nil
}

// refuseHooks is for a clause that was read without the engine, and follows the one at pos.
func (l *loader) refuseHooks(pos syntax.Pos, module term.Atom) error {
	present, err := l.hasHooks(module)
	if present {
		return refusal(pos, "term_expansion and goal_expansion come too late here, since the text has been read already: write out the clauses that they would make")
	}
	return err
}

func isConditional(clause term.Term) bool {
	d, ok := term.As(clause, ":-", 1)
	if !ok {
		return false
	}
	f, _ := term.FunctorOf(d.Arg(0))
	return f.Arity == 1 && (f.Name == "if" || f.Name == "elif") || f.Arity == 0 && (f.Name == "else" || f.Name == "endif")
}
