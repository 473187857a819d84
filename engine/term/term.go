// Package term is the one representation of Prolog terms outside the machine.
//
// Terms are immutable, so they can be shared freely, and a theorem cannot be
// altered after the kernel has made it. A variable is a number that has meaning
// within one clause or goal; whoever needs names keeps them alongside.
//
// No walk in this package recurses on a compound's last argument,
// so long lists and Peano numbers cost no stack.
package term

import (
	"iter"
	"math"
	"math/big"
	"slices"
)

// A Term is an [Atom], [Int], [Big], [Fraction], [Float], [String], [Var] or *[Compound].
type Term interface{ isTerm() }

// An Atom is a symbolic constant.
type Atom string

// An Int is an integer that fits 64 bits.
type Int int64

// A Big is an integer that does not fit an [Int]. [Integer] makes one.
type Big struct{ n *big.Int }

// A Fraction is a rational number that is no integer. [Rational] makes one.
type Fraction struct{ r *big.Rat }

// A Float is a floating-point number.
type Float float64

// A String is text in double quotes, as SWI-Prolog has it.
type String string

// A Var is a variable. Variables are numbered from 0.
type Var int32

// A Compound is a name applied to one or more arguments. [New] makes one.
type Compound struct {
	name Atom
	args []Term
	span int32
	size int32
}

func (Atom) isTerm()      {}
func (Int) isTerm()       {}
func (Big) isTerm()       {}
func (Fraction) isTerm()  {}
func (Float) isTerm()     {}
func (String) isTerm()    {}
func (Var) isTerm()       {}
func (*Compound) isTerm() {}

// Integer returns n as an [Int] if it fits, and otherwise as a [Big].
func Integer(n *big.Int) Term {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Big{new(big.Int).Set(n)}
}

// Value returns a copy of the integer.
func (b Big) Value() *big.Int { return new(big.Int).Set(b.n) }

// Rational returns r as a [Fraction], or as [Integer] does if it is whole.
func Rational(r *big.Rat) Term {
	r = new(big.Rat).SetFrac(r.Num(), r.Denom()) // a copy, and surely in lowest terms
	if r.IsInt() {
		return Integer(r.Num())
	}
	return Fraction{r}
}

// Exact returns a copy of the value of an integer or a fraction, and nil for any other term.
func Exact(t Term) *big.Rat {
	switch t := t.(type) {
	case Int:
		return new(big.Rat).SetInt64(int64(t))
	case Big:
		return new(big.Rat).SetInt(t.n)
	case Fraction:
		return new(big.Rat).Set(t.r)
	}
	return nil
}

// New returns name(args...), or the atom name if there are no arguments.
// It copies args.
func New(name Atom, args ...Term) Term {
	if len(args) == 0 {
		return name
	}
	c := blank(name, len(args))
	copy(c.args, args)
	return c.seal()
}

// blank allocates a compound and, for the common arities, its arguments in one piece.
func blank(name Atom, arity int) *Compound {
	switch arity {
	case 1:
		p := new(struct {
			Compound
			room [1]Term
		})
		p.name, p.args = name, p.room[:]
		return &p.Compound
	case 2:
		p := new(struct {
			Compound
			room [2]Term
		})
		p.name, p.args = name, p.room[:]
		return &p.Compound
	}
	return &Compound{name: name, args: make([]Term, arity)}
}

// seal computes what a compound caches, once its arguments are final.
func (c *Compound) seal() *Compound {
	span, size := 0, int64(1)
	for _, a := range c.args {
		span = max(span, Span(a))
		size += int64(Size(a))
	}
	c.span, c.size = int32(span), int32(min(size, math.MaxInt32))
	return c
}

// Name returns the compound's name.
func (c *Compound) Name() Atom { return c.name }

// Arity returns the number of arguments.
func (c *Compound) Arity() int { return len(c.args) }

// Arg returns argument i, counting from 0.
func (c *Compound) Arg(i int) Term { return c.args[i] }

// All iterates over the arguments and their positions.
func (c *Compound) All() iter.Seq2[int, Term] { return slices.All(c.args) }

// Args returns a copy of t's arguments: none unless t is a compound.
func Args(t Term) []Term {
	if c, ok := t.(*Compound); ok {
		return slices.Clone(c.args)
	}
	return nil
}

// A Functor is a name and an arity. It identifies a predicate or a constructor.
type Functor struct {
	Name  Atom
	Arity int
}

// FunctorOf returns the functor of an atom or a compound, and false for other terms.
func FunctorOf(t Term) (Functor, bool) {
	switch t := t.(type) {
	case Atom:
		return Functor{t, 0}, true
	case *Compound:
		return Functor{t.name, len(t.args)}, true
	}
	return Functor{}, false
}

// Indicator returns the term Name/Arity.
func (f Functor) Indicator() Term { return New("/", f.Name, Int(f.Arity)) }

// As returns t as a compound if it has the given name and arity.
func As(t Term, name Atom, arity int) (*Compound, bool) {
	if c, ok := t.(*Compound); ok && len(c.args) == arity && c.name == name {
		return c, true
	}
	return nil, false
}

// Span returns one more than the highest variable in t, or 0 if t is ground.
// It takes constant time. A negative variable, which is no valid one, gives [math.MaxInt32].
func Span(t Term) int {
	switch t := t.(type) {
	case Var:
		return int(min(uint32(t), math.MaxInt32-1)) + 1
	case *Compound:
		return int(t.span)
	}
	return 0
}

// Ground reports, in constant time, whether t has no variable.
func Ground(t Term) bool { return Span(t) == 0 }

// Size returns, in constant time, the number of symbols in t written out,
// or [math.MaxInt32] if there are more.
func Size(t Term) int {
	if c, ok := t.(*Compound); ok {
		return int(c.size)
	}
	return 1
}
