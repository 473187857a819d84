package transform_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A fixture is a kernel with shorthands for writing steps.
type fixture struct {
	*transform.Kernel
	t *testing.T
}

func parse(text string) syntax.Clause {
	c, err := syntax.Parse(syntax.Pos{}, text, nil)
	if err != nil {
		panic(err)
	}
	return c
}

func clause(text string) transform.Clause {
	t := parse(text).Term
	if neck, ok := term.As(t, ":-", 2); ok {
		return transform.Clause{Head: neck.Arg(0), Body: term.Flatten(",", neck.Arg(1))}
	}
	return transform.Clause{Head: t}
}

func statement(name string, obligations ...string) transform.Statement {
	s := transform.Statement{Name: name}
	for _, text := range obligations {
		s.Obligations = append(s.Obligations, transform.Obligation{Clause: clause(text), Names: parse(text).Names})
	}
	return s
}

func functor(atom term.Term) term.Functor {
	f, _ := term.FunctorOf(atom)
	return f
}

var weighted = regexp.MustCompile(`^(.*) \[(\d+)\]$`)

// program reads clauses, each of which may end in a weight in brackets.
func program(text string) source {
	src := source{Weights: map[transform.ClauseID]int64{}}
	numbers := map[term.Functor]int{}
	for part := range strings.SplitSeq(strings.TrimSuffix(text, "."), ". ") {
		weight := int64(1)
		if m := weighted.FindStringSubmatch(part); m != nil {
			part = m[1]
			weight, _ = strconv.ParseInt(m[2], 10, 64)
		}
		c := clause(part)
		p := functor(c.Head)
		numbers[p]++
		src.Clauses, src.Weights[transform.ClauseID{Predicate: p, Number: numbers[p]}] = append(src.Clauses, c), weight
	}
	return src
}

// A source has the weights with which its kernel starts.
type source struct {
	transform.Source
	Weights map[transform.ClauseID]int64
}

func (s source) start() (*transform.Kernel, error) {
	return transform.Seal(s.Source).Start(s.Weights, func(int) error { return nil })
}

func load(t *testing.T, src source) fixture {
	t.Helper()
	k, err := src.start()
	if err != nil {
		t.Fatal(err)
	}
	return fixture{k, t}
}

// rule returns the latest clause with that number of an atom's predicate.
func (f fixture) rule(atom string, number int) *transform.Rule {
	f.t.Helper()
	p := functor(parse(atom).Term)
	for v := f.Versions(p) - 1; v >= 0; v-- {
		for _, r := range f.Definition(p, v) {
			if r.ID().Number == number {
				return r
			}
		}
	}
	f.t.Fatalf("no clause %d of %s", number, atom)
	return nil
}

func format(c transform.Clause) string {
	atoms, _ := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
	var texts []string
	for _, atom := range atoms {
		texts = append(texts, syntax.Style{Names: strings.Split("XYZUVW", "")}.Format(atom))
	}
	return strings.TrimSuffix(texts[0]+" :- "+strings.Join(texts[1:], ", "), " :- ")
}

// has requires the current clauses of an atom's predicate, with their bounds.
func (f fixture) has(atom, want string) {
	f.t.Helper()
	var got []string
	for _, r := range f.Clauses(functor(parse(atom).Term)) {
		lo, hi := r.Bounds()
		got = append(got, fmt.Sprintf("%s (%d,%d)", format(r.Clause()), lo, hi))
	}
	if got := strings.Join(got, ". "); got != want {
		f.t.Errorf("clauses of %s: %s, want %s", atom, got, want)
	}
}

func (f fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) refused(condition string, err error) {
	f.t.Helper()
	if _, ok := err.(*transform.Error); !ok || !strings.Contains(err.Error(), condition) {
		f.t.Errorf("got %v, want a refusal with %q", err, condition)
	}
}

func (f fixture) define(text string) error {
	return f.Define([]transform.Clause{clause(text)}, []int64{1})
}

func errorOf[T any](_ T, err error) error { return err }

func pair(folded, using *transform.Rule, order ...int) transform.Pair {
	return transform.Pair{Folded: folded, Using: using, Order: order}
}

// fold folds into result, whose first body atom is the new one.
func (f fixture) fold(result string, version int, pairs ...transform.Pair) error {
	return errorOf(f.Fold(clause(result), 0, version, pairs))
}

func (f fixture) claim(text string, counted ...int) (*transform.Rule, *transform.Goal) {
	f.t.Helper()
	r, g, err := f.Claim(clause(text), counted)
	f.ok(err)
	return r, g
}

// unfold requires the step to leave exactly one goal.
func (f fixture) unfold(g *transform.Goal, fact int, counted bool) *transform.Goal {
	f.t.Helper()
	goals, err := g.Unfold(fact, counted)
	if err != nil || len(goals) != 1 {
		f.t.Fatalf("%d goals, %v", len(goals), err)
	}
	return goals[0]
}
