package machine

import (
	"encoding/binary"
	"errors"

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

// The low two bits of a code say what the rest is. A code takes 2, 4 or 10 bytes.
const (
	codeAtom     = iota
	codeInteger  // zigzag encoded
	codeStored   // a place in the store, then a bit for a list
	codeCompound // a count, then a bit for a list: its elements and tail follow, or its name and arguments
)

// maxShortAtom is the highest atom whose code takes two bytes.
const maxShortAtom = 1<<13 - 1

func atomCode(w word) uint64 { return uint64(w>>32<<2) + codeAtom }

func appendCode(out []byte, code uint64) []byte {
	switch {
	case code < 1<<15:
		return binary.LittleEndian.AppendUint16(out, uint16(code<<1))
	case code < 1<<30:
		return binary.LittleEndian.AppendUint32(out, uint32(code<<2|1))
	}
	return binary.LittleEndian.AppendUint64(append(out, 3, 0), code)
}

func readCode(in []byte) (code uint64, rest []byte) {
	switch unit := binary.LittleEndian.Uint16(in); {
	case unit&1 == 0:
		return uint64(unit >> 1), in[2:]
	case unit&2 == 0:
		return uint64(binary.LittleEndian.Uint32(in) >> 2), in[4:]
	}
	return binary.LittleEndian.Uint64(in[2:]), in[10:]
}

var errNotGround = errors.New("the term is not ground")

func (m *Machine) pack(out []byte, w word, level int) []byte {
	switch w = w.deref(); {
	case w.isList():
		start, n := len(out), 0
		for out = append(out, 0, 0); w.isList() && n < packedWidth; n++ {
			if item := w.address().cell(0).deref(); item&^(maxShortAtom<<32) == tagAtom {
				out = append(out, byte(item>>29), byte(item>>37))
			} else {
				out = m.packLeaf(out, item)
			}
			w = w.address().cell(1).deref()
		}
		appendCode(out[:start], uint64(n<<3|1<<2|codeCompound))
	case w.isStruct() && level < packedLevels && w.principal().kind() == kindCompound && w.principal().arity() <= packedWidth:
		f := w.principal()
		out = appendCode(appendCode(out, uint64(f.arity()<<3|codeCompound)), uint64(f>>32))
		for _, a := range w.args() {
			out = m.pack(out, a, level+1)
		}
		return out
	}
	return m.packLeaf(out, w)
}

func (m *Machine) packLeaf(out []byte, w word) []byte {
	if w = w.deref(); !w.isCanonical() {
		w = m.internSlow(w, 0)
	}
	switch {
	case w.isAtom():
		return appendCode(out, atomCode(w))
	case w.isSmall():
		return appendCode(out, uint64(w.int()<<1^w.int()>>63)<<2|codeInteger)
	case !w.isCanonical():
		panic(fatal{errNotGround})
	}
	place := (w - word(m.store.region.Base)) / cellSize
	return appendCode(out, uint64(place<<3|w&tagList<<1|codeStored))
}

func (m *Machine) unpack(in []byte) (w word, rest []byte) {
	code, in := readCode(in)
	n, isList := word(code>>3), code&4 != 0
	switch code & 3 {
	case codeAtom:
		return word(code>>2)<<32 | tagAtom, in
	case codeInteger:
		return small(int64(code>>3) ^ -int64(code>>2&1)), in
	case codeStored:
		w = word(m.store.region.Base) + n*cellSize | canonicalBit
		if isList {
			return w | tagList, in
		}
		return w | tagStruct, in
	}
	if !isList {
		code, in = readCode(in)
		w = m.newCompound(functor(word(code)<<32, int(n)))
		for i, args := 0, w.args(); i < len(args); i++ {
			args[i], in = m.unpack(in)
		}
		return w, in
	}
	p := m.alloc(2 * int(n))
	for i := 0; i < 2*int(n); i += 2 {
		if unit := word(binary.LittleEndian.Uint16(in)); unit&7 == codeAtom {
			*p.cell(i), in = unit<<29|tagAtom, in[2:]
		} else {
			*p.cell(i), in = m.unpack(in)
		}
		*p.cell(i + 1) = addressOf(p.cell(i+2)) | tagList
	}
	*p.cell(2*int(n) - 1), in = m.unpack(in)
	return p | tagList, in
}

// Pack returns a ground term in packed form.
func (m *Machine) Pack(t term.Term) (packed []byte, err error) {
	m.reset()
	err = m.protect(func() { packed = m.pack(nil, m.representative(m.buildFresh(t)), 0) })
	return packed, err
}

// Unpack is the inverse of Pack.
func (m *Machine) Unpack(packed []byte) (t term.Term, err error) {
	m.reset()
	err = m.protect(func() {
		w, _ := m.unpack(packed)
		t = m.export(w)
	})
	return t, err
}
