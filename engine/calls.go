package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// CheckCalls looks, without running anything, for predicates that the goals can
// call but that have no clause and no declaration. It returns a *[syntax.Error]
// for each, joined. It follows the closures that are written in calls of control
// and library predicates.
func (e *Engine) CheckCalls(goals ...term.Term) error {
	return e.with(context.Background(), func(m *machine.Machine) error {
		g := callGraph{machine: m, seen: map[term.Functor]machine.Description{}}
		for _, goal := range goals {
			g.todo = append(g.todo, callSite{goal: goal})
		}
		for i := 0; i < len(g.todo); i++ {
			if err := g.visit(g.todo[i]); err != nil {
				return err
			}
		}
		var faults []error
		for _, c := range g.unknown {
			if f := c.predicate(); !slices.Contains(g.asserted, f) {
				message := "unknown predicate " + brief(f.Indicator())
				if hint := m.Suggest(f); hint != "" {
					message += ": " + hint
				}
				faults = append(faults, &syntax.Error{Pos: e.pool.text.Load().callIn(c.pos, f), Msg: message})
			}
		}
		return errors.Join(faults...)
	})
}

// A callSite is a goal that will be called with some extra arguments.
type callSite struct {
	goal  term.Term
	extra int
	pos   syntax.Pos
}

func (c callSite) predicate() term.Functor {
	f, _ := term.FunctorOf(c.goal)
	f.Arity += c.extra
	return f
}

type callGraph struct {
	machine  *machine.Machine
	seen     map[term.Functor]machine.Description
	todo     []callSite
	unknown  []callSite
	asserted []term.Functor // these may exist by the time that they are called
}

func (g *callGraph) visit(c callSite) error {
	if _, callable := term.FunctorOf(c.goal); !callable {
		return nil
	}
	f, args := c.predicate(), term.Args(c.goal)
	if f.Name == ":" && len(args) == 2 {
		return g.visit(callSite{args[1], c.extra, c.pos})
	}
	d, seen := g.seen[f]
	if !seen {
		var err error
		if d, err = g.machine.Describe(f); err != nil {
			return err
		}
		g.seen[f] = d
		if !d.Known {
			g.unknown = append(g.unknown, c)
		}
		rules, err := g.machine.Rules(f)
		if err != nil {
			return err
		}
		for _, r := range rules {
			g.todo = append(g.todo, callSite{goal: term.Args(r.Term)[1], pos: r.Pos})
		}
	}
	if d.Own || !d.Known || len(args) == 0 {
		return nil
	}
	if slices.Contains([]term.Atom{"assert", "asserta", "assertz", "retractall"}, f.Name) {
		head := args[0]
		if rule, ok := term.As(head, ":-", 2); ok {
			head = rule.Arg(0)
		}
		g.asserted = append(g.asserted, callSite{goal: head}.predicate())
	}
	goals, extra := syntax.GoalArguments(f)
	for _, i := range goals {
		if i < len(args) {
			g.todo = append(g.todo, callSite{args[i], extra, c.pos})
		}
	}
	return nil
}
