package horn

import (
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// An expr is a well-sorted expression. A let leaves no trace: each use of its name
// shares the expression, as each use of a variable shares the one that binds it.
type expr struct {
	*function
	at   lexer.Position
	sort *sort
	args []*expr // of a quantifier: its variables, then its body
}

// sorted checks that x is an expression of the given sort.
func (s *script) sorted(x *sexp, want *sort) *expr {
	e := s.expr(x)
	if e.sort != want {
		translate.Refuse(x.Pos, "this has sort %s, where %s is expected", e.sort.name, want.name)
	}
	return e
}

func (s *script) expr(x *sexp) *expr {
	switch {
	case x.Keyword != "":
		translate.Refuse(x.Pos, "expected an expression: an attribute is written (! EXPRESSION %s ...)", x.Keyword)
	case strings.HasPrefix(x.Literal, `"`):
		beyond(x.Pos, "the theory of strings")
	case strings.HasPrefix(x.Literal, "#"):
		beyond(x.Pos, "the theory of bit-vectors (%s)", x.Literal)
	case x.Literal != "":
		beyond(x.Pos, "arithmetic (%s)", x.Literal)
	}
	switch x.head() {
	case "!":
		parts := x.list(3, "(! EXPRESSION :ATTRIBUTE...)")
		if parts[2].Keyword == "" {
			translate.Refuse(parts[2].Pos, "expected an attribute, such as :named")
		}
		return s.expr(parts[1])
	case "let":
		_, body := s.bind(x, "EXPRESSION", func(_, value *sexp) *expr { return s.expr(value) })
		return body
	case "forall", "exists":
		variables, body := s.bind(x, "SORT", func(name, sort *sexp) *expr {
			return &expr{function: &function{role: variable, name: name.name()}, at: name.Pos, sort: s.sort(sort)}
		})
		if body.sort != s.boolean {
			translate.Refuse(x.Items[2].Pos, "this has sort %s, where Bool is expected", body.sort.name)
		}
		return &expr{&function{role: quantifier, name: x.head()}, x.Pos, s.boolean, append(variables, body)}
	case "match":
		beyond(x.Pos, "match")
	case "as", "_":
		return s.apply(x.Pos, x, nil)
	}
	if x.Open {
		return s.apply(x.Pos, x.list(1, "an expression")[0], x.Items[1:])
	}
	return s.apply(x.Pos, x, nil)
}

// bind checks the body of a let or a quantifier. The names are bound all at once.
func (s *script) bind(x *sexp, what string, meaning func(name, x *sexp) *expr) (bound []*expr, body *expr) {
	parts := x.tuple(3, "("+x.head()+" ((NAME "+what+")...) BODY)")
	names := map[string]*expr{}
	for _, binding := range parts[1].list(0, "a list of (NAME "+what+")") {
		pair := binding.tuple(2, "(NAME "+what+")")
		name := pair[0].name()
		if names[name] != nil {
			translate.Refuse(pair[0].Pos, "%s is bound twice", name)
		}
		names[name] = meaning(pair[0], pair[1])
		bound = append(bound, names[name])
	}
	for name, e := range names {
		s.scope[name] = append(s.scope[name], e)
	}
	body = s.expr(parts[2])
	for name := range names {
		s.scope[name] = s.scope[name][:len(s.scope[name])-1]
	}
	return bound, body
}

func (s *script) apply(at lexer.Position, operator *sexp, operands []*sexp) *expr {
	if operator.head() == "as" {
		parts := operator.tuple(3, "(as NAME SORT)")
		e, want := s.apply(at, parts[1], operands), s.sort(parts[2])
		if e.sort != want {
			translate.Refuse(at, "this has sort %s, not %s", e.sort.name, want.name)
		}
		return e
	}
	if !operator.Open {
		if bound := s.scope[operator.name()]; len(bound) > 0 {
			if len(operands) > 0 {
				translate.Refuse(at, "%s is a variable here, so it takes no arguments", operator.name())
			}
			return bound[len(bound)-1]
		}
	}
	f := s.function(operator)
	if f.role == core {
		if at == operator.Pos {
			translate.Refuse(at, "%s needs a bracket before it", f.name)
		}
		return s.core(at, f, operands)
	}
	if len(operands) != len(f.params) {
		translate.Refuse(at, "%s has arity %d, not %d", f.name, len(f.params), len(operands))
	}
	e := &expr{function: f, at: at, sort: f.result}
	for i, x := range operands {
		e.args = append(e.args, s.sorted(x, f.params[i]))
	}
	return e
}

// function looks up a name, or a tester in either spelling: (_ is cons) or is-cons.
func (s *script) function(x *sexp) *function {
	var tested string
	switch {
	case x.head() == "_" && len(x.Items) == 3 && x.Items[1].Symbol == "is":
		tested = x.Items[2].name()
	case x.Open:
		refuseIndexed(x)
		translate.Refuse(x.Pos, "expected a name or (_ is CONSTRUCTOR)")
	case s.functions[x.name()] != nil:
		return s.functions[x.name()]
	case strings.HasPrefix(x.name(), "is-"):
		tested = x.name()[len("is-"):]
	default:
		refuseTheory(x.Pos, x.name())
		translate.Refuse(x.Pos, "%s is not declared%s", x.name(), statement.Suggest(x.name(), slices.Sorted(maps.Keys(s.functions))))
	}
	c := s.functions[tested]
	if c == nil || c.role != constructor {
		translate.Refuse(x.Pos, "this tests for %s, which is not a constructor", tested)
	}
	return &function{role: tester, name: "is-" + tested, params: []*sort{c.result}, result: s.boolean, of: c}
}

func (s *script) core(at lexer.Position, f *function, operands []*sexp) *expr {
	e := &expr{function: f, at: at, sort: s.boolean}
	arity := map[string]int{"not": 1, "ite": 3}[f.name]
	switch {
	case arity > 0 && len(operands) != arity:
		translate.Refuse(at, "%s has arity %d, not %d", f.name, arity, len(operands))
	case arity == 0 && len(operands) < 2 && f.name != "and" && f.name != "or":
		translate.Refuse(at, "%s takes two arguments or more", f.name)
	}
	want := s.boolean
	for i, x := range operands {
		if i == 0 && (f.name == "=" || f.name == "distinct") || i == 1 && f.name == "ite" {
			e.args = append(e.args, s.expr(x))
			want = e.args[i].sort
		} else {
			e.args = append(e.args, s.sorted(x, want))
		}
	}
	if f.name == "ite" {
		e.sort = want
	}
	return e
}
