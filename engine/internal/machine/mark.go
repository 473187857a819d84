package machine

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A marker finds the atoms, stored terms, code and predicates that are in use.
// It is conservative: whatever looks like a reference is taken for one.
type marker struct {
	atoms     bitmap // by the offset of the entry
	atomsSize word

	terms           bitmap
	base, storeSize word
	unread          []word // stored terms that are marked, but whose cells are not

	code             []codeRange // by address
	lowest, codeSize word
	liveCode         []bool // by the place in Program.code
	blocks           [][]instr
	unwalked         []int

	seen              map[object]bool
	objects           []object // seen, but not yet walked
	pools             map[*memory.Pool]bool
	rule, instr, pred *layout
}

// A codeRange is addresses by which a stack may refer to a block of code.
type codeRange struct {
	start, end word
	block      int
}

const instrSize = word(unsafe.Sizeof(instr{}))

func (p *Program) newMarker() *marker {
	k := &marker{
		atomsSize: word(p.atoms.entries.Top() - p.atoms.entries.Base()),
		base:      word(p.store.cells.Base()), storeSize: word(p.store.cells.Top() - p.store.cells.Base()),
		blocks: p.code, liveCode: make([]bool, len(p.code)),
		seen: map[object]bool{}, pools: map[*memory.Pool]bool{},
		rule: layoutOf(reflect.TypeFor[rule]()), instr: layoutOf(reflect.TypeFor[instr]()), pred: layoutOf(reflect.TypeFor[pred]()),
	}
	k.atoms, k.terms = newBitmap(k.atomsSize), newBitmap(k.storeSize)
	copy(k.atoms, p.store.pinnedAtoms)
	copy(k.terms, p.store.pinnedTerms)
	add := func(in *instr, n, block int) {
		k.code = append(k.code, codeRange{addressOf(in), addressOf(in) + word(n)*instrSize, block})
	}
	for i, block := range p.code {
		if add(&block[0], len(block), i); block[0].op == opSelect {
			add(&block[0].selector.retry, 1, i)
		}
	}
	if k.code != nil {
		slices.SortFunc(k.code, func(a, b codeRange) int { return cmp.Compare(a.start, b.start) })
		k.lowest, k.codeSize = k.code[0].start, k.code[len(k.code)-1].end-k.code[0].start
	}
	return k
}

func (k *marker) mark(w word) {
	if w.isSmall() && w>>3-k.base < k.storeSize { // Prolog holds a stored term as a number
		w >>= 3
	}
	switch {
	case uint32(w) == tagAtom || w.kind() == kindCompound:
		if offset := w >> 32 * cellSize; offset < k.atomsSize {
			k.atoms.set(offset)
		}
	case w-k.base < k.storeSize:
		if k.terms.set(w - k.base) {
			k.unread = append(k.unread, w.address())
		}
	case w-k.lowest < k.codeSize:
		k.markCode(w)
	}
}

// markCode reports whether an address lies in code that the program keeps.
func (k *marker) markCode(address word) bool {
	i, _ := slices.BinarySearchFunc(k.code, address, func(r codeRange, address word) int { return cmp.Compare(r.end-1, address) })
	if i == len(k.code) || address < k.code[i].start {
		return false
	}
	if block := k.code[i].block; !k.liveCode[block] {
		k.liveCode[block], k.unwalked = true, append(k.unwalked, block)
	}
	return true
}

// markBetween marks the words in a range of memory.
func (k *marker) markBetween(start, end word) {
	for p := start; p < end; p += cellSize {
		if w := *p.cell(0); w != 0 {
			if k.mark(w); len(k.unread) > 0 {
				k.readTerms()
			}
		}
	}
}

func (k *marker) markPool(pool *memory.Pool) {
	if pool != nil && !k.pools[pool] {
		k.pools[pool] = true
		pool.Trim() // which wipes the words in free blocks
		for start, size := range pool.Spans {
			k.markBetween(word(start), word(start+size))
		}
	}
}

// markString marks the words that are written anywhere in s.
func markString(s string, mark func(word)) {
	for data := []byte(s); len(data) >= cellSize; data = data[1:] {
		mark(word(binary.LittleEndian.Uint64(data)))
	}
}

// storedCells returns how many cells a stored term has, given its first.
func storedCells(first word) int {
	if first&tagMask == tagMark && first.kind() != kindVariable {
		return 1 + first.arity()
	}
	return 2
}

// readTerms marks the parts of stored terms. A stale word may lead into the
// middle of one, or to vacant cells, which does no harm.
func (k *marker) readTerms() {
	for len(k.unread) > 0 {
		p := k.unread[len(k.unread)-1]
		k.unread = k.unread[:len(k.unread)-1]
		// The last argument waits, so a list keeps the stack short.
		for i := min(storedCells(*p.cell(0)), int(k.base+k.storeSize-p)/cellSize) - 1; i >= 0; i-- {
			if w := *p.cell(i); !w.isSmall() {
				k.mark(w)
			}
		}
	}
}

// finish marks all that can be reached from what has been marked.
func (k *marker) finish() {
	for len(k.objects) > 0 || len(k.unwalked) > 0 {
		if last := len(k.objects) - 1; last >= 0 {
			o := k.objects[last]
			k.objects = k.objects[:last]
			k.walk(o.at, o.layout)
			continue
		}
		block := k.blocks[k.unwalked[len(k.unwalked)-1]]
		k.unwalked = k.unwalked[:len(k.unwalked)-1]
		for i := range block {
			k.walk(unsafe.Pointer(&block[i]), k.instr)
		}
	}
	k.readTerms()
}

// markMachine marks what an open query refers to, given its live registers.
func (k *marker) markMachine(m *Machine, live []word) {
	for _, w := range live {
		k.mark(w)
	}
	k.markBetween(word(m.heap.Base), m.h)
	k.markBetween(word(m.frames.Base), max(m.e, m.choice().top))
	k.markBetween(word(m.choices.Base), m.choicesTop())
	clear(m.recent[:])
	walkValue(k, m)
}

func (m *Machine) choicesTop() word { return m.b + choiceSize + word(m.choice().n)*cellSize }
