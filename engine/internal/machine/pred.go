package machine

import "github.com/pleat/pleat/engine/term"

// A pred is a predicate. The user's and the library's are separate, so a user's
// definition overrides the library's everywhere but inside the library.
type pred struct {
	entry   *instr // where a call goes
	functor word
	clauses clauseSet
	table   *table
	// resolver is the code that tries the clauses, once it has been made.
	resolver *instr

	declarations
	committed   *committed // nil unless the open transaction has changed it
	formerTable *table     // that it had before, to which abolished subgoals may still refer

	inlined bool    // some code, in any module, has the built-in of this name in line
	readers []*pred // the tabled predicates whose tables depend on it
	watch   *watch  // nil until a table reads or changes it

	relay   *relay // once it has been needed
	prepare instr  // the entry while there is no other
}

// predCost is roughly what a predicate takes on Go's heap.
const predCost = 400

func newPred(f word) *pred {
	p := &pred{functor: f, clauses: clauseSet{arity: f.arity()}}
	p.prepare = instr{op: opControl, control: prepare, pred: p}
	p.entry = &p.prepare
	return p
}

func (p *pred) defined() bool { return p.declared || p.clauses.alive() > 0 }

func (p *pred) forgetCode() { p.entry, p.resolver, p.relay = &p.prepare, nil, nil }

func (m *Machine) userPred(f word) *pred {
	if cached := m.recent[f>>32%word(len(m.recent))]; cached != nil && cached.functor == f {
		return cached
	}
	p := m.user[f]
	if p == nil {
		if f.arity() > maxRegisters-2 {
			throw(representationError("max_procedure_arity"))
		}
		m.budget.Charge(predCost)
		p = newPred(f)
		p.clauses.serial = m.freedSerial
		m.user[f], m.preds = p, append(m.preds, p)
	}
	m.recent[f>>32%word(len(m.recent))] = p
	return p
}

// resolve returns the predicate that a call means.
func (m *Machine) resolve(f word, fromLibrary bool) *pred {
	if fromLibrary {
		if p := m.libraryPred(f); p != nil {
			return p
		}
	}
	return m.userPred(f)
}

// visible returns the definition that a user's call to f reaches, or nil.
func (m *Machine) visible(f word) *pred {
	if p := m.userPred(f); p.defined() {
		return p
	}
	if r := m.relayOf(m.userPred(f)); r != nil {
		if c := m.target(r); c != nil {
			return c.pred
		}
		return nil
	}
	return m.publicPred(m.atoms.indicator(f))
}

// publicPred returns a built-in or library predicate that a program may call, or nil.
func (m *Machine) publicPred(name term.Functor) *pred {
	if isInternal(name) || m.Ops.Unloaded(name) != "" {
		return nil
	}
	return m.libraryPred(m.atoms.functor(name))
}

// prepare is the entry of a predicate that has not been called yet, or that has a relay.
func prepare(m *Machine, in *instr) *instr {
	if r := m.relayOf(in.pred); r != nil {
		return m.follow(in.pred, r, r.module)
	}
	return m.enter(in.pred)
}

// enter compiles a predicate, and returns its entry.
func (m *Machine) enter(p *pred) *instr {
	switch {
	case p.table != nil:
		p.entry = &p.table.call
	case p.foreign != nil:
		p.entry = m.keep([]instr{{op: opControl, control: callForeign, pred: p}})
	case p.defined():
		p.entry = m.resolverOf(p)
	default:
		lib := m.visible(p.functor)
		if lib == nil {
			m.noteSource(catalogSource)
			m.throwUnknown(p.functor)
		}
		if lib.entry == &lib.prepare {
			prepare(m, lib.entry)
		}
		p.entry = lib.entry
	}
	return p.entry
}

func (m *Machine) resolverOf(p *pred) *instr {
	if p.resolver != nil {
		return p.resolver
	}
	s := &p.clauses
	if n := s.len(); p.dynamic || s.alive() == 0 || n > maxSelected || s.rules == nil && n > 2*minIndexed {
		p.resolver = m.keep([]instr{{op: opControl, control: callLookup, pred: p}})
		return p.resolver
	}
	var rules []*rule
	for _, id := range s.ordered() {
		rules = append(rules, m.ruleOf(p, id))
	}
	p.resolver = m.selectAmong(rules, s.arity)
	return p.resolver
}
