package transform

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A polynomial gives each monomial its coefficient, which is not 0.
type polynomial map[monomial]*big.Rat

// A monomial is a sorted list of variables, in four bytes each.
type monomial string

func (m monomial) times(n monomial) monomial {
	if m == "" || n == "" {
		return m + n
	}
	factors := slices.Collect(slices.Chunk([]byte(m+n), 4))
	slices.SortFunc(factors, slices.Compare)
	return monomial(slices.Concat(factors...))
}

// constant returns the coefficient of the empty monomial.
func (p polynomial) constant() *big.Rat {
	if p[""] == nil {
		return new(big.Rat)
	}
	return p[""]
}

func (p polynomial) isConstant() bool { return len(p) == 0 || len(p) == 1 && p[""] != nil }

// A reading does the algebra of one step. Once it is unreadable or too large, its results mean nothing.
type reading struct {
	tests      map[term.Var]term.Atom // Integer or Rational, for each numeric variable
	fractional bool                   // it has read something that is not integral
	unreadable bool
	work       int
}

func (r *reading) tooLarge() bool { return r.work > maxAlgebra }

// add adds c times m to p, and takes c for its own.
func (r *reading) add(p polynomial, m monomial, c *big.Rat) {
	if p[m] != nil {
		c.Add(c, p[m])
	}
	words := len(c.Num().Bits()) + len(c.Denom().Bits())
	r.work += words*words/64 + len(m)/4 + 1
	p[m] = c
	if c.Sign() == 0 {
		delete(p, m)
	}
}

// addProduct adds p times q to sum, and returns it.
func (r *reading) addProduct(sum, p, q polynomial) polynomial {
	for m, c := range p {
		for n, d := range q {
			if r.tooLarge() {
				return sum
			}
			r.add(sum, m.times(n), new(big.Rat).Mul(c, d))
		}
	}
	return sum
}

func (r *reading) difference(a, b term.Term) polynomial { return r.read(term.New("-", a, b)) }

func (r *reading) read(t term.Term) polynomial {
	p := polynomial{}
	r.work += min(term.Size(t), maxAlgebra) * symbolCost
	r.collect(p, 1, t)
	return p
}

// collect adds t times sign, which is 1 or -1, to p.
func (r *reading) collect(p polynomial, sign int64, t term.Term) {
	if r.tooLarge() {
		return
	}
	if value := term.Exact(t); value != nil {
		r.fractional = r.fractional || !value.IsInt()
		if sign < 0 {
			value.Neg(value)
		}
		r.add(p, "", value)
		return
	}
	if v, ok := t.(term.Var); ok && r.tests[v] != "" {
		r.fractional = r.fractional || r.tests[v] != Integer
		r.add(p, monomial(binary.BigEndian.AppendUint32(nil, uint32(v))), new(big.Rat).SetInt64(sign))
		return
	}
	switch args := term.Args(t); functor(t) {
	case term.Functor{Name: "+", Arity: 2}:
		r.collect(p, sign, args[0])
		r.collect(p, sign, args[1])
	case term.Functor{Name: "-", Arity: 2}:
		r.collect(p, sign, args[0])
		r.collect(p, -sign, args[1])
	case term.Functor{Name: "-", Arity: 1}:
		r.collect(p, -sign, args[0])
	case term.Functor{Name: "*", Arity: 2}:
		left := polynomial{}
		r.collect(left, sign, args[0])
		r.addProduct(p, left, r.read(args[1]))
	default:
		r.unreadable = true
	}
}

// readWith returns a reading in which the variables of some type tests among the facts are numeric.
func (g *Goal) readWith(tests []int) *reading {
	checkPositions(g.Len(), tests...)
	r := &reading{tests: map[term.Var]term.Atom{}}
	for _, at := range tests {
		p := functor(g.Fact(at))
		if p != integerTest && p != rationalTest {
			refuse("atom %d is no type test", at+1)
		}
		if v, ok := term.Args(g.Fact(at))[0].(term.Var); ok && r.tests[v] != Integer {
			r.tests[v] = p.Name
		}
	}
	return r
}

// check refuses the step if the reading has failed.
func (r *reading) check(k *Kernel) {
	k.owed += r.work
	if r.tooLarge() {
		refuse("the polynomials would grow beyond their limit")
	} else if r.unreadable {
		refuse("a term is not made of integers, fractions and variables known to be numbers, by +, - and *")
	}
}
