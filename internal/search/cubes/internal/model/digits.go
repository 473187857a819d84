package model

import (
	"math"
	"slices"
	"strconv"
)

// A mask is one word, so a larger enumeration is searched as two digits. Their codes
// past its last value stand for that value too.
const maxMasked = 64

// wide reports whether an enumeration needs digits.
func (t *Type) wide() bool { return len(t.Values) > maxMasked }

// Named returns the values that a mask stands for, as the clauses name them.
func (t *Type) Named(mask uint64) (values []string) {
	whole, scale := t, 1
	if t.Whole != nil {
		whole, scale = t.Whole, t.scale
	}
	for i, value := range whole.Values {
		if mask>>(i/scale%len(t.Values))&1 == 1 {
			values = append(values, value)
		}
	}
	return values
}

// Joined returns a state with one entry for each part, in which a wide value is no longer two digits.
func (s *System) Joined(state State) (parts State) {
	for i, v := range s.Vars {
		if v.Part == i {
			parts = append(parts, slices.Clone(state[i]))
			continue
		}
		for k, high := range state[i] {
			cell := &parts[v.Part][k]
			cell.Index = min(cell.Index+high.Index*v.Type.scale, len(v.Type.Whole.Values)-1)
		}
	}
	return parts
}

// A splitter leaves the low digit of each wide variable in its place, and adds a variable for the high one.
type splitter struct {
	*lifter
	high map[int]int // by the variable of the low digit
}

func (l *lifter) split(s *System) {
	sp, digits := splitter{l, map[int]int{}}, map[*Type][2]*Type{}
	for i, v := range s.Vars {
		if !v.Type.wide() {
			continue
		}
		if n := len(v.Type.Values); digits[v.Type][0] == nil {
			base := int(math.Ceil(math.Sqrt(float64(n))))
			digits[v.Type] = [2]*Type{digit(v.Type, 1, base), digit(v.Type, base, (n+base-1)/base)}
		}
		s.Vars[i].Type, v.Type = digits[v.Type][0], digits[v.Type][1]
		sp.high[i], s.Vars = len(s.Vars), append(s.Vars, v)
	}
	if len(sp.high) == 0 {
		return
	}
	l.vars = s.Vars
	s.Init = sp.formula(s.Init)
	for _, blocks := range [][]Block{s.Bad, s.Hints} {
		for i := range blocks {
			blocks[i].Formula = sp.formula(blocks[i].Formula)
		}
	}
	for i := range s.Transitions {
		sp.transition(&s.Transitions[i])
	}
}

func digit(whole *Type, scale, count int) *Type {
	t := &Type{Kind: Enumerated, Whole: whole, scale: scale}
	for i := range count {
		t.Values = append(t.Values, strconv.Itoa(i))
	}
	return t
}

func (sp splitter) transition(t *Transition) {
	t.Guard = sp.formula(t.Guard)
	for _, u := range t.Updates {
		high, isWide := sp.high[u.Var]
		var upper []Case
		for i := range u.Cases {
			c := &u.Cases[i]
			c.When = sp.formula(c.When)
			if isWide {
				low, high := sp.digits(c.Value, u.Var)
				c.Value, upper = low, append(upper, Case{c.When, high})
			}
		}
		if isWide {
			t.Updates = append(t.Updates, Update{high, upper})
		}
	}
}

// digits returns those of a term that has the type of wide variable v.
func (sp splitter) digits(t Term, v int) (low, high Term) {
	low, high = t, t
	switch base := len(sp.vars[v].Type.Values); t.Kind {
	case Constant:
		low.Value, high.Value = t.Value%base, t.Value/base
	case Read:
		high.Cell.Var = sp.high[t.Cell.Var]
	}
	return low, high
}

func (sp splitter) formula(f Formula) Formula {
	_, isWide := sp.high[f.A.Cell.Var]
	switch {
	case f.Op <= Exists:
		args := make([]Formula, len(f.Args))
		for i, arg := range f.Args {
			args[i] = sp.formula(arg)
		}
		if f.Op <= Or {
			return sp.join(f.Op, args...)
		}
		f.Args = args
	case f.A.Kind != Read || !isWide:
	case f.Op == Equal:
		return sp.same(f.A, f.B)
	case f.Op == Differ:
		return sp.not(sp.same(f.A, f.B))
	}
	return f
}

// same says that a wide cell has the value of another, or of a constant.
func (sp splitter) same(a, b Term) Formula {
	lowA, highA := sp.digits(a, a.Cell.Var)
	lowB, highB := sp.digits(b, a.Cell.Var)
	last := Term{Value: len(sp.vars[a.Cell.Var].Type.Whole.Values) - 1}
	if b.Kind == Read {
		both := sp.join(And, Formula{Op: Equal, A: lowA, B: lowB}, Formula{Op: Equal, A: highA, B: highB})
		return sp.join(Or, both, sp.join(And, sp.same(a, last), sp.same(b, last)))
	}
	mask := uint64(1) << lowB.Value
	if b == last {
		mask = ^(mask - 1)
	}
	return sp.join(And, sp.in(lowA, mask), sp.in(highA, 1<<highB.Value))
}
