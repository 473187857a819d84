package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// Whatever copies a term takes its constraints along as a list of goals, which are
// posted again on the copy. An answer prints the same goals.

func init() {
	// '$residue'(Term, Goals)
	define("$residue", 2, func(m *Machine, a []word) bool { return m.unify(a[1], m.readable(m.goalsOn(nil, a[0]))) })
	// '$bare_copy'(Term, Copy) leaves the constraints behind.
	define("$bare_copy", 2, func(m *Machine, a []word) bool { return m.unify(a[1], m.copyTerm(a[0])) })
	// '$unconstrained'(Term, Name) is for a predicate that would lose the constraints.
	define("$unconstrained", 2, func(m *Machine, a []word) bool { m.refuseConstrained(a[0], m.describe(a[1])); return true })
}

// constrainedFunctor pairs a copy with its goals, in a table or a bag. No program can make or see such a term.
const constrainedFunctor = 2<<8 | kindConstrained

// An outlook is the variables of some terms, on which constraints are to be projected.
type outlook struct {
	sees    map[word]bool
	numeric []word
	numbers []linear.Var // of those
	difs    []word
	frozen  []word       // the goals of freeze/2, when/2 and put_attr/3
	hidden  []linear.Var // those of numbers that only difs have
}

func (m *Machine) see(view *outlook, w word) {
	m.eachVar(w, 0, func(v word) bool {
		if view.sees == nil {
			view.sees = map[word]bool{}
		}
		if !view.sees[v] && m.isNumeric(v) {
			view.numeric, view.numbers = append(view.numeric, v), append(view.numbers, m.attributeOf(v).number)
		}
		view.sees[v] = true
		return true
	})
}

// outlookOf is for a constrained query.
func (m *Machine) outlookOf(terms ...word) *outlook {
	view := new(outlook)
	if m.current().unbound > 0 {
		for _, w := range terms {
			m.see(view, w)
		}
	}
	if view.sees != nil {
		shown := len(view.numbers)
		if m.constraints.hasFrozen {
			m.seeFrozen(view, terms)
		}
		m.projectDifs(view)
		view.hidden = view.numbers[shown:]
	}
	return view
}

// goalsOn returns the list of the constraints on some terms, and on the doubtful variables.
func (m *Machine) goalsOn(doubtful []linear.Var, terms ...word) word {
	if !m.constrained {
		return atomNil
	}
	return m.residue(m.outlookOf(terms...), doubtful)
}

// lastingGoals is goalsOn for a term that will outlast its branch. It returns false if the branch has no solution.
func (m *Machine) lastingGoals(w word) (goals word, possible bool) {
	if !m.constrained {
		return atomNil, true
	} else if !m.solvable(0, clp.Undecided) {
		return 0, false
	}
	return m.goalsOn(m.constraints.doubtful, w), true
}

func (m *Machine) residue(view *outlook, doubtful []linear.Var) word {
	if len(view.numbers)+len(doubtful) == 0 {
		return m.newList(slices.Concat(view.difs, view.frozen), atomNil)
	}
	r := m.constraints.store.Project(view.numbers, doubtful)
	m.checkStore()
	return m.goalsOf(r, view)
}

// withGoals returns a term, paired with its constraints if it has any.
func (m *Machine) withGoals(w word, doubtful []linear.Var) word {
	goals := m.goalsOn(doubtful, w)
	if goals == atomNil {
		return w
	}
	pair := m.newCompound(constrainedFunctor)
	pair.args()[0], pair.args()[1] = w, goals
	return pair
}

// splitGoals is the inverse of withGoals, for a stored term too.
func splitGoals(w word) (plain, goals word) {
	if w.isStruct() && w.principal() == constrainedFunctor {
		return w.args()[0], w.args()[1]
	}
	return w, atomNil
}

// postGoals posts a list of goals that were made here.
func (m *Machine) postGoals(goals word) (holds bool) {
	for holds = true; holds && goals != atomNil; goals = goals.arg(1) {
		switch goal := goals.arg(0); goal.principal() {
		case functor(atomBraces, 1):
			_, holds = m.postRationals(goal.arg(0), 0)
		case functor(atomDif, 2), functor(m.atoms.word("freeze"), 2), functor(m.atoms.word("when"), 2):
			holds = m.change(func(*constraints) bool { return m.postSuspended(goal) })
		case functor(m.atoms.word(putAttr), 3):
			holds = m.change(func(*constraints) bool { return m.postNamed(goal) })
		case functor(m.atoms.word(assignName), 2):
			holds = m.assign(goal.arg(0), goal.arg(1))
		case functor(atomIn, 2):
			holds = m.postDomain(goal.arg(0), goal.arg(1))
		case functor(m.atoms.word("#<==>"), 2):
			holds = m.postFormula(goal)
		default:
			holds = m.postComparison(m.comparisonOf(goal, integerComparisons), goal.arg(0), goal.arg(1), integers)
		}
	}
	return holds
}

// readable drops the goals {X = X}, which only say that X is a number.
func (m *Machine) readable(goals word) word {
	return m.newList(slices.DeleteFunc(m.listArg(goals), func(goal word) bool {
		first := goal.arg(0)
		return goal.principal() == functor(atomBraces, 1) && first.principal() == functor(atomEqual, 2) && first.arg(0).isRef() && first.arg(0) == first.arg(1)
	}), atomNil)
}

// refuseConstrained raises an error if w is about to be copied without the constraints on its variables.
func (m *Machine) refuseConstrained(w word, by string) {
	if m.goalsOn(nil, w) != atomNil {
		panic(raised{formal: instantiationError, message: by + " cannot keep a constraint: bind its variables first"})
	}
}

func (m *Machine) conjunction(goals []word) word {
	all := goals[len(goals)-1]
	for _, goal := range slices.Backward(goals[:len(goals)-1]) {
		all = m.newTerm(atomComma, goal, all)
	}
	return all
}

// A wording turns a residue into goals.
type wording struct {
	*Machine
	*clp.Residue
	variables []word
	declared  []bool // the goals so far make it numeric, and an integer if it is one
	used      []bool

	onIntegers, onRationals []word
}

func (m *Machine) goalsOf(r *clp.Residue, view *outlook) word {
	n := len(r.Integer)
	w := wording{Machine: m, Residue: r, variables: slices.Clone(view.numeric), declared: make([]bool, n), used: make([]bool, n)}
	for len(w.variables) < n {
		w.variables = append(w.variables, m.newVar())
	}
	domains := make([]stretch, n)
	for _, c := range r.Linear {
		switch c = c.Normal(w.isInteger); {
		case c.IsConstant() && c.Holds(nil):
		case len(c.Terms) > 1 && c.Relation == linear.NonNegative && c.Const.Equal(linear.Int(-1)) && w.kindOf(c.Expr) == integers:
			w.compare(c.Plus(linear.Int(1)), greater)
		case len(c.Terms) != 1 || !w.isInteger(c.Terms[0].Var) || !c.IsInequality():
			w.compare(c.Expr, [...]outcome{linear.NonNegative: greater | equal, linear.Positive: greater, linear.Zero: equal}[c.Relation])
		case c.Terms[0].Times.Sign() > 0:
			domains[c.Terms[0].Var].low = new(c.Const.Neg())
		default:
			domains[c.Terms[0].Var].high = new(c.Const)
		}
	}
	for _, e := range r.Distinct {
		w.compare(e, less|greater)
	}
	for _, a := range r.Waiting {
		w.application(a)
	}
	var goals []word
	for x, v := range w.variables {
		switch needed := !w.declared[x] && (x < r.Visible || w.used[x]); {
		case r.Integer[x] && (needed || domains[x] != stretch{}):
			goals = append(goals, m.newTerm(atomIn, v, m.newTerm(atomRange, w.end(domains[x].low, "inf"), w.end(domains[x].high, "sup"))))
		case needed:
			goals = append(goals, m.newTerm(atomBraces, m.newTerm(atomEqual, v, v)))
		}
	}
	if goals = append(goals, w.onIntegers...); w.onRationals != nil {
		goals = append(goals, m.newTerm(atomBraces, m.conjunction(w.onRationals)))
	}
	return m.newList(slices.Concat(goals, view.difs, view.frozen), atomNil)
}

func (w *wording) isInteger(x linear.Var) bool { return w.Integer[x] }

func (w *wording) end(n *linear.Number, open term.Atom) word {
	if n == nil {
		return w.atoms.word(open)
	}
	return w.newNumber(*n)
}

func (w *wording) named(name term.Atom, args ...word) word {
	return w.newTerm(w.atoms.word(name), args...)
}

// kindOf says where a goal about some sums belongs, and notes that it will mention their variables.
func (w *wording) kindOf(sums ...linear.Expr) numberKind {
	kind := integers
	for _, e := range sums {
		if !e.Const.IsInt() || slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !w.Integer[t.Var] || !t.Times.IsInt() }) {
			kind = rationals
		}
	}
	for _, e := range sums {
		for _, t := range e.Terms {
			w.used[t.Var], w.declared[t.Var] = true, w.declared[t.Var] || kind == integers || !w.Integer[t.Var]
		}
	}
	return kind
}

var comparisonNames = map[outcome][2]term.Atom{
	equal: {"=", "#="}, less | greater: {`=\=`, `#\=`},
	less: {"<", "#<"}, less | equal: {"=<", "#=<"}, greater: {">", "#>"}, greater | equal: {">=", "#>="},
}

func (w *wording) emit(kind numberKind, accepts outcome, left, right word) {
	if kind == rationals {
		w.onRationals = append(w.onRationals, w.named(comparisonNames[accepts][0], left, right))
	} else {
		w.onIntegers = append(w.onIntegers, w.named(comparisonNames[accepts][1], left, right))
	}
}

// compare words the comparison of e with 0. The left side has its first variable, or for an
// equation its last that is not hidden; an inequality also has there all of the same sign.
func (w *wording) compare(e linear.Expr, accepts outcome) {
	var left linear.Expr
	if !e.IsConstant() {
		first := e.Terms[0]
		for _, t := range e.Terms {
			if accepts == equal && int(t.Var) < w.Visible {
				first = t
			}
		}
		scale := first.Times
		if !slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !w.Integer[t.Var] }) || accepts != equal && len(e.Terms) > 1 {
			scale = linear.GCD(e.Content(), e.Const).Mul(linear.Int(int64(first.Times.Sign())))
		}
		e = e.Scale(linear.Int(1).Div(scale))
		if scale.Sign() < 0 && accepts&less == 0 && accepts != equal {
			accepts ^= less | greater
		}
		left.Terms = slices.DeleteFunc(slices.Clone(e.Terms), func(t linear.Term) bool {
			return t.Times.Sign() < 0 || accepts == equal && t.Var != first.Var
		})
	}
	w.emit(w.kindOf(e), accepts, w.expression(left), w.expression(left.Sub(e)))
}

// expression writes a sum with what is added before what is subtracted.
func (w *wording) expression(e linear.Expr) (sum word) {
	for _, sign := range []int{1, -1} {
		var parts []word
		for _, t := range e.Terms {
			if t.Times.Sign() == sign && t.Times.Abs().Equal(linear.Int(1)) {
				parts = append(parts, w.variables[t.Var])
			} else if t.Times.Sign() == sign {
				parts = append(parts, w.named("*", w.newNumber(t.Times.Abs()), w.variables[t.Var]))
			}
		}
		if e.IsConstant() {
			return w.newNumber(e.Const)
		} else if e.Const.Sign() == sign {
			parts = append(parts, w.newNumber(e.Const.Abs()))
		}
		for _, part := range parts {
			switch {
			case sum == 0 && sign > 0:
				sum = part
			case sum == 0:
				sum = w.newTerm(atomMinus, part)
			case sign > 0:
				sum = w.named("+", sum, part)
			default:
				sum = w.newTerm(atomMinus, sum, part)
			}
		}
	}
	return sum
}

var functionNames = map[clp.Function]term.Atom{
	clp.Times: "*", clp.Over: "/", clp.Floored: "div", clp.Quotient: "//", clp.Power: "^", clp.Max: "max", clp.AtLeast: "#>=", clp.Same: "#=",
}

func (w *wording) application(a clp.Application) {
	sums := []linear.Expr{a.Result, a.A, a.B}
	if a.Function == clp.Over { // which only {} has
		sums = append(sums, linear.Constant(linear.Ratio(1, 2)))
	}
	kind, result := w.kindOf(sums...), w.expression(a.Result)
	switch value := w.named(functionNames[a.Function], w.expression(a.A), w.expression(a.B)); {
	case a.Function == clp.AtLeast || a.Function == clp.Same:
		w.onIntegers = append(w.onIntegers, w.named("#<==>", result, value))
	case a.Result.IsConstant():
		w.emit(kind, equal, value, result)
	default:
		w.emit(kind, equal, result, value)
	}
}
