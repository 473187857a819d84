package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
)

// A call in a module always goes to that module's own pred of its name. If that is not defined,
// or is a meta-predicate, its entry leads to a relay, which passes the call on. A relay depends
// only on the text, and looks at each call which of its predicates are defined by now.
type relay struct {
	module  word // of the caller
	path    []candidate
	library candidate // its pred is nil until a call needs it
	// inContext has the code of a transparent predicate for each module that calls it.
	inContext map[word]*instr
}

// A candidate is a predicate that a call may mean.
type candidate struct {
	pred        *pred
	sensitive   []goalArgument // the arguments that are given the caller's module
	transparent bool
	formats     bool // it is format/2 or format/3
}

// relayOf returns nil if a call of p needs no relay: it means p, or in user the library's predicate.
func (m *Machine) relayOf(p *pred) *relay {
	if p.relay != nil {
		return p.relay
	}
	name := m.predicateOf(p.functor)
	if name.Module == syntax.User && !m.Ops.Divided() || m.user[p.functor] != p {
		return nil
	}
	if p.defined() && m.Ops.Meta(name.Module, name) == nil {
		return nil
	}
	if name.Module == syntax.User && !p.defined() && len(m.Ops.Path(name)) == 1 {
		return nil
	}
	return m.makeRelay(p)
}

func (m *Machine) makeRelay(p *pred) *relay {
	if p.relay == nil {
		name := m.predicateOf(p.functor)
		r := &relay{module: m.atoms.word(name.Module)}
		for _, q := range m.Ops.Path(name) {
			modes := m.Ops.Meta(name.Module, q)
			r.path = append(r.path, candidate{pred: m.predFor(q), sensitive: declaredArguments(modes), transparent: modes == syntax.Transparent})
		}
		p.relay, m.relayed = r, true
	}
	return p.relay
}

// reached returns the first candidate that is defined, or nil. r may be nil.
func (r *relay) reached() *candidate {
	for i := 0; r != nil && i < len(r.path); i++ {
		if r.path[i].pred.defined() {
			return &r.path[i]
		}
	}
	return nil
}

// target returns what a call means, or nil if it is unknown.
func (m *Machine) target(r *relay) *candidate {
	if c := r.reached(); c != nil {
		return c
	}
	if r.library.pred == nil {
		name := m.predicateOf(r.path[len(r.path)-1].pred.functor).Functor
		r.library = candidate{pred: m.publicPred(name), sensitive: libraryArguments(name), formats: name.Name == "format" && name.Arity > 1}
		if r.library.pred == nil {
			return nil
		}
	}
	return &r.library
}

// follow passes on a call of p, whose arguments are in the registers. The context is
// the module that the call is written in, unless that is in a transparent predicate.
func (m *Machine) follow(p *pred, r *relay, context word) *instr {
	c := m.target(r)
	if c == nil {
		m.throwUnknown(p.functor)
	}
	m.giveModule(context, c.sensitive, m.x[:])
	if last := p.clauses.arity - 1; c.formats {
		m.x[last] = m.newTerm(m.relayedArguments().name(), context, m.x[last])
	}
	if c.transparent && m.atoms.text(context) != m.predicateOf(c.pred.functor).Module {
		return m.inContext(c.pred, context)
	}
	if c.pred != p {
		return c.pred.entry
	}
	entry := m.enter(p)
	p.entry = &p.prepare // so that the next call comes here too
	return entry
}

// giveModule leaves each sensitive argument with exactly one module before it.
func (m *Machine) giveModule(module word, sensitive []goalArgument, args []word) {
	for _, a := range sensitive {
		w := args[a.position].deref()
		if !w.isQualified() {
			w = m.newTerm(atomColon, module, w)
		}
		for p := path(0); w.arg(0).isAtom() && w.arg(1).isQualified(); p = m.step(p) {
			w = w.arg(1)
		}
		args[a.position] = w
	}
}

// callIn is call/N for a goal that names its module.
func (m *Machine) callIn(extra int) *instr {
	module, goal := m.unqualify(0, m.x[0])
	f, args := m.takeApart(goal)
	m.spreadArgs(args, extra)
	f += word(extra) << 8
	if isControl(f) {
		return m.callControl(m.newTerm(atomColon, module, m.newTerm(f.name(), m.x[:f.arity()]...)))
	}
	return m.userPred(m.inModule(module, f)).entry
}

// DropHidingTables undoes each table declaration that has come with no clauses, and would hide
// the predicate that its module falls back on. SWI-Prolog calls that one.
func (m *Machine) DropHidingTables() error {
	if !m.Ops.Divided() {
		return nil
	}
	return m.protect(func() {
		for _, t := range m.tables {
			p := t.pred
			if p.table != t || p.dynamic || p.scattered || p.foreign != nil || p.clauses.alive() > 0 ||
				!slices.ContainsFunc(m.Ops.Path(m.predicateOf(p.functor))[1:], m.defines) {
				continue
			}
			m.changeOfTabling(p)
			m.abolish(t)
			m.setDefinition(p, definition{})
			m.forgetAllCode()
		}
	})
}
