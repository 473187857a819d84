package machine

import (
	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// The comparisons that a constraint may make, as the outcomes that they accept.
var (
	rationalComparisons = map[term.Atom]outcome{
		"=": equal, "=:=": equal, `=\=`: less | greater, "<": less, "=<": less | equal, "<=": less | equal, ">": greater, ">=": greater | equal,
	}
	integerComparisons = map[term.Atom]outcome{
		"#=": equal, `#\=`: less | greater, "#<": less, "#=<": less | equal, "#>": greater, "#>=": greater | equal,
	}
)

func init() {
	for name, accepts := range integerComparisons {
		defineLogical(name, 2, func(m *Machine, a []word) bool { return m.postComparison(accepts, a[0], a[1], integers) })
	}
	defineControl("{}", 1, func(m *Machine, _ *instr) *instr {
		rest, holds := m.postRationals(m.x[0], 0)
		if holds && rest != atomTrue {
			m.x[0] = rest
			return m.call(0)
		}
		return m.proceedIf(holds)
	})
	// '$entailed'(Comparison)
	define("$entailed", 1, func(m *Machine, a []word) bool {
		accepts := m.comparisonOf(a[0], rationalComparisons)
		if accepts == 0 {
			m.throwType("clpq_constraint", a[0])
		}
		return !m.isPossible(func() bool { return m.postComparison(opposite(accepts), a[0].arg(0), a[0].arg(1), rationals) })
	})
	// '$supremum'(Expression, Value) fails if there is none.
	define("$supremum", 2, func(m *Machine, a []word) bool {
		var value linear.Number
		bounded := m.suppose(func() bool {
			return m.change(func(c *constraints) (bounded bool) {
				r := m.newReading(rationals)
				if e := r.sum(a[0], 0); !r.failed {
					m.refuseInexact(e)
					value, bounded = c.store.Supremum(e)
				}
				return bounded
			})
		})
		return bounded && m.unify(a[1], m.newNumber(value))
	})
}

// refuseInexact raises an error unless the linear constraints on rationals are all that bears on e.
func (m *Machine) refuseInexact(e linear.Expr) {
	if !m.constraints.store.IsPolyhedral(e) {
		panic(raised{formal: instantiationError, message: "an optimum is found only under linear constraints on rationals; for integers use labeling/2"})
	}
}

// comparisonOf returns 0 if w is none of the comparisons.
func (m *Machine) comparisonOf(w word, comparisons map[term.Atom]outcome) outcome {
	if !w.is(classCompound) || len(w.args()) != 2 {
		return 0
	}
	return comparisons[m.atoms.text(w.principal())]
}

// postRationals posts what is in braces, and returns a goal for the disjunctions in that.
func (m *Machine) postRationals(w word, p path) (rest word, holds bool) {
	switch w = w.deref(); w.principal() {
	case functor(atomComma, 2):
		first, holds := m.postRationals(w.arg(0), m.step(p)+nested)
		if holds {
			rest, holds = m.postRationals(w.arg(1), m.step(p)+nested)
		}
		if holds && first != atomTrue {
			rest = m.newTerm(atomComma, first, rest)
		}
		return rest, holds
	case functor(atomOr, 2):
		return m.newTerm(atomOr, m.newTerm(atomBraces, w.arg(0)), m.newTerm(atomBraces, w.arg(1))), true
	}
	accepts := m.comparisonOf(w, rationalComparisons)
	if accepts == 0 {
		m.throwType("clpq_constraint", w)
	}
	return atomTrue, m.postComparison(accepts, w.arg(0), w.arg(1), rationals)
}

// postComparison needs no store for a test or an assignment, so a model that has only those runs as any other.
func (m *Machine) postComparison(accepts outcome, left, right word, kind numberKind) bool {
	x, y := m.knownValue(left, kind, 0), m.knownValue(right, kind, 0)
	switch {
	case x != 0 && y != 0:
		return compareNumbers(x, y)&accepts != 0
	case accepts == equal && x != 0 && right.isRef():
		return m.unify(right, x) && (!m.constrained || m.wake())
	case accepts == equal && y != 0 && left.isRef():
		return m.unify(left, y) && (!m.constrained || m.wake())
	}
	return m.change(func(*constraints) bool {
		r := m.newReading(kind)
		if accepts == equal && left.isRef() && right.isRef() {
			r.variable(left)
			return !r.failed && m.unify(left, right)
		}
		if y != 0 && accepts == less|greater && left.principal() == functor(m.atoms.word("abs"), 1) {
			return r.excludeMagnitude(r.sum(left.arg(0), 0), y.number())
		}
		a, b := r.sum(left, 0), r.sum(right, 0)
		if accepts == less|greater {
			return !r.failed && r.store.Distinguish(a.Sub(b))
		}
		return r.add(comparison(accepts, a, b))
	})
}

// excludeMagnitude posts that abs(e) is not n, as two disequations: those prune far more than a function that waits.
func (r *reading) excludeMagnitude(e linear.Expr, n linear.Number) bool {
	return !r.failed && (n.Sign() < 0 || r.store.Distinguish(e.Plus(n)) && r.store.Distinguish(e.Plus(n.Neg())))
}

// comparison is not for a disequation.
func comparison(accepts outcome, a, b linear.Expr) linear.Constraint {
	if accepts&greater != 0 {
		a, b = b, a
	}
	switch accepts {
	case equal:
		return linear.Equal(a, b)
	case less, greater:
		return linear.Less(a, b)
	}
	return linear.AtMost(a, b)
}

// suppose runs post, and takes back all that it does.
func (m *Machine) suppose(post func() bool) bool {
	m.pushChoice(&routines.discard, nil)
	holds := post()
	m.restore()
	m.popChoice()
	return holds
}

// isPossible reports whether the constraints would still have a solution after post.
func (m *Machine) isPossible(post func() bool) bool {
	return m.suppose(func() bool {
		if !post() || m.constrained && !(m.wake() && m.solvable(m.choice().level, clp.Feasible)) {
			return false
		}
		m.relyOn(m.choice().level)
		return true
	})
}

// solvable reports whether the constraints that have changed above a level may have a solution.
// It raises an error if the search for one ends with a verdict that says less than needed.
func (m *Machine) solvable(level word, needed clp.Verdict) bool {
	c := m.current()
	c.doubtful = nil
	if m.level <= level || c.unbound == 0 {
		return true
	}
	verdict, doubtful := c.store.Decide(int(level), m.numericDifs())
	m.checkStore()
	c.doubtful = doubtful
	if m.forbidden&Changes != 0 && needed >= clp.Waiting && verdict != clp.Infeasible { // a model checker takes nothing on trust
		needed = clp.Feasible
		m.refuseFrozen(level, "where an answer is taken as true")
	}
	if verdict < needed {
		goals := m.conjunction(m.listArg(m.residue(&outlook{}, doubtful)))
		advice := "bind more of their variables first"
		if verdict == clp.Undecided {
			advice = "give their variables bounds with in/2"
		}
		panic(raised{formal: term.New("undecided_constraints", m.export(goals)), message: m.describe(goals) + "; " + advice})
	}
	return verdict != clp.Infeasible
}
