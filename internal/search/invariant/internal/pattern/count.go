package pattern

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A count compares a list with a number, plus an offset. It looks at those cells
// of the list that fit a letter, its class. The larger the class, the more states
// the count holds. The list may be a number too, whose cells carry nothing.
type count struct {
	list, number place
	relation     relation
	class        *Pattern
	offset       int // if negative, the number is at least -offset
}

type relation uint8

const (
	more   relation = iota // the class has more cells than the number
	after                  // a cell of the class has at least that many before it
	before                 // a cell of the class has fewer than that many before it
	fewer                  // the cells outside the class are fewer than the number
)

func (c *count) holds(m *budget.Meter, v *shape.Value) bool {
	var room [16]*shape.Value
	units, ok := c.number.cells(room[:0], v)
	needed := len(units) + c.offset
	cells, _ := c.list.cells(room[:0], v)
	if !ok || needed < 0 || m.Spend(len(cells)) != nil {
		return false
	}
	inClass := func(cell *shape.Value) bool { return c.class.fits(m, cell) }
	switch c.relation {
	case after:
		return slices.ContainsFunc(cells[min(needed, len(cells)):], inClass)
	case before:
		return slices.ContainsFunc(cells[:min(needed, len(cells))], inClass)
	}
	inside := 0
	for _, cell := range cells {
		if inClass(cell) {
			inside++
		}
	}
	if c.relation == fewer {
		return len(cells)-inside < needed
	}
	return inside > needed
}

// counting returns a pattern with a count that holds x and no sample, or nil.
// The class begins as the letter of one or two of x's own cells.
func (s *Samples) counting(m *budget.Meter, x *shape.Value, r relation) *Pattern {
	all := places(nil, x, nil)
	best := contest{samples: s, meter: m}
	for _, offset := range []int{-1, 0, 1} {
		for i, list := range all {
			cells, _ := list.cells(nil, x)
			for j, number := range all {
				if i == j || !number.typ.Number || list.typ.Number && r != more {
					continue
				}
				for n := 1; n <= 2; n++ {
					for seeds := range subsets(cells, n) {
						if m.Spend(buildCost*x.Compounds()) != nil {
							return nil
						}
						var e embedding
						p := e.build(x)
						p.count = &count{list, number, r, e.gap(list.typ, seek, seeds), offset}
						if p.Matches(m, x) {
							best.enter(p, e.slots)
						}
					}
				}
			}
		}
	}
	return best.winner()
}

// The variables of a count's template.
const (
	listVar term.Var = iota
	numberVar
	firstOther
)

// template returns the most general state of type t with both places.
func (c *count) template(t *shape.Type, number term.Term) term.Term {
	next := firstOther
	var build func(t *shape.Type, list, units []turn) term.Term
	build = func(t *shape.Type, list, units []turn) term.Term {
		switch {
		case list == nil && units == nil:
			next++
			return next - 1
		case len(list) == 0 && units == nil:
			return listVar
		case len(units) == 0 && list == nil:
			return number
		}
		constructor := t.Constructors[slices.Concat(list, units)[0].constructor]
		args := make([]term.Term, len(constructor.Args))
		for i, arg := range constructor.Args {
			args[i] = build(arg, beyond(list, i), beyond(units, i))
		}
		return term.New(constructor.Head.(*term.Compound).Name(), args...)
	}
	return build(t, c.list.route, c.number.route)
}

// beyond returns the rest of a route if it goes into that argument, or else nil.
func beyond(route []turn, arg int) []turn {
	if len(route) == 0 || route[0].arg != arg {
		return nil
	}
	return route[1:]
}

func (c *count) numerals() *automaton.Numerals {
	symbols := c.number.typ.Constructors
	return &automaton.Numerals{Zero: symbols[1-c.number.cell].Head, Succ: symbols[c.number.cell].Head.(*term.Compound).Name()}
}

// automaton returns the state for the values of t that rest accepts and c holds of.
func (c *count) automaton(t *shape.Type, rest *automaton.State) *automaton.State {
	num := c.numerals()
	counter := &automaton.State{Hint: [...]string{"more", "after", "before", "fewer"}[c.relation], Counts: num}
	r, _ := c.class.rule(c.list.cell)
	n := term.Var(len(r.Args))
	next := num.Plus(n, 1)
	inside := r.Body(r.Head)
	onward := []automaton.Test{{State: counter, Arg: term.Var(c.list.rest), Bound: n}}
	cell := func(bound term.Term, body ...[]automaton.Test) automaton.Clause {
		return automaton.Clause{Arg: r.Head, Bound: bound, Body: slices.Concat(body...)}
	}
	switch c.relation {
	case more:
		counter.Clauses = []automaton.Clause{cell(num.Zero, inside), cell(next, inside, onward), cell(n, onward)}
	case after:
		counter.Clauses = []automaton.Clause{cell(num.Zero, inside), cell(next, onward), cell(n, onward)}
	case before:
		counter.Clauses = []automaton.Clause{cell(next, inside), cell(next, onward)}
	case fewer:
		end := automaton.Clause{Arg: c.list.typ.Constructors[1-c.list.cell].Head, Bound: next}
		counter.Clauses = []automaton.Clause{end, cell(n, inside, onward), cell(next, onward)}
	}
	state := c.template(t, num.Plus(numberVar, max(-c.offset, 0)))
	body := []automaton.Test{{State: rest, Arg: state}, {State: counter, Arg: listVar, Bound: num.Plus(numberVar, max(c.offset, 0))}}
	return &automaton.State{Hint: "part", Clauses: []automaton.Clause{{Arg: state, Body: body}}}
}
