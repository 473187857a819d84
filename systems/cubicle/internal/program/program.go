// Package program writes a Cubicle model as Prolog, for the model checker. No proof rests on it.
//
// A state is s(Ps, Variable...), where Ps is [1, ..., N] and an array is a list. Pointers
// and abstract values have no end, so their cells are lazy: one holds any(K) until a step
// tests it, and only then takes each value that the rest of the state can tell apart. A
// step thaws those into Prolog's variables, and freezes its result. That also renames the
// values v(Type, K), and the fractions that ordered pointers have outside the processes.
//
// The invariant is that a state stands for all that fill in its any(K), up to a renaming,
// and that those are all reachable. So the graph is finite if the numbers take finitely
// many values, and has a bad run exactly as short as the instance has.
package program

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
)

//go:embed library.pl
var library string

type translator struct {
	*model.Model
	*model.Budget
	lazy                 []int // the slots of pointers and abstract values
	main, steps, helpers []syntax.Clause
	widths               map[int]bool // the numbers of lists for which process is defined
	loops                int
	called               map[term.Atom]bool // the names of all goals so far
}

// Translate returns the claims and the system: init/1, instance/2 and trans/3.
// It adds to the model's presenter what is peculiar to these clauses.
func Translate(m *model.Model, work *model.Budget, presenter statement.Presenter) ([]syntax.Clause, statement.Presenter) {
	t := &translator{Model: m, Budget: work, widths: map[int]bool{}, called: map[term.Atom]bool{}}
	for _, v := range m.Variables {
		if v.Sort.Kind == model.Process || v.Sort.Kind == model.Abstract {
			t.lazy = append(t.lazy, v.Slot)
		}
	}
	t.instance()
	for i, block := range m.Invariants {
		t.claim(fmt.Sprint("invariant_", i+1), fmt.Sprint("breaks_invariant_", i+1), block)
	}
	t.claim("safe", "unsafe", m.Unsafe...)
	for i, block := range m.Transitions {
		t.transition(i+1, block)
	}
	if m.Transitions == nil {
		t.transition(1, &model.Block{Name: "none", Pos: m.Init.Pos, Guard: model.False})
	}
	if t.lazy != nil {
		presenter.Concrete = "concrete"
		t.called[presenter.Concrete] = true
		t.freezing()
	}
	t.types()
	names := model.Each(m.Variables, func(v *model.Variable) string { return v.Name })
	presenter.Legend = "s(" + strings.Join(append([]string{"Processes"}, names...), ", ") + ")"
	presenter.Symmetry, presenter.Asymmetry = t.symmetry()
	return slices.Concat(t.main, t.steps, t.helpers, t.library()), presenter
}

func (t *translator) claim(name, bad string, blocks ...*model.Block) {
	if blocks == nil {
		blocks = []*model.Block{{Pos: t.Init.Pos, Guard: model.False}}
	}
	property := term.New("property", term.Atom(name), term.New("ag", term.New("not", term.Atom(bad))))
	t.main = append(t.main, syntax.Clause{Term: term.New(":-", property), Pos: blocks[0].Pos})
	for _, block := range blocks {
		c := t.newClause(block)
		state, _ := c.enter()
		t.main = append(t.main, c.finish(term.New(term.Atom(bad), state), c.goals...))
	}
}

// types lists the values of each enumeration that a goal asks for.
func (t *translator) types() {
	for _, v := range t.Variables {
		if name := typeName(v.Sort); t.called[name] {
			delete(t.called, name)
			for _, value := range v.Sort.Values {
				t.helpers = append(t.helpers, syntax.Clause{Term: term.New(name, value), Pos: v.Pos})
			}
		}
	}
}

func typeName(s *model.Sort) term.Atom { return term.Atom("a_" + s.Name) }

// freezing defines frozen/2 and thawed/2, of whole states.
func (t *translator) freezing() {
	c := t.newClause(t.Init)
	before, cells := c.state(), c.cells()
	c.call("freeze_cells", cells)
	pass := func(name term.Atom, more ...term.Term) {
		old := c.cells()
		c.renew()
		c.call(name, append([]term.Term{old, c.cells()}, more...)...)
	}
	if t.called["abstract"] || t.called["compared_pointer"] {
		pass("rename", c.fresh("Met"))
	}
	if t.called["ordered_pointer"] {
		pass("spread")
	}
	t.helpers = append(t.helpers, c.finish(term.New("frozen", before, c.state()), c.goals...))

	c = t.newClause(t.Init)
	before = c.state()
	c.thaw()
	t.helpers = append(t.helpers, c.finish(term.New("thawed", before, c.state()), c.goals...))
}

// library returns the clauses of library.pl that the others lead to.
func (t *translator) library() (used []syntax.Clause) {
	var all []syntax.Clause
	for c, err := range syntax.Read(syntax.Source{Data: []byte(library)}, nil) {
		if err != nil {
			panic(err)
		}
		c.Pos = t.Init.Pos
		all = append(all, c)
	}
	var note func(term.Term)
	note = func(part term.Term) {
		t.called[model.Operator(part)] = true
		for _, arg := range term.Args(part) {
			note(arg)
		}
	}
	for known := -1; known != len(t.called); {
		known, used = len(t.called), nil
		for _, c := range all {
			head := c.Term
			if rule, ok := term.As(head, ":-", 2); ok {
				head = rule.Arg(0)
			}
			if t.called[model.Operator(head)] {
				note(c.Term)
				used = append(used, c)
			}
		}
	}
	return used
}
