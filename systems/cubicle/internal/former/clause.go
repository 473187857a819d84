package former

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A clause is one that is being written. Each cell that it reads is a variable,
// until a condition binds it.
type clause struct {
	*translator
	arguments []term.Term
	goals     []term.Term
	again     []term.Term // the arguments of a last goal that calls the clause's own predicate
	dead      bool        // its conditions cannot hold

	bindings  term.Unifier
	variables map[cell]term.Term
	names     []string
}

func (t *translator) newClause() *clause {
	return &clause{translator: t, variables: map[cell]term.Term{}}
}

func (c *clause) fresh(name string) term.Term {
	c.Spend(model.WriteCost)
	c.names = append(c.names, name)
	return term.Var(len(c.names) - 1)
}

func (c *clause) read(at cell) term.Term {
	if c.variables[at] == nil {
		name := c.slots[at.slot].name
		if p, ok := at.process.(term.Var); ok && p >= model.MaxIndexes {
			name += "_" + c.Processes[p]
		}
		c.variables[at] = c.fresh(name)
	}
	return c.bindings.Walk(c.variables[at])
}

func (c *clause) call(name term.Atom, args ...term.Term) {
	c.goals = append(c.goals, term.New(name, args...))
}

// known simplifies e with the cells that are bound so far.
func (c *clause) known(e expr) expr {
	return c.Rewrite(e, func(e expr) expr {
		if at, ok := asCell(e); ok && c.variables[at] != nil && model.IsConstant(c.read(at)) {
			return c.read(at)
		}
		return nil
	})
}

// require makes the clause hold only where f does. Equations come first, since
// they cost no goal and may simplify the rest.
func (c *clause) require(f expr) {
	var rest []expr
	for _, f := range model.Conjuncts(f) {
		args := term.Args(f)
		if model.Operator(f) != "eq" {
			rest = append(rest, f)
		} else if !c.bindings.Unify(c.value(args[0], ""), c.value(args[1], "")) {
			c.dead = true
		}
	}
	for _, f := range rest {
		f = c.known(f)
		switch rows := slices.DeleteFunc(c.rows(f, nil), func(r row) bool { return r.result == model.False }); len(rows) {
		case 0:
			c.dead = true
		case 1:
			c.restrict(rows[0])
		default:
			c.lookUp("test", f, rows, nil)
		}
	}
}

// value returns a term for e, which is to be the new value of the named slot.
func (c *clause) value(e expr, name string) term.Term {
	e = c.known(e)
	if at, ok := asCell(e); ok {
		return c.read(at)
	} else if e == model.Anything {
		return c.fresh(name + "1")
	} else if model.IsConstant(e) {
		return e
	}
	rows := c.rows(e, nil)
	if len(rows) == 1 {
		return c.value(rows[0].result, name)
	}
	result := c.fresh(name + "1")
	c.lookUp(name, e, rows, result)
	return result
}

// term returns the clause as one of the named predicate, with its variables in order.
func (c *clause) term(name term.Atom) (t term.Term, old []term.Var) {
	t, goals := term.New(name, c.arguments...), c.goals
	if c.again != nil {
		goals = append(slices.Clip(goals), term.New(name, c.again...))
	}
	if last := len(goals) - 1; last >= 0 {
		t = term.New(":-", t, term.Chain(",", goals[:last], goals[last]))
	}
	c.Spend(model.WriteCost + term.Size(t))
	renamed, old := term.Renumber(c.bindings.Apply(t))
	return renamed[0], old
}

// finish gives the clause its position, and a name of its own to each variable that recurs.
func (c *clause) finish(name term.Atom) syntax.Clause {
	t, old := c.term(name)
	uses, names, taken := make([]int, len(old)), make([]string, len(old)), nameSet{}
	for v := range term.Vars(t) {
		uses[v]++
	}
	for i, v := range old {
		names[i] = "_"
		if uses[i] > 1 {
			names[i] = taken.add(c.names[v])
		}
	}
	return syntax.Clause{Term: t, Names: names, Pos: c.At}
}

// A nameSet counts the requests for each name.
type nameSet map[string]int

// add returns a new name like the given one.
func (s nameSet) add(name string) string {
	s[name]++
	if s[name] == 1 {
		return name
	}
	return s.add(fmt.Sprint(name, "_", s[name]))
}
