// Package wfs computes the well-founded model of a ground program: the residual
// program that the conditional answers of a completed component leave.
//
// Two operations alternate until neither decides an atom. Simplification makes
// the head of a rule with a true body true, and discards a rule with a false
// literal. Then the atoms that no remaining rule can derive, even taking every
// undecided negative literal as true, form an unfounded set and become false.
//
// Each undecided atom remembers the rule that derives it, its source. Only atoms
// that have lost their source are looked at again, so a long chain of unfounded
// sets costs time in proportion to its length.
package wfs

// A Truth is the value of an atom in the well-founded model.
type Truth uint8

// The three truth values.
const (
	Undefined Truth = iota
	True
	False
)

// A Literal is an atom's number, or [Not] of one.
type Literal int32

// Not returns the negative literal of an atom.
func Not(atom int) Literal { return Literal(^atom) }

func (l Literal) atom() int32 { return int32(max(l, ^l)) }

// A Program is a list of ground rules. The zero value has none.
type Program struct {
	bodies []Literal
	solver
}

// MaxKept is the most rules, literals or atoms whose memory is kept for the next program.
const MaxKept = 1 << 13

// Reset removes the rules.
func (p *Program) Reset() {
	if max(cap(p.rules), cap(p.bodies), cap(p.truth)) > MaxKept {
		*p = Program{}
	}
	p.rules, p.bodies = p.rules[:0], p.bodies[:0]
}

// zeroed returns n zero elements, in the memory of s if they fit.
func zeroed[T Truth | int32](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

type rule struct {
	head     int32
	end      int32 // of its body in bodies
	unproved int32 // literals not yet true
	unsure   int32 // positive literals that are neither true nor have a source
	dead     bool
}

// Add adds head :- body. If doubtful, the body also has a literal that is
// undefined for good.
func (p *Program) Add(head int, body []Literal, doubtful bool) {
	r := rule{head: int32(head), unproved: int32(len(body))}
	if doubtful {
		r.unproved++
	}
	for _, l := range body {
		if l >= 0 {
			r.unsure++
		}
	}
	p.bodies = append(p.bodies, body...)
	r.end = int32(len(p.bodies))
	p.rules = append(p.rules, r)
}

const noSource = -1

type solver struct {
	rules     []rule
	truth     []Truth
	source    []int32
	uses      lists // for each atom, the rules with it in the body; complemented if negated
	defining  lists // for each atom, the rules with it as head
	decided   []int32
	unsourced []int32
	killed    []int32
	work      []int32
}

// Solve returns the value of atoms 0 to atoms-1. It uses up the program, and the result lasts until the next.
func (p *Program) Solve(atoms int) []Truth {
	s := &p.solver
	s.truth, s.source = zeroed(s.truth, atoms), zeroed(s.source, atoms)
	s.uses.fill(atoms, func(add func(list, item int32)) {
		start := int32(0)
		for i, r := range p.rules {
			for _, l := range p.bodies[start:r.end] {
				if l >= 0 {
					add(l.atom(), int32(i))
				} else {
					add(l.atom(), ^int32(i))
				}
			}
			start = r.end
		}
	})
	s.defining.fill(atoms, func(add func(list, item int32)) {
		for i, r := range p.rules {
			add(r.head, int32(i))
		}
	})
	for atom := range int32(atoms) {
		s.source[atom] = noSource
		s.unsourced = append(s.unsourced, atom)
	}
	s.removeUnfounded()
	for _, r := range s.rules {
		if r.unproved == 0 {
			s.decide(r.head, True)
		}
	}
	for len(s.decided) > 0 {
		s.simplify()
		s.removeUnfounded()
	}
	return s.truth
}

func (s *solver) decide(atom int32, value Truth) {
	if s.truth[atom] == Undefined {
		s.truth[atom] = value
		s.decided = append(s.decided, atom)
	}
}

// simplify passes decided atoms on to the rules that use them.
func (s *solver) simplify() {
	s.killed = s.killed[:0]
	for len(s.decided) > 0 {
		atom := pop(&s.decided)
		for _, use := range s.uses.of(atom) {
			i := max(use, ^use)
			r := &s.rules[i]
			if (use >= 0) != (s.truth[atom] == True) {
				r.dead = true
				s.killed = append(s.killed, i)
			} else if r.unproved--; r.unproved == 0 {
				s.decide(r.head, True)
			}
		}
	}
	for _, i := range s.killed {
		s.withdraw(i)
	}
}

// withdraw takes a rule away as a source, and so the sources that rest on it.
func (s *solver) withdraw(i int32) {
	for s.work = append(s.work, i); len(s.work) > 0; {
		i := pop(&s.work)
		head := s.rules[i].head
		if s.source[head] != i || s.truth[head] != Undefined {
			continue
		}
		s.source[head] = noSource
		s.unsourced = append(s.unsourced, head)
		for _, use := range s.uses.of(head) {
			if use >= 0 {
				s.rules[use].unsure++
				s.work = append(s.work, use)
			}
		}
	}
}

// removeUnfounded finds sources for the atoms that lack one. Those left are false.
func (s *solver) removeUnfounded() {
	for _, atom := range s.unsourced {
		for s.work = append(s.work, s.defining.of(atom)...); len(s.work) > 0; {
			i := pop(&s.work)
			r := s.rules[i]
			if r.dead || r.unsure > 0 || s.source[r.head] != noSource {
				continue
			}
			s.source[r.head] = i
			for _, use := range s.uses.of(r.head) {
				if use >= 0 {
					s.rules[use].unsure--
					s.work = append(s.work, use)
				}
			}
		}
	}
	for _, atom := range s.unsourced {
		if s.source[atom] == noSource {
			s.decide(atom, False)
		}
	}
	s.unsourced = s.unsourced[:0]
}

func pop(stack *[]int32) int32 {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// lists holds many short lists in one array.
type lists struct{ start, items []int32 }

// fill makes n lists. It calls each twice: to count, and to fill.
func (l *lists) fill(n int, each func(add func(list, item int32))) {
	l.start = zeroed(l.start, n+1)
	each(func(list, _ int32) { l.start[list]++ })
	for i := range n {
		l.start[i+1] += l.start[i]
	}
	l.items = zeroed(l.items, int(l.start[n]))
	each(func(list, item int32) {
		l.start[list]--
		l.items[l.start[list]] = item
	})
}

func (l lists) of(list int32) []int32 { return l.items[l.start[list]:l.start[list+1]] }
