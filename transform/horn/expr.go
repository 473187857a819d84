package horn

import (
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// An expr is a well-sorted expression. A let leaves no trace: each use of its name
// shares the expression, as each use of a variable shares the one that binds it.
type expr struct {
	*function
	at     sexp
	sort   *sort
	args   []*expr // of a quantifier: its variables, then its body
	height int32
	traits traits
}

// traits are what is known of an expression without a walk.
type traits uint8

const (
	affirms traits = 1 << iota // through connectives, a predicate stands in it under an even number of negations
	denies                     // or under an odd number
	impure                     // it has a predicate or a quantifier
	tests                      // it has a tester
	partial                    // it has a selector that may meet the wrong constructor
	mayMiss                    // it is such a selector
	named                      // a name for it has been used
	shared                     // it stands in several places
)

func (e *expr) has(t traits) bool   { return e.traits&t != 0 }
func (e *expr) is(name string) bool { return e.role == builtin && e.name == name }

// connects reports whether e is a formula whose arguments are formulas.
func (s *script) connects(e *expr) bool {
	if e.is("ite") || e.is("=") {
		return e.args[1].sort == s.boolean
	}
	return e.role == quantifier || e.is("not") || e.is("and") || e.is("or")
}

func (s *script) node(at sexp, f *function, t *sort, args ...*expr) *expr {
	e := &expr{function: f, at: at, sort: t, args: args}
	connective := s.connects(e)
	for i, arg := range args {
		e.height, e.traits = max(e.height, arg.height+1), e.traits|arg.traits&(impure|tests|partial)
		signs := arg.traits & (affirms | denies)
		switch {
		case signs == 0 || !connective:
		case e.is("=") || e.is("ite") && i == 0:
			e.traits |= affirms | denies
		case e.is("not") && signs != affirms|denies:
			e.traits |= signs ^ (affirms | denies)
		default:
			e.traits |= signs
		}
	}
	switch f.role {
	case builtin:
		if t.isNumber() { // the kernel's operators take two operands
			e.height += int32(max(0, len(args)-3))
		}
	case predicate:
		e.traits |= affirms | impure
	case quantifier:
		e.traits |= impure
	case tester:
		e.traits |= tests
	}
	checkDepth(at, int(e.height))
	return e
}

// share notes that e stands in several places. So then does what it negates or quantifies.
func share(e *expr) *expr {
	for part := e; !part.has(shared); part = part.args[len(part.args)-1] {
		if part.traits |= shared; !part.is("not") && part.role != quantifier {
			break
		}
	}
	return e
}

// use notes a use of a name for e.
func use(e *expr) *expr {
	if e.has(named) {
		return share(e)
	}
	e.traits |= named
	return e
}

// sorted checks that x is an expression of the given sort.
func (s *script) sorted(x sexp, want *sort) *expr { return s.expect(x, s.expr(x, want), want) }

// expect checks the sort of e, which x gave. An Int will do for a Real, as in z3.
func (s *script) expect(x sexp, e *expr, want *sort) *expr {
	switch {
	case e.sort == want:
		return e
	case e.sort.isNumber() && want.test == transform.Rational:
		return s.operate(x, "to_real", want, e)
	}
	x.refuse("this has sort %s, where %s is expected", e.sort.name, want.name)
	return nil
}

// expr checks an expression. The hint, if any, is the sort that is expected. It only helps to infer parameters.
func (s *script) expr(x sexp, hint *sort) (e *expr) {
	s.descend(x)
	var bound []sexp
	for x.head() == "let" { // by a loop, since a generated file may have a let for each subterm
		parts := x.tuple(3, "(let ((NAME EXPRESSION)...) BODY)")
		names, values := bindings(parts[1].list(0, "a list of (NAME EXPRESSION)"), "(NAME EXPRESSION)", func(_, value sexp) *expr { return s.expr(value, nil) })
		s.bind(names, values)
		x, bound = parts[2], append(bound, names...)
	}
	switch head := x.head(); {
	case x.isKeyword():
		x.refuse("expected an expression: an attribute is written (! EXPRESSION %s ...)", x.token())
	case !x.isList() && isDigit(rune(x.token()[0])):
		e = s.numeral(x, x.token())
	case !x.isList() && !x.isSymbol():
		refuseTheory(x) // a string or a bit-vector
	case !x.isList() || head == "as" || head == "_":
		e = s.apply(x, x, nil, hint)
	case head == "!":
		e = s.annotated(x, hint)
	case head == "forall" || head == "exists":
		parts := x.tuple(3, "("+head+" ((NAME SORT)...) BODY)")
		variables, body := s.abstraction(parts[1].list(0, "a list of (NAME SORT)"), parts[2], s.boolean)
		e = s.node(x, &function{role: quantifier, name: head}, s.boolean, append(variables, body)...)
	case head == "match":
		e = s.match(x, hint)
	default:
		items := x.list(1, "an expression")
		e = s.apply(x, items[0], items[1:], hint)
	}
	s.unbind(bound)
	s.depth--
	return e
}

// annotated checks (! EXPRESSION :ATTRIBUTE...). Only :named has an effect, and only outside all binders.
func (s *script) annotated(x sexp, hint *sort) *expr {
	parts := x.list(3, "(! EXPRESSION :ATTRIBUTE...)")
	if !parts[2].isKeyword() {
		parts[2].refuse("expected an attribute, such as :named")
	}
	e := s.expr(parts[1], hint)
	for i := 3; i < len(parts); i++ {
		if parts[i-1].token() == ":named" && parts[i].isSymbol() && s.binders == 0 && !s.inRule && s.labels[parts[i].name()] == nil {
			s.labels[parts[i].name()] = use(e)
		}
	}
	return e
}

func bindings(pairs []sexp, form string, meaning func(name, x sexp) *expr) (names []sexp, values []*expr) {
	for _, x := range pairs {
		pair := x.tuple(2, form)
		names, values = append(names, pair[0]), append(values, meaning(pair[0], pair[1]))
	}
	return names, values
}

func (s *script) variable(name, sort sexp) *expr {
	return s.node(name, &function{role: variable, name: name.name()}, s.sort(sort, nil))
}

// abstraction checks the variables and the body of a quantifier or a definition.
func (s *script) abstraction(pairs []sexp, x sexp, want *sort) (variables []*expr, body *expr) {
	names, variables := bindings(pairs, "(NAME SORT)", s.variable)
	s.over(names, variables, func() { body = s.sorted(x, want) })
	return variables, body
}

// over checks a body over some variables.
func (s *script) over(names []sexp, variables []*expr, check func()) {
	s.bind(names, variables)
	s.binders += len(names)
	check()
	s.binders -= len(names)
	s.unbind(names)
}

// bind brings names into scope, all at once.
func (s *script) bind(names []sexp, values []*expr) {
	seen := map[string]bool{}
	for i, x := range names {
		name := x.name()
		if seen[name] {
			x.refuse("%s is bound twice", name)
		}
		seen[name], s.scope[name] = true, append(s.scope[name], values[i])
	}
}

func (s *script) unbind(names []sexp) {
	for _, x := range names {
		bound := s.scope[x.name()]
		s.scope[x.name()] = slices.Delete(bound, len(bound)-1, len(bound))
	}
}

func (s *script) apply(at, operator sexp, operands []sexp, hint *sort) *expr {
	if operator.head() == "as" {
		return s.qualified(at, operator.tuple(3, "(as NAME SORT)"), operands)
	}
	if operator.head() == "_" && operator.list(2, "(_ NAME INDEX)")[1].token() == "divisible" {
		checkArity(at, "divisible", 1, operands)
		integer := s.integer(at)
		divisor := s.sorted(operator.tuple(3, "(_ divisible NUMBER)")[2], integer)
		return s.compare(at, "=", s.operate(at, "mod", integer, s.sorted(operands[0], integer), divisor), s.numeral(at, "0"))
	}
	if e := s.lookUp(operator); e != nil {
		if len(operands) > 0 {
			at.refuse("%s is a variable here, so it takes no arguments", operator.name())
		}
		return use(e)
	}
	f := s.function(operator)
	switch {
	case f.role == builtin && at == operator:
		at.refuse("%s needs a bracket before it", f.name)
	case f.role == builtin:
		return s.operation(at, f, operands, hint)
	case f.generic != nil:
		return s.applyGeneric(at, f, operands, hint)
	}
	checkArity(at, f.name, len(f.params), operands)
	args := make([]*expr, len(operands))
	for i, x := range operands {
		args[i] = s.sorted(x, f.params[i])
	}
	switch f.role {
	case macro:
		return s.expand(at, f.body, args)
	case selector:
		return s.field(at, f, args[0])
	}
	return s.node(at, f, f.result, args...)
}

// qualified applies (as NAME SORT).
func (s *script) qualified(at sexp, parts, operands []sexp) *expr {
	want := s.sort(parts[2], nil)
	if parts[1].name() == "const" && want.isArray() {
		checkArity(at, "const", 1, operands)
		return s.node(at, &function{role: builtin, name: "const"}, want, s.sorted(operands[0], want.args[1]))
	}
	e := s.apply(at, parts[1], operands, want)
	if e.sort != want {
		at.refuse("this has sort %s, not %s", e.sort.name, want.name)
	}
	return e
}

// lookUp returns the expression that x names, or nil if x is a function.
func (s *script) lookUp(x sexp) *expr {
	if x.isList() {
		return nil
	}
	name := x.name()
	if bound := s.scope[name]; len(bound) > 0 {
		return bound[len(bound)-1]
	}
	switch f := s.functions[name]; {
	case f != nil && f.role == variable:
		if !s.inRule {
			x.refuse("%s is a variable of declare-var, so it may stand only in a rule or a query", name)
		}
		return f.body.result
	case f != nil || s.tested(name) != nil:
		return nil
	case len(name) > 1 && name[0] == '-' && isDigit(rune(name[1])): // as z3 reads it
		return s.numeral(x, name)
	}
	return s.labels[name]
}

// tested returns the constructor of a tester that is spelt as in is-cons, or nil.
func (s *script) tested(name string) *function {
	if c := s.functions[strings.TrimPrefix(name, "is-")]; c != nil && c.role == constructor {
		return c
	}
	return nil
}

// function looks up a name, or a tester in either spelling: (_ is cons) or is-cons.
func (s *script) function(x sexp) *function {
	var c *function
	if x.isList() {
		items := x.list(0, "")
		if len(items) != 3 || x.head() != "_" || items[1].token() != "is" {
			refuseTheory(x)
			x.refuse("expected a name or (_ is CONSTRUCTOR)")
		}
		name := items[2]
		if name.isList() { // z3 writes (cons (Int List) List)
			name = name.list(1, "a constructor")[0]
		}
		if c = s.functions[name.name()]; c == nil || c.role != constructor {
			x.refuse("this tests for %s, which is not a constructor", name.name())
		}
	} else {
		name := x.name()
		if f := s.functions[name]; f != nil {
			return f
		}
		if f := s.operators[name]; f != nil && f.role == builtin {
			return f
		}
		if c = s.tested(name); c == nil {
			refuseTheory(x)
			x.refuse("%s is not declared%s", name, statement.Suggest(name, slices.Sorted(maps.Keys(s.functions))))
		}
	}
	return &function{role: tester, name: "is-" + c.name, params: []*sort{c.result}, result: s.boolean, of: c, generic: c.generic}
}

func checkArity(at sexp, name string, arity int, operands []sexp) {
	if len(operands) != arity {
		at.refuse("%s has arity %d, not %d", name, arity, len(operands))
	}
}
