package lint

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/lazy"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// The effort that Endless spends: symbols handled, and steps in a derivation.
const endlessEffort, endlessDepth = 100_000, 64

// Endless returns true only if the search for a goal's answers cannot end: the
// goal has infinitely many, or it begins with one that has, and no cut can stop that.
func (t *Text) Endless(goal term.Term) bool {
	p := pump{Text: t, span: term.Span(goal), effort: endlessEffort, pure: map[term.Functor]bool{}}
	for todo := []term.Term{goal}; len(todo) > 0 && p.effort > 0; todo = todo[1:] {
		if goal = todo[0]; unbounded(goal) && !t.defines(functor(goal)) || p.pumps(goal) {
			return true
		}
		for _, c := range p.rules(goal) {
			if body, ok := p.resolve(goal, c); ok {
				for len(body) > 0 && p.equate(body[0]) {
					body = body[1:]
				}
				if len(body) > 0 && p.affords(p.Apply(body[0])) {
					todo = append(todo, p.Apply(body[0]))
				}
			}
			p.Undo(0)
		}
	}
	return false
}

// unbounded reports whether a goal of the library counts for ever.
func unbounded(goal term.Term) bool {
	isVar := func(t term.Term) bool { _, ok := t.(term.Var); return ok }
	if g, ok := term.As(goal, "length", 2); ok {
		_, tail := term.Items(g.Arg(0))
		return isVar(tail) && isVar(g.Arg(1))
	}
	g, ok := term.As(goal, "between", 3)
	return ok && (g.Arg(1) == term.Atom("inf") || g.Arg(1) == term.Atom("infinite")) && isVar(g.Arg(2))
}

// pumps looks for a derivation that comes back to the goals that it had before,
// with a part of the answer grown, and then succeeds. Going round once more gives
// a larger answer each time.
func (p *pump) pumps(goal term.Term) bool {
	// Some effort is kept for the goals that this one begins with.
	kept := p.effort / 2
	p.answer, p.cutOff, p.effort = goal, true, p.effort-kept
	for depth := 2; depth <= endlessDepth && p.cutOff; depth += 2 {
		p.cutOff = false
		if p.derive([]term.Term{goal}, nil, false, depth) {
			return true
		}
	}
	p.effort = max(p.effort, 0) + kept - 1
	return false
}

func (p *pump) affords(t term.Term) bool {
	p.effort -= term.Size(t)
	return p.effort >= 0
}

func (p *pump) equate(goal term.Term) bool {
	g, ok := term.As(goal, "=", 2)
	return ok && p.Unify(g.Arg(0), g.Arg(1))
}

// resolve unifies a goal with the head of a clause, and returns the goals of its body.
func (p *pump) resolve(goal term.Term, c *syntax.Clause) ([]term.Term, bool) {
	head, body := written.Split(*c)
	shift := p.span
	if !p.affords(c.Term) || !p.Unify(goal, term.Shift(head, shift)) {
		return nil, false
	}
	p.span += term.Span(c.Term)
	return slices.DeleteFunc(term.Flatten(",", term.Shift(body, shift)), func(g term.Term) bool { return g == term.Atom("true") }), true
}

type pump struct {
	*Text
	term.Unifier
	answer       term.Term
	span, effort int
	cutOff       bool // a derivation was too deep
	pure         map[term.Functor]bool
}

// A stage is the goals that a derivation had left at some point.
type stage struct {
	goals  term.Term  // renumbered
	vars   []term.Var // what its variables were
	answer term.Term
}

// derive reports whether the goals succeed by a derivation that is, or has been, pumped.
func (p *pump) derive(goals []term.Term, before []stage, pumped bool, depth int) bool {
	if len(goals) == 0 {
		return pumped
	}
	all, answer := p.Apply(term.List(goals...)), p.Apply(p.answer)
	if !p.affords(all) || !p.affords(answer) || depth == 0 {
		p.cutOff = p.effort >= 0
		return false
	}
	renamed, vars := term.Renumber(all)
	now := stage{renamed[0], vars, answer}
	pumped = pumped || slices.ContainsFunc(before, func(then stage) bool { return p.grown(then, now) })
	goal := p.Apply(goals[0])
	for _, c := range p.rules(goal) {
		mark := p.Mark()
		// The body goes last, so that a test is not left waiting behind its generator.
		if body, ok := p.resolve(goal, c); ok && p.derive(slices.Concat(goals[1:], body), append(before, now), pumped, depth-1) {
			return true
		}
		p.Undo(mark)
	}
	return false
}

// grown reports whether two stages have the same goals, and a variable of the
// answer has become a term around the one that took its place.
func (p *pump) grown(then, now stage) bool {
	if !term.Equal(then.goals, now.goals) {
		return false
	}
	for i, v := range then.vars {
		if value, ok := p.Apply(v).(*term.Compound); ok && occurs(v, then.answer) && occurs(now.vars[i], value) {
			return true
		}
	}
	return false
}

func occurs(v term.Var, t term.Term) bool { return slices.Contains(slices.Collect(term.Vars(t)), v) }

// rules returns clauses by which a goal succeeds whatever else is tried: none if a cut could prevent that.
func (p *pump) rules(goal term.Term) []*syntax.Clause {
	f, args := functor(goal), term.Args(goal)
	if p.defines(f) {
		if p.effort -= len(p.clauses[f]); p.effort < 0 {
			return nil
		}
		if _, known := p.pure[f]; !known {
			p.pure[f] = !p.open[f] && !slices.ContainsFunc(p.clauses[f], func(c *syntax.Clause) bool { return written.Mentions(c.Term, "!") })
		}
		if !p.pure[f] {
			return nil
		}
		return p.clauses[f]
	}
	switch f.Name {
	case "call":
		if len(args) > 0 && functor(args[0]).Name != "" {
			body := term.New(functor(args[0]).Name, append(term.Args(args[0]), args[1:]...)...)
			rule, _ := term.Renumber(term.New(":-", goal, body))
			return []*syntax.Clause{{Term: rule[0]}}
		}
	case ";":
		if len(args) != 2 || slices.Contains([]term.Atom{"", "->", "*->"}, functor(args[0]).Name) {
			return nil
		}
	}
	return generators.Get().clauses[f]
}

// generators has the library's predicates with which initial states are commonly
// described.
var generators = lazy.Value[*Text]{Make: func() *Text {
	return Read(&statement.File{Clauses: parse(`
		X = X.
		','(A, B) :- A, B.
		(A ; _) :- A.
		(_ ; B) :- B.
		member(X, [X|_]).
		member(X, [_|Xs]) :- member(X, Xs).
		append([], Ys, Ys).
		append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
		select(X, [X|Xs], Xs).
		select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).
		same_length([], []).
		same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).
		maplist(_, []).
		maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
		maplist(_, [], []).
		maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
	`)})
}}
