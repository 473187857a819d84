package engine

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A ruleText is a rule or a directive as it was written. The machine knows only where a clause
// begins, so the text is read again to place a call of an unknown predicate.
type ruleText struct {
	pos    syntax.Pos
	text   string
	source string
}

// A programText is what an engine knows of a program's text. Once committed, it never changes.
type programText struct {
	ops   *syntax.Ops
	rules []ruleText
}

func (l *loader) keepText(c syntax.Clause) {
	if f, _ := term.FunctorOf(c.Term); f.Name == ":-" && c.Text != "" {
		l.replica.texts = append(l.replica.texts, ruleText{c.Pos, strings.Clone(c.Text), l.source}) // so that the rest of the file can be freed
	}
}

func (l *loader) dropTexts(gone func(ruleText) bool) {
	l.replica.texts = slices.DeleteFunc(slices.Clone(l.replica.texts), gone) // the committed ones never change
}

// callIn returns where the clause that begins at pos calls f, or pos if its text does not show that.
func (p *programText) callIn(pos syntax.Pos, f term.Functor) syntax.Pos {
	if i := slices.IndexFunc(p.rules, func(r ruleText) bool { return r.pos == pos }); i >= 0 {
		if at, found := p.rules[i].call(f, p.ops); found {
			return at
		}
	}
	return pos
}

// call finds the first goal for f, or else the first closure that could become one.
func (r ruleText) call(f term.Functor, ops *syntax.Ops) (at syntax.Pos, found bool) {
	if !strings.Contains(r.text, string(f.Name)) {
		return at, false
	}
	c, err := syntax.Parse(r.pos, r.text, ops)
	parts := term.Args(c.Term)
	if err != nil || len(parts) == 0 {
		return at, false
	}
	goal := mention(parts[len(parts)-1], f)
	if goal == nil {
		return at, false
	}
	return c.Locate(goal, 0), true
}

// mention returns the part of t with f's name and the most arguments, up to f's arity, or nil.
func mention(t term.Term, f term.Functor) (best term.Term) {
	most := -1
	for todo := []term.Term{t}; len(todo) > 0; {
		t, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if g, ok := term.FunctorOf(t); ok && g.Name == f.Name && most < g.Arity && g.Arity <= f.Arity {
			best, most = t, g.Arity
		}
		args := term.Args(t)
		slices.Reverse(args)
		todo = append(todo, args...)
	}
	return best
}

// unknownIn returns the predicate that an exception says is unknown.
func unknownIn(ball term.Term) (f term.Functor, ok bool) {
	s := term.Args(ball)
	if len(s) != 2 {
		return f, false
	}
	if formal, is := term.As(s[0], "existence_error", 2); is && formal.Arg(0) == term.Atom("procedure") {
		syntax.EachSpecified(nil, formal.Arg(1), func(_ term.Term, p term.Functor) { f, ok = p, true })
	}
	return f, ok
}

// atCall moves an exception for an unknown predicate to the call. If that was made by the library,
// as maplist/2 calls a closure, it goes to the only rule that names the predicate, unless the query does.
func (p *programText) atCall(err error, query term.Term) error {
	thrown, ok := err.(*Exception)
	if !ok {
		return err
	}
	f, unknown := unknownIn(thrown.Ball)
	if unknown && thrown.Pos.Line > 0 {
		thrown.Pos = p.callIn(thrown.Pos, f)
	} else if unknown && mention(query, f) == nil {
		var calls []syntax.Pos
		for _, r := range p.rules {
			if at, found := r.call(f, p.ops); found {
				calls = append(calls, at)
			}
		}
		if len(calls) == 1 {
			thrown.Pos = calls[0]
		}
	}
	return err
}
