package machine

import (
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	"github.com/pleat/pleat/engine/term"
)

// A packed term is a ground term as a short string of bytes, which are equal
// exactly when the terms are. It is how a model checker holds a state.
//
// The top levels of the term are written out: its outer structures and the spines
// of their lists. What lies below, such as the record of one process, is stored,
// and written as its place in the store. Those parts are few and stay in cache,
// whereas hash-consing the spines too would miss the cache several times a state.
const (
	packedLevels = 2  // of structures
	packedWidth  = 64 // arguments of a structure, or elements of a list
)

// The low two bits of a code say what the rest is. A code takes 2, 4 or 9 bytes.
const (
	codeAtom     = iota
	codeInteger  // zigzag encoded
	codeStored   // a place in the store, then a bit for a list
	codeCompound // a count, then a bit for a list: its elements and tail follow, or its name and arguments
)

// packing has the bytes that a [codePtr] points into.
type packing struct {
	in, out []byte
	store   word // where it begins
	// unpackedEnd is the top of the heap that was unpacked from in, and 0 once that heap has moved.
	unpackedEnd word
}

// A codePtr is an address among packed bytes. Packing is a large part of a search,
// and a slice would have its bounds checked and kept up at every code.
type codePtr word

const (
	maxCodeBytes = 9
	// maxNodeBytes is the most that a compound takes, less the compounds in it.
	maxNodeBytes = maxCodeBytes * (packedWidth + 2)
)

func codeStart(bytes []byte) codePtr { return codePtr(addressOf(unsafe.SliceData(bytes))) }

//go:nocheckptr
func (c codePtr) put(code uint64) codePtr {
	out := (*[maxCodeBytes]byte)(unsafe.Add(nil, c))[:]
	if code < 1<<15 {
		binary.LittleEndian.PutUint16(out, uint16(code<<1))
		return c + 2
	}
	if code < 1<<30 {
		binary.LittleEndian.PutUint32(out, uint32(code<<2|1))
		return c + 4
	}
	out[0] = 3
	binary.LittleEndian.PutUint64(out[1:], code)
	return c + maxCodeBytes
}

//go:nocheckptr
func (c codePtr) get() (code uint64, next codePtr) {
	in := (*[maxCodeBytes]byte)(unsafe.Add(nil, c))[:]
	if code = binary.LittleEndian.Uint64(in); code&1 == 0 {
		return uint64(uint16(code) >> 1), c + 2
	}
	if code&2 == 0 {
		return uint64(uint32(code) >> 2), c + 4
	}
	return binary.LittleEndian.Uint64(in[1:]), c + maxCodeBytes
}

var errNotGround = errors.New("the term is not ground")

// pack returns w in packed form, in a buffer that the next call reuses.
func (m *Machine) pack(w word) []byte {
	end := m.packTo(codeStart(m.packing.out), w.deref(), 0)
	return m.packing.out[:end-codeStart(m.packing.out)]
}

// room returns c, or its place in a larger buffer, with room for one compound.
func (p *packing) room(c codePtr) codePtr {
	if used := int(c - codeStart(p.out)); used+maxNodeBytes > len(p.out) {
		p.out = append(p.out, make([]byte, used+maxNodeBytes)...)
		return codeStart(p.out) + codePtr(used)
	}
	return c
}

func (m *Machine) packTo(c codePtr, w word, level int) codePtr {
	c = m.packing.room(c)
	if w.isList() {
		return m.packList(c, w)
	}
	f := w.principal()
	if !w.isStruct() || level == packedLevels || f.kind() != kindCompound || f.arity() > packedWidth {
		return c.put(m.leafCode(m.canonical(w)))
	}
	c = c.put(uint64(f.arity()<<3 | codeCompound)).put(uint64(f >> 32))
	for _, a := range w.args() {
		if a = a.deref(); a.isAtom() || a.isSmall() {
			c = c.put(m.leafCode(a))
		} else {
			c = m.packing.room(m.packTo(c, a, level+1))
		}
	}
	return c
}

func (m *Machine) packList(start codePtr, w word) codePtr {
	c, n := start+2, 0
	for ; w.isList() && n < packedWidth; n++ {
		if w < m.packing.unpackedEnd && !w.isCanonical() {
			if from, to, cells := packedTail(w); n+cells < packedWidth {
				start.put(listCode(n + cells))
				for p := from; p < to; p += 8 { // both buffers have bytes to spare
					*at[[8]byte](word(c + p - from)) = *at[[8]byte](word(p))
				}
				return c + to - from
			}
		}
		item := w.address().cell(0).deref()
		if !item.isCanonical() {
			item = m.canonical(item)
		}
		c, w = c.put(m.leafCode(item)), w.address().cell(1).deref()
	}
	start.put(listCode(n))
	return c.put(m.leafCode(m.canonical(w)))
}

func listCode(cells int) uint64 { return uint64(cells<<3 | 1<<2 | codeCompound) }

// A successor shares most of its lists, or their tails, with the state that was
// unpacked, and their bytes need only be copied. So each unpacked list cell is followed by
// a note: where its code is, and how many cells are left. One more note follows
// the last cell, with where the list's codes end. No term refers to a note.
const notedCell = 3 // words

func note(c codePtr, cells int) word { return word(c)<<8 | word(cells) }

// packedTail returns where the elements and tail of an unpacked list are, and the number of elements.
func packedTail(list word) (from, to codePtr, cells int) {
	here := *list.address().cell(2)
	end := *list.address().cell(notedCell * int(uint8(here)))
	return codePtr(here >> 8), codePtr(end >> 8), int(uint8(here + end))
}

// canonical returns the stored form of a dereferenced term, which must be ground.
func (m *Machine) canonical(w word) word {
	if w.isCanonical() {
		return w
	}
	if w = m.internSmall(w, 0); !w.isCanonical() {
		panic(fatal{errNotGround})
	}
	return w
}

// leafCode returns the code of a canonical term.
func (m *Machine) leafCode(w word) uint64 {
	switch w & tagMask {
	case tagAtom:
		return uint64(w>>32<<2) + codeAtom
	case tagInt:
		return uint64(int64(w)>>3<<1^int64(w)>>63)<<2 | codeInteger
	}
	return uint64((w-m.packing.store)&^tagMask | w&tagList<<1 | codeStored)
}

// leaf is the inverse of leafCode.
func (m *Machine) leaf(code uint64) word {
	switch code & 3 {
	case codeAtom:
		return word(code>>2)<<32 | tagAtom
	case codeInteger:
		return word(int64(code>>3)^-int64(code>>2&1))<<3 | tagInt
	}
	return m.packing.store + word(code&^7) + tagStruct + canonicalBit - word(code&4>>1)
}

// unpack builds a packed term on the heap, which must be empty.
func (m *Machine) unpack(packed []byte) word {
	p := &m.packing
	if need := len(packed) + maxNodeBytes; len(p.in) < need {
		p.in = make([]byte, 2*need)
	}
	copy(p.in, packed)
	code, c := codeStart(p.in).get()
	if code&3 != codeCompound {
		return m.leaf(code)
	}
	w, _ := m.unpackCompound(code, c)
	p.unpackedEnd = m.h
	return w
}

func (m *Machine) unpackCompound(code uint64, c codePtr) (w word, next codePtr) {
	n := int(code >> 3)
	if isList := code&4 != 0; isList {
		return m.unpackList(n, c)
	}
	code, c = c.get()
	p := m.alloc(1 + n)
	*p.cell(0) = functor(word(code)<<32, n)
	for i := range n {
		if code, c = c.get(); code&3 == codeCompound {
			*p.cell(1 + i), c = m.unpackCompound(code, c)
		} else {
			*p.cell(1 + i) = m.leaf(code)
		}
	}
	return p | tagStruct, c
}

func (m *Machine) unpackList(n int, c codePtr) (w word, next codePtr) {
	first := m.alloc(notedCell*n + 1)
	p, code := first, uint64(0)
	for left := n; left > 0; left, p = left-1, p+notedCell*cellSize {
		*p.cell(2) = note(c, left)
		code, c = c.get()
		*p.cell(0), *p.cell(1) = m.leaf(code), p+notedCell*cellSize+tagList
	}
	code, c = c.get()
	// The tail of a list of full width may have more cells, so it counts as too long to copy.
	*p.cell(1 - notedCell), *p.cell(0) = m.leaf(code), note(c, n/packedWidth*packedWidth)
	return first | tagList, c
}

// Pack returns a ground term in packed form.
func (m *Machine) Pack(t term.Term) (packed []byte, err error) {
	m.reset()
	err = m.protect(func() { packed = slices.Clone(m.pack(m.representative(m.buildFresh(t)))) })
	return packed, err
}

// Unpack is the inverse of Pack.
func (m *Machine) Unpack(packed []byte) (t term.Term, err error) {
	m.reset()
	err = m.protect(func() { t = m.export(m.unpack(packed)) })
	return t, err
}
