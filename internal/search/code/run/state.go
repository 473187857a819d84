package run

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// About how many nanoseconds some things take.
const exprTime, cellTime, storeTime, callTime = 30, 12, 100, 400

// maxFill bounds the cells of one bulk write.
const maxFill = 1 << 13

// A State gives values to some variables.
type State struct {
	machine *Machine
	stamp   uint64
	vars    []*logic.Expr
	values  []term.Term
	kept    map[*logic.Expr]term.Term // costly values, which outlast the machine's memo
	given   map[*logic.Expr]term.Term // see [Machine.Counterexample]
}

// A slot remembers an expression's value under the state, or the bound variables, that has the stamp.
type slot struct {
	stamp, request uint64
	value          term.Term
}

// At returns a state in which each variable has the value at its position.
func (m *Machine) At(vars []*logic.Expr, values []term.Term) *State {
	m.stamps++
	return &State{machine: m, stamp: m.stamps, vars: slices.Clip(vars), values: slices.Clip(values[:len(vars)])}
}

// With returns a state that also has values for more variables, or other values for some.
func (s *State) With(vars []*logic.Expr, values []term.Term) *State {
	return s.machine.At(slices.Concat(s.vars, vars), slices.Concat(s.values, values))
}

// Bind gives a value to a variable that has none.
func (s *State) Bind(v *logic.Expr, value term.Term) {
	s.vars, s.values = append(s.vars, v), append(s.values, value)
}

// Eval returns the value of e. The error is [ErrUndecided] or the meter's.
func (s *State) Eval(e *logic.Expr) (term.Term, error) {
	m := s.machine
	m.begin(e.Builder)
	v := s.eval(e)
	if err := m.end(); err != nil || v == nil {
		return nil, cmp.Or(err, ErrUndecided)
	}
	return v, nil
}

// Holds reports whether a formula is true.
func (s *State) Holds(e *logic.Expr) (bool, error) {
	v, err := s.Eval(e)
	return IsTrue(v), err
}

// eval returns the value of e, or nil if that is undecided.
func (s *State) eval(e *logic.Expr) term.Term {
	m := s.machine
	if s.given != nil && s.given[e] != nil {
		return s.given[e]
	}
	switch e.Op {
	case logic.OpBool:
		return Bool(e.Index == 1)
	case logic.OpBound:
		return m.memo[e.ID].value
	case logic.OpNot:
		if v := s.eval(e.Args[0]); v != nil {
			return Bool(!IsTrue(v))
		}
		return nil
	case logic.OpInt:
		if m.memo[e.ID].value == nil {
			m.memo[e.ID].value = term.Integer(e.Int)
		}
		return m.memo[e.ID].value
	}
	stamp := s.stamp
	if len(e.Free) > 0 {
		stamp = m.binding
	}
	// What is undecided may be decided in a later request, with more variables or more steps.
	if known := &m.memo[e.ID]; known.stamp == stamp && (known.value != nil || known.request == m.request) {
		return known.value
	}
	m.owed += exprTime
	v := s.compute(e)
	m.memo[e.ID] = slot{stamp, m.request, v}
	return v
}

func (s *State) compute(e *logic.Expr) term.Term {
	m := s.machine
	switch e.Op {
	case logic.OpVar:
		for i, v := range slices.Backward(s.vars) {
			if v == e {
				return s.values[i]
			}
		}
		return nil
	case logic.OpAnd:
		all := term.Term(yes)
		for _, arg := range e.Args {
			v := s.eval(arg)
			if isFalse(v) {
				return no
			}
			if v == nil {
				all = nil
			}
		}
		return all
	case logic.OpIte:
		switch test := s.eval(e.Args[0]); {
		case test == nil:
			return nil
		case IsTrue(test):
			return s.eval(e.Args[1])
		}
		return s.eval(e.Args[2])
	case logic.OpForall, logic.OpFill, logic.OpAtom, logic.OpApply, logic.OpReturns:
		return s.keep(e)
	}
	var room [4]term.Term
	args, ok := s.all(room[:0], e.Args)
	if !ok {
		return nil
	}
	switch e.Op {
	case logic.OpEq:
		return Bool(term.Equal(args[0], args[1]))
	case logic.OpLe:
		return Bool(term.Compare(args[0], args[1]) <= 0)
	case logic.OpWrap:
		return Wrap(args[0], e.Sort.Range)
	case logic.OpConstruct:
		return term.New(term.Atom(e.Name), args...)
	case logic.OpRecord:
		return Record(args...)
	case logic.OpField:
		return Field(args[0], e.Index)
	case logic.OpConst:
		return Const(args[0])
	case logic.OpSelect:
		v, passed := lookup(args[0], args[1])
		m.owed += passed * cellTime
		if table, ok := term.As(v, open, 1); ok {
			return m.Oracle(int(table.Arg(0).(term.Int)), args[1])
		}
		return v
	case logic.OpStore:
		m.owed += storeTime + term.Size(args[0])*cellTime
		return Store(args[0], args[1], args[2])
	}
	return calculate(e.Op, args[0], args[1])
}

// all appends the values of some expressions, if they all have one.
func (s *State) all(values []term.Term, exprs []*logic.Expr) (_ []term.Term, ok bool) {
	for _, e := range exprs {
		v := s.eval(e)
		if v == nil {
			return nil, false
		}
		values = append(values, v)
	}
	return values, true
}

// keep evaluates an expression that takes a loop.
func (s *State) keep(e *logic.Expr) term.Term {
	v := s.kept[e]
	if v != nil || s.machine.stopped() {
		return v
	}
	switch e.Op {
	case logic.OpForall:
		if found := s.exists(e.Binds(), normal.Body(e), false, func() bool { return true }); found != nil {
			v = Bool(!IsTrue(found))
		}
	case logic.OpFill:
		v = s.fill(e)
	default:
		if args, ok := s.all(nil, e.Args); ok {
			v = s.machine.apply(e, args)
		}
	}
	if v != nil && len(e.Free) == 0 {
		if s.kept == nil {
			s.kept = map[*logic.Expr]term.Term{}
		}
		s.kept[e] = v
	}
	return v
}

func (s *State) fill(e *logic.Expr) term.Term {
	m, k := s.machine, e.Args[3]
	args, ok := s.all(nil, e.Args[:3])
	if !ok {
		return nil
	}
	bounds := interval{args[1], Plus(args[2], term.Int(-1))}
	n, few := bounds.count(maxFill)
	if !few {
		return nil
	}
	defer m.rebind(k, m.memo[k.ID].value)
	m.rebind(k, nil)
	t := triggers{State: s, variable: k}
	if value := s.eval(e.Args[5]); value != nil && term.Equal(value, Default(args[0])) && term.Size(args[0]) < min(n, maxPoints) {
		for index := range Cells(args[0]) { // only these can change
			t.match(e.Args[4], index)
		}
	} else {
		t.found = bounds.members(n)
	}
	var cells []Cell
	for _, at := range t.found {
		m.rebind(k, at)
		cell := Cell{s.eval(e.Args[4]), s.eval(e.Args[5])}
		if cell.Index == nil || cell.Value == nil || m.stopped() {
			return nil
		}
		if bounds.has(at) {
			cells = append(cells, cell)
		}
	}
	m.owed += len(cells)*storeTime + term.Size(args[0])*cellTime
	return StoreAll(args[0], cells)
}

// rebind sets a bound variable, or clears it if the value is nil.
func (m *Machine) rebind(v *logic.Expr, value term.Term) {
	m.stamps++
	m.memo[v.ID].value, m.binding = value, m.stamps
}

// Fits reports whether a value keeps the promises of a sort.
func (m *Machine) Fits(b *logic.Builder, s *logic.Sort, v term.Term) bool {
	switch s.Kind {
	case logic.IntKind:
		return Within(v, s.Range)
	case logic.ArrayKind:
		for _, value := range Cells(v) {
			if !m.Fits(b, s.Elem, value) {
				return false
			}
		}
		absent := Default(v)
		_, isOpen := term.As(absent, open, 1)
		return isOpen || m.Fits(b, s.Elem, absent)
	}
	for i, f := range s.Fields {
		if !m.Fits(b, f.Sort, Field(v, i)) {
			return false
		}
	}
	if s.Where == nil {
		return true
	}
	if m.wheres[s.Name] == nil {
		record := b.Var("record", s)
		m.wheres[s.Name] = []*logic.Expr{record, s.Where(record)}
	}
	where := m.wheres[s.Name]
	holds, _ := m.At(where[:1], []term.Term{v}).Holds(where[1])
	return holds
}
