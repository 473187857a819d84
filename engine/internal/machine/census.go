package machine

// Events are counts of what has happened to a program.
type Events struct {
	Evictions, Invalidations int64 // of subgoals
	Collections              int64
}

// TakeEvents returns those since it was last called.
func (p *Program) TakeEvents() (events Events) {
	events, p.events = p.events, Events{}
	return events
}

// A Census is what a program holds.
type Census struct {
	Predicates, Clauses, Atoms int64
	Subgoals, Answers          int64
}

// Census changes nothing. It takes time in proportion to the predicates and the subgoals.
func (p *Program) Census() Census {
	var c Census
	if p.atoms != nil {
		c.Atoms = int64(p.atoms.count)
	}
	for _, pr := range p.preds {
		if pr.defined() {
			c.Predicates, c.Clauses = c.Predicates+1, c.Clauses+int64(pr.clauses.alive())
		}
	}
	for _, t := range p.TableSizes() {
		c.Subgoals, c.Answers = c.Subgoals+t.Subgoals, c.Answers+t.Answers
	}
	return c
}
