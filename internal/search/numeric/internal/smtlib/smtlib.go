// Package smtlib writes the predicates of a script as SMT-LIB's define-funs.
//
// A predicate that has no recursion is the disjunction of its clauses, and its helpers are
// written out in place. A clause takes the arguments apart by testers and selectors. Any
// other variable gets its value from a literal that defines it, or else a quantifier. A long
// part is named by let, so the text stays about as large as the clauses.
package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// long is the length from which a text gets a name, and byteTime about the nanoseconds that a byte takes.
const long, byteTime = 120, 20

// A Meaning gives some predicates of the same arity whose conjunction stands for f, or says that its clauses do.
type Meaning func(f term.Functor) (conjuncts []term.Functor, byClauses bool)

type writer struct {
	script  statement.Script
	program *program.Program
	meaning Meaning
	meter   *budget.Meter

	declared map[term.Functor]statement.Symbol
	written  map[term.Functor]bool
	out      strings.Builder
	mark     string // in the name of each variable, and in none of the script's
	names    int
	failed   bool
}

// Model returns the answer to get-model, or "" if SMT-LIB cannot say it or the meter ends.
func Model(m *budget.Meter, script statement.Script, p *program.Program, meaning Meaning) string {
	w := writer{script: script, program: p, meaning: meaning, meter: m, declared: map[term.Functor]statement.Symbol{}, written: map[term.Functor]bool{}}
	w.mark = "!"
	for _, symbol := range slices.Concat(script.Predicates, script.Constructors) {
		for strings.Contains(symbol.Spelling+" "+strings.Join(symbol.Selectors, " "), w.mark) {
			w.mark += "!"
		}
	}
	for _, symbol := range script.Predicates {
		w.declared[symbol.Functor] = symbol
	}
	for _, symbol := range script.Predicates {
		w.define(symbol)
	}
	if w.failed {
		return ""
	}
	return "(\n" + w.out.String() + ")\n"
}

// define writes a predicate, after those that its definition calls.
func (w *writer) define(p statement.Symbol) {
	if w.written[p.Functor] {
		return
	}
	w.written[p.Functor] = true
	var args []value
	var params, parts []string
	for i, sort := range p.Sorts {
		args = append(args, value{fmt.Sprint("x"+w.mark, i), sort})
		params = append(params, apply(args[i].text, sort))
	}
	s := newScope()
	conjuncts, byClauses := w.meaning(p.Functor)
	if byClauses {
		conjuncts = []term.Functor{p.Functor}
	}
	for _, f := range conjuncts {
		parts = append(parts, w.expand(s, w.program.Predicate(f), args))
	}
	fmt.Fprintf(&w.out, "  (define-fun %s (%s) Bool\n    %s)\n", p.Spelling, strings.Join(params, " "), s.around(and(parts)))
}

// A scope is the lets in front of a formula.
type scope struct {
	lets     []string
	expanded map[string]string // the atoms of helpers
}

func newScope() *scope { return &scope{expanded: map[string]string{}} }

func (s *scope) around(formula string) string {
	return strings.Join(s.lets, "") + formula + strings.Repeat(")", len(s.lets))
}

func (w *writer) fresh() string {
	w.names++
	return fmt.Sprint("y"+w.mark, w.names)
}

// shorten returns a text that may be repeated within a scope.
func (w *writer) shorten(s *scope, text string) string {
	if len(text) < long {
		return text
	}
	name := w.fresh()
	s.lets = append(s.lets, fmt.Sprintf("(let ((%s %s)) ", name, text))
	return name
}

// expand returns the disjunction of the clauses of p.
func (w *writer) expand(s *scope, p *program.Predicate, args []value) string {
	var cases []string
	for _, c := range p.Clauses {
		if !w.failed {
			cases = append(cases, w.clause(s, c, args))
		}
	}
	text := or(cases)
	w.failed = w.failed || w.meter.Spend(byteTime*len(text)) != nil
	return text
}

// atom returns the formula for an atom of a predicate that has clauses.
func (w *writer) atom(s *scope, f term.Functor, args []value) string {
	var texts []string
	for _, arg := range args {
		texts = append(texts, arg.text)
	}
	if p, ok := w.declared[f]; ok {
		w.define(p)
		return apply(p.Spelling, texts...)
	}
	key := apply(string(f.Name), texts...)
	if p := w.program.Predicate(f); p.Recursive() {
		w.failed = true
	} else if s.expanded[key] == "" {
		s.expanded[key] = w.shorten(s, w.expand(s, p, args))
	}
	return s.expanded[key]
}

// A clause is one that is being written.
type clause struct {
	*writer
	*scope
	values     []value // of the variables; one that is yet to be met has only a sort, if that
	quantified []string
	conjuncts  []string
}

func (w *writer) clause(s *scope, source *program.Clause, args []value) string {
	c := clause{writer: w, scope: s, values: make([]value, source.Span)}
	for i, pattern := range term.Args(source.Head) {
		c.match(pattern, args[i])
	}
	if c.knows(term.List(source.Body...)) {
		c.body(source.Body)
		return and(c.conjuncts)
	}
	c.scope = newScope()
	c.body(source.Body)
	if c.quantified == nil {
		return c.around(and(c.conjuncts))
	}
	return apply("exists", "("+strings.Join(c.quantified, " ")+")", c.around(and(c.conjuncts)))
}

func (c *clause) body(literals []term.Term) {
	for _, literal := range literals {
		c.noteSorts(literal)
	}
	var guards []term.Term
	for i, literal := range literals {
		switch {
		case guardedSort(literal) != "":
			guards = append(guards, literal)
		case !c.defines(literal, literals[i+1:]):
			c.conjuncts = append(c.conjuncts, c.literal(literal))
		}
	}
	for _, guard := range guards { // every sort has a value, so one of a variable that is not used says nothing
		if c.knows(guard) {
			c.conjuncts = append(c.conjuncts, c.literal(guard))
		}
	}
}

func (c *clause) literal(literal term.Term) string {
	atom, negated := transform.AtomOf(literal)
	if negated {
		return not(c.literal(atom))
	}
	f, args := terms.Functor(atom), term.Args(atom)
	switch sort := guardedSort(atom); {
	case sort == integer && c.sortOf(args[0]) == rational:
		return apply("is_int", c.term(args[0], rational))
	case sort != "":
		return fmt.Sprint(sort == c.sortOf(args[0]) || sort == rational && c.sortOf(args[0]) == integer || !isNumber(sort))
	case f.Name == transform.AtMost:
		return c.relation("<=", args[0], args[1])
	case f.Name == transform.SameValue || f == terms.Equals:
		return c.relation("=", args[0], args[1])
	}
	if result, ok := c.access(atom); ok {
		return equal(c.term(args[len(args)-1], result.sort), result.text)
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i].sort = c.sortOf(arg)
		if p, ok := c.declared[f]; ok {
			values[i].sort = p.Sorts[i]
		}
		values[i].text = c.term(arg, values[i].sort)
	}
	return c.atom(c.scope, f, values)
}

func apply(operator string, operands ...string) string {
	if len(operands) == 0 {
		return operator
	}
	return "(" + operator + " " + strings.Join(operands, " ") + ")"
}

func and(formulas []string) string { return connect("and", "true", "false", formulas) }
func or(formulas []string) string  { return connect("or", "false", "true", formulas) }

func connect(operator, unit, zero string, formulas []string) string {
	var kept []string
	for _, f := range formulas {
		if f == zero {
			return zero
		}
		if f != unit {
			kept = append(kept, f)
		}
	}
	switch len(kept) {
	case 0:
		return unit
	case 1:
		return kept[0]
	}
	return apply(operator, kept...)
}

func not(formula string) string {
	if inner, ok := strings.CutPrefix(formula, "(not "); ok {
		return strings.TrimSuffix(inner, ")")
	}
	if formula == "true" || formula == "false" {
		return fmt.Sprint(formula == "false")
	}
	return apply("not", formula)
}

func equal(a, b string) string {
	switch b {
	case "true":
		return a
	case "false":
		return not(a)
	}
	return apply("=", a, b)
}
