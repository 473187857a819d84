package smtlib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
	"github.com/pleat/pleat/transform/statement"
)

// A value is a term of SMT-LIB with its sort.
type value struct{ text, sort string }

const integer, rational, boolean = "Int", "Real", "Bool"

func isNumber(sort string) bool { return sort == integer || sort == rational }

// guardedSort returns the sort for which a literal tests, or "". The reader names a guard after its sort.
func guardedSort(literal term.Term) string {
	switch f := terms.Functor(literal); {
	case f.Arity != 1:
	case f.Name == transform.Integer:
		return integer
	case f.Name == transform.Rational:
		return rational
	case strings.HasPrefix(string(f.Name), "sort|"):
		return string(f.Name[len("sort|"):])
	}
	return ""
}

// arraySorts returns the sorts of the indices and the elements, if a sort is one of arrays.
func arraySorts(sort string) (index, element string, ok bool) {
	both, ok := strings.CutPrefix(sort, "(Array ")
	depth, quoted := 0, false
	for i, r := range both {
		switch {
		case r == '|':
			quoted = !quoted
		case quoted:
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ' ' && depth == 0:
			return both[:i], both[i+1 : len(both)-1], ok
		}
	}
	return "", "", false
}

// constructor returns that of t at a sort, or at any if that is "". It also says whether the name has other sorts.
func (c *clause) constructor(t term.Term, sort string) (found statement.Symbol, overloaded bool) {
	for _, symbol := range c.script.Constructors {
		if symbol.Functor != terms.Functor(t) {
			continue
		}
		if found.Result == "" && (sort == "" || symbol.Result == sort) {
			found = symbol
		} else {
			overloaded = true
		}
	}
	return found, overloaded
}

func (c *clause) knows(t term.Term) bool {
	return !slices.ContainsFunc(terms.Variables(t), func(v term.Term) bool { return c.values[v.(term.Var)].text == "" })
}

// noteSorts gives the variables the sorts that a guard or a call shows.
func (c *clause) noteSorts(literal term.Term) {
	if sort := guardedSort(literal); sort != "" {
		c.noteSort(term.Args(literal)[0], sort)
	}
	for i, sort := range c.declared[terms.Functor(literal)].Sorts {
		c.noteSort(term.Args(literal)[i], sort)
	}
}

func (c *clause) noteSort(t term.Term, sort string) {
	if v, ok := t.(term.Var); ok {
		c.values[v].sort = cmp.Or(c.values[v].sort, sort)
		return
	}
	symbol, _ := c.constructor(t, sort)
	for i, sort := range symbol.Sorts {
		c.noteSort(term.Args(t)[i], sort)
	}
}

// sortOf returns the sort of t, or "" if t does not show it.
func (c *clause) sortOf(t term.Term) string {
	switch t := t.(type) {
	case term.Var:
		return c.values[t].sort
	case term.Int, term.Big:
		return integer
	case term.Fraction:
		return rational
	}
	if symbol, overloaded := c.constructor(t, ""); symbol.Result != "" && !overloaded {
		return symbol.Result
	}
	switch terms.Functor(t).Name {
	case "true", "false":
		return boolean
	case "+", "-", "*":
		return c.commonSort(term.Args(t)...)
	}
	return ""
}

func (c *clause) commonSort(ts ...term.Term) (sort string) {
	for _, t := range ts {
		if s := c.sortOf(t); sort == "" || s == rational {
			sort = s
		}
	}
	return sort
}

func (c *clause) relation(operator string, a, b term.Term) string {
	sort := c.commonSort(a, b)
	if operator == "=" {
		return equal(c.term(a, sort), c.term(b, sort))
	}
	return apply(operator, c.term(a, sort), c.term(b, sort))
}

// term writes t at a sort. It quantifies the variables that have no value yet.
func (c *clause) term(t term.Term, sort string) string {
	c.failed = c.failed || sort == ""
	if v, ok := t.(term.Var); ok {
		if c.values[v].text == "" {
			c.values[v] = value{c.fresh(), cmp.Or(c.values[v].sort, sort)}
			c.quantified = append(c.quantified, apply(c.values[v].text, c.values[v].sort))
		}
		if c.values[v].sort == integer && sort == rational {
			return apply("to_real", c.values[v].text)
		}
		return c.values[v].text
	}
	if term.Exact(t) != nil {
		return numeral(t, sort)
	}
	if _, element, ok := arraySorts(sort); ok { // a clause has only constant ones
		args := term.Args(t)
		c.failed = c.failed || slices.ContainsFunc(args, func(arg term.Term) bool { return !term.Equal(arg, args[0]) }) || terms.Functor(t).Name == array.Cell
		return apply(apply("as const", sort), c.term(args[0], element))
	}
	symbol, overloaded := c.constructor(t, sort)
	var operands []string
	for i, arg := range term.Args(t) {
		if symbol.Result != "" {
			sort = symbol.Sorts[i]
		}
		operands = append(operands, c.term(arg, sort))
	}
	if overloaded {
		return apply(apply("as", symbol.Spelling, symbol.Result), operands...)
	}
	return apply(cmp.Or(symbol.Spelling, string(terms.Functor(t).Name)), operands...)
}

func numeral(t term.Term, sort string) string {
	n := term.Exact(t)
	text := strings.TrimPrefix(n.Num().String(), "-")
	if sort == rational {
		text += ".0"
	}
	if !n.IsInt() {
		text = apply("/", text, n.Denom().String()+".0")
	}
	if n.Sign() < 0 {
		return apply("-", text)
	}
	return text
}

// match requires a value to be an instance of a pattern, whose new variables it gives their parts.
func (c *clause) match(pattern term.Term, x value) {
	if v, ok := pattern.(term.Var); ok && c.values[v].text == "" {
		c.values[v] = x
		return
	}
	symbol, _ := c.constructor(pattern, x.sort)
	if symbol.Arity == 0 || c.knows(pattern) {
		c.failed = c.failed || !c.knows(pattern)
		c.conjuncts = append(c.conjuncts, equal(x.text, c.term(pattern, x.sort)))
		return
	}
	fields := make([]string, symbol.Arity)
	for i, arg := range term.Args(pattern) {
		fields[i] = apply(symbol.Selectors[i], x.text)
		c.match(arg, value{fields[i], symbol.Sorts[i]})
	}
	c.conjuncts = append(c.conjuncts, apply(apply("_ is", symbol.Spelling), x.text))
}

// access returns what an atom that reads or writes an array says its last argument is.
func (c *clause) access(atom term.Term) (result value, ok bool) {
	name, _, _ := strings.Cut(string(terms.Functor(atom).Name), " ")
	if name != string(array.At) && name != string(array.Store) {
		return result, false
	}
	args := term.Args(atom)
	sort := c.sortOf(args[0])
	if name == string(array.Store) {
		sort = cmp.Or(sort, c.sortOf(args[3]))
	} else if sort == "" {
		sort = apply("Array", c.sortOf(args[1]), c.sortOf(args[2]))
	}
	index, element, _ := arraySorts(sort)
	if name == string(array.At) {
		return value{apply("select", c.term(args[0], sort), c.term(args[1], index)), element}, true
	}
	return value{apply("store", c.term(args[0], sort), c.term(args[1], index), c.term(args[2], element)), sort}, true
}

// defines gives a new variable its value, if a literal says just what that is.
func (c *clause) defines(literal term.Term, later []term.Term) bool {
	args := term.Args(literal)
	bind := func(t term.Term, x value) bool {
		c.values[t.(term.Var)] = value{c.shorten(c.scope, x.text), x.sort}
		return true
	}
	isNew := func(t term.Term, from ...term.Term) bool {
		return terms.IsVar(t) && !c.knows(t) && !terms.Contains(term.List(from...), t)
	}
	if last := len(args) - 1; last >= 2 && isNew(args[last], args[:last]...) {
		result, ok := c.access(literal)
		return ok && bind(args[last], result)
	}
	switch name := terms.Functor(literal).Name; {
	case len(args) != 2:
	case name == "=" || name == transform.SameValue:
		for i, side := range args {
			if sort := c.commonSort(args...); isNew(side, args[1-i]) && sort == c.sortOf(side) {
				return bind(side, value{c.term(args[1-i], sort), sort})
			}
		}
	case name == transform.AtMost && len(later) > 0: // Q*K =< E, \+ Q*K+K =< E
		product, ok := term.As(args[0], "*", 2)
		if ok && isNew(product.Arg(0), args[1]) && c.commonSort(args...) == integer && term.Ground(product.Arg(1)) &&
			term.Equal(later[0], transform.Negate(term.New(transform.AtMost, term.New("+", product, product.Arg(1)), args[1]))) {
			return bind(product.Arg(0), value{apply("div", c.term(args[1], integer), c.term(product.Arg(1), integer)), integer})
		}
	}
	return false
}
