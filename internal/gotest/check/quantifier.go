//go:build go1.22

package check

import (
	"math/big"
	"reflect"
	"slices"
)

// maxInstances bounds the instances of quantifiers in one evaluation. The refuted condition gets 64 times as many.
const maxInstances = 1 << 17

// A Quantifier is a search for an instance that makes a forall false, or an exists true.
// Guards, which every such instance meets, bound each variable in turn.
type Quantifier struct {
	eval   *Eval
	vars   []reflect.Value
	guards []guard
	keys   map[int]func() Keys

	body    func() bool
	sought  bool
	partial bool  // some instance was not decided, or not tried
	sampled bool  // some variable was tried only at samples
	fault   error // why some instance had no value
}

// A guard says that a sum is at most zero. It is linear once the variables before from have their values.
type guard struct {
	from int
	sum  func() Int
}

// Over begins a quantifier over the variables to which these point.
func (e *Eval) Over(vars ...any) *Quantifier {
	q := &Quantifier{eval: e, keys: map[int]func() Keys{}}
	for _, v := range vars {
		q.vars = append(q.vars, reflect.ValueOf(v).Elem())
	}
	return q
}

// Guard adds a guard.
func (q *Quantifier) Guard(from int, sum func() Int) *Quantifier {
	q.guards = append(q.guards, guard{from, sum})
	return q
}

// Keys are those of a map at some moment.
type Keys []reflect.Value

// KeysOf returns a map's keys.
func KeysOf(m any) Keys { return reflect.ValueOf(m).MapKeys() }

// Among adds the guard that a variable is one of some keys, which depend only on earlier variables.
func (q *Quantifier) Among(variable int, keys func() Keys) *Quantifier {
	q.keys[variable] = keys
	return q
}

// Forall reports whether body is true of all values.
func (q *Quantifier) Forall(body func() bool) bool { return !q.find(false, body) }

// Exists reports whether body is true of some.
func (q *Quantifier) Exists(body func() bool) bool { return q.find(true, body) }

func (q *Quantifier) find(sought bool, body func() bool) bool {
	q.sought, q.body = sought, body
	switch {
	case q.search(0):
		return true
	case q.partial || q.sampled && !q.eval.refuted:
		panic(undecided{})
	case q.fault != nil:
		panic(q.fault)
	}
	return false
}

// search tries the values of the variables from level on.
func (q *Quantifier) search(level int) (found bool) {
	if q.room() <= 0 {
		q.partial = true
		return false
	}
	q.eval.instances++
	if level < len(q.vars) {
		return slices.ContainsFunc(q.values(level), func(v reflect.Value) bool {
			q.vars[level].Set(v)
			return q.search(level + 1)
		})
	}
	switch outcome := attempt(func() { found = q.body() == q.sought }).(type) {
	case undecided:
		q.partial = true
	case error:
		q.fault = outcome
	}
	return found
}

func (q *Quantifier) room() int {
	if q.eval.refuted {
		return 64*maxInstances - q.eval.instances
	}
	return maxInstances - q.eval.instances
}

// values returns those to try for one variable. They include some that break a guard, at which the body may have no value.
func (q *Quantifier) values(level int) (values []reflect.Value) {
	t := q.vars[level].Type()
	if keys := q.keys[level]; keys != nil && attempt(func() { values = keys() }) == nil {
		return append(values, reflect.Zero(t))
	}
	if t.Kind() == reflect.Bool {
		return q.eval.samples.of(t)
	}
	if !isInteger(t) {
		return q.sample(t)
	}
	lo, hi := q.bounds(level)
	count := hi.Op("-", lo).Op("max", Of(0))
	if count.Cmp(Of(min(q.room(), 8*maxInstances))) > 0 {
		values = slices.DeleteFunc(q.sample(t), func(v reflect.Value) bool { return !intOf(v).within(lo, hi) })
		if q.eval.call.example == nil {
			return nil
		}
		return append(values, integers(t, lo, lo.Op("+", Of(1)), hi.Op("-", Of(1)), hi)...)
	}
	for i := -1; i <= count.Index()+1; i++ {
		values = append(values, integers(t, lo.Op("+", Of(i)))...)
	}
	return values
}

func (q *Quantifier) sample(t reflect.Type) []reflect.Value {
	q.sampled = true
	if q.eval.call.example == nil {
		return nil
	}
	return q.eval.samples.of(t)
}

func isInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }

// integers returns those numbers that lie in a type, as its values.
func integers(t reflect.Type, numbers ...Int) (values []reflect.Value) {
	for _, n := range numbers {
		if n.within(limits(t)) {
			values = append(values, reflect.ValueOf(n.Bits()).Convert(t))
		}
	}
	return values
}

// A linear form is a constant, and a coefficient for each variable that has one.
type linear struct {
	constant Int
	factors  map[int]Int
}

// forms reads the guards that are linear from a level on, by evaluating them at zero and at each unit vector.
func (q *Quantifier) forms(level int) (forms []linear) {
	for _, g := range q.guards {
		if g.from > level {
			continue
		}
		attempt(func() {
			for _, v := range q.vars[level:] {
				v.SetZero()
			}
			form := linear{g.sum(), map[int]Int{}}
			for i := level; i < len(q.vars); i++ {
				if !isInteger(q.vars[i].Type()) {
					continue
				}
				q.vars[i].Set(reflect.ValueOf(1).Convert(q.vars[i].Type()))
				if factor := g.sum().Op("-", form.constant); factor.n.Sign() != 0 {
					form.factors[i] = factor
				}
				q.vars[i].SetZero()
			}
			forms = append(forms, form)
		})
	}
	return forms
}

// bounds narrows the interval of each variable that has no value yet by those of the others, and returns the first's.
func (q *Quantifier) bounds(level int) (Int, Int) {
	lo, hi := make([]Int, len(q.vars)), make([]Int, len(q.vars))
	for i, v := range q.vars {
		if isInteger(v.Type()) {
			lo[i], hi[i] = limits(v.Type())
		}
	}
	forms := q.forms(level)
	for range q.vars[level:] {
		for _, form := range forms {
			if len(form.factors) == 0 && form.constant.n.Sign() > 0 {
				return Of(0), Of(-1)
			}
			for i, factor := range form.factors {
				rest := form.constant // at its least, without variable i
				for j, other := range form.factors {
					if j != i {
						rest = rest.Op("+", other.Op("*", lo[j]).Op("min", other.Op("*", hi[j])))
					}
				}
				// factor*x <= -rest, so x or -x is at most the floor of -rest/|factor|.
				limit := Int{new(big.Int).Div(new(big.Int).Neg(rest.n), new(big.Int).Abs(factor.n))}
				if factor.n.Sign() > 0 {
					hi[i] = hi[i].Op("min", limit)
				} else {
					lo[i] = lo[i].Op("max", Of(0).Op("-", limit))
				}
			}
		}
	}
	return lo[level], hi[level]
}
