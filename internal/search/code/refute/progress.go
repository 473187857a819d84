package refute

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

// An ending is the step at which a run of a procedure has ended. With no procedure, it is the size of a state.
type ending struct {
	proc *logic.Proc
	step int
}

// A record is the greatest value that a loop's variable has had, and the trial in which it did.
type record struct {
	variable *logic.Expr
	value    term.Int
	*trial
}

// keep remembers a trial if it has come further than others in some way, and its run if that is wanted as a sample.
func (s *Search) keep(t *trial, typical bool) {
	switch {
	case len(s.pool) == 0 || t.met > s.pool[0].met:
		s.pool = []*trial{t}
	case t.met < s.pool[0].met:
	case len(s.pool) < maxPool:
		s.pool = append(s.pool, t)
	default:
		s.pool[s.random.IntN(maxPool)] = t
	}
	if t.run == nil {
		return
	}
	known := len(s.covered)
	if len(s.claim.Goal.Pre) > 0 && len(t.Genes) < 32 { // a precondition may make larger states rare
		s.covered[ending{step: len(t.Genes)}] = true
	}
	for r := range t.run.All() {
		s.covered[ending{r.Proc, r.Step}] = true
		if r.Proc.Entry != nil && s.trials > 100 {
			s.measure(t, r)
		}
	}
	novel := len(s.covered) > known
	if novel {
		s.novel = append(s.novel, t)
	}
	if novel || len(s.samples) < maxSamples && (typical || s.random.IntN(4) == 0 || len(s.samples) < s.trials/20) {
		s.samples = append(s.samples, t.run)
	}
}

// measure notes the records that an iteration sets. A counter that is driven upwards may pass some limit.
func (s *Search) measure(t *trial, r *run.Run) {
	const highest = 300
	for i := len(r.Proc.Entry.In); i < len(r.In); i++ {
		n, _ := r.In[i].(term.Int)
		if n <= 1 || n > highest {
			continue
		}
		next := record{r.Proc.In[i], n, t}
		switch at := slices.IndexFunc(s.records, func(old record) bool { return old.variable == next.variable }); {
		case at < 0:
			s.records = append(s.records, next)
		case n > s.records[at].value:
			s.records[at] = next
		}
	}
}
