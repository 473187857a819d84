package memory

import (
	"unicode/utf8"

	"github.com/pleat/pleat/transform/golang/logic"
)

// Text returns a constant string.
func Text(b *logic.Builder, s string) *logic.Expr {
	array := b.Zero(bytes)
	for i := range len(s) {
		array = array.Store(b.Int(int64(i)), b.Int(int64(s[i])))
	}
	return b.Record(String, array, b.Int(0), b.Int(int64(len(s))))
}

// Spell returns the string of n given bytes.
func Spell(n *logic.Expr, at func(i *logic.Expr) *logic.Expr) *logic.Expr {
	b := n.Builder
	return b.Record(String, Tabulate(b.Zero(bytes), b.Int(0), n, at), b.Int(0), n)
}

// Byte is s[i].
func Byte(s, i *logic.Expr) *logic.Expr { return At(s.Field(0), Offset(s).Add(i)) }

// Substring is s[lo:hi].
func Substring(s, lo, hi *logic.Expr) *logic.Expr {
	return s.Builder.Record(String, s.Field(0), Offset(s).Add(lo), hi.Sub(lo))
}

// Concat is x + y.
func Concat(x, y *logic.Expr) *logic.Expr {
	if Len(x) == x.Builder.Int(0) {
		return y
	}
	array := Tabulate(x.Field(0), Offset(x).Add(Len(x)), Len(y), func(i *logic.Expr) *logic.Expr { return Byte(y, i) })
	return x.Builder.Record(String, array, Offset(x), Len(x).Add(Len(y)))
}

// agree is true if two strings have the same first n bytes.
func agree(x, y, n *logic.Expr) *logic.Expr {
	return every(n, func(i *logic.Expr) *logic.Expr { return Byte(x, i).Eq(Byte(y, i)) })
}

// Less is x < y, for strings.
func Less(x, y *logic.Expr) *logic.Expr {
	return every(Len(y), func(i *logic.Expr) *logic.Expr {
		smaller := i.Eq(Len(x)).Or(i.Lt(Len(x)).And(Byte(x, i).Lt(Byte(y, i))))
		return smaller.And(agree(x, y, i)).Not()
	}).Not()
}

// An encoding is the form in UTF-8 of the runes from lo to hi.
type encoding struct{ size, lead, lo, hi int64 }

var encodings = [...]encoding{
	{1, 0, 0, 0x7F}, {2, 0xC0, 0x80, 0x7FF}, {3, 0xE0, 0x800, 0xD7FF}, {3, 0xE0, 0xE000, 0xFFFF}, {4, 0xF0, 0x10000, utf8.MaxRune},
}

func between(lo int64, x *logic.Expr, hi int64) *logic.Expr {
	return x.Builder.Int(lo).Le(x).And(x.Le(x.Builder.Int(hi)))
}

// Decode returns the rune that starts at s[i], and its size, as a range loop finds them.
func Decode(s, i *logic.Expr) (r, size *logic.Expr) {
	b := s.Builder
	r, size = b.Int(utf8.RuneError), b.Int(1)
	for _, e := range encodings {
		// A wrong first byte puts the value outside the encoding's range.
		value, valid := Byte(s, i).Plus(-e.lead), i.Plus(e.size).Le(Len(s))
		for j := int64(1); j < e.size; j++ {
			next := Byte(s, i.Plus(j))
			value, valid = value.Mul(b.Int(64)).Add(next.Plus(-0x80)), valid.And(between(0x80, next, 0xBF))
		}
		valid = valid.And(between(e.lo, value, e.hi))
		r, size = valid.Ite(value, r), valid.Ite(b.Int(e.size), size)
	}
	return r, size
}

// Encode is string(r), for any integer.
func Encode(r *logic.Expr) *logic.Expr {
	b := r.Builder
	s := Text(b, string(utf8.RuneError))
	for _, e := range encodings {
		spelled := Spell(b.Int(e.size), func(i *logic.Expr) *logic.Expr {
			high := r.Div(b.Int(1 << (6 * (e.size - 1 - i.Int.Int64()))))
			if i == b.Int(0) {
				return high.Plus(e.lead)
			}
			return high.Mod(b.Int(64)).Plus(0x80)
		})
		s = between(e.lo, r, e.hi).Ite(spelled, s)
	}
	return s
}
