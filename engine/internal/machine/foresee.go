package machine

import (
	"maps"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/term"
)

// MayChange reports whether a goal, or a rule that it can reach, has a call of a
// built-in with the effect [Changes]. It cannot see the goals that are made as it runs.
func (p *Program) MayChange(goal term.Term) bool {
	if p.forbidden&Changes != 0 {
		return false
	}
	s, found := changeSearch{Program: p}, true
	memory.Try(func() {
		found = s.reaches(p.linkedQuery(goal), 0)
		for !found && len(s.bodies) > 0 {
			last := len(s.bodies) - 1
			goal, s.bodies = s.bodies[last], s.bodies[:last]
			found = s.reaches(goal, 0)
		}
	})
	if !found && p.harmless == nil {
		p.harmless = s.seen
	} else if !found {
		maps.Copy(p.harmless, s.seen)
	}
	return found
}

type changeSearch struct {
	*Program
	seen   map[term.Functor]bool
	bodies []term.Term // still to be looked at
}

func (s *changeSearch) reaches(goal term.Term, extra int) bool {
	f, callable := term.FunctorOf(unqualified(goal))
	if f.Arity += extra; !callable || s.harmless[f] || s.seen[f] {
		return false
	}
	if p := s.user[s.atoms.functor(f)]; p != nil && p.defined() {
		if s.seen == nil {
			s.seen = map[term.Functor]bool{}
		}
		s.seen[f] = true
		for _, r := range p.clauses.rules {
			if r != nil && r.body != trueAtom {
				s.bodies = append(s.bodies, s.linkedBody(r))
			}
		}
		return false
	}
	positions, added := GoalArguments(f)
	for _, i := range positions {
		if c, ok := unqualified(goal).(*term.Compound); ok && 0 <= i && i < c.Arity() && s.reaches(c.Arg(i), added) {
			return true
		}
	}
	return makesChanges(f.Name)
}

func makesChanges(builtin term.Atom) bool {
	switch builtin {
	case "assert", "asserta", "assertz", "retract", "retractall", "abolish", "dynamic", "discontiguous", "multifile", "table", "untable",
		"abolish_all_tables", "abolish_table_subgoals", "op", "set_prolog_flag",
		"nb_setval", "nb_delete", "flag", "set_flag", "gensym", "reset_gensym", "erase", "recorda", "recordz", "char_conversion":
		return true
	}
	return false
}
