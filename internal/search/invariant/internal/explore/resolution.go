package explore

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/flow"
)

const (
	// maxSteps bounds one resolution.
	maxSteps = 2_000_000
	// maxUsed bounds the clauses in one derivation, since each takes a frame of Go's stack.
	maxUsed = 100_000
	// maxAtom bounds the atoms of a derivation, which hold a few states each.
	maxAtom = 4 * flow.MaxSymbols
)

// A resolution is depth-first search to a bounded depth. Unlike the engine it
// can prune on a partial answer, and it remembers the clauses that it used.
type resolution struct {
	program      *flow.Program
	meter        *budget.Meter
	depth, steps int         // the most that it may take
	stepWork     int         // what a step costs
	admit        func() bool // if set, whether the bindings so far are worth pursuing

	u      term.Unifier
	used   []instance
	cutOff bool // the depth was not enough
	err    error
}

// An instance is a clause with its variables numbered from base.
type instance struct {
	pred        *flow.Predicate
	index, base int
}

// pending is a list of atoms still to be solved.
type pending struct {
	atom        flow.Atom
	base, depth int
	rest        *pending
}

func (s *System) resolution(depth, steps, stepWork int) *resolution {
	return &resolution{program: s.program, meter: s.meter, depth: depth, steps: steps, stepWork: stepWork}
}

// glance is how many clauses or symbols can be looked at for one unit of work.
const glance = 32

// spend counts work, and reports whether the resolution may go on.
func (r *resolution) spend(work int) bool {
	if r.err == nil {
		r.err = r.meter.Spend(work)
	}
	return r.err == nil
}

// each calls found with the bindings of each solution, until it returns false.
func (r *resolution) each(goal term.Term, found func() bool) {
	r.solve(&pending{atom: r.program.Atom(goal)}, term.Span(goal), found)
}

func (r *resolution) solve(todo *pending, span int, found func() bool) (more bool) {
	if todo == nil {
		return found()
	}
	if todo.depth == r.depth {
		r.cutOff = true
		return true
	}
	r.steps--
	if r.steps < 0 || len(r.used) > maxUsed {
		r.err = ErrUnbounded
	}
	pred, atom, mark := todo.atom.Pred, term.Shift(todo.atom.Term, todo.base), r.u.Mark()
	places, narrowed := pred.Candidates(&r.u, atom)
	tries, depth := len(pred.Clauses), todo.depth+1
	if narrowed {
		tries = len(places)
	}
	if pred.Link() {
		depth--
	}
	if !r.spend(r.stepWork + tries/glance) {
		return false
	}
	for i := range tries {
		if narrowed {
			i = places[i]
		}
		c := pred.Clauses[i]
		if !c.Resolve(&r.u, atom, span) {
			continue
		}
		admitted := r.admit == nil || r.admit()
		if !r.spend(c.Size / glance) {
			return false
		}
		if admitted {
			next := todo.rest
			for _, a := range slices.Backward(c.Body) {
				next = &pending{a, span, depth, next}
			}
			r.used = append(r.used, instance{pred, i, span})
			if !r.solve(next, span+c.Span, found) {
				return false
			}
			r.used = r.used[:len(r.used)-1]
		}
		r.u.Undo(mark)
	}
	return true
}

// A Derivation proves a ground atom by a clause, counted from 0 within its
// predicate, and a derivation for each atom of that clause's body.
type Derivation struct {
	Atom   term.Term
	Clause int
	Body   []*Derivation
}

// Derive returns a derivation of a ground atom that is known to be true.
func (s *System) Derive(atom term.Term) (*Derivation, error) {
	for depth := 4; ; depth += depth / 2 {
		var d *Derivation
		r := s.resolution(depth, maxSteps, stepWork)
		r.each(atom, func() bool {
			d = r.derivation()
			return false
		})
		if r.err != nil {
			return nil, r.err
		}
		if d != nil {
			return d, nil
		}
		if !r.cutOff || depth > maxSteps {
			return nil, ErrUnbounded
		}
	}
}

// derivation consumes the clauses used, which are a derivation in preorder.
func (r *resolution) derivation() *Derivation {
	in := r.used[0]
	r.used = r.used[1:]
	c := in.pred.Clauses[in.index]
	atom := r.u.Apply(term.Shift(c.Head, in.base))
	if term.Size(atom) > maxAtom {
		r.err = ErrUnbounded
	}
	if !r.spend(term.Size(atom)) {
		return nil
	}
	d := &Derivation{Atom: Ground(atom), Clause: in.index}
	for i := 0; i < len(c.Body) && r.err == nil; i++ {
		d.Body = append(d.Body, r.derivation())
	}
	return d
}
