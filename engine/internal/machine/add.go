package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Checking a clause, and adding it to its predicate.

// definable returns a user's predicate that is about to be declared or given a clause.
func (m *Machine) definable(f word) *pred {
	p := m.userPred(f)
	if p.defined() {
		m.refuseForeign(p, "modify", "static_procedure")
		return p
	}
	name := m.predicateOf(f).Functor
	if syntax.Protected(name) {
		throw(permissionError("modify", "static_procedure", name.Indicator()))
	}
	if m.Defining != nil {
		stopOn(m.Defining(m.predicateOf(f)))
	}
	m.reshape(p)
	plain := m.userPred(m.atoms.functor(name))
	// Tables may rest on the library's predicate of this name, or on another module's.
	if plain.inlined || p.entry != &p.prepare || m.relayed && m.generators.Len() == 0 {
		m.allStale = m.evaluated
	}
	p.forgetCode()
	if plain.inlined {
		plain.inlined = false
		m.forgetAllCode()
	}
	return p
}

func (p *Program) forgetAllCode() {
	clear(p.skeletons)
	for _, q := range p.preds {
		q.forgetCode()
		for _, r := range q.clauses.rules {
			if r != nil {
				r.code = nil
			}
		}
	}
}

// splitClause returns the head and body of a clause, and checks both.
func splitClause(t term.Term) (head, body term.Term) {
	head, body = unqualified(t), trueAtom
	if c, ok := term.As(head, ":-", 2); ok {
		head, body = unqualified(c.Arg(0)), c.Arg(1)
		checkLength(body)
		checkBody(body, body)
	}
	if _, ok := head.(term.Var); ok {
		throw(instantiationError)
	}
	if _, ok := term.FunctorOf(head); !ok {
		throw(typeError("callable", head))
	}
	return head, body
}

func unqualified(t term.Term) term.Term {
	for {
		c, ok := term.As(t, ":", 2)
		if !ok {
			return t
		}
		t = c.Arg(1)
	}
}

func checkBody(t, whole term.Term) {
	for {
		f, ok := term.FunctorOf(t)
		if _, isVar := t.(term.Var); !ok && !isVar {
			throw(typeError("callable", whole))
		}
		if f.Arity == 1 && f.Name == `\+` {
			t = t.(*term.Compound).Arg(0)
			continue
		}
		if f.Arity != 2 || f.Name != "," && f.Name != ";" && f.Name != "->" && f.Name != "*->" {
			return
		}
		checkBody(t.(*term.Compound).Arg(0), whole)
		t = t.(*term.Compound).Arg(1)
	}
}

// addClause adds head :- body to p.
func (m *Machine) addClause(p *pred, head, body term.Term, pos syntax.Pos, front bool) *rule {
	m.row = m.row[:0]
	if c, ok := head.(*term.Compound); ok {
		for _, a := range c.All() {
			if _, isVar := a.(term.Var); isVar {
				m.row = append(m.row, 0)
			} else {
				m.row = append(m.row, m.constant(a))
			}
		}
	}
	if p.dynamic {
		m.changing(p, m.row)
	}
	var r *rule
	if body != trueAtom || !term.Ground(head) {
		r = &rule{head: head, body: body, pos: pos}
		m.budget.Charge(r.cost())
		m.recursions = nil
	}
	info := m.infoAt(pos)
	info.front = front
	m.addRow(p, r, info)
	if !p.dynamic {
		p.forgetCode()
	}
	return r
}

// AddClause adds a clause from a file, after those of its predicate.
func (m *Machine) AddClause(c syntax.Clause) error {
	return m.protect(func() {
		head, body := m.homeClause(syntax.Qualified(c.Module, c.Term), false)
		f, _ := term.FunctorOf(head)
		if m.evaluated {
			m.abolishTables()
		}
		m.at = 0
		if m.steps%1024 == 0 {
			m.poll()
		}
		m.steps++
		m.makeRoom()
		p := m.definable(m.atoms.functor(f))
		m.touch(p)
		m.addClause(p, head, body, c.Pos, false)
	})
}

// RemoveLastClause undoes the latest [Machine.AddClause] of a predicate that is not dynamic.
func (m *Machine) RemoveLastClause(name syntax.Predicate) error {
	return m.protect(func() {
		p := m.predFor(name)
		m.erase(p, p.clauses.len()-1)
		p.forgetCode()
	})
}
