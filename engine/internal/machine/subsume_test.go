package machine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSubsumptionKeepsTheModel(t *testing.T) {
	declaration := regexp.MustCompile(`:- table (.*)\.`)
	checkModels(t, *programCount/3, func(r *rand.Rand) logicProgram {
		p := randomLogicProgram(r)
		p.text = declaration.ReplaceAllStringFunc(p.text, func(d string) string {
			return declaration.ReplaceAllString(d, ":- table ($1) as "+pick(r, "subsumptive", "subsumptive", "subsumptive", "variant")+".")
		})
		return p
	})
}

// randomJoins has long bodies in no useful order, and is called with all arguments free.
func randomJoins(r *rand.Rand) string {
	text := ":- table (p/2, q/2, r/2) as subsumptive.\n:- discontiguous p/2, q/2, r/2.\nboth(X,Y) :- e(X,Y), q(Y,_).\n"
	for _, facts := range []string{"e", "f"} {
		for range 1 + r.IntN(30) {
			text += fmt.Sprintf("%s(%d,%d).\n", facts, r.IntN(8), r.IntN(8))
		}
	}
	for range 3 + r.IntN(6) {
		var body, bound []string
		for range 1 + r.IntN(4) {
			x, y := pick(r, "A", "B", "C", "D"), pick(r, "A", "B", "C", "D", "1")
			body, bound = append(body, pick(r, "e", "e", "f", "f", "p", "q", "r", "both")+"("+x+","+y+")"), append(bound, x, y)
			if r.IntN(4) == 0 {
				x, y = pick(r, bound...), pick(r, bound...)
				body = append(body, pick(r, x+` \= `+y, x+" @< "+y, x+" = "+y, `\+ e(`+x+",_)", "tnot(p("+x+","+y+"))", "tnot(r("+x+","+y+"))"))
			}
		}
		text += fmt.Sprintf("%s(%s,%s) :- %s.\n", pick(r, "p", "q", "r"), pick(r, bound...), pick(r, bound...), strings.Join(body, ", "))
	}
	return text
}

func TestDatalogAgainstVariantTables(t *testing.T) {
	eachSeed(t, *programCount/4, func(r *rand.Rand) {
		text := randomJoins(r)
		s, variant := consulted(t, 0, text), consulted(t, 0, strings.Replace(text, "subsumptive", "variant", 1))
		defer s.Close()
		defer variant.Close()
		if r.IntN(3) == 0 {
			s.evictOften(r)
		}
		for range 5 {
			query := pick(r, "p", "q", "r") + pick(r, "(X,Y)", "(X,Y)", "(X,X)", "(1,Y)", "(X,2)", "(3,1)")
			if got, want := s.sortedAnswers(query), variant.sortedAnswers(query); got != want {
				t.Fatalf("%s gives %s, want %s, in\n%s", query, got, want, text)
			}
		}
	})
}

// randomFilters has arithmetic, which raises an error on some of the facts unless the goals before it leave them out.
func randomFilters(r *rand.Rand) string {
	text := `:- table (p/2, q/2, r/2) as subsumptive.
		:- discontiguous p/2, q/2, r/2.
		p(0,1). q(1,2). r(2,0). f(a,1). f(2,b).
		small(X) :- X < 4.
		next(X,Y) :- X < 6, Y is X + 1.
		share(X,Y) :- e(X,Z), Y is Z // X.
		apart(X,Y) :- X \= Y, \+ e(X,Y).
		`
	for _, facts := range []string{"f", "e"} {
		for range 1 + r.IntN(30) {
			text += fmt.Sprintf("%s(%d,%d).\n", facts, r.IntN(7), r.IntN(7))
		}
	}
	tests := []string{`\+ e(%s,%s)`, `\+ (e(%s,L), L > %s)`, "apart(%s,%s)", "number(%s), %s \\== 0", "memberchk(%s,[1,2,a])%.0s", "%s =< %s",
		"( %s = 1 ; %s @> 2 )", "( e(%s,_) -> f(%s,_) ; true )", "( %s == %s -> true )", "small(%s)%.0s", "%s + 1 > %s", "tnot(r(%s,%s))"}
	steps := []string{"e(%s,%s)", "f(%s,%s)", "p(%s,%s)", "q(%s,%s)", "r(%s,%s)", "( e(%s,%s) ; q(%[2]s,%[1]s) )", "member(%s,[0,3]), e(%[1]s,%s)", "share(%s,%s)"}
	makers := []string{"next(%s,%s)", "%[2]s is 6 mod %[1]s", "( %s @< 3 -> %s = 1 ; f(%[1]s,%[2]s) )", "%s = %s"}
	tests, steps = tests[:1+r.IntN(len(tests))], steps[:5+r.IntN(4)]
	for range 2 + r.IntN(4) {
		var body, bound []string
		for range 1 + r.IntN(4) {
			x, y := pick(r, "A", "B", "C", "D"), pick(r, "A", "B", "C", "D")
			step := pick(r, steps...)
			if bound != nil && r.IntN(8) == 0 {
				x, step = pick(r, bound...), pick(r, makers...)
			}
			body, bound = append(body, fmt.Sprintf(step, x, y)), append(bound, x, y)
			if r.IntN(3) == 0 {
				body = append(body, fmt.Sprintf(pick(r, tests...), pick(r, bound...), pick(r, bound...)))
			}
		}
		text += fmt.Sprintf("%s(%s,%s) :- %s.\n", pick(r, "p", "q", "r"), pick(r, bound...), pick(r, bound...), strings.Join(body, ", "))
	}
	return text
}

func TestReorderingRaisesNoNewError(t *testing.T) {
	eachSeed(t, *programCount/4, func(r *rand.Rand) {
		text := randomFilters(r)
		s, variant := consulted(t, 0, text), consulted(t, 0, strings.Replace(text, "subsumptive", "variant", 1))
		defer s.Close()
		defer variant.Close()
		for range 3 {
			query := pick(r, "p", "q", "r") + pick(r, "(X,Y)", "(X,Y)", "(X,Y)", "(1,Y)")
			query = "catch(" + query + ",error(_,_),X=raised)"
			if got, want := s.sortedAnswers(query), variant.sortedAnswers(query); got != want && !strings.Contains(want, "raised") {
				t.Fatalf("%s gives %s, want %s, in\n%s", query, got, want, text)
			}
		}
	})
}

func TestSubsumption(t *testing.T) {
	const p = ":- use_module(library(clpfd)).\n:- table p/1 as subsumptive.\n"
	const counted = ":- dynamic ran/0.\nruns(N) :- aggregate_all(count,ran,N).\n"
	runScripts(t, []script{
		{"a complete subgoal is shared", p + counted + "p(X) :- assertz(ran), member(X,[a,f(_),f(b)]).",
			[]string{"X-p(X)", "a f(A) f(b)", "X-p(f(X))", "A b", "y-p(f(c))", "y", "y-tnot(p(d))", "y", "N-runs(N)", "1"}},
		{"a partly bound one too", p + counted + "p(X-Y) :- assertz(ran), member(X-Y,[a-1,a-2,b-3]).",
			[]string{"Y-p(a-Y)", "1 2", "y-p(a-2)", "y", "N-runs(N)", "1", "y-p(b-3)", "y", "N-runs(N)", "2"}},
		{"an incomplete one ends a recursion", p + "p(X) :- p(f(X)).\np(f(f(a))).", []string{"X-p(X)", "f(f(a)) f(a) a"}},
		{"a negation does not wait", p + "p(X) :- X = a, \\+ p(b).\np(X) :- X = c, once(q).\n:- table q/0.\nq :- p(a).", []string{"X-p(X)", "a c"}},
		{"nor one inside a library's goal", p + ":- use_module(library(reif)).\np(a).\np(X) :- X = b, if_(a = a, \\+ p(z), true).", []string{"X-p(X)", "a b"}},
		{"nor a cut in a branch", p + "p(a).\np(X) :- X = b, p(a), (fail | !).", []string{"X-p(X)", "a b"}},
		{"nor does a mode", p + ":- table best(min).\np(3). p(1).\np(r(X)) :- best(X).\nbest(X) :- member(X,[3,1]), p(X).", []string{"X-p(X)", "3 1 r(1)"}},
		{"a rule that counts is called as it is written", ":- table (p/1, n/2) as subsumptive.\np(a).\np(X) :- p(Y), n(Y,X).\n" +
			"n(a,0) :- p(a).\nn(b,0).\nn(K,N) :- n(K,M), K == b, N is M + 1.", []string{"X-p(X)", "a 0"}},
		{"a comparison waits for its numbers", ":- table p/2 as subsumptive.\n:- forall((between(1,20,I), between(1,3,J)), assertz(n(I,J))).\n" +
			"m(a,b). m(1,2).\np(X,Y) :- n(X,_), n(Y,_), X < Y, m(X,Y).", []string{"X/Y-p(X,Y)", "1/2"}},
		{"a moded table is by variant", ":- table d(_,min) as subsumptive.\nd(a,2). d(a,1). d(b,3).", []string{"K/V-d(K,V)", "a/1 b/3", "V-d(a,V)", "1"}},
		{"an answer has constraints", p + "p(X) :- X #> 3.", []string{"y-p(_)", "y", "y-p(4)", "y", "y-p(3)", ""}},
		{"one that comes later has", p + "p(a) :- p(4).\np(b) :- p(3).\np(n(X)) :- X #> 3.\np(c) :- p(n(2)).\np(d) :- p(n(7)).\np(4) :- p(n(9)).",
			[]string{"X-(p(X), atomic(X))", "d 4 a"}},
	})
}

// The work of a points-to analysis, counted in subgoals, hardly depends on the order of its bodies.
func TestBodiesInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var facts strings.Builder
	for _, format := range []string{"line(%d,%d).%.0s\n", "new(%d,o%d).%.0s\n", "copy(%d,%d).%.0s\n", "load(%d,%d,%s).\n", "store(%d,%d,%s).\n"} {
		for range 60 {
			fmt.Fprintf(&facts, format, r.IntN(200), r.IntN(200), pick(r, "f", "g", "h"))
		}
	}
	var subgoals []int64
	for range 6 {
		text := ":- table (pt/2, heap/3) as subsumptive.\nother(X,Y) :- X \\== Y.\npt(V,O) :- new(V,O), line(V,L), L * 2 > 3.\npt(V,O) :- new(V,O).\n"
		for _, rule := range [][]string{
			{"pt(V,O)", "( copy(V,W) ; copy(W,V), W < 9 )", "pt(W,O)", "other(V,W)"},
			{"pt(V,O)", "load(V,B,F)", "pt(B,P)", "heap(P,F,O)", "\\+ ( line(V,L), L > 190 )"},
			{"heap(P,F,O)", "store(B,W,F)", "pt(B,P)", "pt(W,O)", "B =\\= W"},
		} {
			body := rule[1:]
			r.Shuffle(len(body)-1, func(i, j int) { body[i], body[j] = body[j], body[i] })
			text += rule[0] + " :- " + strings.Join(body, ", ") + ".\n"
		}
		s := consulted(t, 0, text+facts.String())
		s.ask("y-once(pt(_,_))")
		subgoals = append(subgoals, s.TableSizes()[0].Subgoals+s.TableSizes()[1].Subgoals)
		s.Close()
	}
	if slices.Max(subgoals) > 400 {
		t.Errorf("the orders need %v subgoals", subgoals)
	}
}
