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
		g := callGraph{machine: m, seen: map[syntax.Predicate]machine.Description{}}
		for _, goal := range goals {
			g.todo = append(g.todo, callSite{goal: goal, module: syntax.User})
		}
		for i := 0; i < len(g.todo); i++ {
			if err := g.visit(g.todo[i]); err != nil {
				return err
			}
		}
		var faults []error
		for _, c := range g.unknown {
			if f := c.predicate(); !slices.Contains(g.asserted, f.Functor) {
				message := "unknown predicate " + brief(f.Indicator())
				if hint := m.Suggest(f); hint != "" {
					message += ": " + hint
				}
				faults = append(faults, &syntax.Error{Pos: e.pool.text.Load().callIn(c.pos, f.Functor), Msg: message})
			}
		}
		return errors.Join(faults...)
	})
}

// A callSite is a goal that will be called with some extra arguments.
type callSite struct {
	goal   term.Term
	extra  int
	pos    syntax.Pos
	module term.Atom
}

func (c callSite) predicate() syntax.Predicate {
	f, _ := term.FunctorOf(c.goal)
	f.Arity += c.extra
	return syntax.Predicate{Module: c.module, Functor: f}
}

type callGraph struct {
	machine  *machine.Machine
	seen     map[syntax.Predicate]machine.Description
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
		if module, known := args[0].(term.Atom); known {
			return g.visit(callSite{args[1], c.extra, c.pos, module})
		}
		return nil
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
		rules, err := g.machine.Rules(d.Home)
		if err != nil {
			return err
		}
		for _, r := range rules {
			g.todo = append(g.todo, callSite{goal: term.Args(r.Term)[1], pos: r.Pos, module: r.In()})
		}
	}
	if d.Own || !d.Known || len(args) == 0 {
		return nil
	}
	if slices.Contains([]term.Atom{"assert", "asserta", "assertz", "retractall"}, f.Name) {
		g.asserted = append(g.asserted, predicateOf(syntax.Clause{Term: args[0]}).Functor)
	}
	g.todo = append(g.todo, c.inner(d.Home.Functor)...)
	return nil
}

// inner returns the calls that are written in a call of a built-in.
func (c callSite) inner(builtin term.Functor) (sites []callSite) {
	args := term.Args(c.goal)
	goals, extra := machine.GoalArguments(builtin)
	for _, i := range goals {
		if i < len(args) {
			sites = append(sites, callSite{args[i], extra, c.pos, c.module})
		}
	}
	return sites
}
