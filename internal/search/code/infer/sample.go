package infer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	// A point keeps about maxVisits samples out of maxVisitsSeen, of which one run gives about maxVisitsOfRun.
	maxVisits, maxVisitsSeen, maxVisitsOfRun = 160, 3000, 16
	// evalTime is about how many nanoseconds it takes to ask for a value that is known.
	evalTime = 40
	// maxEvalSteps is what one guess is worth trying for.
	maxEvalSteps = 5_000_000
)

// A visit is a state in which a run has come to a point.
type visit = *run.State

// A sampler sorts the states of runs by their points.
type sampler struct {
	*Search
	most   int // visits of a point
	random *rand.Rand
	// met and taken count a point's visits: in all, and those from the present run.
	met, taken map[*point]int
}

// Observe takes samples from runs of the goal that met its precondition, in place of any earlier ones.
func (s *Search) Observe(m *budget.Meter, runs []*run.Run) {
	s.meter, s.machine.Meter = m, m
	for _, p := range s.points {
		p.visits = nil
	}
	o := s.newSampler(maxVisitsSeen)
	for _, r := range runs {
		clear(o.taken)
		o.call(s.points[0], r)
	}
	for _, p := range s.points[1:] {
		s.thin(p)
	}
}

// thin keeps some of a point's visits: one for each outcome of its tests, so that rare cases are not lost, and an even spread of the rest.
func (s *Search) thin(p *point) {
	if len(p.visits) <= maxVisits {
		return
	}
	var rare, common []visit
	tests, seen := s.tests(p), map[string]bool{}
	for _, v := range p.visits {
		outcome := make([]byte, len(tests))
		for i, test := range tests {
			if s.refutes(v, test) {
				outcome[i] = 1
			}
		}
		if seen[string(outcome)] {
			common = append(common, v)
		} else {
			rare, seen[string(outcome)] = append(rare, v), true
		}
	}
	p.visits = append(spread(rare, 2*maxVisits), spread(common, max(maxVisits/2, maxVisits-len(rare)))...)
}

func (s *Search) newSampler(most int) sampler {
	return sampler{s, most, rand.New(rand.NewPCG(1, 1)), map[*point]int{}, map[*point]int{}}
}

// explore adds a state to the samples, with those that follow it, unless its run fails. It reports whether it has.
func (s *Search) explore(p *point, state visit) bool {
	if p == p.exit {
		p.visits = append(p.visits, state)
		return true
	}
	values := func(vars []*logic.Expr) (values []term.Term) {
		for _, v := range vars {
			values = append(values, s.value(state, v))
		}
		return values
	}
	in, ghosts := values(p.vars), values(p.cut.Ghosts)
	if s.meter.Err() != nil {
		return false
	}
	r, _ := s.machine.Run(p.cut.Proc, in) // the part that was run will do
	if r.Status == logic.Failed || r.Status == logic.Outside {
		return false
	}
	s.newSampler(math.MaxInt).resume(p, r, p.cut.Ghosts, ghosts)
	return true
}

func (o sampler) record(p *point, vars []*logic.Expr, values []term.Term) {
	// The late iterations of a long run get a share too.
	if o.taken[p]++; o.taken[p] > maxVisitsOfRun && o.random.IntN(o.taken[p]) > 1 {
		return
	}
	o.met[p]++
	if len(p.visits) < o.most {
		p.visits = append(p.visits, o.machine.At(vars, values))
	} else if at := o.random.IntN(o.met[p]); at < o.most {
		p.visits[at] = o.machine.At(vars, values)
	}
}

// call records the visits of one call of a function.
func (o sampler) call(entry *point, r *run.Run) { o.resume(entry, r, nil, nil) }

// resume records the visits from a point to the function's return. Some ghosts may have values already.
func (o sampler) resume(p *point, r *run.Run, ghosts []*logic.Expr, values []term.Term) {
	if r.Status == logic.Returned {
		o.record(p.exit, p.exit.vars, slices.Concat(r.In[:len(p.entry.vars)], r.Out))
	}
	ghosts = slices.Clip(ghosts)
	for back := true; r != nil; {
		for _, e := range p.remembered {
			if value, err := r.State.Eval(e); !back && err == nil {
				ghosts, values = append(ghosts, p.cut.Remember(e)), append(values, value)
			}
		}
		o.record(p, slices.Concat(ghosts, p.vars), slices.Concat(values, r.In))
		var jump *edge
		if jump, r = o.follow(p, r, nil); jump != nil {
			p, back = jump.to, jump.back
		}
	}
}

// follow records the calls that r makes, within the expanded calls at some sites. It returns the jump that ends r, if any.
func (o sampler) follow(p *point, r *run.Run, sites []*logic.Site) (jump *edge, next *run.Run) {
	for _, event := range r.Events {
		if event.Callee == nil {
			continue
		}
		at := slices.IndexFunc(p.out, func(way *edge) bool {
			step := p.cut.Steps[way.step]
			return step.Target != nil && step.Target.Proc == event.Callee.Proc && step.Site == event.Step.Site && slices.Equal(step.Calls, sites)
		})
		switch {
		case at >= 0 && event.Step.Action == logic.Jump:
			return p.out[at], event.Callee
		case at >= 0:
			o.call(p.out[at].to, event.Callee)
		case event.Step.Action == logic.Call:
			o.follow(p, event.Callee, append(slices.Clip(sites), event.Step.Site))
		}
	}
	return nil, nil
}

// value returns that of e in a visit, or nil if it cannot be told.
func (s *Search) value(v visit, e *logic.Expr) term.Term {
	if s.meter.Spend(evalTime) != nil {
		return nil
	}
	value, _ := v.Eval(e)
	return value
}

func (s *Search) refutes(v visit, f *logic.Expr) bool {
	value := s.value(v, f)
	return value != nil && !run.IsTrue(value)
}

// plausible returns the formulas that none of some visits refutes.
func (s *Search) plausible(visits []visit, formulas []*logic.Expr) []*logic.Expr {
	formulas = slices.DeleteFunc(distinct(formulas), isOp(logic.OpBool))
	// A call under a quantifier is made for many values, which costs more than the solver would.
	const dearVisits = 12
	dear := keep(formulas, func(f *logic.Expr) bool {
		return normal.Has(f, func(e *logic.Expr) bool { return e.Proc != nil && len(e.Free) > 0 })
	})
	return keep(formulas, func(f *logic.Expr) bool {
		if slices.Contains(dear, f) {
			return s.always(spread(visits, dearVisits), f)
		}
		return s.always(visits, f)
	})
}

// always reports whether no visit refutes a formula. One that ranges over a large heap is tried only on the first few.
func (s *Search) always(visits []visit, f *logic.Expr) bool {
	limit := s.meter.Steps() + maxEvalSteps
	return !slices.ContainsFunc(visits, func(v visit) bool { return s.meter.Steps() < limit && s.refutes(v, f) })
}

// where returns the visits in which a formula is true.
func (s *Search) where(visits []visit, f *logic.Expr) []visit {
	return keep(visits, func(v visit) bool { return s.refutes(v, f.Not()) })
}

// strongest returns the first plausible rung of a ladder of ever weaker formulas, and the next if that has been dropped before.
// With no samples to go by, it returns them all.
func (s *Search) strongest(p *point, ladder ...*logic.Expr) (rungs []*logic.Expr) {
	for _, f := range ladder {
		if s.always(p.visits, f) {
			rungs = append(rungs, f)
			if !p.dropped(f) && len(p.visits) > 0 {
				break
			}
		}
	}
	return rungs
}
