package smt

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A Query holds formulas, and the model or the core of its last check. It assumes that each variable meets its sort.
type Query struct {
	// Effort says how far quantifiers are instantiated. 0 is quick, and 2 is thorough.
	Effort int

	r        reader
	promised int // how many of the scope's variables
	given    []*logic.Expr
	rules    []solver.Rule
	lean     int // the nodes that it had after its first check
	assumed  []*logic.Expr
	lits     []solver.Lit
}

// Query returns a query with no formulas.
func (c *Context) Query() *Query {
	return &Query{r: reader{engine: c.newEngine(nil, false), scope: c.Lowered.NewScope()}}
}

// renew starts afresh once most of the graph is what earlier checks have left, whose clauses slow every propagation.
func (q *Query) renew() {
	const slack = 3000 // nodes
	if q.lean == 0 || q.r.table.Len() < 2*q.lean+slack {
		return
	}
	old := *q
	*q = *old.r.Query()
	q.Effort = old.Effort
	q.Assume(old.given...)
	q.AddRules(old.rules...)
}

func (q *Query) node(e *logic.Expr) dag.Node {
	t := q.r.scope.Value(e)
	q.r.catchUp()
	return q.r.node(t)
}

func (q *Query) lit(f *logic.Expr) solver.Lit {
	if f.Op == logic.OpNot {
		return q.lit(f.Args[0]).Not()
	}
	return q.r.truth(q.node(f))
}

// Assume adds formulas for good.
func (q *Query) Assume(formulas ...*logic.Expr) {
	q.given = append(q.given, formulas...)
	for _, f := range formulas {
		q.r.host.Add(solver.True, q.lit(f), nil, nil)
	}
}

// AddRules adds lemmas about the predicates of a theory.
func (q *Query) AddRules(rules ...solver.Rule) {
	before := len(q.rules)
	for _, r := range rules {
		same := func(s solver.Rule) bool {
			return term.Equal(r.Head, s.Head) && slices.EqualFunc(r.Body, s.Body, term.Equal)
		}
		if !slices.ContainsFunc(q.rules, same) {
			q.rules = append(q.rules, r)
		}
	}
	if len(q.rules) > before {
		q.r.host.SetRules(q.rules)
	}
}

// UsedRules returns the rules that have had an instance, among which are all that a refutation needs.
func (q *Query) UsedRules() []solver.Rule { return q.r.host.UsedRules() }

// Check says whether the formulas and the assumptions can all be true. Unless it says Unsat, there is a model
// until the next check. That is a candidate: Sat says only that it breaks no instance that was thought of.
func (q *Query) Check(m *budget.Meter, assumptions ...*logic.Expr) (solver.Result, error) {
	q.renew()
	q.r.meter, q.assumed, q.lits = m, slices.Clone(assumptions), normal.Each(assumptions, q.lit)
	for ; q.promised < len(q.r.scope.Declared); q.promised++ {
		v := q.r.scope.Declared[q.promised]
		q.r.host.Add(solver.True, q.lit(v.Meets(v.Sort)), nil, nil)
	}
	if q.r.occasion != solver.True {
		q.r.host.Add(solver.False, q.r.occasion.Not(), nil, nil)
	}
	q.r.occasion = q.r.host.Fresh()
	q.r.host.SetOccasion(q.r.occasion)
	result, err := q.r.check(allowanceFor(q.Effort), append(slices.Clip(q.lits), q.r.occasion)...)
	q.lean = cmp.Or(q.lean, q.r.table.Len())
	return result, err
}

// Core returns some of the assumptions of a check that said Unsat, which are enough for that, in their order.
func (q *Query) Core() (core []*logic.Expr) {
	needed := map[solver.Lit]bool{}
	for _, l := range q.r.host.Core() {
		needed[l] = true
	}
	for i, l := range q.lits {
		if needed[l] {
			core, needed[l] = append(core, q.assumed[i]), false
		}
	}
	return core
}

// Holds reports whether any formula is true in the model. That is not known if it needs a read, an application or a quantifier that the model
// leaves open, nor if the model has a product or the like wrong.
func (q *Query) Holds(f *logic.Expr) (truth, known bool) {
	v := q.r.valueOf(nil, q.node(f))
	return v == q.r.truths[1], v != unknown && !q.r.isWrong
}

// Value returns that of an expression in the model, as package run has it. It is zero where the model leaves it open.
func (q *Query) Value(e *logic.Expr) term.Term {
	return q.r.ground(q.r.valueOf(nil, q.node(e)), e.Sort)
}

func (e *engine) ground(v value, s *logic.Sort) term.Term {
	if v == unknown {
		return run.Zero(s)
	}
	symbol, args := e.values.Symbol(v), e.values.Args(v)
	switch {
	case s.Kind == logic.ArrayKind && symbol == e.cell:
		return run.Store(e.ground(args[0], s), e.ground(args[1], s.Index), e.ground(args[2], s.Elem))
	case s.Kind == logic.ArrayKind && symbol == e.constant:
		return run.Const(e.ground(args[0], s.Elem))
	case s.Kind == logic.ArrayKind:
		return e.groundArray(v, s)
	case symbol == dag.Variable && e.leaves[v].isNumber:
		return e.leaves[v].number.Floor().Term()
	case symbol == dag.Variable && s.Kind == logic.TermKind:
		return term.Atom("any" + strconv.Itoa(int(v)))
	case symbol == dag.Variable:
		return run.Zero(s)
	case len(args) == 0:
		return e.host.Symbols.Constant(symbol)
	}
	parts := make([]term.Term, len(args))
	for i, arg := range args {
		if len(s.Fields) == len(args) {
			parts[i] = e.ground(arg, s.Fields[i].Sort)
		} else {
			parts[i] = e.ground(arg, logic.Term)
		}
	}
	return term.New(e.host.Symbols.Functor(symbol).Name, parts...)
}

// groundArray puts an array together from its reads.
func (e *engine) groundArray(v value, s *logic.Sort) term.Term {
	array, op := run.Zero(s), e.Lowered.Select(s)
	for _, a := range e.applied {
		if a.Kind == lower.Select && a.Definition == op && e.isBase(a.in[0]) && e.valueOf(nil, a.in[0]) == v {
			array = run.Store(array, e.ground(e.valueOf(nil, a.in[1]), s.Index), e.ground(e.valueOf(nil, a.out[0]), s.Elem))
		}
	}
	return array
}
