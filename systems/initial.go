package systems

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
)

// initialFault returns a modelling error at the first clause for the initial states.
func (m *model) initialFault(message string) *syntax.Error {
	f, pos := term.Functor{Name: "init", Arity: 1}, syntax.Pos{File: m.file.Name, Line: 1, Column: 1}
	if m.size != nil {
		f = term.Functor{Name: "instance", Arity: 2}
	}
	if first, ok := written.First(m.file.Clauses, f); ok {
		pos = first.Pos
	}
	return &syntax.Error{Pos: pos, Msg: message}
}

// The limits on the initial states, none of which depends on their order. Many
// states of a few sizes are common; so many sizes mostly come from a recursion with no end.
const (
	maxInitial = 10_000_000
	maxSizes   = 1000 // beyond which maxSymbols applies
)

var maxSymbols = 1 << 25

// eachInitial visits the initial states. There must be one at least, and not endlessly many.
//
// What the model stores before the first of them is there for the rest of the
// check. From then on it may change nothing, since all the states share one program.
func (m *model) eachInitial(ctx context.Context, visit func(term.Term) error) error {
	if m.starts == nil && m.sample == nil {
		return m.enumerate(ctx, visit)
	} else if m.starts == nil {
		if err := m.sampleInitial(ctx); err != nil {
			return err
		}
	}
	m.engine.Forbid(engine.Changes | engine.Chance)
	for _, s := range m.starts {
		if err := visit(s); err != nil {
			return err
		}
	}
	return nil
}

// initialGoal returns the goal whose one variable is an initial state.
func (m *model) initialGoal() term.Term {
	if m.size != nil {
		return term.New("instance", term.Int(*m.size), term.Var(0))
	}
	return term.New("init", term.Var(0))
}

// enumerate visits the answers of init or instance.
func (m *model) enumerate(ctx context.Context, visit func(term.Term) error) error {
	if m.sample == nil && m.text.Endless(m.initialGoal()) {
		return m.initialFault("the initial states do not end: " + endlessHint(m.size))
	}
	answers, symbols, sizes := 0, 0, map[int]bool{}
	for answer, err := range m.solve(ctx, term.New(initialName, term.Var(0))) {
		if effect, ok := errors.AsType[*engine.EffectError](err); ok {
			return m.lateChange(effect)
		}
		if err == nil && answers == 0 {
			m.engine.Forbid(engine.Changes)
			err = cmp.Or(m.checkOneTrans(ctx), m.text.LateAmbiguity(m.claims, m.engine.Defines))
		}
		if err != nil {
			return err
		}
		s := answer[0]
		answers, symbols, sizes[term.Size(s)] = answers+1, symbols+term.Size(s), true
		switch {
		case !term.Ground(s) && len(answer) > 1:
			return m.openState(m.initialFault("").Pos, "the initial state", s, "")
		case len(answer) > 1:
			return m.initialFault("the initial state " + m.show(s) + " rests on " + m.show(answer[1]) + ", which may have no solution")
		case !term.Ground(s):
			return m.initialFault("the initial state " + m.show(s) + " is not ground")
		case len(sizes) > maxSizes && symbols > maxSymbols:
			return m.initialFault(fmt.Sprintf("the initial states have more than %d sizes and %d symbols; if they do not end, %s", maxSizes, maxSymbols, endlessHint(m.size)))
		case answers > maxInitial && m.file.Words != nil:
			return m.initialFault(fmt.Sprintf("there are more than %d initial states: give more variables a value in init, or use `pleat prove`", maxInitial))
		case answers > maxInitial:
			return m.initialFault(fmt.Sprintf("there are more than %d initial states; if they do not end, %s", maxInitial, endlessHint(m.size)))
		}
		if err := visit(s); err != nil {
			return err
		}
	}
	switch {
	case answers > 0:
		m.engine.Forbid(engine.Chance)
		return m.forgetTables(ctx)
	case m.file.Words != nil:
		return m.initialFault(m.unmetInit())
	case m.size != nil:
		return m.initialFault(fmt.Sprintf("there is no initial state of size %d: instance(%[1]d, S) has no answer", *m.size))
	}
	return m.initialFault("there is no initial state: init/1 has no answer" + m.sizeHint())
}

// unmetInit says why a translated model has no initial state.
func (m *model) unmetInit() string {
	size := m.file.Words.Size
	if m.size != nil && size != 0 && size != *m.size {
		return fmt.Sprintf("there is no initial state of size %d: the model has `number_procs %d`", *m.size, size)
	} else if m.size != nil {
		size = *m.size
	}
	return fmt.Sprintf("there is no initial state of size %d: none satisfies init", size)
}

// forgetTables drops the answers that were found before the program had its last change.
func (m *model) forgetTables(ctx context.Context) error {
	for _, err := range m.solve(ctx, term.Atom("abolish_all_tables")) {
		return err
	}
	return nil
}

// patience is how long the initial states may take before a note says what is going on. It decides nothing.
const patience = 3 * time.Second

// noteSlowStart adds that note to an engine's options. It is left out once they are found.
func noteSlowStart(opts engine.Options, size *int, found func() bool) engine.Options {
	start, noted, report := time.Now(), opts.ErrorOutput == nil, opts.Progress
	opts.Progress = func(largest []engine.Table) {
		if !noted && !found() && time.Since(start) > patience {
			noted = true
			fmt.Fprintf(opts.ErrorOutput, "%% still finding the initial states; if they do not end, %s\n", endlessHint(size))
		}
		if report != nil {
			report(largest)
		}
	}
	return opts
}

// instanceHint suggests a clause of instance/2. Where the head of init/1 has one
// variable, that is most likely the list of processes.
func (m *model) instanceHint() string {
	const hint = "if %[2]s is a list of processes, add: instance(N, %[1]s) :- length(%[2]s, N), init(%[1]s)"
	var state term.Term = term.Nil
	if first, ok := written.First(m.file.Clauses, term.Functor{Name: "init", Arity: 1}); ok {
		head, _ := written.Split(first)
		state = term.Args(head)[0]
	}
	if f, _ := term.FunctorOf(state); f.Arity == 0 || f == (term.Functor{Name: term.Cons, Arity: 2}) || term.Ground(state) || term.Size(state) > maxShown {
		return fmt.Sprintf(hint, "S", "S")
	}
	renamed, variables := term.Renumber(state)
	if len(variables) > 1 {
		return "add one that gives the list of processes in the state a length, and then calls init/1"
	}
	style := syntax.Style{Ops: m.file.Ops, Quoted: true, Spaced: true, Priority: 999, Names: []string{"Ps"}}
	return fmt.Sprintf(hint, style.Format(renamed[0]), "Ps")
}

func endlessHint(size *int) string {
	if size != nil {
		return "make instance/2 give only the states of the size asked for"
	}
	return "check one instance with --size N, or every size with `pleat prove`"
}
