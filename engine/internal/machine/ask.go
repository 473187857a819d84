package machine

import "github.com/pleat/pleat/engine/term"

// Supply gives values to variables of the goal that Start has just set up. Each is a
// string, for an atom, or an int. It saves making terms of them on Go's heap.
func (m *Machine) Supply(variables []term.Var, values []any) error {
	return m.protect(func() {
		for i, value := range values {
			cell := m.fresh[variables[i]].cell(0)
			if name, ok := value.(string); ok {
				*cell = m.atoms.word(term.Atom(name))
			} else {
				*cell = m.newInteger(int64(value.(int)))
			}
		}
		m.choice().h, m.hb = m.h, m.h
	})
}

// HasChoices reports whether the query, which has just found an answer, may have another.
func (m *Machine) HasChoices() bool { return m.b != word(m.choices.Base) }

// NextTrue is [Machine.Next], but passes over the answers that are undefined or have constraints, and ends the query at any other.
func (m *Machine) NextTrue() (bool, error) {
	for {
		found, err := m.Next()
		if !found {
			return false, err
		}
		if m.constrained || m.delays.Len() > 0 {
			if a, err := m.Answer(); err != nil {
				return false, err
			} else if a.Undefined || len(a.Constraints) > 0 {
				continue
			}
		}
		err = m.Prune()
		return err == nil, err
	}
}
