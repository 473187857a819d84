package machine

import (
	"context"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/symmetry"
)

// orbits applies permutations of the processes to states, and finds the one that gives a
// state's representative. It builds on the heap, and shares what a permutation leaves alone.
type orbits struct {
	m         *Machine
	form      *form
	structure symmetry.Structure
	reduces   bool // Pack and Image give representatives

	// The state in hand.
	processes int
	numbered  []word // its terms of the form symmetry.Numbered, as they were met
	order     symmetry.Permutation
	positions []word // of each process in the order, from 1
	items     []word // a stack of the elements of lists

	hashes [1 << 12]struct {
		term word
		hash uint64
	}
}

const uncounted = math.MaxInt32

// SetSymmetry gives the form of states. If reduce is true, Pack and Image then give representatives.
func (m *Machine) SetSymmetry(f *symmetry.Form, reduce bool) error {
	m.reset()
	return m.protect(func() {
		m.orbits = &orbits{m: m, form: m.newForm(f), reduces: reduce}
		m.orbits.structure.Tick = m.poll
	})
}

// representative returns the state that is kept for w.
func (m *Machine) representative(w word) word {
	o := m.orbits
	if o == nil || !o.reduces || !o.read(w.deref()) {
		return w
	}
	return o.apply(o.structure.Canonical(), w.deref())
}

// Structure passes the structure of a packed state to use, unless the state has no process.
func (m *Machine) Structure(ctx context.Context, packed []byte, use func(*symmetry.Structure)) error {
	m.ctx = ctx
	m.reset()
	return m.protect(func() {
		if m.orbits.read(m.unpack(packed)) {
			use(&m.orbits.structure)
		}
	})
}

// Permute appends the image of a packed state to out. If the state has another
// number of processes than p, it appends its representative.
func (m *Machine) Permute(ctx context.Context, out, packed []byte, p symmetry.Permutation) ([]byte, error) {
	m.ctx = ctx
	m.reset()
	err := m.protect(func() {
		w := m.unpack(packed)
		if o := m.orbits; o.begin(w) == len(p) {
			w = o.apply(p, w)
		} else if o.read(w) {
			w = o.apply(o.structure.Canonical(), w)
		}
		out = append(out, m.pack(w)...)
	})
	return out, err
}

// begin takes a state in hand, and returns its number of processes.
func (o *orbits) begin(w word) int {
	o.processes, o.numbered, o.items = uncounted, o.numbered[:0], o.items[:0]
	o.processes = o.count(o.form, w)
	return o.processes
}

// read makes the structure of a state, and reports whether it has any process.
func (o *orbits) read(w word) bool {
	if o.begin(w) == 0 {
		return false
	}
	o.structure.Reset(o.processes)
	o.describe(o.form, w, symmetry.Top, 1)
	return true
}

// describe adds a part of the state to a node of the structure.
func (o *orbits) describe(s *form, w word, n symmetry.Node, place uint64) {
	if s = o.choose(s, w); s == nil || w == atomNil {
		if n != symmetry.Top {
			o.structure.Leaf(n, place, o.hash(w))
		}
		return
	}
	switch s.kind {
	case symmetry.ID:
		o.structure.Mention(n, place, int(w.int())-1)
	case symmetry.Compound:
		place += o.hash(s.word.name()) + uint64(len(s.parts))<<32
		for i, part := range s.parts {
			if part.moves || n != symmetry.Top {
				o.describe(part, w.arg(i), n, symmetry.Mix(place+uint64(i)))
			}
		}
	case symmetry.Numbered:
		n = o.structure.Element(n, place)
		o.structure.Mention(n, 0, o.processes+o.meet(w))
		o.structure.Leaf(n, 0, o.hash(o.renumbered(w, 0)))
	case symmetry.List:
		for ; w.isList(); w = w.arg(1) {
			place = symmetry.Mix(place + 1)
			o.describe(s.parts[0], w.arg(0), n, place)
		}
	case symmetry.Set:
		o.describeSet(s, w, n, place)
	case symmetry.Processes:
		for i := 0; w.isList(); i, w = i+1, w.arg(1) {
			element := o.structure.Element(n, place)
			o.structure.Mention(element, 0, i)
			o.describe(s.parts[0], w.arg(0), element, 1)
		}
	}
}

// meet returns the place of a numbered term among those met so far.
func (o *orbits) meet(w word) int {
	w = o.m.canonical(w)
	if i := slices.Index(o.numbered, w); i >= 0 {
		return i
	}
	o.numbered = append(o.numbered, w)
	return len(o.numbered) - 1
}

// renumbered returns the stored term that has another last argument than w.
func (o *orbits) renumbered(w word, number int) word {
	image := o.m.newCompound(w.principal())
	image.args()[copy(image.args(), w.args())-1] = smallOf(number)
	return o.m.canonical(image)
}

// hash depends on a term alone. Its word would depend on which core stored it first.
func (o *orbits) hash(w word) uint64 {
	if w.isSmall() {
		return uint64(w) * 0x9e3779b97f4a7c15
	}
	w = o.m.canonical(w)
	known := &o.hashes[uint64(w)*0x9e3779b97f4a7c15>>52]
	if known.term == w {
		return known.hash
	}
	o.m.step(0)
	hash := uint64(1)
	if w.isAtom() {
		for _, c := range []byte(o.m.atoms.text(w)) {
			hash = symmetry.Mix(hash + uint64(c))
		}
	} else {
		hash = uint64(uint32(w.principal())) + o.hash(w.principal().name())
		for _, a := range w.args() {
			hash = symmetry.Mix(symmetry.Mix(hash) + o.hash(a))
		}
	}
	known.term, known.hash = w, hash
	return hash
}

// apply returns the image of the state in hand.
func (o *orbits) apply(p symmetry.Permutation, w word) word {
	if slices.IsSorted(p) {
		return w
	}
	o.order, o.numbered = p, o.numbered[:0]
	o.positions = slices.Grow(o.positions[:0], len(p))[:len(p)]
	for position, process := range p {
		o.positions[process] = smallOf(position + 1)
	}
	return o.image(o.form, w)
}

// image returns w itself if the permutation does not change it.
func (o *orbits) image(s *form, w word) word {
	switch s = o.choose(s, w); {
	case s == nil:
		return w
	case s.kind == symmetry.ID:
		return o.positions[w.int()-1]
	case s.kind == symmetry.Numbered:
		kind, number := o.renumbered(w, 0), 0
		for _, earlier := range o.numbered[:o.meet(w)+1] {
			if o.renumbered(earlier, 0) == kind {
				number++
			}
		}
		return o.renumbered(w, number)
	case s.kind != symmetry.Compound:
		return o.listImage(s, w)
	}
	result := w
	for i, part := range s.parts {
		if !part.moves {
			continue
		}
		if a := o.image(part, w.arg(i)); a != w.arg(i) {
			if result == w {
				result = o.m.newCompound(s.word)
				copy(result.args(), w.args())
			}
			result.args()[i] = a
		}
	}
	return result
}

func (o *orbits) listImage(s *form, w word) word {
	base := len(o.items)
	for rest := w; rest.isList(); rest = rest.arg(1) {
		o.items = append(o.items, rest.arg(0))
	}
	n, changed := len(o.items)-base, false
	for i := range n {
		item := o.items[base+i]
		if s.kind == symmetry.Processes {
			item = o.items[base+int(o.order[i])]
		}
		if s.kind == symmetry.Set {
			item = o.memberImage(s, item)
		} else if s.parts[0].moves {
			item = o.image(s.parts[0], item)
		}
		o.items, changed = append(o.items, item), changed || item != o.items[base+i]
	}
	if images := o.items[base+n:]; changed {
		if s.kind == symmetry.Set {
			o.sort(images)
		}
		w = o.m.newList(images, atomNil)
	}
	o.items = o.items[:base]
	return w
}
