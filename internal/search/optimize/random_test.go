package optimize_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

var programs = flag.Uint64("programs", 30, "how many random programs of each kind to optimize")

// A generator writes programs over the predicates p0 to p3, each of two arguments.
type generator struct {
	*rand.Rand
	// If shrinking, a body's arguments are parts of the head's, so the atoms up to a
	// depth have proofs among themselves. Otherwise terms may grow without end.
	shrinking bool
	flat      bool // no constructor, so the whole model is finite
	// If there are callees, bodies also have goals that cannot be unfolded, and that may write.
	callees []string
	writes  bool
}

func (g generator) one(of ...string) string { return of[g.IntN(len(of))] }

func (g generator) term(depth int, parts *[]string) (t string) {
	switch n := g.IntN(10); {
	case n < 5 && depth > 0 && !g.flat:
		t = g.one("s", "s", "t") + "(" + g.term(depth-1, parts) + ")"
	case n == 9 || n == 8 && depth > 0:
		t = g.one("0", "0", "a")
	default:
		t = g.one("X", "Y", "Z")
	}
	*parts = append(*parts, t)
	return t
}

func (g generator) program() string {
	var text strings.Builder
	for p := range 4 {
		if g.IntN(12) == 0 {
			fmt.Fprintf(&text, ":- table p%d/2.\n", p)
		}
		for i := range 1 + g.IntN(3) {
			var parts []string
			fmt.Fprintf(&text, "p%d(%s, %s) :- true", p, g.term(2, &parts), g.term(1, &parts))
			arg := func() string {
				if g.shrinking {
					return g.one(parts...)
				}
				return g.term(g.IntN(2), new([]string))
			}
			if p > 0 && i == 0 && g.IntN(3) > 0 {
				text.WriteString(".\n")
				continue
			}
			for range 1 + g.IntN(3) {
				name := g.one(fmt.Sprint("p", max(p, 1)), fmt.Sprint("p", p+g.IntN(4-p)), fmt.Sprint("p", 1+g.IntN(3)))
				if g.IntN(12) == 0 {
					name = g.one("=", "p0")
				}
				fmt.Fprintf(&text, "%s %s(%s, %s)", g.one(",", ",", ",", ",", ",", ",", ",", ";"), name, arg(), arg())
				for _, goal := range g.sprinkle(nil) {
					text.WriteString(", " + goal)
				}
			}
			text.WriteString(".\n")
		}
	}
	return text.String()
}

// universe returns the terms up to a depth. The constant c is in no program.
func universe(depth int) []term.Term {
	terms := []term.Term{term.Int(0), term.Atom("a"), term.Atom("c")}
	if depth > 0 {
		for _, t := range universe(depth - 1) {
			terms = append(terms, term.New("s", t), term.New("t", t))
		}
	}
	return terms
}

// model returns the atoms of p0 that follow when variables range over the terms.
// It is the naive fixpoint.
func model(clauses []transform.Clause, terms []term.Term) []string {
	facts, known := map[term.Functor][]term.Term{}, map[string]term.Term{}
	add := func(atom term.Term) {
		p, _ := term.FunctorOf(atom)
		for _, arg := range term.Args(atom) {
			if term.Size(arg) > term.Size(terms[len(terms)-1]) {
				return
			}
		}
		if key := string(term.AppendKey(nil, atom)); known[key] == nil {
			facts[p], known[key] = append(facts[p], atom), atom
		}
	}
	for _, t := range terms {
		add(term.New("=", t, t))
	}
	var u term.Unifier
	var derive func(head term.Term, body []term.Term)
	derive = func(head term.Term, body []term.Term) {
		next, choices := term.Term(nil), terms
		if len(body) > 0 {
			p, _ := term.FunctorOf(body[0])
			next, choices, body = u.Apply(body[0]), facts[p], body[1:]
			if term.Ground(next) {
				if known[string(term.AppendKey(nil, next))] != nil {
					derive(head, body)
				}
				return
			}
		} else if free := slices.Collect(term.Vars(u.Apply(head))); len(free) > 0 {
			next = free[0]
		} else {
			add(u.Apply(head))
			return
		}
		for _, choice := range choices {
			mark := u.Mark()
			if u.Unify(next, choice) {
				derive(head, body)
				u.Undo(mark)
			}
		}
	}
	for before := -1; before < len(known); {
		before = len(known)
		for _, c := range clauses {
			derive(c.Head, c.Body)
		}
	}
	var atoms []string
	for atom := range maps.Values(known) {
		if _, ok := term.As(atom, "p0", 2); ok {
			atoms = append(atoms, syntax.Format(atom))
		}
	}
	slices.Sort(atoms)
	return atoms
}

// TestRandomPrograms reads the printed text back, so it covers the writing too.
func TestRandomPrograms(t *testing.T) {
	for name, c := range map[string]struct {
		generator
		terms []term.Term // or nil if no finite model is exact
	}{
		"flat":      {generator{flat: true}, universe(0)},
		"shrinking": {generator{shrinking: true}, universe(2)},
		"growing":   {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var folded, answered uint64
			for seed := range *programs {
				c.Rand = rand.New(rand.NewPCG(seed, 1))
				text := c.program()
				result := optimized(t, text, "p0", 2)
				before, after := ownClauses(text), ownClauses(result.Text)
				if result.Folds > 0 {
					folded++
				}
				if seed%10 == 0 && result.trace != optimized(t, text, "p0", 2).trace {
					t.Errorf("seed %d: two runs differ", seed)
				}
				if c.terms == nil {
					continue
				}
				want, got := model(before, c.terms), model(after, c.terms)
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d: got %v, want %v\n%s\n%s", seed, got, want, text, result.Text)
				}
				if len(want) > 0 {
					answered++
				}
			}
			t.Logf("%d programs needed a fold, and %d had answers", folded, answered)
			if folded < *programs/20 || c.terms != nil && answered < *programs/4 {
				t.Error("the programs are too dull to test anything")
			}
		})
	}
}

// ownClauses returns the definite clauses of a file without the library's.
func ownClauses(text string) []transform.Clause {
	return slices.DeleteFunc(pure(text).Clauses, func(c transform.Clause) bool {
		p, _ := term.FunctorOf(c.Head)
		return slices.Contains([]term.Atom{"member", "append", "select", "nextto", "last", "same_length"}, p.Name)
	})
}
