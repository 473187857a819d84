package machine

import (
	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// This file turns arithmetic expressions into sums of the store's variables.

// A numberKind is what an expression in a constraint is computed in.
type numberKind uint8

const (
	rationals numberKind = 1 << iota // in {}
	integers                         // in #= and its kin
	reified                          // likewise, within a formula that may be false
)

func (w word) number() linear.Number {
	switch {
	case w.isSmall():
		return linear.Int(w.int())
	case w.principal() == shortFraction:
		return linear.Ratio(w.args()[0].int(), w.args()[1].int())
	}
	return linear.FromRat(w.rational())
}

func (m *Machine) newNumber(n linear.Number) word {
	if i, ok := n.Int64(); ok {
		return m.newInteger(i)
	}
	checkBits(int64(n.Bits() / 2))
	return m.newRational(n.Rat())
}

func (m *Machine) isNumeric(v word) bool {
	a := m.attributeOf(v)
	return a != nil && a.numeric
}

// valueOf returns a rational number or a numeric variable as a sum.
func (m *Machine) valueOf(w word) (e linear.Expr, ok bool) {
	switch {
	case w.is(classRational):
		return linear.Constant(w.number()), true
	case w.isRef() && m.isNumeric(w):
		return linear.Variable(m.attributeOf(w).number), true
	}
	return e, false
}

// boundNumeric tells the store what one of its variables has become.
func (m *Machine) boundNumeric(x linear.Var, value word) bool {
	store := &m.constraints.store
	if value.is(classRational) {
		return store.Assign(x, value.number())
	} else if e, ok := m.valueOf(value); ok {
		return store.Add(linear.Equal(linear.Variable(x), e))
	} else if value.isRef() {
		return m.makeNumeric(value, x)
	} else if m.MaxZones != 0 { // a zone stands for states with numbers here, and those just fail to match
		return false
	} else if store.IsInteger(x) {
		m.throwType("integer", value)
	}
	m.throwType("rational", value)
	return false
}

// makeNumeric lets an unbound variable stand for one of the store.
func (m *Machine) makeNumeric(v word, x linear.Var) bool {
	a := m.constraints.attributes.Edit(m.watch(v))
	a.numeric, a.number = true, x
	return m.resume(a.goals)
}

// A reading is that of the expressions in one constraint.
type reading struct {
	*Machine
	store *clp.Store
	kind  numberKind
	// failed says that the store has no solution, so that nothing more may be added to it.
	failed bool
}

func (m *Machine) newReading(kind numberKind) *reading {
	return &reading{Machine: m, store: &m.constraints.store, kind: kind}
}

func (r *reading) add(cs ...linear.Constraint) bool {
	r.failed = r.failed || !r.store.Add(cs...)
	return !r.failed
}

func (r *reading) apply(f clp.Function, a, b linear.Expr) (result linear.Expr) {
	if !r.failed {
		var ok bool
		result, ok = r.store.Apply(f, a, b, r.kind != rationals)
		r.failed = !ok
	}
	return result
}

func (r *reading) variable(v word) linear.Expr {
	e, isNumeric := r.valueOf(v)
	integer := r.kind != rationals
	if r.failed || isNumeric && (!integer || r.store.IsInteger(e.Terms[0].Var)) {
		return e
	}
	x := r.store.NewVar(integer)
	if isNumeric {
		r.add(linear.Equal(e, linear.Variable(x)))
	} else {
		setIndex(&r.constraints.byNumber, int(x), r.watch(v))
		r.failed = !r.makeNumeric(v, x)
	}
	return linear.Variable(x)
}

// sum returns the value of an expression.
func (r *reading) sum(w word, p path) linear.Expr {
	switch w = w.deref(); {
	case w.isRef():
		return r.variable(w)
	case w.is(classInteger), w.is(classFraction) && r.kind == rationals:
		return linear.Constant(w.number())
	case w.is(classFloat) && r.kind == rationals:
		return linear.Constant(linear.FromRat(rationalize(exactValue(w))))
	}
	op := r.operatorOf(w, r.kind)
	if op == nil {
		r.refuseExpression(w)
	}
	var operands [2]linear.Expr
	for i := range w.args() {
		operands[i] = r.sum(w.arg(i), r.step(p)+nested)
	}
	return op.read(r, operands[0], operands[1])
}

func (r *reading) refuseExpression(w word) {
	if r.kind == rationals {
		throw(typeError("clpq_expression", r.export(w)))
	}
	throw(domainError("clpfd_expression", r.export(w)))
}

// An operator is a function that a constraint may have.
type operator struct {
	kinds   numberKind
	read    func(r *reading, a, b linear.Expr) linear.Expr
	as      term.Atom // the function of is/2 that does the same on numbers, if there is one
	divides bool

	function *function
}

const anyKind = rationals | integers | reified

func application(f clp.Function) func(r *reading, a, b linear.Expr) linear.Expr {
	return func(r *reading, a, b linear.Expr) linear.Expr { return r.apply(f, a, b) }
}

// dividing makes the quotient of a division of integers, or else what it leaves.
func dividing(name term.Atom, f clp.Function, remainder bool) operator {
	return operator{kinds: integers | reified, as: name, divides: true, read: func(r *reading, a, b linear.Expr) linear.Expr {
		if divisor := r.store.Simplify(b); r.kind == reified && (!divisor.IsConstant() || divisor.Const.IsZero()) {
			panic(raised{formal: instantiationError, message: "under #\\/, #==> and their kin, a divisor must be a number other than 0"})
		}
		if remainder {
			return a.Sub(r.apply(clp.Times, r.apply(f, a, b), b))
		}
		return r.apply(f, a, b)
	}}
}

func readPower(r *reading, a, b linear.Expr) linear.Expr {
	exponent := r.store.Simplify(b)
	isKnown := exponent.IsConstant() && exponent.Const.IsInt()
	if r.kind == rationals && !isKnown && !r.failed {
		panic(raised{formal: instantiationError, message: "in {}, an exponent must be an integer that is known"})
	} else if r.kind == reified && (!isKnown || exponent.Const.Sign() < 0) && !r.failed {
		panic(raised{formal: instantiationError, message: "under #\\/, #==> and their kin, an exponent must be a natural number that is known"})
	}
	return r.apply(clp.Power, a, b)
}

// operatorNamed returns the zero operator for a function that no constraint may have.
func operatorNamed(f term.Functor) operator {
	type sum = linear.Expr
	everywhere := func(read func(r *reading, a, b sum) sum) operator {
		return operator{kinds: anyKind, as: f.Name, read: read}
	}
	switch f {
	case term.Functor{Name: "+", Arity: 2}, term.Functor{Name: "+", Arity: 1}:
		return everywhere(func(_ *reading, a, b sum) sum { return a.Add(b) })
	case term.Functor{Name: "-", Arity: 2}:
		return everywhere(func(_ *reading, a, b sum) sum { return a.Sub(b) })
	case term.Functor{Name: "-", Arity: 1}:
		return everywhere(func(_ *reading, a, _ sum) sum { return a.Neg() })
	case term.Functor{Name: "*", Arity: 2}:
		return everywhere(application(clp.Times))
	case term.Functor{Name: "max", Arity: 2}:
		return everywhere(application(clp.Max))
	case term.Functor{Name: "min", Arity: 2}:
		return everywhere(func(r *reading, a, b sum) sum { return r.apply(clp.Max, a.Neg(), b.Neg()).Neg() })
	case term.Functor{Name: "abs", Arity: 1}:
		return everywhere(func(r *reading, a, _ sum) sum { return r.apply(clp.Max, a, a.Neg()) })
	case term.Functor{Name: "^", Arity: 2}:
		return operator{kinds: anyKind, read: readPower}
	case term.Functor{Name: "**", Arity: 2}, term.Functor{Name: "pow", Arity: 2}, term.Functor{Name: "exp", Arity: 2}:
		return operator{kinds: rationals, read: readPower}
	case term.Functor{Name: "/", Arity: 2}, term.Functor{Name: "rdiv", Arity: 2}:
		return operator{kinds: rationals, as: "rdiv", divides: true, read: application(clp.Over)}
	case term.Functor{Name: "div", Arity: 2}, term.Functor{Name: "mod", Arity: 2}:
		return dividing(f.Name, clp.Floored, f.Name == "mod")
	case term.Functor{Name: "//", Arity: 2}, term.Functor{Name: "rem", Arity: 2}:
		return dividing(f.Name, clp.Quotient, f.Name == "rem")
	}
	return operator{}
}

// operatorOf returns the function at the top of an expression, or nil.
func (m *Machine) operatorOf(w word, kind numberKind) *operator {
	if !w.is(classCompound) {
		return nil
	}
	f := w.principal()
	op := m.operators[f]
	if op == nil {
		op = new(operatorNamed(m.atoms.indicator(f)))
		op.function, m.operators[f] = functions[term.Functor{Name: op.as, Arity: f.arity()}], op
	}
	if op.kinds&kind == 0 {
		return nil
	}
	return op
}

// knownValue returns the value of an expression if plain arithmetic can find it, and otherwise 0.
func (m *Machine) knownValue(w word, kind numberKind, p path) word {
	if w = w.deref(); w.isSmall() || w.is(classInteger) || kind == rationals && w.is(classFraction) {
		return w
	}
	op := m.operatorOf(w, kind)
	if op == nil || op.function == nil {
		return 0
	}
	operands := [2]word{tagInt, tagInt}
	for i, a := range w.args() {
		if operands[i] = m.knownValue(a, kind, m.step(p)+nested); operands[i] == 0 {
			return 0
		}
	}
	if op.divides && operands[1] == small(0) {
		return 0
	}
	return op.function.apply(m, operands[0], operands[1])
}
