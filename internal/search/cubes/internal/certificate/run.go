package certificate

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Terms returns the states of a run as the clauses build them, and the actions between them.
// Its processes are the integers from 1.
func (c Claim) Terms(run *model.Run) (states, actions []term.Term) {
	w := runWriter{c, run.Procs}
	var processes []term.Term
	for p := range run.Procs {
		processes = append(processes, term.Int(p+1))
	}
	parts := []term.Term{term.List(processes...)}
	for i, cells := range c.System.Joined(run.States[0]) {
		parts = append(parts, w.part(i, cells))
	}
	states = append(states, term.New(terms.Functor(c.Layout.Shape).Name, parts...))
	for k, step := range run.Steps {
		rule := c.Recorder.Kernel().Clause(c.Layout.Step, step.Transition)
		head, values := term.Args(rule.Head()), make(term.Subst, rule.Span())
		values.Match(head[0], states[k])
		for i, x := range c.Layout.Params[step.Transition] {
			values[x] = processes[step.Args[i]]
		}
		for i, cells := range c.System.Joined(run.States[k+1]) {
			w.complete(values, i, term.Args(head[2])[i+1], cells)
		}
		states, actions = append(states, values.Apply(head[2])), append(actions, values.Apply(head[1]))
	}
	return states, actions
}

type runWriter struct {
	Claim
	procs int
}

// complete gives values to the variables of t, which is variable i of a state, so that it has some cells.
func (w runWriter) complete(values term.Subst, i int, t term.Term, cells []model.Value) {
	if x, isVar := t.(term.Var); isVar && values[x] == nil {
		values[x] = w.part(i, cells)
	}
	write, ok := term.As(t, w.Layout.Write, 3)
	if !ok {
		return
	}
	w.complete(values, i, write.Arg(0), cells)
	if x, isVar := write.Arg(2).(term.Var); isVar && values[x] == nil {
		for k, cell := range cells {
			if term.Equal(w.index(i, k), values.Apply(write.Arg(1))) {
				values[x] = w.value(i, cell)
			}
		}
	}
}

// part returns a term for variable i.
func (w runWriter) part(i int, cells []model.Value) term.Term {
	usual := w.value(i, cells[len(cells)-1])
	if w.System.Vars[i].Dims == 0 {
		return usual
	}
	array := term.New(w.Layout.Const, usual)
	for k, cell := range cells {
		if value := w.value(i, cell); !term.Equal(value, usual) {
			array = term.New(w.Layout.Write, array, w.index(i, k), value)
		}
	}
	return array
}

// index returns that of cell k of variable i.
func (w runWriter) index(i, k int) term.Term {
	if w.System.Vars[i].Dims == 2 {
		return term.List(term.Int(k/w.procs+1), term.Int(k%w.procs+1))
	}
	return term.Int(k + 1)
}

func (w runWriter) value(i int, v model.Value) term.Term {
	switch t := w.System.Vars[i].Type; {
	case t.Whole != nil:
		return term.Atom(t.Whole.Values[v.Index])
	case t.Kind == model.Enumerated:
		return term.Atom(t.Values[v.Index])
	case t.Kind.Numeric():
		return term.Rational(v.Number)
	}
	return term.Int(v.Index + 1)
}

// Refute has the kernel check a run to a bad state. It spends nanoseconds from m.
func (c Claim) Refute(m *budget.Meter, states, actions []term.Term) (proof.Result, error) {
	of, certifier := c.Problem.System, eval.NewCertifier(m, c.Recorder)
	last := states[len(states)-1]
	links := []term.Term{term.New(of.Init.Name, states[0])}
	for i, action := range actions {
		links = append(links, term.New(of.Trans.Name, states[i], action, states[i+1]))
	}
	reached, err := certifier.Prove(transform.Clause{Head: term.New(of.Reach.Name, last)}, func(g *proof.Goal) error {
		var before []int
		for _, link := range links {
			at, err := certifier.Establish(g, link)
			if err == nil {
				at, err = g.Fold(c.Recorder.Kernel().Clause(of.Reach, len(before)), append(slices.Clip(before), at), nil)
			}
			if err != nil {
				return err
			}
			before = []int{at}
		}
		return g.Close()
	})
	if err != nil {
		return proof.Result{}, err
	}
	bad, err := certifier.Lemma(term.New(of.If.Name, last))
	if err != nil {
		return proof.Result{}, err
	}
	return c.Recorder.Refuted(c.Problem.Name, reached, bad)
}
