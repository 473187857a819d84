package tupling

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// A witness is a solution of a premise, by variable.
type witness []value

// A value is a ground term, which remembers the states that accept it.
type value struct {
	term     term.Term
	verdicts []verdict // by state
}

type verdict uint8

const (
	untried verdict = iota
	accepted
	rejected
)

// satisfies reports whether l holds of w. Once m has ended, false means nothing.
func (w witness) satisfies(m *budget.Meter, l Literal) bool {
	if l.State.Counts != nil {
		return l.test().Map(func(t term.Term) term.Term {
			return term.Map(t, func(v term.Var) term.Term { return w[v].term })
		}).Holds(m)
	}
	v, id := &w[l.Var], l.State.ID
	if id >= len(v.verdicts) {
		v.verdicts = append(v.verdicts, make([]verdict, id+1-len(v.verdicts))...)
	}
	if v.verdicts[id] == untried {
		if l.State.Accepts(m, v.term) {
			v.verdicts[id] = accepted
		} else if m.Err() == nil {
			v.verdicts[id] = rejected
		}
	}
	return v.verdicts[id] == accepted
}
