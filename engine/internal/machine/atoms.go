package machine

import (
	"hash/maphash"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/term"
)

// An atomTable numbers atoms. Their texts lie outside Go's heap, and are copied
// when they are exported. Once it is shared it is safe for concurrent use.
type atomTable struct {
	// entries has for each number the address of a block in the pool: the length of a text, then its bytes.
	entries memory.Arena
	index   memory.Hash
	pool    *memory.Pool
	seed    maphash.Seed
	count   int
	bytes   int64 // that the atoms take, roughly

	// These are caches, by the low bits of the number. They are not charged for, so few long texts are kept.
	exports     atomic.Pointer[[]atomic.Pointer[exportedAtom]]
	longExports [16]atomic.Pointer[exportedAtom]

	mu     sync.Mutex
	shared bool
}

type exportedAtom struct {
	number word
	boxed  term.Term
}

const (
	lengthBytes = 4
	// atomCost is roughly what an atom takes besides its text.
	atomCost   = 32
	minExports = 1 << 8
	maxExports = 1 << 15
	longText   = 256
)

// init prepares a table that is zero. If memory runs out, it still has to be freed.
func (t *atomTable) init(b *memory.Budget) {
	t.pool, t.seed = memory.NewPool(b), maphash.MakeSeed()
	t.entries = memory.NewArena(b)
	t.exports.Store(new(make([]atomic.Pointer[exportedAtom], minExports)))
	for _, a := range knownAtoms {
		t.word(a)
	}
}

func (t *atomTable) free() {
	t.entries.Free()
	t.pool.Close()
}

func (t *atomTable) word(a term.Atom) word { return t.find(a, t.hashOf(a)) }

func (t *atomTable) hashOf(a term.Atom) uint32 { return uint32(maphash.String(t.seed, string(a))) }

func (t *atomTable) find(a term.Atom, hash uint32) word {
	if t.shared {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	t.index.Reserve(t.pool)
	slot := t.index.First(hash)
	for ; !slot.Empty(); slot = t.index.Next(slot) {
		if w := atomNumbered(slot.Entry()); slot.Has(hash) && t.view(w) == string(a) {
			return w
		}
	}
	n := t.add(string(a))
	t.index.Fill(slot, hash, n)
	return atomNumbered(n)
}

func atomNumbered(n int) word { return word(n)<<32 | tagAtom }

func (t *atomTable) add(text string) (number int) {
	if uint64(len(text)) > math.MaxUint32 {
		panic(memory.Exhausted{})
	}
	entry := t.entries.Alloc(1) // which is still vacant if there is no room for the text
	block := t.pool.Alloc(lengthBytes + uintptr(len(text)))
	*memory.At[uintptr](entry), *memory.At[uint32](block) = block, uint32(len(text))
	copy(memory.Slice[byte](block+lengthBytes, len(text)), text)
	t.count, t.bytes = t.count+1, t.bytes+atomCost+int64(len(text))
	if room := len(*t.exports.Load()); t.count > room && room < maxExports {
		t.exports.Store(new(make([]atomic.Pointer[exportedAtom], min(4*room, maxExports))))
	}
	return int((entry - t.entries.Base()) / cellSize)
}

func (t *atomTable) entry(w word) *uintptr {
	return memory.At[uintptr](t.entries.Base() + uintptr(w>>32)*cellSize)
}

// view returns the text of an atom, or of the name of a functor, in place. It must not be kept.
func (t *atomTable) view(w word) string {
	block := *t.entry(w)
	return unsafe.String(memory.At[byte](block+lengthBytes), *memory.At[uint32](block))
}

// hash depends on an atom's text alone, so it can outlast the atom.
func (t *atomTable) hash(w word) uint64 { return maphash.String(t.seed, t.view(w)) }

// term returns an atom, or the name of a functor.
func (t *atomTable) term(w word) term.Term {
	exports := *t.exports.Load()
	place := &exports[int(w>>32)&(len(exports)-1)]
	if e := place.Load(); e != nil && e.number == w>>32 {
		return e.boxed
	}
	text := t.view(w)
	if len(text) > longText {
		place = &t.longExports[w>>32%word(len(t.longExports))]
		if e := place.Load(); e != nil && e.number == w>>32 {
			return e.boxed
		}
	}
	e := &exportedAtom{w >> 32, term.Atom(strings.Clone(text))}
	place.Store(e)
	return e.boxed
}

func (t *atomTable) text(w word) term.Atom { return t.term(w).(term.Atom) }

func (t *atomTable) functor(f term.Functor) word { return functor(t.word(f.Name), f.Arity) }

func (t *atomTable) indicator(f word) term.Functor {
	return term.Functor{Name: t.text(f), Arity: f.arity()}
}

// The atoms that the machine knows by number.
const (
	atomNil word = iota<<32 | tagAtom
	atomCons
	atomTrue
	atomComma
	atomOr
	atomIf
	atomSoftIf
	atomNot
	atomColon
	atomNeck
	atomMinus
	atomLess
	atomEqual
	atomGreater
	atomDot
	atomDif
	atomBraces
	atomIn
	atomRange

	consFunctor = atomCons&^tagMask | 2<<8 | kindCompound
)

var knownAtoms = [...]term.Atom{term.Nil, term.Cons, "true", ",", ";", "->", "*->", `\+`, ":", ":-", "-", "<", "=", ">", ".", "dif", "{}", "in", ".."}
