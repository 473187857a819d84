package machine

import "unsafe"

// A word is a term, or the address of a cell. Its low three bits are a tag.
// The odd tags are the canonical terms: two of those are equal exactly when
// they are the same word.
type word uint64

const (
	tagRef    = 0 // the address of a cell, which holds itself while it is unbound
	tagInt    = 1 // 61 bits, signed
	tagList   = 2 // the address of a head and a tail; 3 if ground and in the store
	tagStruct = 4 // the address of a functor and its arguments; 5 if ground and in the store
	tagMark   = 6 // a functor, or a numbered variable in a stored term
	tagAtom   = 7
	tagMask   = 7

	canonicalBit = 1
	cellSize     = 8
)

// A functor has its atom in the high half, its arity from bit 8, and one of these
// kinds in its low byte. Floats, strings, fractions and big integers are boxes: structures
// whose arguments are small integers. So unifying, copying, storing and
// collecting need no case for them.
const (
	kindCompound    = tagMark
	kindFloat       = 1<<3 | tagMark
	kindBig         = 2<<3 | tagMark
	kindString      = 3<<3 | tagMark
	kindFraction    = 4<<3 | tagMark
	kindConstrained = 5<<3 | tagMark // see constrainedFunctor
	kindVariable    = 6<<3 | tagMark // its number is above the low byte

	maxArity = 1<<24 - 1
	maxSmall = 1<<60 - 1
	minSmall = -1 << 60
)

func (w word) isRef() bool       { return w&tagMask == tagRef }
func (w word) isSmall() bool     { return w&tagMask == tagInt }
func (w word) isAtom() bool      { return w&tagMask == tagAtom }
func (w word) isList() bool      { return w&6 == tagList }
func (w word) isStruct() bool    { return w&6 == tagStruct }
func (w word) isCanonical() bool { return w&canonicalBit != 0 }
func (w word) hasCells() bool    { return w&tagMask-tagList < 4 }
func (w word) address() word     { return w &^ tagMask }

// cell returns the cell i places from an untagged address.
//
//go:nocheckptr
func (w word) cell(i int) *word { return (*word)(unsafe.Add(nil, int(w)+i*cellSize)) }

// cells returns n cells from an untagged address.
func (w word) cells(n int) []word { return unsafe.Slice(w.cell(0), n) }

// deref follows references to a term or an unbound variable. A for loop
// would compile to two jumps for a word that is no reference, which is the common case.
func (w word) deref() word {
	if w&tagMask == tagRef {
	again:
		if next := *(*word)(unsafe.Add(nil, w)); next != w {
			if w = next; w&tagMask == tagRef {
				goto again
			}
		}
	}
	return w
}

func small(n int64) word     { return word(n)<<3 | tagInt }
func smallOf(n int) word     { return small(int64(n)) }
func fitsSmall(n int64) bool { return n<<3>>3 == n }
func (w word) int() int64    { return int64(w) >> 3 }

func functor(name word, arity int) word { return name&^tagMask | word(arity)<<8 | kindCompound }

func (w word) kind() word { return w & 0xff }
func (w word) arity() int { return int(uint32(w) >> 8) }
func (w word) name() word { return w>>32<<32 | tagAtom }

func storedVar(n int) word    { return word(n)<<8 | kindVariable }
func (w word) varNumber() int { return int(w >> 8) }

// principal returns what tells a term's top level apart: the functor of a list
// cell or structure, and any other word itself.
func (w word) principal() word {
	switch {
	case w.isList():
		return consFunctor
	case w.isStruct():
		return *w.address().cell(0)
	}
	return w
}

// args returns the arguments of a list cell or structure, in place.
//
//go:nocheckptr
func (w word) args() []word {
	p, n := unsafe.Add(nil, w&^tagMask), uint32(2)
	if w&tagStruct != 0 {
		p, n = unsafe.Add(p, cellSize), uint32(*(*word)(p))>>8
	}
	return (*[maxArity + 1]word)(p)[:n:n]
}

// argsAddress returns the address of the first of them, which is past the functor if there is one.
func (w word) argsAddress() word { return w.address() + w&tagStruct*2 }

// arg returns argument i, dereferenced.
func (w word) arg(i int) word { return w.args()[i].deref() }

// A class is a set of types, for type tests. The types rise in the standard order.
type class uint8

const (
	classVar class = 1 << iota
	classInteger
	classFraction
	classFloat
	classString
	classAtom
	classCompound

	classRational = classInteger | classFraction
	classNumber   = classRational | classFloat
	classAtomic   = classNumber | classAtom | classString
	classCallable = classAtom | classCompound
)

var kindClasses = [8]class{classCompound, classFloat, classInteger, classString, classFraction}

// class returns the type of a dereferenced word.
func (w word) class() class {
	switch {
	case w.isRef():
		return classVar
	case w.isSmall():
		return classInteger
	case w.isAtom():
		return classAtom
	}
	return kindClasses[w.principal()>>3&7]
}

func (w word) is(c class) bool { return w.class()&c != 0 }

// addressOf returns the address of a record, to be kept in a word.
func addressOf[T any](p *T) word { return word(uintptr(unsafe.Pointer(p))) }

// at is the inverse of addressOf. Go's objects do not move, and the program keeps
// alive those that it has the address of, but the race detector cannot know that.
//
//go:nocheckptr
func at[T any](address word) *T { return (*T)(unsafe.Add(nil, address)) }
