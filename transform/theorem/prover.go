package theorem

import (
	"context"
	"math"
	"slices"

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
	recorder *trace.Recorder
	stated   []*transform.Rule // the lemmas that are theorems of the file, newest first
}

// New returns a prover that records its proofs with recorder, and may use the
// recorder's lemmas and assumptions.
func New(recorder *trace.Recorder) *Prover {
	stated := recorder.Theorems()
	slices.Reverse(stated)
	return &Prover{recorder: recorder, stated: stated}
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
	main := newJob(ctx, p.recorder, problem)
	var helpers []*job
	for credit := 0; main.slice <= last && ctx.Err() == nil; {
		if main.slice == hardSlice {
			helpers = p.helpersFor(ctx, problem, earlier)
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

// helpersFor returns jobs for the earlier theorems that may bear on problem, in
// their own order, since each may need those before it.
func (p *Prover) helpersFor(ctx context.Context, problem *statement.Problem, earlier []*statement.Problem) (jobs []*job) {
	near := linked(topicOf(problem), earlier, func(other *statement.Problem) (clauses []transform.Clause) {
		for _, o := range other.Obligations {
			clauses = append(clauses, o.Clause)
		}
		return clauses
	})
	for _, other := range earlier {
		if slices.Contains(near, other) && ctx.Err() == nil {
			jobs = append(jobs, newJob(ctx, p.recorder, other))
		}
	}
	return jobs
}

// advance gives j a round, with the lemmas that there are by now.
func (p *Prover) advance(j *job) (Outcome, error) {
	if j.ctx.Err() != nil {
		return Outcome{}, nil
	}
	j.inform(p.lemmasFor(j.problem))
	found, err := j.round()
	if found.Result.Verdict == trace.Proved {
		for _, c := range j.done {
			p.stated = slices.Insert(p.stated, 0, c.rule)
		}
	}
	return found, err
}

// lemmasFor ranks the rules that may help with problem: what the file states of
// its predicates, then the lemmas invented on the way, then the file's other
// statements that are linked to these.
func (p *Prover) lemmasFor(problem *statement.Problem) (ranked []*transform.Rule) {
	kernel, about := p.recorder.Kernel(), topicOf(problem)
	admit := func(r *transform.Rule) (full bool) {
		if p.recorder.Trusts(r.Basis()...) && !slices.Contains(ranked, r) {
			ranked = append(ranked, r)
		}
		return len(ranked) == maxKnown
	}
	stated, invented := slices.Concat(kernel.Assumptions(), p.stated), kernel.Lemmas()
	slices.Reverse(invented)
	for _, r := range slices.Concat(stated, invented) {
		if about.covers(r.Clause()) && admit(r) {
			return ranked
		}
	}
	for _, r := range linked(about, stated, func(r *transform.Rule) []transform.Clause { return []transform.Clause{r.Clause()} }) {
		if admit(r) {
			break
		}
	}
	return ranked
}

// Test looks briefly for a counterexample to an assumption. If the
// kernel accepts one, the verdict is refuted and the assumption is no longer used.
// Nothing is recorded, as a trace decides only claims.
func (p *Prover) Test(ctx context.Context, assumption *statement.Problem) (trace.Result, error) {
	scratch, err := trace.NewRecorderWithin(ctx, transform.Source{
		Clauses: assumption.Clauses(), Statements: []transform.Statement{assumption.Statement},
	})
	if ctx.Err() != nil {
		return trace.Result{}, nil
	} else if err != nil {
		return trace.Result{}, err
	}
	found, err := newJob(ctx, scratch, assumption).disprove(assumptionSteps)
	if found.decided() {
		p.recorder.Distrust(assumption.Name)
	}
	return found.Result, err
}
