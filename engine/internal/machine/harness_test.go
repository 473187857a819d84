package machine

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var programCount = flag.Int("programs", 500, "how many random programs each comparison runs")

var collectEvery = flag.Int("collect", 1000, "under stress, collect atoms, stored terms and code once in so many calls")

// stressedCalls is shared by sessions, so that each is collected at other places.
var stressedCalls atomic.Int64

// eachSeed runs check on seeded generators until it fails.
func eachSeed(t *testing.T, count int, check func(r *rand.Rand)) {
	t.Helper()
	for seed := range uint64(count) {
		check(rand.New(rand.NewPCG(seed, 1)))
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

// A session is a program under test.
type session struct {
	*Program
	t *testing.T
	// stress makes the machine collect its heap at every call, and the rest now and then.
	stress bool
}

// consulted returns a session with the clauses of text. The caller closes it.
func consulted(t *testing.T, limit int64, text string) *session {
	t.Helper()
	s := &session{Program: NewProgram(limit), t: t}
	m, err := s.Acquire(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	defer m.Release()
	for _, c := range readClauses(t, s.Ops, text) {
		if d, ok := term.As(c.Term, ":-", 1); !ok {
			err = m.AddClause(c)
		} else if _, ok := term.As(d.Arg(0), "use_module", 1); ok {
			continue // the reader has seen to it
		} else if err = m.Start(d.Arg(0), nil); err == nil {
			_, err = m.Next()
		}
		if err != nil {
			t.Fatalf("%v at %v in\n%s", err, c.Pos, text)
		}
	}
	return s
}

func readClauses(t *testing.T, ops *syntax.Ops, text string) (clauses []syntax.Clause) {
	t.Helper()
	for c, err := range syntax.Read(syntax.Source{Name: "test.pl", Data: []byte(text)}, ops) {
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		clauses = append(clauses, c)
	}
	return clauses
}

func (s *session) parse(text string) term.Term {
	return readClauses(s.t, s.Ops, text+" .")[0].Term
}

// solve returns the answers of goal, each with the instance of template as its one value.
func (s *session) solve(ctx context.Context, goal, template term.Term) (answers []Answer, err error) {
	m, err := s.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer m.Release()
	if s.stress {
		m.fuel, s.Progress = 0, func() {
			m.fuel, m.polls, m.collectAt = 0, 0, m.h
			if stressedCalls.Add(1)%int64(*collectEvery) == 0 {
				m.survived = -m.budget.Limit() // as if all that had been made since
				m.watchMemory()
			}
		}
		defer func() { s.Progress = nil }()
	}
	if err := m.Start(goal, []term.Term{template}); err != nil {
		return nil, err
	}
	for {
		if found, err := m.Next(); !found {
			return answers, err
		}
		a, err := m.Answer()
		if err != nil {
			return answers, err
		}
		answers = append(answers, a)
	}
}

// ask shows the instances of Template for a query "Template-Goal", in order, with
// ? after an undefined one, and then any error.
func (s *session) ask(query string) string {
	parts := term.Args(s.parse(query))
	return showOutcome(s.solve(context.Background(), parts[1], parts[0]))
}

func showOutcome(answers []Answer, err error) string {
	var shown []string
	for _, a := range answers {
		text := showVariant(a.Values[0])
		if a.Undefined {
			text += "?"
		}
		shown = append(shown, text)
	}
	if thrown, ok := errors.AsType[*Thrown](err); ok {
		ball := thrown.Ball
		if e, ok := term.As(ball, "error", 2); ok {
			ball = e.Arg(0)
		}
		shown = append(shown, "throws "+showVariant(ball))
	} else if err != nil {
		shown = append(shown, fmt.Sprint("stops: ", err))
	}
	return strings.Join(shown, " ")
}

// showVariant writes a term with its variables as A, B and so on.
func showVariant(t term.Term) string {
	renamed, _ := term.Renumber(t)
	named := term.Map(renamed[0], func(v term.Var) term.Term {
		return term.Atom(rune('A'+v%26)) + term.Atom(strings.Repeat("_", int(v/26)))
	})
	return strings.ReplaceAll(syntax.Style{}.Format(named), " ", "")
}
