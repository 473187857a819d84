package hoare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// An opening is a lemma that says what a Proc's two clauses say, as one: its steps' variables have
// values, its calls are made or switched off, and an equation, which comes last, gives its status and results.
// To unfold a call would double the goals. To use this lemma does not.
type opening struct{ smt.Lemma }

// A variant tells the openings apart. What is promised of the inputs is long, is much the same
// for each call, and is seldom needed, since the caller knows it.
type variant struct {
	proc     *logic.Proc
	promises bool
}

func (c *certifier) variant(f *frame) variant {
	return variant{f.proc, c.thorough || slices.ContainsFunc(f.promises, func(h *logic.Expr) bool { return c.needs.used[h] })}
}

// open adds to a list the openings for the callees that a frame expands, unless they have been made.
func (c *certifier) open(f *frame, all []*opening) []*opening {
	for i := range f.proc.Steps {
		inner := f.callees[i].frame
		if inner == nil {
			continue
		}
		if v := c.variant(inner); c.openings[v] == nil {
			c.openings[v] = c.newOpening(v.proc, v.promises)
			all = append(all, c.openings[v])
		}
		all = c.open(inner, all)
	}
	return all
}

func (c *certifier) newOpening(proc *logic.Proc, promises bool) *opening {
	b, flow := c.builder, proc.Flow()
	on := b.Var("on", logic.Bool)
	args := slices.Concat([]*logic.Expr{on}, proc.In, []*logic.Expr{proc.Status}, proc.Out)
	// Only with a witness is a lemma's head a conjunction, which can be unfolded.
	lemma := lower.Lemma{Vars: args, Witnesses: []*logic.Expr{b.Var("any", logic.Term)}, Proc: proc, Args: args}
	var parts, running []*logic.Expr
	if promises {
		running = slices.Clone(proc.Given)
		for _, v := range proc.In {
			running = append(running, promise(v, v.Sort))
		}
	}
	for i, s := range proc.Steps {
		taken := flow.Taken[i]
		switch s.Action {
		case logic.Choose:
			running = append(running, taken.Implies(s.Holds))
		case logic.Call:
			atom := slices.Concat([]*logic.Expr{on.And(taken)}, s.Args, []*logic.Expr{s.Status}, s.Vars)
			parts = append(parts, b.Atom(string(c.Context.Lowered.Run(s.Callee).Name), atom...))
			lemma.Witnesses = append(lemma.Witnesses, s.Status)
			taken = taken.And(s.Status.Eq(b.Int(int64(logic.Returned))))
		}
		for _, v := range s.Vars {
			lemma.Witnesses = append(lemma.Witnesses, v)
			running = append(running, taken.Implies(v.Meets(v.Sort)))
		}
	}
	ends, values := args[1+len(proc.In):], slices.Concat([]*logic.Expr{flow.Status}, flow.Results)
	for i, v := range ends {
		values[i] = on.Ite(values[i], b.Zero(v.Sort))
	}
	parts = append(parts, on.Implies(b.And(running...)), b.Construct("end", ends...).Eq(b.Construct("end", values...)))
	lemma.Body = b.And(parts...)
	return &opening{smt.Lemma{Lemma: lemma}}
}

func (c *certifier) proveOpening(o *opening) error {
	g, err := c.Context.Claim(c.meter, &o.Lemma)
	if err != nil {
		return err
	}
	run, _, off, err := g.Unfold(0, false)
	if err != nil {
		return err
	}
	if err := errors.Join(run.Offer(o.Witnesses...), c.switchOff(o, off)); err != nil {
		return err
	}
	for _, g := range []*smt.Goal{run, off} {
		g.Abstract = true
		if err := closeGoal(g, nil); err != nil {
			return fmt.Errorf("the body of %s: %w", o.Proc.Name, err)
		}
	}
	return c.Context.Recorder.Finish()
}

// switchOff offers zeros as the witnesses for a call that is not made, and so makes none of its own.
func (c *certifier) switchOff(o *opening, g *smt.Goal) error {
	for _, w := range o.Witnesses {
		g.Bind(w, c.Context.Lowered.Zero(w.Sort))
	}
	for _, s := range o.Proc.Steps {
		if s.Action != logic.Call {
			continue
		}
		off := c.Context.Recorder.Kernel().Clauses(c.Context.Lowered.Run(s.Callee).Functor)[1]
		if err := g.Instantiate(off, term.Args(off.Head())[1:1+len(s.Args)], s.Args); err != nil {
			return err
		}
	}
	return g.Offer(o.Witnesses...)
}

// useOpening opens the call at a position. It gives the steps' variables names, which are those
// that the queries had where there are any, and returns the positions of the frame's own calls.
func (w *walk) useOpening(f *frame, names logic.Subst, at int) (calls []int, err error) {
	o := w.openings[w.variant(f)]
	in := smt.Instance{Lemma: &o.Lemma, Args: make([]*logic.Expr, len(o.Vars))}
	for _, v := range o.Witnesses {
		if names[v] = f.copies[v]; names[v] == nil {
			names[v] = w.builder.Var(v.Name, v.Sort)
		}
		in.Witnesses = append(in.Witnesses, names[v])
	}
	next := w.goal.Kernel().Len()
	if err := w.goal.Use(in, at); err != nil {
		return nil, err
	}
	w.equations = append(w.equations, w.goal.Kernel().Len()-1)
	calls = make([]int, len(f.proc.Steps))
	for i, s := range f.proc.Steps {
		if s.Action != logic.Call {
			continue
		}
		for terms.Functor(w.goal.Kernel().Fact(next)) != w.Context.Lowered.Run(s.Callee).Functor {
			next++
		}
		calls[i] = next
		next++
	}
	return calls, nil
}
