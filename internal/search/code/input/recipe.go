package input

import (
	"hash/crc32"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A Key names a part of a state.
type Key uint64

func (k Key) with(step int64) Key {
	h := (uint64(k)*0x9e3779b97f4a7c15 + uint64(step) + 1<<40) * 0xbf58476d1ce4e5b9
	return Key(h ^ h>>29)
}

// A Recipe gives values to some keys.
type Recipe map[Key]term.Term

// A Gene is a value that a state has taken from its recipe, or would take.
type Gene struct {
	Key   Key
	Kind  Kind
	Sort  *logic.Sort
	Most  int64 // of a length or a capacity
	Skip  Key   // of a length: the gene by which it may lose elements at the front
	Value term.Term
}

// A Kind says what a gene decides.
type Kind uint8

// The kinds.
const (
	Scalar   Kind = iota // an integer or a Boolean
	Letter               // a byte of a string
	Token                // which error, or which value of a type parameter
	Length               // of a slice, a string or a map
	Capacity             // of a slice, unless its length is greater
	Offset               // of a slice within its array
	Skip                 // how many of the elements that have keys are left out at the front
	Link                 // where a reference leads: nowhere, to a fresh object, or to the one with this key
	Order                // whether the parts of the state are made backwards
	Table                // all the values of a pure function that is not written, or all that another puts in a range
)

var nowhere, fresh term.Term = term.Int(0), term.Int(1)

func (g Gene) simplest() term.Term {
	if g.Kind == Letter {
		return term.Int('a')
	}
	return run.Zero(g.Sort)
}

// Recipe returns a new recipe that has all the genes of a state.
func (st *State) Recipe() Recipe {
	r := make(Recipe, len(st.Genes))
	for _, g := range st.Genes {
		r[g.Key] = g.Value
	}
	return r
}

// Digest returns a hash of a state's genes.
func (st *State) Digest() (digest Key) {
	var text []byte
	for _, g := range st.Genes {
		if n, ok := g.Value.(term.Int); ok {
			digest = digest.with(int64(n))
		} else if g.Kind != Order {
			text = term.AppendKey(text, g.Value)
		}
	}
	return digest.with(int64(crc32.ChecksumIEEE(text)))
}

// Mutant returns the recipe of a state with a few genes changed, or left to be drawn again.
func (st *State) Mutant(dice *Dice) Recipe {
	r := st.Recipe()
	for _, g := range st.Genes {
		dice.remember(g)
	}
	for more := true; more; more = dice.IntN(2) == 0 {
		g := pick(dice, st.Genes)
		for try := 0; try < 8 && g.Kind <= Letter && len(st.Genes) > 16 && dice.IntN(4) > 0; try++ { // lest elements crowd out the shape
			g = pick(dice, st.Genes)
		}
		switch {
		case g.Kind == Table && g.Sort.Kind == logic.ArrayKind && dice.IntN(4) > 0:
			r[g.Key] = dice.alter(r[g.Key], g.Sort)
		case g.Kind == Length && g.Value.(term.Int) < maxSpelled && dice.IntN(3) == 0:
			r[g.Key] = 2 * g.Value.(term.Int)
		case g.Kind != Link && g.Kind != Skip && run.IsInteger(g.Value) && dice.IntN(3) == 0:
			r[g.Key] = run.Plus(g.Value, term.Int(2*dice.IntN(2)-1))
		case g.Kind != Skip:
			delete(r, g.Key)
		}
	}
	return r
}

// IsSimpler reports whether a state is easier to read than another. There is no endless descent in this order.
func (st *State) IsSimpler(other *State) bool { return st.cost() < other.cost() }

func (st *State) cost() (cost float64) {
	for _, g := range st.Genes {
		cost += g.cost()
	}
	return cost
}

func (g Gene) cost() float64 {
	const part = 40 // of one more scalar or object, whatever its value
	switch {
	case g.Kind == Skip || term.Equal(g.Value, g.simplest()):
		return part
	case g.Kind == Link && g.Value == fresh:
		return 2 * part
	case g.Kind == Link:
		return 10 * part
	case g.Kind == Letter && (g.Value.(term.Int) < ' ' || g.Value.(term.Int) > '~'):
		return part + 20 + size(g.Value)
	case g.Kind == Letter:
		return part + size(run.Plus(g.Value, term.Int(-'a')))
	}
	return part + size(g.Value)
}

// size grows with the integers in a value, by two for each bit.
func size(v term.Term) (n float64) {
	if run.IsInteger(v) {
		x, _ := run.BigOf(v).Float64()
		return 2*math.Log2(1+math.Abs(x)) + min(max(-x, 0), 0.5)
	}
	if c, ok := v.(*term.Compound); ok {
		for _, arg := range c.All() {
			n += size(arg)
		}
		return n + 10
	}
	if run.IsTrue(v) {
		return 1
	}
	return 0
}

// Cleared yields recipes in which the scalars among many genes at once have their simplest values: among all, each half, and so on.
func (st *State) Cleared() iter.Seq[Recipe] {
	const fewest = 8
	return func(yield func(Recipe) bool) {
		for n := len(st.Genes); n >= fewest; n /= 2 {
			for genes := range slices.Chunk(st.Genes, n) {
				r := Recipe(nil)
				for _, g := range genes {
					if g.Kind > Letter || term.Equal(g.Value, g.simplest()) {
						continue
					}
					if r == nil {
						r = st.Recipe()
					}
					r[g.Key] = g.simplest()
				}
				if r != nil && !yield(r) {
					return
				}
			}
		}
	}
}

// Simpler yields recipes that differ from the state's in gene i, and perhaps in others that equal it. The boldest come first.
func (st *State) Simpler(i int) iter.Seq[Recipe] {
	return func(yield func(Recipe) bool) {
		g := st.Genes[i]
		for _, v := range g.simpler() {
			one := st.Recipe()
			one[g.Key] = v
			if !yield(one) {
				return
			}
			if g.Kind == Length && one[g.Skip] != nil {
				one[g.Skip] = one[g.Skip].(term.Int) + g.Value.(term.Int) - v.(term.Int)
				if !yield(one) {
					return
				}
			}
			for _, sameKind := range []bool{true, false} {
				if all := st.replaced(g, v, sameKind); all != nil && !yield(all) {
					return
				}
			}
		}
	}
}

// replaced returns the recipe in which an integer takes the place of g's, in the genes of its kind or in all
// that hold numbers. It is nil if that is no different from a smaller change.
func (st *State) replaced(g Gene, v term.Term, sameKind bool) (r Recipe) {
	if g.Kind == Link || !run.IsInteger(g.Value) {
		return nil
	}
	r, changed := st.Recipe(), false
	for _, h := range st.Genes {
		if h.Kind == g.Kind || !sameKind && h.Kind != Link && h.Kind != Skip && h.Kind != Letter {
			r[h.Key] = replace(h.Value, g.Value, v)
			changed = changed || h.Key != g.Key && (h.Kind == g.Kind) == sameKind && !term.Equal(r[h.Key], h.Value)
		}
	}
	if !changed {
		return nil
	}
	return r
}

// replace returns v with one integer in the place of another.
func replace(v, from, to term.Term) term.Term {
	c, ok := v.(*term.Compound)
	switch {
	case term.Equal(v, from):
		return to
	case !ok:
		return v
	case c.Name() == lower.Cell:
		return run.Store(replace(c.Arg(0), from, to), replace(c.Arg(1), from, to), replace(c.Arg(2), from, to))
	}
	args := term.Args(c)
	for i := range args {
		args[i] = replace(args[i], from, to)
	}
	return term.New(c.Name(), args...)
}

// simpler returns values to try in the place of g's.
func (g Gene) simpler() (values []term.Term) {
	switch {
	case g.Kind == Skip || term.Equal(g.Value, g.simplest()):
		return nil
	case g.Kind == Link && g.Value != fresh:
		return []term.Term{nowhere, fresh}
	case g.Kind == Letter && g.Value.(term.Int) > 'b':
		return []term.Term{g.simplest(), term.Int('b')}
	case g.Sort.Kind == logic.ArrayKind:
		values = []term.Term{g.simplest()}
		for index := range run.Cells(g.Value) {
			values = append(values, run.Store(g.Value, index, run.Default(g.Value)))
		}
		return values
	case g.Kind == Letter || !run.IsInteger(g.Value):
		return []term.Term{g.simplest()}
	}
	n := run.BigOf(g.Value)
	candidates := []*big.Int{new(big.Int), big.NewInt(1), big.NewInt(-1), big.NewInt(2), big.NewInt(3), new(big.Int).Neg(n)}
	for gap := new(big.Int).Quo(n, big.NewInt(2)); gap.Sign() != 0; gap.Quo(gap, big.NewInt(2)) {
		candidates = append(candidates, new(big.Int).Sub(n, gap))
	}
	for _, c := range candidates {
		v, order := term.Integer(c), c.CmpAbs(n)
		smaller := order < 0 || order == 0 && c.Cmp(n) > 0
		if smaller && run.Within(v, g.Sort.Range) && !slices.ContainsFunc(values, func(w term.Term) bool { return term.Equal(v, w) }) {
			values = append(values, v)
		}
	}
	return values
}
