package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// An engine is the graph of a query or a goal, with its solver.
type engine struct {
	*Context
	host     solver.Host
	table    *dag.Table
	proving  bool
	abstract bool // see Goal.Abstract
	meter    *budget.Meter
	work     int // steps that the meter has yet to hear of

	nodes        []*info
	spare        []info
	meanings     []meaning                 // by symbol
	applications map[dag.Node]*application // by the operation and its inputs
	sums         map[string]dag.Node       // by their forms
	templates    map[*law]*template
	generation   int32 // of the nodes being made
	key          []byte

	yes, no, zero           dag.Node
	cell, constant, boolean dag.Symbol

	roles     []role         // by variable of the solver
	undefined []*application // whose laws are yet to be added
	lemmas    map[string]solver.Lit
	occasion  solver.Lit // what is assumed in this check alone, or True in a goal
	model
	certificate
}

// An info is what is known of a node. A variable is the result of an application, a sum, or free.
type info struct {
	own              bool // the solver has not made it
	integer, boolean bool
	application      *application
	sum              dag.Node    // an expression
	form             linear.Expr // of a sum, over the variables that are no sums, and products
	generation       int32       // how many instances, each found from the one before, have led to it

	// A variable of a template has a slot, from 1. mask has the free ones that a node depends on.
	slot int32
	mask uint64

	lit, marker                solver.Lit
	hasLit, hasMarker, exposed bool
	opening                    *opening // of a formula's atom, or of a variable that it has brought

	// value is of the model with that stamp. So is open, which is that of a class that has no other.
	stamp, class int
	value, open  value

	// In a goal: one more than the positions of a variable's guard, and of the equation of a sum.
	guard, equation int
}

// An application is an operation on some inputs. Its results are made of variables of its own.
type application struct {
	*operation
	symbol     dag.Symbol
	key        dag.Node
	in, out    []dag.Node
	leaves     []dag.Node
	generation int32

	marker          solver.Lit
	marked, defined bool
	fact            int // one more than its position in the goal
}

// A meaning is that of a predicate's symbol.
type meaning struct {
	known      bool
	definition *lower.Definition
	formula    *template
}

func (c *Context) newEngine(m *budget.Meter, proving bool) *engine {
	opaque := func(f term.Functor) bool {
		d := c.Lowered.Named(f)
		return d != nil && d != c.Lowered.Boolean() || f.Name == powerOfTwo
	}
	e := &engine{Context: c, meter: m, proving: proving, host: solver.NewHost(m, solver.Options{Program: c.program, Opaque: opaque}, proving),
		applications: map[dag.Node]*application{}, sums: map[string]dag.Node{}, templates: map[*law]*template{}, lemmas: map[string]solver.Lit{}}
	e.table = e.host.Table
	e.yes, e.no, e.zero = e.intern(lower.True, nil), e.intern(lower.False, nil), e.intern(term.Int(0), nil)
	symbols := e.host.Symbols
	e.cell, e.constant, e.boolean = symbols.Named(lower.Cell, 3), symbols.Named(lower.Const, 1), symbols.Named(c.Lowered.Boolean().Name, 1)
	e.info(e.yes).boolean, e.info(e.no).boolean = true, true
	return e
}

func (e *engine) spend() error {
	work := e.work
	e.work = 0
	return e.meter.Spend(work)
}

func (e *engine) info(n dag.Node) *info {
	for int(n) >= len(e.nodes) {
		if len(e.spare) == 0 {
			e.spare = make([]info, min(64+len(e.nodes), 1024))
		}
		e.nodes, e.spare = append(e.nodes, &e.spare[0]), e.spare[1:]
	}
	return e.nodes[n]
}

func (e *engine) meaning(symbol dag.Symbol) *meaning {
	if missing := int(symbol) + 1 - len(e.meanings); missing > 0 {
		e.meanings = append(e.meanings, make([]meaning, missing)...)
	}
	m := &e.meanings[symbol]
	if !m.known {
		m.known, m.definition = true, e.Lowered.Named(e.host.Symbols.Functor(symbol))
	}
	return m
}

// kindOf returns that of an atom's predicate. Those of a theory count as helpers.
func (e *engine) kindOf(atom dag.Node) lower.Kind {
	if d := e.meaning(e.table.Symbol(atom)).definition; d != nil {
		return d.Kind
	}
	return lower.Helper
}

func (e *engine) variable() dag.Node {
	e.work += 150
	n := e.host.Variable()
	*e.info(n) = info{own: true, generation: e.generation}
	return n
}

func (e *engine) make(symbol dag.Symbol, args ...dag.Node) dag.Node {
	n := e.host.Make(symbol, args...)
	if i := e.info(n); !i.own {
		i.own, i.generation = true, e.generation
		for _, arg := range args {
			i.mask |= e.nodes[arg].mask
		}
		if number, ok := linear.NumberOf(e.host.Symbols.Constant(symbol)); ok {
			i.integer, i.form = number.IsInt(), linear.Constant(number)
		}
	}
	return n
}

// intern returns the node of a term, given those of its variables.
func (e *engine) intern(t term.Term, variable func(term.Var) dag.Node) dag.Node {
	e.work += 40
	var room [8]dag.Node
	args := room[:0]
	switch t := t.(type) {
	case term.Var:
		return variable(t)
	case *term.Compound:
		for i := range t.Arity() {
			args = append(args, e.intern(t.Arg(i), variable))
		}
	}
	return e.make(e.host.Symbols.Of(t), args...)
}

func (e *engine) number(n linear.Number) dag.Node { return e.intern(n.Term(), nil) }

// apply returns the application of an operation to some inputs.
func (e *engine) apply(op *operation, symbol dag.Symbol, in []dag.Node) *application {
	e.work += 100
	key := e.make(symbol, in...)
	a := e.applications[key]
	if a == nil {
		a = e.newApplication(op, symbol, e.table.Args(key))
		e.applications[key], a.key = a, key
	}
	if a.generation > e.generation {
		a.generation = e.generation
		for _, leaf := range a.leaves {
			e.nodes[leaf].generation = e.generation
		}
	}
	return a
}

func (e *engine) newApplication(op *operation, symbol dag.Symbol, in []dag.Node) *application {
	a := &application{operation: op, symbol: symbol, in: in, generation: e.generation}
	var result func(s *logic.Sort) dag.Node
	result = func(s *logic.Sort) dag.Node {
		if s != nil && s.Kind == logic.RecordKind && len(s.Fields) == 0 {
			return e.intern(lower.Record, nil)
		}
		if s != nil && s.Kind == logic.RecordKind {
			fields := normal.Each(s.Fields, func(f logic.Field) dag.Node { return result(f.Sort) })
			return e.make(e.host.Symbols.Named(lower.Record, len(fields)), fields...)
		}
		n := e.variable()
		i := e.nodes[n]
		i.application, i.integer, i.boolean = a, s != nil && s.Kind == logic.IntKind, s != nil && s.Kind == logic.BoolKind
		a.leaves = append(a.leaves, n)
		return n
	}
	a.out = normal.Each(op.Out, result)
	return a
}

// form returns an arithmetic expression as a linear one, whose variables are nodes.
func (e *engine) form(n dag.Node) linear.Expr {
	e.work += 60
	switch args := e.table.Args(n); e.table.Symbol(n) {
	case dag.Variable:
		if e.nodes[n].sum == 0 {
			return linear.Variable(linear.Var(n))
		}
	case dag.Plus:
		return e.form(args[0]).Add(e.form(args[1]))
	case dag.Minus:
		return e.form(args[0]).Sub(e.form(args[len(args)-1]))
	case dag.Negative:
		return e.form(args[0]).Neg()
	case dag.Times:
		a, b := e.form(args[0]), e.form(args[1])
		switch {
		case a.IsConstant():
			return b.Scale(a.Const)
		case b.IsConstant():
			return a.Scale(b.Const)
		}
		x, y := e.expression(a), e.expression(b)
		return linear.Variable(linear.Var(e.make(dag.Times, min(x, y), max(x, y))))
	}
	return e.nodes[n].form
}

// expression is the converse of form.
func (e *engine) expression(form linear.Expr) (sum dag.Node) {
	add := func(n dag.Node) {
		if sum != 0 {
			n = e.make(dag.Plus, sum, n)
		}
		sum = n
	}
	for _, t := range form.Terms {
		switch times, _ := t.Times.Int64(); {
		case t.Times.Equal(linear.Int(1)):
			add(dag.Node(t.Var))
		case times == -1 && sum != 0 && t.Times.Equal(linear.Int(-1)):
			sum = e.make(dag.Minus, sum, dag.Node(t.Var))
		default:
			add(e.make(dag.Times, e.number(t.Times), dag.Node(t.Var)))
		}
	}
	if sum == 0 || !form.Const.IsZero() {
		add(e.number(form.Const))
	}
	return sum
}

// sum returns the number or the variable that has the value of a form. If that is new, it is
// defined by an expression, unless that is 0.
func (e *engine) sum(form linear.Expr, expression dag.Node) dag.Node {
	if form.IsConstant() {
		return e.number(form.Const)
	}
	if t := form.Terms[0]; len(form.Terms) == 1 && form.Const.IsZero() && t.Times.Equal(linear.Int(1)) && e.table.IsVariable(dag.Node(t.Var)) {
		return dag.Node(t.Var)
	}
	e.work += 100
	e.key = form.AppendKey(e.key[:0])
	n := e.sums[string(e.key)]
	if n == 0 {
		n = e.variable()
		e.sums[string(e.key)] = n
		if expression == 0 {
			expression = e.expression(form)
		}
		i := e.nodes[n]
		i.integer, i.sum, i.form = true, expression, form
	}
	e.nodes[n].generation = min(e.nodes[n].generation, e.generation)
	return n
}

// age returns the greatest generation of the variables of a small term.
func (e *engine) age(n dag.Node) (generation int32) {
	if e.table.IsVariable(n) {
		return e.nodes[n].generation
	}
	if e.table.Symbol(n) == e.cell {
		return 0
	}
	for _, arg := range e.table.Args(n) {
		generation = max(generation, e.age(arg))
	}
	return generation
}

// leavesOf returns the variables of some terms, in order.
func leavesOf(ts ...term.Term) (leaves []term.Var) {
	for _, t := range ts {
		leaves = slices.AppendSeq(leaves, term.Vars(t))
	}
	return leaves
}
