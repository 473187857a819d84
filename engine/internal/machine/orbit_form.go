package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
)

// A form is a [symmetry.Form] in the machine's words.
type form struct {
	kind  symmetry.Kind
	word  word // a constant, or a functor
	parts []*form
	// moves says that a permutation can change a term of this form, and counts that it may hold a list of processes.
	moves, counts bool
	tags          []int    // the arguments of a compound that are constants
	overlap       bool     // two alternatives may have the same outermost symbol
	members       *members // of a set
}

func (m *Machine) newForm(f *symmetry.Form) *form {
	s := &form{kind: f.Kind, moves: f.Moves(), counts: f.Has(symmetry.Processes)}
	switch functor, _ := term.FunctorOf(f.Term); f.Kind {
	case symmetry.Constant:
		s.word = m.intern(m.buildFresh(f.Term))
	case symmetry.Compound:
		s.word = m.atoms.functor(functor)
	case symmetry.Set:
		if s.moves {
			s.members = new(members)
		}
	}
	for i, part := range f.Parts {
		inner := m.newForm(part)
		if f.Kind == symmetry.Compound && part.Kind == symmetry.Constant {
			s.tags = append(s.tags, i)
		}
		s.overlap = s.overlap || slices.ContainsFunc(s.parts, func(other *form) bool {
			return other.word == inner.word || other.kind != symmetry.Compound || inner.kind != symmetry.Compound
		})
		s.parts = append(s.parts, inner)
	}
	return s
}

// choose returns the form by which a permutation acts on w, or nil if it leaves w alone.
// Of alternatives it takes the first that fits throughout, or else the first whose outside fits.
func (o *orbits) choose(s *form, w word) *form {
	switch {
	case !s.moves:
		return nil
	case s.kind != symmetry.Alternatives:
		if o.fitsOutside(s, w) {
			return s
		}
		return nil
	}
	var chosen *form
	for _, part := range s.parts {
		switch {
		case part.kind == symmetry.Any || !o.fitsOutside(part, w):
		case !s.overlap || part.kind == symmetry.ID || o.fits(part, w):
			chosen = part
			if !chosen.moves {
				return nil
			}
			return chosen
		case chosen == nil && part.moves:
			chosen = part
		}
	}
	return chosen
}

func (o *orbits) fitsOutside(s *form, w word) bool {
	switch s.kind {
	case symmetry.Compound:
		if w.principal() != s.word {
			return false
		}
		for _, i := range s.tags {
			if !o.fitsOutside(s.parts[i], w.arg(i)) {
				return false
			}
		}
		return true
	case symmetry.ID:
		return w.isSmall() && w.int() >= 1 && w.int() <= int64(o.processes)
	case symmetry.Constant:
		return o.m.canonical(w) == s.word
	case symmetry.Processes:
		n := o.length(w)
		return n == o.processes || n > 0 && o.processes == uncounted
	case symmetry.Set, symmetry.List:
		return o.length(w) >= 0
	case symmetry.Numbered:
		return w.isStruct() && w.is(classCompound) && w.arg(len(w.args())-1).isSmall()
	}
	return true
}

func (o *orbits) fits(s *form, w word) bool {
	if !o.fitsOutside(s, w) {
		return false
	}
	switch s.kind {
	case symmetry.Alternatives:
		return slices.ContainsFunc(s.parts, func(part *form) bool { return o.fits(part, w) })
	case symmetry.Compound:
		for i, part := range s.parts {
			if !o.fits(part, w.arg(i)) {
				return false
			}
		}
	case symmetry.Processes, symmetry.Set, symmetry.List:
		for ; w.isList(); w = w.arg(1) {
			if !o.fits(s.parts[0], w.arg(0)) {
				return false
			}
		}
	}
	return true
}

// length returns the length of a proper list, and -1 for any other term.
func (o *orbits) length(w word) int {
	n := 0
	for ; w.isList(); w = w.address().cell(1).deref() {
		if n++; n%longList == 0 {
			o.m.audit(path(n))
		}
	}
	if w != atomNil {
		return -1
	}
	return n
}

const longList = 1 << 16 // may be cyclic

// count returns the number of processes in a state: the length of its longest list of them.
func (o *orbits) count(s *form, w word) (n int) {
	if !s.counts {
		return 0
	}
	if s.kind == symmetry.Processes {
		return max(o.length(w), 0)
	}
	switch s = o.choose(s, w); {
	case s == nil:
	case s.kind == symmetry.Processes:
		return o.length(w)
	case s.kind == symmetry.Compound:
		for i, part := range s.parts {
			n = max(n, o.count(part, w.arg(i)))
		}
	case s.counts:
		for ; w.isList(); w = w.arg(1) {
			n = max(n, o.count(s.parts[0], w.arg(0)))
		}
	}
	return n
}
