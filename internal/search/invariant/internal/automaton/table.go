package automaton

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/graph"
)

// A Table shares equal states, so that what is proved of a part of one pattern
// serves every pattern with that part. The zero value is empty.
type Table struct{ states map[digest]*State }

// A digest stands for the structure of a state and of all those beneath it.
type digest [sha256.Size]byte

// Intern returns the table's copy of draft and of the states beneath it.
func (t *Table) Intern(m *budget.Meter, draft *State) (*State, error) {
	states, err := t.InternAll(m, draft)
	if err != nil {
		return nil, err
	}
	return states[0], nil
}

// InternAll is [Table.Intern] for drafts that share states. If it fails, the table
// is as it was.
func (t *Table) InternAll(m *budget.Meter, drafts ...*State) ([]*State, error) {
	described, err := describe(m, drafts)
	if err != nil {
		return nil, err
	}
	if t.states == nil {
		t.states = map[digest]*State{}
	}
	return t.copies(drafts, described), nil
}

func (t *Table) copies(drafts []*State, described map[*State]description) []*State {
	states := make([]*State, len(drafts))
	for i, draft := range drafts {
		states[i] = t.copy(draft, described)
	}
	return states
}

func (t *Table) copy(draft *State, described map[*State]description) *State {
	if draft == nil {
		return nil
	}
	d := described[draft]
	if s := t.states[d.digest]; s != nil {
		return s
	}
	s := &State{Hint: draft.Hint, Counts: draft.Counts, ID: len(t.states), Recursive: d.recursive}
	t.states[d.digest] = s
	for _, r := range draft.Rules {
		s.Rules = append(s.Rules, Rule{r.Head, t.copies(r.Args, described)})
	}
	for _, c := range draft.Clauses {
		c.Body = slices.Clone(c.Body)
		for i := range c.Body {
			c.Body[i].State = t.copy(c.Body[i].State, described)
		}
		s.Clauses = append(s.Clauses, c)
	}
	return s
}

type description struct {
	digest    digest
	recursive bool
}

// describe describes the drafts and all the states beneath them, from the bottom
// up. Its work is quadratic in a set of mutually recursive states.
func describe(m *budget.Meter, drafts []*State) (map[*State]description, error) {
	described := map[*State]description{}
	top := &State{Rules: []Rule{{term.Nil, drafts}}}
	graph.Components(top, (*State).successors, func(members []*State) {
		found := make([]description, len(members))
		for i := 0; i < len(members) && m.Err() == nil; i++ {
			text, recursive := spell(members[i], described)
			m.Spend(len(text))
			found[i] = description{sha256.Sum256(text), recursive}
		}
		for i, s := range members {
			described[s] = found[i]
		}
	})
	return described, m.Err()
}

func (s *State) successors() (next []*State) {
	for _, r := range s.Rules {
		next = append(next, r.Args...)
	}
	for _, c := range s.Clauses {
		for _, t := range c.Body {
			next = append(next, t.State)
		}
	}
	return slices.DeleteFunc(next, func(s *State) bool { return s == nil })
}

// spell writes out root and the states that are mutually recursive with it, which
// it numbers as it meets them. All others beneath it must have been described.
func spell(root *State, described map[*State]description) (text []byte, recursive bool) {
	met, numbers := []*State{root}, map[*State]int{root: 0}
	refer := func(s *State) {
		if s == nil {
			text = append(text, '_')
			return
		}
		if d, lower := described[s]; lower {
			text = append(append(text, '#'), d.digest[:]...)
			return
		}
		recursive = true
		if _, old := numbers[s]; !old {
			numbers[s], met = len(met), append(met, s)
		}
		text = binary.AppendUvarint(append(text, '^'), uint64(numbers[s]))
	}
	for i := 0; i < len(met); i++ {
		for _, r := range met[i].Rules {
			text = term.AppendKey(text, r.Head)
			for _, arg := range r.Args {
				refer(arg)
			}
		}
		for _, c := range met[i].Clauses {
			text = append(text, ':')
			for _, t := range append([]Test{{nil, c.Arg, c.Bound}}, c.Body...) {
				refer(t.State)
				text = term.AppendKey(text, t.Arg)
				if t.Bound != nil {
					text = term.AppendKey(text, t.Bound)
				}
			}
		}
		text = append(text, ';')
	}
	return text, recursive
}
