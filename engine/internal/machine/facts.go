package machine

import (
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
	isFirstLoad := m.survived == 0
	var hashes []uint32
	return func(args []term.Term, places []syntax.Pos) error {
		return m.protect(func() {
			m.poll()
			hashes = hashes[:0]
			for _, arg := range args {
				if a, ok := arg.(term.Atom); ok {
					hashes = append(hashes, m.atoms.hashOf(a))
				}
			}
			m.atoms.warm(hashes)
			left := hashes
			for i, pos := range places {
				m.makeRoom()
				m.row = m.row[:0]
				for _, arg := range args[i*f.Arity:][:f.Arity] {
					if a, ok := arg.(term.Atom); ok {
						m.row, left = append(m.row, m.atoms.find(a, left[0])), left[1:]
					} else if n, ok := arg.(term.Int); ok && fitsSmall(int64(n)) {
						m.row = append(m.row, small(int64(n)))
					} else {
						m.row = append(m.row, m.constant(arg))
					}
				}
				m.changing(p, m.row)
				m.addRow(p, nil, m.infoAt(pos))
			}
			if isFirstLoad {
				m.presumeLive()
			}
		})
	}, err
}

// warm brings into the processor's cache what finding the atoms with these hashes will read. A lookup
// misses the cache three times in a row, but here the misses of one atom do not wait for those of another.
func (t *atomTable) warm(hashes []uint32) {
	if t.shared {
		return
	}
	var found [256]uintptr // numbers, and then blocks
	sum := 0               // Go has no prefetch, so the loads must seem to be used
	for some := range slices.Chunk(hashes, len(found)) {
		// This pass only fetches the slots. The next branches on them, which would keep the misses apart.
		for _, hash := range some {
			sum += t.index.First(hash).Entry()
		}
		for i, hash := range some {
			found[i] = uintptr(max(t.index.Find(hash, t.index.First(hash)).Entry(), 0))
		}
		for i := range some {
			found[i] = *t.entry(atomNumbered(int(found[i])))
		}
		for _, block := range found[:len(some)] {
			sum += int(*memory.At[byte](block))
		}
		for _, block := range found[:len(some)] { // a text may end in the next line of the cache
			sum += int(*memory.At[byte](block + lengthBytes - 1 + uintptr(*memory.At[uint32](block))))
		}
	}
	runtime.KeepAlive(sum)
}
