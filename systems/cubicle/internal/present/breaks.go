package present

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
)

const maxTests = 10_000_000 // of formulas, in the search for one block

// An evaluation tests the model's formulas in a state.
type evaluation struct {
	view
	bound []term.Term // the process that each variable stands for
	tests int
	open  bool // some value was not known, or there were too many tests
}

// breaks returns the first block of a claim that holds in the state, and its parameters.
func (s view) breaks(claim string) (_ statement.Block, processes []int, ok bool) {
	blocks := s.Unsafe
	for i := range s.Invariants {
		if claim == fmt.Sprint("invariant_", i+1) {
			blocks = s.Invariants[i : i+1]
		}
	}
	e := evaluation{view: s, bound: make([]term.Term, len(s.Processes))}
	for _, b := range blocks {
		e.open = false
		if processes, ok := e.choose(b, nil); ok && !e.open {
			return statement.Block{Name: b.Name, Pos: b.Pos}, processes, true
		}
	}
	return statement.Block{}, nil, false
}

// choose gives a block's remaining parameters distinct processes that satisfy its guard.
func (e *evaluation) choose(b *model.Block, chosen []int) (processes []int, ok bool) {
	if len(chosen) == len(b.Parameters) {
		return chosen, e.holds(b.Guard)
	}
	for i, p := range e.processes {
		if slices.Contains(chosen, i+1) || e.open {
			continue
		}
		e.bound[b.Parameters[len(chosen)]] = p
		if processes, ok := e.choose(b, append(chosen, i+1)); ok {
			return processes, true
		}
	}
	return nil, false
}

func (e *evaluation) holds(f model.Expr) bool {
	if e.tests++; e.tests > maxTests {
		e.open = true
		return false
	}
	switch args := term.Args(f); model.Operator(f) {
	case "not":
		return !e.holds(args[0])
	case "and":
		return !slices.ContainsFunc(args, func(part model.Expr) bool { return !e.holds(part) })
	case "or":
		return slices.ContainsFunc(args, e.holds)
	case "forall", "exists":
		x, body := model.Binding(f)
		sought := model.Operator(f) == "exists"
		return sought == slices.ContainsFunc(e.processes, func(p term.Term) bool {
			e.bound[x] = p
			return e.holds(body) == sought
		})
	case "eq", "same":
		return term.Equal(e.read(args[0]), e.read(args[1]))
	case "less":
		return term.Compare(e.read(args[0]), e.read(args[1])) < 0
	case "equal":
		return e.number(args[0]).Cmp(e.number(args[1])) == 0
	case "smaller":
		return e.number(args[0]).Cmp(e.number(args[1])) < 0
	}
	return f == model.True
}

func (e *evaluation) read(x model.Expr) term.Term {
	if v, ok := x.(term.Var); ok {
		return e.bound[v]
	}
	slot, indexes, ok := model.AsCell(x)
	if !ok {
		return x
	}
	value := e.parts[slot]
	if len(indexes) > 0 {
		processes := model.Each(indexes, e.read)
		if slices.ContainsFunc(processes, func(p term.Term) bool { _, in := slices.BinarySearchFunc(e.processes, p, term.Compare); return !in }) {
			e.open = true
			return x
		}
		value = cell(value, processes)
	}
	e.open = e.open || model.Operator(value) == "any"
	return value
}

func (e *evaluation) number(x model.Expr) *big.Rat {
	switch args := term.Args(x); model.Operator(x) {
	case "+":
		return new(big.Rat).Add(e.number(args[0]), e.number(args[1]))
	case "-":
		return new(big.Rat).Sub(e.number(args[0]), e.number(args[1]))
	case "*":
		return new(big.Rat).Mul(e.number(args[0]), e.number(args[1]))
	}
	if n := term.Exact(e.read(x)); n != nil {
		return n
	}
	e.open = true
	return new(big.Rat)
}
