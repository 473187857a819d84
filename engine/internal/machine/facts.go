package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// FactAdder makes a predicate dynamic, and returns a function that adds a ground fact to it.
func (m *Machine) FactAdder(f term.Functor) (add func(args []term.Term, pos syntax.Pos) error, err error) {
	var p *pred
	m.at = 0
	err = m.protect(func() {
		named, found := m.Ops.ResolveQuery(syntax.Predicate{Module: syntax.User, Functor: f}, m.defines)
		if found {
			f = flat(named)
		}
		p = m.definable(m.atoms.functor(f))
		m.makeDynamic(p)
	})
	return func(args []term.Term, pos syntax.Pos) error {
		return m.protect(func() {
			if m.steps++; m.steps%1024 == 0 {
				m.poll()
			}
			m.makeRoom()
			m.row = m.row[:0]
			for _, a := range args {
				m.row = append(m.row, m.constant(a))
			}
			m.changing(p, m.row)
			p.clauses.add(m.pool, m.row, nil, m.infoAt(pos))
		})
	}, err
}
