package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A template is a clause as a part of the graph. Its variables are slots: parameters, the results
// of its operations and sums, and the rest, which are free.
type template struct {
	params    []dag.Node
	head      literal
	body      []literal
	slots     []dag.Node
	variables []term.Term // of the clause, for each of those
	free      []dag.Node
	read      uint64 // the free variables that some read or call has
	triggers  []trigger
}

// A literal of a template may be an operation, or the equation of a sum.
type literal struct {
	atom        dag.Node
	negated     bool
	application *application
	defines     dag.Node // a sum
}

// A frame has the node, or 0, for each slot of a template. Slot 0 is not used.
type frame []dag.Node

func (t *template) frame() frame { return make(frame, len(t.slots)+1) }

// definedSum reports whether the first two of some literals are integer(Z) and Z =:= E, where Z
// is not known and the variables of E are.
func definedSum(literals []term.Term, known func(term.Var) bool) (z term.Var, expression term.Term, ok bool) {
	guard, isGuard := term.As(literals[0], transform.Integer, 1)
	if !isGuard || len(literals) < 2 {
		return 0, nil, false
	}
	z, isVariable := guard.Arg(0).(term.Var)
	equation, isEquation := term.As(literals[1], transform.SameValue, 2)
	if !isVariable || !isEquation || known(z) || equation.Arg(0) != z {
		return 0, nil, false
	}
	for v := range term.Vars(equation.Arg(1)) {
		if !known(v) {
			return 0, nil, false
		}
	}
	return z, equation.Arg(1), true
}

// operationOf returns the operation of a literal that is one's atom, with its inputs and its results.
func (c *Context) operationOf(literal term.Term) (op *operation, in, out []term.Term) {
	d := c.Lowered.Of(literal)
	if _, negated := transform.AtomOf(literal); negated || d == nil || d.Kind < lower.Truth {
		return nil, nil, nil
	}
	args := term.Args(literal)
	return c.operation(d), args[:len(d.In)], args[len(d.In):]
}

// noteGuard notes the kind of a variable, if an atom is its guard.
func (e *engine) noteGuard(atom dag.Node) (x dag.Node, ok bool) {
	symbol := e.table.Symbol(atom)
	if symbol != dag.Integer && symbol != e.boolean || !e.table.IsVariable(e.table.Args(atom)[0]) {
		return 0, false
	}
	x = e.table.Args(atom)[0]
	e.nodes[x].integer, e.nodes[x].boolean = symbol == dag.Integer, symbol == e.boolean
	return x, true
}

func (e *engine) compile(c transform.Clause, params []term.Term) *template {
	t, variables := new(template), map[term.Var]dag.Node{}
	adopt := func(v term.Var, n dag.Node) {
		t.slots, t.variables, variables[v] = append(t.slots, n), append(t.variables, v), n
		e.nodes[n].slot = int32(len(t.slots))
	}
	isFree := false
	variable := func(v term.Var) dag.Node {
		if variables[v] == 0 {
			adopt(v, e.variable())
			if isFree {
				e.nodes[variables[v]].mask, t.free = 1<<len(t.free), append(t.free, variables[v])
			}
		}
		return variables[v]
	}
	read := func(t term.Term) dag.Node { return e.intern(t, variable) }
	readLiteral := func(t term.Term) literal {
		atom, negated := transform.AtomOf(t)
		return literal{atom: read(atom), negated: negated}
	}
	known := func(v term.Var) bool { return variables[v] != 0 }
	t.params, isFree = normal.Each(params, read), true
	for i, l := range c.Body {
		var a *application
		if z, expression, ok := definedSum(c.Body[i:], known); ok {
			sum := read(expression)
			adopt(z, e.variable())
			n := e.nodes[variables[z]]
			n.sum, n.form, n.mask = sum, e.form(sum), e.nodes[sum].mask
		} else if op, in, out := e.operationOf(l); op != nil && len(leavesOf(out...)) == op.width {
			a = e.newApplication(op, e.host.Symbols.Of(l), normal.Each(in, read))
			for j, v := range leavesOf(out...) {
				adopt(v, a.leaves[j])
				for _, n := range a.in {
					e.nodes[a.leaves[j]].mask |= e.nodes[n].mask
				}
			}
			// The results were put together before their variables had masks.
			for _, n := range a.out {
				e.spreadMask(n)
			}
		}
		next := readLiteral(l)
		next.application = a
		if !next.negated {
			e.noteGuard(next.atom)
		}
		if args := e.table.Args(next.atom); e.table.Symbol(next.atom) == dag.SameValue && e.nodes[args[0]].sum == args[1] {
			next.defines = args[0]
		}
		t.body = append(t.body, next)
	}
	t.head = readLiteral(c.Head)
	return t
}

func (e *engine) spreadMask(n dag.Node) uint64 {
	for _, arg := range e.table.Args(n) {
		e.nodes[n].mask |= e.spreadMask(arg)
	}
	return e.nodes[n].mask
}

func (e *engine) templateOf(l *law) *template {
	if e.templates[l] == nil {
		e.templates[l] = e.compile(l.Clause, l.params)
	}
	return e.templates[l]
}

// formulaOf returns the template of a formula's atom.
func (e *engine) formulaOf(atom dag.Node) *template {
	symbol := e.table.Symbol(atom)
	if m := e.meaning(symbol); m.formula == nil {
		c := m.definition.Clauses[0]
		t := e.compile(c, term.Args(c.Head))
		e.findTriggers(t)
		e.meaning(symbol).formula = t
	}
	return e.meaning(symbol).formula
}

// bind gives the slots of some patterns their parts of some nodes, and reports whether those have the patterns' constructors.
func (e *engine) bind(f frame, patterns, nodes []dag.Node) bool {
	for i, p := range patterns {
		if slot := e.nodes[p].slot; slot != 0 {
			f[slot] = nodes[i]
		} else if e.table.Symbol(p) != e.table.Symbol(nodes[i]) || !e.bind(f, e.table.Args(p), e.table.Args(nodes[i])) {
			return false
		}
	}
	return true
}

// substitute returns a pattern in a frame, to which it adds the results that it works out. A free slot that is empty becomes zero.
func (e *engine) substitute(f frame, pattern dag.Node) dag.Node {
	i := e.nodes[pattern]
	switch {
	case e.table.IsGround(pattern):
		return pattern
	case i.slot == 0:
		var room [8]dag.Node
		args := room[:0]
		for _, arg := range e.table.Args(pattern) {
			args = append(args, e.substitute(f, arg))
		}
		return e.make(e.table.Symbol(pattern), args...)
	case f[i.slot] != 0:
	case i.sum != 0:
		expression := e.substitute(f, i.sum)
		f[i.slot] = e.sum(e.form(expression), expression)
	case i.application != nil:
		e.reapply(f, i.application)
	default:
		f[i.slot] = e.zeroFor(pattern)
	}
	return f[i.slot]
}

func (e *engine) zeroFor(x dag.Node) dag.Node {
	if e.nodes[x].boolean {
		return e.no
	}
	return e.zero
}

// reapply returns an application of a template in a frame.
func (e *engine) reapply(f frame, pattern *application) *application {
	var room [8]dag.Node
	in := room[:0]
	for _, n := range pattern.in {
		in = append(in, e.substitute(f, n))
	}
	a := e.apply(pattern.operation, pattern.symbol, in)
	for j, leaf := range pattern.leaves {
		f[e.nodes[leaf].slot] = a.leaves[j]
	}
	return a
}

// A reader turns the literals of a scope into nodes, as they come.
type reader struct {
	*engine
	scope     *lower.Scope
	variables []dag.Node
	done      int
}

func (r *reader) at(v term.Var) *dag.Node {
	if missing := int(v) + 1 - len(r.variables); missing > 0 {
		r.variables = slices.Grow(r.variables, missing)[:v+1]
	}
	return &r.variables[v]
}

func (r *reader) node(t term.Term) dag.Node {
	return r.intern(t, func(v term.Var) dag.Node {
		n := r.at(v)
		if *n == 0 {
			*n = r.variable()
		}
		return *n
	})
}

// catchUp reads the guards, sums and operations that the scope has added.
func (r *reader) catchUp() {
	r.generation = 0
	known := func(v term.Var) bool { return *r.at(v) != 0 }
	for ; r.done < len(r.scope.Body); r.done++ {
		r.work += 1500 // lowering took about this long
		l := r.scope.Body[r.done]
		if z, expression, ok := definedSum(r.scope.Body[r.done:], known); ok {
			sum := r.node(expression)
			*r.at(z) = r.sum(r.form(sum), sum)
			r.done++
		} else if op, in, out := r.operationOf(l); op != nil {
			a := r.apply(op, r.host.Symbols.Of(l), normal.Each(in, r.node))
			for j, v := range leavesOf(out...) {
				*r.at(v) = a.leaves[j]
			}
		} else {
			r.noteGuard(r.node(l))
		}
	}
}
