// Package cause says why the last state of a run is bad, and which messages each step needs.
//
// It runs the model on an engine of its own, so that nothing here can touch a verdict. The
// clause of a predicate is the first whose body succeeds. What a goal needs of a state is found
// by taking things away for as long as the goal still succeeds: first halves, then single items.
// The work is bounded in steps. Past the bound, or after an error, less is said.
package cause

import (
	"context"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Cause is a state predicate whose value makes the last state of a run bad.
type Cause struct {
	Predicate string // as the claim has it
	Holds     bool   // if not, the other fields are empty
	Clause    syntax.Pos
	Bindings  []transform.Binding // of that clause's variables, but for lists and large terms
	Processes []int               // that it needs to be as they are, numbered from 1
	Items     []term.Term         // that it needs in the state's other lists, such as messages
}

// Find explains a run that breaks a claim, or the instance of it that the bindings pick.
// It returns nil unless the claim is an invariant.
func Find(ctx context.Context, file *statement.File, c statement.Claim, bindings []transform.Binding, states []term.Term) []Cause {
	if len(states) == 0 {
		return nil
	}
	if file.Words != nil {
		return ofBlock(file, c.Name, states[len(states)-1])
	}
	f, bad := stateFormula(file, c, bindings)
	if f == nil {
		return nil
	}
	p := newProbe(ctx, file, states)
	if p == nil {
		return nil
	}
	defer p.engine.Close()
	value, atoms, ok := p.evaluate(f)
	if !ok || value != bad {
		return nil
	}
	var causes []Cause
	for _, a := range atoms {
		found := Cause{Predicate: syntax.Style{Ops: file.Ops, Quoted: true, Names: c.Names}.Format(a.Term), Holds: a.value}
		if a.value {
			p.explain(a.Term, &found)
		}
		causes = append(causes, found)
	}
	return causes
}

func ofBlock(file *statement.File, claim string, state term.Term) []Cause {
	if file.Breaks == nil {
		return nil
	}
	if block, processes, ok := file.Breaks(claim, state); ok {
		return []Cause{{Predicate: block.Name, Holds: true, Clause: block.Pos, Processes: processes}}
	}
	return nil
}

// stateFormula returns the formula under the ag or not(ef) of a claim, and its value in a bad state.
func stateFormula(file *statement.File, c statement.Claim, bindings []transform.Binding) (f *formula.Formula, bad bool) {
	t := term.Map(c.Term, func(v term.Var) term.Term {
		if i := slices.IndexFunc(bindings, func(b transform.Binding) bool { return b.Name == c.Names[v] }); i >= 0 {
			return bindings[i].Value
		}
		return v
	})
	for formula.Outermost(file, t) == formula.Forall && bindings != nil {
		t = term.Args(t)[1]
	}
	f, err := (&formula.Vocabulary{Labelled: true}).Read(t)
	if err != nil {
		return nil, false
	}
	for f.Op == formula.Not {
		f, bad = f.Args[0], !bad
	}
	if (f.Op == formula.AG && !bad || f.Op == formula.EF && bad) && f.Args[0].Local() {
		return f.Args[0], bad
	}
	return nil, false
}

// An atom is a state predicate with its value in the last state.
type atom struct {
	term.Term
	value bool
}

// evaluate returns the value of a formula in the last state, and the atoms that suffice for it.
func (p *probe) evaluate(f *formula.Formula) (value bool, atoms []atom, ok bool) {
	switch f.Op {
	case formula.True, formula.False:
		return f.Op == formula.True, nil, true
	case formula.Atom, formula.Deadlock:
		goal := call(f.Term, p.last())
		if f.Op == formula.Deadlock {
			goal = term.New(`\+`, p.step(p.last(), term.Var(0), term.Var(1)))
		}
		answer, err := p.first(goal)
		return answer != nil, []atom{{f.Term, answer != nil}}, err == nil
	}
	value, atoms, ok = p.evaluate(f.Args[0])
	if value = value != f.Negates(0); !ok || f.Op == formula.Not || value == f.Op.Existential() {
		return value, atoms, ok
	}
	second, more, ok := p.evaluate(f.Args[1])
	if second != value {
		return second, more, ok
	}
	return value, append(atoms, more...), ok
}

func call(closure, state term.Term) term.Term {
	f, _ := term.FunctorOf(closure)
	return term.New(f.Name, append(term.Args(closure), state)...)
}

const maxValue = 16 // symbols of a value that is worth showing

// explain finds the clause by which a predicate holds in the last state, and what that needs.
func (p *probe) explain(closure term.Term, found *Cause) {
	wanted, _ := term.FunctorOf(call(closure, term.Nil))
	for _, c := range p.file.Clauses {
		if written.Predicate(c) != wanted {
			continue
		}
		head, body := written.Split(c)
		in := func(state term.Term) term.Term {
			return term.New(",", term.New("=", head, term.Shift(call(closure, state), term.Span(c.Term))), body)
		}
		values, err := p.first(in(p.last()))
		if err != nil {
			return
		} else if values == nil {
			continue
		}
		given := slices.Collect(term.Vars(term.List(term.Args(head)[:wanted.Arity-1]...)))
		inHead := slices.Collect(term.Vars(head))
		fixed := make(term.Subst, len(values))
		for v, name := range c.Names {
			value := values[v]
			if strings.HasPrefix(name, "_") || slices.Contains(given, term.Var(v)) || !isBrief(value) || term.Equal(value, p.last()) && term.Size(value) > 1 {
				continue
			}
			found.Bindings = append(found.Bindings, transform.Binding{Name: name, Value: value})
			if !slices.Contains(inHead, term.Var(v)) {
				fixed[v] = value
			}
		}
		holds := func(state term.Term) bool { return p.holds(fixed.Apply(in(state))) }
		found.Clause, found.Processes, found.Items = c.Pos, p.neededProcesses(holds), p.neededItems(p.last(), holds)
		if p.spent() {
			found.Processes, found.Items = nil, nil
		}
		for _, item := range found.Items {
			found.Processes = append(found.Processes, p.namedIn(item)...)
		}
		slices.Sort(found.Processes)
		found.Processes = slices.Compact(found.Processes)
		return
	}
}

func isBrief(t term.Term) bool {
	if term.Size(t) > maxValue || !term.Ground(t) {
		return false
	}
	for part := range written.Parts(t) {
		if part == term.Nil {
			return false
		}
	}
	return true
}

// Needs returns, for each step of a run, the items of its first state's sets and queues without which the
// model does not take it. There is a step from each state to the next, and an action for each or for none.
func Needs(ctx context.Context, file *statement.File, states, actions []term.Term) [][]term.Term {
	needs := make([][]term.Term, len(states)-1)
	p := newProbe(ctx, file, states)
	if p == nil {
		return needs
	}
	defer p.engine.Close()
	for i := range needs {
		// With less in its sets, the step must lead to the same state but for those, and add the same items.
		target, action := states[i+1], term.Term(term.Var(len(p.collections)))
		var goals []term.Term
		for k, at := range p.collections {
			target = at.replace(target, term.Var(k))
			for _, item := range at.items(states[i+1]) {
				if !slices.ContainsFunc(at.items(states[i]), func(old term.Term) bool { return term.Equal(old, item) }) {
					goals = append(goals, term.New("memberchk", item, term.Var(k)))
				}
			}
		}
		if i < len(actions) {
			action = term.Shift(actions[i], len(p.collections))
		}
		next := term.Var(max(term.Span(action), len(p.collections)))
		items := p.neededItems(states[i], func(state term.Term) bool {
			return p.holds(term.Chain(",", append([]term.Term{p.step(state, action, next), term.New("=", next, target)}, goals...), term.Atom("true")))
		})
		if p.spent() {
			break
		}
		needs[i] = items
	}
	return needs
}
