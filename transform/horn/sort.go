package horn

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
	"github.com/pleat/pleat/transform/statement"
)

// A sort is Int, Real, a sort of arrays, or the finite terms that some constructors build, as Bool is.
type sort struct {
	name         string // as SMT-LIB writes it. No two sorts have the same.
	family       *family
	args         []*sort   // for the family's parameters: of an array, the index and the element
	test         term.Atom // of a number: the kernel's type test
	constructors []*function
	value        term.Term // one of the sort's values
}

func (t *sort) isNumber() bool { return t.test != "" }
func (t *sort) isArray() bool  { return t.test == "" && t.family != nil && t.family.theory }

// A family is what the name of a sort stands for: a sort for each choice of its parameters.
type family struct {
	name         string
	at           sexp
	params       []string
	theory       bool   // it is Int, Real or Array
	alias        sexp   // what define-sort gave
	constructors []sexp // of a data type
	oldStyle     bool   // the data types of its declaration are named without their parameters
	instances    map[string]*sort
}

func (s *script) declareFamily(name sexp, f *family) *family {
	f.name, f.at, f.instances = declared(name), name, map[string]*sort{}
	if s.families[f.name] != nil {
		name.refuse("the sort %s is already declared", f.name)
	}
	s.families[f.name] = f
	return f
}

// theory returns Int, Real or Array. Until one is used, a file may take its name for itself.
func (s *script) theory(at sexp, name string) *family {
	s.recent(at)
	if s.families[name] == nil {
		s.families[name] = &family{name: name, theory: true, instances: map[string]*sort{}}
		if name == "Array" {
			s.families[name].params = []string{"index", "element"}
		}
	}
	if !s.families[name].theory {
		at.refuse("this needs SMT-LIB's sort %s, but the file has its own", name)
	}
	return s.families[name]
}

func (s *script) integer(at sexp) *sort { return s.instance(at, s.theory(at, "Int"), nil) }
func (s *script) real(at sexp) *sort    { return s.instance(at, s.theory(at, "Real"), nil) }

func (s *script) defineSort(parts []sexp) {
	f := &family{params: parameters(parts[2]), alias: parts[3]}
	s.sort(f.alias, f.bind(slices.Repeat([]*sort{s.boolean}, len(f.params)))) // so it cannot mention itself
	s.declareFamily(parts[1], f)
}

func parameters(x sexp) (names []string) {
	for _, item := range x.list(0, "a list of parameters") {
		names = append(names, item.name())
	}
	return names
}

func (f *family) bind(args []*sort) map[string]*sort {
	params := map[string]*sort{}
	for i, t := range args {
		params[f.params[i]] = t
	}
	return params
}

// sort checks a sort, in which some parameters may stand.
func (s *script) sort(x sexp, params map[string]*sort) *sort {
	name, operands := x, []sexp(nil)
	if x.isList() {
		items := x.list(2, "a sort")
		name, operands = items[0], items[1:]
	} else if t := params[x.name()]; t != nil {
		return t
	}
	f := s.families[name.name()]
	if f == nil && (name.name() == "Int" || name.name() == "Real" || name.name() == "Array") {
		f = s.theory(name, name.name())
	}
	if f == nil {
		refuseTheory(x)
		name.refuse("the sort %s is not declared%s", name.name(), statement.Suggest(name.name(), append(slices.Sorted(maps.Keys(s.families)), "Int", "Real")))
	}
	s.descend(x)
	var args []*sort
	for _, operand := range operands {
		args = append(args, s.sort(operand, params))
	}
	if f.oldStyle && operands == nil {
		for _, param := range f.params {
			args = append(args, params[param])
		}
	}
	if len(args) != len(f.params) || slices.Contains(args, nil) {
		x.refuse("the sort %s has arity %d, not %d", name.name(), len(f.params), len(operands))
	}
	t := s.instance(x, f, args)
	s.depth--
	return t
}

// instance returns the sort that a family gives for some arguments.
func (s *script) instance(at sexp, f *family, args []*sort) *sort {
	if len(args) == 0 {
		for _, only := range f.instances {
			return only
		}
	}
	name := spell(f.name)
	if len(args) > 0 {
		for _, t := range args {
			name += " " + t.name
			if s.spend(at, len(t.name)/8); len(name) > maxSortName {
				at.refuse("written out, a sort may have %d characters at most", maxSortName)
			}
		}
		name = "(" + name + ")"
	}
	if f.instances[name] != nil {
		return f.instances[name]
	}
	if f.alias.src != nil {
		f.instances[name] = s.sort(f.alias, f.bind(args))
		return f.instances[name]
	}
	t := &sort{name: name, family: f, args: args}
	f.instances[name], s.unsettled = t, append(s.unsettled, t)
	s.nesting++
	switch {
	case !f.theory:
		s.construct(t)
	case name == "Int":
		t.test, t.value = transform.Integer, term.Int(0)
	case name == "Real":
		t.test, t.value = transform.Rational, term.Int(0)
	}
	if s.nesting--; s.nesting == 0 {
		s.settle(at)
	}
	return t
}

// settle finds a value of each new sort, once all that they mention are complete.
func (s *script) settle(at sexp) {
	for again := true; again; {
		again = false
		for _, t := range s.unsettled {
			if s.spend(at, 1); t.value == nil && s.inhabit(t) {
				again = true
			}
		}
	}
	for _, t := range s.unsettled {
		if t.value == nil && !t.isArray() {
			t.family.at.refuse("the data type %s has no finite value: give it a constructor that is not recursive", t.name)
		}
	}
	s.unsettled = nil
}

// inhabit gives t a value, if its elements, or all the fields of some constructor, have one.
func (s *script) inhabit(t *sort) bool {
	if t.isArray() && t.args[1].value != nil {
		t.value = term.New(array.Const, t.args[1].value)
		return true
	}
	for _, c := range t.constructors {
		s.spend(c.at, 1+len(c.params))
		var args []term.Term
		for _, field := range c.params {
			args = append(args, field.value)
		}
		if !slices.Contains(args, nil) {
			t.value = term.New(c.atom(), args...)
			s.spend(c.at, term.Size(t.value))
			return true
		}
	}
	return false
}
