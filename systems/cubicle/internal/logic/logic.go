// Package logic gives the meaning of a Cubicle model in the kernel's clauses. It is trusted.
//
// A state is s(Ps, Variable...). The members of Ps are the processes, and there is
// one at least. Processes, pointers and abstract values are any terms, in their
// standard order. An array is the term that built it, and at/3 reads it.
//
// The invariant is that clauses only look at well-typed states, in which at/3 is a
// total function. So a cell can be read before it is tested, also for a negated test.
//
// This file writes the predicates that make a system, step.go a transition, and
// formula.go a condition. A trace refers to the clauses, so the same text must always
// give the same ones.
package logic

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

type translator struct {
	*model.Model
	*model.Budget
	statement.Logic
	block   *model.Block         // the one at hand
	helpers map[string]term.Atom // by the formula that each stands for
	counts  map[string]int       // of the helpers that are named after each block
}

const a, b, c, d, e = term.Var(0), term.Var(1), term.Var(2), term.Var(3), term.Var(4)

// Translate returns the clauses of a model, and its claims: invariant_1, invariant_2 and so on, and then safe.
func Translate(m *model.Model, work *model.Budget) statement.Logic {
	t := &translator{Model: m, Budget: work, helpers: map[string]term.Atom{}, counts: map[string]int{}}
	t.add(term.New("member", a, term.New(term.Cons, a, b)))
	t.add(term.New("member", a, term.New(term.Cons, b, c)), term.New("member", a, c))
	t.add(term.New("at", term.New("const", a), b, a))
	t.add(term.New("at", term.New("write", a, b, c), b, c))
	t.add(term.New("at", term.New("write", a, b, c), d, e), not(term.New("=", b, d)), term.New("at", a, d, e))
	t.types()
	t.add(term.New("init", a), term.New("state", a), term.New("initial", a))
	t.add(term.New("trans", a, b, c), term.New("state", a), term.New("step", a, b, c))
	t.add(term.New("$reach", a), term.New("init", a))
	t.add(term.New("$reach", a), term.New("$reach", b), term.New("trans", b, c, a))
	t.states("initial", m.Init)
	for _, block := range m.Transitions {
		t.step(block)
	}
	if m.Transitions == nil {
		t.add(term.New("step", a, b, c), transform.False)
	}
	for i, block := range m.Invariants {
		name := fmt.Sprint("invariant_", i+1)
		t.claim(name, term.Atom(name), block)
	}
	t.claim("safe", "unsafe", m.Unsafe...)
	return t.Logic
}

// add adds a clause that stands for no block.
func (t *translator) add(head term.Term, body ...term.Term) {
	t.Clauses, t.Origins = append(t.Clauses, transform.Clause{Head: head, Body: body}), append(t.Origins, syntax.Pos{})
}

func not(atom term.Term) term.Term { return term.New(`\+`, atom) }

// test returns the literals that say that x is of a sort.
func test(s *model.Sort, x term.Term) []term.Term {
	switch s.Kind {
	case model.Enumeration:
		return []term.Term{term.New(term.Atom("type "+s.Name), x)}
	case model.Integer:
		return []term.Term{term.New("integer", x)}
	case model.Real:
		return []term.Term{term.New(transform.Rational, x)}
	}
	return nil
}

func arrayOf(s *model.Sort, x term.Term) term.Term { return term.New(term.Atom("array "+s.Name), x) }

// types defines state/1, which holds of the well-typed states, and what that needs.
func (t *translator) types() {
	t.At = t.Init.Pos
	state := t.newClause()
	if t.Size > 0 {
		var all []term.Term
		for n := range t.Size {
			all = append(all, term.Int(n+1))
		}
		state.parts[0] = term.List(all...)
	}
	state.call(term.New("member", state.fresh(), state.value(processes)))
	listed, arrays := map[*model.Sort]bool{}, map[*model.Sort]bool{}
	for _, v := range t.Variables {
		if !listed[v.Sort] {
			for _, constructor := range v.Sort.Values {
				t.add(test(v.Sort, constructor)[0])
			}
		}
		listed[v.Sort] = true
		if v.Indexes == 0 {
			state.call(test(v.Sort, state.part(v.Slot))...)
			continue
		}
		if !arrays[v.Sort] {
			t.add(arrayOf(v.Sort, term.New("const", a)), test(v.Sort, a)...)
			t.add(arrayOf(v.Sort, term.New("write", a, b, c)), append([]term.Term{arrayOf(v.Sort, a)}, test(v.Sort, c)...)...)
		}
		arrays[v.Sort] = true
		state.call(arrayOf(v.Sort, state.part(v.Slot)))
	}
	state.finish(term.New("state", state.state()), syntax.Pos{})
}

// states adds a clause for the states of a block.
func (t *translator) states(name term.Atom, block *model.Block) {
	c := t.begin(block)
	c.finish(term.New(name, c.state()), block.Pos)
}

// claim says that no reachable state is in one of the blocks.
func (t *translator) claim(name string, bad term.Atom, blocks ...*model.Block) {
	t.add(term.New(bad, a), term.New("state", a), term.New(bad+" block", a))
	at := t.Init.Pos
	if len(blocks) == 0 {
		t.add(term.New(bad+" block", a), transform.False)
	} else {
		at = blocks[0].Pos
	}
	for _, block := range blocks {
		t.states(bad+" block", block)
	}
	never := transform.Clause{Head: transform.False, Body: []term.Term{term.New("$reach", a), term.New(bad, a)}}
	unary := func(name term.Atom) term.Functor { return term.Functor{Name: name, Arity: 1} }
	t.Claims = append(t.Claims, statement.Stated{
		Statement: transform.Statement{Name: name, Obligations: []transform.Obligation{{Clause: never, Names: []string{"State"}}}},
		Pos:       at,
		System: &statement.System{
			Init: unary("init"), Trans: term.Functor{Name: "trans", Arity: 3}, Reach: unary("$reach"), If: unary(bad),
			Parts: append([]string{"processes"}, model.Each(t.Variables, func(v *model.Variable) string { return v.Name })...),
		},
	})
}
