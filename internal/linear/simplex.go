package linear

import "slices"

// A Simplex holds variables, and a stack of bounds on them. The zero value has neither.
type Simplex struct {
	// SplitsLeast makes every other split one on the least integer that is not whole, which suits machine words.
	SplitsLeast bool

	vars   []variable
	slacks map[string]Var // by the key of the definition
	bounds []bound        // in the order of assertion
	levels []int          // the length of bounds at each Push

	displaced []Var  // nonbasic variables that may break a bound
	suspects  varSet // basic variables that may break a bound
	conflict  []Reason
	// brokenAt is one more than the level at which an assertion failed, or 0. Until
	// that level is popped, conflict stands.
	brokenAt int
	delta    Number         // the infinitesimal in the concrete solution, or 0 if it is yet to be chosen
	work     int            // operations on numbers that no meter has been charged for
	widths   map[Var]Number // during a hard search for a whole solution: see measureWidths
	focus    int32          // see [Simplex.Focus]; 0 if there is none
	branches int            // how often Branch has split

	// Scratch space.
	pivotRow row
	terms    []Term
	key      []byte
}

// A variable is the caller's, or is a slack that stands for a sum of those.
type variable struct {
	bound   [2]int32 // for each side, an index in bounds, or none
	place   int32    // scratch: one more than its index in the row being changed, or 0
	focus   int32    // the last that it was in
	integer bool
	basic   bool
	value   value

	definition []Term   // of a slack: coprime integer coefficients, the first positive
	uses       []Var    // of the caller's variable: the slacks whose definitions have it
	row        row      // of the caller's variable, while it is basic
	column     []origin // while it is nonbasic: where the rows have it
}

func (v *variable) isSlack() bool { return len(v.definition) > 0 }

func (v *variable) isFree() bool { return v.bound[lower]&v.bound[upper] == none }

const none = -1

// Reset forgets all variables and bounds, and keeps their memory for the next problem.
func (s *Simplex) Reset() {
	clear(s.slacks)
	s.suspects.clear()
	s.vars, s.bounds, s.levels, s.displaced = s.vars[:0], s.bounds[:0], s.levels[:0], s.displaced[:0]
	s.brokenAt, s.branches, s.focus = 0, 0, 0
}

// NewVar returns a variable with no bounds. It outlives [Simplex.Pop]. Slack variables
// are numbered with the caller's, so the results need not be consecutive.
func (s *Simplex) NewVar(integer bool) Var {
	x := Var(len(s.vars))
	s.vars = slices.Grow(s.vars, 1)[:x+1]
	v := &s.vars[x]
	*v = variable{
		bound: [2]int32{none, none}, integer: integer,
		definition: v.definition[:0], uses: v.uses[:0], row: row{cells: v.row.cells[:0]}, column: v.column[:0],
	}
	s.suspects.grow(x)
	s.work += 3
	return x
}

// IsInteger reports whether x takes only integer values.
func (s *Simplex) IsInteger(x Var) bool { return s.vars[x].integer }

// slack returns x and k such that k*x is the sum of terms over the caller's variables.
func (s *Simplex) slack(terms []Term) (x Var, k Number) {
	if len(terms) == 1 {
		return terms[0].Var, terms[0].Times
	}
	k = Expr{Terms: terms}.Content()
	if terms[0].Times.Sign() < 0 {
		k = k.Neg()
	}
	s.terms = s.terms[:0]
	integer := true
	for _, t := range terms {
		s.terms = append(s.terms, Term{t.Var, t.Times.Div(k)})
		integer = integer && s.vars[t.Var].integer
	}
	s.work += 8 + 2*len(terms)
	s.key = Expr{Terms: s.terms}.AppendKey(s.key[:0])
	if x, ok := s.slacks[string(s.key)]; ok {
		return x, k
	}
	if s.slacks == nil {
		s.slacks = map[string]Var{}
	}
	x = s.NewVar(integer)
	s.slacks[string(s.key)] = x
	v := &s.vars[x]
	v.basic, v.definition = true, append(v.definition, s.terms...)
	for _, t := range terms {
		s.vars[t.Var].uses = append(s.vars[t.Var].uses, x)
	}
	return x, k
}

// definition returns the sum of the caller's variables that x stands for, which may be x itself.
func (s *Simplex) definition(x Var) Expr {
	if v := &s.vars[x]; v.isSlack() {
		return Expr{Terms: slices.Clone(v.definition)}
	}
	return Variable(x)
}

// Push starts a level of bounds.
func (s *Simplex) Push() { s.levels = append(s.levels, len(s.bounds)) }

// Level returns the number of levels that have been pushed and not popped.
func (s *Simplex) Level() int { return len(s.levels) }

// Pop takes back the bounds of the last n levels.
func (s *Simplex) Pop(n int) {
	if n == 0 {
		return
	}
	level := len(s.levels) - n
	kept := s.levels[level]
	for i := len(s.bounds) - 1; i >= kept; i-- {
		b := &s.bounds[i]
		s.vars[b.of].bound[b.side] = b.previous
	}
	s.bounds, s.levels = s.bounds[:kept], s.levels[:level]
	if s.brokenAt > level+1 {
		s.brokenAt = 0
	}
}

// Load resets s, makes the variables from 0 to the highest in cs, and assumes each constraint
// with its index as its tag. It returns false on a conflict. integer may be nil.
func (s *Simplex) Load(cs []Constraint, integer func(Var) bool) bool {
	s.Reset()
	for _, c := range cs {
		for !c.IsConstant() && len(s.vars) <= int(c.Terms[len(c.Terms)-1].Var) {
			s.NewVar(integer != nil && integer(Var(len(s.vars))))
		}
	}
	for i, c := range cs {
		if !s.Assume(c, Tag(i)) {
			return false
		}
	}
	return true
}
