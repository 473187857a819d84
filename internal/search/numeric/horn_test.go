package numeric

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/solver/arrays"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/trace"
)

// loadScript returns a script of SMT-LIB with a strategy.
func loadScript(text string, start func(strategy.Setting) strategy.Strategy) *model {
	m := &model{file: fixture.Must(horn.Language.Read(syntax.Source{Name: "test.smt2", Data: []byte(text)}, nil))}
	m.theory = fixture.Must(m.file.Theory(nil))
	m.recorder = fixture.Must(proof.NewRecorderWithin(context.Background(), m.theory.Root(), nil))
	m.strategy = start(strategy.Setting{Recorder: m.recorder, Presenter: m.file.Presenter})
	if err := arrays.Prove(fixture.Meter(), m.recorder, m.problem("safe").Obligations...); err != nil {
		panic(err)
	}
	return m
}

// eachScript runs a test on the scripts whose names start with their answer.
func eachScript(t *testing.T, answer string, test func(t *testing.T, text string)) {
	for _, path := range fixture.Must(filepath.Glob("testdata/" + answer + "_*.smt2")) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, testdata(filepath.Base(path))) })
	}
}

func (m *model) expectReplayed(t *testing.T, want trace.Verdict) {
	t.Helper()
	if o, err := m.decide(stopped(1000*millisecond), m.problem("safe")); o.Result.Verdict != want {
		t.Fatalf("got %q, %q, %v", o.Result.Verdict, o.Reason, err)
	}
	report := fixture.Must(proof.Replay(context.Background(), m.theory.Root(), syntax.Source{Name: "trace", Data: m.trace()}, proof.Options{}))
	if got := report.Results[0]; got.Verdict != want {
		t.Errorf("the replay gives %+v", got)
	}
}

func TestSafeScriptsAreProved(t *testing.T) {
	eachScript(t, "sat", func(t *testing.T, text string) { loadScript(text, NewStrategy).expectReplayed(t, trace.Proved) })
}

func TestUnrollingRefutes(t *testing.T) {
	eachScript(t, "unsat", func(t *testing.T, text string) { loadScript(text, NewUnrolling).expectReplayed(t, trace.Refuted) })
}

func TestUnrollingGivesUpWhenNothingIsLeft(t *testing.T) {
	m := loadScript(testdata("sat_inlined.smt2"), NewUnrolling)
	if o, err := m.decide(context.Background(), m.problem("safe")); o.Decided() || err != nil {
		t.Errorf("got %q, %v", o.Result.Verdict, err)
	}
}

// chain returns a script of n predicates, each of which has two clauses and calls the one before it some times.
func chain(n, calls int) string {
	var script strings.Builder
	script.WriteString("(set-logic HORN) (declare-fun p0 (Int Int) Bool) (assert (forall ((x Int)) (p0 x x)))\n")
	for i := 1; i <= n; i++ {
		body := fmt.Sprintf("(p%d x z)", i-1)
		if calls == 2 {
			body = fmt.Sprintf("(p%d x y) (p%d y z)", i-1, i-1)
		}
		fmt.Fprintf(&script, "(declare-fun p%d (Int Int) Bool)\n", i)
		for _, more := range []string{"1", "2"} {
			fmt.Fprintf(&script, "(assert (forall ((x Int) (y Int) (z Int)) (=> (and %s) (p%d x (+ z %s)))))\n", body, i, more)
		}
	}
	return script.String() + fmt.Sprintf("(assert (forall ((x Int) (y Int)) (=> (and (p%d x y) (< y x)) false))) (check-sat)", n)
}

func TestCallsThatWouldMultiplyOutGetSummaries(t *testing.T) {
	loadScript(chain(30, 2), NewStrategy).expectReplayed(t, trace.Proved)
	looping := strings.Replace(chain(30, 1), "(p0 x x)))", "(p0 x x))) (assert (forall ((x Int) (y Int)) (=> (p0 x y) (p0 x (+ y 1)))))", 1)
	loadScript(looping, NewStrategy).expectReplayed(t, trace.Proved)
}

func modelOf(text string) string {
	m := loadScript(text, NewStrategy)
	return m.strategy.(strategy.Modeller).Model(context.Background(), m.problem("safe"))
}

func TestAModelDefinesEveryPredicateWithoutQuantifiers(t *testing.T) {
	eachScript(t, "sat", func(t *testing.T, text string) {
		model := modelOf(text)
		if strings.Count(model, "(define-fun ") != strings.Count(text, "(declare-fun ") || strings.Contains(model, "exists") {
			t.Errorf("got %s", model)
		}
	})
}

// Each command of the scripts has a line of its own.
func TestZ3ConfirmsTheModels(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	eachScript(t, "sat", func(t *testing.T, text string) {
		m := loadScript(text, NewStrategy)
		st := m.strategy.(*numbers)
		for _, model := range []string{modelOf(text), st.model(fixture.Meter(), st.newProver(), m.problem("safe"))} {
			var sorts, checks string
			for line := range strings.Lines(text) {
				if formula, ok := strings.CutPrefix(line, "(assert "); ok {
					checks += "(push) (assert (not " + formula + ") (check-sat) (pop)\n"
				} else if strings.HasPrefix(line, "(declare-datatype") {
					sorts += line
				}
			}
			z3 := exec.Command("z3", "-in")
			z3.Stdin = strings.NewReader(sorts + strings.TrimSuffix(strings.TrimPrefix(model, "("), ")\n") + checks)
			if out, _ := z3.Output(); string(out) != strings.Repeat("unsat\n", strings.Count(text, "(assert ")) {
				t.Errorf("z3 says\n%sof %s", out, model)
			}
		}
	})
}
