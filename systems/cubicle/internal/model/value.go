package model

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// maxDigits bounds a number, which takes quadratic time to read.
const maxDigits = 1000

// A value is an expression with its type.
type value struct {
	sort *Sort
	expr Expr
}

// A scope is a list of the names in small letters, innermost first.
type scope struct {
	name  string
	value value
	outer *scope
}

func (p *parser) find(name string, names *scope) (value, bool) {
	for ; names != nil; names = names.outer {
		p.Spend(1)
		if names.name == name {
			return names.value, true
		}
	}
	return value{}, false
}

// requireSort lets an integer stand for a real.
func (p *parser) requireSort(at token, v value, want *Sort) {
	if v.sort != want && (v.sort.Kind != Integer || want.Kind != Real) {
		p.refuse(at, "%s has the type %s, where %s is needed", at.text, v.sort.Name, want.Name)
	}
}

func (p *parser) valueOf(want *Sort, names *scope) Expr {
	at := p.peek()
	v := p.value(names)
	p.requireSort(at, v, want)
	return v.expr
}

// value reads an operand, or a sum of products.
func (p *parser) value(names *scope) value {
	v := p.product(names)
	for p.sees("+", "-") {
		v = p.calculate(p.take(), v, p.product(names))
	}
	return v
}

func (p *parser) product(names *scope) value {
	v := p.signed(names)
	for p.sees("*") {
		sign, factor := p.take(), p.signed(names)
		if !IsConstant(v.expr) && !IsConstant(factor.expr) {
			p.refuse(sign, "one factor of a product must be a number")
		}
		v = p.calculate(sign, v, factor)
	}
	return v
}

func (p *parser) signed(names *scope) value {
	if !p.sees("-") {
		return p.operand(names)
	}
	sign, v := p.take(), p.operand(names)
	if n := term.Exact(v.expr); n != nil && v.sort.Numeric() {
		return value{v.sort, term.Rational(n.Neg(n))}
	}
	return p.calculate(sign, value{p.sorts["int"], term.Int(0)}, v)
}

func (p *parser) calculate(sign token, a, b value) value {
	for _, v := range []value{a, b} {
		if !v.sort.Numeric() {
			p.refuse(sign, "%s takes numbers, not values of type %s", sign.text, v.sort.Name)
		}
	}
	if a.sort.Kind == Integer {
		a.sort = b.sort
	}
	e := term.New(term.Atom(sign.text), a.expr, b.expr)
	p.Spend(term.Size(e))
	return value{a.sort, e}
}

func (p *parser) operand(names *scope) value {
	if class := p.peek().class; class == fixed || class == end {
		p.unexpected("a value")
	}
	t := p.take()
	if t.class == lower && p.sees("(") || t.class == upper && p.sees("(") && p.variables[t.text] != nil {
		p.refuse(t, "%s(...) is a formula, where a value is needed; an array takes [ ]", t.text)
	}
	if v, ok := p.simple(t, names); ok {
		if p.sees("[") {
			p.refuse(t, "%s is not an array", t.text)
		}
		return v
	}
	v, indexes := p.place(t, names)
	if indexes == nil {
		return value{v.Sort, v.Own}
	}
	return value{v.Sort, Cell(v.Slot, Each(indexes, func(j token) Expr { return p.index(j, names) })...)}
}

// simple returns the value of a token, unless it names a variable or nothing.
func (p *parser) simple(t token, names *scope) (value, bool) {
	switch t.class {
	case lower:
		return p.find(t.text, names)
	case numbered:
		n, err := strconv.Atoi(t.text[1:])
		if err != nil || n < 1 || n > p.Size {
			p.refuse(t, "there is no process %s: a model with `number_procs N` has #1 to #N", t.text)
		}
		return value{p.sorts["proc"], term.Int(n)}, true
	case number:
		if len(t.text) > maxDigits {
			p.refuse(t, "a number may have %d digits at most", maxDigits)
		}
		sort, text := "int", t.text+".0" // with a point, 010 is not octal
		if strings.Contains(t.text, ".") {
			sort, text = "real", t.text+"0"
		}
		n, _ := new(big.Rat).SetString(text)
		return value{p.sorts[sort], term.Rational(n)}, true
	}
	v, ok := p.constants[t.text]
	return v, ok
}

// place returns the variable with the given name, and reads the indexes that it needs.
func (p *parser) place(name token, names *scope) (v *Variable, indexes []token) {
	v = p.variables[name.text]
	if v == nil {
		p.unknown(name, names)
	}
	if p.accept("[") {
		indexes = separated(p, ",", func() token {
			if class := p.peek().class; class == fixed || class == end {
				p.unexpected("a process")
			}
			return p.take()
		})
		if p.sees("[") {
			p.refuse(indexes[len(indexes)-1], indirect)
		}
		p.expect("]")
	}
	switch {
	case len(indexes) == v.Indexes:
	case v.Indexes == 0:
		p.refuse(name, "%s is not an array", v.Name)
	case v.Indexes == 1:
		p.refuse(name, "the array %s takes one index", v.Name)
	default:
		p.refuse(name, "the array %s takes %d indexes", v.Name, v.Indexes)
	}
	return v, indexes
}

func (p *parser) unknown(name token, names *scope) {
	known := slices.AppendSeq(slices.Collect(maps.Keys(p.variables)), maps.Keys(p.constants))
	for ; names != nil; names = names.outer {
		known = append(known, names.name)
	}
	p.refuse(name, "unknown name %s%s", name.text, statement.Suggest(name.text, known))
}

const indirect = "a variable of the model cannot be an index: add a parameter, and require the two to be equal"

// index returns a process that is certain to be one of the instance.
func (p *parser) index(t token, names *scope) Expr {
	v, ok := p.simple(t, names)
	switch {
	case p.variables[t.text] != nil || Operator(v.expr) == "cell":
		p.refuse(t, indirect)
	case !ok:
		p.unknown(t, names)
	}
	p.requireSort(t, v, p.sorts["proc"])
	return v.expr
}
