package induction

import (
	"context"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const (
	// hardSlice is the slice from which earlier theorems get their share.
	hardSlice = 1 << 17
	// assumptionSteps is the effort of testing one assumption.
	assumptionSteps = 1 << 15
)

// A Prover decides the theorems, and the ef and eu properties, of one file. What
// it proves becomes a lemma for what it is asked next.
type Prover struct {
	recorder *proof.Recorder
	program  program

	// The file's assumptions, its theorems that are proved, and all the kernel's lemmas.
	assumed, stated, invented catalogue[*transform.Rule]
}

// New returns a prover that records its proofs with recorder, and may use the
// recorder's lemmas and assumptions. The program must not change while it is in use.
func New(recorder *proof.Recorder) *Prover {
	p := &Prover{recorder: recorder, program: newProgram(recorder.Kernel())}
	for _, r := range recorder.Theorems() {
		p.stated.add(r, r.Clause())
	}
	for _, r := range slices.Backward(recorder.Kernel().Assumptions()) {
		p.assumed.add(r, r.Clause())
	}
	return p
}

// Prove searches until the claim is decided or ctx is done. If the claim is hard,
// it also works on the earlier theorems, in case it needs them. Running out of
// time is an outcome; an error means that the kernel refused a step.
func (p *Prover) Prove(ctx context.Context, problem *statement.Problem, earlier ...*statement.Problem) (Outcome, error) {
	return p.decide(ctx, problem, earlier, math.MaxInt)
}

// Try is like [Prover.Prove], but gives up after a fixed number of steps.
func (p *Prover) Try(ctx context.Context, problem *statement.Problem) (Outcome, error) {
	return p.decide(ctx, problem, nil, lastSlice)
}

func (p *Prover) decide(ctx context.Context, problem *statement.Problem, earlier []*statement.Problem, last int) (Outcome, error) {
	main := p.newJob(ctx, problem)
	defer func() {
		if ctx.Err() != nil { // it may have been loaded in part
			p.program = newProgram(p.recorder.Kernel())
		}
	}()
	var helpers []*job
	for credit, hard := 0, false; main.slice <= last && ctx.Err() == nil; {
		if !hard && main.slice >= hardSlice {
			helpers, hard = p.helpersFor(main, earlier), true
		}
		// Steps, not seconds, are shared out, so that the trace is always the same.
		for credit += main.slice / 2; credit > 0 && len(helpers) > 0 && ctx.Err() == nil; {
			var open []*job
			for _, j := range helpers {
				before := j.whole.Steps()
				found, err := p.advance(j)
				if err != nil {
					return Outcome{}, err
				}
				if credit -= 1 + j.whole.Steps() - before; !found.decided() {
					open = append(open, j)
				}
			}
			helpers = open
		}
		if found, err := p.advance(main); found.decided() || err != nil {
			return found, err
		}
	}
	return main.giveUp(), nil
}

// helpersFor returns jobs for the earlier theorems that may bear on main, in
// their own order, since each may need those before it.
func (p *Prover) helpersFor(main *job, earlier []*statement.Problem) (jobs []*job) {
	var all catalogue[int]
	for i, other := range earlier {
		var clauses []transform.Clause
		for _, o := range other.Obligations {
			clauses = append(clauses, o.Clause)
		}
		all.add(i, clauses...)
	}
	for _, i := range slices.Sorted(slices.Values(linked(main.scope().topic, len(earlier), &all))) {
		jobs = append(jobs, p.newJob(main.ctx, earlier[i]))
	}
	return jobs
}

// advance gives j a round, with the lemmas that there are by now.
func (p *Prover) advance(j *job) (Outcome, error) {
	if j.ctx.Err() != nil {
		return Outcome{}, nil
	}
	found, err := j.round(func() []*transform.Rule { return p.lemmasFor(j.scope().topic) })
	if found.Result.Verdict == trace.Proved {
		for _, c := range j.done {
			p.stated.add(c.rule, c.rule.Clause())
		}
	}
	return found, err
}

// lemmasFor ranks the rules that may help with a topic: what the file states of
// its predicates, then the lemmas invented on the way, then the file's other
// statements that are linked to these.
func (p *Prover) lemmasFor(about topic) (ranked []*transform.Rule) {
	for _, r := range p.recorder.Kernel().LemmasAfter(len(p.invented.items)) {
		p.invented.add(r, r.Clause())
	}
	const most = 2 * maxKnown // some are found twice, or are not trusted
	candidates := slices.Concat(p.assumed.covered(about, most), p.stated.covered(about, most), p.invented.covered(about, most))
	for _, r := range append(candidates, linked(about, most, &p.assumed, &p.stated)...) {
		if len(ranked) < maxKnown && p.recorder.Trusts(r.Basis()...) && !slices.Contains(ranked, r) {
			ranked = append(ranked, r)
		}
	}
	return ranked
}

// Test looks briefly for a counterexample to an assumption. If the
// kernel accepts one, the verdict is refuted and the assumption is no longer used.
// Nothing is recorded, as a trace decides only claims.
func (p *Prover) Test(ctx context.Context, assumption *statement.Problem) (proof.Result, error) {
	scratch, err := proof.NewRecorderWithin(ctx, transform.Source{
		Clauses: assumption.Clauses(), Statements: []transform.Statement{assumption.Statement},
	})
	if ctx.Err() != nil {
		return proof.Result{}, nil
	} else if err != nil {
		return proof.Result{}, err
	}
	found, err := New(scratch).newJob(ctx, assumption).disprove(assumptionSteps)
	if found.decided() {
		p.recorder.Distrust(assumption.Name)
	}
	return found.Result, err
}
