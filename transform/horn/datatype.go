package horn

import (
	"slices"
	"strconv"
)

func (s *script) mutualDatatypes(x sexp) {
	const form = "(declare-datatypes ((NAME ARITY)...) ((CONSTRUCTOR...)...))"
	parts := x.tuple(3, form)
	names := parts[1].list(0, form)
	var families []*family
	if len(names) == 0 || !names[0].isList() { // before SMT-LIB 2.6, these were the parameters
		for _, d := range parts[2].list(0, form) {
			items := d.list(2, "(NAME CONSTRUCTOR...)")
			families = append(families, s.declareFamily(items[0], &family{params: parameters(parts[1]), constructors: items[1:], oldStyle: true}))
		}
	} else {
		for i, body := range parts[2].tuple(len(names), "one list of constructors for each data type") {
			pair := names[i].tuple(2, "(NAME ARITY)")
			families = append(families, s.datatype(pair[0], body))
			if arity := strconv.Itoa(len(families[i].params)); pair[1].token() != arity {
				pair[1].refuse("expected %s, the number of parameters of %s", arity, families[i].name)
			}
		}
	}
	s.declareDatatypes(families...)
}

func (s *script) datatype(name, body sexp) *family {
	f := new(family)
	if body.head() == "par" {
		parts := body.tuple(3, "(par (PARAMETER...) (CONSTRUCTOR...))")
		f.params, body = parameters(parts[1]), parts[2]
	}
	f.constructors = body.list(1, "a list of constructors")
	return s.declareFamily(name, f)
}

// declareDatatypes declares the constructors and selectors of data types that may refer to each other.
func (s *script) declareDatatypes(families ...*family) {
	for _, f := range families {
		constructors := f.generic()
		if len(f.params) == 0 {
			constructors = s.instance(f.at, f, nil).constructors
		}
		for _, c := range constructors {
			s.declare(c.at, c)
			for _, field := range c.fields {
				s.declare(field.at, field)
			}
		}
	}
}

// generic returns the constructors of f, with no sorts yet.
func (f *family) generic() (constructors []*function) {
	for i, x := range f.constructors {
		name, fields := constructorParts(x)
		if name.name() == "." && len(fields) == 2 { // a trace would read it as a list cell
			name.beyond("a constructor named . with two fields")
		}
		c := &function{role: constructor, name: name.name(), at: name, index: i, generic: f}
		for j, field := range fields {
			c.fields = append(c.fields, &function{role: selector, name: field[0].name(), at: field[0], of: c, index: j, generic: f})
		}
		constructors = append(constructors, c)
	}
	return constructors
}

// constructorParts returns a constructor's name, and the name and the sort of each field.
func constructorParts(x sexp) (name sexp, fields [][]sexp) {
	if x.isSymbol() {
		return x, nil
	}
	parts := x.list(1, "a constructor: (NAME (SELECTOR SORT)...)")
	for _, field := range parts[1:] {
		fields = append(fields, field.tuple(2, "(SELECTOR SORT)"))
	}
	return parts[0], fields
}

// construct gives a new data type its constructors.
func (s *script) construct(t *sort) {
	t.constructors, s.datatypes = t.family.generic(), append(s.datatypes, t)
	params := t.family.bind(t.args)
	for i, c := range t.constructors {
		_, fields := constructorParts(t.family.constructors[i])
		s.spend(c.at, 1+len(fields))
		c.generic, c.result = nil, t
		for j, field := range c.fields {
			field.generic, field.params, field.result = nil, []*sort{t}, s.sort(fields[j][1], params)
			c.params = append(c.params, field.result)
		}
	}
}

// applyGeneric applies a constructor, selector or tester of a data type with parameters.
func (s *script) applyGeneric(at sexp, f *function, operands []sexp, hint *sort) *expr {
	if f.role == constructor {
		return s.applyConstructor(at, f, operands, hint)
	}
	checkArity(at, f.name, 1, operands)
	e := s.expr(operands[0], nil)
	if e.sort.family != f.generic {
		operands[0].refuse("this has sort %s, where a sort (%s ...) is expected", e.sort.name, f.generic.name)
	}
	c := e.sort.constructors[f.of.index]
	if f.role == tester {
		return s.test(at, c, e)
	}
	return s.field(at, c.fields[f.index], e)
}

// applyConstructor infers the parameters from the sort that is expected, or else from the operands.
func (s *script) applyConstructor(at sexp, c *function, operands []sexp, hint *sort) *expr {
	f := c.generic
	checkArity(at, c.name, len(c.fields), operands)
	_, fields := constructorParts(f.constructors[c.index])
	known := make([]*sort, len(f.params))
	if hint != nil && hint.family == f {
		copy(known, hint.args)
	}
	args := make([]*expr, len(operands))
	for i, x := range operands {
		var due *sort
		if !slices.Contains(known, nil) {
			due = s.sort(fields[i][1], f.bind(known))
		}
		args[i] = s.expr(x, due)
		f.infer(known, fields[i][1], args[i].sort)
	}
	if slices.Contains(known, nil) && len(f.instances) == 1 {
		for _, only := range f.instances {
			known = only.args
		}
	}
	if slices.Contains(known, nil) {
		at.refuse("the sort of %s is not known here: write (as %[1]s SORT)", c.name)
	}
	c = s.instance(at, f, known).constructors[c.index]
	for i, e := range args {
		args[i] = s.expect(operands[i], e, c.params[i])
	}
	return s.node(at, c, c.result, args...)
}

// infer guesses f's parameters from a field whose sort, declared as x, is t. The caller checks the guess.
func (f *family) infer(known []*sort, x sexp, t *sort) {
	switch {
	case x.isList():
		for i, item := range x.list(1, "a sort")[1:] {
			if i < len(t.args) {
				f.infer(known, item, t.args[i])
			}
		}
	case t.family == f && x.name() == f.name:
		copy(known, t.args)
	default:
		if i := slices.Index(f.params, x.name()); i >= 0 && known[i] == nil {
			known[i] = t
		}
	}
}

// test makes the formula that c built e.
func (s *script) test(at sexp, c *function, e *expr) *expr {
	return s.node(at, &function{role: tester, name: c.name, of: c}, s.boolean, e)
}

// field applies a selector, which may meet the wrong constructor.
func (s *script) field(at sexp, f *function, operand *expr) *expr {
	e := s.node(at, f, f.result, operand)
	if len(operand.sort.constructors) > 1 {
		e.traits |= partial | mayMiss
	}
	return e
}

// match checks (match TERM ((PATTERN BODY)...)), and writes it with ite, testers and selectors.
func (s *script) match(x sexp, hint *sort) *expr {
	parts := x.tuple(3, "(match TERM ((PATTERN BODY)...))")
	subject := share(s.expr(parts[1], nil))
	if subject.sort.constructors == nil {
		parts[1].refuse("this has sort %s, where a data type is expected", subject.sort.name)
	}
	var conditions, bodies []*expr
	covered, total := map[*function]bool{}, false
	for _, branch := range parts[2].list(1, "a list of (PATTERN BODY)") {
		pair := branch.tuple(2, "(PATTERN BODY)")
		names, values := pair[:1], []*expr{subject}
		if pair[0].isList() {
			names = pair[0].list(1, "a pattern")
		}
		s.spend(branch, len(subject.sort.constructors))
		i := slices.IndexFunc(subject.sort.constructors, func(c *function) bool { return c.name == names[0].name() && len(c.fields) == len(names)-1 })
		switch {
		case i >= 0:
			c := subject.sort.constructors[i]
			fields := names[1:]
			names, values, covered[c] = nil, nil, true
			for j, f := range c.fields {
				if fields[j].token() != "_" {
					names, values = append(names, fields[j]), append(values, s.node(pair[0], f, f.result, subject))
				}
			}
			conditions = append(conditions, s.test(pair[0], c, subject))
		case pair[0].isList():
			pair[0].refuse("expected a constructor of %s, with a name for each field", subject.sort.name)
		default:
			conditions, total = append(conditions, s.truth(pair[0], true)), true
		}
		var body *expr
		s.over(names, values, func() { body = s.expr(pair[1], hint) })
		if len(bodies) > 0 {
			body = s.expect(pair[1], body, hint)
		}
		bodies, hint = append(bodies, body), body.sort
	}
	if !total && len(covered) < len(subject.sort.constructors) {
		x.refuse("this match leaves out a constructor of %s", subject.sort.name)
	}
	e := bodies[len(bodies)-1]
	for i := len(bodies) - 2; i >= 0; i-- {
		e = s.operate(x, "ite", e.sort, conditions[i], bodies[i], e)
	}
	return e
}
