// Package present shows the states and steps of a Cubicle model in its own names.
// It takes those of packages logic and program alike. No verdict rests on it.
package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// New returns the presenter of a model.
func New(m *model.Model, meter translate.Meter) statement.Presenter {
	words := &statement.Words{Init: m.Init.Pos, Size: m.Size}
	for _, b := range m.Transitions {
		words.Transitions = append(words.Transitions, statement.Block{Name: b.Name, Pos: b.Pos})
	}
	if m.Unsafe == nil && m.Invariants == nil {
		words.Doubts = append(words.Doubts, statement.Warning{Pos: m.Init.Pos, Message: "the model has no unsafe block, so safe says nothing"})
	}
	for _, b := range slices.Concat(m.Invariants, m.Unsafe) {
		if m.Valid(model.Not(b.Guard), model.NewBudget(meter)) {
			words.Doubts = append(words.Doubts, statement.Warning{Pos: b.Pos, Message: "no state satisfies this " + b.Name + " block, so it says nothing"})
		}
	}
	for _, at := range m.Gaps {
		words.Doubts = append(words.Doubts, statement.Warning{Pos: at, Message: "these branches may not cover every case, " +
			"and where none applies the new value is any of its type: end with `| _ : ...`"})
	}
	return statement.Presenter{
		Sized: m.Size == 0, Words: words,
		Unsafe:    model.Each(m.Unsafe, func(b *model.Block) syntax.Pos { return b.Pos }),
		Variables: func(state term.Term) []statement.Variable { return newView(m, state).variables() },
		Action:    func(state, action term.Term) string { return newView(m, state).action(action) },
		Breaks: func(claim string, state term.Term) (statement.Block, []int, bool) {
			return newView(m, state).breaks(claim)
		},
	}
}

// A view is one state.
type view struct {
	*model.Model
	parts     []term.Term
	processes []term.Term // in order
}

func newView(m *model.Model, state term.Term) view {
	args := term.Args(state)
	processes, _ := term.Items(args[0])
	slices.SortFunc(processes, term.Compare)
	return view{m, args[1:], slices.CompactFunc(processes, term.Equal)}
}

func (s view) action(action term.Term) string {
	f, _ := term.FunctorOf(action)
	if f.Arity == 0 {
		return string(f.Name)
	}
	return string(f.Name) + "(" + strings.Join(model.Each(term.Args(action), s.process), ", ") + ")"
}

// variables gives a matrix as its rows.
func (s view) variables() (variables []statement.Variable) {
	var add func(v *model.Variable, indexes []term.Term)
	add = func(v *model.Variable, indexes []term.Term) {
		shown := statement.Variable{Name: v.Name, Array: v.Indexes > 0, Row: model.Each(indexes, s.process)}
		if !shown.Array {
			shown.Values = []string{s.value(v.Sort, s.parts[v.Slot])}
		}
		for i := 0; shown.Array && i < len(s.processes); i++ {
			if longer := append(slices.Clip(indexes), s.processes[i]); len(longer) < v.Indexes {
				add(v, longer)
			} else {
				shown.Values = append(shown.Values, s.value(v.Sort, cell(s.parts[v.Slot], longer)))
			}
		}
		if shown.Values != nil {
			variables = append(variables, shown)
		}
	}
	for _, v := range s.Variables {
		add(v, nil)
	}
	return variables
}

// cell reads an array that is writes over a constant, or nested lists.
func cell(array term.Term, indexes []term.Term) term.Term {
	index := indexes[0]
	if len(indexes) > 1 {
		index = term.List(indexes...)
	}
	for {
		switch args := term.Args(array); model.Operator(array) {
		case "write":
			if term.Equal(args[1], index) {
				return args[2]
			}
			array = args[0]
		case "const":
			return args[0]
		case term.Cons:
			for _, i := range indexes {
				items, _ := term.Items(array)
				array = items[i.(term.Int)-1]
			}
			return array
		default:
			return array
		}
	}
}

func (s view) value(sort *model.Sort, x term.Term) string {
	if unknown, ok := term.As(x, "any", 1); ok {
		return "any" + syntax.Format(unknown.Arg(0))
	}
	n := term.Exact(x)
	switch atom, isAtom := x.(term.Atom); {
	case sort.Kind == model.Process:
		return s.process(x)
	case sort.Kind == model.Abstract:
		return sort.Name + label(x)
	case isAtom:
		return string(atom)
	case n == nil:
		return syntax.Format(x)
	case sort.Kind == model.Integer:
		return n.RatString()
	}
	if digits, exact := n.FloatPrec(); exact {
		return n.FloatString(max(digits, 1))
	}
	return n.RatString()
}

// label tells apart the values that have no name in the model.
func label(x term.Term) string {
	if named, ok := term.As(x, "v", 2); ok {
		x = named.Arg(1)
	}
	if n, ok := x.(term.Int); ok && n >= 0 {
		return fmt.Sprint(n)
	}
	return "(" + syntax.Format(x) + ")"
}

// process says as much of a pointer that is outside as the model can tell.
func (s view) process(x term.Term) string {
	place, found := slices.BinarySearchFunc(s.processes, x, term.Compare)
	if found {
		return fmt.Sprint("#", place+1)
	}
	text := "outside"
	if s.ComparesPointers || s.OrdersPointers {
		text += label(x)
	}
	switch {
	case !s.OrdersPointers:
		return text
	case place < len(s.processes):
		return fmt.Sprintf("%s before #%d", text, place+1)
	}
	return fmt.Sprintf("%s after #%d", text, place)
}
