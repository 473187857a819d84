package clp

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/trailed"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
)

// A Store holds constraints, in levels that can be taken back. A method that adds one
// reports whether the store may still have a solution. If not, the level must be undone.
type Store struct {
	// Meter pays for the work. Once it has run out, results mean nothing: see [Store.Err].
	Meter *budget.Meter

	vars trailed.Slice[variable]
	rows trailed.Slice[row]
	// hard says that there has been an integer or an application, so that Decide has work.
	hard  bool
	terms int // roughly how many the variables and rows hold
	sizes []int
	err   error

	// What the change in progress has still to do.
	agenda      []linear.Constraint
	disequal    []linear.Expr
	stale       []int // rows whose variables have changed
	unwitnessed []int // inequalities that the witnesses may not meet
	narrowings  int   // how many more bounds may be inferred

	determined []linear.Var
	simplex    linear.Simplex
	visit      visit
}

type variable struct {
	integer    bool
	defined    bool
	definition linear.Expr

	// The rest is for a parameter. The lists may have entries that no longer mention it.
	interval
	holes   []linear.Number // values that it may not take
	witness linear.Number
	users   []linear.Var // the variables that it defines
	rows    []int
}

// A row is a constraint on several parameters, or an application. An inequality or a
// disequation has only a Result, which it compares with 0.
type row struct {
	Application
	gone bool
}

func (r *row) isInequality() bool { return r.Function == nonNegative || r.Function == positive }

func (r *row) inequality() linear.Constraint {
	if r.Function == positive {
		return linear.Constraint{Expr: r.Result, Relation: linear.Positive}
	}
	return linear.Constraint{Expr: r.Result}
}

var one = linear.Int(1)

func (s *Store) at(x linear.Var) *variable   { return s.vars.At(int(x)) }
func (s *Store) edit(x linear.Var) *variable { return s.vars.Edit(int(x)) }

// NewVar returns a variable with no constraints.
func (s *Store) NewVar(integer bool) linear.Var {
	s.hard = s.hard || integer
	return linear.Var(s.vars.Append(variable{integer: integer}))
}

// IsInteger reports whether x was made as an integer.
func (s *Store) IsInteger(x linear.Var) bool { return s.at(x).integer }

// Level returns the number of levels that have been pushed and not undone.
func (s *Store) Level() int { return s.vars.Level() }

// Push starts a level.
func (s *Store) Push() {
	s.vars.Push()
	s.rows.Push()
	s.sizes = append(s.sizes, s.terms)
}

// Undo takes back all that was added above a level.
func (s *Store) Undo(level int) {
	if level < s.Level() {
		s.vars.Undo(level)
		s.rows.Undo(level)
		s.terms, s.sizes = s.sizes[level], s.sizes[:level]
		s.agenda, s.disequal, s.stale, s.unwitnessed = s.agenda[:0], s.disequal[:0], s.stale[:0], s.unwitnessed[:0]
		s.determined = s.determined[:0]
	}
}

// Err returns, once, why work was given up: the meter's error, or [ErrTooLarge].
func (s *Store) Err() error {
	err := s.err
	s.err = nil
	return err
}

// proceeds notes an error, and reports whether there has been none.
func (s *Store) proceeds(err error) bool {
	if s.err == nil {
		s.err = err
	}
	return s.err == nil
}

// Bytes returns roughly the memory that the store holds.
func (s *Store) Bytes() uintptr {
	const termSize = 32
	return s.vars.Bytes() + s.rows.Bytes() + uintptr(s.terms)*termSize
}

// NextDetermined returns a variable that has come to have just one value, and forgets it.
func (s *Store) NextDetermined() (x linear.Var, value linear.Number, ok bool) {
	if x, ok = pop(&s.determined); ok {
		value = s.at(x).definition.Const
	}
	return x, value, ok
}

func pop[T any](stack *[]T) (top T, ok bool) {
	if n := len(*stack) - 1; n >= 0 {
		top, *stack, ok = (*stack)[n], (*stack)[:n], true
	}
	return top, ok
}

// Simplify returns e as a sum of parameters. It is a constant if the equations determine it.
func (s *Store) Simplify(e linear.Expr) linear.Expr {
	if !slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return s.at(t.Var).defined }) {
		return e
	}
	var terms []linear.Term
	constant := e.Const
	for _, t := range e.Terms {
		v := s.at(t.Var)
		if !v.defined {
			terms = append(terms, t)
			continue
		}
		constant = constant.Add(t.Times.Mul(v.definition.Const))
		for _, u := range v.definition.Terms {
			terms = append(terms, linear.Term{Var: u.Var, Times: t.Times.Mul(u.Times)})
		}
	}
	return linear.Sum(terms, constant)
}

// Add adds an equation or an inequality.
func (s *Store) Add(cs ...linear.Constraint) bool {
	s.agenda = append(s.agenda, cs...)
	return s.settle()
}

// Distinguish adds that e is not 0.
func (s *Store) Distinguish(e linear.Expr) bool {
	s.disequal = append(s.disequal, e)
	return s.settle()
}

// changeSteps is about what one change to a variable or a row costs.
const changeSteps = 200

// settle does what is left to do, the cheap things first.
func (s *Store) settle() bool {
	s.narrowings = maxNarrowings
	for holds := true; holds && s.proceeds(s.Meter.Spend(changeSteps)); {
		if c, ok := pop(&s.agenda); ok {
			holds = s.add(c)
		} else if e, ok := pop(&s.disequal); ok {
			holds = s.distinguish(e)
		} else if i, ok := pop(&s.stale); ok {
			holds = s.revisit(i)
		} else if i, ok := pop(&s.unwitnessed); ok {
			holds = s.witness(i)
		} else {
			return true
		}
	}
	return false
}

func (s *Store) add(c linear.Constraint) bool {
	c.Expr = s.Simplify(c.Expr)
	switch {
	case c.IsConstant():
		return c.Holds(nil)
	case c.Relation == linear.Zero:
		return s.solve(c.Expr)
	case len(c.Terms) == 1:
		return s.restrict(c)
	}
	c = c.Normal(s.IsInteger)
	r := Application{Function: nonNegative, Result: c.Expr}
	if c.Relation == linear.Positive {
		r.Function = positive
	}
	s.addRow(r)
	return true
}

func (s *Store) distinguish(e linear.Expr) bool {
	switch e = s.Simplify(e); len(e.Terms) {
	case 0:
		return !e.Const.IsZero()
	case 1:
		return s.exclude(e.Terms[0].Var, e.Const.Div(e.Terms[0].Times).Neg())
	}
	s.addRow(Application{Function: nonZero, Result: e})
	return true
}

func (s *Store) addRow(a Application) {
	i := s.rows.Append(row{Application: a})
	for _, e := range a.operands() {
		for _, t := range e.Terms {
			s.watch(t.Var, i)
		}
	}
	s.stale = append(s.stale, i)
}

func (s *Store) watch(x linear.Var, row int) {
	if v := s.edit(x); len(v.rows) == 0 || v.rows[len(v.rows)-1] != row {
		v.rows = append(v.rows, row)
		s.terms++
	}
}

// revisit draws what follows from a row, now that it is new or its variables have changed.
func (s *Store) revisit(i int) bool {
	r := s.rows.At(i)
	switch {
	case r.gone:
	case r.Function > nonZero:
		return s.reduce(i)
	case len(r.Result.Terms) > 1:
		if r.isInequality() {
			s.unwitnessed = append(s.unwitnessed, i)
			s.narrowSum(i)
		} else if s.allIntegers(r.Result) && zero(r.Result).Normal(s.IsInteger).IsConstant() {
			s.rows.Edit(i).gone = true
		}
	case r.isInequality():
		s.rows.Edit(i).gone = true
		return s.add(r.inequality())
	default:
		s.rows.Edit(i).gone = true
		return s.distinguish(r.Result)
	}
	return true
}

// allIntegers reports whether all the variables of e are integers.
func (s *Store) allIntegers(e linear.Expr) bool {
	return !slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !s.at(t.Var).integer })
}

func zero(e linear.Expr) linear.Constraint { return linear.Constraint{Expr: e, Relation: linear.Zero} }
