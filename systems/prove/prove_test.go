package prove

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

const (
	// In asked, the claim t is false and u is true.
	asked = "p(a). q(b). r(X, Y, X) :- q(Y). :- theorem(t, (p(X) => q(X))). :- theorem(u, (p(X) => p(X))). :- assume(none, (q(_) => false))."
	// In other, both are true.
	other = "p(a). q(a). r(_, _, _). :- theorem(t, (p(X) => q(X))). :- theorem(u, (p(X) => p(X)))."

	proveT = "claim l: q(X) :- p(X)\nunfold p\nfold q.1\nclose\nqed\nproved t by l\n"
	proveU = "claim m: p(X) :- p(X)\nclose\nqed\nproved u by m\n"
)

func traceText(steps string) syntax.Source {
	return syntax.Source{Name: "test.trace", Data: []byte("pleat trace 1\n" + steps)}
}

func sealed(t *testing.T, text string) (judge, finder.Job) {
	t.Helper()
	file := readJob(t, []byte(text))
	j, job, err := seal(t.Context(), file, file.Claims, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return j, job
}

func replayOn(t *testing.T, root transform.Root, steps string) *proof.Report {
	t.Helper()
	report, err := proof.Replay(t.Context(), root, traceText(steps), proof.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// lies returns theorems that untrusted code can come by, and might offer for the claim t.
func lies(t *testing.T, root transform.Root) map[string]*transform.Theorem {
	elsewhere, _ := sealed(t, other)
	altered := root.Source()
	altered.Statements[0].Obligations[0].Body[0] = term.New("q", term.Var(0))
	offered := map[string]*transform.Theorem{
		"another claim":     replayOn(t, root, proveU).Results[1].Theorem,
		"another file":      replayOn(t, elsewhere.root, proveT).Results[0].Theorem,
		"an altered source": replayOn(t, transform.Seal(altered), "claim l: q(X) :- q(X)\nclose\nqed\nproved t by l").Results[0].Theorem,
	}
	for what, theorem := range offered {
		if theorem == nil || !theorem.Holds() {
			t.Fatalf("%s: the lie is not even a theorem", what)
		}
	}
	offered["nothing"], offered["the zero value"] = nil, new(transform.Theorem)
	return offered
}

func TestLyingStrategy(t *testing.T) {
	p, err := New(readJob(t, []byte(asked)), Options{Claim: "t"})
	if err != nil {
		t.Fatal(err)
	}
	verdict := func() trace.Verdict {
		for result := range p.Prove(t.Context()) {
			return result.Verdict
		}
		return ""
	}
	for what, theorem := range lies(t, p.judge.root) {
		p.find = func(context.Context, string) (finder.Finding, error) {
			return finder.Finding{Theorem: theorem, Unfolds: 1, Kept: true}, nil
		}
		if got := verdict(); got != Unknown {
			t.Errorf("offered %s: the verdict is %s", what, got)
		}
	}
	p.find = p.finder.Find
	if got := verdict(); got != trace.Refuted {
		t.Errorf("the honest search: the verdict is %s", got)
	}
}

func TestLyingReplayer(t *testing.T) {
	j, _ := sealed(t, asked)
	for what, theorem := range lies(t, j.root) {
		report := finder.Report{Findings: map[string]finder.Finding{"t": {Theorem: theorem}}}
		if got := j.replayed(report, time.Now()).Results[0]; got.Verdict != trace.Missing {
			t.Errorf("offered %s: got %+v", what, got)
		}
	}
}

func TestAlteringTheJobChangesNoVerdict(t *testing.T) {
	file := readJob(t, []byte(asked))
	j, job, err := seal(t.Context(), file, file.Claims, Options{})
	if err != nil {
		t.Fatal(err)
	}
	problem, _ := job.Theory.Problem("t")
	problem.Obligations[0].Body[0] = problem.Obligations[0].Head
	job.File.Claims[0].Term, job.Claims[0].Term = file.Claims[1].Term, file.Claims[1].Term
	const steps = "claim l: q(X) :- q(X)\nclose\nqed\nproved t by l\nclaim m: p(X) :- p(X)\nclose\nqed\nproved t by m"
	report, err := finder.Replay(t.Context(), job, traceText(steps), nil)
	if got := j.replayed(report, time.Now()).Results[0]; err != nil || got.Verdict != trace.Rejected {
		t.Errorf("got %+v, %v", got, err)
	}
	later, _, err := Replay(t.Context(), file, traceText(steps), nil, Options{})
	if err != nil || later[0].Verdict != trace.Rejected {
		t.Errorf("a later replay: got %+v, %v", later, err)
	}
}

func TestLyingOptimizer(t *testing.T) {
	r := term.Functor{Name: "r", Arity: 3}
	elsewhere, _ := sealed(t, other)
	offer := func(steps string, root func(finder.Job) transform.Root) optimizer {
		return func(_ context.Context, job finder.Job, _ term.Functor) (finder.Program, error) {
			found := replayOn(t, root(job), steps).Programs[0]
			if found.Reason != nil {
				t.Fatal(found.Reason)
			}
			found.Predicate = r
			return finder.Program{Program: found, Names: [][]string{{"X", "X"}, {"_"}}}, nil
		}
	}
	own := func(job finder.Job) transform.Root { return job.Theory.Root() }
	for what, lie := range map[string]optimizer{
		"another file":      offer("program r\nand r(_, _, _)", func(finder.Job) transform.Root { return elsewhere.root }),
		"another predicate": offer("program p\nand p(a)", own),
		"an assumption":     offer("drop r.1 by none\nprogram r", own),
		"nothing":           func(context.Context, finder.Job, term.Functor) (finder.Program, error) { return finder.Program{}, nil },
	} {
		if got, err := optimize(t.Context(), readJob(t, []byte(asked)), r, Options{}, lie); err == nil {
			t.Errorf("offered %s: got %+v", what, got)
		}
	}
	got, err := optimize(t.Context(), readJob(t, []byte(asked)), r, Options{}, offer("program r\nand r(X, Y, X) :- q(Y)\nand q(b)", own))
	if want := []string{"r(X, V_1, X) :- q(V_1).", "q(b)."}; err != nil || !slices.Equal(got.Clauses, want) {
		t.Errorf("offered one name for two variables: got %q, %v", got.Clauses, err)
	}
}

func TestSuggestedNamesCannotChangeAClause(t *testing.T) {
	c := transform.Clause{Head: term.New("p", term.Var(0), term.Var(0))}
	for _, name := range []string{"_", "a", "", "X), q(X", "X\n"} {
		if got := writeClause(c, map[term.Var]string{0: name}, nil); got != "p(V_0, V_0)." {
			t.Errorf("%q: got %s", name, got)
		}
	}
}
