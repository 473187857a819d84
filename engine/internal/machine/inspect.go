package machine

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Description says what a call of a predicate means.
type Description struct {
	Home            syntax.Predicate // the one that it reaches
	Own             bool             // the user has given that a clause or a declaration
	Private         bool             // it is not Own, but would be in a query
	Known           bool             // it can be called: it is the user's, or built in
	Scattered       bool             // it was declared discontiguous, multifile or dynamic
	Dynamic, Tabled bool
	Clauses         int
}

// Describe looks a predicate up.
func (m *Machine) Describe(name syntax.Predicate) (d Description, err error) {
	err = m.protect(func() {
		home, own := m.Ops.Resolve(name, m.defines)
		_, named := m.Ops.ResolveQuery(name, m.defines)
		p := m.predFor(home)
		d = Description{home, own, named && !own, own || m.publicPred(home.Functor) != nil, p.scattered || p.dynamic, p.dynamic, p.table != nil, p.clauses.alive()}
	})
	return d, err
}

// Rules returns the clauses of a user's predicate, as Head :- Body, but for its ground facts.
func (m *Machine) Rules(name syntax.Predicate) (rules []syntax.Clause, err error) {
	err = m.protect(func() {
		s := &m.predFor(name).clauses
		if s.rules == nil {
			return
		}
		for _, id := range s.ordered() {
			if r := s.rule(id); r != nil {
				rules = append(rules, syntax.Clause{Term: term.New(":-", unflatTerm(r.head), r.body), Module: name.Module, Pos: r.pos})
			}
		}
	})
	return rules, err
}

// A TableSize describes the table of one predicate.
type TableSize struct {
	Predicate         term.Functor
	Subgoals, Answers int64
	Bytes             int64 // not counting stored terms, which tables share
}

// TableSizes returns the tables that are not empty, largest first.
func (p *Program) TableSizes() []TableSize {
	var sizes []TableSize
	for _, t := range p.tables {
		size := TableSize{Predicate: Shown(p.atoms.indicator(t.pred.functor)), Subgoals: int64(t.subgoals.Len())}
		bytes := t.index.Bytes() + t.subgoals.Bytes()
		for _, w := range t.subgoals.Slice() {
			s := at[subgoal](w)
			size.Answers += int64(s.count)
			bytes += s.bytes()
		}
		size.Bytes = int64(bytes)
		if size.Subgoals > 0 {
			sizes = append(sizes, size)
		}
	}
	slices.SortStableFunc(sizes, func(a, b TableSize) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return sizes
}
