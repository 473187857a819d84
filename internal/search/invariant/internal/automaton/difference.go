package automaton

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// Beyond these bounds a difference is not worth having.
const (
	maxDifference = 40 // states
	maxChoices    = 64 // rules made from one
)

// Difference returns a state for the terms of the type typ that in accepts and out,
// unless it is nil, does not. All three must be interned and have rules, and the
// type at most one for each symbol. It returns nil if there is no such term, or
// the state would be large.
func (t *Table) Difference(m *budget.Meter, typ, in, out *State) (*State, error) {
	d := difference{meter: m, made: map[string]*State{}}
	var outs []*State
	if out != nil {
		outs = append(outs, out)
	}
	root := d.state(typ, in, outs)
	if d.failed {
		return nil, m.Err()
	}
	// Drop the rules that need a state which accepts nothing.
	inhabited := map[*State]bool{nil: true}
	useless := func(r Rule) bool { return slices.ContainsFunc(r.Args, func(s *State) bool { return !inhabited[s] }) }
	for before := 0; before != len(inhabited); {
		before = len(inhabited)
		for _, s := range d.made {
			if slices.ContainsFunc(s.Rules, func(r Rule) bool { return !useless(r) }) {
				inhabited[s] = true
			}
		}
	}
	for _, s := range d.made {
		s.Rules = slices.DeleteFunc(s.Rules, useless)
	}
	if !inhabited[root] {
		return nil, nil
	}
	return t.Intern(m, root)
}

type difference struct {
	meter  *budget.Meter
	made   map[string]*State
	failed bool
}

// spend reports whether the work may go on.
func (d *difference) spend(steps int) bool {
	d.failed = d.failed || d.meter.Spend(steps) != nil
	return !d.failed
}

// state returns a draft for the terms of typ that in accepts and none of outs does.
func (d *difference) state(typ, in *State, outs []*State) *State {
	if in == nil && len(outs) == 0 {
		return nil
	}
	slices.SortFunc(outs, func(s, t *State) int { return s.ID - t.ID })
	outs = slices.Compact(outs)
	key := fmt.Sprintf("%p %p", typ, in)
	for _, s := range outs {
		key += fmt.Sprint(" ", s.ID)
	}
	if s := d.made[key]; s != nil {
		return s
	}
	if d.failed || typ == nil || len(d.made) == maxDifference {
		d.failed = true
		return nil
	}
	s := &State{Hint: "bad"}
	d.made[key] = s
	for _, symbol := range typ.Rules {
		accepting := []Rule{{symbol.Head, make([]*State, len(symbol.Args))}}
		if in != nil {
			accepting = d.rulesLike(symbol, in)
		}
		for _, choice := range d.rejections(len(symbol.Args), d.rulesLike(symbol, outs...)) {
			for _, r := range accepting {
				if !d.spend(1 + len(r.Args)) {
					return nil
				}
				args := make([]*State, len(r.Args))
				for i := range args {
					args[i] = d.state(symbol.Args[i], r.Args[i], slices.Clone(choice[i]))
				}
				s.Rules = append(s.Rules, Rule{r.Head, args})
			}
		}
	}
	return s
}

// rejections returns each way for all the rules to fail: by argument, the states
// that must reject it.
func (d *difference) rejections(arity int, rules []Rule) [][][]*State {
	choices := [][][]*State{make([][]*State, arity)}
	for _, r := range rules {
		var next [][][]*State
		for _, choice := range choices {
			for i, arg := range r.Args {
				if arg != nil && len(next) <= maxChoices && d.spend(arity) {
					extended := slices.Clone(choice)
					extended[i] = append(slices.Clip(choice[i]), arg)
					next = append(next, extended)
				}
			}
		}
		choices = next
		if len(choices) > maxChoices {
			d.failed = true
			return nil
		}
	}
	return choices
}

// rulesLike returns the rules of the states that have r's symbol.
func (d *difference) rulesLike(r Rule, states ...*State) (found []Rule) {
	for _, s := range states {
		if !d.spend(len(s.Rules)) {
			return nil
		}
		for _, other := range s.Rules {
			if SameSymbol(r.Head, other.Head) {
				found = append(found, other)
			}
		}
	}
	return found
}
