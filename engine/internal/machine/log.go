package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Log carries clauses and globals from one program to others, which have atoms and
// stores of their own. It never changes, so they can read it at the same time.
//
// Its words have the usual tags. But an atom's number is an index in atoms, and a
// compound's address is its number among those in cells.
type Log struct {
	atoms []term.Atom
	cells []word // of compounds, each a functor and arguments, after its parts
	preds []predLog
	// globals has a space, a key and a value for each, with 0 for one that was removed.
	globals []word
	abolish bool // all tables
	size    int
}

type predLog struct {
	functor    word
	definition *definition // nil unless it is new
	serial     uint32      // the last that has been given
	erased     []uint32    // serial numbers
	added      []addedClause
	keys       []word // a row for each of those
}

type addedClause struct {
	clauseInfo
	rule *rule
}

// Size returns roughly how many bytes the log takes.
func (l *Log) Size() int {
	const fixed, perAtom, perPred = 200, 32, 100
	return fixed + l.size + perAtom*len(l.atoms) + perPred*len(l.preds) + cellSize*(len(l.cells)+len(l.globals))
}

// A packer writes a log.
type packer struct {
	*Log
	from      *Program
	packed    map[word]word
	compounds int
}

func (p *Program) newPacker() *packer {
	return &packer{Log: new(Log), from: p, packed: map[word]word{}}
}

// term packs a stored term.
func (k *packer) term(w word) word {
	var spine []word // the compounds along the last arguments, since a list may be long
	for ; w.hasCells() && k.packed[w] == 0; w = w.args()[len(w.args())-1] {
		spine = append(spine, w)
	}
	if w.isAtom() {
		w = k.atom(w)
	} else if w.hasCells() {
		w = k.packed[w]
	}
	for _, c := range slices.Backward(spine) {
		cells := append([]word{k.functor(c.principal())}, c.args()...)
		last := len(cells) - 1
		for i := 1; i < last; i++ {
			cells[i] = k.term(cells[i])
		}
		cells[last], w = w, word(k.compounds)*cellSize|tagStruct
		k.cells, k.packed[c] = append(k.cells, cells...), w
		k.compounds++
	}
	return w
}

func (k *packer) atom(w word) word {
	if k.packed[w] == 0 {
		name := k.from.atoms.text(w)
		k.packed[w], k.atoms = word(len(k.atoms))<<32|tagAtom, append(k.atoms, name)
		k.size += len(name)
	}
	return k.packed[w]
}

func (k *packer) functor(f word) word { return renamed(f, k.atom(f.name())) }

// renamed returns a functor or an atom with the number of another atom.
func renamed(f, name word) word { return name>>32<<32 | word(uint32(f)) }

func (k *packer) global(g global, value word) {
	k.globals = append(k.globals, k.term(g.space), k.term(g.key), k.term(value))
}

// pred starts the entry for a predicate.
func (k *packer) pred(f word, serial uint32) *predLog {
	k.preds = append(k.preds, predLog{functor: k.functor(f), serial: serial})
	return &k.preds[len(k.preds)-1]
}

func (k *packer) clause(to *predLog, s *clauseSet, id int) {
	const perClause = 32
	c := addedClause{*s.info.At(id), s.rule(id)}
	if c.erased = 0; c.rule != nil {
		c.rule = c.rule.uncompiled()
		k.size += int(c.rule.cost())
	}
	to.added = append(to.added, c)
	for _, key := range s.keysOf(id) {
		to.keys = append(to.keys, k.term(key))
	}
	k.size += perClause + s.arity*cellSize
}

// changes packs the erasure of some of p's clauses, and the arrival of those from
// first on. It gives up, and returns false, once the log is larger than limit.
func (k *packer) changes(p *pred, erased []uint32, first, limit int) bool {
	s := &p.clauses
	to := k.pred(p.functor, s.serial)
	to.erased = erased
	k.size += 4 * len(erased)
	for id := first; id < s.len() && k.Size() <= limit; id++ {
		if s.info.At(id).erased == 0 {
			k.clause(to, s, id)
		}
	}
	return k.Size() <= limit
}

// An unpacker has the words that a log's atoms and compounds are in one program.
type unpacker struct{ atoms, compounds []word }

func (p *Program) newUnpacker(l *Log) unpacker {
	u := unpacker{atoms: make([]word, len(l.atoms))}
	for i, name := range l.atoms {
		u.atoms[i] = p.atoms.word(name)
	}
	var cells []word
	for rest := l.cells; len(rest) > 0; rest = rest[len(cells):] {
		cells = u.terms(append(cells[:0], u.functor(rest[0])), rest[1:1+rest[0].arity()])
		if cells[0] == consFunctor {
			u.compounds = append(u.compounds, p.storeCons(cells[1], cells[2]))
		} else {
			u.compounds = append(u.compounds, p.storeStruct(cells))
		}
	}
	return u
}

func (u unpacker) functor(f word) word { return renamed(f, u.atoms[f>>32]) }

// terms appends the program's words for packed ones.
func (u unpacker) terms(to, packed []word) []word {
	for _, w := range packed {
		if w.isAtom() {
			w = u.atoms[w>>32]
		} else if w.hasCells() {
			w = u.compounds[w/cellSize]
		}
		to = append(to, w)
	}
	return to
}

// Apply makes the changes of some logs. No query may be open.
// If memory runs out, the program is good for nothing but [Program.Close].
func (m *Machine) Apply(logs ...*Log) error {
	return m.protect(func() {
		for _, l := range logs {
			m.apply(l)
		}
	})
}

func (m *Machine) apply(l *Log) {
	u := m.newUnpacker(l)
	if l.abolish {
		m.abolishTables()
	}
	for g := range slices.Chunk(u.terms(nil, l.globals), 3) {
		m.putGlobal(global{g[0], g[1]}, g[2])
		m.globalsChanged = true
	}
	for _, change := range l.preds {
		p := m.userPred(u.functor(change.functor))
		if change.definition != nil {
			m.setDefinition(p, *change.definition)
		}
		s := &p.clauses
		for _, serial := range change.erased {
			// A copy that was made while the clause was being erased may never have had it.
			if id := s.from(serial); id < s.len() && s.info.At(id).serial == serial && s.info.At(id).erased == 0 {
				m.noteChange(p, s.keysOf(id))
				m.markErased(p, id)
			}
		}
		for i, c := range change.added {
			m.row = u.terms(m.row[:0], change.keys[i*s.arity:][:s.arity])
			m.noteChange(p, m.row)
			if c.rule != nil {
				m.harmless = nil
			}
			m.addCopy(s, m.row, c.rule, c.clauseInfo)
		}
		s.serial = change.serial
		m.sweepIfDue(p)
	}
}
