package machine

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/term"
)

// atomCost is what an atom takes on Go's heap besides its text.
const atomCost = 80

// An atomTable numbers atoms. It is safe for concurrent use.
type atomTable struct {
	budget *memory.Budget
	mu     sync.Mutex
	words  map[term.Atom]word
	// terms holds the atoms ready boxed. Its length is its capacity, so readers
	// need no lock to see an atom that was added after they loaded it.
	terms atomic.Pointer[[]term.Term]
}

func newAtomTable(b *memory.Budget) *atomTable {
	t := &atomTable{budget: b, words: map[term.Atom]word{}}
	t.terms.Store(new(make([]term.Term, 64)))
	for _, a := range knownAtoms {
		t.word(a)
	}
	return t
}

func (t *atomTable) word(a term.Atom) word {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w, ok := t.words[a]; ok {
		return w
	}
	t.budget.Charge(uintptr(atomCost + len(a)))
	a = term.Atom(strings.Clone(string(a))) // it may be part of a whole file's text
	n, terms := len(t.words), *t.terms.Load()
	if n == len(terms) {
		terms = append(terms, make([]term.Term, n)...)
		t.terms.Store(new(terms))
	}
	terms[n] = a
	w := word(n)<<32 | tagAtom
	t.words[a] = w
	return w
}

// term returns an atom, or the name of a functor.
func (t *atomTable) term(w word) term.Term { return (*t.terms.Load())[w>>32] }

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
