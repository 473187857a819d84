package machine

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A model has the ground atoms of each predicate, by their keys.
type model map[term.Functor]map[string]term.Term

func (m model) of(atom term.Term) map[string]term.Term {
	f, _ := term.FunctorOf(atom)
	if m[f] == nil {
		m[f] = map[string]term.Term{}
	}
	return m[f]
}

// eachMatch visits the extensions of s under which the goals hold. The goal undefined holds if it is assumed.
func (m model) eachMatch(goals []term.Term, s term.Subst, assumed bool, visit func(term.Subst)) {
	if len(goals) == 0 {
		visit(s)
		return
	}
	test, isTest := term.As(s.Apply(goals[0]), `\==`, 2)
	if isTest && atomKey(test.Arg(0)) != atomKey(test.Arg(1)) || goals[0] == trueAtom || goals[0] == term.Atom("undefined") && assumed {
		m.eachMatch(goals[1:], s, assumed, visit)
	}
	for _, atom := range m.of(goals[0]) {
		if extended := slices.Clone(s); extended.Match(goals[0], atom) {
			m.eachMatch(goals[1:], extended, assumed, visit)
		}
	}
}

// bottomUp is the naive evaluation of Datalog.
func bottomUp(clauses []syntax.Clause, assumed bool) model {
	m := model{}
	for grew := true; grew; {
		grew = false
		for _, c := range clauses {
			head, body := splitClause(c.Term)
			atoms := m.of(head)
			before := len(atoms)
			m.eachMatch(term.Flatten(",", body), make(term.Subst, term.Span(c.Term)), assumed, func(s term.Subst) {
				atom := s.Apply(head)
				atoms[atomKey(atom)] = atom
			})
			grew = grew || len(atoms) > before
		}
	}
	return m
}

// randomDatalog makes a program whose tables outgrow a scan, with a few constants that are too large to be packed.
func randomDatalog(r *rand.Rand) (declarations, clauses string, queries []string) {
	constants := []string{"0", "1", "15", "16", "17", "a", "b", "[]", "f(a)", "[1]", "1.5"}
	for range r.IntN(3) {
		constants = append(constants, pick(r, "-1", "63", "64", "2047", "2048", "32767", "32768", "16777215", "16777216", "1125899906842624"))
	}
	r.Shuffle(len(constants), func(i, j int) { constants[i], constants[j] = constants[j], constants[i] })
	constants = constants[:pick(r, 4, 6, 10)]
	arity := map[string]int{"e": 2, "d": 1 + r.IntN(3), "p": 2, "q": 1 + r.IntN(3), "wide": 4 + r.IntN(4)}
	atom := func(name string, variables ...string) string {
		var args []string
		for range arity[name] {
			if len(variables) == 0 || r.IntN(8) == 0 {
				args = append(args, pick(r, constants...))
			} else {
				args = append(args, pick(r, variables...))
			}
		}
		return name + "(" + strings.Join(args, ",") + ")"
	}
	declarations = fmt.Sprintf(":- dynamic e/2.\n:- table p/2, q/%d, wide/%d.\n:- discontiguous p/2, q/%[1]d, wide/%[2]d.\n", arity["q"], arity["wide"])
	for _, name := range []string{"e", "d"} {
		for range 4 + r.IntN(18) {
			clauses += atom(name) + ".\n"
		}
	}
	clauses += "p(X,Y) :- e(X,Y).\np(X,Y) :- " + pick(r, "p(X,Z), e(Z,Y)", "e(X,Z), p(Z,Y)", "p(Y,X)") + ".\n"
	for _, head := range []string{"q", "wide", pick(r, "p", "q"), pick(r, "p", "q")} {
		var body []string
		for range 1 + r.IntN(2) {
			body = append(body, atom(pick(r, "e", "d", "p", "p", "q"), "X", "Y", "Z"))
		}
		bound := slices.DeleteFunc([]string{"X", "Y", "Z"}, func(v string) bool { return !strings.Contains(strings.Join(body, ""), v) })
		switch n := r.IntN(10); {
		case n == 0:
			body = slices.Insert(body, r.IntN(len(body)+1), "undefined")
		case n == 1 && len(bound) > 1:
			body = append(body, bound[0]+` \== `+bound[1])
		}
		clauses += atom(head, bound...) + " :- " + strings.Join(body, ", ") + ".\n"
	}
	for range 6 {
		queries = append(queries, atom(pick(r, "p", "q", "wide"), strings.Split("ABCDEFGHIJKLMNOP"[:pick(r, 2, 16)], "")...))
	}
	return declarations, clauses, queries
}

func TestJoinsAgreeWithBottomUp(t *testing.T) {
	large := 0
	eachSeed(t, *programCount/5, func(r *rand.Rand) {
		declarations, text, queries := randomDatalog(r)
		s := consulted(t, 0, declarations+text)
		defer s.Close()
		s.stress = r.IntN(4) == 0
		clauses := readClauses(t, s.Ops, text)
		certain := bottomUp(clauses, false)
		possible := certain
		if strings.Contains(text, "undefined") {
			possible = bottomUp(clauses, true)
		}
		for _, query := range queries {
			goal := s.parse(query)
			want, got := map[string]bool{}, map[string]bool{} // whether each answer is undefined
			for key, atom := range possible.of(goal) {
				if make(term.Subst, term.Span(goal)).Match(goal, atom) {
					want[key] = certain.of(goal)[key] == nil
				}
			}
			answers, err := s.solve(context.Background(), goal, goal)
			for _, a := range answers {
				got[atomKey(a.Values[0])] = a.Undefined
			}
			if err != nil || len(answers) != len(want) || !maps.Equal(got, want) {
				t.Errorf("%s of %v has not %d answers but %s, in\n%s", query, queries, len(want), showOutcome(answers, err), declarations+text)
				return
			}
			if len(answers) > 2*maxScanned {
				large++
			}
		}
	})
	if large == 0 {
		t.Error("no table is large")
	}
}

// Two rows that differ must not be packed alike, least of all at the edge of a field.
func TestPackedRowsDiffer(t *testing.T) {
	s := consulted(t, 0, "")
	defer s.Close()
	m, err := s.Acquire(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	defer m.Release()
	for width := 1; width < len(fieldSizes); width++ {
		edge := int64(1) << (fieldSizes[width] - 2)
		words := []word{atomNil, atomTrue, m.constant(s.parse("f(a)")), m.constant(s.parse("[a]")), m.constant(s.parse("[b]"))}
		for _, n := range []int64{-edge, -1, 0, 1, 2, 3, edge - 1, edge, edge + 1, 3 * edge, 4 * edge, maxSmall, minSmall} {
			words = append(words, small(n))
		}
		rows := map[uint64]string{}
		for _, last := range words {
			for _, others := range words {
				row := append(slices.Repeat([]word{others}, width-1), last)
				if packed, ok := m.packRow(row); ok {
					if was, met := rows[packed]; met && was != fmt.Sprint(row) || packed>>memory.MemberBits != 0 {
						t.Errorf("%v is packed as %#x, as is %s", row, packed, was)
					}
					rows[packed] = fmt.Sprint(row)
				}
			}
		}
		if len(rows) < 5 {
			t.Errorf("only %d rows of width %d are packed", len(rows), width)
		}
	}
}

func TestJoinsLongerThanOneBatch(t *testing.T) {
	s := consulted(t, 0, `:- table facts/1, whole/1, pair/2, first/1, second/1.
		facts(X) :- n(X).
		whole(X) :- facts(X).
		pair(X, 0) :- n(X).
		pair(X, Y) :- pair(Y, X).
		first(X) :- n(X).
		first(X) :- second(X).
		second(X) :- first(X).`)
	defer s.Close()
	for _, n := range []int{maxJoined, maxJoined + 1, maxJoined + 2} {
		s.ask(fmt.Sprintf("y-(abolish_all_tables, retractall(n(_)), forall(between(1, %d, X), assertz(n(X))))", n))
		got := s.ask("Ns-findall(N, (member(G, [whole(_), pair(_, _), first(_), second(_)]), aggregate_all(count, G, N)), Ns)")
		if want := fmt.Sprintf("[%d,%d,%[1]d,%[1]d]", n, 2*n); got != want {
			t.Errorf("the tables have %s answers, want %s", got, want)
		}
	}
}

// A bag of more than one batch is freed as it is read.
func TestLargeBagKeepsItsOrder(t *testing.T) {
	s := consulted(t, 0, "counts([], N, N). counts([f(I, V, V)|Fs], I, N) :- var(V), J is I + 1, counts(Fs, J, N).")
	defer s.Close()
	query := "Ns-findall(N, (member(Last, [3, 140000, 5]), findall(f(I, V, V), between(1, Last, I), Fs), counts(Fs, 1, N)), Ns)"
	if got, want := s.ask(query), "[4,140001,6]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// What only narrow rows refer to must outlast a collection, also while an abolished table is being read.
func TestNarrowRowsKeepTheirTerms(t *testing.T) {
	for _, extreme := range []string{"536870911", "-536870912", "536870912", "-536870913", "f(_)"} {
		s := consulted(t, 0, `:- table t/1.
			t(X) :- between(1, 100, I), made(I, X).
			t(`+extreme+`).
			made(I, X) :- number_codes(I, Cs), atom_codes(A, [0'n|Cs]), ( X = A ; X = f(A, I) ; X = [I] ; X is -I ).`)
		want := s.ask("X-(between(1, 100, I), made(I, X) ; X = " + extreme + ")")
		m, err := s.Acquire(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		goal := s.parse("t(X)")
		var answers []Answer
		for err = m.Start(goal, term.Args(goal)); err == nil; {
			var found bool
			if found, err = m.Next(); !found {
				break
			}
			switch len(answers) {
			case 0:
				s.reclaim(nil, 0)
			case 200:
				s.abolishTables()
				s.reclaim(nil, 0)
			}
			var a Answer
			a, err = m.Answer()
			answers = append(answers, a)
		}
		if got := showOutcome(answers, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		m.Release()
		s.Close()
	}
}

func TestDelaysOnNarrowRows(t *testing.T) {
	runScripts(t, []script{{"call_delays", ":- table u/1.\nu(f(X)) :- between(1, 100, X), undefined.",
		[]string{"D-(call_delays(u(X), D), X = f(99))", "u(f(99))?"}}})
}

// A predicate that has been a map so far is looked up by a short cut, which must notice when it is none.
func TestLookupsInAMap(t *testing.T) {
	runScripts(t, []script{{"map", `:- dynamic m/3.
		fill :- forall(between(1, 20, I), ( J is I mod 3, assertz(m(I, J, f(I, a))) )), assertz(m(k, 7, 7)), m(1, _, _).
		all(T, G, L) :- findall(T, G, L).`, []string{
		"L-(fill, all(J-F, m(5, J, F), L))", "[2-f(5,a)]",
		"L-all(X, m(5, 2, f(X, _)), L)", "[5]",
		"L-all(X, m(5, X, f(X, _)), L)", "[]",
		"L-all(x, ( m(5, 1, _) ; m(21, _, _) ; m(f(1), _, _) ; m(5, X, X) ), L)", "[]",
		"L-all(X, m(k, X, X), L)", "[7]",
		"L-all(I, m(I, 7, _), L)", "[k]",
		"L-(m(1, _, _), assertz(m(5, 9, g)), all(J, m(5, J, _), L))", "[2,9]",
		"L-(retract(m(6, _, _)), all(J, m(6, J, _), L))", "[]",
	}}})
}
