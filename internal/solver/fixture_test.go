package solver_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

func newMeter() *budget.Meter { return budget.NewMeter(context.Background()).Sub(20e9) }

// clausesOf reads clauses as the kernel has them, with no translation. rat stands for '$rational'.
func clausesOf(tb testing.TB, text string) (clauses []transform.Clause) {
	tb.Helper()
	text = strings.ReplaceAll(text, "rat(", "'$rational'(")
	for read, err := range syntax.Read(syntax.Source{Name: "test.pl", Data: []byte(text)}, syntax.NewOps()) {
		if err != nil {
			tb.Fatal(err)
		}
		c := transform.Clause{Head: read.Term}
		if rule, ok := term.As(read.Term, ":-", 2); ok {
			c = transform.Clause{Head: rule.Arg(0), Body: term.Flatten(",", rule.Arg(1))}
		}
		clauses = append(clauses, c)
	}
	return clauses
}

// A problem is a claim about a program, with some rules that are assumed.
type problem struct {
	clauses, rules []transform.Clause
	claim          transform.Clause
}

func (p problem) options() solver.Options {
	o := solver.Options{Program: program.New(program.FromClauses(p.clauses))}
	for _, c := range p.rules {
		o.Rules = append(o.Rules, solver.Rule{Clause: c})
	}
	return o
}

func (p problem) String() string {
	var text strings.Builder
	for _, c := range append(append(append([]transform.Clause{}, p.clauses...), p.rules...), p.claim) {
		text.WriteString(syntax.Format(c.Head))
		for i, literal := range c.Body {
			text.WriteString([]string{" :- ", ", "}[min(i, 1)] + syntax.Format(literal))
		}
		text.WriteString(".\n")
	}
	return text.String()
}

// denial returns the literals of a counterexample.
func (p problem) denial() []term.Term {
	return append([]term.Term{transform.Negate(p.claim.Head)}, p.claim.Body...)
}

func (p problem) check(tb testing.TB) (*solver.Solver, solver.Result) {
	tb.Helper()
	s := solver.New(newMeter(), p.options())
	s.Assert(p.denial()...)
	result, err := s.Check()
	if err != nil {
		tb.Fatalf("%v:\n%v", err, p)
	}
	return s, result
}

func statementOf(name string, clauses ...transform.Clause) transform.Statement {
	s := transform.Statement{Name: name}
	for _, c := range clauses {
		s.Obligations = append(s.Obligations, transform.Obligation{Clause: c})
	}
	return s
}

func (p problem) root() transform.Root {
	return transform.Seal(transform.Source{Clauses: p.clauses, Statements: []transform.Statement{statementOf("claim", p.claim)},
		Assumptions: []transform.Statement{statementOf("rules", p.rules...)}})
}

// prove returns the trace that Close leads to, or nil. lemmas gives the rules.
func (p problem) prove(tb testing.TB, root transform.Root, lemmas func(*proof.Recorder) []solver.Rule) []byte {
	tb.Helper()
	r, err := proof.NewRecorderWithin(context.Background(), root, nil)
	if err != nil {
		tb.Fatal(err)
	}
	rules := lemmas(r)
	claim, g, err := r.Claim(p.claim)
	if err != nil {
		tb.Fatal(err)
	}
	closed, err := solver.Close(newMeter(), g, solver.Options{Rules: rules})
	if !closed {
		if err != nil || g.Len() != len(p.claim.Body) {
			tb.Fatalf("Close has touched the goal, with the error %v:\n%v", err, p)
		}
		return nil
	}
	if err := r.Finish(); err != nil {
		tb.Fatalf("%v:\n%v", err, p)
	}
	var text bytes.Buffer
	if _, err := r.Proved("claim", claim); err != nil {
		tb.Fatal(err)
	}
	if _, err := r.WriteTo(&text); err != nil {
		tb.Fatal(err)
	}
	return text.Bytes()
}

func assumptions(r *proof.Recorder) []solver.Rule { return solver.RulesOf(r.Kernel().Assumptions()...) }

func replay(tb testing.TB, root transform.Root, text []byte) {
	tb.Helper()
	report, err := proof.Replay(context.Background(), root, syntax.Source{Name: "test.trace", Data: text}, proof.Options{})
	if err != nil || report.Results[0].Verdict != trace.Proved {
		tb.Fatalf("the trace does not replay: %v, %v\n%s", err, report.Rejections, text)
	}
}

// decide returns the solver's answer. If that is Unsat, the proof must replay, and otherwise there must be none.
func (p problem) decide(tb testing.TB) (*solver.Solver, solver.Result) {
	tb.Helper()
	s, result := p.check(tb)
	root := p.root()
	text := p.prove(tb, root, assumptions)
	if text != nil {
		replay(tb, root, text)
	}
	if result == solver.Unsat && text == nil || result == solver.Sat && text != nil {
		tb.Fatalf("the result is %v, but whether Close closes is %v:\n%v", result, text != nil, p)
	}
	return s, result
}
