package typing

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
)

var models = flag.Int("models", 150, "how many random models to try")

// A tally is what became of the provisos of a file.
type tally struct {
	proved, open int
	trace        string
}

// proveProvisos fails if a step is refused, now or on replay, or if the proof does not follow the analysis.
func proveProvisos(tb testing.TB, text string) (result tally) {
	tb.Helper()
	file, err := statement.Read(syntax.Source{Name: "model.pl", Data: []byte(text + "\n:- property(safe, ag(not(bad))).\n")})
	if err != nil {
		tb.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		return result
	}
	p, err := theory.Problem("safe")
	if err != nil {
		return result
	}
	r, err := proof.NewRecorderWithin(context.Background(), theory.Root(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	s := New(strategy.Setting{Recorder: r})
	for _, proviso := range p.Provisos {
		outcome, err := s.Start(proviso).Run(context.Background(), func(write func() error) error { return write() })
		switch {
		case err != nil || outcome.Reason == errUnproved.Error():
			tb.Fatalf("%s of\n%s\n%v %s", proviso.Name, text, err, outcome.Reason)
		case outcome.Decided():
			result.proved++
		default:
			result.open++
		}
	}
	var trace bytes.Buffer
	if _, err := r.WriteTo(&trace); err != nil {
		tb.Fatal(err)
	}
	report, err := proof.Replay(context.Background(), theory.Root(), syntax.Source{Name: "trace", Data: trace.Bytes()}, proof.Options{})
	if err != nil || len(report.Rejections) > 0 {
		tb.Fatalf("%v %v in\n%s", err, report, &trace)
	}
	result.trace = trace.String()
	return result
}

// modelsIn returns the parts of a file that each start with a line %% NAME.
func modelsIn(tb testing.TB, path string) (names, texts []string) {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for _, part := range strings.Split(string(data), "\n%% ")[1:] {
		name, text, _ := strings.Cut(part, "\n")
		names, texts = append(names, name), append(texts, text)
	}
	return names, texts
}

func TestModelsThatNeverGoWrong(t *testing.T) {
	names, texts := modelsIn(t, "testdata/fine.pl")
	for i, text := range texts {
		t.Run(names[i], func(t *testing.T) {
			result := proveProvisos(t, text)
			if lines := strings.Count(result.trace, "\n"); result.proved == 0 || result.open > 0 || lines > 500 {
				t.Errorf("%d provisos are proved, in %d lines, and %d are not", result.proved, lines, result.open)
			}
			if proveProvisos(t, text).trace != result.trace {
				t.Error("a second search gives another trace")
			}
		})
	}
}

func TestModelsThatGoWrong(t *testing.T) {
	names, texts := modelsIn(t, "testdata/wrong.pl")
	for i, text := range texts {
		if proveProvisos(t, text).open == 0 {
			t.Errorf("%s has no proviso left open", names[i])
		}
	}
}

func TestLongTablesAndLists(t *testing.T) {
	var table, list strings.Builder
	for i := range 500 {
		fmt.Fprintf(&table, "next(a%d, a%d, %d).\n", i, i+1, i)
		fmt.Fprintf(&list, "%d,", i)
	}
	result := proveProvisos(t, table.String()+"init(s(a0, ["+list.String()+`0])).
		trans(s(A, [N|Ns]), s(B, Ms)) :- next(A, B, K), M is N + K, append(Ns, [M], Ms).
		bad(s(_, Ns)) :- member(N, Ns), N < 0.`)
	if result.proved != 2 {
		t.Errorf("%d provisos are proved", result.proved)
	}
}

func TestProvisosShareTheTypeOfTheStates(t *testing.T) {
	result := proveProvisos(t, `
		init(s(0, [])).
		trans(s(N, Xs), s(M, [N|Xs])) :- M is N + 1.
		bad(s(_, Xs)) :- member(X, Xs), X < 0.`)
	if result.proved != 2 || strings.Count(result.trace, "(A) :- '$reach'(A)") != 1 {
		t.Errorf("%d provisos are proved by\n%s", result.proved, result.trace)
	}
}

// A modeller writes clauses in which each goal has what it needs, though not always of the right type.
type modeller struct {
	*rand.Rand
	bound [3][]string // variables, by what they are meant to be: numbers, items and lists
	next  int
}

func (m *modeller) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// expand replaces N, I and L by terms of those sorts, and n, i and l after ? by new variables.
func (m *modeller) expand(template string) string {
	var text strings.Builder
	var made [3][]string
	for i := 0; i < len(template); i++ {
		if sort := strings.IndexByte("NIL", template[i]); sort >= 0 {
			text.WriteString(m.term(sort))
		} else if template[i] == '?' {
			i, m.next = i+1, m.next+1
			sort = strings.IndexByte("nil", template[i])
			made[sort] = append(made[sort], fmt.Sprint("V", m.next))
			fmt.Fprint(&text, "V", m.next)
		} else {
			text.WriteByte(template[i])
		}
	}
	for sort := range made {
		m.bound[sort] = append(m.bound[sort], made[sort]...)
	}
	return text.String()
}

func (m *modeller) term(sort int) string {
	if m.IntN(40) == 0 {
		sort = m.IntN(3)
	}
	if n := len(m.bound[sort]); n > 0 && m.IntN(4) > 0 {
		return m.bound[sort][max(m.IntN(n), m.IntN(n))]
	}
	return m.expand([...]string{
		m.pick("0", "1", "2", "1", "(-1)"),
		m.pick("none", "a", "N", "f(N)", "f(I)", "p(I, N)", "p(none, a)", "q(L)"),
		m.pick("[]", "[I]", "[I|L]", "[I, I|L]"),
	}[sort])
}

func (m *modeller) clause(head, result string) string {
	m.bound = [3][]string{}
	text := m.expand(head) + " :- true"
	for range 1 + m.IntN(4) {
		text += ", " + m.expand(m.pick(
			"?n is N + N", "?n is N - 1", "?n is N mod N", "?n is N * N", "N > N", "succ(N, ?n)", "succ(?n, N)", "?n is max(N, N)",
			"( N =:= 0 -> fail ; true )", "I \\== none", "I \\= f(_)", "\\+ integer(I)", "L \\== []", "I = f(?n)", "I = p(?i, ?n)", "I = q(?l)",
			"length(L, ?n)", "member(?i, L)", "member(f(?n), L)", "nth1(?n, L, ?i, ?l)", "select(?i, L, I, ?l)", "append(L, L, ?l)",
			"append(?l, [?i], L)", "reverse(L, ?l)", "sort(L, ?l)", "L = [?i|?l]", "turn(L, L, ?l)", "size(I, ?n)", "maplist(size, L, ?l)",
			"findall(f(X), member(p(_, X), L), ?l)", "numeric(I, ?n)", "between(0, N, ?n)",
		))
	}
	return text + m.expand(result) + ".\n"
}

func randomModel(seed int) string {
	m := &modeller{Rand: rand.New(rand.NewPCG(uint64(seed), 3))}
	text := m.expand("init(s(N, I, L)).\n") + m.pick("", "", "", "half(1r2).\n") + `
		turn([], Ys, Ys).
		turn([X|Xs], Ys, Zs) :- turn(Xs, [X|Ys], Zs).
		size(none, 0).
		size(f(X), S) :- size(X, R), S is R + 1.
		size(p(_, S), S).
		numeric(X, X) :- integer(X).
	`
	for range 1 + m.IntN(3) {
		text += m.clause("trans(s(?n, ?i, ?l), T)", ", T = s(N, I, L)")
	}
	return text + m.clause("bad(s(?n, ?i, ?l))", "")
}

func TestProofsFollowTheAnalysis(t *testing.T) {
	proved := 0
	for seed := range *models {
		proved += proveProvisos(t, randomModel(seed)).proved
	}
	t.Logf("%d provisos are proved", proved)
	if proved < *models/2 {
		t.Error("that is too few")
	}
}

func BenchmarkFineModels(b *testing.B) {
	_, texts := modelsIn(b, "testdata/fine.pl")
	for b.Loop() {
		for _, text := range texts {
			proveProvisos(b, text)
		}
	}
}
