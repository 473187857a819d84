package refute_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/ground"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/testgo"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/trace"
)

var examples = testgo.Load("testdata/wrong", ".")

type search struct {
	*refute.Search
	meter   *budget.Meter
	claim   *golang.Claim
	context *smt.Context
}

func start(name string) search {
	m, claim := fixture.Meter(), examples.Claim(name)
	lowered := claim.Lower()
	c := smt.New(lowered, fixture.Must(proof.NewRecorder(lowered.Source())))
	return search{refute.New(m, claim, c), m, claim, c}
}

func (x search) find() *refute.Failure {
	if f := fixture.Must(x.Test(x.meter.Sub(10_000_000))); f != nil || x.Obstacle() != nil {
		return f
	}
	return fixture.Must(x.Unroll(x.meter.Sub(1_000_000_000)))
}

func TestMarkedLines(t *testing.T) {
	name := ""
	for i, line := range strings.Split(string(fixture.Must(os.ReadFile("testdata/wrong/wrong.go"))), "\n") {
		if rest, ok := strings.CutPrefix(line, "func "); ok {
			name, _, _ = strings.Cut(rest, "(")
		}
		if _, state, ok := strings.Cut(line, " // fails"); ok {
			t.Run(name, func(t *testing.T) { checkFailure(t, start(name), i+1, strings.TrimPrefix(state, ": ")) })
		}
		if strings.HasSuffix(line, " // blocked") {
			x := start(name)
			if f := x.find(); f != nil || x.Obstacle() == nil || x.Obstacle().Pos.Line != i+1 {
				t.Errorf("%s: the failure is %v and the obstacle %v, want none and line %d", name, f, x.Obstacle(), i+1)
			}
		}
	}
}

func checkFailure(t *testing.T, x search, line int, state string) {
	f := x.find()
	if f == nil {
		t.Fatal("no failure")
	}
	if site := f.Sites[len(f.Sites)-1]; site.Pos.Line != line || state != "" && f.Example.String() != state {
		t.Errorf("it fails at %v for %v, want line %d for %s", site.Pos, f.Example, line, state)
	}
	var text bytes.Buffer
	fixture.Must(x.Conclude(f))
	fixture.Must(x.context.Recorder.WriteTo(&text))
	root := transform.Seal(x.context.Lowered.Source())
	report := fixture.Must(proof.Replay(t.Context(), root, syntax.Source{Data: text.Bytes()}, proof.Options{}))
	if report.Results[0].Verdict != trace.Refuted {
		t.Errorf("its trace gives %+v", report.Results[0])
	}
	if again, err := refute.Recall(x.meter, x.claim, x.context.Recorder, f.Note()); err != nil || !slices.Equal(again.Sites, f.Sites) {
		t.Errorf("its note gives %v, %v", again, err)
	}
}

func TestBadNotes(t *testing.T) {
	x := start("Factorial")
	for _, note := range []string{"", "run(", "run([],[])", "run([a],[])", "run([X],[])", "run([3],[])", "run([100001],[])"} {
		if _, err := refute.Recall(x.meter, x.claim, x.context.Recorder, note); !errors.Is(err, refute.ErrStale) {
			t.Errorf("%q gives %v", note, err)
		}
	}
}

func TestSamples(t *testing.T) {
	x, again := start("Right"), start("Right")
	for _, x := range []search{x, again} {
		if f := fixture.Must(x.Test(x.meter.Sub(10_000_000))); f != nil || x.Obstacle() != nil || len(x.Samples()) < 20 {
			t.Fatalf("the failure is %v, the obstacle %v, and there are %d samples", f, x.Obstacle(), len(x.Samples()))
		}
	}
	if !slices.EqualFunc(x.Samples(), again.Samples(), func(a, b *run.Run) bool { return slices.EqualFunc(a.In, b.In, term.Equal) }) {
		t.Error("two searches have different samples")
	}
	for _, r := range x.Samples() {
		if _, err := example.New(x.claim, r); err != nil {
			t.Errorf("Go cannot build %v: %v", r.In, err)
		}
	}
	certifier := ground.New(x.meter, x.context)
	for _, r := range x.Samples()[:5] {
		if _, err := certifier.Run(r); r.Status != logic.Returned || err != nil {
			t.Fatalf("the run from %v has status %d: %v", r.In, r.Status, err)
		}
		forged := *r
		forged.Out = []term.Term{run.Plus(r.Out[0], term.Int(1))}
		if _, err := certifier.Run(&forged); !errors.Is(err, ground.ErrUncertified) {
			t.Errorf("a wrong result from %v gives %v", r.In, err)
		}
	}
}
