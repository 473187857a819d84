package systems

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/written"
)

// The first of very many initial states differ only in the last choices that init makes. So a
// simulation also draws some, by running init with its clauses and answers in a random order.
// That gives only real answers, since no order is changed where a cut or a condition could see it.

// drawClauses define '$draw'(Module, Goal), which has some of the answers of Goal. It gives up now and
// then, since a random order may not end. A goal whose answers have constraints is just called.
const drawClauses = `
:- dynamic '$own'/1, '$open_to_draw'/1, '$rule'/3.
'$draw'(_, G) :- ( var(G) ; random(100000) =:= 0 ), throw('$gave_up').
'$draw'(M, G) :- '$open_to_draw'(G), !, findall(G-B, '$rule'(M, G, B), Rules), '$any'(Rules, G-Body), call(Body).
'$draw'(M, G) :- G =.. [call, C|More], callable(C), C \= _:_, !, C =.. Parts, '$join'(Parts, More, All), H =.. All, '$draw'(M, H).
'$draw'(_, G) :- G = between(L, H, X), \+ '$own'(G), var(X), integer(L), integer(H), L < H, Y is L + random(H - L + 1), X = Y.
'$draw'(M, G) :- findall(H-Cs, ( limit(100, M:G), copy_term(G, H, Cs) ), Answers),
	( '$each'(Answers, _-[_|_]) -> call(M:G) ; '$any'(Answers, G-_) ).
'$either'(A, B) :- ( random(2) =:= 0 -> ( call(A) ; call(B) ) ; ( call(B) ; call(A) ) ).
'$any'(Xs, X) :- findall(K-Y, ( '$each'(Xs, Y), K is random(1000000) ), Keyed), keysort(Keyed, Sorted), '$each'(Sorted, _-X).
'$each'([Y|Ys], X) :- ( X = Y ; '$each'(Ys, X) ).
'$join'([], L, L).
'$join'([X|Xs], L, [X|Ys]) :- '$join'(Xs, L, Ys).
`

// drawnLibrary has the library's predicates that make a choice for each element of a list.
const drawnLibrary = `
maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
`

// maxMisses is how many draws in a row may come to nothing.
const maxMisses = 3

// sampleInitial finds the initial states that walks begin in.
func (m *model) sampleInitial(ctx context.Context) error {
	err := m.enumerate(ctx, func(s term.Term) error {
		if !m.sample.Offer(s) {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = cmp.Or(m.forgetTables(ctx), m.drawInitial(ctx))
	}
	if err == nil {
		m.starts = m.sample.States
	}
	return err
}

// drawInitial adds random initial states to the sample, as far as init allows.
func (m *model) drawInitial(ctx context.Context) error {
	for _, needed := range []term.Functor{{Name: "limit", Arity: 2}, {Name: "copy_term", Arity: 3}, {Name: "set_random", Arity: 1}} {
		if m.file.Defines(needed) {
			return nil
		}
	}
	if written.Ambiguous(m.file) {
		return nil
	}
	clauses, err := m.drawRules()
	if err == nil {
		m.engine.Allow(engine.Changes)
		err = m.engine.Load(ctx, clauses)
		m.engine.Forbid(engine.Changes)
	}
	if err == nil {
		_, err = m.collect(ctx, term.New("set_random", term.New("seed", term.Int(m.seed>>1))), 1)
	}
	if err != nil {
		return err
	}
	goal := m.initialGoal()
	f, _ := term.FunctorOf(goal)
	home, _, _ := m.file.Find(syntax.User, f)
	for misses := 0; misses < maxMisses; {
		answers, err := m.collect(ctx, term.New("$draw", home.Module, goal), 1)
		switch {
		case budget.IsLimit(err):
			return err
		case len(answers) == 0 || len(answers[0]) > 1 || !term.Ground(answers[0][0]):
			misses++
		case m.sample.AddDrawn(answers[0][0]):
			misses = 0
		default:
			return nil
		}
	}
	return nil
}

// drawRules returns drawClauses, and the clauses that they may take in any order.
func (m *model) drawRules() ([]syntax.Clause, error) {
	added, err := ownClauses(drawClauses)
	library, libraryErr := ownClauses(drawnLibrary)
	if err = cmp.Or(err, libraryErr); err != nil {
		return nil, err
	}
	add := func(name term.Atom, args ...term.Term) {
		added = append(added, syntax.Clause{Term: term.New(name, args...)})
	}
	var directives []term.Term
	var predicates []term.Functor
	rules := map[term.Functor][]syntax.Clause{}
	library = slices.DeleteFunc(library, func(c syntax.Clause) bool { return m.file.Defines(written.Predicate(c)) })
	for _, c := range slices.Concat(m.file.Clauses, library) {
		if d, ok := term.As(c.Term, ":-", 1); ok {
			directives = append(directives, d.Arg(0))
			continue
		}
		f := written.Predicate(c)
		if rules[f] = append(rules[f], c); len(rules[f]) == 1 {
			predicates = append(predicates, f)
		}
	}
	for _, f := range predicates {
		args := make([]term.Term, f.Arity)
		for i := range args {
			args[i] = term.Var(i)
		}
		add("$own", term.New(f.Name, args...))
		if slices.ContainsFunc(directives, func(d term.Term) bool { return written.Alters(d, f) }) ||
			slices.ContainsFunc(rules[f], func(c syntax.Clause) bool { return hasCut(c.Term) }) {
			continue
		}
		add("$open_to_draw", term.New(f.Name, args...))
		for _, c := range rules[f] {
			head, body := written.Split(c)
			caller := term.Var(term.Span(c.Term))
			var module term.Term = written.BodyModule(c)
			if !m.file.Defines(f) { // the library calls a closure in its caller's module
				module = caller
			}
			add("$rule", caller, head, term.New(":", module, drawn(module, body)))
		}
	}
	return added, nil
}

func hasCut(t term.Term) bool {
	return t == term.Atom("!") || slices.ContainsFunc(term.Args(t), hasCut)
}

// drawn returns a body that makes its choices at random.
func drawn(module, body term.Term) term.Term {
	f, _ := term.FunctorOf(body)
	args := term.Args(body)
	switch {
	case body == term.Atom("true"):
		return body
	case f == term.Functor{Name: ",", Arity: 2}:
		return term.New(",", drawn(module, args[0]), drawn(module, args[1]))
	case f == term.Functor{Name: ";", Arity: 2}:
		if then, ok := term.As(args[0], "->", 2); ok {
			return term.New(";", term.New("->", then.Arg(0), drawn(module, then.Arg(1))), drawn(module, args[1]))
		} else if left, ok := term.FunctorOf(args[0]); ok && left.Name != "*->" {
			return term.New("$either", term.New(":", module, drawn(module, args[0])), term.New(":", module, drawn(module, args[1])))
		}
	}
	return term.New("$draw", module, body)
}
