package systems

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/symmetry"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
	"github.com/pleat/pleat/systems/internal/orbit"
	"github.com/pleat/pleat/transform/statement"
)

// A Reduction says how far the symmetry that a search has used is known to hold. It is empty if none was used.
type Reduction string

// The reductions.
const (
	// SymmetryChecked says that it was tested on every state of the orbits visited, or follows from the text.
	SymmetryChecked Reduction = "checked"
	// SymmetrySampled says that it was tested on some of them. For the others the directive is trusted.
	SymmetrySampled Reduction = "sampled"
)

// symmetries is what an exploration has for the sake of symmetry. One of the whole
// system has a second, of representatives, for the claims that allow it.
type symmetries struct {
	reduced    *exploration // nil if there is no symmetry
	useReduced bool         // for the claim in hand

	// These are of the exploration of representatives.
	form     *symmetry.Form
	audit    *orbit.Audit // of its graph
	lopsided []bool       // for each state predicate: it tells processes apart, or may
	surveyed bool         // the small instances have been tested
	wanted   []int        // the state predicates of the claim in hand
}

// errLopsided ends the search of representatives for a claim that needs all states.
var errLopsided = errors.New("a state predicate tells processes apart")

// readForm returns the form of symmetric states, or nil if none is to be used.
func readForm(file *statement.File, opts Options) (*symmetry.Form, error) {
	switch {
	case opts.NoSymmetry:
		return nil, nil
	case len(file.Symmetric) > 1:
		return nil, faultAt(file.Symmetric[1].Pos, errors.New("a file has one symmetric directive at most, for the whole state"))
	case len(file.Symmetric) == 1:
		form, err := symmetry.Read(file.Symmetric[0].Term)
		if err != nil {
			return nil, faultAt(file.Symmetric[0].Pos, err)
		}
		return form, nil
	case !opts.Symmetry:
		return nil, nil
	case file.Symmetry != nil:
		return symmetry.Read(file.Symmetry)
	case file.Asymmetry.Message != "":
		return nil, faultAt(file.Asymmetry.Pos, errors.New("--symmetry needs interchangeable processes, but "+file.Asymmetry.Message))
	}
	return nil, fmt.Errorf("%s has no symmetric directive, and --symmetry can derive one only for a .cub model", file.Name)
}

// reduce prepares the exploration of representatives, with the claims that are ag or ef of a state formula.
// A justification names states off its path, so it needs the whole system.
func (x *exploration) reduce() error {
	form, err := readForm(x.file, x.Options)
	if form == nil || err != nil || x.Why {
		return err
	}
	claims := &claimSet{Vocabulary: formula.Vocabulary{Labelled: x.claims.Labelled}, text: x.claims.text}
	for _, c := range x.claims.list {
		if c.temporal == nil || c.quantified != nil {
			continue
		}
		f := c.temporal.Formula
		for f.Op == formula.Not {
			f = f.Args[0]
		}
		if (f.Op == formula.AG || f.Op == formula.EF) && f.Args[0].Local() {
			if err := claims.readProperty(x.file, &c); err != nil {
				return err
			}
			claims.list = append(claims.list, c)
		}
	}
	x.reduced = newExploration(x.file, claims, x.Options)
	x.reduced.form, x.reduced.lopsided = form, make([]bool, len(claims.Atoms))
	return nil
}

// inUse returns the exploration that the claim in hand is about.
func (x *exploration) inUse() *exploration {
	if x.useReduced {
		return x.reduced
	}
	return x
}

// onOrbits runs work on the exploration of representatives, and reports whether that has settled the matter.
func (x *exploration) onOrbits(work func(*exploration) (Result, error)) (result Result, settled bool, err error) {
	r := x.reduced
	x.useReduced, r.warned = true, x.warned
	result, err = work(r)
	x.loading, x.warned = r.loading, r.warned
	if breach, ok := errors.AsType[*orbit.Breach](err); ok {
		return Result{}, true, r.breached(breach)
	}
	if _, open := errors.AsType[*openState](err); open || errors.Is(err, errLopsided) {
		x.useReduced = false
		return Result{}, false, nil
	}
	return result, true, err
}

// checkOrbits checks a claim on representatives, and reports whether it could.
func (x *exploration) checkOrbits(ctx context.Context, c claim) (result Result, settled bool, err error) {
	x.useReduced = false
	if x.reduced == nil {
		return Result{}, false, nil
	}
	i := slices.IndexFunc(x.reduced.claims.list, func(own claim) bool { return own.Name == c.Name })
	if i < 0 {
		return Result{}, false, nil
	}
	return x.onOrbits(func(r *exploration) (Result, error) {
		c := r.claims.list[i]
		r.wanted = nil
		for f := range c.temporal.Formula.All {
			if f.Op == formula.Atom {
				r.wanted = append(r.wanted, f.Index)
			}
		}
		if err := r.suspect(ctx); err != nil {
			return Result{}, err
		}
		return r.check(ctx, c)
	})
}

// suspect rules out the state predicates whose text may name a process.
func (x *exploration) suspect(ctx context.Context) error {
	if err := x.start(ctx); err != nil {
		return err
	}
	processes, err := x.audit.Processes(ctx)
	for _, atom := range x.wanted {
		// The small instances show what a smaller number does.
		x.lopsided[atom] = x.lopsided[atom] || x.file.Symmetry == nil && x.claims.text.MayNameProcess(x.claims.Atoms[atom], largestSurveyed, processes)
	}
	return x.audited(err)
}

// suspectLists rules out the state predicates that may be true of just one state in a large orbit, which no sample would find.
func (x *exploration) suspectLists(ctx context.Context) error {
	processes, err := x.audit.Processes(ctx)
	for _, atom := range x.wanted {
		x.lopsided[atom] = x.lopsided[atom] || x.claims.text.MayListProcesses(x.claims.Atoms[atom], largestSurveyed+1, processes)
	}
	return err
}

// audited notes what the audit has seen of the state predicates, and returns errLopsided if that concerns the claim in hand.
func (x *exploration) audited(err error) error {
	for atom := range x.lopsided {
		x.lopsided[atom] = x.lopsided[atom] || x.audit.Differs(atom)
	}
	if err == nil && slices.ContainsFunc(x.wanted, func(atom int) bool { return x.lopsided[atom] }) {
		return errLopsided
	}
	if errors.Is(err, graph.ErrUnsteady) {
		return x.unsteady()
	}
	return err
}

// confirm makes the tests of symmetry that are due before a verdict.
func (x *exploration) confirm(ctx context.Context) error {
	if x.audit == nil {
		return nil
	}
	err := x.audit.Finish(ctx)
	if err == nil && x.audit.SampledPredicates() && x.file.Symmetry == nil {
		err = x.suspectLists(ctx)
	}
	err = x.audited(err)
	if err != nil || x.surveyed || x.Size == nil || x.reduction() == SymmetryChecked {
		return err
	}
	for size := 2; err == nil && size <= largestSurveyed && size < *x.Size; size++ {
		err = x.survey(ctx, size)
	}
	x.surveyed = err == nil
	return x.audited(err)
}

const largestSurveyed = 3

// survey tests a small instance. Its orbits are small enough to be taken whole, and what
// tells processes apart in a rare state of a large instance mostly does so there too.
func (x *exploration) survey(ctx context.Context, size int) error {
	opts := x.Options
	opts.Size, opts.Depth, opts.Progress, opts.Engine.Output, opts.Engine.ErrorOutput = &size, nil, nil, io.Discard, io.Discard
	small := newExploration(x.file, x.claims, opts)
	small.form, small.lopsided = x.form, x.lopsided
	defer small.close()
	err := small.start(ctx)
	for err == nil && !small.graph.Complete() && !small.audit.Spent() {
		err = small.step(ctx)
	}
	if _, breached := errors.AsType[*orbit.Breach](err); breached {
		return err
	}
	return budget.Cause(ctx) // the model need not have an instance of this size, nor work in it
}

func (x *exploration) reduction() Reduction {
	switch {
	case x.audit == nil:
		return ""
	case x.file.Symmetry != nil || x.audit.Exhaustive():
		return SymmetryChecked
	}
	return SymmetrySampled
}

// statesOf returns the states of a run that goes through those of a path, or through their orbits.
func (x *exploration) statesOf(ctx context.Context, path []graph.State) (states []term.Term, err error) {
	if x.audit != nil {
		states, err = x.audit.Lift(ctx, path)
		return states, x.audited(err)
	}
	states = make([]term.Term, len(path))
	for i, s := range path {
		if states[i], err = x.graph.Term(s); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// breached words the fault of transitions that are not symmetric.
func (x *exploration) breached(b *orbit.Breach) error {
	var moves []string
	for position, process := range b.Permutation {
		if int(process) != position {
			moves = append(moves, fmt.Sprintf("%d->%d", process+1, position+1))
		}
	}
	renaming := "with the processes renamed " + strings.Join(moves, ", ")
	var lines []string
	if b.Failure != nil {
		lines = []string{"trans gives the successors of " + x.show(b.From), renaming + ", it fails in " + x.show(b.FromImage) + ": " + b.Failure.Error()}
	} else {
		lines = []string{"there is a step", "  from " + x.show(b.From), "  to   " + x.show(b.To), "but " + renaming + " there is none", "  from " + x.show(b.FromImage), "  to   " + x.show(b.ToImage)}
	}
	fault := &syntax.Error{Pos: syntax.Pos{File: x.file.Name, Line: 1, Column: 1}}
	if len(x.file.Symmetric) > 0 {
		fault.Pos = x.file.Symmetric[0].Pos
	}
	fault.Msg = b.Error() + ": " + strings.Join(append(lines, "mend the form or the model, or use --no-symmetry"), "\n  ")
	return fault
}
