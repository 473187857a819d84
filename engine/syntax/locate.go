package syntax

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Locate returns where a goal of c begins. It goes by the goal's name, so it is good for
// messages only, and gives c.Pos if it cannot tell. An atom has no identity: skip says
// how many goals of the same name come before it.
func (c Clause) Locate(goal term.Term, skip int) Pos {
	p, ok := term.FunctorOf(goal)
	if !ok {
		return c.Pos
	}
	if p.Arity > 0 {
		skip = namesakesBefore(c.Term, goal, p)
	}
	if skip < 0 { // it was made from its first argument, as forall/2 makes a negation
		return c.Locate(term.Args(goal)[0], 0)
	}
	starts := []int{-1} // of the current goal or argument within each open bracket, or -1
	s := scanner{text: c.Text}
	for s.next(); s.kind != tokEOF && len(starts) > 0; s.next() {
		start := &starts[len(starts)-1]
		if *start < 0 {
			*start = s.start
		}
		named := (s.kind == tokName || s.kind == tokQuoted) && term.Atom(s.name) == p.Name || s.kind == '{' && p.Name == "{}"
		if named && skip == 0 {
			return (&locator{text: c.Text, start: c.Pos}).pos(*start)
		} else if named {
			skip--
		}
		switch {
		case s.kind == '(' || s.kind == '[' || s.kind == '{':
			starts = append(starts, -1)
		case s.kind == ')' || s.kind == ']' || s.kind == '}':
			starts = starts[:len(starts)-1]
		case s.kind == ',' || s.kind == '|' || s.kind == tokName && slices.Contains(separators, s.name):
			*start = -1
		}
	}
	return c.Pos
}

var separators = []string{":-", ";", "->", "*->", "=>", "<=>", `\+`}

// namesakesBefore counts the terms named as p is that stand before goal in the text of
// whole. If goal is a copy, the first term with its name and arity is taken for it.
// If there is none, the result is -1.
func namesakesBefore(whole, goal term.Term, p term.Functor) int {
	count, first := 0, -1
	for todo := []term.Term{whole}; len(todo) > 0; {
		t := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		q, _ := term.FunctorOf(t)
		if t == goal {
			return count
		}
		if q == p && first < 0 {
			first = count
		}
		if q.Name == p.Name {
			count++
		}
		args := term.Args(t)
		slices.Reverse(args)
		todo = append(todo, args...)
	}
	return first
}
