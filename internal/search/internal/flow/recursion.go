package flow

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
)

func (p *Program) findRecursion(m *budget.Meter) error {
	members := map[*program.Component][]*Predicate{}
	for _, pred := range p.all {
		members[pred.Component] = append(members[pred.Component], pred)
	}
	if err := p.eachClause(m, (*clause).findDescents); err != nil {
		return err
	}
	for _, k := range p.Source.Components() {
		if err := p.cutCycles(m, members[k]); err != nil {
			return err
		}
	}
	return p.eachClause(m, (*clause).findResults)
}

func (p *Program) eachClause(m *budget.Meter, analyse func(*clause, *budget.Meter, *Predicate) error) error {
	for _, pred := range p.all {
		for i := range pred.clauses {
			if err := analyse(&pred.clauses[i], m, pred); err != nil {
				return err
			}
		}
	}
	return m.Err()
}

// cutCycles marks enough members of a component that every cycle of calls has one.
// The components below it must be done.
func (p *Program) cutCycles(m *budget.Meter, members []*Predicate) error {
	for _, pred := range members {
		pred.cuts = slices.Contains(pred.Callees, pred.Predicate)
	}
	// A cycle is best cut where it consumes something.
	for _, shrinking := range []bool{true, false} {
		for _, pred := range members {
			if len(members) == 1 || pred.cuts || slices.Contains(pred.shrinks, true) != shrinking {
				continue
			}
			uncut := program.ReachableWithin(func(q *program.Predicate) bool {
				return q.Component == pred.Component && !p.of(q).cuts && m.Spend(q.Size) == nil
			}, pred.Callees...)
			if err := m.Spend(pred.Size); err != nil {
				return err
			}
			pred.cuts = slices.Contains(uncut, pred.Predicate)
		}
	}
	for _, pred := range members {
		pred.recurses = slices.ContainsFunc(pred.Callees, func(q *program.Predicate) bool { return q.Recursive() || p.of(q).recurses })
	}
	return nil
}

// Spine returns the constructors that make the answers of f ever larger: those directly
// above the variable of a descent, in any predicate that it leads to.
func (p *Program) Spine(f term.Functor) map[term.Functor]bool {
	spine := map[term.Functor]bool{}
	for _, pred := range program.Reachable(p.Source.Predicate(f)) {
		for _, c := range p.of(pred).clauses {
			for _, descents := range c.calls {
				descents.collect(spine)
			}
		}
	}
	return spine
}

// Consumes reports whether every recursion under f has a descent. That is not
// yet termination, which needs the descents to be instantiated.
func (p *Program) Consumes(f term.Functor) bool {
	return !slices.ContainsFunc(program.Reachable(p.Source.Predicate(f)), func(source *program.Predicate) bool {
		pred := p.of(source)
		return pred.cuts && slices.ContainsFunc(pred.clauses, func(c clause) bool { return slices.Contains(c.calls, nil) })
	})
}
