package statement_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// goals has one of each kind that is translated. The name of a variable says what it is
// given: see domains. The others are left for the answer.
var goals = strings.Split(`R is A // D; R is A div D; R is A mod D; R is A rem D; R is (A + B) mod (D * D) - A // 2
R is min(A, B); R is max(A, -B); R is abs(A - B); R is +A * B; A is B + 1; X is A
A < B; A =< B; A > B; A >= B; A =:= B; A =\= B; \+ A < B
succ(N, R); succ(R, N); succ(N, 2); plus(A, B, R); plus(A, R, B); plus(R, A, B); between(A, B, R); between(A, B, N); between(A, inf, B)
X == Y; X \== Y; X \= Y; X \= f(_); dif(X, Y); X @< Y; X @> Y; X @=< Y; X @>= Y; X-A @< Y-B; A-X @>= B-Y; N-A-X @=< 1-B-Y; f(N,X) @> f(1,Y); integer(X); rational(X)
member(R, L); memberchk(X, L); memberchk(f(_), L); append(R, Q, L); select(R, L, Q); select(R, L, X, Q); nextto(R, Q, L); last(L, R); same_length(L, M)
length(L, R); length(L, N); reverse(L, R); numlist(A, B, R)
nth0(R, L, Q); nth0(N, L, R); nth1(R, L, Q); nth1(N, L, R); nth0(R, L, X, Q); nth1(N, L, R, Q); nth1(N, R, X, L); set_nth0(N, L, X, R); set_nth0(R, L, X, Q)
sum_list(Is, R); sumlist(Is, R); max_list(Is, R); min_list(Is, R)
maplist(plus(A), Is, R); maplist(plus, Is, Is, R); maplist(select, L, [[a,1]], L, R); foldl(plus, Is, A, R); foldl(select, Is, Is, [1,2,3], R)
include(<(A), Is, R); exclude(==(X), L, R); include(integer, L, R)
selectchk(X, L, R); max_member(R, L); min_member(R, L); sort(L, R); msort(L, R); list_to_ord_set(L, R)
is_ordset(L); ord_empty(S); ord_seteq(S, T); ord_memberchk(X, S); ord_selectchk(X, S, R); ord_add_element(S, X, R); ord_del_element(S, X, R)
ord_union(S, T, R); ord_union(S, T, R, Q); ord_union([S, T], R); ord_subtract(S, T, R); ord_symdiff(S, T, R)
ord_intersection(S, T, R); ord_intersection(S, T, R, Q); ord_intersection([S, T], R); ord_intersect(S, T); ord_intersect(S, T, R); ord_subset(S, T); ord_disjoint(S, T)
forall(member(_E, Is), _E > A); \+ (member(_E, L), \+ memberchk(_E, M)); once((member(_E, L), _E @> X)); not(member(X, L))
(A < B -> R = a | A > B -> R = b | R = c); (memberchk(X, L) -> R = a); (X = f(_E) -> R = _E | R = none); (_E is A * A, _E > B -> R = _E | R = 0); (member(R, L) | A > 0 -> R = a | R = b)
findall(_E, member(_E, L), R); findall(_E - X, (member(f(_E), L), _E \== X), R); findall(_F, (member(_E, Is), _E > A, _F is 2 * _E), R); findall(a, member(X, L), [_])
aggregate_all(count, member(X, L), R); aggregate_all(count, (member(_E, L), \+ memberchk(_E, M)), R); aggregate_all(count, member(f(_), L), N)`, "\n")

const (
	elements = "1 2 -1 a b f(1) f(a) g(0,0)"
	trials   = 25
)

func parse(t *testing.T, text string) syntax.Clause {
	t.Helper()
	c, err := syntax.Parse(syntax.Pos{}, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// draw returns a value for a variable, or nil to leave it open.
func draw(t *testing.T, random *rand.Rand, name string) term.Term {
	list := func(item string) (items []term.Term) {
		for range random.IntN(4) {
			items = append(items, draw(t, random, item))
		}
		return items
	}
	switch name {
	case "A", "B":
		return term.Int(random.IntN(11) - 5)
	case "D":
		return []term.Int{-3, -2, -1, 1, 2, 3}[random.IntN(6)]
	case "N":
		return term.Int(random.IntN(4))
	case "X", "Y":
		choices := strings.Fields(elements)
		return parse(t, choices[random.IntN(len(choices))]).Term
	case "L", "M":
		return term.List(list("X")...)
	case "Is":
		return term.List(list("A")...)
	case "S", "T":
		return term.List(slices.CompactFunc(slices.SortedFunc(slices.Values(list("X")), term.Compare), term.Equal)...)
	}
	return nil
}

// samples returns a program with a predicate for each of the goals, and some calls.
func samples(t *testing.T) (text string, calls []term.Term) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, goal := range strings.Split(strings.Join(goals, "; "), "; ") {
		goal = strings.ReplaceAll(goal, " | ", " ; ")
		names := slices.DeleteFunc(parse(t, goal).Names, func(name string) bool { return name[0] == '_' })
		text += fmt.Sprintf("g%d(%s) :- %s.\n", i, strings.Join(names, ", "), goal)
		for range trials {
			var args []term.Term
			for v, name := range names {
				args = append(args, term.Var(v))
				if value := draw(t, random, name); value != nil {
					args[v] = value
				}
			}
			atom, _ := term.Renumber(term.New(term.Atom(fmt.Sprint("g", i)), args...))
			calls = append(calls, atom[0])
		}
	}
	return text, calls
}

func canonical(t term.Term) string {
	renamed, _ := term.Renumber(t)
	return syntax.Style{Quoted: true, IgnoreOps: true}.Format(renamed[0])
}

func set(answers []string) string {
	slices.Sort(answers)
	return strings.Join(slices.Compact(answers), " ")
}

// logicalAnswers returns those of each call in the kernel's clauses.
func logicalAnswers(t *testing.T, text string, calls []term.Term) (sets []string) {
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	return answersIn(t, theory.Root().Source(), calls)
}

func answersIn(t *testing.T, source transform.Source, calls []term.Term) (sets []string) {
	prog := program.New(program.FromClauses(source.Clauses))
	for _, call := range calls {
		if p, _ := term.FunctorOf(call); source.Refused[p] != nil {
			t.Fatal(source.Refused[p])
		}
		var answers []string
		s := eval.Solver{Meter: budget.NewMeter(t.Context()), Order: eval.Leftmost}
		s.Reset(term.Span(call), 100_000)
		s.Search(prog.Atoms(call), 100, func() bool {
			answers = append(answers, canonical(s.Apply(call)))
			return false
		})
		if s.Err() != nil || s.Cut() {
			t.Fatalf("the answers of %s are incomplete: %v", canonical(call), s.Err())
		}
		sets = append(sets, set(answers))
	}
	return sets
}

func engineAnswers(t *testing.T, text string, calls []term.Term) (sets []string) {
	e := engine.New(engine.Options{})
	defer e.Close()
	if err := e.Consult(t.Context(), syntax.Source{Name: "f.pl", Data: []byte(text)}); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, call := range calls {
		rows, err := e.Solve(t.Context(), call)
		if err != nil {
			t.Fatal(err)
		}
		var answers []string
		for rows.Next() {
			answers = append(answers, canonical(term.Subst(rows.Terms()).Apply(call)))
		}
		if rows.Err() != nil {
			t.Fatalf("%s: %v", canonical(call), rows.Err())
		}
		sets = append(sets, set(answers))
	}
	return sets
}

func compareAnswers(t *testing.T, text string, calls []term.Term, got, want []string) {
	t.Helper()
	lines := strings.Split(text, "\n")
	reported := map[int]bool{}
	for i, call := range calls {
		if got[i] != want[i] && !reported[i/trials] {
			reported[i/trials] = true
			t.Errorf("%s\n call %s\n  got %s\n want %s", lines[i/trials], canonical(call), got[i], want[i])
		}
	}
}

func TestGoalsMeanWhatTheyDoOnTheEngine(t *testing.T) {
	text, calls := samples(t)
	for name, text := range map[string]string{"integers": text, "rationals": text + "half(1r2).\n"} {
		t.Run(name, func(t *testing.T) {
			compareAnswers(t, text, calls, logicalAnswers(t, text, calls), engineAnswers(t, text, calls))
		})
	}
}

// No proviso says that a set is ordered, or even a list, so the two libraries must agree on any term.
func TestSetsAgreeOnIllFormedInput(t *testing.T) {
	sets := strings.Fields("z [] [3] [5] [3|z] [3,3] [5,3] [3,5|z] [3,2,5|z] [2,3,5]")
	for goal := range strings.SplitSeq("ord_union(S,T,_,_) ord_union(S,T,_) ord_intersection(S,T,_,_) ord_intersection([S,T],_) ord_intersection([],_) "+
		"ord_subtract(S,T,_) ord_symdiff(S,T,_) ord_subset(S,T) ord_intersect(S,T) ord_selectchk(3,S,_) ord_memberchk(3,S) "+
		"ord_add_element(S,3,_) ord_del_element(S,3,_) is_ordset(S) ord_union([S,[1]],_)", " ") {
		p, _ := term.FunctorOf(parse(t, goal).Term)
		args := strings.Join(strings.Split("ABCD", "")[:p.Arity], ",")
		text := fmt.Sprintf("g(%s) :- %s(%[1]s).", args, p.Name)
		var calls []term.Term
		for _, first := range sets {
			for _, second := range sets {
				calls = append(calls, parse(t, strings.NewReplacer("S", first, "T", second, string(p.Name), "g").Replace(goal)).Term)
			}
		}
		got, want := logicalAnswers(t, text, calls), engineAnswers(t, text, calls)
		for i, call := range calls {
			if got[i] != want[i] {
				t.Errorf("%s as %s: got %s, want %s", goal, canonical(call), got[i], want[i])
			}
		}
	}
}

func TestGoalsMeanWhatTheyDoInSWIProlog(t *testing.T) {
	if _, err := exec.LookPath("swipl"); err != nil {
		t.Skip("swipl is not installed")
	}
	text, calls := samples(t)
	// nth1/4 raises a type error there for the index 0, where the engine fails.
	const main = "main :- forall(sample(G), (findall(G, catch(G, error(type_error(_, 0), _), fail), Gs), write_canonical(Gs), nl)).\n"
	const missing = "set_nth0(I, L, X, New) :- nth0(I, L, _, Rest), nth0(I, New, X, Rest).\n"
	script := ":- style_check(-singleton).\n" + text + missing + main
	for _, call := range calls {
		script += "sample(" + canonical(call) + ").\n"
	}
	path := filepath.Join(t.TempDir(), "samples.pl")
	if err := os.WriteFile(path, []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("swipl", "-q", "-f", "none", "-g", "main", "-t", "halt", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out[max(0, len(out)-500):])
	}
	var want []string
	for line := range strings.Lines(string(out)) {
		var answers []string
		items, _ := term.Items(parse(t, line).Term)
		for _, answer := range items {
			answers = append(answers, canonical(answer))
		}
		want = append(want, set(answers))
	}
	compareAnswers(t, text, calls, logicalAnswers(t, text, calls), want)
}

// Each predicate is written back from the kernel's clauses, and must run as it did.
func TestWrittenProgramsHaveTheSameAnswers(t *testing.T) {
	text, calls := samples(t)
	want := engineAnswers(t, text, calls)
	for i, line := range slices.Collect(strings.Lines(text)) {
		some := calls[i*trials : (i+1)*trials]
		p, _ := term.FunctorOf(some[0])
		written := writeBack(t, line, p)
		got := engineAnswers(t, written, some)
		if !slices.Equal(got, want[i*trials:(i+1)*trials]) {
			t.Errorf("%sis written as\n%s", line, written)
		}
	}
}
