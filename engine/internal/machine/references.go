package machine

import (
	"math"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A clause reference is '<clause>'(Module:Name/Arity, Serial). A clause's serial number is the same in every
// replica and outlasts sweeps, so a reference is an ordinary term, and clauses carry nothing for it.

const (
	referenceName = term.Atom("<clause>")
	recordName    = term.Atom("$record") // its clauses are the recorded database
)

func init() {
	for name, front := range map[term.Atom]bool{"assert": false, "assertz": false, "asserta": true} {
		defineCalled(name, 2, func(m *Machine, a []word) bool {
			if !a[1].isRef() {
				throw(term.New("uninstantiation_error", m.export(a[1])))
			}
			reference, p := a[1], m.assert(a[0], front)
			return p != nil && m.unify(reference, m.reference(p, p.clauses.len()-1))
		})
	}
	defineCalled("erase", 1, func(m *Machine, a []word) bool {
		p, id, alive := m.referenced(a[0])
		if alive && !p.dynamic {
			m.refuseStatic(p)
		} else if alive {
			m.erase(p, id)
		}
		return alive
	})
	// '$referenced'(Reference, Module:Head, Body) fails if the clause has been erased.
	define("$referenced", 3, func(m *Machine, a []word) bool {
		p, id, alive := m.referenced(a[0])
		if !alive {
			return false
		}
		r, name := m.ruleOf(p, id), m.predicateOf(p.functor)
		head := m.buildFresh(term.New(":", name.Module, term.New(name.Name, term.Args(r.head)...)))
		body := m.build(r.body)
		return m.unify(a[1], head) && m.unify(a[2], body)
	})
}

func (m *Machine) reference(p *pred, id int) word {
	s, name := &p.clauses, m.predicateOf(p.functor)
	if m.tx == nil {
		s.reserveSerials(id)
	} else if !s.info.At(id).isCommitted() {
		s.reserved = max(s.reserved, m.promisedSerial.Load())
		s.reserveSerials(id)
		m.promisedSerial.Store(s.reserved % (math.MaxUint32 / 2)) // which leaves half for any predicate
	}
	return m.build(term.New(referenceName, name.Indicator(), term.Int(s.info.At(id).serial)))
}

// referenced returns the clause that a reference means.
func (m *Machine) referenced(w word) (p *pred, id int, alive bool) {
	if w.principal() != functor(m.atoms.word(referenceName), 2) || !w.arg(1).isSmall() {
		m.throwType("db_reference", w)
	}
	module, indicator := syntax.Unqualified(syntax.User, m.export(w.arg(0)))
	p = m.predFor(syntax.Predicate{Module: moduleName(module), Functor: indicated(indicator)})
	if p.dynamic && m.tracking() {
		m.noteSource(m.watchOf(p).source)
	}
	s, serial := &p.clauses, w.arg(1).int()
	id = s.from(uint32(serial))
	return p, id, serial > 0 && id < s.len() && int64(s.info.At(id).serial) == serial && s.info.At(id).erased == 0
}

// reserveSerials gives the clauses up to one the serial numbers that they will keep if they are committed.
func (s *clauseSet) reserveSerials(last int) {
	for id := s.from(math.MaxUint32); id <= last; id++ {
		if s.reserved = max(s.reserved, s.serial, 1) + 1; s.reserved >= math.MaxUint32-2 {
			s.reserved--
			throw(resourceError("clause_references"))
		}
		info := s.info.At(id)
		info.serial, info.reserved = s.reserved, true
	}
}

// releaseSerials takes those numbers back.
func (s *clauseSet) releaseSerials() {
	for id := s.firstUncommitted(); id < s.len(); id++ {
		info := s.info.At(id)
		info.serial, info.reserved = 0, false
	}
	s.reserved = 0
}
