package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// String writes p as a term in which _ is anything and {a|b} is a choice. In a
// list, ... is any number of elements and P* any number that match P. In a tree,
// somewhere(P) has a node that matches P, and everywhere(P) has no other.
func (p *Pattern) String() string {
	switch {
	case p == nil:
		return "_"
	case p.tally != nil:
		return p.tally.describe(p)
	case p.count != nil && p.restricts():
		return p.letter() + " and " + p.count.describe(p.typ)
	case p.count != nil:
		return p.count.describe(p.typ)
	case isList(p.typ):
		return "[" + strings.Join(p.items(), ", ") + "]"
	case p.kind == here:
		return p.letter()
	case p.kind == every:
		return "everywhere(" + p.letter() + ")"
	case p.restricts():
		return "somewhere(" + p.target.letter() + ", through " + p.letter() + ")"
	}
	return "somewhere(" + p.target.letter() + ")"
}

func (p *Pattern) restricts() bool {
	return slices.Contains(p.allow, false) ||
		slices.ContainsFunc(slices.Concat(p.args...), func(arg *Pattern) bool { return arg != nil })
}

func (p *Pattern) letter() string {
	var choices []string
	for c, constructor := range p.typ.Constructors {
		if _, ok := p.rule(c); !ok {
			continue
		}
		f, _ := term.FunctorOf(constructor.Head)
		if f.Arity == 0 {
			choices = append(choices, syntax.Format(constructor.Head))
			continue
		}
		args := make([]string, f.Arity)
		for i := range args {
			args[i] = p.arg(c, i).String()
		}
		choices = append(choices, syntax.Style{Names: args, Quoted: true, Spaced: true}.Format(constructor.Head))
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "{" + strings.Join(choices, "|") + "}"
}

func (p *Pattern) arg(c, i int) *Pattern {
	if p.args[c] == nil {
		return nil
	}
	return p.args[c][i]
}

// items writes the elements and gaps of a pattern over a list.
func (p *Pattern) items() []string {
	if p == nil {
		return []string{"..."}
	}
	var items []string
	cons := slices.IndexFunc(p.typ.Constructors, isCons)
	if _, passable := p.rule(cons); passable && p.arg(cons, 0) == nil {
		items = append(items, "...")
	} else if passable {
		items = append(items, p.arg(cons, 0).String()+"*")
	}
	if p.kind == every {
		return items
	}
	return append(append(items, p.target.arg(cons, 0).String()), p.target.arg(cons, 1).items()...)
}

func isCons(c shape.Constructor) bool {
	_, ok := term.As(c.Head, term.Cons, 2)
	return ok
}

// isList reports whether t is recursive through the tails of lists alone.
func isList(t *shape.Type) bool {
	return len(t.Group) == 1 && !slices.ContainsFunc(t.Constructors, func(c shape.Constructor) bool {
		return c.Head != term.Nil && !(isCons(c) && c.Args[0] != t && c.Args[1] == t)
	})
}

func (c *count) describe(t *shape.Type) string {
	num := c.numerals()
	state := c.template(t, num.Plus(numberVar, max(-c.offset, 0)))
	names := slices.Repeat([]string{"_"}, term.Span(state))
	names[listVar], names[numberVar] = "X", "N"
	style := syntax.Style{Names: names, Quoted: true, Spaced: true}
	bound := style.Format(num.Plus(numberVar, max(c.offset, 0)))
	if c.list.typ.Number {
		return fmt.Sprintf("%s where X exceeds %s", style.Format(state), bound)
	}
	format := [...]string{
		more:   "%s where X has more than %s of %s",
		after:  "%s where X has %[3]s at index %[2]s or later",
		before: "%s where X has %[3]s before index %[2]s",
		fewer:  "%s where X has fewer than %s that are not %s",
	}[c.relation]
	return fmt.Sprintf(format, style.Format(state), bound, c.class.arg(c.list.cell, 0))
}
