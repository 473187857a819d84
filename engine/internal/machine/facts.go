package machine

import (
	"hash/maphash"
	"runtime"
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// FactAdder makes a predicate dynamic, and returns a function that adds ground facts to it: one for
// each of places, with their arguments in a row. With no module, it is the predicate that a query would mean.
func (m *Machine) FactAdder(module term.Atom, f term.Functor) (add func(args []term.Term, places []syntax.Pos) error, err error) {
	var p *pred
	m.at = 0
	err = m.protect(func() {
		named, found := m.Ops.ResolveQuery(syntax.Predicate{Module: syntax.User, Functor: f}, m.defines)
		if module != "" {
			f = flat(syntax.Predicate{Module: module, Functor: f})
		} else if found {
			f = flat(named)
		}
		p = m.definable(m.atoms.functor(f))
		m.makeDynamic(p)
	})
	return func(args []term.Term, places []syntax.Pos) error {
		return m.protect(func() {
			m.poll()
			m.atoms.warm(args)
			for i, pos := range places {
				m.makeRoom()
				m.row = m.row[:0]
				for _, a := range args[i*f.Arity:][:f.Arity] {
					m.row = append(m.row, m.constant(a))
				}
				m.changing(p, m.row)
				m.addRow(p, nil, m.infoAt(pos))
			}
		})
	}, err
}

// warm brings into the processor's cache what looking up these terms will read, if they are atoms. A lookup
// misses the cache three times in a row, but here the misses of one atom do not wait for those of another.
func (t *atomTable) warm(terms []term.Term) {
	if t.shared {
		return
	}
	var hashes [256]uint32
	var numbers [256]int
	var blocks [256]uintptr
	for some := range slices.Chunk(terms, len(hashes)) {
		n, sum := 0, byte(0)
		for _, a := range some {
			if a, ok := a.(term.Atom); ok {
				hashes[n] = uint32(maphash.String(t.seed, string(a)))
				n++
			}
		}
		for i, hash := range hashes[:n] {
			numbers[i] = t.index.First(hash).Entry()
		}
		for i, hash := range hashes[:n] {
			slot := t.index.First(hash)
			for !slot.Empty() && !slot.Has(hash) {
				slot = t.index.Next(slot)
			}
			numbers[i] = max(slot.Entry(), 0)
		}
		for i, number := range numbers[:n] {
			blocks[i] = *t.entry(atomNumbered(number))
		}
		for _, block := range blocks[:n] {
			sum += *memory.At[byte](block + lengthBytes - 1 + uintptr(*memory.At[uint32](block)))
		}
		runtime.KeepAlive(sum)
	}
}
