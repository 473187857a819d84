package horn

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/translate"
)

// clauseCost is what a clause takes from the budget besides its symbols.
const clauseCost = 40

// atom returns f's name in the translation. A predicate's is put between bars if
// Prolog could give it a meaning. No name of SMT-LIB has a bar, so none is taken twice.
func (f *function) atom() term.Atom {
	name := term.Atom(f.name)
	plain := strings.IndexFunc(f.name, unicode.IsLetter) == 0 && name != "term_expansion" && name != "goal_expansion"
	if f.role == predicate && (!plain || syntax.Protected(term.Functor{Name: name, Arity: len(f.params)})) {
		return "|" + name + "|"
	}
	return name
}

// add keeps the definite clause head :- body.
func (s *script) add(at lexer.Position, head term.Term, body ...term.Term) {
	s.spend(at, clauseCost)
	p, _ := term.FunctorOf(head)
	if len(body) > 0 {
		head = term.New(":-", head, chain(",", body, "true"))
	}
	s.rules[p.Name] = append(s.rules[p.Name], clause(at, head))
}

// clause numbers and names the variables of t.
func clause(at lexer.Position, t term.Term) syntax.Clause {
	renamed, old := term.Renumber(t)
	c := syntax.Clause{Term: renamed[0], Pos: translate.Position(at)}
	for v := range old {
		c.Names = append(c.Names, variableName(v))
	}
	return c
}

func variableName(v int) string { return "X" + strconv.Itoa(v) }

// disequality names the predicate that holds of two different values of t.
func (s *script) disequality(t *sort, at lexer.Position) term.Atom {
	if t.comparedAt.Line == 0 {
		t.comparedAt, s.compared = at, append(s.compared, t)
	}
	return term.Atom("distinct|" + t.name)
}

// defineDisequality says that two values differ in their constructors or in a field.
func (s *script) defineDisequality(t *sort) {
	at := t.comparedAt
	name := s.disequality(t, at)
	for _, f := range t.constructors {
		for _, g := range t.constructors {
			head := term.New(name, f.pattern(0), g.pattern(len(f.params)))
			if f != g {
				s.spend(at, term.Size(head))
				s.add(at, head)
				continue
			}
			for i, field := range f.params {
				s.spend(at, term.Size(head))
				s.add(at, head, term.New(s.disequality(field, at), term.Var(i), term.Var(len(f.params)+i)))
			}
		}
	}
	s.predicates = append(s.predicates, &function{name: string(name), at: at, params: []*sort{t, t}})
}

// emit returns the claim and the program.
func (s *script) emit() []syntax.Clause {
	for i := 0; i < len(s.compared); i++ { // each may add the sorts of its fields
		s.defineDisequality(s.compared[i])
	}
	program := []syntax.Clause{s.claim()}
	for _, p := range s.predicates {
		if s.rules[p.atom()] == nil { // it is empty, not undefined
			s.add(p.at, p.pattern(0), transform.False)
		}
		program = append(program, s.rules[p.atom()]...)
	}
	return program
}

// claim returns the theorem that the body of no query is true.
func (s *script) claim() syntax.Clause {
	var bodies []term.Term
	at, span := s.checked, 0
	for _, q := range s.queries {
		bodies = append(bodies, term.Shift(q.body, span))
		at, span = s.queries[0].at, span+q.span
	}
	theorem := term.New("theorem", term.Atom("safe"), term.New("=>", chain(";", bodies, "false"), transform.False))
	return clause(at, term.New(":-", theorem))
}

func chain(operator term.Atom, operands []term.Term, unit term.Atom) term.Term {
	if len(operands) == 0 {
		return unit
	}
	return term.Chain(operator, operands[:len(operands)-1], operands[len(operands)-1])
}
