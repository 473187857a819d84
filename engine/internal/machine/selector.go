package machine

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/pleat/pleat/engine/term"
)

// A selector finds the clauses of a small static predicate that may match a
// call. A set of clauses is a mask, and each place at which the heads differ
// narrows it, so no choice point is made when one clause is left.
type selector struct {
	// Most calls are settled by the first probe. These have its outcome
	// for a list, for its keys, and for the rest.
	first      uint16 // the argument that it looks at
	opening    opcode // how the code for a list begins, if that is by taking this argument apart
	onList     directCase
	direct     []directCase
	otherwise  directCase
	onVariable *probe // the next

	all     uint64
	probes  []probe
	clauses []alternative
	arity   uint16
	retry   instr
}

type alternative struct {
	code *instr
	// The twins are two places at which the head has the same variable. See twins.go.
	twins    [2]spot
	hasTwins bool
}

// firstOf returns the first of some clauses, of which there is at least one.
func (s *selector) firstOf(clauses uint64) *alternative {
	i := uintptr(bits.TrailingZeros64(clauses | 1<<63)) // the extra bit saves the test for none
	return (*alternative)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.clauses)), i*unsafe.Sizeof(alternative{})))
}

type directCase struct {
	key     word
	code    *instr // where to go, if one clause is left or none
	clauses uint64 // or else those that are left
	next    *probe // which may narrow them
}

func (s *selector) lookUp(key word) *directCase {
	for i := range s.direct {
		if s.direct[i].key == key {
			return &s.direct[i]
		}
	}
	return &s.otherwise
}

func (s *selector) newCase(c probeCase) directCase {
	switch n := bits.OnesCount64(c.clauses); {
	case n == 0:
		return directCase{key: c.key, code: &routines.fail}
	case n == 1:
		return directCase{key: c.key, code: s.clauses[bits.TrailingZeros64(c.clauses)].code}
	}
	return directCase{key: c.key, clauses: c.clauses, next: c.next}
}

const (
	maxSelected   = 64 // clauses
	maxProbeDepth = 4
	maxProbes     = 8 // among the arguments of one term
)

// A probe looks at one argument of a term.
type probe struct {
	arg   int
	depth uint8     // of the term, where the call has 0
	other probeCase // of the clauses with a variable there
	cases []probeCase
}

type probeCase struct {
	key     word // a principal functor or a constant
	clauses uint64
	inner   []probe
	next    *probe // the first of those, or else the one that follows them
}

// linkProbes says what follows each case of some probes. After the last comes then.
func linkProbes(probes []probe, depth uint8, then *probe) *probe {
	for i := range slices.Backward(probes) {
		p := &probes[i]
		p.depth, p.other.next = depth, then
		for j := range p.cases {
			p.cases[j].next = linkProbes(p.cases[j].inner, depth+1, then)
		}
		then = p
	}
	return then
}

// narrow removes from candidates the clauses that clash with the arguments at args,
// by the probes from p on. first is what the first probe of all has found.
func narrow(p *probe, args, first word, candidates uint64) uint64 {
	var terms [2 * maxProbeDepth]word // the arguments of the last at each depth
	for terms[0], terms[1] = args, first.argsAddress(); p != nil; {
		w, c := terms[p.depth%uint8(len(terms))].cell(p.arg).deref(), &p.other
		if !w.isRef() {
			key := w.principal()
			for i := range p.cases {
				if p.cases[i].key == key {
					c = &p.cases[i]
					break
				}
			}
			if candidates &= c.clauses; candidates&(candidates-1) == 0 {
				break
			}
			terms[(p.depth+1)%uint8(len(terms))] = w.argsAddress()
		}
		p = c.next
	}
	return candidates
}

// fewArguments are saved and restored without a loop, however many a predicate has.
// Those that it lacks are not live, and the next choice point may overwrite them.
const fewArguments = 6

// pushRetry is pushChoice for the clauses that a call has left to try.
func (m *Machine) pushRetry(s *selector, clauses uint64) {
	prev, n := m.choice(), int(s.arity)
	b := m.b + choiceSize + word(prev.n)*cellSize
	saved, x := b+choiceSize, &m.x
	if end := saved + word(n+fewArguments)*cellSize; end > word(m.choices.End) {
		m.choices.Grow(uintptr(end))
	}
	c := at[choice](b)
	c.prev, c.alt, c.e, c.cp, c.h, c.tr = m.b, addressOf(&s.retry), m.e, m.cp, m.h, m.tr
	c.top, c.level, c.delays, c.n, c.a = max(m.e, prev.top), m.level, uint32(m.delays.Len()), uint32(n), word(clauses)
	*saved.cell(0), *saved.cell(1), *saved.cell(2), *saved.cell(3), *saved.cell(4), *saved.cell(5) = x[0], x[1], x[2], x[3], x[4], x[5]
	for i := fewArguments; i < n; i++ {
		*saved.cell(i) = x[uint16(i)]
	}
	m.b, m.hb = b, m.h|m.trailMask
}

// selectAmong returns the code that tries rules in turn.
func (m *Machine) selectAmong(rules []*rule, arity int) *instr {
	if len(rules) == 1 {
		return m.codeOf(rules[0])
	}
	s := &selector{all: 1<<len(rules) - 1, arity: uint16(arity)}
	s.retry = instr{op: opRetry, selector: s}
	heads := make([]term.Term, len(rules))
	for i, r := range rules {
		heads[i] = r.head
		twins, ok := twinsOf(r.head)
		s.clauses = append(s.clauses, alternative{m.codeOf(r), twins, ok})
	}
	s.probes = m.probes(heads, arity, 1)
	if linkProbes(s.probes, 0, nil) != nil {
		s.first = uint16(s.probes[0].arg)
		for _, c := range s.probes[0].cases {
			s.direct = append(s.direct, s.newCase(c))
		}
		s.otherwise = s.newCase(s.probes[0].other)
		s.onVariable = s.probes[0].other.next
		s.onList = *s.lookUp(consFunctor)
		if code := s.onList.code; code != nil && code.a == s.first {
			s.opening = code.op
		}
	}
	return m.keep([]instr{{op: opSelect, selector: s}})
}

// probes returns the probes that tell clauses apart by the arguments of one of
// their subterms. A clause that has a variable there, or cannot match, has nil.
func (m *Machine) probes(terms []term.Term, arity, depth int) []probe {
	var probes []probe
	for arg := 0; arg < arity && len(probes) < maxProbes; arg++ {
		p := probe{arg: arg}
		keys, present := make([]word, len(terms)), 0
		for i, t := range terms {
			if t != nil {
				keys[i] = m.principalOf(t.(*term.Compound).Arg(arg))
				present++
			}
			if keys[i] == 0 {
				p.other.clauses |= 1 << i
			}
		}
		useful := false
		for i, key := range keys {
			if key == 0 || slices.Index(keys, key) < i {
				continue
			}
			c, parts, count := probeCase{key: key, clauses: p.other.clauses}, make([]term.Term, len(terms)), 0
			for j, k := range keys {
				if k == key {
					c.clauses |= 1 << j
					parts[j] = terms[j].(*term.Compound).Arg(arg)
					count++
				}
			}
			if key.kind() == kindCompound && depth < maxProbeDepth {
				c.inner = m.probes(parts, key.arity(), depth+1)
			}
			// A compound that every clause has is a matter of type, and will match.
			useful = useful || c.inner != nil || count < present || depth > 1 && key.kind() != kindCompound
			p.cases = append(p.cases, c)
		}
		if useful {
			probes = append(probes, p)
		}
	}
	return probes
}

// principalOf is word.principal for a term, and 0 for a variable.
func (m *Machine) principalOf(t term.Term) word {
	switch t := t.(type) {
	case term.Var:
		return 0
	case *term.Compound:
		return m.functorOf(t)
	}
	return m.constant(t).principal()
}
