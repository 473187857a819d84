package proof

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A simulation finds the greatest set of implications that support each other,
// by assuming every one until it fails.
type simulation struct {
	matcher
	kernel *transform.Kernel
	failed map[implication]*transform.Rule // with a clause that has no counterpart
}

// attempt checks root and what it relies on. It returns false if one of them fails.
func (s *simulation) attempt(root implication) bool {
	seen := map[implication]bool{root: true}
	for todo := []implication{root}; len(todo) > 0; todo = todo[1:] {
		for _, c := range s.kernel.Clauses(todo[0].from) {
			d, on := s.counterpart(c, todo[0].to)
			if d == nil {
				s.failed[todo[0]] = c
				return false
			}
			for _, i := range renamings(c, d, on) {
				if !seen[i] {
					seen[i], todo = true, append(todo, i)
				}
			}
		}
	}
	return true
}

// counterpart returns a clause of q that subsumes c by renamings that have not
// failed, and where its body atoms go. The clause is nil if there is none.
func (s *simulation) counterpart(c *transform.Rule, q term.Functor) (*transform.Rule, []int) {
	target := anonymous(c)
	for _, d := range s.kernel.Clauses(q) {
		s.tries++
		if s.exhausted() {
			break
		}
		for on := range s.instances(anonymous(d), target.Head, target.Body) {
			if !slices.ContainsFunc(renamings(c, d, on), func(i implication) bool { return s.failed[i] != nil }) {
				return d, on
			}
		}
	}
	return nil, nil
}

// anonymous returns a clause with the names of its predicates erased.
func anonymous(rule *transform.Rule) transform.Clause {
	atoms := terms.Atoms(rule.Clause())
	for i, atom := range atoms {
		atoms[i] = term.New("", term.Args(atom)...)
	}
	return transform.Clause{Head: atoms[0], Body: atoms[1:]}
}

func renamings(c, d *transform.Rule, on []int) (needed []implication) {
	body := c.Body()
	for j, atom := range d.Body() {
		if i := (implication{terms.Functor(body[on[j]]), terms.Functor(atom)}); i.from != i.to {
			needed = append(needed, i)
		}
	}
	return needed
}
