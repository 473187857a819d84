package horn

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/translate"
)

// A sort is Bool or a data type: the finite terms that its constructors build.
type sort struct {
	name         string
	constructors []*function
	value        term.Term      // one of those terms
	comparedAt   lexer.Position // where its disequality is first needed
}

func (s *script) mutualDatatypes(x *sexp) {
	const form = "(declare-datatypes ((NAME 0)...) ((CONSTRUCTOR...)...)), as in SMT-LIB 2.6"
	parts := x.tuple(3, form)
	var names []*sexp
	for _, d := range parts[1].list(1, form) {
		pair := d.tuple(2, "(NAME 0)")
		if pair[1].Literal != "0" {
			beyond(pair[1].Pos, "a data type with parameters")
		}
		names = append(names, pair[0])
	}
	s.datatypes(names, parts[2].tuple(len(names), "one list of constructors for each data type"))
}

// datatypes declares sorts that may refer to each other.
func (s *script) datatypes(names, bodies []*sexp) {
	var sorts []*sort
	for _, x := range names {
		if s.sorts[x.name()] != nil {
			translate.Refuse(x.Pos, "the sort %s is already declared", x.name())
		}
		s.sorts[x.name()] = &sort{name: x.name()}
		sorts = append(sorts, s.sorts[x.name()])
	}
	for i, body := range bodies {
		if body.head() == "par" {
			beyond(body.Pos, "a data type with parameters")
		}
		for _, x := range body.list(1, "a list of constructors") {
			s.constructor(x, sorts[i])
		}
	}
	for again := true; again; {
		again = false
		for _, t := range sorts {
			if t.value == nil && s.inhabit(t) {
				again = true
			}
		}
	}
	for i, t := range sorts {
		if t.value == nil {
			translate.Refuse(names[i].Pos, "the data type %s has no finite value: give it a constructor that is not recursive", t.name)
		}
	}
}

func (s *script) constructor(x *sexp, result *sort) {
	parts := x.list(1, "a constructor: (NAME (SELECTOR SORT)...)")
	if parts[0].name() == "." && len(parts) == 3 { // a trace would read it as a list cell
		beyond(parts[0].Pos, "a constructor named . with two fields")
	}
	c := s.declare(parts[0], function{role: constructor, result: result})
	for i, field := range parts[1:] {
		pair := field.tuple(2, "(SELECTOR SORT)")
		c.params = append(c.params, s.sort(pair[1]))
		s.declare(pair[0], function{role: selector, params: []*sort{result}, result: c.params[i], of: c, field: i})
	}
	result.constructors = append(result.constructors, c)
}

// inhabit gives t a value, if all the fields of some constructor have one.
func (s *script) inhabit(t *sort) bool {
	for _, c := range t.constructors {
		s.spend(c.at, 1+len(c.params))
		var args []term.Term
		for _, field := range c.params {
			args = append(args, field.value)
		}
		if !slices.Contains(args, nil) {
			t.value = term.New(term.Atom(c.name), args...)
			s.spend(c.at, term.Size(t.value))
			return true
		}
	}
	return false
}

// pattern applies f to the variables from first on.
func (f *function) pattern(first int) term.Term {
	args := make([]term.Term, len(f.params))
	for i := range args {
		args[i] = term.Var(first + i)
	}
	return term.New(f.atom(), args...)
}
