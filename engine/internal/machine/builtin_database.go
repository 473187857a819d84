package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func init() {
	for name, front := range map[term.Atom]bool{"assert": false, "assertz": false, "asserta": true} {
		define(name, 1, func(m *Machine, a []word) bool { return m.assert(a[0], front) != nil })
	}
	defineControl("retract", 1, func(m *Machine, _ *instr) *instr {
		module, head := m.unqualify(0, m.x[0])
		m.x[1] = atomTrue
		if head.principal() == functor(atomNeck, 2) {
			head, m.x[1] = head.arg(0), head.arg(1)
		}
		f, args := m.changeable(module, head)
		m.spreadArgs(args, 1)
		p := m.userPred(f)
		if !p.dynamic {
			m.refuseStatic(p)
			m.noteSource(catalogSource)
			return nil
		}
		return m.scan(p, toRetract)
	})
	// '$clause'(Head, Body, Position), with [] for a position that is not wanted.
	defineControl("$clause", 3, func(m *Machine, _ *instr) *instr {
		if body := m.x[1].deref(); !body.is(classVar | classCallable) {
			m.throwType("callable", body)
		}
		p := m.userPred(m.spread(2))
		if !p.defined() {
			if m.visible(p.functor) != nil {
				throw(permissionError("access", "private_procedure", m.atoms.indicator(p.functor).Indicator()))
			}
			m.noteSource(catalogSource)
			return nil
		}
		m.refuseForeign(p, "access", "private_procedure")
		return m.scan(p, toInspect)
	})
	define("$make_dynamic", 1, func(m *Machine, a []word) bool {
		f, _ := m.changeable(0, a[0])
		m.dynamicPred(f)
		return true
	})
	define("$undefine", 1, func(m *Machine, a []word) bool {
		f, _ := m.changeable(0, a[0])
		p := m.userPred(f)
		m.changeOfPred(p)
		m.invalidateAllOn(m.watchOf(p).source)
		m.noteSource(catalogSource) // for the table in progress, since p's watch may now be freed
		if p.table == nil {
			m.setDefinition(p, definition{})
		}
		return true
	})
	define("$properties", 2, func(m *Machine, a []word) bool {
		f, _ := m.callable(a[0])
		return m.unify(a[1], m.build(term.List(append(m.properties(f), m.moduleProperties(a[0])...)...)))
	})
}

// properties are those of predicate_property/2.
func (m *Machine) properties(f word) (all []term.Term) {
	m.noteSource(catalogSource)
	p := m.visible(f)
	if p == nil {
		return nil
	} else if p.dynamic && m.tracking() {
		m.noteSource(m.watchOf(p).source)
	}
	for _, property := range []struct {
		term  term.Term
		holds bool
	}{
		{term.Atom("defined"), true},
		{term.Atom("visible"), true},
		{term.Atom("dynamic"), p.dynamic},
		{term.Atom("static"), !p.dynamic},
		{term.Atom("foreign"), p.foreign != nil},
		{term.Atom("tabled"), p.table != nil},
		{term.Atom("incremental"), p.incremental},
		{term.Atom("discontiguous"), p.scattered},
		{term.Atom("built_in"), p != m.user[f]},
		{term.Atom("system"), p != m.user[f]},
		{term.New("number_of_clauses", term.Int(p.clauses.alive())), p == m.user[f] && p.foreign == nil},
	} {
		if property.holds {
			all = append(all, property.term)
		}
	}
	return all
}

// refuseStatic raises an error if p is defined, or may not be.
func (m *Machine) refuseStatic(p *pred) {
	m.refuseForeign(p, "modify", "static_procedure")
	if name := m.atoms.indicator(p.functor); p.clauses.alive() > 0 || syntax.Protected(Unflat(name).Functor) {
		throw(permissionError("modify", "static_procedure", name.Indicator()))
	}
}

// dynamicPred returns a predicate that a program is about to change.
func (m *Machine) dynamicPred(f word) *pred {
	p := m.userPred(f)
	if !p.dynamic {
		m.refuseStatic(p)
		m.makeDynamic(m.definable(f))
	}
	return p
}

func (m *Machine) makeDynamic(p *pred) {
	if !p.dynamic {
		m.changeOfPred(p)
		if p.defined() { // no table has noted its calls
			m.allStale = m.evaluated
		}
		p.dynamic, p.declared = true, true
		p.forgetCode()
	}
}

// assert returns the predicate that has the new clause, or nil if the constraints have no solution.
func (m *Machine) assert(w word, front bool) *pred {
	if _, clause := m.unqualify(0, w); clause.isStruct() && clause.principal().arity() == 2 && m.atoms.text(clause.principal()) == "=>" {
		panic(raised{formal: permissionError("assert", "rule", m.export(clause)), message: "a => rule cannot be asserted: write Head :- Guard, !, Body"})
	}
	goals, possible := m.lastingGoals(w)
	if !possible {
		return nil
	} else if goals != atomNil {
		goals = m.newList(m.forBody(m.listArg(goals)), atomNil)
	}
	if f, args := m.changeable(0, w); f != functor(atomNeck, 2) && goals == atomNil && m.ground(w) {
		p := m.dynamicPred(f)
		m.row = m.row[:0]
		for _, a := range args {
			m.row = append(m.row, m.intern(a))
		}
		m.changing(p, m.row)
		m.addRow(p, nil, clauseInfo{origin: m.asserted, front: front})
		return p
	}
	e := exporter{m: m}
	head, body := m.homeClause(e.term(w), true)
	if goals != atomNil {
		first := e.term(m.conjunction(m.listArg(goals)))
		if body != trueAtom {
			first = term.New(",", first, body)
		}
		body = first
	}
	f, _ := term.FunctorOf(head)
	p := m.dynamicPred(m.atoms.functor(f))
	m.addClause(p, head, body, syntax.Pos{}, front)
	return p
}

// forBody makes the goals of a residue fit to be called by a clause, which could not call put_attr/3 on what it is given.
func (m *Machine) forBody(goals []word) []word {
	in := term.Functor{Name: "in", Arity: 2}
	for i, goal := range goals {
		if goal.principal() == functor(atomIn, 2) && (m.publicPred(in) == nil || m.defines(syntax.Predicate{Module: syntax.User, Functor: in})) {
			goals[i] = m.newTerm(m.atoms.word("#<==>"), goal, small(1)) // that is always there
		}
	}
	return slices.DeleteFunc(goals, m.isNamed)
}
