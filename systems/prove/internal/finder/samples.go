package finder

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/sample"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// The bounds on sampling. They are in steps, so it goes on past a claim's time limit.
const (
	stateSamples    = 100
	stateSteps      = 100_000_000
	wrongSteps      = 200_000 // for the twins of one proviso, in all the states
	instanceSamples = 12      // for each beginning of a theorem's premise
	instanceSteps   = 5_000
	instanceCost    = 8
)

// states returns some reachable states of the file's system.
func (p *Finder) states(ctx context.Context, claim *statement.Problem) []sample.State {
	if p.sampled == nil {
		prog := program.New(program.FromKernel(p.recorder.Kernel()))
		found, _ := sample.States(budget.NewMeter(ctx).Sub(stateSteps), prog, claim.System, sample.Options{States: stateSamples, Sizes: 3})
		p.sampled = append([]sample.State{}, found...)
	}
	return p.sampled
}

// sampleMishap looks in a few states for a goal that goes wrong.
func (p *Finder) sampleMishap(ctx context.Context, claim *statement.Problem) error {
	ctx = context.WithoutCancel(ctx)
	for _, proviso := range claim.Provisos {
		if t := p.recorder.Result(proviso.Name).Theorem; t != nil && t.Holds() {
			continue
		}
		m, prog := budget.NewMeter(ctx).Sub(wrongSteps), program.New(program.FromClauses(proviso.Clauses()))
		states := []sample.State{{Term: term.Var(0)}}
		if proviso.System != nil {
			states = p.states(ctx, claim)
		}
		for _, s := range states {
			if err := p.wrongIn(m, prog, proviso, s.Term); err != nil {
				return err
			}
		}
	}
	return nil
}

// compare runs samples of a claim on the engine, for the arithmetic that no proviso covers:
// all of a theorem's, and a system's constraints. An error says where the readings differ.
func (p *Finder) compare(ctx context.Context, claim *statement.Problem, found Finding) error {
	if !claim.Computes {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	w := p.newWatch(ctx, claim.System != nil)
	if w == nil {
		return nil
	}
	defer w.Close()
	if claim.System == nil {
		return p.compareTheorem(ctx, w, claim, found)
	}
	if err := p.runWatched(ctx, w, terms.MostGeneral(claim.System.Init)); err != nil {
		return err
	}
	closures := append(leaves(p.claims[claim.Name].Term), claim.System.Trans.Name)
	for _, s := range p.states(ctx, claim) {
		for i, closure := range closures {
			args := []term.Term{closure, s.Term}
			if i == len(closures)-1 {
				args = append(args, term.Args(terms.MostGeneral(claim.System.Trans))[1:]...)
			}
			if err := p.runWatched(ctx, w, term.New("call", args...)); err != nil {
				return fmt.Errorf("%w%s", err, p.inState(claim, s.Term))
			}
		}
	}
	return nil
}

// leaves returns the state predicates of a formula that prove takes.
func leaves(formula term.Term) (found []term.Term) {
	f := terms.Functor(formula)
	if !slices.Contains([]string{"ag/1", "ef/1", "eu/2", "implies/2", "and/2", "or/2", "not/1", "true/0", "false/0"}, fmt.Sprint(string(f.Name), "/", f.Arity)) {
		return []term.Term{formula}
	}
	for _, part := range term.Args(formula) {
		found = append(found, leaves(part)...)
	}
	return found
}

func (p *Finder) compareTheorem(ctx context.Context, w *watch, claim *statement.Problem, found Finding) error {
	text := p.claims[claim.Name].Clause
	sides := term.Args(text.Term)
	left, right := w.wrap(sides[0], text), w.wrap(sides[1], text)
	goal := term.New(",", left, right)
	if terms.Functor(text.Term).Name == "<=>" {
		goal = term.New(";", goal, term.New(",", right, left))
	}
	samples := [][]transform.Binding{nil}
	if found.Theorem != nil && !found.Theorem.Holds() {
		samples = append(samples, found.Theorem.Bindings())
	}
	prog := program.New(program.FromClauses(claim.Clauses()))
	for _, o := range claim.Obligations {
		samples = append(samples, instances(ctx, prog, o)...)
	}
	for _, bindings := range samples {
		values := make(term.Subst, len(text.Names))
		for _, b := range bindings { // a variable that is left open becomes a small number
			values[slices.Index(text.Names, b.Name)] = term.Map(b.Value, func(v term.Var) term.Term { return term.Int(v % 3) })
		}
		if err := p.runWatched(ctx, w, values.Apply(goal)); err != nil {
			return err
		}
	}
	return nil
}

// instances returns small values for which an obligation's body holds up to one of its calls.
// To stop short matters: where the readings differ, the whole body may have no logical solution.
func instances(ctx context.Context, prog *program.Program, o transform.Obligation) (found [][]transform.Binding) {
	for n, literal := range o.Body {
		if transform.Given(literal) && n < len(o.Body)-1 {
			continue
		}
		s := eval.Solver{Meter: budget.NewMeter(ctx), Order: eval.Constrained}
		s.Reset(terms.Span(terms.Atoms(o.Clause)), instanceSteps)
		limit := len(found) + instanceSamples
		s.Enumerate(prog.Atoms(o.Body[:n+1]...), instanceCost, func() bool {
			var bindings []transform.Binding
			for v := range term.Vars(term.List(o.Body[:n+1]...)) {
				if name := o.Names[v]; name != "" && name != "_" {
					bindings = append(bindings, transform.Binding{Name: name, Value: s.Apply(v)})
				}
			}
			found = append(found, bindings)
			return len(found) == limit
		})
	}
	return found
}
