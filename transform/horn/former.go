package horn

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A former makes the clauses that traces of versions 1 and 2 refer to, so they must never
// change. It knows only data types and Bool, and it multiplies formulas out.
//
// It gives variables no guards. Instead it spells each negation out over the constructors, so
// the clauses are definite. A derivation over the sorts is one over all terms, so proved
// means sat. Conversely, put a fixed value for each outermost subterm that does not start with a
// constructor of the sort due there, as [present] does. That maps each instance of a clause
// to a well-sorted one, so refuted means unsat.
type former struct {
	*script
	rules      map[term.Atom][]syntax.Clause
	queries    []query
	claimed    sexp    // the assertion of the first query
	compared   []*sort // those whose disequality is used
	comparedAt map[*sort]sexp
}

const (
	clauseCost = 40     // what a clause takes from the budget besides its symbols
	maxCase    = 20_000 // symbols visited for one clause, which bounds the recursion
)

func translateFormer(s *script) ([]syntax.Clause, statement.Presenter) {
	f := &former{script: s, rules: map[term.Atom][]syntax.Clause{}, comparedAt: map[*sort]sexp{}}
	s.former, s.assert, s.allowed = true, f.split, maxWork+4*len(s.text)
	s.run()
	presenter := statement.Presenter{Restate: restater(f.queries), Script: s.describe()}
	return f.emit(), presenter
}

// recent notes a feature that a former does not know.
func (s *script) recent(at sexp) {
	if s.former {
		at.refuse("numbers, arrays and z3's rules cannot be run as Prolog: use `pleat prove`")
	}
}

// formerOperation keeps an operation as it is written.
func (s *script) formerOperation(at sexp, f *function, result *sort, args []*expr) *expr {
	if !slices.Contains(strings.Fields(coreOperators), f.name) {
		s.recent(at)
	}
	return s.node(at, f, result, args...)
}

// add keeps the definite clause head :- body.
func (s *former) add(at sexp, head term.Term, body ...term.Term) {
	s.spend(at, clauseCost)
	p, _ := term.FunctorOf(head)
	if len(body) > 0 {
		head = term.New(":-", head, chain(",", body, "true"))
	}
	s.rules[p.Name] = append(s.rules[p.Name], prologClause(at, head))
}

// prologClause numbers and names the variables of t.
func prologClause(at sexp, t term.Term) syntax.Clause {
	renamed, old := term.Renumber(t)
	c := syntax.Clause{Term: renamed[0], Pos: at.pos()}
	for v := range old {
		c.Names = append(c.Names, variableName(v))
	}
	return c
}

// disequality names the predicate that holds of two different values of t.
func (s *former) disequality(t *sort, at sexp) term.Atom {
	if s.comparedAt[t].src == nil {
		s.comparedAt[t], s.compared = at, append(s.compared, t)
	}
	if len(t.args) > 0 { // (List Bool) is not the sort |(List Bool)|
		return term.Atom("distinct||" + t.name)
	}
	return term.Atom("distinct|" + strings.Trim(t.name, "|"))
}

// defineDisequality says that two values differ in their constructors or in a field.
func (s *former) defineDisequality(t *sort) {
	at := s.comparedAt[t]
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
func (s *former) emit() []syntax.Clause {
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
func (s *former) claim() syntax.Clause {
	var bodies []term.Term
	at, span := s.asked, 0
	for _, q := range s.queries {
		bodies = append(bodies, term.Shift(chain(",", q.body, "true"), span))
		at, span = s.claimed, span+q.span
	}
	theorem := term.New("theorem", term.Atom("safe"), term.New("=>", chain(";", bodies, "false"), transform.False))
	return prologClause(at, term.New(":-", theorem))
}

func chain(operator term.Atom, operands []term.Term, unit term.Atom) term.Term {
	if len(operands) == 0 {
		return unit
	}
	return term.Chain(operator, operands[:len(operands)-1], operands[len(operands)-1])
}
