package cubicle

import (
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

func (e *elaborator) requireDistinct(names []lowerName) {
	for i, n := range names {
		e.spend(i)
		if slices.ContainsFunc(names[:i], func(m lowerName) bool { return m.Text == n.Text }) {
			translate.Refuse(n.Pos, "%s is named twice", n.Text)
		}
	}
}

// bind adds a new process for each name.
func (e *elaborator) bind(list []lowerName, names *scope) (processes []term.Var, _ *scope) {
	e.requireDistinct(list)
	for _, n := range list {
		p := e.newProcess(n.Text)
		processes, names = append(processes, p), &scope{n.Text, value{sort: e.process, expr: p}, names}
	}
	return processes, names
}

// formula groups by precedence: && binds tightest, then ||, then => and <=> from the right.
func (e *elaborator) formula(f *formula, names *scope) expr {
	var sides, disjuncts []expr
	var arrows []string
	parts := []expr{e.unary(f.First, names)}
	for _, l := range f.Links {
		if l.Connective != "&&" {
			disjuncts, parts = append(disjuncts, and(parts...)), nil
		}
		if strings.HasSuffix(l.Connective, "=>") {
			sides, arrows, disjuncts = append(sides, or(disjuncts...)), append(arrows, l.Connective), nil
		}
		parts = append(parts, e.unary(l.Operand, names))
	}
	result := or(append(disjuncts, and(parts...))...)
	for i, left := range slices.Backward(sides) {
		e.spend(term.Size(result))
		if arrows[i] == "=>" {
			result = or(not(left), result)
		} else {
			result = ifThenElse(left, result, not(result))
		}
	}
	return result
}

func ifThenElse(condition, then, otherwise expr) expr {
	return or(and(condition, then), and(not(condition), otherwise))
}

func (e *elaborator) unary(u *unary, names *scope) (f expr) {
	switch {
	case u.Group != nil:
		f = e.formula(u.Group, names)
	case u.Not != nil:
		f = not(e.unary(u.Not, names))
	case u.Truth != "":
		f = boolean(u.Truth == "true")
	case u.Quantified != nil:
		f = e.quantified(u.Quantified, names)
	case u.Conditional != nil:
		c := u.Conditional
		f = ifThenElse(e.formula(c.If, names), e.formula(c.Then, names), e.unary(c.Else, names))
	case u.Comparison.Right == nil:
		f = e.call(u.Comparison.Left, names)
	default:
		f = e.comparison(u.Comparison, names)
	}
	e.spend(term.Size(f))
	return f
}

func (e *elaborator) quantified(q *quantified, names *scope) expr {
	processes, names := e.bind(q.Variables, names)
	kind, others := strings.CutSuffix(q.Kind, "_other")
	var excluded []expr
	for i, p := range processes {
		taken := processes[:i]
		if others {
			taken = slices.Concat(e.parameters, taken)
		}
		for _, q := range taken {
			e.spend(len(processes))
			excluded = append(excluded, same(p, q))
		}
	}
	f := e.formula(q.Body, names)
	if kind == "forall" {
		f = or(or(excluded...), f)
	} else {
		f = and(not(or(excluded...)), f)
	}
	for _, p := range slices.Backward(processes) {
		f = quantify(term.Atom(kind), p, f)
	}
	return f
}

// A macro is a predicate. A call of one that is open is refused, so its expansion ends.
type macro struct {
	*predicate
	open bool // it is being expanded
}

func (e *elaborator) define(p *predicate) {
	if e.predicates[p.Name.Text] != nil {
		translate.Refuse(p.Name.Pos, "there is already a predicate %s", p.Name.Text)
	}
	e.requireDistinct(p.Parameters)
	e.predicates[p.Name.Text] = &macro{predicate: p}
}

func (e *elaborator) call(o *operand, names *scope) expr {
	m := e.predicates[o.Name]
	switch {
	case !o.Call || o.Arithmetic != nil:
		e.value(o, names)
		translate.Refuse(o.Pos, "a value is not a formula: compare it, as in `X = True`")
	case m == nil:
		translate.Refuse(o.Pos, "no predicate %s is defined above%s", o.Name, statement.Suggest(o.Name, slices.Collect(maps.Keys(e.predicates))))
	case m.open:
		translate.Refuse(o.Pos, "the predicate %s calls itself", o.Name)
	case len(o.Arguments) != len(m.Parameters):
		translate.Refuse(o.Pos, "the predicate %s has %d parameter(s), not %d", o.Name, len(m.Parameters), len(o.Arguments))
	}
	var arguments *scope
	for i, a := range o.Arguments {
		arguments = &scope{m.Parameters[i].Text, e.value(a, names), arguments}
	}
	m.open = true
	defer func() { m.open = false }()
	return e.formula(m.Body, arguments)
}

func (e *elaborator) comparison(c *comparison, names *scope) expr {
	a := e.value(c.Left, names)
	b := e.valueOf(a.sort, c.Right, names)
	switch {
	case c.Relation == "=":
		return e.equal(a, b)
	case c.Relation == "<>":
		return not(e.equal(a, b))
	case a.sort != e.process:
		translate.Refuse(c.Left.Pos, "only processes are ordered, not values of type %s", a.sort.name)
	case a.pointer != nil && b.pointer != nil:
		beyond(c.Left.Pos, "order between two process-valued globals")
	case c.Relation == "<":
		return e.less(a, b)
	case c.Relation == ">":
		return e.less(b, a)
	case c.Relation == ">=":
		return not(e.less(a, b))
	}
	return not(e.less(b, a))
}

func (e *elaborator) equal(a, b value) expr {
	switch {
	case a.sort != e.process:
		return eq(a.expr, b.expr)
	case a.pointer == nil && b.pointer == nil:
		return same(a.expr, b.expr)
	case a.pointer == nil:
		return eq(e.place(a.expr, b), pointed)
	case b.pointer == nil:
		return eq(e.place(b.expr, a), pointed)
	}
	e.needs.compared = true
	p := e.newProcess("j")
	return and(eq(e.where(a), e.where(b)), quantify("forall", p, eq(e.place(p, a), e.place(p, b))))
}

// less compares two processes, of which one at most is a pointer.
func (e *elaborator) less(a, b value) expr {
	if a.pointer == nil && b.pointer == nil {
		return less(a.expr, b.expr)
	}
	e.needs.ordered = true
	if a.pointer == nil {
		return eq(e.place(a.expr, b), below)
	}
	return eq(e.place(b.expr, a), above)
}

// place is the field that process p has for a pointer to v.
func (e *elaborator) place(p expr, v value) expr {
	switch {
	case v.pointer != nil:
		return cell{v.pointer.slot, p}.expr()
	case e.ordered:
		return choose(same(p, v.expr), pointed, choose(less(p, v.expr), below, above))
	}
	return choose(same(p, v.expr), pointed, notPointed)
}

// where is the global of a pointer to v.
func (e *elaborator) where(v value) expr {
	if v.pointer == nil || !e.compared {
		return inside
	}
	return cell{slot: v.pointer.where}.expr()
}
