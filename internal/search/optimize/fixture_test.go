package optimize_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/optimize"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example(name string) string {
	return string(must(syntax.Open("../../../testdata/optimize/" + name + ".pl")).Data)
}

// read takes a file that proofs refuse too, as the command does.
func read(text string) *statement.File {
	file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
	if file == nil {
		panic(err)
	}
	return file
}

func pure(text string) transform.Source { return must(read(text).Theory(nil)).Root().Source() }

func replay(tb testing.TB, program, steps string) prove.Replayed {
	return must(prove.ReplayAll(tb.Context(), read(program), syntax.Source{Name: "test.trace", Data: []byte(steps)}, nil, prove.Options{}))
}

func input(text string) optimize.Input {
	file := read(text)
	root := must(file.Theory(nil)).Root()
	return optimize.Input{Name: file.Name, Text: file.Clauses, Root: func([]term.Term) (transform.Root, error) { return root, nil }}
}

// An optimization is a program and its trace.
type optimization struct {
	prove.Program
	trace string
}

// optimized also requires that replay confirms the clauses.
func optimized(tb testing.TB, text string, name term.Atom, arity int) optimization {
	tb.Helper()
	program, store, err := prove.OptimizeInto(tb.Context(), read(text), term.Functor{Name: name, Arity: arity}, syntax.Source{}, prove.Options{})
	if err != nil {
		tb.Fatalf("%v, for %s/%d of\n%s", err, name, arity, text)
	}
	var steps strings.Builder
	must(store.WriteTo(&steps))
	report := replay(tb, text, steps.String())
	if len(report.Rejections) > 0 || !slices.Equal(report.Programs[0].Clauses, program.Clauses) {
		tb.Fatalf("replay does not confirm the program: %v\n%s\n%s", report.Rejections, text, &steps)
	}
	return optimization{program, steps.String()}
}

func load(tb testing.TB, text string) *engine.Engine { return loadWriting(tb, text, nil) }

func loadWriting(tb testing.TB, text string, output io.Writer) *engine.Engine {
	e := engine.New(engine.Options{Output: output})
	tb.Cleanup(func() { e.Close() })
	if err := e.Consult(tb.Context(), syntax.Source{Name: "test.pl", Data: []byte(text)}); err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return e
}

// answers returns the set of answers to a goal.
func answers(tb testing.TB, e *engine.Engine, goal string) (found []string) {
	rows := must(e.Query(tb.Context(), goal))
	defer rows.Close()
	for rows.Next() {
		values, _ := term.Renumber(rows.Terms()...)
		found = append(found, syntax.Format(term.List(values...)))
	}
	if err := rows.Err(); err != nil {
		tb.Fatal(err)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
