package syntax

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// GrammarRule translates head --> body. The new variables are those from unused on.
func GrammarRule(head, body term.Term, unused term.Var) (term.Term, error) {
	fresh := func() term.Var {
		unused++
		return unused - 1
	}
	s0, s := fresh(), fresh()
	var pushback term.Term
	end := s
	if and, ok := term.As(head, ",", 2); ok {
		head, pushback, end = and.Arg(0), and.Arg(1), fresh()
	}
	if _, ok := head.(term.Var); ok {
		return nil, errors.New("the head of a grammar rule must be a non-terminal, not a variable")
	}
	if f, ok := term.FunctorOf(head); !ok || isGrammarControl(f) {
		return nil, fmt.Errorf("the head of a grammar rule must be a non-terminal, not %s", brief(Style{Names: slices.Repeat([]string{"_"}, int(unused)), Quoted: true}.Format(head)))
	}
	goal, err := GrammarBody(body, s0, end, fresh)
	if err == nil && pushback != nil {
		pushback, err = terminals(pushback, s, end)
		goal = term.New(",", goal, pushback)
	}
	if err != nil {
		return nil, err
	}
	return term.New(":-", nonTerminal(head, s0, s), goal), nil
}

func isGrammarControl(f term.Functor) bool {
	switch f.Name {
	case ",", ";", "|", "->", "*->", term.Cons:
		return f.Arity == 2
	case `\+`, "{}":
		return f.Arity == 1
	case "!", term.Nil:
		return f.Arity == 0
	}
	return false
}

// GrammarBody translates the body of a grammar rule into a goal that holds if the
// body spans the list s0 up to its tail s. It calls fresh for each new variable.
func GrammarBody(body, s0, s term.Term, fresh func() term.Var) (term.Term, error) {
	return grammarBody(body, s0, s, fresh, 0)
}

// maxGrammarDepth limits the nesting of control constructs, on which the translation recurses.
const maxGrammarDepth = 100_000

func grammarBody(body, s0, s term.Term, fresh func() term.Var, depth int) (term.Term, error) {
	if depth > maxGrammarDepth {
		return nil, fmt.Errorf("the grammar body is nested deeper than the limit of %d", maxGrammarDepth)
	}
	// Bodies are long on the right, so that side is a loop: each link is a
	// connective and its translated left side.
	type link struct {
		name term.Atom
		left term.Term
	}
	var links []link
	for {
		f, _ := term.FunctorOf(body)
		if f.Arity != 2 || f.Name == term.Cons || !isGrammarControl(f) {
			break
		}
		name, end, next := term.Atom(";"), s, s0
		if f.Name != ";" && f.Name != "|" {
			name, end = f.Name, fresh()
			next = end
		}
		c := body.(*term.Compound)
		left, err := grammarBody(c.Arg(0), s0, end, fresh, depth+1)
		if err != nil {
			return nil, err
		}
		links, body, s0 = append(links, link{name, left}), c.Arg(1), next
	}
	goal, err := grammarItem(body, s0, s, fresh, depth)
	if err != nil {
		return nil, err
	}
	for _, l := range slices.Backward(links) {
		goal = term.New(l.name, l.left, goal)
	}
	return goal, nil
}

// grammarItem translates a body that is no binary connective.
func grammarItem(item, s0, s term.Term, fresh func() term.Var, depth int) (term.Term, error) {
	switch item.(type) {
	case term.Var:
		return term.New("phrase", item, s0, s), nil
	case term.String:
		return terminals(item, s0, s)
	}
	f, ok := term.FunctorOf(item)
	switch {
	case !ok:
		return nil, fmt.Errorf("%s cannot stand in a grammar rule: put a terminal in a list", brief(Format(item)))
	case item == term.Atom("{}"):
		return terminals(term.Nil, s0, s)
	case f == term.Functor{Name: ":", Arity: 2}:
		goal, err := grammarBody(term.Args(item)[1], s0, s, fresh, depth+1)
		if err != nil {
			return nil, err
		}
		return term.New(":", term.Args(item)[0], goal), nil
	case !isGrammarControl(f):
		return nonTerminal(item, s0, s), nil
	}
	goal := item // the cut stays as it is
	switch f.Name {
	case term.Nil, term.Cons:
		return terminals(item, s0, s)
	case "{}":
		goal = item.(*term.Compound).Arg(0)
	case `\+`:
		inner, err := grammarBody(item.(*term.Compound).Arg(0), s0, fresh(), fresh, depth+1)
		if err != nil {
			return nil, err
		}
		goal = term.New(`\+`, inner)
	}
	return term.New(",", goal, term.New("=", s0, s)), nil
}

// nonTerminal adds the two lists to a callable term's arguments.
func nonTerminal(t, s0, s term.Term) term.Term {
	if qualified, ok := term.As(t, ":", 2); ok {
		if f, ok := term.FunctorOf(qualified.Arg(1)); ok {
			return term.New(":", qualified.Arg(0), compound(f.Name, append(term.Args(qualified.Arg(1)), s0, s)...))
		}
	}
	f, _ := term.FunctorOf(t)
	return compound(f.Name, append(term.Args(t), s0, s)...)
}

// terminals returns the goal that s0 is the list or string followed by s.
func terminals(list, s0, s term.Term) (term.Term, error) {
	if text, ok := list.(term.String); ok {
		list = codes(string(text))
	}
	items, tail := term.Items(list)
	if tail != term.Nil {
		return nil, fmt.Errorf("the terminals %s of a grammar rule are not a proper list", brief(Format(list)))
	}
	return term.New("=", s0, term.Chain(term.Cons, items, s)), nil
}
