package numeric

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A model is a file with the strategy that works on it.
type model struct {
	file     *statement.File
	theory   *statement.Theory
	recorder *proof.Recorder
	strategy strategy.Strategy
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(text string) *model {
	m := &model{file: must(statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)}))}
	m.theory = must(m.file.Theory(nil))
	m.recorder = must(proof.NewRecorderWithin(context.Background(), m.theory.Root(), nil))
	m.strategy = NewStrategy(strategy.Setting{Recorder: m.recorder, Text: m.file.Clauses})
	return m
}

func testdata(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func (m *model) problem(claim string) *statement.Problem { return must(m.theory.Problem(claim)) }

func (m *model) decide(ctx context.Context, p *statement.Problem) (strategy.Outcome, error) {
	a := m.strategy.Start(p)
	if a.Run == nil {
		return strategy.Outcome{}, nil
	}
	return a.Run(ctx, func(write func() error) error { return write() })
}

func (m *model) trace() []byte {
	var text bytes.Buffer
	must(m.recorder.WriteTo(&text))
	return text.Bytes()
}

// decideAll expects every claim and proviso to be proved, but those whose names start with false_.
func (m *model) decideAll(tb testing.TB) {
	for _, claim := range m.file.Claims {
		problem := m.problem(claim.Name)
		for _, p := range append([]*statement.Problem{problem}, problem.Provisos...) {
			want := trace.Proved
			if strings.HasPrefix(p.Name, "false_") {
				want = trace.Refuted
			}
			if p != problem && p.System == nil {
				continue // it has no recursion
			}
			if o, err := m.decide(context.Background(), p); err != nil || o.Result.Verdict != want {
				tb.Errorf("%s: got %q, %q, %v; want %s", p.Name, o.Result.Verdict, o.Reason, err, want)
			}
		}
	}
}

func modelNames() (names []string) {
	for _, path := range must(filepath.Glob("testdata/*.pl")) {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestModelsAreDecidedAndReplayed(t *testing.T) {
	for _, name := range modelNames() {
		t.Run(name, func(t *testing.T) {
			m := load(testdata(name))
			m.decideAll(t)
			must(proof.Replay(context.Background(), m.theory.Root(), syntax.Source{Name: "trace", Data: m.trace()}, proof.Options{}))
		})
	}
}

func BenchmarkModels(b *testing.B) {
	for _, name := range modelNames() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(testdata(name)).decideAll(b)
			}
		})
	}
}
