// Package fit finds the equations and inequalities that hold in every row of a table
// of integers. They are guesses: nothing says that they hold beyond the table.
package fit

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Table has a column for each of some variables.
type Table struct {
	variables []term.Term
	columns   [][]linear.Number
	rows      int // they are distinct
}

// NewTable takes the solutions in which all the variables are integers.
func NewTable(variables []term.Term, solutions []term.Subst) *Table {
	t := &Table{variables: variables, columns: make([][]linear.Number, len(variables))}
	seen := map[string]bool{}
	for _, values := range solutions {
		var row []linear.Number
		var key []byte
		for _, v := range variables {
			if n, ok := values.Apply(v).(term.Int); ok {
				row, key = append(row, linear.Int(int64(n))), term.AppendKey(key, n)
			}
		}
		if len(row) < len(variables) || seen[string(key)] {
			continue
		}
		seen[string(key)] = true
		t.rows++
		for i, n := range row {
			t.columns[i] = append(t.columns[i], n)
		}
	}
	return t
}

// Bounds on what is believed of a table.
const (
	spareRows      = 2  // beyond those that an equation could be made to fit
	maxCoefficient = 64 // larger ones are most likely chance
	maxFactors     = 6  // variables of which products are formed
)

// A vector is a combination of monomials, with its value in each row.
type vector struct {
	values, weights []linear.Number
	pivot           int // its first row that is not 0
}

// A basis finds, by Gaussian elimination, the monomials that are combinations of earlier ones.
type basis struct {
	monomials []term.Term
	vectors   []vector
}

// add returns the equation that gives a monomial by the earlier ones, if it is believable.
func (b *basis) add(monomial term.Term, values []linear.Number) (equation term.Term, dependent bool) {
	b.monomials = append(b.monomials, monomial)
	v := vector{values: slices.Clone(values), weights: make([]linear.Number, len(b.monomials))}
	v.weights[len(b.monomials)-1] = linear.Int(1)
	subtract := func(from, other []linear.Number, k linear.Number) {
		for i, n := range other {
			from[i] = from[i].Sub(n.Mul(k))
		}
	}
	for _, earlier := range b.vectors {
		if k := v.values[earlier.pivot].Div(earlier.values[earlier.pivot]); !k.IsZero() {
			subtract(v.values, earlier.values, k)
			subtract(v.weights, earlier.weights, k)
		}
	}
	v.pivot = slices.IndexFunc(v.values, func(n linear.Number) bool { return !n.IsZero() })
	if v.pivot >= 0 {
		b.vectors = append(b.vectors, v)
		return nil, false
	}
	if len(values) < len(b.vectors)+spareRows {
		return nil, true
	}
	return b.equation(v.weights), true
}

// equation says that a combination is 0, with positive integers for coefficients.
func (b *basis) equation(weights []linear.Number) term.Term {
	scale := linear.Int(1)
	for _, w := range weights {
		scale = linear.LCM(scale, w.Denominator())
	}
	var left, right []term.Term
	for i, w := range slices.Backward(weights) {
		k, part := w.Mul(scale).Abs(), b.monomials[i]
		switch {
		case i == 0:
			part = k.Term()
		case k.Cmp(linear.Int(maxCoefficient)) > 0:
			return nil
		case !k.Equal(linear.Int(1)):
			part = term.New("*", k.Term(), part)
		}
		if w.Sign() > 0 {
			left = append(left, part)
		} else if w.Sign() < 0 {
			right = append(right, part)
		}
	}
	return term.New(transform.SameValue, sum(left), sum(right))
}

func sum(parts []term.Term) term.Term {
	if len(parts) == 0 {
		return term.Int(0)
	}
	total := parts[0]
	for _, part := range parts[1:] {
		total = term.New("+", total, part)
	}
	return total
}

// Equations returns linear equations that give variables by earlier ones, and the variables
// that are left free. If the last is among those, it looks for equations of degree two as well.
func (t *Table) Equations() (equations, free []term.Term) {
	var b basis
	b.add(term.Int(1), slices.Repeat([]linear.Number{linear.Int(1)}, t.rows))
	var factors []int
	for i, v := range t.variables {
		if equation, _ := b.add(v, t.columns[i]); equation != nil {
			equations = append(equations, equation)
		} else {
			free, factors = append(free, v), append(factors, i)
		}
	}
	if len(factors) < 2 || len(factors) > maxFactors || !slices.Contains(factors, len(t.variables)-1) {
		return equations, free
	}
	for n, i := range factors {
		for _, j := range factors[:n+1] {
			products := make([]linear.Number, t.rows)
			for row := range products {
				products[row] = t.columns[i][row].Mul(t.columns[j][row])
			}
			equation, _ := b.add(term.New("*", t.variables[j], t.variables[i]), products)
			if equation != nil && terms.Contains(equation, t.variables[len(t.variables)-1]) && t.defines(equation) {
				return append(equations, equation), free[:len(free)-1]
			}
		}
	}
	return equations, free
}

// defines reports whether an equation has a variable that is in no product. One that has none,
// such as X*X =:= X, only lists some cases.
func (t *Table) defines(equation term.Term) bool {
	var multiplied []term.Term
	for _, side := range term.Args(equation) {
		for _, part := range term.Flatten("+", side) {
			if factors := slices.DeleteFunc(term.Flatten("*", part), term.Ground); len(factors) > 1 {
				multiplied = append(multiplied, factors...)
			}
		}
	}
	return slices.ContainsFunc(t.variables, func(v term.Term) bool { return terms.Contains(equation, v) && !slices.Contains(multiplied, v) })
}

// fewRows is the least number of rows that says anything about a bound.
const fewRows = 3

// AtMost returns the strongest of lesser+1 =< greater, lesser =< greater and lesser =< greater+1
// that holds in every row, or nil. Each side is a sum of variables.
// It takes a larger constant too, if that is one of some landmarks and several rows reach it.
func (t *Table) AtMost(lesser, greater []term.Term, landmarks ...linear.Number) term.Term {
	if t.rows < fewRows {
		return nil
	}
	total := func(variables []term.Term, row int) (n linear.Number) {
		for _, v := range variables {
			n = n.Add(t.columns[slices.Index(t.variables, v)][row])
		}
		return n
	}
	rooms := make([]linear.Number, t.rows)
	for row := range rooms {
		rooms[row] = total(greater, row).Sub(total(lesser, row))
	}
	slices.SortFunc(rooms, linear.Number.Cmp)
	room := rooms[0]
	if !room.Equal(rooms[fewRows-1]) || !slices.ContainsFunc(landmarks, room.Abs().Equal) {
		room = room.Min(linear.Int(1))
		if room.Cmp(linear.Int(-1)) < 0 {
			return nil
		}
	}
	if room.Sign() > 0 {
		lesser = append(slices.Clip(lesser), room.Term())
	} else if room.Sign() < 0 {
		greater = append(slices.Clip(greater), room.Neg().Term())
	}
	return term.New(transform.AtMost, sum(lesser), sum(greater))
}
