package machine

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/term"
)

// imaging is the state of a call of Image.
type imaging struct {
	name     term.Atom
	relation *pred
	yield    func(packed []byte, label int64) bool
	from     word   // the state in hand, until the heap moves
	own      []byte // its representative, once a step has led back to it
}

// ErrUndefined reports an answer that Image cannot give, being undefined in the
// well-founded model.
var ErrUndefined = errors.New("an answer is undefined in the well-founded model")

// Image calls relation(From, To, Label) on a packed term, and yields each
// answer, until yield returns false. The packed To is valid only during yield.
func (m *Machine) Image(ctx context.Context, relation term.Atom, from []byte, yield func(to []byte, label int64) bool) error {
	m.ctx, m.image.yield = ctx, yield
	m.reset()
	m.dropVolatile()
	err := m.protect(func() {
		if m.image.relation == nil || m.image.name != relation {
			m.image.name, m.image.relation = relation, m.userPred(functor(m.atoms.word(relation), 3))
		}
		m.x[0] = m.unpack(from)
		m.image.from, m.image.own = m.x[0], m.image.own[:0]
		m.x[1], m.x[2] = m.newVar(), m.newVar()
		m.pushFrame(2)
		*m.e.slot(0), *m.e.slot(1), m.cp = m.x[1], m.x[2], addressOf(&routines.imaged[0])
	})
	if err == nil {
		m.start = m.image.relation.entry
		_, err = m.Next()
	}
	return err
}

func imaged(m *Machine, _ *instr) *instr {
	if m.delays.Len() > 0 {
		panic(fatal{ErrUndefined})
	}
	if m.constrained && !m.solvable(0, clp.Feasible) {
		return nil
	}
	if m.image.yield(m.packSuccessor(*m.e.slot(0)), m.integerArg(*m.e.slot(1))) {
		return nil
	}
	return &routines.exhausted
}

// packSuccessor packs the representative of w. Many steps change nothing, as when a
// message is delivered again, and the search for a representative is made once for them all.
func (m *Machine) packSuccessor(w word) []byte {
	if m.orbits == nil || m.packing.unpackedEnd == 0 || !m.identical(w, m.image.from) {
		return m.pack(m.representative(w))
	}
	if len(m.image.own) == 0 {
		m.image.own = append(m.image.own, m.pack(m.representative(w))...)
	}
	return m.image.own
}
