package machine

import (
	"math"
	"math/big"
	"unicode/utf8"
)

const (
	floatFunctor = 2<<8 | kindFloat
	// shortFraction has a numerator and a denominator. A fraction too long for that has more cells, of bytes.
	shortFraction = 2<<8 | kindFraction
	bytesPerCell  = 7
	wideChar      = 3
)

func (m *Machine) newFloat(f float64) word {
	bits, w := math.Float64bits(f), m.newCompound(floatFunctor)
	w.args()[0], w.args()[1] = small(int64(bits>>32)), small(int64(uint32(bits)))
	return w
}

func (w word) float() float64 {
	halves := w.args()
	return math.Float64frombits(uint64(halves[0].int())<<32 | uint64(halves[1].int()))
}

// newBox packs data after a first cell that holds its length and a sign.
func (m *Machine) newBox(kind word, data []byte, negative bool) word {
	arity := 1 + (len(data)+bytesPerCell-1)/bytesPerCell
	if arity > maxArity {
		throw(resourceError("string_size"))
	}
	w := m.newCompound(word(arity)<<8 | kind)
	cells := w.args()
	for i := range cells {
		cells[i] = tagInt
	}
	cells[0] = smallOf(len(data))
	if negative {
		cells[0] = smallOf(-len(data))
	}
	for i, b := range data {
		cells[1+i/bytesPerCell] |= word(b) << (3 + i%bytesPerCell*8)
	}
	return w
}

func boxByte(cells []word, i int) byte {
	return byte(cells[1+i/bytesPerCell].int() >> (i % bytesPerCell * 8))
}

func (w word) unbox() (data []byte, negative bool) {
	cells := w.args()
	n := cells[0].int()
	data = make([]byte, max(n, -n))
	for i := range data {
		data[i] = boxByte(cells, i)
	}
	return data, n < 0
}

// newString gives all characters one width, so that any is found in constant
// time: a byte if they are ASCII, and otherwise wideChar bytes, which the sign records.
func (m *Machine) newString(s string) word {
	n := utf8.RuneCountInString(s)
	if n == len(s) {
		return m.newBox(kindString, []byte(s), false)
	}
	data := make([]byte, 0, n*wideChar)
	for _, r := range s {
		data = append(data, byte(r), byte(r>>8), byte(r>>16))
	}
	return m.newBox(kindString, data, true)
}

func (w word) string() string { return w.substring(0, w.stringLength()) }

// stringLength counts a string's characters.
func (w word) stringLength() int {
	n := int(w.args()[0].int())
	return max(n, -n/wideChar)
}

// substring returns n of a string's characters.
func (w word) substring(from, n int) string {
	cells, text := w.args(), make([]byte, 0, n)
	for i := from; i < from+n; i++ {
		if cells[0].int() >= 0 {
			text = append(text, boxByte(cells, i))
		} else {
			j := i * wideChar
			text = utf8.AppendRune(text, rune(boxByte(cells, j))|rune(boxByte(cells, j+1))<<8|rune(boxByte(cells, j+2))<<16)
		}
	}
	return string(text)
}

func (m *Machine) newInteger(n int64) word {
	if fitsSmall(n) {
		return small(n)
	}
	return m.newBig(big.NewInt(n))
}

// newBig returns a small integer where n fits one, so each integer has one form.
func (m *Machine) newBig(n *big.Int) word {
	if n.IsInt64() && fitsSmall(n.Int64()) {
		return small(n.Int64())
	}
	return m.newBox(kindBig, n.Bytes(), n.Sign() < 0)
}

// big returns the value of any integer.
func (w word) big() *big.Int {
	if w.isSmall() {
		return big.NewInt(w.int())
	}
	data, negative := w.unbox()
	n := new(big.Int).SetBytes(data)
	if negative {
		n.Neg(n)
	}
	return n
}

// newRational returns an integer where r is one.
func (m *Machine) newRational(r *big.Rat) word {
	if r.IsInt() {
		return m.newBig(r.Num())
	}
	if p, q := r.Num(), r.Denom(); p.BitLen() <= 60 && q.BitLen() <= 60 {
		w := m.newCompound(shortFraction)
		w.args()[0], w.args()[1] = small(p.Int64()), small(q.Int64())
		return w
	}
	data, _ := r.GobEncode() // which never fails
	return m.newBox(kindFraction, data, false)
}

// rational returns the value of an integer or a fraction.
func (w word) rational() *big.Rat {
	switch {
	case w.is(classInteger):
		return new(big.Rat).SetInt(w.big())
	case w.principal() == shortFraction:
		return big.NewRat(w.args()[0].int(), w.args()[1].int())
	}
	data, _ := w.unbox()
	r := new(big.Rat)
	_ = r.GobDecode(data) // newRational wrote it
	return r
}
