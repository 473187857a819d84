package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// bind adds a new process for each name.
func (p *parser) bind(list []token, names *scope) (processes []term.Var, _ *scope) {
	p.requireDistinct(list)
	for _, n := range list {
		x := p.NewProcess(n.text)
		processes, names = append(processes, x), &scope{n.text, value{p.sorts["proc"], x}, names}
	}
	return processes, names
}

// formula groups by precedence: && binds tightest, then ||, then => and <=> from the right.
func (p *parser) formula(names *scope) Expr {
	unary := func() Expr { return p.unary(names) }
	conjunction := func() Expr { return And(separated(p, "&&", unary)...) }
	result := Or(separated(p, "||", conjunction)...)
	var sides []Expr
	var arrows []string
	for p.sees("=>", "<=>") {
		sides, arrows = append(sides, result), append(arrows, p.take().text)
		result = Or(separated(p, "||", conjunction)...)
	}
	for i, left := range slices.Backward(sides) {
		p.Spend(term.Size(result))
		if arrows[i] == "=>" {
			result = Or(Not(left), result)
		} else {
			result = ifThenElse(left, result, Not(result))
		}
	}
	return result
}

func ifThenElse(condition, then, otherwise Expr) Expr {
	return Or(And(condition, then), And(Not(condition), otherwise))
}

func (p *parser) unary(names *scope) (f Expr) {
	if p.depth > maxNesting {
		p.refuse(p.tokens[p.next-1], "a formula may nest %d brackets, negations and quantifiers at most", maxNesting)
	}
	p.depth++
	switch t := p.peek(); {
	case t.class == lower && p.tokens[p.next+1].text == "(":
		f = p.call(names)
	case t.class != fixed && t.class != end || t.text == "-":
		f = p.comparison(names)
	case p.accept("("):
		f = p.formula(names)
		p.expect(")")
	case p.accept("not"):
		f = Not(p.unary(names))
	case p.sees("true", "false"):
		f = Boolean(p.take().text == "true")
	case p.sees("forall", "exists", "forall_other", "exists_other"):
		f = p.quantified(names)
	case p.accept("if"):
		condition := p.formula(names)
		p.expect("then")
		then := p.formula(names)
		p.expect("else")
		f = ifThenElse(condition, then, p.unary(names))
	default:
		p.unexpected("a formula")
	}
	p.depth--
	p.Spend(term.Size(f))
	return f
}

func (p *parser) quantified(names *scope) Expr {
	kind, others := strings.CutSuffix(p.take().text, "_other")
	processes, names := p.bind(separated(p, "<>", p.lowerName), names)
	p.expect(".")
	var excluded []Expr
	for i, x := range processes {
		taken := processes[:i]
		if others {
			taken = slices.Concat(p.block.Parameters, taken)
		}
		for _, y := range taken {
			p.Spend(len(processes))
			excluded = append(excluded, Same(x, y))
		}
	}
	f := p.formula(names)
	if kind == "forall" {
		f = Or(Or(excluded...), f)
	} else {
		f = And(Not(Or(excluded...)), f)
	}
	for _, x := range slices.Backward(processes) {
		f = Quantify(term.Atom(kind), x, f)
	}
	return f
}

func (p *parser) comparison(names *scope) Expr {
	at := p.peek()
	a := p.value(names)
	if !p.sees("=", "<>", "<", "<=", ">", ">=") {
		p.refuse(at, "a value is not a formula: compare it, as in `X = True`")
	}
	relation, second := p.take().text, p.peek()
	b := p.value(names)
	if !a.sort.Numeric() || !b.sort.Numeric() {
		p.requireSort(second, b, a.sort)
	}
	pointers := 0
	equal, less := Eq, smaller
	switch a.sort.Kind {
	case Integer, Real:
		equal = equalNumbers
	case Process:
		equal, less = Same, Less
		pointers = len(slices.DeleteFunc([]Expr{a.expr, b.expr}, func(e Expr) bool { return Operator(e) != "cell" }))
	}
	if relation == "=" || relation == "<>" {
		p.ComparesPointers = p.ComparesPointers || pointers == 2
	} else if a.sort.Kind == Enumeration || a.sort.Kind == Abstract {
		p.refuse(at, "only processes and numbers are ordered, not values of type %s", a.sort.Name)
	} else if pointers > 0 {
		p.OrdersPointers = true
	}
	switch relation {
	case "=":
		return equal(a.expr, b.expr)
	case "<>":
		return Not(equal(a.expr, b.expr))
	case "<":
		return less(a.expr, b.expr)
	case ">":
		return less(b.expr, a.expr)
	case ">=":
		return Not(less(a.expr, b.expr))
	}
	return Not(less(b.expr, a.expr))
}

// A macro is a predicate. A call of one that is open is refused, so its expansion ends.
type macro struct {
	parameters []token
	start, end int  // the places of its braces
	open       bool // it is being expanded
}

func (p *parser) define() {
	name, m := p.lowerName(), &macro{}
	p.expect("(")
	if !p.sees(")") {
		m.parameters = separated(p, ",", p.lowerName)
	}
	p.expect(")")
	p.requireDistinct(m.parameters)
	m.start = p.next
	p.expect("{")
	for !p.sees("{", "}", "") {
		p.take()
	}
	m.end = p.next
	p.expect("}")
	p.predicates[name.text] = append(p.predicates[name.text], m)
}

// call expands a predicate. Names that it does not bind mean what they do at the call.
func (p *parser) call(names *scope) Expr {
	name := p.take()
	definitions := p.predicates[name.text]
	if definitions == nil {
		p.refuse(name, "no predicate %s is defined above%s", name.text, statement.Suggest(name.text, slices.Collect(maps.Keys(p.predicates))))
	}
	p.Spend(len(definitions))
	m := definitions[0]
	for _, later := range definitions {
		if later.end < p.next {
			m = later
		}
	}
	var arguments []value
	p.expect("(")
	if !p.sees(")") {
		arguments = separated(p, ",", func() value { return p.value(names) })
	}
	p.expect(")")
	switch {
	case m.open:
		p.refuse(name, "the predicate %s calls itself", name.text)
	case p.called > maxCalled:
		p.refuse(name, "calls of predicates may nest %d levels at most", maxCalled)
	case len(arguments) != len(m.parameters):
		p.refuse(name, "the predicate %s has %d parameter(s), not %d", name.text, len(m.parameters), len(arguments))
	}
	for i, a := range arguments {
		names = &scope{m.parameters[i].text, a, names}
	}
	p.Spend(m.end - m.start)
	next, depth := p.next, p.depth
	p.next, p.depth, p.called, m.open = m.start, 0, p.called+depth, true
	f := p.braced(names)
	p.next, p.depth, p.called, m.open = next, depth, p.called-depth, false
	return f
}
