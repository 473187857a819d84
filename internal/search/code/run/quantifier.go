package run

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// maxPoints is the most values of one variable that are all tried. A choice among more tries smallPoints too.
const maxPoints, smallPoints = 1100, 200

// Counterexample returns values for the variables of a Forall that make its body false, or nil if it
// finds none. It is given the values of some parts of the body, outside of which that has no other variable.
func (m *Machine) Counterexample(forall *logic.Expr, parts []*logic.Expr, given []term.Term) (values []term.Term, err error) {
	s, vars := m.At(nil, nil), forall.Binds()
	s.given = make(map[*logic.Expr]term.Term, len(parts))
	for i, e := range parts {
		s.given[e] = given[i]
	}
	for i := 0; i < len(parts); i++ { // a record that is compared is given by its fields
		if e := parts[i]; e.Op == logic.OpField && s.given[e.Args[0]] == nil {
			var fields []term.Term
			for _, f := range e.Args[0].Fields() {
				fields = append(fields, s.given[f])
			}
			if !slices.Contains(fields, nil) {
				s.given[e.Args[0]], parts = Record(fields...), append(slices.Clip(parts), e.Args[0])
			}
		}
	}
	m.begin(forall.Builder)
	found := s.exists(vars, normal.Body(forall), false, func() bool {
		values, _ = s.all(nil, vars)
		return true
	})
	if err := m.end(); err != nil || found == nil {
		return nil, cmp.Or(err, ErrUndecided)
	}
	return values, nil
}

// exists looks for values of some bound variables that give a formula the wanted truth, and at
// which accept then returns true. It returns whether it found any, or nil if that is undecided.
func (s *State) exists(vars []*logic.Expr, formula *logic.Expr, want bool, accept func() bool) term.Term {
	m := s.machine
	for _, v := range vars {
		defer m.rebind(v, m.memo[v.ID].value)
		m.rebind(v, nil)
	}
	return s.try(vars, formula, want, accept)
}

func (s *State) try(vars []*logic.Expr, formula *logic.Expr, want bool, accept func() bool) term.Term {
	m := s.machine
	if len(vars) == 0 {
		v := s.eval(formula)
		if v == nil {
			return nil
		}
		return Bool(IsTrue(v) == want && accept())
	}
	found := term.Term(no)
	points, all := s.points(vars, formula, want)
	for _, point := range points {
		m.rebind(vars[0], point)
		switch v := s.try(vars[1:], formula, want, accept); {
		case IsTrue(v):
			return v
		case m.stopped():
			return nil
		case v == nil:
			found = nil
		}
	}
	m.rebind(vars[0], nil)
	if !all {
		m.Guesses++
	}
	return found
}

// points returns the values to try for the first of some variables, none of which has a value, and whether no other could matter.
func (s *State) points(vars []*logic.Expr, formula *logic.Expr, want bool) (points []term.Term, all bool) {
	v := vars[0]
	if v.Sort.Kind == logic.BoolKind {
		return []term.Term{no, yes}, true
	}
	var bounds interval
	if v.Sort.Kind == logic.IntKind {
		bounds = s.bounds(vars, formula, want)
		if n, few := bounds.count(maxPoints); few {
			return bounds.members(n), true
		}
	}
	t := triggers{State: s, variable: v, seen: map[*logic.Expr]bool{}}
	t.add(Zero(v.Sort))
	t.visit(formula)
	t.add(unusual(v.Sort))
	if v.Sort.Kind == logic.IntKind {
		t.add(bounds.Lo)
		t.add(bounds.Hi)
		for _, point := range t.found {
			t.add(Plus(point, term.Int(1)))
			t.add(Plus(point, term.Int(-1)))
		}
		for i := 0; want && len(vars) == 1 && i < smallPoints; i++ {
			t.found = append(t.found, term.Int(i))
		}
		return slices.DeleteFunc(t.found, func(point term.Term) bool { return !bounds.has(point) }), false
	}
	return slices.DeleteFunc(t.found, func(point term.Term) bool { return !s.machine.Fits(v.Builder, v.Sort, point) }), false
}

// unusual returns a value of a sort that no small state is likely to have.
func unusual(s *logic.Sort) term.Term {
	const n = 101
	switch s.Kind {
	case logic.BoolKind:
		return yes
	case logic.ArrayKind:
		return Const(unusual(s.Elem))
	case logic.RecordKind:
		fields := make([]term.Term, len(s.Fields))
		for i, f := range s.Fields {
			fields[i] = unusual(f.Sort)
		}
		return Record(fields...)
	}
	return term.Int(n)
}

// triggers collects the values of a variable at which something in a formula changes.
type triggers struct {
	*State
	variable *logic.Expr
	seen     map[*logic.Expr]bool
	found    []term.Term
}

func (t *triggers) add(v term.Term) {
	t.machine.owed += len(t.found) * cellTime
	if v != nil && len(t.found) < maxPoints && !slices.ContainsFunc(t.found, func(w term.Term) bool { return term.Equal(v, w) }) {
		t.found = append(t.found, v)
	}
}

func (t *triggers) visit(e *logic.Expr) {
	if t.seen[e] || !slices.Contains(e.Free, t.variable) {
		return
	}
	t.seen[e] = true
	t.machine.owed += storeTime
	switch e.Op {
	case logic.OpEq, logic.OpLe:
		t.match(e.Args[0], t.eval(e.Args[1]))
		t.match(e.Args[1], t.eval(e.Args[0]))
	case logic.OpSelect:
		if a := t.eval(e.Args[0]); a != nil {
			for index := range Cells(a) {
				t.match(e.Args[1], index)
			}
		}
	case logic.OpAtom, logic.OpApply, logic.OpReturns:
		for _, arg := range e.Args {
			t.numbers(t.eval(arg))
		}
	}
	for _, arg := range e.Args {
		t.visit(arg)
	}
}

// numbers adds the integers within a value, if the variable is one.
func (t *triggers) numbers(v term.Term) {
	if c, ok := v.(*term.Compound); ok {
		for _, arg := range c.All() {
			t.numbers(arg)
		}
	} else if IsInteger(v) && t.variable.Sort.Kind == logic.IntKind {
		t.add(v)
	}
}

// match adds the value of the variable that may make a pattern equal to v.
func (t *triggers) match(pattern *logic.Expr, v term.Term) {
	if v == nil || !slices.Contains(pattern.Free, t.variable) {
		return
	}
	switch {
	case pattern.Sort.Kind == logic.IntKind && !IsInteger(v):
	case pattern == t.variable, pattern.Sort.HasArray() && pattern.Sort.Name == t.variable.Sort.Name: // as when a key is made canonical
		t.add(v)
	case pattern.Op == logic.OpRecord, pattern.Op == logic.OpConstruct:
		if c, ok := v.(*term.Compound); ok && c.Arity() == len(pattern.Args) {
			for i, arg := range c.All() {
				t.match(pattern.Args[i], arg)
			}
		}
	case pattern.Op == logic.OpWrap:
		t.match(pattern.Args[0], v)
	case pattern.Op == logic.OpIte:
		t.match(pattern.Args[1], v)
		t.match(pattern.Args[2], v)
	case pattern.Op == logic.OpAdd:
		for i, arg := range pattern.Args {
			if other := t.eval(pattern.Args[1-i]); other != nil {
				t.match(arg, Plus(v, negate(other)))
			}
		}
	case pattern.Op == logic.OpMul:
		for i, arg := range pattern.Args {
			if factor := t.eval(pattern.Args[1-i]); factor != nil && sign(factor) < 0 {
				t.match(arg, calculate(logic.OpDiv, negate(v), negate(factor)))
			} else if factor != nil {
				t.match(arg, calculate(logic.OpDiv, v, factor))
			}
		}
	}
}
